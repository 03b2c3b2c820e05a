/* Parses JSON, and reads its values with an error for each that is of the wrong kind. */
#ifndef DG_IO_JSON_JSON_H
#define DG_IO_JSON_JSON_H

#include "io/error.h"
#include "io/json/document.h"

/* Parses UTF-8, with or without a byte order mark. The caller frees `*root`. */
dg_status dg__io_parse(dg__io *io, const char *bytes, size_t size, dg__json **root);
/* json_parser.c. The same, past the checks of its encoding. */
dg_status dg__io_parse_text(dg__io *io, const char *bytes, size_t size, dg__json **root);

/* The kind of a value, as in "a number". */
const char *dg__io_kind_name(const dg__json *json);

/* Fails unless `holds`, saying that `wanted` was expected in place of `json`. A NULL `json` is a missing key. */
static inline dg_status dg__io_expect(dg__io *io, const dg__io_at *at, const dg__json *json, bool holds,
                                      const char *wanted)
{
    if (holds)
        return DG_OK;
    if (json == NULL)
        return DG__IO_FAIL(io, DG_EINVAL, at, "is missing: expected %s", wanted);
    return DG__IO_FAIL(io, DG_EINVAL, at, "expected %s, not %s", wanted, dg__io_kind_name(json));
}

dg_status dg__io_expect_object(dg__io *io, const dg__io_at *at, const dg__json *json);

dg_status dg__io_expect_array(dg__io *io, const dg__io_at *at, const dg__json *json);

/* An array of exactly `count` of what `plural` names. */
dg_status dg__io_expect_length(dg__io *io, const dg__io_at *at, const dg__json *json, size_t count, const char *plural);

dg_status dg__io_double(dg__io *io, const dg__io_at *at, const dg__json *json, double *value);
dg_status dg__io_float(dg__io *io, const dg__io_at *at, const dg__json *json, float *value);
dg_status dg__io_floats(dg__io *io, const dg__io_at *at, const dg__json *json, float *values, size_t count);

/* A whole number from `min` to `max`, however it is spelt. */
dg_status dg__io_int(dg__io *io, const dg__io_at *at, const dg__json *json, int32_t min, int32_t max, int32_t *value);

/* true, false, 0 or 1. */
dg_status dg__io_bool(dg__io *io, const dg__io_at *at, const dg__json *json, bool *value);

/* A string, or NULL for null and for a missing key. */
dg_status dg__io_text(dg__io *io, const dg__io_at *at, const dg__json *json, const char **text);

/* The value under `name`, which goes one object deeper at each dot; NULL if there is none. */
const dg__json *dg__io_member(const dg__json *object, const char *name);

#endif
