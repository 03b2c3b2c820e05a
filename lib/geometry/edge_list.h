/* Lets an operation choose the order of the edges that it makes, and say which old edges each comes from. */
#ifndef DG_GEOMETRY_EDGE_LIST_H
#define DG_GEOMETRY_EDGE_LIST_H

#include "geometry/origins.h"

typedef struct dg__edge_list {
    uint32_t count;
    uint32_t *ends; /* two vertices each */
    size_t source_count;
    uint32_t *targets, *sources; /* pairs of a place in the list and an old edge */
} dg__edge_list;

/* Allocates room for that many edges and sources from `scratch`. */
dg_status dg__edge_list_begin(dg__edge_list *list, dg__scratch *scratch, size_t edges, size_t sources);

/* Gives its place. An edge may be added again, and then keeps its first place. One from a vertex to itself is dropped.
 */
static inline uint32_t dg__edge_list_add(dg__edge_list *list, uint32_t from, uint32_t to)
{
    list->ends[2 * (size_t)list->count] = from;
    list->ends[2 * (size_t)list->count + 1] = to;
    return list->count++;
}

/* Blender starts an edge that it derives from faces at the lower vertex. */
static inline uint32_t dg__edge_list_add_ascending(dg__edge_list *list, uint32_t a, uint32_t b)
{
    return dg__edge_list_add(list, DG__MIN(a, b), DG__MAX(a, b));
}

/* Adds an edge for each corner, as Blender derives them: a face starts with the one that ends at its first corner. */
void dg__edge_list_add_faces(dg__edge_list *list, const dg__topology *topology);

/* The edge at `place` blends all the sources that it is given. */
static inline void dg__edge_list_trace(dg__edge_list *list, uint32_t place, uint32_t source)
{
    list->targets[list->source_count] = place;
    list->sources[list->source_count++] = source;
}

/*
 * Sets the listed and the loose edges of a new topology that has its faces. Edges of faces that the list lacks follow
 * the others. `origins` is NULL, or is empty and gets buffers to release. The list is used up.
 */
dg_status dg__edge_list_finish(dg__heap *heap, dg__edge_list *list, dg__topology *topology, dg__origins *origins);

#endif
