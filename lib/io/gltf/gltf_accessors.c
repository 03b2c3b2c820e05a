/* Accessors, plain, sparse or compressed, as arrays of floats or of indices. */
#include "io/gltf/gltf_compression.h"

#include <inttypes.h>
#include <math.h>

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

/* By width. */
static const char *const types[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};

typedef struct format {
    uint32_t type, bytes; /* of one number */
    uint32_t width;
    bool is_normalized, as_indices, is_mended;
} format;

/* Elements in a buffer. */
typedef struct span {
    const char *first;
    size_t stride;
} span;

static uint32_t size_of(uint32_t type)
{
    return type <= UNSIGNED_BYTE ? 1 : type <= UNSIGNED_SHORT ? 2 : 4;
}

static dg_status read_component_type(dg__gltf *gltf, const dg__gltf_value *object, format *form)
{
    DG__TRY(dg__gltf_number(gltf, object, "componentType", DG__GLTF_NONE, &form->type));
    if (form->type < BYTE || form->type > FLOAT || form->type == UNSIGNED_INT - 1)
        return DG__GLTF_FAIL(gltf, DG_EINVAL, object, "there is no componentType %u", form->type);
    if (form->as_indices && (form->type == BYTE || form->type == SHORT || form->type == FLOAT))
        return DG__GLTF_FAIL(gltf, DG_EINVAL, object, "indices must be unsigned integers, not of the type %u",
                             form->type);
    form->bytes = size_of(form->type);
    return DG_OK;
}

static dg_status read_format(dg__gltf *gltf, const dg__gltf_value *accessor, const dg__gltf_value *use, format *form)
{
    dg__gltf_value type = dg__gltf_key(accessor, "type"), normalized = dg__gltf_key(accessor, "normalized");
    DG__TRY(dg__io_expect(gltf->io, &type.at, type.json, DG__JSON_IS(type.json, TEXT), "text"));
    if (strcmp(dg__json_text(type.json), types[form->width]) != 0)
        return DG__GLTF_FAIL(gltf, DG_EINVAL, use, "needs an accessor of %s, and accessors[%zu] is of %s",
                             types[form->width], accessor->at.index, dg__json_text(type.json));
    if (normalized.json != NULL)
        DG__TRY(dg__io_bool(gltf->io, &normalized.at, normalized.json, &form->is_normalized));
    return read_component_type(gltf, accessor, form);
}

/* For an object that has a "bufferView" and a "byteOffset". */
static dg_status find_span(dg__gltf *gltf, const dg__gltf_value *object, const format *form, uint32_t count,
                           span *found)
{
    dg__gltf_value view;
    dg__gltf_bytes bytes;
    uint32_t offset, stride, size = form->bytes * form->width;
    DG__TRY(dg__gltf_follow(gltf, object, "bufferView", DG__GLTF_VIEWS, &view));
    DG__TRY(dg__gltf_view(gltf, &view, &bytes));
    DG__TRY(dg__gltf_number(gltf, object, "byteOffset", 0, &offset));
    DG__TRY(dg__gltf_number(gltf, &view, "byteStride", 0, &stride));
    if (stride == 0)
        stride = size;
    if (stride < size)
        return DG__GLTF_FAIL(gltf, DG_ERANGE, object, "an element of %u bytes does not fit in its view's stride of %u",
                             size, stride);
    if ((uint64_t)(count - 1) * stride + size + offset > bytes.size)
        return DG__GLTF_FAIL(gltf, DG_ERANGE, object, "%u elements from byte %u on do not fit in the %zu of its view",
                             count, offset, bytes.size);
    *found = (span){bytes.data + offset, stride};
    return DG_OK;
}

static float to_float(const format *form, uint32_t bits)
{
    float value;
    if (form->type == FLOAT) {
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    bool is_signed = form->type == BYTE || form->type == SHORT;
    double range = (double)(UINT64_C(1) << (8 * form->bytes - is_signed));
    double number = is_signed && bits >= range ? bits - 2 * range : bits;
    return (float)(form->is_normalized ? DG__MAX(number / (range - 1), -1) : number);
}

static void convert(const format *form, const char *element, const dg__gltf_numbers *numbers, size_t index)
{
    for (size_t i = 0; i < form->width; i++) {
        uint32_t bits = dg__gltf_little_endian(element + i * form->bytes, form->bytes);
        if (form->as_indices)
            numbers->indices[index * form->width + i] = bits;
        else
            numbers->floats[index * form->width + i] = to_float(form, bits);
    }
}

static dg_status read_count(dg__gltf *gltf, const dg__gltf_value *object, uint32_t *count)
{
    DG__TRY(dg__gltf_number(gltf, object, "count", DG__GLTF_NONE, count));
    return *count != 0 ? DG_OK : DG__GLTF_FAIL(gltf, DG_ERANGE, object, "its count must be at least 1");
}

static dg_status apply_sparse(dg__gltf *gltf, const dg__gltf_value *sparse, const format *form,
                              const dg__gltf_numbers *numbers)
{
    dg__gltf_value indices = dg__gltf_key(sparse, "indices"), values = dg__gltf_key(sparse, "values");
    format index_form = {.width = 1, .as_indices = true};
    span places, elements;
    uint32_t count;
    DG__TRY(dg__gltf_expect_object(gltf, sparse));
    DG__TRY(read_count(gltf, sparse, &count));
    DG__TRY(read_component_type(gltf, &indices, &index_form));
    DG__TRY(find_span(gltf, &indices, &index_form, count, &places));
    DG__TRY(find_span(gltf, &values, form, count, &elements));
    DG__TRY(dg__gltf_spend(gltf, sparse, (uint64_t)count * form->width * sizeof(float)));
    for (size_t i = 0; i < count; i++) {
        uint32_t index = dg__gltf_little_endian(places.first + i * places.stride, index_form.bytes);
        if (index >= numbers->count)
            return DG__GLTF_FAIL(gltf, DG_ERANGE, &indices, "the index %u is out of range: the accessor has %u", index,
                                 numbers->count);
        convert(form, elements.first + i * elements.stride, numbers, index);
    }
    return DG_OK;
}

/* Draco's data stands in for a buffer view's. Its count prevails, since some writers state the one before encoding. */
static dg_status use_decoded(dg__gltf *gltf, const dg__gltf_value *use, const dg__draco_array *array, format *form,
                             uint32_t *count, span *found)
{
    if (array->width != form->width)
        return DG__GLTF_FAIL(gltf, DG_EINVAL, use, "needs %u numbers an element, and the Draco data has %u",
                             form->width, array->width);
    /* Normalised integers are scaled by their type, so that must be the accessor's. Others keep their values. */
    bool is_unsigned = array->type == UNSIGNED_BYTE || array->type == UNSIGNED_SHORT || array->type == UNSIGNED_INT;
    if (array->type == 0 || (form->as_indices && !is_unsigned) ||
        (form->is_normalized && array->type != FLOAT && array->type != form->type))
        return DG__GLTF_FAIL(gltf, DG_EINVAL, use, "the Draco data is not of its accessor's componentType, %u",
                             form->type);
    if (array->count != *count) {
        bool is_first;
        DG__TRY(dg__gltf_first_time(gltf, "the count of Draco data", &is_first));
        if (is_first)
            DG__TRY(dg__io_warn(gltf->io, DG_EINVAL, &use->at,
                                "its accessor counts %u elements; the %u of the Draco data are used", *count,
                                array->count));
    }
    form->type = array->type;
    form->bytes = size_of(array->type);
    *count = array->count;
    *found = (span){array->data, array->stride};
    return DG_OK;
}

static dg_status mend(dg__gltf *gltf, const dg__gltf_value *accessor, size_t element, uint32_t width, float *floats)
{
    bool is_first;
    memset(floats + element * width, 0, width * sizeof *floats);
    DG__TRY(dg__gltf_first_time(gltf, "an attribute that is not finite", &is_first));
    return is_first ? dg__io_warn(gltf->io, DG_EINVAL, &accessor->at,
                                  "element %zu is NaN or infinite; all such count as zero", element)
                    : DG_OK;
}

static dg_status read_accessor(dg__gltf *gltf, const dg__gltf_value *object, const char *key, format form,
                               uint64_t count, dg__gltf_numbers *numbers)
{
    dg__gltf_value use = dg__gltf_key(object, key), accessor;
    const dg__draco_array *decoded;
    span elements = {0};
    DG__TRY(dg__gltf_follow(gltf, object, key, DG__GLTF_ACCESSORS, &accessor));
    DG__TRY(read_format(gltf, &accessor, &use, &form));
    DG__TRY(read_count(gltf, &accessor, &numbers->count));
    bool has_view = dg__json_get(accessor.json, "bufferView") != NULL;
    DG__TRY(dg__gltf_decode_draco(gltf, object, key, has_view, &decoded));
    if (decoded != NULL)
        DG__TRY(use_decoded(gltf, &use, decoded, &form, &numbers->count, &elements));
    if (count != 0 && numbers->count != count)
        return DG__GLTF_FAIL(gltf, DG_EINVAL, &use, "needs %" PRIu64 " elements, and accessors[%zu] has %u", count,
                             accessor.at.index, numbers->count);
    if (decoded == NULL && has_view)
        DG__TRY(find_span(gltf, &accessor, &form, numbers->count, &elements));

    /* Spent here too, for the time that converting takes and so that a refusal names its place. */
    DG__TRY(dg__gltf_spend(gltf, &accessor, (uint64_t)numbers->count * form.width));
    size_t total = (size_t)numbers->count * form.width;
    DG__TRY(DG__GLTF_NEW(gltf, numbers->floats, total));
    for (size_t i = 0; elements.first != NULL && i < numbers->count; i++)
        convert(&form, elements.first + i * elements.stride, numbers, i);
    dg__gltf_value sparse = dg__gltf_key(&accessor, "sparse");
    if (sparse.json != NULL)
        DG__TRY(apply_sparse(gltf, &sparse, &form, numbers));
    for (size_t i = 0; !form.as_indices && i < total; i++)
        if (!isfinite(numbers->floats[i]))
            DG__TRY(form.is_mended
                        ? mend(gltf, &accessor, i / form.width, form.width, numbers->floats)
                        : DG__GLTF_FAIL(gltf, DG_EINVAL, &accessor, "element %zu is NaN or infinite", i / form.width));
    return DG_OK;
}

dg_status dg__gltf_read_floats(dg__gltf *gltf, const dg__gltf_value *object, const char *key, uint32_t width,
                               uint64_t count, dg__gltf_numbers *numbers)
{
    return read_accessor(gltf, object, key, (format){.width = width}, count, numbers);
}

dg_status dg__gltf_read_mended(dg__gltf *gltf, const dg__gltf_value *object, const char *key, uint32_t width,
                               uint64_t count, dg__gltf_numbers *numbers)
{
    return read_accessor(gltf, object, key, (format){.width = width, .is_mended = true}, count, numbers);
}

dg_status dg__gltf_read_indices(dg__gltf *gltf, const dg__gltf_value *object, const char *key, uint32_t width,
                                uint64_t count, dg__gltf_numbers *numbers)
{
    return read_accessor(gltf, object, key, (format){.width = width, .as_indices = true}, count, numbers);
}

dg_status dg__gltf_accessor_width(dg__gltf *gltf, const dg__gltf_value *object, const char *key, uint32_t *width)
{
    dg__gltf_value accessor;
    DG__TRY(dg__gltf_follow(gltf, object, key, DG__GLTF_ACCESSORS, &accessor));
    dg__gltf_value type = dg__gltf_key(&accessor, "type");
    DG__TRY(dg__io_expect(gltf->io, &type.at, type.json, DG__JSON_IS(type.json, TEXT), "text"));
    for (*width = 1; *width < sizeof types / sizeof *types; ++*width)
        if (types[*width] != NULL && strcmp(dg__json_text(type.json), types[*width]) == 0)
            return DG_OK;
    return DG__GLTF_FAIL(gltf, DG_EUNSUPPORTED, &type, "an accessor of %s is not supported", dg__json_text(type.json));
}
