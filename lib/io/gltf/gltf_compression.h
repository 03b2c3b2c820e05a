/* Compressed geometry, for the readers of buffer views and accessors. The rest of the reader never sees it. */
#ifndef DG_IO_GLTF_COMPRESSION_H
#define DG_IO_GLTF_COMPRESSION_H

#include "io/gltf/draco_decoder.h"
#include "io/gltf/gltf.h"

/* What a buffer view has decoded to. Each is decoded when first needed, and freed by dg__gltf_close_buffers. */
typedef struct dg__gltf_decoded {
    char *bytes; /* by meshopt */
    size_t size;
    dg__draco_mesh *mesh;
} dg__gltf_decoded;

/* How many more bytes the model's compressed views may decode to. */
static inline uint64_t dg__gltf_room_to_decode(const dg__gltf *gltf)
{
    return dg__gltf_allowance(gltf) - gltf->decoded_size;
}

/* gltf_buffers.c. What an object's "buffer", "byteOffset" and "byteLength" select, as the file has it. */
dg_status dg__gltf_stored_bytes(dg__gltf *gltf, const dg__gltf_value *view, dg__gltf_bytes *bytes);

/* In these two, data that this build cannot decode is an error unless the file `has_fallback`: the same, uncompressed.
 */

/* gltf_meshopt.c. Fills the view's entry of `gltf->decoded`, unless it is not compressed or the fallback must serve. */
dg_status dg__gltf_decode_meshopt(dg__gltf *gltf, const dg__gltf_value *view, bool has_fallback);

/* gltf_draco.c. The data of the accessor under `key`; NULL if Draco did not compress it or the fallback must serve. */
dg_status dg__gltf_decode_draco(dg__gltf *gltf, const dg__gltf_value *object, const char *key, bool has_fallback,
                                const dg__draco_array **array);

#endif
