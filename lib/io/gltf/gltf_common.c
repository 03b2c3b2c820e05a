/* Checked values, scratch memory, names and warnings, for the rest of the reader. */
#include "io/gltf/gltf.h"

#include <inttypes.h>
#include <math.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>

dg_status dg__gltf_expect_object(dg__gltf *gltf, const dg__gltf_value *value)
{
    return value->json == NULL ? DG_OK : dg__io_expect_object(gltf->io, &value->at, value->json);
}

dg_status dg__gltf_expect_array(dg__gltf *gltf, const dg__gltf_value *value)
{
    return value->json == NULL ? DG_OK : dg__io_expect_array(gltf->io, &value->at, value->json);
}

dg_status dg__gltf_expect_objects(dg__gltf *gltf, const dg__gltf_value *array)
{
    DG__TRY(dg__gltf_expect_array(gltf, array));
    DG__JSON_EACH (each, ARRAY, array->json)
        DG__TRY(dg__io_expect_object(gltf->io, DG__AT_INDEX(&array->at, each.index), each.value));
    return DG_OK;
}

static dg_status read_number(dg__gltf *gltf, const dg__gltf_value *value, uint32_t *number)
{
    double given = dg__json_number(value->json);
    DG__TRY(dg__io_expect(gltf->io, &value->at, value->json, DG__JSON_IS(value->json, NUMBER), "a whole number"));
    if (given != floor(given))
        return DG__GLTF_FAIL(gltf, DG_EINVAL, value, "expected a whole number, not %.15g", given);
    if (given < 0 || given >= DG__GLTF_NONE)
        return DG__GLTF_FAIL(gltf, DG_ERANGE, value, "%.15g is out of range", given);
    *number = (uint32_t)given;
    return DG_OK;
}

dg_status dg__gltf_index(dg__gltf *gltf, const dg__gltf_value *value, const dg__gltf_value *array, uint32_t *index)
{
    DG__TRY(read_number(gltf, value, index));
    if (*index >= dg__gltf_length(array))
        return DG__GLTF_FAIL(gltf, DG_ERANGE, value, "the index %u is out of range: \"%s\" has %u", *index,
                             array->at.key, dg__gltf_length(array));
    return DG_OK;
}

dg_status dg__gltf_optional_index(dg__gltf *gltf, const dg__gltf_value *object, const char *key, dg__gltf_array which,
                                  uint32_t *index)
{
    dg__gltf_value value = dg__gltf_key(object, key);
    *index = DG__GLTF_NONE;
    return value.json == NULL ? DG_OK : dg__gltf_index(gltf, &value, &gltf->arrays[which], index);
}

dg_status dg__gltf_follow(dg__gltf *gltf, const dg__gltf_value *object, const char *key, dg__gltf_array which,
                          dg__gltf_value *entry)
{
    dg__gltf_value value = dg__gltf_key(object, key);
    uint32_t index;
    DG__TRY(dg__gltf_index(gltf, &value, &gltf->arrays[which], &index));
    *entry = dg__gltf_entry(gltf, which, index);
    return DG_OK;
}

dg_status dg__gltf_number(dg__gltf *gltf, const dg__gltf_value *object, const char *key, uint32_t fallback,
                          uint32_t *number)
{
    dg__gltf_value value = dg__gltf_key(object, key);
    *number = fallback;
    return value.json == NULL && fallback != DG__GLTF_NONE ? DG_OK : read_number(gltf, &value, number);
}

dg_status dg__gltf_floats(dg__gltf *gltf, const dg__gltf_value *object, const char *key, float *values, size_t count)
{
    dg__gltf_value value = dg__gltf_key(object, key);
    if (value.json == NULL)
        return DG_OK;
    return count == 0 ? dg__io_float(gltf->io, &value.at, value.json, values)
                      : dg__io_floats(gltf->io, &value.at, value.json, values, count);
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(a, b);
}

dg_status dg__gltf_first_time(dg__gltf *gltf, const char *key, bool *is_first)
{
    char *copy = strdup(key), **node = copy != NULL ? tsearch(copy, &gltf->seen, compare_texts) : NULL;
    if (!(*is_first = node != NULL && *node == copy))
        free(copy);
    return node != NULL ? DG_OK : DG__IO_NO_MEMORY(gltf->io);
}

void dg__gltf_forget_seen(dg__gltf *gltf)
{
    while (gltf->seen != NULL) {
        char *key = *(char **)gltf->seen;
        (void)tdelete(key, &gltf->seen, compare_texts);
        free(key);
    }
}

dg_status dg__gltf_leave_out(dg__gltf *gltf, const dg__gltf_value *value, const char *what)
{
    bool is_first;
    DG__TRY(dg__gltf_first_time(gltf, what, &is_first));
    if (!is_first)
        return DG_OK;
    return dg__io_warn(gltf->io, DG_EUNSUPPORTED, &value->at, "%s is not supported, and is left out", what);
}

dg_status dg__gltf_spend(dg__gltf *gltf, const dg__gltf_value *value, uint64_t bytes)
{
    const uint64_t least = 64 << 20, for_each_byte = 256;
    gltf->spent += DG__MIN(bytes, UINT64_MAX - gltf->spent);
    if (gltf->spent <= least + for_each_byte * gltf->given)
        return DG_OK;
    return DG__IO_FAIL(gltf->io, DG_ELIMIT, value != NULL ? &value->at : NULL,
                       "the model unfolds to more than the limit: 64 MiB, and 256 times the %" PRIu64
                       " bytes of its files",
                       gltf->given);
}

struct dg__gltf_block {
    struct dg__gltf_block *older;
    max_align_t data[];
};

dg_status dg__gltf_allocate(dg__gltf *gltf, void *holder, size_t count, size_t size)
{
    if (count > SIZE_MAX / 2 / size)
        return DG__IO_NO_MEMORY(gltf->io);
    DG__TRY(dg__gltf_spend(gltf, NULL, count * size));
    struct dg__gltf_block *block = calloc(1, sizeof *block + count * size);
    if (block == NULL)
        return DG__IO_NO_MEMORY(gltf->io);
    block->older = gltf->scratch;
    gltf->scratch = block;
    memcpy(holder, &(void *){block->data}, sizeof(void *));
    return DG_OK;
}

void dg__gltf_release(dg__gltf *gltf, const struct dg__gltf_block *mark)
{
    while (gltf->scratch != mark) {
        struct dg__gltf_block *block = gltf->scratch;
        gltf->scratch = block->older;
        free(block);
    }
}

dg_status dg__gltf_add_item(dg__gltf *gltf, dg_item owner, const char *list, const dg__gltf_value *entry,
                            const char *noun, dg_item *item)
{
    enum { ROOM_FOR_NUMBERS = 48 };
    const char *given = dg__json_text(DG__JSON_IS(entry->json, TEXT) ? entry->json : dg__json_get(entry->json, "name"));
    const char *stem = given != NULL && given[0] != '\0' ? given : noun;
    const struct dg__gltf_block *mark = gltf->scratch;
    size_t size = strlen(stem) + ROOM_FOR_NUMBERS;
    char *name;
    DG__TRY(dg__gltf_spend(gltf, entry, DG__GLTF_ITEM_BYTES));
    DG__TRY(DG__GLTF_NEW(gltf, name, size));
    dg_status status = stem == given ? dg_item_add(gltf->scene, owner, list, NULL, given, item) : DG_EEXIST;
    /*
     * Starting at the holder's index keeps the search short however often a model is loaded. Only the scene's own lists
     * do so: a role's name must be the same in every load.
     */
    uint32_t copy = owner.serial == 0 ? gltf->holder.index : 1;
    for (uint32_t attempt = 0; status == DG_EEXIST; attempt++) {
        DG__TRY(dg__gltf_spend(gltf, entry, size));
        if (attempt == 0)
            snprintf(name, size, "%s.%zu", stem, entry->at.index);
        else
            snprintf(name, size, "%s.%zu.%u", stem, entry->at.index, copy + attempt - 1);
        status = dg_item_add(gltf->scene, owner, list, NULL, name, item);
    }
    dg__gltf_release(gltf, mark);
    return DG__GLTF_CHECK(gltf, entry, status);
}
