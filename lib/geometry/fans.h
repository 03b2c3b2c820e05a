/*
 * A smooth fan is a run of corners round a vertex that share a normal. It ends at a sharp edge, a flat face, a
 * boundary, a change of winding, or an edge with more than two faces.
 */
#ifndef DG_GEOMETRY_FANS_H
#define DG_GEOMETRY_FANS_H

#include "geometry/normals.h"

/* A record. It holds while the topology, the smooth faces and the sharp edges do. */
typedef struct dg__fans dg__fans;

/* Makes `*fans` those of the mesh, for the caller to release, unless it is set already. */
dg_status dg__fans_provide(const dg__context *context, const dg__mesh *mesh, const dg__fans **fans);

/* Writes the number of each corner's fan, and gives how many there are. */
uint32_t dg__fans_number(const dg__fans *fans, uint32_t *of_corners);

/*
 * Writes a normal for each corner as if none were authored: those of its fan's or its vertex's faces, each weighted by
 * the face's angle there. It uses `fans` as dg__fans_provide does, if it needs them.
 */
dg_status dg__automatic_normals(const dg__context *context, const dg__mesh *mesh, const dg__fans **fans,
                                dg_vec3 *normals);

/*
 * Turns directions that hold for the mesh's anchor so that they keep their place, relative to their fan's normal and
 * edges, at its positions. There is one for each corner, and a tangent has four floats. Either array may be NULL.
 */
dg_status dg__fans_follow(const dg__context *context, const dg__fans *fans, const dg__mesh *mesh, dg_vec3 *normals,
                          float *tangents);

/* A normal's angles from its fan's normal and round it, as shares of the angles of the fan's edges. */
typedef struct dg__lean {
    float polar, azimuth;
    float is_free; /* not 0 if the fan's corners have different normals; a float so that leans can be blended */
} dg__lean;

/* Writes a lean for the normal of each corner. */
dg_status dg__fans_measure_leans(const dg__context *context, const dg__fans *fans, const dg__mesh *mesh,
                                 const dg_vec3 *normals, dg__lean *leans);

/*
 * Overwrites the mesh's authored normals, which are on corners and not shared: each fan takes the mean of its corners'
 * leans, unless one is free. Tangents are kept perpendicular. The azimuth of a closed fan counts from its first face,
 * or if `face_ranks` is not NULL, from the one of the lowest rank.
 */
dg_status dg__fans_apply_leans(const dg__context *context, const dg__fans *fans, const dg__mesh *mesh,
                               const dg__lean *leans, const uint32_t *face_ranks);

#endif
