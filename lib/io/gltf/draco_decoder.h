/* The C face of the Draco library, which is C++. Only a build with DG_HAVE_DRACO has the function. */
#ifndef DG_IO_GLTF_DRACO_DECODER_H
#define DG_IO_GLTF_DRACO_DECODER_H

#include <depsgraph/io.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Elements as a glTF buffer would hold them, with no gaps. */
typedef struct dg__draco_array {
    uint32_t id;   /* an attribute's "unique id" */
    uint32_t type; /* a glTF componentType, or 0 if there is none for it */
    uint32_t count, width, stride;
    const char *data;
} dg__draco_array;

/* One block, for free(). */
typedef struct dg__draco_mesh {
    size_t size; /* of the block */
    dg__draco_array indices;
    uint32_t attribute_count;
    const dg__draco_array *attributes; /* in order of their ids */
} dg__draco_mesh;

/*
 * Decodes a triangle mesh. The counts that the data claims are checked before Draco allocates by them.
 * DG_ERANGE: more than `most_faces`. DG_ELIMIT: the result would pass `most_bytes`. DG_ESYNTAX: damaged data.
 * DG_EUNSUPPORTED: a point cloud, or a bitstream other than 2.2, which is the one that glTF allows. DG_ENOMEM.
 */
dg_status dg__draco_decode(const char *data, size_t size, uint32_t most_faces, uint64_t most_bytes,
                           dg__draco_mesh **mesh);

#ifdef __cplusplus
}
#endif

#endif
