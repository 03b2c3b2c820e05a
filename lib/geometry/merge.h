/* Mends faces and edges after some of their vertices have become one. */
#ifndef DG_GEOMETRY_MERGE_H
#define DG_GEOMETRY_MERGE_H

#include "geometry/draft.h"

/*
 * Fills `merged` from `whole`, in which vertex i becomes targets[i]. A face that is pinched splits, one that collapses
 * leaves loose edges, and one that lands on an earlier one goes. The arrays are the scratch's.
 */
dg_status dg__draft_merge(dg__draft *merged, dg__scratch *scratch, const dg__draft *whole, const uint32_t *targets,
                          uint32_t vertex_count);

#endif
