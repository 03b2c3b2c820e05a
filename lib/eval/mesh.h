/* Meshes, point clouds and curves on the evaluating side. */
#ifndef DG_EVAL_MESH_H
#define DG_EVAL_MESH_H

#include "eval/call.h"
#include "geometry/influences.h"
#include "geometry/morph.h"

enum { DG__BOTTOM_LEFT, DG__TOP_LEFT };

/* Every pointer is a buffer, or NULL if empty. */
typedef struct dg__mesh_settings {
    const dg_vec3 *positions;
    const uint32_t *face_starts, *corners;
    const float *uvs;
    const int32_t *material_indices;
    const bool *smooth;
    const int32_t *joint_indices;
    const float *joint_weights;
    const uint32_t *edges, *curve_sizes;
    int32_t uv_origin;
    uint32_t component; /* a DG_COMPONENT_ value, which the class's defaults give */
} dg__mesh_settings;

static inline uint32_t dg__authored_face_count(const dg__mesh_settings *mesh)
{
    return mesh->face_starts == NULL ? 0 : DG__BUFFER_COUNT(mesh->face_starts) - 1;
}

static inline uint64_t dg__listed_curve_points(const dg__mesh_settings *curves)
{
    uint64_t sum = 0;
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(curves->curve_sizes); i++)
        sum += curves->curve_sizes[i];
    return sum;
}

/* Points that the sizes leave over make one more curve. */
static inline uint32_t dg__authored_curve_count(const dg__mesh_settings *curves)
{
    return DG__BUFFER_COUNT(curves->curve_sizes) +
           (dg__listed_curve_points(curves) < DG__BUFFER_COUNT(curves->positions));
}

typedef struct dg__mesh_state {
    dg__geometry result;
    const dg__mesh *rest; /* before shape keys */
    uint32_t rest_node;   /* makes that, if there are any; otherwise the mesh's own node does */
    uint32_t key_count;
    /* The mesh's own node also counts as changed when one of the next two does. */
    const dg__morph_target *targets;  /* one a shape key */
    const dg__influences *influences; /* NULL unless its joint indices and weights fit */
    const void *packed_indices, *packed_weights;
    uint32_t first_user, shown_users; /* see mesh_users.h */
    bool is_untold;                   /* its last run failed, so its readers may have missed a change */
} dg__mesh_state;

/* A material slot, of an object or of its data, whose settings are a dg_item. */
extern const dg__class dg__slot_class;

extern const dg__kernel dg__rest_mesh_kernel;

dg_status dg__mesh_build_relations(dg__eval *eval, dg__evaluated *mesh, uint32_t reasons);
dg_status dg__mesh_run(dg_call *call, bool *changed);
void dg__mesh_release(dg__eval *eval, dg__evaluated *mesh);
void dg__mesh_state_release(dg__eval *eval, dg__mesh_state *state);

/* What an object's stack starts from: a dg__geometry, or none if `data` is NULL or has no geometry. */
dg__source dg__mesh_source(const dg__evaluated *data);

/* The owner's slots laid over `under`, which shows through empty ones: a new buffer, or NULL if it has no slots. */
dg_status dg__gather_materials(const dg__eval *eval, const dg__evaluated *owner, const dg_material *under,
                               const dg_material **materials);

#endif
