#include "editor/undo_step.h"

#include "scene/change_set.h"

static uint32_t hash_of(const dg__step *step, uint8_t aspect)
{
    return dg__hash_number((uint64_t)step->index << 16 | (uint32_t)step->kind->subject << 8 | aspect);
}

/* One past the index of the step for that aspect of the same subject as `step`, or 0. */
static uint32_t find(const dg__undo_step *self, const dg__step *step, uint8_t aspect)
{
    uint32_t hash = hash_of(step, aspect), probe = 0, place;
    while ((place = dg__table_next(&self->places, hash, &probe)) != 0) {
        const dg__step *other = &self->steps[place - 1];
        if (other->index == step->index && other->kind->subject == step->kind->subject && other->kind->aspect == aspect)
            break;
    }
    return place;
}

dg_status dg__undo_step_reserve(dg_scene *scene, dg__undo_step *self, uint32_t more)
{
    if (more > UINT32_MAX - self->count)
        return DG_ELIMIT;
    DG__TRY(DG__RESERVE(scene->heap, self->steps, self->count + more));
    return dg__table_reserve_many(scene->heap, &self->places, more);
}

/*
 * A step swaps all of one aspect of its subject, so an earlier step for that aspect makes a later one redundant. A redo
 * then makes the later change early. That is safe if it is plain, or if only plain steps lie between: a reference must
 * not precede its target, nor a name be taken before another item has released it.
 */
void dg__undo_step_add(dg_scene *scene, dg__undo_step *self, const dg__step *step)
{
    const dg__step_kind *kind = step->kind;
    if (kind->aspect == DG__ELEMENTS) {
        self->steps[self->count++] = *step;
        return;
    }
    uint32_t earlier = find(self, step, kind->aspect), hash = hash_of(step, kind->aspect);
    if (earlier != 0 && kind->aspect != DG__LIFE && (kind->is_plain || earlier >= self->fixed)) {
        if (!kind->is_plain) {
            self->steps[earlier - 1].kind = kind;
            self->fixed = earlier;
        }
        dg__step_release(scene, step);
        return;
    }
    self->steps[self->count++] = *step;
    if (!kind->is_plain)
        self->fixed = self->count;
    if (earlier != 0 && kind->aspect == DG__LIFE)
        return;
    if (earlier != 0)
        dg__table_remove(&self->places, hash, earlier);
    dg__table_insert(&self->places, hash, self->count);
}

static bool is_live(const dg_scene *scene, const dg__step *step)
{
    bool is_object = step->kind->subject == DG__OF_OBJECT;
    return ((is_object ? scene->objects[step->index].serial : dg__entry_of(scene, step->index)->serial) & 1) != 0;
}

static bool is_step_idle(const dg_scene *scene, const dg__undo_step *self, const dg__step *step)
{
    uint32_t life = find(self, step, DG__LIFE);
    bool is_newborn = life != 0 && !self->steps[life - 1].is_absent;
    /* New elements come with new settings, whose step can tell. */
    if (step->kind->aspect == DG__ELEMENTS || (is_newborn && !is_live(scene, step)))
        return true;
    if (step->kind->aspect != DG__LIFE)
        return step->kind->is_idle(scene, step);
    /* No caller can tell whether an object has an item. */
    return is_newborn && step->kind->subject == DG__OF_ITEM && dg__entry_of(scene, step->index)->object != 0;
}

bool dg__undo_step_is_idle(const dg_scene *scene, const dg__undo_step *self)
{
    for (uint32_t i = 0; i < self->count; i++)
        if (!is_step_idle(scene, self, &self->steps[i]))
            return false;
    return true;
}

/* Leaves out the arrays that `others`, which may be NULL, has too. */
static uint64_t settings_weight(const dg__type *type, const void *settings, const void *others)
{
    uint64_t bytes = settings == type->defaults ? 0 : type->settings_size;
    for (const uint32_t *offset = type->buffer_offsets; offset < type->buffer_offsets + type->buffer_count; offset++)
        if (others == NULL || dg__buffer_at(settings, *offset) != dg__buffer_at(others, *offset))
            bytes += dg__buffer_bytes(dg__buffer_at(settings, *offset));
    return bytes;
}

uint64_t dg__step_weight(const dg_scene *scene, const dg__step *step)
{
    if (step->kind->subject == DG__OF_OBJECT)
        return sizeof *step + (step->is_absent ? sizeof(dg__object) : 0);
    const dg__entry *entry = dg__entry_of(scene, step->index);
    if (step->kind->aspect == DG__ELEMENTS)
        return sizeof *step + dg__buffer_bytes(step->was.elements.values);
    if (step->kind->aspect == DG__VALUES)
        return sizeof *step + settings_weight(entry->type, step->was.buffer, entry->settings);
    return sizeof *step +
           (step->is_absent ? sizeof(dg__item) + settings_weight(entry->type, entry->settings, NULL) : 0);
}

dg_status dg__undo_step_prepare(dg_scene *scene, const dg__undo_step *self)
{
    uint32_t ends = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        const dg__step *step = &self->steps[i];
        DG__TRY(dg__explain(scene, dg__will_step(scene, step)));
        ends += step->kind->settle != NULL;
    }
    return dg__reserve_object_ends(scene, ends);
}

void dg__undo_step_swap(dg_scene *scene, dg__undo_step *self, bool is_undo)
{
    dg__step *steps = self->steps;
    for (uint32_t i = 0; i < self->count; i++)
        steps[i].was_live = steps[i].kind->settle != NULL && is_live(scene, &steps[i]);
    for (uint32_t i = 0; i < self->count; i++) {
        dg__step *step = &steps[is_undo ? self->count - 1 - i : i];
        step->kind->swap(scene, step);
    }
    /* Only what was alive before the swap can have ended. What the step both creates and destroys was not. */
    for (uint32_t i = 0; i < self->count; i++) {
        if (steps[i].was_live)
            steps[i].kind->settle(scene, &steps[i]);
        dg__note_move(scene, &steps[i]);
    }
}

void dg__undo_step_clear(dg_scene *scene, dg__undo_step *self)
{
    dg__table_clear(scene->heap, &self->places);
    self->count = self->fixed = 0;
}

void dg__undo_step_release(dg_scene *scene, dg__undo_step *self)
{
    for (uint32_t i = 0; i < self->count; i++)
        dg__step_release(scene, &self->steps[i]);
    dg__undo_step_clear(scene, self);
}

void dg__undo_step_free(dg_scene *scene, dg__undo_step *self)
{
    dg__undo_step_release(scene, self);
    dg__array_free(scene->heap, &self->steps);
    dg__table_free(scene->heap, &self->places);
}
