/* What the tests of generators and of the stack share. */
#ifndef DG_TEST_GENERATOR_SUPPORT_H
#define DG_TEST_GENERATOR_SUPPORT_H

#include "support.h"

#define UNIT_QUAD "`positions`: [[0,0,0], [1,0,0], [1,1,0], [0,1,0]], `faces`: [[0,1,2,3]]"
#define UNIT_CUBE                                                                                                      \
    "`positions`: [[0,0,0], [1,0,0], [1,1,0], [0,1,0], [0,0,1], [1,0,1], [1,1,1], [0,1,1]], "                          \
    "`faces`: [[0,3,2,1], [4,5,6,7], [0,1,5,4], [1,2,6,5], [2,3,7,6], [3,0,4,7]]"

/* A scene with the mesh M, which has the keys in `mesh`; its object O, with those modifiers; and the empty E. */
stage open_stack(const char *mesh, const char *modifiers, const dg_scene_options *options);

/* The mesh of O. */
dg_mesh_view stack_result(const stage *s);

#define HAS_COUNTS(s, vertices, faces) expect_mesh_counts(s, vertices, faces, __LINE__)
void expect_mesh_counts(const stage *s, uint32_t vertices, uint32_t faces, int line);

/* That the two meshes have the same bits. */
void expect_identical_meshes(dg_mesh_view a, dg_mesh_view b);

#endif
