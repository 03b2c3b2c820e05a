/* EXT_meshopt_compression and KHR_meshopt_compression: buffer views that meshoptimizer decodes. */
#include "io/gltf/gltf_compression.h"

#ifdef DG_HAVE_MESHOPT

#include <meshoptimizer.h>
#include <stdlib.h>

enum { ATTRIBUTES, TRIANGLES, INDICES };
enum { NONE, OCTAHEDRAL, QUATERNION, EXPONENTIAL, COLOR };
static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR", NULL};

static void (*const decode_filter[COLOR + 1])(void *elements, size_t count, size_t stride) = {
    [OCTAHEDRAL] = meshopt_decodeFilterOct,
    [QUATERNION] = meshopt_decodeFilterQuat,
    [EXPONENTIAL] = meshopt_decodeFilterExp,
#ifdef HAVE_MESHOPT_DECODEFILTERCOLOR
    [COLOR] = meshopt_decodeFilterColor,
#endif
};

typedef struct stream {
    uint32_t mode, filter, count, stride;
    dg__gltf_bytes bytes;
} stream;

static dg_status read_choice(dg__gltf *gltf, const dg__gltf_value *object, const char *key, const char *const *names,
                             uint32_t *choice)
{
    dg__gltf_value value = dg__gltf_key(object, key);
    DG__TRY(dg__io_expect(gltf->io, &value.at, value.json, DG__JSON_IS(value.json, TEXT), "text"));
    for (*choice = 0; names[*choice] != NULL; ++*choice)
        if (strcmp(names[*choice], dg__json_text(value.json)) == 0)
            return DG_OK;
    return DG__GLTF_FAIL(gltf, DG_EINVAL, &value, "there is no %s %s", key, dg__json_text(value.json));
}

static bool has_valid_stride(const stream *in)
{
    if (in->mode != ATTRIBUTES)
        return in->stride == 2 || in->stride == 4;
    if (in->filter == NONE || in->filter == EXPONENTIAL)
        return in->stride != 0 && in->stride % 4 == 0 && in->stride <= 256;
    return in->stride == 8 || (in->stride == 4 && in->filter != QUATERNION);
}

/* meshoptimizer checks the compressed bytes, but only asserts these rules about its other arguments. */
static dg_status read_stream(dg__gltf *gltf, const dg__gltf_value *extension, stream *in)
{
    DG__TRY(dg__gltf_expect_object(gltf, extension));
    DG__TRY(read_choice(gltf, extension, "mode", modes, &in->mode));
    if (dg__json_get(extension->json, "filter") != NULL)
        DG__TRY(read_choice(gltf, extension, "filter", filters, &in->filter));
    DG__TRY(dg__gltf_number(gltf, extension, "count", DG__GLTF_NONE, &in->count));
    DG__TRY(dg__gltf_number(gltf, extension, "byteStride", DG__GLTF_NONE, &in->stride));
    if (in->mode != ATTRIBUTES && in->filter != NONE)
        return DG__GLTF_FAIL(gltf, DG_EINVAL, extension, "the mode %s takes no filter", modes[in->mode]);
    if (!has_valid_stride(in))
        return DG__GLTF_FAIL(gltf, DG_EINVAL, extension, "a byteStride of %u does not suit %s", in->stride,
                             in->filter != NONE ? filters[in->filter] : modes[in->mode]);
    if (in->count == 0 || (in->mode == TRIANGLES && in->count % 3 != 0))
        return DG__GLTF_FAIL(gltf, DG_ERANGE, extension, "a count of %u does not suit %s", in->count, modes[in->mode]);
    return dg__gltf_stored_bytes(gltf, extension, &in->bytes);
}

/* What the stream uses that this meshoptimizer is too old for, or NULL. */
static const char *find_too_new(const stream *in)
{
    enum { HEADER_OF_VERSION_1 = 0xa1, FIRST_RELEASE_WITH_VERSION_1 = 230 };
    if (in->filter != NONE && decode_filter[in->filter] == NULL)
        return "the COLOR filter";
    if (MESHOPTIMIZER_VERSION < FIRST_RELEASE_WITH_VERSION_1 && in->mode == ATTRIBUTES && in->bytes.size != 0 &&
        (unsigned char)in->bytes.data[0] == HEADER_OF_VERSION_1)
        return "version 1 of the vertex codec";
    return NULL;
}

static dg_status decode(dg__gltf *gltf, const dg__gltf_value *extension, bool has_fallback, dg__gltf_decoded *decoded)
{
    static int (*const decode_mode[])(void *, size_t, size_t, const unsigned char *, size_t) = {
        meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    stream in = {0};
    DG__TRY(read_stream(gltf, extension, &in));
    const char *too_new = find_too_new(&in);
    if (too_new != NULL && has_fallback)
        return DG_OK;
    if (too_new != NULL)
        return DG__GLTF_FAIL(gltf, DG_EUNSUPPORTED, extension,
                             "the data uses %s, which this build's meshoptimizer %d.%d cannot decode; build with "
                             "meshoptimizer 1.0 or later, or compress the model with gltfpack -cc instead of -cz",
                             too_new, MESHOPTIMIZER_VERSION / 1000, MESHOPTIMIZER_VERSION % 1000 / 10);

    uint64_t size = (uint64_t)in.count * in.stride;
    if (size > DG__MIN(dg__gltf_room_to_decode(gltf), (uint64_t)UINT32_MAX))
        return dg__gltf_refuse_size(gltf, extension);
    if ((decoded->bytes = malloc((size_t)size)) == NULL)
        return DG__IO_NO_MEMORY(gltf->io);
    const unsigned char *source = (const unsigned char *)in.bytes.data;
    if (decode_mode[in.mode](decoded->bytes, in.count, in.stride, source, in.bytes.size) != 0)
        return DG__GLTF_FAIL(gltf, DG_ESYNTAX, extension,
                             "the compressed data is damaged: its %zu bytes do not decode to %u elements of %u bytes",
                             in.bytes.size, in.count, in.stride);
    if (in.filter != NONE)
        decode_filter[in.filter](decoded->bytes, in.count, in.stride);
    decoded->size = (size_t)size;
    gltf->decoded_size += size;
    return DG_OK;
}

#else

static dg_status decode(dg__gltf *gltf, const dg__gltf_value *extension, bool has_fallback, dg__gltf_decoded *decoded)
{
    (void)decoded;
    if (has_fallback)
        return DG_OK;
    return DG__GLTF_FAIL(gltf, DG_EUNSUPPORTED, extension,
                         "this build has no meshoptimizer to decode the data; install it (Debian: "
                         "libmeshoptimizer-dev), then configure and build again");
}

#endif

dg_status dg__gltf_decode_meshopt(dg__gltf *gltf, const dg__gltf_value *view, bool has_fallback)
{
    dg__gltf_decoded *decoded = &gltf->decoded[view->at.index];
    dg__gltf_value extensions = dg__gltf_key(view, "extensions");
    dg__gltf_value extension = dg__gltf_key(&extensions, "KHR_meshopt_compression");
    if (extension.json == NULL)
        extension = dg__gltf_key(&extensions, "EXT_meshopt_compression");
    return extension.json == NULL || decoded->bytes != NULL ? DG_OK : decode(gltf, &extension, has_fallback, decoded);
}
