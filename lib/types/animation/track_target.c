#include "types/animation/track_target.h"

#include "eval/object.h"
#include "eval/path.h"
#include "pose/keys.h"
#include "types/animation/nla.h"

static dg_status note_visit(dg__track_resolver *resolver, const dg__evaluated *evaluated)
{
    dg__evaluated_list *list = resolver->visited;
    if (list == NULL || evaluated == resolver->object ||
        (list->count != 0 && list->copies[list->count - 1] == evaluated->index))
        return DG_OK;
    DG__TRY(DG__BUFFER_RESERVE(resolver->eval->heap, list->copies, list->count + 1));
    list->copies[list->count++] = evaluated->index;
    return DG_OK;
}

static dg__track_target target_at(dg__evaluated *evaluated, const dg_property_info *row, uint32_t component)
{
    if (row->flags & DG_PROPERTY_SWITCH)
        return (dg__track_target){evaluated, row, 0, 1, NULL, NULL};
    /* The row may be an alias for some floats of another. */
    const dg_property_info *whole = dg__property_at(evaluated->entry.type, row->offset);
    if (row->type != DG_FLOAT || whole == NULL || whole->width > DG__MAX_TRACK_WIDTH ||
        (row->flags & (DG_PROPERTY_FIXED | DG_PROPERTY_READ_ONLY)))
        return (dg__track_target){.fault = "that property cannot be animated"};
    uint32_t first = (uint32_t)((row->offset - whole->offset) / sizeof(float)) + (component != DG__ALL ? component : 0);
    uint32_t width = component != DG__ALL ? 1 : DG__MIN(row->width, whole->width - first);
    return (dg__track_target){evaluated, whole, (uint8_t)first, (uint8_t)width, NULL, NULL};
}

static dg_status follow(dg__track_resolver *resolver, dg__evaluated *evaluated, dg__path *path,
                        dg__track_target *target)
{
    const dg__place *place = &path->place;
    dg__directory *directory = resolver->eval->directory;
    while (dg__path_step(path, evaluated->entry.type, evaluated->entry.list)) {
        DG__TRY(note_visit(resolver, evaluated));
        /* A clip that moved a player or a strip could wait for itself. */
        if (place->list == &dg__players_list || place->list == &dg__nla_list ||
            (place->list->info.flags & DG_LIST_CHANNELS))
            return DG_OK;
        uint32_t child = path->name != NULL ? dg__child_named(directory, evaluated->index, place->list, path->name)
                                            : dg__child_at(directory, evaluated->index, place->list, path->index);
        if (resolver->visited != NULL)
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

/* Why the track's keys cannot move its target, or NULL. */
static const char *misfit(const dg__track_settings *track, const dg__track_target *target)
{
    uint64_t count = DG__BUFFER_COUNT(track->times);
    if (count != 0)
        return count * target->width * dg__values_in_key(track->interpolation) != DG__BUFFER_COUNT(track->values)
                   ? "its values do not fit its times and the property"
                   : NULL;
    if (!target->shape->makes_values)
        return "it has no keys";
    return target->width != 1 ? "it is a curve, so its path must lead to one float" : NULL;
}

static dg_status find_from(dg__track_resolver *resolver, dg__evaluated *start, const dg__evaluated *evaluated,
                           dg__track_target *target)
{
    const dg__track_settings *track = evaluated->settings;
    dg__path path;
    dg__path_open(&path, resolver->eval->heap, track->path != NULL ? track->path : "");
    path.is_lenient = true;
    *target = (dg__track_target){.fault = "the path leads to nothing that a clip can move"};
    dg_status status = follow(resolver, start, &path, target);
    dg__path_close(&path);
    if (status != DG_OK || target->evaluated == NULL)
        return status;
    if (track->times == NULL)
        DG__TRY(dg__track_shape(resolver->eval, evaluated, &target->shape));
    const char *fault = misfit(track, target);
    if (fault != NULL)
        *target = (dg__track_target){.fault = fault};
    return DG_OK;
}

dg_status dg__find_track_target(dg__track_resolver *resolver, const dg__evaluated *track, dg__track_target *target)
{
    const char *name = ((const dg__track_settings *)track->settings)->role;
    dg__evaluated *start = resolver->object;
    if (name != NULL) {
        const dg__evaluated *role = dg__evaluated_find(resolver->eval, start, &dg__roles_list, name);
        *target = (dg__track_target){.fault = role == NULL ? "the object has no such role" : NULL};
        if (role == NULL || (start = dg__role_target(resolver->eval, role)) == NULL)
            return DG_OK;
    }
    return find_from(resolver, start, track, target);
}

dg_status dg__find_slot_target(dg__track_resolver *resolver, const dg__evaluated *track, const char *slot,
                               dg__track_target *target)
{
    const dg__track_settings *settings = track->settings;
    *target = (dg__track_target){0};
    if (dg__compare_names(settings->role, slot) != 0)
        return DG_OK;
    if (settings->times == NULL)
        return find_from(resolver, resolver->object, track, target);
    target->fault = "it has times, and only a curve can be played by frames";
    return DG_OK;
}

dg_status dg__watch_track_paths(dg__eval *eval, dg__evaluated *watcher, const dg__evaluated_list *visited)
{
    for (uint32_t i = 0; i <= visited->count; i++) {
        const dg__evaluated *item = dg__evaluated_at(eval, i == 0 ? watcher->entry.owner : visited->copies[i - 1]);
        DG__TRY(dg__watch(eval, watcher, item));
        if (item->entry.first_child != 0 && visited->has_names)
            DG__TRY(dg__watch_detail(eval, watcher, item, DG__TARGET_CHILD_RENAMED));
    }
    return DG_OK;
}

void dg__report_track_faults(dg_call *call, const dg__track_faults *faults)
{
    const dg__track_settings *track = faults->track;
    if (faults->count != 0)
        dg__call_report(call, "the track for '%s%s%s' is left out: %s%s", track->role != NULL ? track->role : "",
                        track->role != NULL ? ": " : "", track->path != NULL ? track->path : "", faults->fault,
                        faults->count > 1 ? "; others are left out too" : "");
}

bool dg__is_in_idle_object(const dg__eval *eval, const dg__evaluated *evaluated)
{
    while (evaluated->entry.object == 0 && evaluated->entry.owner > DG__ROOT)
        evaluated = dg__evaluated_owner(eval, evaluated);
    return evaluated->entry.object != 0 && (dg__object_flags(eval, evaluated) & DG__OBJECT_IDLE);
}
