/* Meshes on the evaluating side. */
#ifndef DG_EVAL_MESH_H
#define DG_EVAL_MESH_H

#include "eval/call.h"
#include "geometry/influences.h"
#include "geometry/morph.h"

/* Every member is a buffer, or NULL if empty. */
typedef struct dg__mesh_settings {
    const dg_vec3 *positions;
    const uint32_t *face_starts, *corners;
    const float *uvs;
    const int32_t *material_indices;
    const bool *smooth;
    const int32_t *joint_indices;
    const float *joint_weights;
} dg__mesh_settings;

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

typedef struct dg__group_settings {
    const float *weights;
} dg__group_settings;

/* A vertex group; and a material slot, of a mesh or an object, whose settings are a dg_item. */
extern const dg__class dg__group_class, dg__slot_class;

extern const dg__kernel dg__rest_mesh_kernel;

dg_status dg__mesh_build_relations(dg__eval *eval, dg__evaluated *mesh, uint32_t reasons);
dg_status dg__mesh_run(dg_call *call, bool *changed);
void dg__mesh_release(dg__eval *eval, dg__evaluated *mesh);

/* What an object's stack starts from: a dg__geometry, or none if `data` is NULL or no mesh. */
dg__source dg__mesh_source(const dg__evaluated *data);

/* The owner's slots laid over `under`, which shows through empty ones: a new buffer, or NULL if it has no slots. */
dg_status dg__gather_materials(const dg__eval *eval, const dg__evaluated *owner, const dg_material *under,
                               const dg_material **materials);

#endif
