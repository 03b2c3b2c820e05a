/* Pairs up the vertex groups whose names differ only in left and right, as "Arm.L" and "Arm.R" do. */
#ifndef DG_GEOMETRY_SIDE_NAMES_H
#define DG_GEOMETRY_SIDE_NAMES_H

#include "geometry/attributes.h"
#include "geometry/scratch.h"

/*
 * Gives the index of each attribute's counterpart, which is its own index if it has none; or NULL if `scratch`, which
 * owns the array, has failed. `set` may be NULL. doc/types/modifiers.md has the rules.
 */
const uint32_t *dg__pair_groups(dg__scratch *scratch, const dg_attributes *set);

#endif
