/**
 * @file
 * Meshes. Any number of objects can share one, which is then held once. Calls are for the editing thread.
 */
#ifndef DEPSGRAPH_MESH_H
#define DEPSGRAPH_MESH_H

#include <depsgraph/attribute.h>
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
enum {
    DG_MESH_TRIANGLES = 1 << 0,
    DG_MESH_NORMALS = 1 << 1,
    DG_MESH_TANGENTS = 1 << 2, /**< Brings normals too. */
    DG_MESH_EDGES = 1 << 3,
    /** Attributes, and DG_CHANGE_ATTRIBUTES in change lists. Nothing has to be computed for them. */
    DG_MESH_ATTRIBUTES = 1 << 4,
    DG_MESH_INDEXED = 1 << 5 /**< Brings triangles, normals and attributes too. */
};

/** The triangles that have one material. This struct never grows. */
typedef struct dg_material_range {
    uint32_t material_index; /**< Into dg_mesh_view.materials. Any index past their end stands for none. */
    uint32_t first_triangle, triangle_count;
} dg_material_range;

/**
 * A mesh as a GPU takes it: indexed triangles over vertices that have one value of everything. Corners share a vertex
 * unless a normal, a tangent or an attribute differs. Only the library makes these, and later releases may add fields.
 */
typedef struct dg_indexed_mesh {
    /** Covers `vertex_count` and `sources`. While it stays, upload only the arrays whose own versions change. */
    uint64_t layout_version;
    uint64_t vertices_version; /**< Covers `positions`, `normals` and `tangents`. */
    uint64_t indices_version;
    uint32_t vertex_count, index_count;
    const uint32_t *indices; /**< Three a triangle, in the order of dg_mesh_view.triangles, so its `ranges` apply. */
    const uint32_t *sources; /**< The mesh's vertex for each one, by which to look up skin weights and morph offsets. */
    const dg_vec3 *positions, *normals;
    const float *tangents; /**< Four a vertex, or NULL: as in dg_mesh_view. */
    /** Those of points, faces and corners, now all on points: UV maps and colours, but no vertex groups. */
    const dg_attributes *attributes;
} dg_indexed_mesh;

/** An evaluated mesh, in its object's space. The arrays belong to the snapshot or the call that gave the view. */
typedef struct dg_mesh_view {
    uint32_t size;
    uint32_t vertex_count, face_count, corner_count;
    /** Views with one id and the same versions have the same arrays, so a shared mesh uploads once. */
    uint64_t id;
    uint64_t positions_version; /**< Covers `positions`. */
    uint64_t topology_version;  /**< Covers the counts, faces and edges, and the three attributes below. */
    const dg_vec3 *positions;
    const uint32_t *face_starts; /**< Face f has the corners from face_starts[f] up to face_starts[f + 1]. */
    const uint32_t *corners;
    const float *uvs;                /**< The first UV map: two a corner, or NULL. */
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
    /**
     * One a corner: the authored one, as stages have moved it. Without that it is the face's if the face is flat, and
     * otherwise the vertex's, split at sharp edges. Positions and topology together cover them, and the tangents.
     */
    const dg_vec3 *normals;
    /** Covers `attributes`: it changes when any of them does. A kernel's views have these two as well. */
    uint64_t attributes_version;
    const dg_attributes *attributes;
    /**
     * Four a corner: a unit vector, and w. The bitangent, w x cross(normal, tangent), points up in the image. They are
     * the authored ones, or else Blender's for the first UV map. NULL if the mesh has neither.
     */
    const float *tangents;
    const dg_indexed_mesh *indexed;
    const uint32_t *edges; /**< Two vertices each, loose edges included. The mesh's own "edges" come first. */
    /** The edge from each corner to the next; UINT32_MAX if they have the same vertex. */
    const uint32_t *corner_edges;
    uint32_t edge_count;
} dg_mesh_view;

/** Makes an empty mesh. `name` may be NULL. Errors as for dg_item_add; dg_item_remove removes it. */
DG_API dg_status dg_mesh_create(dg_scene *scene, const char *name, dg_mesh *mesh);

/** The mesh as an item. Any thread. */
DG_API dg_item dg_mesh_item(dg_mesh mesh);

/** The mesh that an item of the list "meshes" is. Any thread. */
DG_API dg_mesh dg_item_mesh(dg_item item);

/**
 * Replaces the vertices and faces, and empties "edges". Attributes, and the properties "uvs", "material_indices" and
 * "smooth", are emptied if their lengths no longer fit. DG_ERANGE: a corner names no vertex. DG_EINVAL: NaN, infinity,
 * or a face of under 3 corners.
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
