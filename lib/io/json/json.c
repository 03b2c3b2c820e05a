#include "io/json/json.h"

#include "io/file.h"

#include <float.h>
#include <math.h>

static dg_status refuse_other_encodings(dg__io *io, const char *bytes, size_t size)
{
    if (dg__io_starts_with(bytes, size, "BLENDER"))
        return DG__IO_FAIL(io, DG_EUNSUPPORTED, NULL,
                           "this is a .blend file, not JSON; export it with export_depsgraph.py");
    if (dg__io_starts_with(bytes, size, "\x1f\x8b") || dg__io_starts_with(bytes, size, "\x28\xb5\x2f\xfd") ||
        dg__io_starts_with(bytes, size, "PK\x03\x04"))
        return DG__IO_FAIL(io, DG_EUNSUPPORTED, NULL, "the file is compressed; unpack it first");

    /* JSON starts with an ASCII character, so without a mark its zero bytes give a wide encoding away. */
    bool marked = dg__io_starts_with(bytes, size, "\xff\xfe") || dg__io_starts_with(bytes, size, "\xfe\xff");
    bool wide = size >= 4 && (marked || bytes[0] == 0 || bytes[1] == 0) && memcmp(bytes, "\0\0\0", 4) != 0;
    if (!marked && !wide)
        return DG_OK;
    bool utf32 = wide && (memcmp(bytes, "\0", 2) == 0 || memcmp(bytes + 2, "\0", 2) == 0);
    return DG__IO_FAIL(io, DG_ESYNTAX, NULL, "the file is in UTF-%d; save it as UTF-8", utf32 ? 32 : 16);
}

dg_status dg__io_parse(dg__io *io, const char *bytes, size_t size, dg__json **root)
{
    static const char mark[] = "\xef\xbb\xbf";
    *root = NULL;
    if (dg__io_starts_with(bytes, size, mark)) {
        bytes += strlen(mark);
        size -= strlen(mark);
    }
    if (size == 0)
        return DG__IO_FAIL(io, DG_ESYNTAX, NULL, "the file is empty");
    DG__TRY(refuse_other_encodings(io, bytes, size));
    return dg__io_parse_text(io, bytes, size, root);
}

const double dg__powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

const dg__json *dg__json_at(const dg__json *array, size_t index)
{
    if (index >= dg__json_length(array))
        return NULL;
    const dg__json *element = dg__json_first(array);
    if (dg__json_is_wide(array) && index >= DG__JSON_STRIDE) {
        size_t later = (dg__json_length(array) - 1) / DG__JSON_STRIDE - index / DG__JSON_STRIDE;
        element += dg__json_word(dg__json_next(array) - (later + 1) * sizeof(uint32_t));
        index %= DG__JSON_STRIDE;
    }
    while (index-- > 0)
        element = dg__json_next(element);
    return element;
}

static const dg__json *find_key(const dg__json *object, const char *key, size_t length)
{
    uint32_t count = dg__json_count(object, DG__JSON_OBJECT);
    for (const dg__json *at = count != 0 ? dg__json_first(object) : NULL; count-- > 0; at = dg__json_next(at)) {
        const char *text = (const char *)dg__json_first(at);
        at = dg__json_next(at);
        if ((size_t)((const char *)at - text) == length + 1 && memcmp(text, key, length) == 0)
            return at;
    }
    return NULL;
}

const dg__json *dg__json_get(const dg__json *object, const char *key)
{
    return find_key(object, key, strlen(key));
}

const dg__json *dg__io_member(const dg__json *object, const char *name)
{
    for (const char *dot; (dot = strchr(name, '.')) != NULL; name = dot + 1)
        object = find_key(object, name, (size_t)(dot - name));
    return dg__json_get(object, name);
}

const char *dg__io_kind_name(const dg__json *json)
{
    static const char *const kinds[] = {"nothing",  "null", "false",    "true",
                                        "a number", "text", "an array", "an object"};
    return kinds[dg__json_kind_of(json)];
}

dg_status dg__io_expect_object(dg__io *io, const dg__io_at *at, const dg__json *json)
{
    return dg__io_expect(io, at, json, DG__JSON_IS(json, OBJECT), "an object");
}

dg_status dg__io_expect_array(dg__io *io, const dg__io_at *at, const dg__json *json)
{
    return dg__io_expect(io, at, json, DG__JSON_IS(json, ARRAY), "an array");
}

dg_status dg__io_expect_length(dg__io *io, const dg__io_at *at, const dg__json *json, size_t count, const char *plural)
{
    if (!DG__JSON_IS(json, ARRAY))
        return DG__IO_FAIL(io, DG_EINVAL, at, "expected an array of %zu %s, not %s", count, plural,
                           dg__io_kind_name(json));
    if (dg__json_length(json) != count)
        return DG__IO_FAIL(io, DG_EINVAL, at, "expected %zu %s, not %u", count, plural, dg__json_length(json));
    return DG_OK;
}

dg_status dg__io_double(dg__io *io, const dg__io_at *at, const dg__json *json, double *value)
{
    *value = dg__json_number(json);
    return dg__io_expect(io, at, json, DG__JSON_IS(json, NUMBER), "a number");
}

dg_status dg__io_float(dg__io *io, const dg__io_at *at, const dg__json *json, float *value)
{
    /* FLT_MAX, printed in short, lies a little above it. Only from here on does a number round to infinity. */
    static const double overflow = 0x1.ffffffp127;
    double number;
    DG__TRY(dg__io_double(io, at, json, &number));
    if (fabs(number) >= overflow)
        return DG__IO_FAIL(io, DG_ERANGE, at, "%g is too large for a float", number);
    *value = (float)DG__MAX(-FLT_MAX, DG__MIN(number, FLT_MAX));
    return DG_OK;
}

dg_status dg__io_floats(dg__io *io, const dg__io_at *at, const dg__json *json, float *values, size_t count)
{
    DG__TRY(dg__io_expect_length(io, at, json, count, "numbers"));
    DG__JSON_EACH (each, ARRAY, json)
        DG__TRY(dg__io_float(io, DG__AT_INDEX(at, each.index), each.value, &values[each.index]));
    return DG_OK;
}

dg_status dg__io_int(dg__io *io, const dg__io_at *at, const dg__json *json, int32_t min, int32_t max, int32_t *value)
{
    DG__TRY(dg__io_expect(io, at, json, DG__JSON_IS(json, NUMBER), "a whole number"));
    double number = dg__json_number(json);
    if (number != floor(number))
        return DG__IO_FAIL(io, DG_EINVAL, at, "expected a whole number, not %.15g", number);
    if (number < min || number > max)
        return DG__IO_FAIL(io, DG_ERANGE, at, "%.15g is outside the range %d to %d", number, min, max);
    *value = (int32_t)number;
    return DG_OK;
}

dg_status dg__io_bool(dg__io *io, const dg__io_at *at, const dg__json *json, bool *value)
{
    double number = dg__json_number(json);
    *value = DG__JSON_IS(json, TRUE) || number == 1;
    bool is_bit = DG__JSON_IS(json, NUMBER) && (number == 0 || number == 1);
    return dg__io_expect(io, at, json, DG__JSON_IS(json, TRUE) || DG__JSON_IS(json, FALSE) || is_bit, "true or false");
}

dg_status dg__io_text(dg__io *io, const dg__io_at *at, const dg__json *json, const char **text)
{
    *text = dg__json_text(json);
    return dg__io_expect(io, at, json, json == NULL || DG__JSON_IS(json, NULL) || DG__JSON_IS(json, TEXT), "text");
}
