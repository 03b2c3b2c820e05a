/* The cycles and the reports of kernels, as the sorted texts that a snapshot carries. */
#ifndef DG_EVAL_DIAGNOSTICS_H
#define DG_EVAL_DIAGNOSTICS_H

#include "eval/eval.h"

dg_status dg__diagnostics_create(dg__eval *eval);
void dg__diagnostics_destroy(dg__eval *eval);
/* Names or places changed, so texts must be spelled anew; and cuts chosen again, if the order of items did. */
void dg__diagnostics_note_renaming(dg__eval *eval, bool moves_cuts);
/* Drops the reports of the evaluated copy's dead nodes, and of one that lives on with a kernel that files none. */
void dg__diagnostics_forget_node(dg__eval *eval, dg__evaluated *evaluated, uint32_t node);
void dg__diagnostics_forget_evaluated(dg__eval *eval, dg__evaluated *evaluated);
/* Gives a buffer of texts, or NULL if there are none. It lasts until the next call unless retained. */
dg_status dg__diagnostics_collect(dg__eval *eval, const char *const **texts);

#endif
