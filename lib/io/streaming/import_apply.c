/*
 * Plays a plan in the live scene. The caller may have removed any copy since the last step; the result is then as if
 * that had come after the import.
 */
#include "io/scene_file/edit.h"
#include "io/scene_file/entry.h"
#include "io/scene_file/kept.h"
#include "io/streaming/import_plan.h"

#include <stdlib.h>

/* Passing over this many items that were never added counts as a unit of work. */
enum { SKIPS_A_UNIT = 32 };

/* A run that is larger than a whole slice gets one to itself. */
static bool afford(dg__slice *slice, uint32_t work)
{
    if (work != 0 && slice->spent + work > slice->limit && (slice->spent != 0 || slice->limit == 0))
        return false;
    slice->spent += work;
    return true;
}

static const char *text_or_null(const dg__op *op, uint32_t index)
{
    const char *text = dg__op_text(op, index);
    return text[0] != '\0' ? text : NULL;
}

static dg_status add_copy(dg__plan *plan, dg_scene *scene, const dg__op *op)
{
    dg_item owner = plan->copies[op->other], copy;
    if (op->other != 0 && owner.index == 0)
        return DG_ESTALE;
    if (op->kind == DG__OP_FIND) {
        dg_place place = {.size = sizeof place};
        dg_status status = text_or_null(op, 2) != NULL
                               ? dg_item_find(scene, owner, dg__op_text(op, 0), dg__op_text(op, 2), &place.item)
                               : dg_item_get_place(scene, owner, dg__op_text(op, 1), &place);
        DG__TRY(status == DG_ENOTFOUND || status == DG_ERANGE ? DG_ESTALE : status);
        copy = place.item;
    } else {
        DG__TRY(dg_item_add(scene, owner, dg__op_text(op, 0), text_or_null(op, 1), text_or_null(op, 2), &copy));
        plan->held++;
    }
    plan->copies[op->item] = copy;
    return DG_OK;
}

static dg_status set_geometry(dg_scene *scene, dg_item mesh, const dg__op *op)
{
    const dg_vec3 *positions = dg__op_data(op);
    const uint32_t *sizes = (const uint32_t *)(positions + op->count);
    dg_mesh_data data = {sizeof data, op->count, op->other, positions, sizes, sizes + op->other + 1};
    return dg_mesh_set_geometry(scene, dg_item_mesh(mesh), &data);
}

static dg_status set_text(dg_scene *scene, dg_item item, const dg__op *op)
{
    dg_place place = {.size = sizeof place};
    DG__TRY(dg_item_get_place(scene, item, dg__op_text(op, 0), &place));
    dg_status status = dg_item_set_text(scene, item, dg__op_text(op, 0), dg__op_text(op, 1));
    /* A link whose node is gone would have gone with it. */
    if (status == DG_ENOTFOUND && (place.property->flags & DG_PROPERTY_REQUIRED))
        return dg_item_remove(scene, item);
    return status;
}

/* Builds the path from the source's current name, since the caller may have renamed it. */
static dg_status set_path(dg_scene *scene, dg_item item, dg_item source, const dg__op *op)
{
    const char *start, *rest = dg__op_text(op, 1);
    DG__TRY(source.index != 0 ? dg_item_path(scene, source, &start) : DG_ESTALE);
    char *path = dg__io_format("%s%s", start, rest);
    if (path == NULL)
        return DG_ENOMEM;
    dg_status status = dg_item_set_text(scene, item, dg__op_text(op, 0), path);
    free(path);
    return status;
}

static dg_status set_reference(dg_scene *scene, dg_item item, dg_item target, const dg__op *op)
{
    dg_status status = dg_item_set_reference(scene, item, dg__op_text(op, 0), target);
    /* DG_EEXIST: the caller has made this member already. */
    if (op->kind == DG__OP_ESSENTIAL && (status == DG_ESTALE || status == DG_EEXIST))
        return dg_item_remove(scene, item);
    return status == DG_ESTALE ? dg_item_set_reference(scene, item, dg__op_text(op, 0), (dg_item){0}) : status;
}

static void note_handle(dg_item copy, const dg__op *op)
{
    dg_object object = dg_item_object(copy);
    void *handle;
    memcpy(&handle, dg__op_data(op), sizeof handle);
    memcpy(handle, object.index != 0 ? (const void *)&object : &copy, sizeof copy);
}

static dg_status edit_copy(const dg__plan *plan, dg_scene *scene, dg_item item, const dg__op *op)
{
    const char *property = dg__op_text(op, 0);
    switch (op->kind) {
    case DG__OP_VALUES:
        return dg__io_store(scene, item, property, op->other, dg__op_data(op), op->count, op->stride);
    case DG__OP_ENUM:
        return dg_item_set_text(scene, item, property, dg__op_text(op, 1));
    case DG__OP_TEXT:
        return set_text(scene, item, op);
    case DG__OP_PATH:
        return set_path(scene, item, plan->copies[op->other], op);
    case DG__OP_REFERENCE:
    case DG__OP_ESSENTIAL:
        return set_reference(scene, item, plan->copies[op->other], op);
    case DG__OP_GEOMETRY:
        return set_geometry(scene, item, op);
    case DG__OP_ADOPT:
        return dg_object_set_parent(scene, dg_item_object(item), plan->parent);
    case DG__OP_COLLECT: {
        dg_status status = dg_collection_link(scene, plan->collection, item);
        return status == DG_EEXIST ? DG_OK : status;
    }
    case DG__OP_NOTE:
        note_handle(item, op);
        return DG_OK;
    default:
        return dg_item_set_int(scene, item, "hide_viewport", op->kind == DG__OP_HIDE);
    }
}

static dg_status refuse(const dg__plan *plan, dg__io *io, const dg__op *op, dg_status status)
{
    const char *path = "";
    if (status == DG_ENOMEM)
        return DG__IO_NO_MEMORY(io);
    if (dg_item_path(io->scene, plan->copies[op->kind == DG__OP_ADD ? op->other : op->item], &path) != DG_OK)
        return DG__IO_NO_MEMORY(io);
    const dg__io_at item = {.key = path}, list = {.outer = path[0] != '\0' ? &item : NULL, .key = dg__op_text(op, 0)};
    if (op->kind != DG__OP_ADD)
        return dg__io_check(io, &item, status);
    return dg__io_check(io, text_or_null(op, 2) != NULL ? DG__AT_NAME(&list, dg__op_text(op, 2)) : &list, status);
}

/* A placeholder would do nothing, in a scene that could have run the type which it stands for. */
static dg_status refuse_needless_placeholder(dg__io *io, dg_item placeholder, const char *type)
{
    const dg_list_info *list = dg__io_list_of(io->scene, placeholder);
    const char *path = "";
    if (list == NULL || !dg__io_takes_type(io->scene, list, type))
        return DG_OK;
    (void)dg_item_path(io->scene, placeholder, &path);
    return DG__IO_FAIL(io, DG_ENOTFOUND, DG__AT_KEY(NULL, path),
                       "the scene has the type '%s', but the import's option \"prepare\" did not register it", type);
}

static dg_status play(dg__plan *plan, dg__io *io, const dg__op *op)
{
    dg_status status = DG_OK;
    if (op->kind == DG__OP_WARN)
        return dg__io_warn(io, -(dg_status)op->count, DG__AT_KEY(NULL, dg__op_text(op, 0)), "%s", dg__op_text(op, 1));
    if (op->kind == DG__OP_ADD && strcmp(dg__op_text(op, 0), DG__ORIGINALS) == 0)
        DG__TRY(refuse_needless_placeholder(io, plan->copies[op->other], dg__op_text(op, 2)));
    if (op->kind == DG__OP_ADD || op->kind == DG__OP_FIND)
        status = add_copy(plan, io->scene, op);
    else if (plan->copies[op->item].index != 0)
        status = edit_copy(plan, io->scene, plan->copies[op->item], op);
    return status == DG_OK || status == DG_ESTALE ? DG_OK : refuse(plan, io, op, status);
}

/* A failure takes back the whole slice, or a new object could be left unhidden. */
dg_status dg__plan_add(dg__plan *plan, dg__io *io, dg__slice *slice)
{
    dg_status status = DG_OK;
    DG__TRY(dg__io_check(io, NULL, dg_scene_begin(io->scene)));
    for (const dg__op *op; status == DG_OK && (op = plan->commands.next) != NULL && afford(slice, op->work);) {
        status = play(plan, io, op);
        plan->commands.next = op->next;
    }
    return dg__io_end_group(io, status);
}

/* Checks before it sets, since setting may need memory, and the removal may be due to a lack of that. */
static dg_status hide(dg_scene *scene, dg_item object)
{
    int32_t is_hidden;
    DG__TRY(dg_item_get_ints(scene, object, "hide_viewport", &is_hidden, 1));
    return is_hidden ? DG_OK : dg_item_set_int(scene, object, "hide_viewport", true);
}

/* It opens no group, so that each removal gives its memory back at once. */
dg_status dg__plan_remove(dg__plan *plan, dg__io *io, dg__slice *slice)
{
    for (uint32_t skips = 0; plan->held != 0 && slice->limit != 0; plan->removals_done++) {
        const dg__removal *removal = &plan->removals[plan->removals_done];
        dg_item *copy = &plan->copies[removal->item];
        if (!afford(slice, copy->index != 0 ? removal->work : ++skips % SKIPS_A_UNIT == 0))
            return DG_OK;
        dg_status status = DG_ESTALE;
        if (copy->index != 0)
            status = removal->only_hides ? hide(io->scene, *copy) : dg_item_remove(io->scene, *copy);
        if (status != DG_ESTALE)
            DG__TRY(dg__io_check(io, NULL, status));
        plan->held -= copy->index != 0 && !removal->only_hides;
        plan->removed_work += removal->work;
    }
    return DG_OK;
}
