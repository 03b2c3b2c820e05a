/*
 * An object's "visibility", which children inherit and channels can animate. It is a float, so it decides no link: an
 * object that it makes *invisible* is still evaluated, and is only left out of snapshots and of collections' instances.
 */
#ifndef DG_EVAL_VISIBILITY_H
#define DG_EVAL_VISIBILITY_H

#include "eval/object.h"

static inline bool dg__hides_subtree(const dg__object_settings *settings)
{
    return settings->visibility < 0.5F;
}

/* Has dg__apply_visibility look at the object. Any thread. */
static inline void dg__tag_visibility(dg__hierarchy *hierarchy, uint32_t object)
{
    dg__index_set_share_mask(&hierarchy->stale_visibility, object / DG__PAGE_SIZE, dg__bit_of(object));
}

/* Tells readers whether the object is shown, from its flags. `serial` is its handle's, and even for an empty slot. */
void dg__object_set_presence(dg__eval *eval, uint32_t object, uint32_t serial, uint8_t flags);

/* Call it once all nodes have run. Brings DG__OBJECT_INVISIBLE up to date at and below the tagged objects. */
dg_status dg__apply_visibility(dg__eval *eval);

#endif
