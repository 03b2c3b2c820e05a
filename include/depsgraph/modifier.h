/**
 * @file
 * Modifiers, and new types of them. A kernel makes its result with dg_call_deform or dg_call_build; if it calls
 * neither, its input passes through. The dg_call_ functions here are for a modifier's kernel alone.
 */
#ifndef DEPSGRAPH_MODIFIER_H
#define DEPSGRAPH_MODIFIER_H

#include <depsgraph/type.h>

#ifdef __cplusplus
extern "C" {
#endif

/** More flags for dg_type_info. */
enum {
    DG_MODIFIER_MASKED = 1 << 8, /**< The type has "vertex_group" and "invert_vertex_group": see dg_call_mask. */
    /** The kernel never reads dg_mesh_view.materials of its input, so an edit of the mesh's slots need not run it. */
    DG_MODIFIER_IGNORES_MATERIALS = 1 << 9
};

/** A new mesh. The kernel gives the counts; the library gives the arrays, and the kernel fills every one. */
typedef struct dg_mesh_builder {
    uint32_t size;
    uint64_t vertex_count, face_count, corner_count;
    dg_vec3 *positions;
    uint32_t *face_starts; /**< face_count + 1 of them, from 0 up to corner_count. */
    uint32_t *corners;
    /** Which vertex, face and corner of the input each one takes its attributes from. */
    uint32_t *vertex_sources, *face_sources, *corner_sources;
} dg_mesh_builder;

/**
 * Runs on any worker, several modifiers at once. DG_ELIMIT gives a diagnostic and passes the input through; any other
 * failure fails the evaluation.
 */
typedef dg_status (*dg_modifier_kernel)(void *user, const void *settings, dg_call *call);

/**
 * Registers a type for the life of the scene. Editing thread; waits for a running evaluator. DG_EEXIST: the name is
 * taken. DG_EINVAL: the property table is malformed.
 */
DG_API dg_status dg_scene_add_modifier_type(dg_scene *scene, const dg_type_info *info, dg_modifier_kernel kernel);

/** The mesh from the stage before. Never NULL. */
DG_API const dg_mesh_view *dg_call_input(dg_call *call);

/**
 * The weight of each input vertex from the modifier's vertex group, inverted if it says so. Gives NULL, which stands
 * for all 1, if it names no group that the mesh has. The call owns the array.
 */
DG_API dg_status dg_call_mask(dg_call *call, const float **weights);

/** The input's edges, loose ones included, as `*count` pairs of vertices. The call owns the array. DG_ENOMEM. */
DG_API dg_status dg_call_edges(dg_call *call, const uint32_t **edges, uint32_t *count);

/**
 * Memory that the modifier or node keeps from run to run, and that the library frees. If what it has is smaller than
 * `bytes`, it is replaced by that many zeros. It may be dropped between runs, so a result must not rest on what it
 * holds. Aligned for any scalar type. DG_ENOMEM keeps the old.
 */
DG_API dg_status dg_call_cache(dg_call *call, size_t bytes, void **cache);

/** Keeps the input's topology, and gives an array, owned by the call, in which to write every new position. */
DG_API dg_status dg_call_deform(dg_call *call, dg_vec3 **positions);

/**
 * Gives the arrays, owned by the call, for a new mesh. If its faces come out as they did last time, the topology keeps
 * its version. DG_ELIMIT: a count is past the scene's geometry limit.
 */
DG_API dg_status dg_call_build(dg_call *call, dg_mesh_builder *builder);

/**
 * Gives the result's mesh an attribute, or replaces the one of that name, and gives its values to fill: zeros, owned by
 * the call. Call it after dg_call_deform or dg_call_build, and after filling the faces. DG_EINVAL: no name, an unknown
 * type, a domain that a mesh lacks, or malformed faces. DG_ENOMEM.
 */
DG_API dg_status dg_call_add_attribute(dg_call *call, const char *name, uint32_t domain, uint32_t type, void **values);

/**
 * Replaces the result's instances. Each of `objects`, which is declared with dg_reads_mesh, is placed with all that it
 * instances by its entry of `matrices`, in the space of the modifier's object. None stands for the input's mesh; an
 * object that dg_call_get_mesh cannot read is left out. The arrays are copied. DG_EINVAL: a matrix is not finite.
 * DG_ELIMIT: the instances are past the geometry limit.
 */
DG_API dg_status dg_call_instance(dg_call *call, uint32_t count, const dg_item *objects, const dg_matrix *matrices);

#ifdef __cplusplus
}
#endif

#endif
