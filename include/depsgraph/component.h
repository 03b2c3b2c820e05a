/**
 * @file
 * Curves and point clouds. An object's evaluated geometry has up to three components (a mesh, curves and points) and
 * any number of instances.
 *
 * To make one, add an item to the scene's list "pointclouds" or "hair_curves", set its "positions" and, for curves, its
 * "curve_sizes", and make it an object's "data". Both have the lists "attributes" and "materials", as a mesh does.
 */
#ifndef DEPSGRAPH_COMPONENT_H
#define DEPSGRAPH_COMPONENT_H

#include <depsgraph/snapshot.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { DG_COMPONENT_MESH, DG_COMPONENT_CURVES, DG_COMPONENT_POINTS };

/** What all components have, in their object's space. The arrays belong to the snapshot. */
typedef struct dg_component_view {
    uint32_t size;
    uint32_t component; /**< A DG_COMPONENT_ value. */
    uint32_t point_count, curve_count;
    /** As in dg_mesh_view, and DG_CHANGE_ flags follow them in the same way. The topology is the counts and starts. */
    uint64_t id, positions_version, topology_version, attributes_version;
    const dg_vec3 *positions;
    /** Curve c has the points from curve_starts[c] up to curve_starts[c + 1]. NULL if there are no curves. */
    const uint32_t *curve_starts;
    const dg_attributes *attributes; /**< NULL unless the reader asked for DG_MESH_ATTRIBUTES. */
    const dg_material *materials;
    uint32_t material_count;
} dg_component_view;

/**
 * Fills `view`, up to its `size`, with one component of an object. DG_ENOTFOUND: the object lacks it. DG_EINVAL: there
 * is no such component. Any thread.
 */
DG_API dg_status dg_snapshot_get_component(const dg_snapshot *snapshot, dg_object object, uint32_t component,
                                           dg_component_view *view);

/**
 * The same for what one of the object's instances shows; geometry with several components is an instance for each.
 * DG_ENOTFOUND: it shows nothing. DG_ERANGE: past the last.
 */
DG_API dg_status dg_snapshot_get_instance_component(const dg_snapshot *snapshot, dg_object object, uint32_t index,
                                                    dg_component_view *view);

#ifdef __cplusplus
}
#endif

#endif
