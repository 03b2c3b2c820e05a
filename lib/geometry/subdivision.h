/*
 * Splits each face into a quad for each corner, level after level. What comes of one corner of the cage is a patch,
 * whose 4^levels corners are consecutive.
 */
#ifndef DG_GEOMETRY_SUBDIVISION_H
#define DG_GEOMETRY_SUBDIVISION_H

#include "geometry/subdivision_rules.h"

/* DG_ELIMIT if the result would be too large. The check's cost depends only on the size of the input. */
dg_status dg__subdivision_check(const dg__context *context, const dg__topology *from, uint32_t levels);

/* From 0 to 1, for each edge and each vertex. Either may be NULL. */
typedef struct dg__creases {
    const float *of_edges, *of_vertices;
} dg__creases;

/* subdivision_sharpness.c. Gives arrays that `scratch` owns. */
dg_status dg__sharpness_of_cage(dg__scratch *scratch, const dg__topology *cage, dg__creases creases,
                                dg__pinning pinning, dg__sharpness *sharpness);
/* Makes infinitely sharp each vertex that `pinning` names, short of DG__PIN_BOUNDARIES. */
dg_status dg__pin_vertices(dg__heap *heap, const dg__topology *cage, dg__pinning pinning, float *sharpness);

/*
 * Gives the new topology, and the stencils that make its vertices. The old vertices keep their indices.
 * Both results start as NULL, and are the caller's to release even if this fails.
 */
dg_status dg__subdivide(const dg__context *context, const dg__topology *from, dg__subdivision how,
                        dg__sharpness sharpness, dg__topology **made, dg__stencils **stencils);

/* Where a new corner lies in its patch: (0, 0) is the old corner, (1, 1) the face's centre, and x runs along its edge.
 */
dg_vec3 dg__place_in_patch(uint32_t corner, uint32_t levels);

/* With DG__PIN_ALL and `to_limit`, moves the points inside faces other than quads to match Blender. */
void dg__subdivide_polygons(const dg__mesh *from, dg__subdivision how, const dg__topology *made, dg_vec3 *positions);

#endif
