/* VERTEX_WEIGHT_PROXIMITY: weighs a group's members by their distance from another object. */
#include "types/modifiers/vertex_weights.h"

enum { OBJECT, GEOMETRY };
enum { GRAIN = 512 };

typedef struct settings {
    const char *vertex_group;
    dg__weight_falloff falloff;
    dg__weight_influence influence;
    dg_item target;
    int32_t proximity_mode;
    float min_dist, max_dist;
    bool proximity_geometry[DG__BVH_KINDS];
} settings;

static const settings defaults = {.influence.mask_constant = 1, .max_dist = 1, .proximity_geometry = {true}};

static const dg_property_info properties[] = {
    DG__PROPERTY(settings, vertex_group, DG_TEXT),
    DG__PROPERTY(settings, target, DG_REFERENCE, .options = DG__OPTIONS("objects")),
    DG__PROPERTY(settings, proximity_mode, DG_ENUM, .options = DG__OPTIONS("OBJECT", "GEOMETRY")),
    /* The options name the flags, which Blender gives as a set. */
    DG__PROPERTY(settings, proximity_geometry, DG_BOOL, .width = DG__BVH_KINDS,
                 .options = DG__OPTIONS("VERTEX", "EDGE", "FACE")),
    DG__PROPERTY(settings, min_dist, DG_FLOAT, DG__NOT_NEGATIVE),
    DG__PROPERTY(settings, max_dist, DG_FLOAT, DG__NOT_NEGATIVE),
    DG__FALLOFF_PROPERTIES,
    DG__INFLUENCE_PROPERTIES,
    {0},
};

static bool searches(const settings *self, uint32_t kind)
{
    return self->proximity_mode == GEOMETRY && self->proximity_geometry[kind];
}

static void declare(void *user, const void *data, dg_reads *reads)
{
    (void)user;
    const settings *self = data;
    dg__reads_relative_matrix(reads, self->target);
    for (uint32_t kind = 0; kind < DG__BVH_KINDS; kind++)
        if (searches(self, kind))
            dg_reads_bvh(reads, self->target, kind);
}

typedef struct job {
    const settings *self;
    const dg__weight_change *change;
    const dg_vec3 *positions;
    const dg_matrix *own;
    dg_vec3 target_origin;
    dg_matrix to_target;
    const dg_bvh *trees[DG__BVH_KINDS];
    bool has_tree;
} job;

/* To the target's origin it is measured in the world, and to its mesh in the target's space. */
static float distance_of(const job *work, dg_vec3 vertex)
{
    if (!work->has_tree) {
        dg_vec3 from = work->self->proximity_mode == OBJECT ? (dg_vec3){0, 0, 0} : vertex;
        return dg__length(dg__subtract(dg__transform_point(work->own, from), work->target_origin));
    }
    float least = FLT_MAX;
    for (uint32_t kind = 0; kind < DG__BVH_KINDS; kind++) {
        dg_hit hit = {0};
        if (dg_bvh_nearest(work->trees[kind], dg__transform_point(&work->to_target, vertex), &hit))
            least = fminf(least, hit.distance);
    }
    return least;
}

static void weigh_vertices(void *user, uint32_t begin, uint32_t end)
{
    const job *work = user;
    float low = work->self->min_dist, high = work->self->max_dist;
    for (uint32_t i = begin; i < end; i++) {
        if (!work->change->is_affected[i])
            continue;
        float distance = distance_of(work, work->positions[i]);
        float weight = low == high ? distance >= high : dg__clamp((distance - low) / (high - low), 0, 1);
        work->change->goals[i] = dg__weight_through_falloff(&work->self->falloff, weight);
    }
}

static dg_status run(void *user, const void *data, dg_call *call)
{
    (void)user;
    const settings *self = data;
    dg__weight_change change;
    job work = {self, &change, .positions = dg_call_input(call)->positions};
    if (!dg__matrix_to_object(call, self->target, &work.to_target))
        return DG_OK;
    DG__TRY(dg__weight_change_begin(call, self->vertex_group, 0, &change));
    if (change.group == NULL)
        return DG_OK;
    work.own = dg_call_own_matrix(call);
    work.target_origin = dg__column(dg_call_matrix(call, self->target), 3);
    for (uint32_t kind = 0; kind < DG__BVH_KINDS; kind++) {
        work.trees[kind] = searches(self, kind) ? dg_call_bvh(call, self->target, kind) : NULL;
        work.has_tree |= work.trees[kind] != NULL;
    }
    dg_call_parallel(call, change.count, GRAIN, weigh_vertices, &work);
    DG__TRY(dg__weight_change_blend(call, &self->influence, &change));
    return dg__weight_change_end(call, &change);
}

const dg__deformer dg__vertex_weight_proximity_modifier = DG__STAGE("VERTEX_WEIGHT_PROXIMITY", 0, declare);
