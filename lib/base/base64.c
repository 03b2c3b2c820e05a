#include "base/base64.h"

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void dg__base64_encode(const void *bytes, size_t count, char *text)
{
    const unsigned char *from = bytes;
    for (size_t done = 0; done < count; done += 3) {
        size_t taken = DG__MIN(count - done, (size_t)3);
        uint32_t bits = 0;
        for (size_t i = 0; i < taken; i++)
            bits |= (uint32_t)from[done + i] << (16 - 8 * i);
        for (size_t i = 0; i < 4; i++)
            *text++ = (char)(i <= taken ? digits[bits >> (18 - 6 * i) & 63] : '=');
    }
    *text = '\0';
}

bool dg__base64_decode(const char *text, size_t length, char *bytes, size_t *count)
{
    unsigned char values[256] = {0}; /* from 1 */
    for (unsigned char i = 0; digits[i] != '\0'; i++)
        values[(unsigned char)digits[i]] = i + 1;
    uint32_t bits = 0, bit_count = 0;
    size_t made = 0;
    while (length > 0 && (text[length - 1] == '=' || text[length - 1] == '\n' || text[length - 1] == '\r'))
        length--;
    for (size_t i = 0; i < length; i++) {
        uint32_t value = values[(unsigned char)text[i]];
        if (text[i] == '\n' || text[i] == '\r')
            continue;
        if (value == 0)
            return false;
        bits = bits << 6 | (value - 1);
        if ((bit_count += 6) < 8)
            continue;
        bit_count -= 8;
        if (bytes != NULL)
            bytes[made] = (char)(bits >> bit_count);
        made++;
    }
    *count = made;
    return true;
}
