/* The vector kernels that compute world matrices from local ones. */
#ifndef DG_EVAL_TRANSFORM_KERNEL_H
#define DG_EVAL_TRANSFORM_KERNEL_H

#include "base/lanes.h"
#include "eval/row_marks.h"

#include <depsgraph/graph.h>

/*
 * Each gives rows of the page the world matrix of their parent times their local matrix. The page is open. This one
 * prefetches the same rows of the page `ahead` as it goes.
 */
DG__DECLARE_KERNEL(void, dg__transform_page,
                   (const dg__hierarchy *hierarchy, uint32_t page, uint64_t rows, uint32_t ahead));
/* The same for the objects of a batch of scheduled nodes. */
DG__DECLARE_KERNEL(void, dg__transform_objects, (dg__hierarchy * hierarchy, const dg_batch *batch));

#endif
