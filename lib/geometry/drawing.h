/*
 * What a renderer needs of a mesh besides its faces. It is kept in the mesh, which others may be reading meanwhile:
 * so only the publisher fills it in, each piece once, and a snapshot reads only the pieces that its reader asked for.
 */
#ifndef DG_GEOMETRY_DRAWING_H
#define DG_GEOMETRY_DRAWING_H

#include "geometry/mesh.h"

/*
 * Fills in the pieces that `wanted`, of DG_MESH_ flags, names. What is still right is shared with `before`, the mesh
 * that it replaces. Either may be NULL.
 */
dg_status dg__drawing_prepare(const dg__context *context, const dg__mesh *mesh, const dg__mesh *before,
                              uint32_t wanted);

/* As dg__mesh_view, with those pieces. */
dg_mesh_view dg__drawing_view(const dg__mesh *mesh, uint32_t wanted);

#endif
