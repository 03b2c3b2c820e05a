/* The world matrices of plain objects, several at a time. */
#ifndef DG_EVAL_TRANSFORM_KERNEL_H
#define DG_EVAL_TRANSFORM_KERNEL_H

#include "base/lanes.h"
#include "eval/eval.h"

DG__DECLARE_KERNEL(void, dg__transform_objects, (const dg__local *locals, dg_matrix *worlds, const dg_batch *batch));

#endif
