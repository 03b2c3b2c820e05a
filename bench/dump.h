/* A frame's results as one line of JSON. */
#ifndef DG_BENCH_DUMP_H
#define DG_BENCH_DUMP_H

#include <depsgraph/snapshot.h>

/*
 * Prints to stdout. Every result comes from `snapshot`; `scene`, not edited since that frame, only gives the names.
 * A failure leaves the line unfinished.
 */
dg_status dump_frame(dg_scene *scene, const dg_snapshot *snapshot, uint64_t evaluated);

#endif
