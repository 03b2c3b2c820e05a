/* The keys of a dump for meshes, curves and points. They have whatever the snapshot's reader asked for. */
#ifndef DG_BENCH_DUMP_GEOMETRY_H
#define DG_BENCH_DUMP_GEOMETRY_H

#include <depsgraph/component.h>

/* Each prints one key and its value. */
void dump_mesh(const dg_mesh_view *mesh);
void dump_component(const dg_component_view *component);

/* Prints a comma and a key, or nothing if the instance has no attributes. */
void dump_instance_attributes(const dg_instance *instance);

#endif
