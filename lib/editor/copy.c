/* dg_object_duplicate: copies a subtree, and gives the copies free names and the originals' parent and collections. */
#include "editor/editing.h"
#include "scene/duplicate.h"

#include <depsgraph/editor.h>

static dg_status name_copy(dg_scene *scene, uint32_t original, dg_object copy)
{
    const char *name = scene->labels != NULL ? scene->labels[original].name : NULL;
    if (name == NULL)
        return DG_OK;
    const char *unused = dg__free_name(scene, &dg__objects_list, name);
    dg_status status = unused != NULL ? dg__object_rename(scene, copy.index, unused) : DG_ENOMEM;
    dg__buffer_release(unused);
    return status;
}

static dg_status join_collections(dg_scene *scene, uint32_t original, dg_object copy)
{
    DG__EACH_USER (member, scene, dg__item_of_object(scene, original))
        if (dg__entry_of(scene, member)->list == &dg__member_objects_list)
            DG__TRY(dg__item_create_reference(scene, dg__entry_of(scene, member)->owner, &dg__member_objects_list,
                                              dg_object_item(copy)));
    return DG_OK;
}

static dg_status copy_branches(dg_scene *scene, const dg__branch *branches, dg_object *copies)
{
    DG__TRY(dg__duplicate_unpinned(scene, branches, copies));
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(branches); i++) {
        DG__TRY(name_copy(scene, branches[i].object, copies[i]));
        DG__TRY(join_collections(scene, branches[i].object, copies[i]));
    }
    return dg__object_reparent(scene, copies[0].index, scene->objects[branches[0].object].parent);
}

static dg_status copy_subtree(dg_scene *scene, uint32_t root, dg_object *copy)
{
    dg__branch *branches;
    dg_object *copies = NULL;
    DG__TRY(dg__list_subtree(scene, root, &branches));
    dg_status status = dg__buffer_replace(scene->heap, &copies, NULL, DG__BUFFER_COUNT(branches) * sizeof *copies);
    if (status == DG_OK)
        status = copy_branches(scene, branches, copies);
    if (status == DG_OK && copy != NULL)
        *copy = copies[0];
    dg__buffer_release(copies);
    dg__buffer_release(branches);
    return status;
}

dg_status dg_object_duplicate(dg_scene *scene, dg_object object, dg_object *copy)
{
    DG__TRY(dg__check_object(scene, object));
    DG__RETURN_ATOMICALLY(scene, copy_subtree(scene, object.index, copy));
}
