#include "base/text.h"

#include <stdio.h>

void dg__text_add_list(dg__text *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    size_t needed = text->length + (size_t)length + 1;
    if (text->failed || length < 0 ||
        (needed > dg__buffer_bytes(text->data) &&
         dg__buffer_grow(text->heap, &text->data, DG__MAX(2 * needed, (size_t)128)) != DG_OK)) {
        text->failed = true;
        return;
    }
    text->length += (size_t)vsnprintf(text->data + text->length, (size_t)length + 1, format, arguments);
}

void dg__text_add(dg__text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    dg__text_add_list(text, format, arguments);
    va_end(arguments);
}

void dg__text_add_key(dg__text *text, const char *name)
{
    char quote = strchr(name, '\'') != NULL && strchr(name, '"') == NULL ? '"' : '\'';
    const char special[] = {quote, '\\', '\0'};
    dg__text_add(text, "[%c", quote);
    while (*name != '\0') {
        size_t plain = strcspn(name, special);
        dg__text_add(text, "%.*s", (int)plain, name);
        name += plain;
        if (*name != '\0')
            dg__text_add(text, "\\%c", *name++);
    }
    dg__text_add(text, "%c]", quote);
}

void dg__text_free(dg__text *text)
{
    dg__buffer_release(text->data);
    *text = (dg__text){.heap = text->heap};
}

bool dg__is_utf8(const char *string)
{
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *at = (const unsigned char *)string;
    while (*at != 0) {
        uint32_t code = *at++;
        if (code < 0x80)
            continue;
        if (code < 0xC0 || code > 0xF4)
            return false;
        uint32_t more = 1 + (code >= 0xE0) + (code >= 0xF0);
        code &= 0x3FU >> more;
        for (uint32_t i = 0; i < more; i++) {
            if ((*at & 0xC0) != 0x80)
                return false;
            code = code << 6 | (*at++ & 0x3F);
        }
        if (code < smallest[more] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
            return false;
    }
    return true;
}
