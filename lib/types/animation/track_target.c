#include "types/animation/track_target.h"

#include "eval/path.h"
#include "pose/keys.h"

static dg_status note_visit(dg__track_resolver *resolver, const dg__evaluated *evaluated)
{
    dg__evaluated_list *list = resolver->visited;
    if (evaluated == resolver->object || (list->count != 0 && list->copies[list->count - 1] == evaluated->index))
        return DG_OK;
    DG__TRY(DG__BUFFER_RESERVE(resolver->eval->heap, list->copies, list->count + 1));
    list->copies[list->count++] = evaluated->index;
    return DG_OK;
}

static dg__track_target target_at(dg__evaluated *evaluated, const dg_property_info *row, uint32_t component)
{
    /* The row may be an alias for some floats of another. */
    const dg_property_info *whole = dg__property_at(evaluated->entry.type, row->offset);
    if (row->type != DG_FLOAT || whole == NULL || whole->width > DG__MAX_TRACK_WIDTH ||
        (row->flags & (DG_PROPERTY_FIXED | DG_PROPERTY_READ_ONLY)))
        return (dg__track_target){.fault = "that property cannot be animated"};
    uint32_t first = (uint32_t)((row->offset - whole->offset) / sizeof(float)) + (component != DG__ALL ? component : 0);
    uint32_t width = component != DG__ALL ? 1 : DG__MIN(row->width, whole->width - first);
    return (dg__track_target){evaluated, whole, (uint8_t)first, (uint8_t)width, NULL};
}

static dg_status follow(dg__track_resolver *resolver, dg__evaluated *evaluated, dg__path *path,
                        dg__track_target *target)
{
    const dg__place *place = &path->place;
    dg__directory *directory = resolver->eval->directory;
    while (dg__path_step(path, evaluated->entry.type, evaluated->entry.list)) {
        DG__TRY(note_visit(resolver, evaluated));
        /* A clip that moved a player could wait for itself. */
        if (place->list == &dg__players_list || (place->list->info.flags & DG_LIST_CHANNELS))
            return DG_OK;
        uint32_t child = path->name != NULL ? dg__child_named(directory, evaluated->index, place->list, path->name)
                                            : dg__child_at(directory, evaluated->index, place->list, path->index);
        resolver->visited->has_names |= child == 0 || place->list->items->ignores_name;
        if ((evaluated = dg__evaluated_at(resolver->eval, child)) == NULL)
            return DG_OK;
    }
    const dg_property_info *row =
        place->property != NULL ? place->property : dg__value_property(evaluated->entry.type, evaluated->entry.list);
    if (path->status == DG_OK && place->list == NULL && row != NULL)
        *target = target_at(evaluated, row, place->component);
    /* An object needs no watch: its properties never change, and the role's owner is told if it is removed. */
    return path->status == DG_ENOMEM      ? DG_ENOMEM
           : evaluated->entry.object == 0 ? note_visit(resolver, evaluated)
                                          : DG_OK;
}

dg_status dg__find_track_target(dg__track_resolver *resolver, const dg__track_settings *track, dg__track_target *target)
{
    dg__evaluated *start = resolver->object;
    if (track->role != NULL) {
        const dg__evaluated *role = dg__evaluated_find(resolver->eval, start, &dg__roles_list, track->role);
        *target = (dg__track_target){.fault = role == NULL ? "the object has no such role" : NULL};
        if (role == NULL || (start = dg__evaluated_of(resolver->eval, dg__reference_at(role->settings, 0))) == NULL)
            return DG_OK;
    }
    dg__path path;
    dg__path_open(&path, resolver->eval->heap, track->path != NULL ? track->path : "");
    path.is_lenient = true;
    *target = (dg__track_target){.fault = "the path leads to nothing that a clip can move"};
    dg_status status = follow(resolver, start, &path, target);
    dg__path_close(&path);
    return status;
}
