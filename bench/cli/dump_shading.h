/* Each of these prints more keys of an entry that dump.c has opened, with a comma before each. */
#ifndef DG_BENCH_DUMP_SHADING_H
#define DG_BENCH_DUMP_SHADING_H

#include <depsgraph/snapshot.h>

void dump_camera_and_light(const dg_snapshot *snapshot, dg_object object);
/* For the object of a glTF node: those that had to go on unnamed children, because it has other data. */
void dump_extra_camera_and_light(dg_scene *scene, const dg_snapshot *snapshot, dg_object node);
void dump_shading(const dg_snapshot *snapshot, dg_material material);

#endif
