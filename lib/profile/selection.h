/* Sets of nodes: those that a path stands for, and those that links lead to. Each costs a pass over the graph. */
#ifndef DG_PROFILE_SELECTION_H
#define DG_PROFILE_SELECTION_H

#include "scene/paths.h"

/* Where a path leads, on the evaluating side. */
typedef struct dg__target {
    uint32_t object;          /* 0 unless it is one */
    dg__evaluated *evaluated; /* NULL for a plain object */
    const dg_property_info *property;
} dg__target;

typedef struct dg__selection {
    const dg__eval *eval;
    uint32_t *nodes, count; /* in the order of their adding */
    bool *has;              /* by node */
} dg__selection;

enum { DG__UPSTREAM = 1 << 0, DG__DOWNSTREAM = 1 << 1, DG__ACROSS_CUTS = 1 << 2 };

/* A failure sets the scene's error. */
dg_status dg__find_target(dg_scene *scene, const char *path, dg__target *target);
/* What a node serves: one of the two is set, or neither for the application's own. */
void dg__node_owner(const dg__eval *eval, uint32_t node, uint32_t *object, uint32_t *item);

/* Call dg__selection_free even if this fails. */
dg_status dg__selection_init(dg__selection *set, const dg__eval *eval);
void dg__selection_free(dg__selection *set);
/* 0 is ignored. */
void dg__select(dg__selection *set, uint32_t node);
/* The target's own nodes; if it has none, those of the nearest owner that has, or else of the items that it owns. */
void dg__select_target(dg__selection *set, const dg__target *target);
/* See dg__class.stand_in. `evaluated` may be NULL. */
uint32_t dg__stand_in_of(const dg__eval *eval, const dg__evaluated *evaluated);
/* Adds the neighbours of one node. */
void dg__select_neighbours(dg__selection *set, uint32_t node, uint32_t ways);
/* Adds all within `depth` links of the set; 0 is any number. */
void dg__select_around(dg__selection *set, uint32_t ways, uint32_t depth);

#endif
