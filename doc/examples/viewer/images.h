/* Images, decoded by stb_image and uploaded once for each version. */
#ifndef VIEWER_IMAGES_H
#define VIEWER_IMAGES_H

#include "common.h"
#include "gl.h"

typedef struct gpu_image {
    uint64_t version;
    bool is_srgb;
    GLuint texture; /* its first row is the top of the picture */
    uint32_t users;
    const char *failure; /* why there is no texture; such an image stays in the list, so that it is named only once */
    bool is_named;
    struct gpu_image *next;
} gpu_image;

/* Gives the first usable image of a material's texture, from the list `images` or added to it; or warns and gives NULL.
 */
gpu_image *image_acquire(gpu_image **images, const dg_snapshot *snapshot, dg_material material, uint32_t texture,
                         upload_counts *uploads);
/* NULL is ignored. */
void image_release(gpu_image **images, gpu_image *image);

/* Frees the failed images, which are all that is left once the others are released. */
void images_free(gpu_image **images);

#endif
