/*
 * What a renderer asks for (triangles, normals, tangents, edges and an indexed mesh), cached in the mesh. Other threads
 * may be reading that mesh, so only the publisher fills them in, each at most once, and a snapshot reads only those
 * that its reader asked for.
 */
#ifndef DG_GEOMETRY_DRAWING_H
#define DG_GEOMETRY_DRAWING_H

#include "geometry/mesh.h"

/* Stands for DG_MESH_INDEXED with DG_MESH_TANGENTS, which split more vertices, and so give another indexed mesh. */
#define DG__MESH_INDEXED_TANGENTS 0x80000000U

/* A reader's DG_MESH_ flags, with all that they bring. The calls below take a union of these. */
uint32_t dg__drawing_wanted(uint32_t mesh_data);

/*
 * Computes what `wanted` asks for. Data that is still valid is shared with `before`, the mesh that
 * `mesh` replaces. Either mesh may be NULL.
 */
dg_status dg__drawing_prepare(const dg__context *context, const dg__mesh *mesh, const dg__mesh *before,
                              uint32_t wanted);

/* As dg__mesh_view, with the data that `wanted` asks for. */
dg_mesh_view dg__drawing_view(const dg__mesh *mesh, uint32_t wanted);

#endif
