/*
 * An object's "visibility", which all below it inherit and channels can animate. An object that it hides is
 * *invisible*: it is left out of snapshots and of instances.
 *
 * If no channel writes the value that hides it, that is known before any node runs, and the object is *dormant* too:
 * its nodes sleep unless something else reads them. What an animated value hides goes on running, so that which nodes
 * run in a frame never rests on that frame's results.
 */
#ifndef DG_EVAL_VISIBILITY_H
#define DG_EVAL_VISIBILITY_H

#include "eval/object.h"

enum { DG__OBJECT_INHERITED = DG__OBJECT_INVISIBLE | DG__OBJECT_DORMANT };

static inline bool dg__hides_subtree(const dg__object_settings *settings)
{
    return settings->visibility < 0.5F;
}

/* Has dg__apply_dormancy and dg__apply_visibility look at the object. Any thread. */
static inline void dg__tag_visibility(dg__hierarchy *hierarchy, uint32_t object)
{
    dg__index_set_share_mask(&hierarchy->stale_visibility, object / DG__PAGE_SIZE, dg__bit_of(object));
}

/* Tells readers whether the object is shown, from its flags. `serial` is its handle's, and even for an empty slot. */
void dg__object_set_presence(dg__eval *eval, uint32_t object, uint32_t serial, uint16_t flags);

/* Tells the graph whether a live object's node must run. Call it when the object's flags or channels have changed. */
void dg__object_update_wanted(dg__eval *eval, uint32_t object);

/* Takes the place of building relations when the caller has written only the object's "visibility". */
void dg__follow_visibility_edit(dg__eval *eval, dg__evaluated *object);

/* Call it once relations are built. Brings DG__OBJECT_DORMANT up to date at and below the tagged objects. */
dg_status dg__apply_dormancy(dg__eval *eval);

/* Call it once all nodes have run. Brings DG__OBJECT_INVISIBLE up to date at and below the tagged objects. */
dg_status dg__apply_visibility(dg__eval *eval);

#endif
