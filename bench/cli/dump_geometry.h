/* The keys of a dump for meshes, curves and points. They have whatever the snapshot's reader asked for. */
#ifndef DG_BENCH_DUMP_GEOMETRY_H
#define DG_BENCH_DUMP_GEOMETRY_H

#include <depsgraph/component.h>

/* Each prints one key and its value. A mesh's materials come only with its edges. */
dg_status dump_mesh(dg_scene *scene, const dg_mesh_view *mesh);
dg_status dump_component(dg_scene *scene, const dg_component_view *component);

/* Prints a comma and a key, or nothing if the instance has no attributes. */
void dump_instance_attributes(const dg_instance *instance);

#endif
