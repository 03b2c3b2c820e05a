#include "common.h"

#include <SDL.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("viewer: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return false;
}

dg_quat facing(float heading)
{
    return (dg_quat){.z = sinf(heading / 2), .w = cosf(heading / 2)};
}

double now(void)
{
    return (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency();
}

void *resize(void *array, size_t count, size_t element_size)
{
    void *moved = count < SIZE_MAX / element_size ? realloc(array, count * element_size + 1) : NULL;
    if (moved == NULL) {
        complain("out of memory");
        _Exit(EXIT_FAILURE);
    }
    return moved;
}

void *reserve(void *array, uint32_t *capacity, uint32_t count, size_t element_size)
{
    if (count <= *capacity)
        return array;
    uint32_t larger = count > 2 * *capacity ? count : 2 * *capacity;
    char *moved = resize(array, larger, element_size);
    memset(moved + *capacity * element_size, 0, (larger - *capacity) * element_size);
    *capacity = larger;
    return moved;
}

char *copy_text(char *old, const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(resize(old, size, 1), text, size);
}
