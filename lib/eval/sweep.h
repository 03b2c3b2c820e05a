/* Works out the world matrices that no other node waits for, a page at a time. */
#ifndef DG_EVAL_SWEEP_H
#define DG_EVAL_SWEEP_H

#include "eval/eval.h"

/* For the graph of `eval`, whose `transform_kind` is set. */
dg__sweeper dg__transform_sweeper(dg__eval *eval);

#endif
