/* Checked values, scratch memory and warnings, for the rest of the reader. */
#include "io/gltf/gltf.h"

#include <inttypes.h>
#include <math.h>
#include <search.h>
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

bool dg__gltf_has_seen(const dg__gltf *gltf, const char *key)
{
    return tfind(key, &gltf->seen, compare_texts) != NULL;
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

uint64_t dg__gltf_allowance(const dg__gltf *gltf)
{
    const uint64_t least = 64 << 20, for_each_byte = 256;
    return least + for_each_byte * gltf->given;
}

dg_status dg__gltf_refuse_size(dg__gltf *gltf, const dg__gltf_value *value)
{
    return DG__IO_FAIL(gltf->io, DG_ELIMIT, value != NULL ? &value->at : NULL,
                       "the model unfolds to more than the limit: 64 MiB, and 256 times the %" PRIu64
                       " bytes of its files",
                       gltf->given);
}

dg_status dg__gltf_spend(dg__gltf *gltf, const dg__gltf_value *value, uint64_t bytes)
{
    /* A regular mesh compresses to almost nothing, so data that has decoded brings the room to make a mesh of it. */
    const uint64_t for_each_decoded_byte = 8;
    gltf->spent += DG__MIN(bytes, UINT64_MAX - gltf->spent);
    if (gltf->spent <= dg__gltf_allowance(gltf) + for_each_decoded_byte * gltf->decoded_size)
        return DG_OK;
    return dg__gltf_refuse_size(gltf, value);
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
