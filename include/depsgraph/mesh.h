/**
 * @file
 * Meshes. Any number of objects can share one, which is then held once. Calls are for the editing thread.
 */
#ifndef DEPSGRAPH_MESH_H
#define DEPSGRAPH_MESH_H

#include <depsgraph/material.h>
#include <depsgraph/object.h>

#ifdef __cplusplus
extern "C" {
#endif

/** All zero is "no mesh". */
typedef struct dg_mesh {
    uint32_t index, serial;
} dg_mesh;

/** Vertices and faces to copy into a mesh. */
typedef struct dg_mesh_data {
    uint32_t size;
    uint32_t vertex_count, face_count;
    const dg_vec3 *positions;
    const uint32_t *face_sizes; /**< Corners in each face, at least 3. NULL: all are triangles. */
    const uint32_t *corners;    /**< The vertex of each corner, face after face, anticlockwise. */
} dg_mesh_data;

/** What a reader can ask to have computed for each mesh: see dg_reader_options. */
enum { DG_MESH_TRIANGLES = 1 << 0, DG_MESH_NORMALS = 1 << 1 };

/** The triangles that have one material. This struct never grows. */
typedef struct dg_material_range {
    uint32_t material_index; /**< Into dg_mesh_view.materials. Any index past their end stands for none. */
    uint32_t first_triangle, triangle_count;
} dg_material_range;

/** An evaluated mesh, in its object's space. The arrays belong to the snapshot or the call that gave the view. */
typedef struct dg_mesh_view {
    uint32_t size;
    uint32_t vertex_count, face_count, corner_count;
    /** Views with one id and the same versions have the same arrays, so a shared mesh uploads once. */
    uint64_t id;
    uint64_t positions_version; /**< Covers `positions`. */
    uint64_t topology_version;  /**< Covers the counts, the faces, and the three attributes that follow them. */
    const dg_vec3 *positions;
    const uint32_t *face_starts; /**< Face f has the corners from face_starts[f] up to face_starts[f + 1]. */
    const uint32_t *corners;
    const float *uvs;                /**< Two a corner, or NULL. */
    const int32_t *material_indices; /**< One a face, or NULL for all 0. */
    const bool *smooth;              /**< One a face, or NULL for all flat. */
    const dg_material *materials;    /**< An empty slot holds none. */
    uint32_t material_count;

    /* The rest is zero unless the view is from a snapshot whose reader asked for it. */

    /** Covers the next four. It can change along with the positions, since a face's shape says where it is cut. */
    uint64_t triangles_version;
    uint32_t triangle_count, range_count;
    const uint32_t *triangles;       /**< Three corners (not vertices) each, in order of material and then of face. */
    const dg_material_range *ranges; /**< One for each material in use, in order. */
    /** One a corner: its vertex's in a smooth face, else its face's. Positions and topology together cover them. */
    const dg_vec3 *normals;
} dg_mesh_view;

/** Makes an empty mesh. `name` may be NULL. Errors as for dg_item_add; dg_item_remove removes it. */
DG_API dg_status dg_mesh_create(dg_scene *scene, const char *name, dg_mesh *mesh);

/** The mesh as an item. Any thread. */
DG_API dg_item dg_mesh_item(dg_mesh mesh);

/** The mesh that an item of the list "meshes" is. Any thread. */
DG_API dg_mesh dg_item_mesh(dg_item item);

/**
 * Replaces the vertices and faces. The properties "uvs", "material_indices" and "smooth" are emptied if their lengths
 * no longer fit. DG_ERANGE: a corner names no vertex. DG_EINVAL: NaN, infinity, or a face of under 3 corners.
 */
DG_API dg_status dg_mesh_set_geometry(dg_scene *scene, dg_mesh mesh, const dg_mesh_data *data);

/** Moves `count` vertices from `first` on, keeping the topology. DG_ERANGE: past the end. DG_EINVAL: not finite. */
DG_API dg_status dg_mesh_set_positions(dg_scene *scene, dg_mesh mesh, uint32_t first, uint32_t count,
                                       const dg_vec3 *positions);

/** Appends a material slot, an item of the mesh's list "materials". `material` may be none. */
DG_API dg_status dg_mesh_add_material(dg_scene *scene, dg_mesh mesh, dg_material material);

/** Gives an object a mesh, or with none makes it an empty. This is its property "data". */
DG_API dg_status dg_object_set_mesh(dg_scene *scene, dg_object object, dg_mesh mesh);

#ifdef __cplusplus
}
#endif

#endif
