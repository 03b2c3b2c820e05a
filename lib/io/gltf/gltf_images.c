/* Images. The bytes of an embedded one are copied. A file is only looked for, and never opened. */
#include "io/gltf/gltf_shading.h"

#include <depsgraph/shading.h>

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

/* For a model that does not state the type, as most do not for a file. */
static const struct format {
    const char *mime_type, *suffix, *signature;
    size_t signature_at;
} formats[] = {
    {"image/png", ".png", "\x89PNG", 0},        {"image/jpeg", ".jpg", "\xFF\xD8\xFF", 0},
    {"image/jpeg", ".jpeg", "\xFF\xD8\xFF", 0}, {"image/webp", ".webp", "WEBP", 8},
    {"image/avif", ".avif", "ftypavif", 4},     {"image/ktx2", ".ktx2", "\xABKTX 20", 0},
    {"image/vnd-ms.dds", ".dds", "DDS ", 0},
};

static const char *type_by_signature(dg__gltf_bytes bytes)
{
    for (const struct format *format = formats; format < formats + DG__LENGTH(formats); format++)
        if (bytes.size >= format->signature_at + strlen(format->signature) &&
            memcmp(bytes.data + format->signature_at, format->signature, strlen(format->signature)) == 0)
            return format->mime_type;
    return NULL;
}

static const char *type_by_suffix(const char *uri)
{
    const char *suffix = strrchr(uri, '.');
    for (const struct format *format = formats; suffix != NULL && format < formats + DG__LENGTH(formats); format++)
        if (strcasecmp(suffix, format->suffix) == 0)
            return format->mime_type;
    return NULL;
}

/* `fallback` is the type if the bytes do not tell. It may be NULL. */
static dg_status embed(dg__gltf *gltf, const dg__gltf_value *image, dg_item item, dg__gltf_bytes bytes,
                       const char *fallback)
{
    const char *type = type_by_signature(bytes);
    /* The scene keeps the bytes, and their base64. */
    DG__TRY(dg__gltf_spend(gltf, image, (uint64_t)bytes.size * 7 / 3));
    DG__TRY(DG__GLTF_CHECK(gltf, image, dg_image_set_bytes(gltf->scene, item, bytes.data, bytes.size)));
    return DG__GLTF_CHECK(gltf, image, dg_item_set_text(gltf->scene, item, "mime_type", type ? type : fallback));
}

static dg_status embed_data_uri(dg__gltf *gltf, const dg__gltf_value *uri, dg_item item)
{
    const char *stated = dg__json_text(uri->json) + strlen("data:");
    size_t length = strcspn(stated, ";,"), size = 0;
    char *bytes = NULL, type[128] = "";
    if (length < sizeof type)
        memcpy(type, stated, length);
    dg_status status = dg__gltf_read_data_uri(gltf, uri, &bytes, &size);
    if (status == DG_OK)
        status = embed(gltf, uri, item, (dg__gltf_bytes){bytes, size}, type);
    free(bytes);
    return status;
}

/* The path is held to the rules for a buffer's, since the host will open it. A file that fails them is no error. */
static dg_status find_file(dg__gltf *gltf, const dg__gltf_value *uri, dg_item item)
{
    dg_io_error **outer = gltf->io->error, *error = NULL;
    dg_io_error_info info = {.size = sizeof info};
    char *path = NULL;
    gltf->io->error = &error;
    dg_status status = dg__gltf_find_file(gltf, uri, &path);
    gltf->io->error = outer;
    if (status == DG_OK) {
        status = dg_item_set_text(gltf->scene, item, "filepath", path);
        status = status == DG_EINVAL ? dg__io_warn(gltf->io, status, &uri->at, "the file's path is not UTF-8")
                                     : DG__GLTF_CHECK(gltf, uri, status);
    } else if (dg_io_error_get_info(error, &info) != DG_OK || info.status == DG_ENOMEM) {
        status = DG__IO_NO_MEMORY(gltf->io);
    } else if (status == DG_ELIMIT) {
        status = DG__GLTF_FAIL(gltf, status, uri, "%s", info.cause);
    } else {
        status = dg__io_warn(gltf->io, status, &uri->at, "the image has only its address: %s", info.cause);
    }
    free(path);
    dg_io_error_destroy(error);
    return status;
}

static dg_status refer_to_file(dg__gltf *gltf, const dg__gltf_value *uri, dg_item item)
{
    const char *address = dg__json_text(uri->json);
    DG__TRY(DG__GLTF_CHECK(gltf, uri, dg_item_set_text(gltf->scene, item, "uri", address)));
    DG__TRY(DG__GLTF_CHECK(gltf, uri, dg_item_set_text(gltf->scene, item, "mime_type", type_by_suffix(address))));
    return gltf->path != NULL || gltf->io->options.folder != NULL ? find_file(gltf, uri, item) : DG_OK;
}

static dg_status fill_image(dg__gltf *gltf, const dg__gltf_value *image, dg_item item)
{
    dg__gltf_value uri = dg__gltf_key(image, "uri"), type = dg__gltf_key(image, "mimeType"), view;
    dg__gltf_bytes bytes;
    const char *address, *stated;
    DG__TRY(dg__io_text(gltf->io, &uri.at, uri.json, &address));
    DG__TRY(dg__io_text(gltf->io, &type.at, type.json, &stated));
    if (dg__json_get(image->json, "bufferView") != NULL) {
        DG__TRY(dg__gltf_follow(gltf, image, "bufferView", DG__GLTF_VIEWS, &view));
        DG__TRY(dg__gltf_view(gltf, &view, &bytes));
        DG__TRY(embed(gltf, image, item, bytes, NULL));
    } else if (address != NULL) {
        DG__TRY((dg__gltf_is_data_uri(address) ? embed_data_uri : refer_to_file)(gltf, &uri, item));
    } else {
        DG__TRY(dg__io_warn(gltf->io, DG_EINVAL, &image->at, "the image has no uri and no bufferView, so it is empty"));
    }
    return stated == NULL ? DG_OK
                          : DG__GLTF_CHECK(gltf, &type, dg_item_set_text(gltf->scene, item, "mime_type", stated));
}

dg_status dg__gltf_image(dg__gltf *gltf, uint32_t index, dg_item *image)
{
    dg__gltf_value entry = dg__gltf_entry(gltf, DG__GLTF_IMAGES, index);
    if (gltf->images[index].serial == 0) {
        DG__TRY(dg__gltf_add_item(gltf, (dg_item){0}, "images", &entry, "Image", &gltf->images[index]));
        DG__TRY(fill_image(gltf, &entry, gltf->images[index]));
    }
    *image = gltf->images[index];
    return DG_OK;
}
