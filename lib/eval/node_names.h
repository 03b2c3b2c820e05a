/* What a node serves, for diagnostics and for the choice of a link to cut. */
#ifndef DG_EVAL_NODE_NAMES_H
#define DG_EVAL_NODE_NAMES_H

#include "eval/eval.h"

dg_status dg__eval_add_directory(dg__eval *eval);
/* The path of what a node serves. */
void dg__add_node_path(dg__text *text, const dg__eval *eval, uint32_t node);
/* Passes every name and position in that path to dg__diagnostics_quote. */
void dg__quote_node(const dg__eval *eval, uint32_t node, uint8_t where);
/* Whether the node serves an idle object: see DG__OBJECT_IDLE. */
bool dg__node_is_parked(const dg__eval *eval, uint32_t node);
/* For dg_graph.order: by name, then id, then place in a stack. */
int dg__order_nodes(void *eval, uint32_t a, uint32_t b);

#endif
