/* A bucket queue, in which dirty nodes wait for their level. */
#include "graph/runner.h"

static void mark_level(dg__level_set *set, uint32_t level)
{
    for (uint32_t tier = 0; tier < set->tier_count; tier++, level /= 64)
        set->tiers[tier][level / 64] |= (uint64_t)1 << level % 64;
}

bool dg__take_lowest_level(dg__level_set *set, uint32_t *lowest)
{
    uint32_t level = 0;
    if (set->tiers[set->tier_count - 1][0] == 0)
        return false;
    for (uint32_t tier = set->tier_count; tier-- > 0;)
        level = level * 64 + (uint32_t)__builtin_ctzll(set->tiers[tier][level]);
    *lowest = level;
    for (uint32_t tier = 0; tier < set->tier_count; tier++, level /= 64)
        if ((set->tiers[tier][level / 64] &= ~((uint64_t)1 << level % 64)) != 0)
            break;
    return true;
}

static bool grow_bucket(dg_graph *graph, dg__bucket *bucket)
{
    uint32_t capacity = DG__MAX(16U, (uint32_t)dg__grown_capacity(bucket->count));
    uint32_t *larger = bucket->capacity != 0 ? bucket->many : NULL;
    if (DG__RESIZE(graph->heap, larger, capacity) != DG_OK)
        return false;
    if (bucket->capacity == 0)
        memcpy(larger, bucket->few, sizeof bucket->few);
    bucket->many = larger;
    bucket->capacity = capacity;
    return true;
}

bool dg__enqueue_slowly(dg_graph *graph, uint32_t node, uint32_t level)
{
    dg__bucket *bucket = &graph->buckets[level];
    if (bucket->count >= DG__MAX(bucket->capacity, DG__LENGTH(bucket->few)) && !grow_bucket(graph, bucket))
        return false;
    if (bucket->count == 0)
        mark_level(&graph->dirty_levels, level);
    dg__bucket_nodes(bucket)[bucket->count++] = node;
    return true;
}

dg_status dg__enqueue_touched(dg_graph *graph)
{
    uint32_t kept = 0;
    for (uint32_t i = 0, count = graph->touched_count; i < count; i++) {
        uint32_t index = graph->touched[i];
        dg__node *node = &graph->nodes[index];
        if (node->flags & DG__NODE_SWEPT)
            graph->sweeper.review(graph->user, index);
        if ((node->flags & (DG__NODE_DIRTY | DG__NODE_ASLEEP)) == DG__NODE_DIRTY &&
            !dg__enqueue(graph, index, node->level))
            graph->touched[kept++] = index;
        else
            node->flags &= (uint16_t)~DG__NODE_LISTED;
    }
    graph->touched_count = kept;
    return kept == 0 ? DG_OK : DG_ENOMEM;
}
