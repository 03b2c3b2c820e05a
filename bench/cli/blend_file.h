/* Loads a .blend file by having Blender run the exporter on it. See doc/blender.md. */
#ifndef DG_BENCH_BLEND_FILE_H
#define DG_BENCH_BLEND_FILE_H

#include <depsgraph/io.h>

/* By its first bytes. Any file in one of Blender's two compressions counts. */
bool is_blend_file(const char *file);

/* Passes the exporter's report on as warnings. Complains and gives false if it fails. */
bool load_blend_file(dg_scene *scene, const char *file, bool bakes, const dg_load_options *how);

#endif
