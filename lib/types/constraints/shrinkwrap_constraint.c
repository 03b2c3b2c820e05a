/* SHRINKWRAP: moves the owner onto the target's mesh. */
#include "eval/surface.h"
#include "types/constraints/types.h"

#include <float.h>

enum { NEAREST_SURFACE, PROJECT, NEAREST_VERTEX };

typedef struct settings {
    int32_t shrinkwrap_type, project_axis, project_axis_space;
    float distance;
    bool use_project_opposite;
} settings;

static const settings defaults = {.project_axis = 2, .project_axis_space = DG__LOCAL_SPACE};

static const dg_property_info properties[] = {
    DG__PROPERTY(settings, shrinkwrap_type, DG_ENUM,
                 .options = DG__OPTIONS("NEAREST_SURFACE", "PROJECT", "NEAREST_VERTEX")),
    DG__PROPERTY(settings, distance, DG_FLOAT, .max = FLT_MAX),
    DG__PROPERTY(settings, project_axis, DG_ENUM,
                 .options = DG__OPTIONS("POS_X", "POS_Y", "POS_Z", "NEG_X", "NEG_Y", "NEG_Z")),
    DG__PROPERTY(settings, project_axis_space, DG_ENUM, .options = dg__space_names),
    DG__PROPERTY(settings, use_project_opposite, DG_BOOL),
    {0},
};

static uint32_t tree_kind(const settings *s)
{
    return s->shrinkwrap_type == NEAREST_VERTEX ? DG_BVH_VERTICES : DG_BVH_FACES;
}

static void build_relations(dg_reads *reads, uint32_t reasons)
{
    (void)reasons;
    const settings *s = dg__own_settings(reads->evaluated->entry.type, reads->evaluated->settings);
    dg_item target = dg__constraint_settings_of(reads->evaluated)->target;
    dg__evaluated *owner = dg__evaluated_owner(reads->eval, reads->evaluated);
    dg_reads_matrix(reads, target);
    dg_reads_bvh(reads, target, tree_kind(s));
    if (s->shrinkwrap_type != PROJECT || s->project_axis_space == DG__LOCAL_SPACE)
        return;
    dg__evaluated_class(owner)->spaces->declare_owner(reads, owner, DG__LOCAL_SPACE);
    dg__evaluated_class(owner)->spaces->declare_owner(reads, owner, s->project_axis_space);
}

/* The axis in the owner's own space. As in Blender, it is only brought as far as the local space. */
static dg_vec3 ray_axis(const settings *s, const dg_call *call)
{
    const dg__evaluated *owner = dg__evaluated_owner(call->eval, call->evaluated);
    const dg__spaces *spaces = dg__evaluated_class(owner)->spaces;
    dg_vec3 axis = dg__scale(dg__column(&dg__identity, s->project_axis % 3), dg__axis_sign(s->project_axis));
    dg_matrix frame = dg__identity;
    if (s->project_axis_space == DG__LOCAL_SPACE)
        return axis;
    if (owner->entry.object != 0 && dg__object_parent(call->eval, owner) == 0) {
        frame = dg__extras_of(owner)->base;
    } else {
        spaces->from_space(call->eval, owner, DG__LOCAL_SPACE, &frame);
        spaces->to_space(call->eval, owner, s->project_axis_space, &frame);
    }
    frame = dg__matrix_inverse(&frame);
    return dg__normalize(dg__transform_direction(&frame, axis));
}

/* `distance` is measured in the owner's space. */
static void project(const settings *s, dg__solving at, const dg_bvh *tree, const dg_matrix *to_target)
{
    dg_vec3 step = dg__transform_direction(at.owner, ray_axis(s, at.call)), place = dg__column(at.owner, 3);
    dg_vec3 origin = dg__transform_point(to_target, place), ray = dg__transform_direction(to_target, step);
    dg_vec3 direction = dg__normalize(ray);
    dg_hit ahead = {0}, behind = {0};
    if (dg__dot(direction, direction) == 0)
        return;
    bool is_ahead = dg_bvh_cast(tree, origin, direction, FLT_MAX, &ahead);
    float reach = is_ahead ? ahead.distance : FLT_MAX, steps;
    if (s->use_project_opposite && dg_bvh_cast(tree, origin, dg__scale(direction, -1), reach, &behind) &&
        behind.distance < reach)
        steps = s->distance - behind.distance / dg__length(ray);
    else if (is_ahead)
        steps = ahead.distance / dg__length(ray) - s->distance;
    else
        return;
    dg__set_column(at.owner, 3, dg__add(place, dg__scale(step, steps)));
}

static void solve(const settings *s, dg__solving at)
{
    dg_item target = dg_call_target(at.call);
    const dg_matrix *world = dg_call_matrix(at.call, target);
    const dg_bvh *tree = dg_call_bvh(at.call, target, tree_kind(s));
    if (world == NULL || tree == NULL)
        return;
    dg_matrix to_target = dg__matrix_inverse(world);
    dg_vec3 place = dg__transform_point(&to_target, dg__column(at.owner, 3));
    dg_hit hit = {0};
    if (s->shrinkwrap_type == PROJECT) {
        project(s, at, tree, &to_target);
    } else if (dg_bvh_nearest(tree, place, &hit)) {
        dg_vec3 away = hit.distance > 1e-6F ? dg__normalize(dg__subtract(place, hit.point)) : hit.normal;
        dg__set_column(at.owner, 3, dg__transform_point(world, dg__add(hit.point, dg__scale(away, s->distance))));
    }
}

DG__CONSTRAINT_KERNEL(run, solve)

const dg__constraint_type dg__shrinkwrap_constraint = {
    .info = DG__CONSTRAINT_INFO("SHRINKWRAP", DG_CONSTRAINT_TARGETED, 1000),
    .kernel = run,
    .hooks = &(const dg__constraint_hooks){.build_relations = build_relations}};
