/* Makes a component out of some of another's elements: to delete, separate, reorder or repeat them. */
#ifndef DG_GEOMETRY_SELECTION_H
#define DG_GEOMETRY_SELECTION_H

#include "geometry/layout.h"

typedef struct dg__index_list {
    const uint32_t *indices; /* NULL for the numbers from 0 */
    uint32_t count;
} dg__index_list;

/*
 * The old index of each new element. A mesh lists its points, edges and faces, and must list all that an edge or a
 * face among those is made of. Curves list either whole curves, or points in rising order. A point or a curve may come
 * more than once, if no edge has it.
 */
typedef struct dg__subset {
    dg__index_list of[DG__DOMAINS];
    uint32_t *room;     /* scratch, with an entry for each vertex and for each edge */
    bool splits_curves; /* each listed point becomes a curve of its own */
} dg__subset;

/* Starts with all elements in their order. `scratch` owns the room. */
dg_status dg__subset_begin(dg__scratch *scratch, const dg__topology *from, dg__subset *subset);

/* Completes an empty layout, for dg__layout_inherit. Its cost follows the size of the subset alone. */
dg_status dg__subset_lay_out(const dg__context *context, dg__layout *layout, const dg__subset *subset);

/* A subset for each of many groups of elements. */
typedef struct dg__partition {
    dg__subset whole;
    dg__origins of[DG__DOMAINS]; /* the elements of each group, in their order */
} dg__partition;

/*
 * `groups` has a number below `count`, or DG__NO_INDEX, for each element of `domain`, which is not that of corners. A
 * group also gets all that its elements are made of, and each edge or face that is made of its elements alone.
 * `scratch` owns the arrays.
 */
dg_status dg__partition_make(dg__scratch *scratch, const dg__topology *from, uint32_t domain, const uint32_t *groups,
                             uint32_t count, dg__partition *partition);

dg__subset dg__partition_subset(const dg__partition *partition, uint32_t group);

/* A partition with one group. */
typedef struct dg__selection {
    const bool *flags; /* true for the elements of `domain` that stay; or with `is_inverted`, that go */
    uint32_t domain;
    uint32_t lowest; /* DG_DOMAIN_EDGE keeps all of a mesh's vertices, and DG_DOMAIN_FACE all of its edges too */
    bool is_inverted;
} dg__selection;

/* As dg__subset_lay_out. A curve stays while any of its points does. */
dg_status dg__selection_lay_out(const dg__context *context, dg__layout *layout, dg__selection selection);

/* Gives a new point cloud, or new instances, of those whose flag is `wanted`. Its topology is not shared. */
dg_status dg__select_points(const dg__context *context, const dg__mesh *from, const bool *flags, bool wanted,
                            dg__mesh **made);

#endif
