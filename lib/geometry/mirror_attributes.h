/* What a reflected copy changes in its attributes: left and right vertex groups, UV maps, and tangents. */
#ifndef DG_GEOMETRY_MIRROR_ATTRIBUTES_H
#define DG_GEOMETRY_MIRROR_ATTRIBUTES_H

#include "geometry/layout.h"

/* The arrays are for U and V. It has no padding, so that two can be compared as bytes. */
typedef struct dg__mirroring {
    bool swaps_groups;
    bool flips[2];
    bool flips_in_tiles;   /* within each UDIM tile, and not about 0.5 */
    float flip_offsets[2]; /* added to a coordinate that is flipped */
    float offsets[2];      /* added in any case */
} dg__mirroring;

/* In both, `layout` is from dg__copies_lay_out, for two copies whose vertices merge only with their own images. */

/* Carries the attributes to the layout, unless it has them already. */
dg_status dg__mirror_attributes(const dg__context *context, dg__layout *layout, const dg_attributes *from,
                                const dg__mirroring *mirroring);

/* For `made`, which is fresh from dg__copies_mesh. Makes its authored tangents agree with the flipped UVs. */
void dg__mirror_tangents(const dg__layout *layout, const dg__mesh *made, const dg__mirroring *mirroring);

#endif
