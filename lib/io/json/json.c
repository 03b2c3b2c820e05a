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

dg_status dg__io_parse(dg__io *io, const char *bytes, size_t size, json_t **root)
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

const char *dg__io_sort(const json_t *json)
{
    static const char *const sorts[] = {
        [JSON_OBJECT] = "an object", [JSON_ARRAY] = "an array", [JSON_STRING] = "text", [JSON_INTEGER] = "a number",
        [JSON_REAL] = "a number",    [JSON_TRUE] = "true",      [JSON_FALSE] = "false", [JSON_NULL] = "null",
    };
    return sorts[json_typeof(json)];
}

dg_status dg__io_expect_object(dg__io *io, const dg__io_at *at, const json_t *json)
{
    return dg__io_expect(io, at, json, json_is_object(json), "an object");
}

dg_status dg__io_expect_array(dg__io *io, const dg__io_at *at, const json_t *json)
{
    if (json_array_size(json) > INT32_MAX)
        return DG__IO_FAIL(io, DG_ELIMIT, at, "has more than %d elements", INT32_MAX);
    return dg__io_expect(io, at, json, json_is_array(json), "an array");
}

dg_status dg__io_expect_length(dg__io *io, const dg__io_at *at, const json_t *json, size_t count, const char *plural)
{
    if (!json_is_array(json))
        return DG__IO_FAIL(io, DG_EINVAL, at, "expected an array of %zu %s, not %s", count, plural,
                           json != NULL ? dg__io_sort(json) : "nothing");
    if (json_array_size(json) != count)
        return DG__IO_FAIL(io, DG_EINVAL, at, "expected %zu %s, not %zu", count, plural, json_array_size(json));
    return DG_OK;
}

dg_status dg__io_double(dg__io *io, const dg__io_at *at, const json_t *json, double *value)
{
    *value = json_number_value(json);
    return dg__io_expect(io, at, json, json_is_number(json), "a number");
}

dg_status dg__io_float(dg__io *io, const dg__io_at *at, const json_t *json, float *value)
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

dg_status dg__io_floats(dg__io *io, const dg__io_at *at, const json_t *json, float *values, size_t count)
{
    DG__TRY(dg__io_expect_length(io, at, json, count, "numbers"));
    for (size_t i = 0; i < count; i++)
        DG__TRY(dg__io_float(io, DG__AT_INDEX(at, i), json_array_get(json, i), &values[i]));
    return DG_OK;
}

dg_status dg__io_int(dg__io *io, const dg__io_at *at, const json_t *json, int32_t min, int32_t max, int32_t *value)
{
    DG__TRY(dg__io_expect(io, at, json, json_is_number(json), "a whole number"));
    double number = json_number_value(json);
    if (number != floor(number))
        return DG__IO_FAIL(io, DG_EINVAL, at, "expected a whole number, not %.15g", number);
    if (number < min || number > max)
        return DG__IO_FAIL(io, DG_ERANGE, at, "%.15g is outside the range %d to %d", number, min, max);
    *value = (int32_t)number;
    return DG_OK;
}

dg_status dg__io_bool(dg__io *io, const dg__io_at *at, const json_t *json, bool *value)
{
    double number = json_number_value(json);
    *value = json_is_true(json) || number == 1;
    bool is_bit = json_is_number(json) && (number == 0 || number == 1);
    return dg__io_expect(io, at, json, json_is_boolean(json) || is_bit, "true or false");
}

dg_status dg__io_text(dg__io *io, const dg__io_at *at, const json_t *json, const char **text)
{
    *text = json_string_value(json);
    return dg__io_expect(io, at, json, json == NULL || json_is_null(json) || json_is_string(json), "text");
}

json_t *dg__io_member(const json_t *object, const char *name)
{
    for (const char *dot = strchr(name, '.'); dot != NULL; dot = strchr(name, '.')) {
        size_t length = (size_t)(dot - name);
        const json_t *inner = NULL;
        const char *key;
        json_t *value;
        json_object_foreach ((json_t *)object, key, value)
            if (strncmp(key, name, length) == 0 && key[length] == '\0')
                inner = value;
        object = inner;
        name = dot + 1;
    }
    return json_object_get(object, name);
}
