/* Where dirty nodes wait for their level. */
#ifndef DG_GRAPH_BUCKETS_H
#define DG_GRAPH_BUCKETS_H

#include "graph/graph.h"

bool dg__take_lowest_level(dg__level_set *set, uint32_t *lowest);
bool dg__enqueue_slowly(dg_graph *graph, uint32_t node, uint32_t level);
/* Moves what is dirty and awake from `touched` to the buckets. What finds no room stays. */
dg_status dg__enqueue_touched(dg_graph *graph);

static inline uint32_t *dg__bucket_nodes(dg__bucket *bucket)
{
    return bucket->capacity != 0 ? bucket->many : bucket->few;
}

DG__INLINE bool dg__enqueue(dg_graph *graph, uint32_t node, uint32_t level)
{
    dg__bucket *bucket = &graph->buckets[level];
    if (DG__UNLIKELY(bucket->count == 0 || bucket->count >= bucket->capacity))
        return dg__enqueue_slowly(graph, node, level);
    bucket->many[bucket->count++] = node;
    return true;
}

#endif
