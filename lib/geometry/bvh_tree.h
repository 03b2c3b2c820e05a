/* The layout of a tree, shared by the code that builds it and the code that searches it. */
#ifndef DG_GEOMETRY_BVH_TREE_H
#define DG_GEOMETRY_BVH_TREE_H

#include "geometry/bvh.h"

/* Past this depth nodes are split in halves, which limits a tree to twice this depth. */
enum { DG__BVH_FREE_DEPTH = 32 };

typedef struct dg__bvh_node {
    dg_bounds box;
    uint32_t first; /* a leaf's first entry, or else the first of two children */
    uint32_t count; /* of entries; 0 unless it is a leaf */
} dg__bvh_node;

typedef struct dg__bvh_entry {
    dg_vec3 centre; /* as of the last build */
    uint32_t element;
} dg__bvh_entry;

struct dg_bvh {
    const dg__topology *topology;
    const dg_vec3 *positions;
    const uint32_t *vertices; /* kind + 1 for each element; NULL in a tree of vertices */
    dg__origins groups;       /* the first nodes are their roots: see dg__bvh_update_groups */
    dg__bvh_entry *entries;
    dg__bvh_node *nodes; /* children come after their parent */
    uint32_t kind, count, node_count, root_count;
    float built_cost;
};

static inline dg_vec3 dg__bvh_corner(const dg_bvh *tree, uint32_t element, uint32_t corner)
{
    return tree
        ->positions[tree->vertices == NULL ? element : tree->vertices[(size_t)element * (tree->kind + 1) + corner]];
}

static inline dg_vec3 dg__lowest(dg_vec3 a, dg_vec3 b)
{
    return (dg_vec3){DG__MIN(a.x, b.x), DG__MIN(a.y, b.y), DG__MIN(a.z, b.z)};
}

static inline dg_vec3 dg__highest(dg_vec3 a, dg_vec3 b)
{
    return (dg_vec3){DG__MAX(a.x, b.x), DG__MAX(a.y, b.y), DG__MAX(a.z, b.z)};
}

/* A triangle's box is padded, so that rounding lets no ray slip between two triangles that share an edge. */
static inline dg_bounds dg__bvh_element_box(const dg_bvh *tree, uint32_t element)
{
    dg_vec3 low = dg__bvh_corner(tree, element, 0), high = low;
    for (uint32_t i = 1; i <= tree->kind; i++) {
        low = dg__lowest(low, dg__bvh_corner(tree, element, i));
        high = dg__highest(high, dg__bvh_corner(tree, element, i));
    }
    if (tree->kind != DG_BVH_FACES)
        return (dg_bounds){low, high};
    dg_vec3 size = dg__highest(high, dg__scale(low, -1));
    float margin = 1e-5F * DG__MAX(size.x, DG__MAX(size.y, size.z));
    return (dg_bounds){dg__subtract(low, (dg_vec3){margin, margin, margin}),
                       dg__add(high, (dg_vec3){margin, margin, margin})};
}

#endif
