/* A frame's results as one line of JSON. */
#ifndef DG_BENCH_DUMP_H
#define DG_BENCH_DUMP_H

#include <depsgraph/io.h>
#include <depsgraph/snapshot.h>

/*
 * Prints to stdout. Every result comes from `snapshot`; `scene`, not edited since that frame, only gives the names.
 * `model`, which may be NULL, gives objects the numbers of their glTF nodes. A failure leaves the line unfinished.
 */
dg_status dump_frame(dg_scene *scene, const dg_snapshot *snapshot, const dg_model *model, uint64_t evaluated);

/* These print one JSON value. A float that is not finite is null. */
void print_string(const char *text);
/* An item without a name goes by its path. */
dg_status print_name(dg_scene *scene, dg_item item);
void print_float(float value);
void print_floats(const float *values, uint32_t count, uint32_t stride);

#endif
