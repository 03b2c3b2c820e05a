/* Lattices: grids of control points. The points are a mesh without faces, so shape keys and modifiers move them. */
#ifndef DG_TYPES_MODIFIERS_LATTICE_H
#define DG_TYPES_MODIFIERS_LATTICE_H

#include "eval/mesh.h"

enum { DG__LATTICE_LINEAR, DG__LATTICE_CARDINAL, DG__LATTICE_CATMULL_ROM, DG__LATTICE_BSPLINE };

/* The arrays are by axis: U, V and W. */
typedef struct dg__lattice_settings {
    dg__mesh_settings points;
    int32_t counts[3], interpolations[3];
    float size[3]; /* of the grid at rest, which is centred on the origin */
    bool use_outside;
    const char *vertex_group;
} dg__lattice_settings;

extern const dg__class dg__lattice_class;

/* Called while a scene is made. */
dg_status dg__add_lattices(dg_scene *scene);
dg_status dg__add_lattice_modifier(dg_scene *scene);

#endif
