/* The cycles and the reports of kernels, as the sorted texts that a snapshot carries. */
#ifndef DG_EVAL_DIAGNOSTICS_H
#define DG_EVAL_DIAGNOSTICS_H

#include "eval/eval.h"

dg_status dg__diagnostics_create(dg__eval *eval);
void dg__diagnostics_destroy(dg__eval *eval);

/*
 * A name is *quoted* when it is used in a diagnostic's path, in a kernel's report, or to choose where a cycle is cut.
 * Only renaming a quoted name makes any of those be done again.
 */
enum { DG__QUOTED_OBJECT, DG__QUOTED_ITEM };
enum { DG__IN_TEXT = 1 << 0, DG__IN_REPORT = 1 << 1, DG__IN_CUT = 1 << 2 };
/* Notes that a name, or the positions of an item's children, were quoted. Kernels may call it. */
void dg__diagnostics_quote(const dg__eval *eval, int subject, uint32_t index, uint8_t where);
/* The name or the positions changed; with `moves_cuts`, their sort order too. Says whether a report quoted them. */
bool dg__diagnostics_note_name(dg__eval *eval, int subject, uint32_t index, bool moves_cuts);
/* The node has fallen asleep or woken, or is about to go. `user` is the dg__eval. */
void dg__diagnostics_note_node(void *user, uint32_t node);

/* Drops the copy's reports from dead nodes and from `node`; or all of them, if `node` is 0. */
void dg__diagnostics_forget_node(dg__eval *eval, dg__evaluated *evaluated, uint32_t node);
/* Gives a buffer of texts, or NULL if there are none. It lasts until the next call unless retained. */
dg_status dg__diagnostics_collect(dg__eval *eval, const char *const **texts);

#endif
