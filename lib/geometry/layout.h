/* A generator's cache: its output topology and where each element comes from. It holds while only positions change. */
#ifndef DG_GEOMETRY_LAYOUT_H
#define DG_GEOMETRY_LAYOUT_H

#include "geometry/draft.h"
#include "geometry/inherit.h"

/* All that a layout depends on. */
typedef struct dg__layout_key {
    const dg__topology *from;
    uint64_t settings;
    const void *choices; /* a buffer of what the positions decided, such as which vertices merge; or NULL */
} dg__layout_key;

/* A record. Each pointer is a buffer that it holds, as is each in the mapping but the two topologies. */
typedef struct dg__layout {
    dg__layout_key key;
    dg__topology *topology; /* NULL until the layout is complete, so set it last */
    dg__mapping mapping;
    bool drops_directions;                             /* the new mesh has no authored normals or tangents */
    const dg_attributes *from_attributes, *attributes; /* the last that were carried, and what they became */
    const void *carried_with; /* the generator's settings that its dg__carry_rule last ran with, or NULL */
    void *next;               /* the cache of a further step on this result, such as a second mirror axis */
} dg__layout;

/* Keeps the layout at `cache` if it is complete and has this key, and otherwise replaces it with an empty one. */
dg_status dg__layout_find(dg__heap *heap, void **cache, dg__layout_key key);

/* Completes a layout with the topology of a draft, whose sources become the origins of its faces and corners. */
dg_status dg__layout_finish(const dg__context *context, dg__layout *layout, const dg__draft *draft,
                            uint32_t vertex_count);

/* For a layout that takes more work after dg__layout_finish: a failure leaves it incomplete. Passes `status` on. */
static inline dg_status dg__layout_end(dg__layout *layout, dg_status status)
{
    if (status != DG_OK)
        dg__buffer_assign(&layout->topology, NULL);
    return status;
}

/*
 * Carries attributes to a complete layout. dg__layout_mesh does that whenever they have changed, so only a generator
 * that has a rule calls this, beforehand. After a failure the layout has forgotten what it carried.
 */
dg_status dg__layout_carry(const dg__context *context, dg__layout *layout, const dg_attributes *from,
                           dg__carry_rule rule);

/* Gives a new mesh like `from`, with the layout's topology and all attributes carried over. It retains `positions`. */
dg_status dg__layout_mesh(const dg__context *context, dg__layout *layout, const dg__mesh *from,
                          const dg_vec3 *positions, dg__mesh **made);

/*
 * The same where positions follow the origins of the points, as attributes do, and the fans may have changed: see
 * dg__directions_refit.
 */
dg_status dg__layout_inherit(const dg__context *context, dg__layout *layout, const dg__mesh *from, dg__mesh **made);

#endif
