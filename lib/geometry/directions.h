/*
 * Authored normals and tangents. Few frames have them read, so a stage that only moves vertices leaves them alone, and
 * the mesh notes what is due. First comes `pending`, a morph and a skin to apply to them. That gives the directions for
 * the positions in `anchor`. If the mesh's own positions differ from those, the directions then follow the surface.
 *
 * A zero vector stands for a direction that was not authored.
 */
#ifndef DG_GEOMETRY_DIRECTIONS_H
#define DG_GEOMETRY_DIRECTIONS_H

#include "geometry/deformation.h"
#include "geometry/fans.h"
#include "geometry/inherit.h"

enum { DG__DIRECTIONS = 2 }; /* the roles from DG__CUSTOM_NORMAL on */

/*
 * A flag of the custom normals that a node stored as vectors, which Blender calls free. They are not refitted when fans
 * change, and Set Position keeps them with dg__directions_hold.
 */
enum { DG__FIXED_NORMALS = 1 << 7 };

static inline bool dg__has_fixed_normals(const dg__mesh *mesh)
{
    return dg__role(mesh, DG__CUSTOM_NORMAL) != NULL &&
           dg__role(mesh, DG__CUSTOM_NORMAL)->kind.flags & DG__FIXED_NORMALS;
}

/* For `made`, which is `from` with its vertices moved: gives it the directions of `from`, unturned. */
dg_status dg__directions_hold(const dg__context *context, dg__mesh *made, const dg__mesh *from);

/* Says that the mesh's directions, if it has any, hold for its positions as they are. */
void dg__directions_anchor(dg__mesh *mesh);

/* For `made`, which is `from` with its vertices moved by one step of a deformation: a morph, or a skin. */
dg_status dg__directions_deform(const dg__context *context, dg__mesh *made, const dg__mesh *from,
                                const dg__deformation *deformation);

/* Whether two meshes have the same directions, and the same due to them. */
bool dg__directions_equal(const dg__mesh *a, const dg__mesh *b);

/*
 * Gives the normal and the tangent for the mesh's positions as they are, on corners, and of unit length or zero. Each
 * is a new attribute that is not shared, or NULL if the mesh has none. Both start as NULL, and are the caller's to
 * release even if this fails. `fans` is NULL, or where the caller keeps the mesh's dg__fans once they have been made.
 */
dg_status dg__directions_now(const dg__context *context, const dg__mesh *mesh, const dg__fans **fans,
                             bool wants_tangents, dg__attribute *directions[DG__DIRECTIONS]);

/* Writes every corner's normal: the authored one, or else the automatic one. */
dg_status dg__corner_normals(const dg__context *context, const dg__mesh *mesh, dg_vec3 *normals);

/* As dg__face_normals or dg__vertex_normals, but if the mesh has authored normals, they are blended from those. */
const dg_vec3 *dg__shading_normals(const dg__context *context, dg__scratch *scratch, const dg__mesh *mesh,
                                   bool of_faces);

static inline bool dg__directions_are_settled(const dg__mesh *mesh)
{
    return mesh->anchor == NULL || (mesh->pending == NULL && dg__buffer_equal(mesh->anchor, mesh->positions));
}

/* Brings the directions of a mesh that is not shared yet up to date with its positions. */
dg_status dg__directions_settle(const dg__context *context, dg__mesh *mesh);

/*
 * Gives `made` the directions of `from`, by the corners' origins. Its other attributes are there already. The new
 * values are not shared, so the operation may then turn them.
 */
dg_status dg__directions_inherit(const dg__context *context, dg__mesh *made, const dg__mesh *from,
                                 const dg__mapping *mapping);

/*
 * After that, for a mesh that is copies of `from` with their vertices moved: lets the directions of each copy follow
 * its surface from where `from` lies.
 */
dg_status dg__directions_follow_copies(const dg__context *context, dg__mesh *made, const dg__mesh *from);

/* Or turns the directions of a range of corners as `matrix` turned their faces. NULL discards them. */
void dg__directions_transform(const dg__mesh *made, const dg_matrix *matrix, uint32_t begin, uint32_t end);
/* The same for faces that were flipped where they lie. */
void dg__directions_reverse(const dg__mesh *made, uint32_t begin, uint32_t end);

/*
 * Last, for an operation that changed the fans: lets each normal lean in its new fan as it did in its old one, as
 * Blender does. See dg__fans_apply_leans.
 */
dg_status dg__directions_refit(const dg__context *context, dg__mesh *made, const dg__mesh *from,
                               const dg__mapping *mapping, const uint32_t *face_ranks);

#endif
