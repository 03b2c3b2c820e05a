/* Wakes the dependents of the nodes that changed. */
#include "graph/runner.h"

void dg__flush_deferred(dg__runner *r)
{
    uint32_t at = __atomic_fetch_add(&r->graph->touched_count, r->deferred_count, __ATOMIC_RELAXED);
    memcpy(r->graph->touched + at, r->deferred, r->deferred_count * sizeof *r->deferred);
    r->deferred_count = 0;
}

bool dg__defer(dg__runner *r, uint32_t index)
{
    uint16_t was = __atomic_fetch_or(&r->graph->nodes[index].flags, DG__NODE_DIRTY | DG__NODE_LISTED, __ATOMIC_RELAXED);
    if (!(was & DG__NODE_LISTED)) {
        if (r->deferred_count == DG__DEFERRED_MAX)
            dg__flush_deferred(r);
        r->deferred[r->deferred_count++] = index;
    }
    return !(was & DG__NODE_DIRTY);
}

/* Marks a node dirty that cannot run at once, and queues it in its bucket or in `touched`. */
static __attribute__((noinline)) void wake_slowly(dg__runner *r, uint32_t index, uint32_t cause)
{
    dg__node *node = &r->graph->nodes[index];
    if (r->mode != DG__ALONE) {
        if (dg__defer(r, index))
            node->cause = cause;
        return;
    }
    node->cause = cause;
    node->flags |= DG__NODE_DIRTY;
    if (!(node->flags & DG__NODE_ASLEEP) && !dg__enqueue(r->graph, index, node->level)) {
        r->status = DG_ENOMEM;
        (void)dg__defer(r, index);
    }
}

/* How far waking has got: a member of the batch, and what is left of its dependents. */
typedef struct waking {
    const uint32_t *member, *dependent, *end;
} waking;

/* The room left in one bucket. Dependents mostly share a level, so it stays open from one to the next. */
typedef struct opening {
    uint32_t *next, *end;
    uint32_t level;
} opening;

DG__INLINE void close_bucket(const dg__runner *r, opening room)
{
    if (room.next != NULL)
        r->graph->buckets[room.level].count = (uint32_t)(room.next - r->graph->buckets[room.level].many);
}

/* An empty bucket has yet to be marked, and one that other threads may use has no room for us. */
DG__INLINE opening open_bucket(const dg__runner *r, uint32_t level)
{
    const dg__bucket *bucket = &r->graph->buckets[level];
    if (r->mode != DG__ALONE || bucket->count == 0 || bucket->capacity == 0)
        return (opening){0};
    return (opening){bucket->many + bucket->count, bucket->many + bucket->capacity, level};
}

/*
 * Every node of every frame passes through here. It stops at a dependent that needs wake_slowly, and says so: with no
 * call in it, the loop keeps what it needs in registers.
 */
static __attribute__((noinline)) bool wake_quickly(dg__runner *r, waking *at, const uint32_t *last)
{
    dg__node *nodes = r->graph->nodes;
    uint32_t *ready = r->ready + r->ready_count;
    const uint32_t *member = at->member, *dependent = at->dependent, *end = at->end;
    opening room = {0};
    for (;;) {
        for (uint32_t cause = *member; dependent != end; dependent++) {
            uint32_t index = *dependent;
            if (index & (DG__LINK_CUT | DG__LINK_SWEPT))
                continue;
            dg__node *node = &nodes[index];
            uint32_t flags = dg__node_flags(node);
            if (flags & DG__NODE_DIRTY)
                continue;
            if (DG__UNLIKELY(flags & DG__NODE_ASLEEP))
                break;
            if ((flags & DG__NODE_EAGER) && DG__LIKELY(ready < r->ready_end)) {
                *ready++ = index;
                /* Unless it is written to, the node's line need not go back to memory. */
                if (node->cause != cause)
                    node->cause = cause;
                continue;
            }
            if (DG__UNLIKELY(node->level != room.level || room.next == room.end)) {
                close_bucket(r, room);
                room = open_bucket(r, node->level);
                if (room.next == room.end)
                    break;
            }
            *room.next++ = index;
            node->flags = (uint16_t)(flags | DG__NODE_DIRTY);
            node->cause = cause;
        }
        if (DG__UNLIKELY(dependent != end || member == last))
            break;
        const dg__node *from = &nodes[*++member];
        dependent = dg__node_dependents(from);
        end = dependent + from->dependent_count;
    }
    close_bucket(r, room);
    r->ready_count = (uint32_t)(ready - r->ready);
    *at = (waking){member, dependent, end};
    return dependent != end;
}

void dg__wake_some(dg__runner *r, uint32_t cause, const uint32_t *dependents, uint32_t count)
{
    waking at = {&cause, dependents, dependents + count};
    while (wake_quickly(r, &at, &cause))
        wake_slowly(r, *at.dependent++, cause);
}

void dg__wake_dependents(dg__runner *r, uint32_t count)
{
    /* Usually every member has changed, so the batch's own list serves with no filtering. */
    uint32_t changed[DG__BATCH_MAX];
    const uint32_t *causes = r->batch.members;
    if (memchr(r->changed, 0, count) != NULL) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < count; i++) {
            changed[kept] = causes[i];
            kept += r->changed[i] != 0;
        }
        causes = changed;
        count = kept;
    }
    if (count == 0)
        return;
    const dg__node *first = &r->graph->nodes[causes[0]];
    waking at = {causes, dg__node_dependents(first), dg__node_dependents(first) + first->dependent_count};
    while (wake_quickly(r, &at, causes + count - 1))
        wake_slowly(r, *at.dependent++, *at.member);
}
