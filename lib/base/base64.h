/* Base64, as in RFC 4648. Each library has its own copy of this file, since the core exports none of it. */
#ifndef DG_BASE_BASE64_H
#define DG_BASE_BASE64_H

#include "base/common.h"

/* The room that dg__base64_encode needs, with the closing NUL. */
static inline size_t dg__base64_room(size_t byte_count)
{
    return (byte_count + 2) / 3 * 4 + 1;
}

void dg__base64_encode(const void *bytes, size_t count, char *text);

/*
 * False if the text is not base64. It may have line ends, and may lack its padding. `bytes` may be `text`; or NULL, to
 * check and count only.
 */
bool dg__base64_decode(const char *text, size_t length, char *bytes, size_t *count);

#endif
