/* A generator's cache: its output topology and how to derive its vertices. It holds while only positions change. */
#ifndef DG_GEOMETRY_LAYOUT_H
#define DG_GEOMETRY_LAYOUT_H

#include "geometry/inherit.h"

/* All that a layout depends on. */
typedef struct dg__layout_key {
    const dg__topology *from;
    uint64_t settings;
    const void *choices; /* a buffer of what the positions decided, such as which vertices merge; or NULL */
} dg__layout_key;

/* A record. Each pointer is a buffer that it holds. */
typedef struct dg__layout {
    dg__layout_key key;
    dg__topology *topology; /* NULL until the layout is complete, so set it last */
    const void *plan;       /* how the new vertices come from the old */
    dg__weights_rule rule;  /* gets `plan`; NULL if the vertices stay as they are */
    const dg__group *from_groups, *groups;
    void *next; /* the cache of a further step on this result, such as a second mirror axis */
} dg__layout;

/* Keeps the layout at `cache` if it is complete and has this key, and otherwise replaces it with an empty one. */
dg_status dg__layout_find(dg__heap *heap, void **cache, dg__layout_key key);

/* Gives a new mesh like `from`, with the layout's topology. It retains `positions`. */
dg_status dg__layout_mesh(const dg__context *context, dg__layout *layout, const dg__mesh *from,
                          const dg_vec3 *positions, dg__mesh **made);

#endif
