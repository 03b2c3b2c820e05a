/* Small helpers that every file uses. */
#ifndef VIEWER_COMMON_H
#define VIEWER_COMMON_H

#include <depsgraph/depsgraph.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define PI 3.14159265F

/* Returns the status of a call that fails. */
#define TRY(call)                                                                                                      \
    do {                                                                                                               \
        dg_status try_status = (call);                                                                                 \
        if (try_status != DG_OK)                                                                                       \
            return try_status;                                                                                         \
    } while (0)

/* What one frame sent to the graphics card. `arrays` are those of `meshes`. */
typedef struct upload_counts {
    uint32_t meshes, arrays, matrices, materials, images, skins, poses;
} upload_counts;

/* Prints a line on stderr, and returns false. */
bool complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The rotation that takes X to `heading` radians about Z. */
dg_quat facing(float heading);

/* In seconds, from any start. */
double now(void);

/* As realloc, for `count` elements. It ends the program if there is no memory. */
void *resize(void *array, size_t count, size_t element_size);

/* Makes room for `count` elements; new ones are zero. */
void *reserve(void *array, uint32_t *capacity, uint32_t count, size_t element_size);

/* Gives a copy of `text` in the place of `old`, which is NULL or an earlier copy. */
char *copy_text(char *old, const char *text);

#endif
