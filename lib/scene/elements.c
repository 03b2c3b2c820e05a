/* Writes elements of an array at a cost independent of its length: see "private arrays" in eval/settings.h. */
#include "scene/items.h"

/* A shorter array is copied as quickly as a step is made. */
enum { SHORTEST_PRIVATE_ARRAY = 512 };

static void swap_elements(dg_scene *scene, dg__step *step)
{
    (void)scene;
    char *held = step->was.elements.array + step->was.elements.start, *other = step->was.elements.values;
    for (size_t i = 0, bytes = dg__buffer_bytes(other); i < bytes; i++) {
        char newer = held[i];
        held[i] = other[i];
        other[i] = newer;
    }
}

static void release_elements(dg_scene *scene, const dg__step *step)
{
    (void)scene;
    dg__buffer_release(step->was.elements.array);
    dg__buffer_release(step->was.elements.values);
}

static const dg__step_kind written = {DG__OF_ITEM, DG__ELEMENTS, .is_plain = true, .swap = swap_elements,
                                      .release = release_elements};

static dg_status write_draft(dg_scene *scene, uint32_t item, char **draft, uint32_t offset, size_t start, void *values)
{
    const dg__type *type = dg__entry_of(scene, item)->type;
    char *array = (char *)dg__buffer_at(*draft, offset);
    size_t bytes = dg__buffer_bytes(values), length = dg__buffer_bytes(array);
    uint64_t *digest = dg__private_digest(type, *draft, array);
    if (bytes == length) {
        dg__buffer_assign(*draft + offset, values);
        return DG_OK;
    }
    if (digest == NULL) {
        DG__TRY(dg__buffer_replace(scene->heap, *draft + offset, array, length));
        memcpy((char *)dg__buffer_at(*draft, offset) + start, values, bytes);
        return length < SHORTEST_PRIVATE_ARRAY || bytes > length / 4
                   ? DG_OK
                   : dg__make_private(type, scene->heap, draft, offset);
    }
    *digest -= dg__array_digest(array, start, bytes);
    DG__TRY(dg__journal_apply(
        scene,
        (dg__step){&written, item, .was.elements = {dg__buffer_retain(array), dg__buffer_retain(values), start}}));
    *digest += dg__array_digest(array, start, bytes);
    return DG_OK;
}

dg_status dg__item_write_elements(dg_scene *scene, uint32_t item, uint32_t offset, size_t start, void *values)
{
    const char *array = dg__buffer_at(dg__settings_of(scene, item), offset);
    char *draft = NULL;
    dg_status status = DG_OK;
    if (values == NULL || !dg__same_bits(array + start, values, dg__buffer_bytes(values))) {
        draft = values != NULL ? dg__item_draft(scene, item) : NULL;
        status = draft != NULL ? write_draft(scene, item, &draft, offset, start, values) : DG_ENOMEM;
    }
    if (status == DG_OK && draft != NULL)
        status = dg__item_write(scene, item, dg__buffer_retain(draft));
    dg__buffer_release(draft);
    dg__buffer_release(values);
    return status;
}

void dg__changed_bytes(const dg_scene *scene, uint32_t item, const void *draft, uint32_t offset, size_t *start,
                       size_t *end)
{
    const void *array = dg__buffer_at(draft, offset);
    const dg__step *last = scene->journal.count != 0 ? &scene->journal.steps[scene->journal.count - 1] : NULL;
    bool is_in_place = last != NULL && last->kind == &written && last->was.elements.array == array;
    *start = is_in_place ? last->was.elements.start : 0;
    *end = is_in_place ? *start + dg__buffer_bytes(last->was.elements.values)
           : array != dg__buffer_at(dg__settings_of(scene, item), offset) ? dg__buffer_bytes(array)
                                                                          : 0;
}
