#include "images.h"

#include <stb_image.h>
#include <stdlib.h>

/* Gives NULL, or the reason for a failure. */
static const char *upload_image(gpu_image *self, const dg_image_view *view)
{
    int width, height, largest;
    if (view->bytes == NULL && view->filepath[0] == '\0')
        return "is missing, or lies outside its model's folder";
    stbi_uc *pixels = view->bytes != NULL
                          ? stbi_load_from_memory(view->bytes, (int)view->byte_count, &width, &height, NULL, 4)
                          : stbi_load(view->filepath, &width, &height, NULL, 4);
    if (pixels == NULL)
        return "cannot be read by stb_image";
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &largest);
    if (width <= largest && height <= largest) {
        glGenTextures(1, &self->texture);
        glBindTexture(GL_TEXTURE_2D, self->texture);
        glTexImage2D(GL_TEXTURE_2D, 0, self->is_srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, width, height, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, pixels);
        glGenerateMipmap(GL_TEXTURE_2D);
    }
    stbi_image_free(pixels);
    return self->texture != 0 ? NULL : "is too large for this OpenGL";
}

static gpu_image *find_or_upload(gpu_image **images, const dg_image_view *view, bool is_srgb, upload_counts *uploads)
{
    for (gpu_image *each = *images; each != NULL; each = each->next)
        if (each->version == view->version && (each->is_srgb == is_srgb || each->failure != NULL))
            return each;
    gpu_image *made = resize(NULL, 1, sizeof *made);
    *made = (gpu_image){.version = view->version, .is_srgb = is_srgb, .next = *images};
    made->failure = upload_image(made, view);
    uploads->images += made->failure == NULL;
    return *images = made;
}

gpu_image *image_acquire(gpu_image **images, const dg_snapshot *snapshot, dg_material material, uint32_t texture,
                         upload_counts *uploads)
{
    dg_texture_view use = {.size = sizeof use};
    dg_image_view view = {.size = sizeof view};
    (void)dg_snapshot_get_texture(snapshot, material, texture, &use);
    bool is_srgb = use.usage == DG_TEXTURE_BASE_COLOR || use.usage == DG_TEXTURE_EMISSIVE;
    gpu_image *image = NULL;
    for (uint32_t i = 0; dg_snapshot_get_image(snapshot, material, texture, i, &view) == DG_OK; i++) {
        image = find_or_upload(images, &view, is_srgb, uploads);
        if (image->failure == NULL) {
            image->users++;
            return image;
        }
    }
    if (image == NULL || image->is_named)
        return NULL;
    image->is_named = true;
    if (view.bytes != NULL)
        complain("warning: %s: the embedded image of %zu bytes (%s) %s", use.name, view.byte_count, view.mime_type,
                 image->failure);
    else
        complain("warning: %s: the image '%s' %s", use.name, view.uri[0] != '\0' ? view.uri : view.filepath,
                 image->failure);
    return NULL;
}

void image_release(gpu_image **images, gpu_image *image)
{
    if (image == NULL || --image->users != 0)
        return;
    while (*images != image)
        images = &(*images)->next;
    *images = image->next;
    glDeleteTextures(1, &image->texture);
    free(image);
}

void images_free(gpu_image **images)
{
    for (gpu_image *first; (first = *images) != NULL; free(first))
        *images = first->next;
}
