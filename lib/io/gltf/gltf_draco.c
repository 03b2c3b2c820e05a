/* KHR_draco_mesh_compression: finds the decoded data that stands for an accessor of a primitive. */
#include "io/gltf/gltf_compression.h"

#ifdef DG_HAVE_DRACO

#include <stdlib.h>

/* Draco gives a list of indexed triangles, which the mesh reader must expect. */
static dg_status count_faces(dg__gltf *gltf, const dg__gltf_value *primitive, uint32_t *faces)
{
    enum { TRIANGLES = 4 };
    dg__gltf_value indices;
    uint32_t mode, count;
    DG__TRY(dg__gltf_number(gltf, primitive, "mode", TRIANGLES, &mode));
    if (mode != TRIANGLES)
        return DG__GLTF_FAIL(gltf, DG_EUNSUPPORTED, primitive, "Draco is supported for triangles, not for the mode %u",
                             mode);
    DG__TRY(dg__gltf_follow(gltf, primitive, "indices", DG__GLTF_ACCESSORS, &indices));
    DG__TRY(dg__gltf_number(gltf, &indices, "count", DG__GLTF_NONE, &count));
    *faces = count / 3;
    return DG_OK;
}

static dg_status decode_view(dg__gltf *gltf, const dg__gltf_value *extension, const dg__gltf_value *view,
                             uint32_t faces, dg__draco_mesh **mesh)
{
    dg__gltf_bytes bytes;
    DG__TRY(dg__gltf_stored_bytes(gltf, view, &bytes));
    dg_status status = dg__draco_decode(bytes.data, bytes.size, faces, dg__gltf_room_to_decode(gltf), mesh);
    switch (status) {
    case DG_OK:
        gltf->decoded_size += (*mesh)->size;
        return DG_OK;
    case DG_ENOMEM:
        return DG__IO_NO_MEMORY(gltf->io);
    case DG_ELIMIT:
        return dg__gltf_refuse_size(gltf, extension);
    case DG_ERANGE:
        return DG__GLTF_FAIL(gltf, status, extension,
                             "the compressed data is damaged: it claims more triangles than the primitive's %u", faces);
    case DG_EUNSUPPORTED:
        return DG__GLTF_FAIL(gltf, status, extension, "the data is not a triangle mesh in Draco's bitstream 2.2");
    default:
        return DG__GLTF_FAIL(gltf, status, extension,
                             "the compressed data is damaged: Draco cannot decode bufferViews[%zu]", view->at.index);
    }
}

static int compare_id(const void *id, const void *array)
{
    uint32_t a = *(const uint32_t *)id, b = ((const dg__draco_array *)array)->id;
    return (a > b) - (a < b);
}

/* `ids` maps the attribute `key` to its id in the data. It is NULL for the indices. */
static dg_status decode(dg__gltf *gltf, const dg__gltf_value *primitive, const dg__gltf_value *extension,
                        const dg__gltf_value *ids, const char *key, bool has_fallback, const dg__draco_array **array)
{
    dg__gltf_value view;
    uint32_t faces, id;
    (void)has_fallback;
    DG__TRY(count_faces(gltf, primitive, &faces));
    DG__TRY(dg__gltf_follow(gltf, extension, "bufferView", DG__GLTF_VIEWS, &view));
    dg__draco_mesh **mesh = &gltf->decoded[view.at.index].mesh;
    if (*mesh == NULL)
        DG__TRY(decode_view(gltf, extension, &view, faces, mesh));
    *array = &(*mesh)->indices;
    if (ids == NULL)
        return DG_OK;
    DG__TRY(dg__gltf_number(gltf, ids, key, DG__GLTF_NONE, &id));
    if ((*array = bsearch(&id, (*mesh)->attributes, (*mesh)->attribute_count, sizeof **array, compare_id)) == NULL)
        return DG__GLTF_FAIL(gltf, DG_ERANGE, ids, "the Draco data has no attribute %u for %s", id, key);
    return DG_OK;
}

#else

static dg_status decode(dg__gltf *gltf, const dg__gltf_value *primitive, const dg__gltf_value *extension,
                        const dg__gltf_value *ids, const char *key, bool has_fallback, const dg__draco_array **array)
{
    (void)primitive, (void)ids, (void)key, (void)array;
    if (has_fallback)
        return DG_OK;
    return DG__GLTF_FAIL(gltf, DG_EUNSUPPORTED, extension,
                         "this build has no Draco to decode the data; install it (Debian: libdraco-dev), then "
                         "configure and build again");
}

#endif

static bool has_key(const dg__io_at *at, const char *key)
{
    return at != NULL && at->key != NULL && strcmp(at->key, key) == 0;
}

/* The primitive whose place is `at`, which is then meshes[M].primitives[P]. Otherwise its `json` is NULL. */
static dg__gltf_value primitive_at(const dg__gltf *gltf, const dg__io_at *at)
{
    if (at == NULL || !has_key(at->outer, "primitives") || at->outer->outer == NULL)
        return (dg__gltf_value){0};
    dg__gltf_value mesh = dg__gltf_entry(gltf, DG__GLTF_MESHES, (uint32_t)at->outer->outer->index);
    return (dg__gltf_value){dg__json_at(dg__json_get(mesh.json, "primitives"), at->index), *at};
}

/* Primitives with different data can share an accessor, so the data goes by the place where the accessor is used. */
dg_status dg__gltf_decode_draco(dg__gltf *gltf, const dg__gltf_value *object, const char *key, bool has_fallback,
                                const dg__draco_array **array)
{
    bool is_attribute = has_key(&object->at, "attributes");
    dg__gltf_value primitive = primitive_at(gltf, is_attribute ? object->at.outer : &object->at);
    dg__gltf_value extensions = dg__gltf_key(&primitive, "extensions");
    dg__gltf_value extension = dg__gltf_key(&extensions, "KHR_draco_mesh_compression");
    dg__gltf_value ids = dg__gltf_key(&extension, "attributes");
    *array = NULL;
    if (extension.json == NULL)
        return DG_OK;
    DG__TRY(dg__gltf_expect_object(gltf, &extension));
    DG__TRY(dg__io_expect_object(gltf->io, &ids.at, ids.json));
    if (is_attribute && dg__json_get(ids.json, key) == NULL)
        return DG_OK;
    return decode(gltf, &primitive, &extension, is_attribute ? &ids : NULL, key, has_fallback, array);
}
