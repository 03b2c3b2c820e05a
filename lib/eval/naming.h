/* Paths by names, spelled the same way from items and from evaluated copies. */
#ifndef DG_EVAL_NAMING_H
#define DG_EVAL_NAMING_H

#include "eval/eval.h"

/* One side's items. */
typedef struct dg__directory {
    const void *side;
    const dg__entry *(*entry)(const void *side, uint32_t item);
    const char *(*object_name)(const void *side, uint32_t object);
} dg__directory;

void dg__add_object_path(dg__text *text, const dg__directory *directory, uint32_t object);
/* Adds nothing for the scene itself. */
void dg__add_item_path(dg__text *text, const dg__directory *directory, uint32_t item);
/* The path of the float at `offset` of the item's settings. */
void dg__add_float_path(dg__text *text, const dg__directory *directory, uint32_t item, uint32_t offset);
/* Adds `rest`, a path from an item, to that item's. */
void dg__add_path_tail(dg__text *text, size_t start, const char *rest);
/* The item's place in its list. */
uint32_t dg__item_position(const dg__directory *directory, uint32_t item);

dg__directory dg__eval_directory(const dg__eval *eval);
/* The path of what a node serves. */
void dg__add_node_path(dg__text *text, const dg__eval *eval, uint32_t node);
/* Whether it serves a parked object. */
bool dg__node_is_parked(const dg__eval *eval, uint32_t node);
/* For dg_graph.order: by name, then id, then place in a stack. */
int dg__order_nodes(void *eval, uint32_t a, uint32_t b);

#endif
