/* Has masks and solvers follow the new name of a role or a pose bone. */
#include "editor/rename.h"

#include "types/animation/clips.h"
#include "types/armature/armature.h"
#include "types/character/character.h"

static dg_status follow_character(dg__renaming *r, uint32_t character)
{
    static const char *const keys[] = {"mask", "root", "middle", "tip"};
    static const dg__list *const lists[] = {&dg__players_list, &dg__solvers_list};
    dg_scene *scene = r->scene;
    for (uint32_t list = 0; list < DG__LENGTH(lists); list++) {
        for (uint32_t i = 0, item; (item = dg__child_at(scene->directory, character, lists[list], i)) != 0; i++) {
            for (uint32_t key = 0; key < DG__LENGTH(keys); key++)
                DG__TRY(dg__follow_texts(r, item, keys[key]));
            /* A player's and a solver's named lists, other than curves and drivers, go by the names of joints. */
            DG__EACH_CHILD (entry, scene, item, NULL) {
                const dg__entry *held = dg__entry_of(scene, entry);
                if (!(held->list->info.flags & DG_LIST_CHANNELS) && dg__compare_names(held->name, r->old) == 0) {
                    DG__TRY(dg__check_follower(r, item));
                    DG__TRY(dg__rename_too(r, entry));
                }
            }
        }
    }
    return DG_OK;
}

static bool has(const dg__renaming *r, uint32_t character, const dg__list *list)
{
    return dg__item_find(r->scene, character, list, r->old) != 0;
}

dg_status dg__rename_joint(dg__renaming *r, uint32_t item)
{
    dg_scene *scene = r->scene;
    uint32_t owner = dg__entry_of(scene, item)->owner;
    bool is_role = dg__entry_of(scene, item)->list == &dg__roles_list;
    /* A role goes before a bone of the same name, and a character's own bone before another's. */
    if (is_role || !has(r, owner, &dg__roles_list))
        DG__TRY(follow_character(r, owner));
    DG__EACH_USER (role, scene, is_role ? 0 : owner) {
        uint32_t character = dg__entry_of(scene, role)->owner;
        if (dg__entry_of(scene, role)->list == &dg__roles_list && !has(r, character, &dg__roles_list) &&
            !has(r, character, &dg__pose_bones_list))
            DG__TRY(follow_character(r, character));
    }
    return DG_OK;
}
