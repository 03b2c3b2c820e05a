/* The cycles and the reports of kernels, as the sorted texts that a snapshot carries. */
#ifndef DG_EVAL_DIAGNOSTICS_H
#define DG_EVAL_DIAGNOSTICS_H

#include "eval/eval.h"

dg_status dg__diagnostics_create(dg__eval *eval);
void dg__diagnostics_destroy(dg__eval *eval);

/* A rename costs something only if the old name was used: in a diagnostic's path, in a report, or to choose a cut. */
enum { DG__QUOTED_OBJECT, DG__QUOTED_ITEM };
enum { DG__IN_TEXT = 1 << 0, DG__IN_REPORT = 1 << 1, DG__IN_CUT = 1 << 2 };
/* Notes such a use of a name, or of the positions of an item's children. Kernels may call it. */
void dg__diagnostics_quote(const dg__eval *eval, int subject, uint32_t index, uint8_t where);
/* The name or those positions changed; with `moves_cuts`, their order too. Says whether a report has quoted it. */
bool dg__diagnostics_note_name(dg__eval *eval, int subject, uint32_t index, bool moves_cuts);
/* The node has fallen asleep or woken, or is about to go. `user` is the dg__eval. */
void dg__diagnostics_note_node(void *user, uint32_t node);

/* Drops the reports of the evaluated copy's dead nodes, and of one that lives on with a kernel that files none. */
void dg__diagnostics_forget_node(dg__eval *eval, dg__evaluated *evaluated, uint32_t node);
void dg__diagnostics_forget_evaluated(dg__eval *eval, dg__evaluated *evaluated);
/* Gives a buffer of texts, or NULL if there are none. It lasts until the next call unless retained. */
dg_status dg__diagnostics_collect(dg__eval *eval, const char *const **texts);

#endif
