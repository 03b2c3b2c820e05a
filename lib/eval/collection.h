/* Collections on the evaluating side. Each member is an item of its collection, whose settings are a dg_item. */
#ifndef DG_EVAL_COLLECTION_H
#define DG_EVAL_COLLECTION_H

#include "eval/eval.h"

typedef struct dg__collection_settings {
    bool hide_viewport;
    float instance_offset[3];
} dg__collection_settings;

/* Empty until something asks for the collection's contents: see instances/collections.h. */
typedef struct dg__collection_state {
    void *contents; /* a buffer, released with the copy */
    dg_status (*relate_contents)(dg__eval *eval, dg__evaluated *collection);
    void (*release_contents)(dg__eval *eval, dg__evaluated *collection);
} dg__collection_state;

dg_status dg__collection_build_relations(dg__eval *eval, dg__evaluated *collection, uint32_t reasons);
void dg__collection_release(dg__eval *eval, dg__evaluated *collection);
dg_status dg__member_build_relations(dg__eval *eval, dg__evaluated *member, uint32_t reasons);
void dg__member_release(dg__eval *eval, dg__evaluated *member);

#endif
