#include "editor/history_bundle.h"

#include "editor/tables.h"

static uint32_t hash_of(const dg__step *step, uint8_t aspect)
{
    return dg__hash_number((uint64_t)step->index << 16 | (uint32_t)step->kind->subject << 8 | aspect);
}

/* One past the listed step for that aspect of the subject of `step`, or 0. */
static uint32_t find(const dg__bundle *bundle, const dg__step *step, uint8_t aspect)
{
    uint32_t hash = hash_of(step, aspect), probe = 0, place;
    while ((place = dg__table_next(&bundle->places, hash, &probe)) != 0) {
        const dg__step *other = &bundle->steps[place - 1];
        if (other->index == step->index && other->kind->subject == step->kind->subject && other->kind->aspect == aspect)
            break;
    }
    return place;
}

dg_status dg__bundle_reserve(dg_scene *scene, dg__bundle *bundle, uint32_t more)
{
    if (more > UINT32_MAX - bundle->count)
        return DG_ELIMIT;
    DG__TRY(DG__RESERVE(scene->heap, bundle->steps, bundle->count + more));
    return dg__table_reserve_many(scene->heap, &bundle->places, more);
}

/*
 * A step swaps the whole of its aspect, so an earlier one can stand for a later. A redo then makes the later change
 * early, which is sound if it is plain, or if only plain steps lie between: a reference must not come before its
 * target, nor a name before another item has let go of it.
 */
bool dg__bundle_add(dg_scene *scene, dg__bundle *bundle, const dg__step *step)
{
    const dg__step_kind *kind = step->kind;
    uint32_t earlier = find(bundle, step, kind->aspect), hash = hash_of(step, kind->aspect);
    if (earlier != 0 && kind->aspect != DG__LIFE && (kind->is_plain || earlier >= bundle->fixed)) {
        if (!kind->is_plain) {
            bundle->steps[earlier - 1].kind = kind;
            bundle->fixed = earlier;
        }
        dg__step_release(scene, step);
        return false;
    }
    bundle->steps[bundle->count++] = *step;
    if (!kind->is_plain)
        bundle->fixed = bundle->count;
    if (earlier != 0 && kind->aspect == DG__LIFE)
        return true;
    if (earlier != 0)
        dg__table_remove(&bundle->places, hash, earlier);
    dg__table_insert(&bundle->places, hash, bundle->count);
    return true;
}

static bool is_live(const dg_scene *scene, const dg__step *step)
{
    bool is_object = step->kind->subject == DG__OF_OBJECT;
    return ((is_object ? scene->objects[step->index].serial : dg__entry_of(scene, step->index)->serial) & 1) != 0;
}

static bool is_step_idle(const dg_scene *scene, const dg__bundle *bundle, const dg__step *step)
{
    uint32_t life = find(bundle, step, DG__LIFE);
    bool is_newborn = life != 0 && !bundle->steps[life - 1].is_absent;
    if (is_newborn && !is_live(scene, step))
        return true;
    if (step->kind->aspect != DG__LIFE)
        return step->kind->is_idle(scene, step);
    /* No caller can tell whether an object has an item. */
    return is_newborn && step->kind->subject == DG__OF_ITEM && dg__entry_of(scene, step->index)->object != 0;
}

bool dg__bundle_is_idle(const dg_scene *scene, const dg__bundle *bundle)
{
    for (uint32_t i = 0; i < bundle->count; i++)
        if (!is_step_idle(scene, bundle, &bundle->steps[i]))
            return false;
    return true;
}

/* Leaves out the arrays that `others`, which may be NULL, has too. */
static uint64_t settings_weight(const dg__type *type, const void *settings, const void *others)
{
    uint64_t bytes = settings == type->defaults ? 0 : type->settings_size;
    for (const dg_property_info *row = type->properties; row->name != NULL; row++) {
        if (!dg__property_is_buffer(row) || (row->flags & DG_PROPERTY_ALIAS))
            continue;
        const void *array = dg__buffer_at(settings, row->offset);
        if (others == NULL || array != dg__buffer_at(others, row->offset))
            bytes += dg__buffer_bytes(array);
    }
    return bytes;
}

uint64_t dg__step_weight(const dg_scene *scene, const dg__step *step)
{
    if (step->kind->subject == DG__OF_OBJECT)
        return sizeof *step + (step->is_absent ? sizeof(dg__object) : 0);
    const dg__entry *entry = dg__entry_of(scene, step->index);
    if (step->kind->aspect == DG__VALUES)
        return sizeof *step + settings_weight(entry->type, step->was.buffer, entry->settings);
    return sizeof *step +
           (step->is_absent ? sizeof(dg__item) + settings_weight(entry->type, entry->settings, NULL) : 0);
}

dg_status dg__bundle_prepare(dg_scene *scene, const dg__bundle *bundle)
{
    uint32_t ends = 0;
    for (uint32_t i = 0; i < bundle->count; i++) {
        const dg__step *step = &bundle->steps[i];
        DG__TRY(dg__explain(scene, dg__will_change(scene, step->kind->subject, step->index)));
        ends += step->kind->settle != NULL;
    }
    return dg__reserve_object_ends(scene, ends);
}

void dg__bundle_swap(dg_scene *scene, dg__bundle *bundle, bool is_undo)
{
    dg__step *steps = bundle->steps;
    for (uint32_t i = 0; i < bundle->count; i++)
        steps[i].was_live = steps[i].kind->settle != NULL && is_live(scene, &steps[i]);
    for (uint32_t i = 0; i < bundle->count; i++) {
        dg__step *step = &steps[is_undo ? bundle->count - 1 - i : i];
        step->kind->swap(scene, step);
    }
    /* What the bundle both makes and destroys has no life to end. */
    for (uint32_t i = 0; i < bundle->count; i++) {
        if (steps[i].was_live)
            steps[i].kind->settle(scene, &steps[i]);
        dg__step_tell_move(scene, &steps[i]);
    }
}

void dg__bundle_clear(dg_scene *scene, dg__bundle *bundle)
{
    dg__table_clear(scene->heap, &bundle->places);
    bundle->count = bundle->fixed = 0;
}

void dg__bundle_release(dg_scene *scene, dg__bundle *bundle)
{
    for (uint32_t i = 0; i < bundle->count; i++)
        dg__step_release(scene, &bundle->steps[i]);
    dg__bundle_clear(scene, bundle);
}

void dg__bundle_free(dg_scene *scene, dg__bundle *bundle)
{
    dg__bundle_release(scene, bundle);
    dg__array_free(scene->heap, &bundle->steps);
    dg__table_free(scene->heap, &bundle->places);
}
