/* SHRINKWRAP: moves vertices onto the mesh of another object. */
#include "types/modifiers/deform.h"

enum { NEAREST_SURFACEPOINT, NEAREST_VERTEX, PROJECT };
enum { ON_SURFACE, INSIDE, OUTSIDE, OUTSIDE_SURFACE };
enum { CULL_NONE, CULL_FRONT, CULL_BACK };

typedef struct settings {
    dg_item target;
    int32_t wrap_method, wrap_mode, cull_face;
    float offset, project_limit;
    bool use_project_x, use_project_y, use_project_z, use_negative_direction, use_positive_direction, use_invert_cull,
        use_custom_normals;
} settings;

static const settings defaults = {.wrap_method = NEAREST_SURFACEPOINT, .use_positive_direction = true};

static const dg_property_info properties[] = {
    DG__PROPERTY(settings, target, DG_REFERENCE, .options = DG__OPTIONS("objects")),
    DG__PROPERTY(settings, wrap_method, DG_ENUM,
                 .options = DG__OPTIONS("NEAREST_SURFACEPOINT", "NEAREST_VERTEX", "PROJECT")),
    DG__PROPERTY(settings, offset, DG_FLOAT),
    DG__PROPERTY(settings, use_project_x, DG_BOOL),
    DG__PROPERTY(settings, use_project_y, DG_BOOL),
    DG__PROPERTY(settings, use_project_z, DG_BOOL),
    DG__PROPERTY(settings, use_negative_direction, DG_BOOL),
    DG__PROPERTY(settings, use_positive_direction, DG_BOOL),
    DG__PROPERTY(settings, project_limit, DG_FLOAT, DG__NOT_NEGATIVE),
    DG__PROPERTY(settings, cull_face, DG_ENUM, .options = DG__OPTIONS("OFF", "FRONT", "BACK")),
    DG__PROPERTY(settings, use_invert_cull, DG_BOOL),
    DG__PROPERTY(settings, wrap_mode, DG_ENUM,
                 .options = DG__OPTIONS("ON_SURFACE", "INSIDE", "OUTSIDE", "OUTSIDE_SURFACE")),
    DG__PROPERTY(settings, use_custom_normals, DG_BOOL),
    {0},
};

typedef struct wrapping {
    const settings *wrap;
    const dg_bvh *tree;
    dg_matrix to_target, from_target;
    dg_vec3 axis; /* to project along, if the pass has no normals */
    dg__deform_kernel approach;
} wrapping;

static uint32_t tree_kind(const settings *wrap)
{
    return wrap->wrap_method == NEAREST_VERTEX ? DG_BVH_VERTICES : DG_BVH_FACES;
}

static void declare(void *user, const void *data, dg_reads *reads)
{
    (void)user;
    const settings *wrap = data;
    dg__reads_relative_matrix(reads, wrap->target);
    dg_reads_bvh(reads, wrap->target, tree_kind(wrap));
}

/* Back from the hit towards `point`; or, where that is too close to tell a direction, along the normal. */
static dg_vec3 stand_off(const dg_hit *hit, dg_vec3 point, const settings *wrap)
{
    dg_vec3 away = dg__subtract(point, hit->point);
    float noise = 4 * FLT_EPSILON * DG__MAX(dg__length(point), 1), distance = dg__length(away), offset = wrap->offset;
    dg_vec3 direction = distance > noise ? dg__normalize(away) : hit->normal;
    if (wrap->wrap_mode != ON_SURFACE && wrap->wrap_method != NEAREST_VERTEX) {
        /* The other modes choose a side, and two of them leave a point alone that is far enough on it. */
        float side = (dg__dot(direction, hit->normal) < 0) == (wrap->wrap_mode == INSIDE) ? 1.0F : -1.0F;
        if (wrap->wrap_mode != OUTSIDE_SURFACE && side * distance >= offset)
            return point;
        offset *= side;
    }
    return dg__add(hit->point, dg__scale(direction, offset));
}

/* Distances, the offset among them, are in the target's space. */
static dg_vec3 nearest(const wrapping *job, dg_vec3 vertex)
{
    dg_vec3 point = dg__transform_point(&job->to_target, vertex);
    dg_hit hit = {0};
    if (!dg_bvh_nearest(job->tree, point, &hit))
        return vertex;
    return dg__transform_point(&job->from_target, stand_off(&hit, point, job->wrap));
}

/* A culled face stops the ray, and counts as a miss. */
static bool cast_ray(const wrapping *job, dg_vec3 origin, dg_vec3 direction, float reach, bool inverts_cull,
                     dg_hit *hit)
{
    return dg_bvh_cast(job->tree, origin, direction, reach, hit) && hit->distance < reach &&
           (job->wrap->cull_face == CULL_NONE ||
            (dg__dot(direction, hit->normal) < 0) != ((job->wrap->cull_face == CULL_FRONT) != inverts_cull));
}

/* Here the offset is in the space of the modifier's own object. */
static dg_vec3 project(const wrapping *job, dg_vec3 vertex, dg_vec3 axis)
{
    dg_vec3 origin = dg__transform_point(&job->to_target, vertex);
    dg_vec3 direction = dg__normalize(dg__transform_direction(&job->to_target, axis));
    dg_hit hit = {0}, behind = {0};
    bool is_hit = job->wrap->use_positive_direction && cast_ray(job, origin, direction, INFINITY, false, &hit);
    float reach = is_hit ? hit.distance : INFINITY;
    if (job->wrap->use_negative_direction &&
        cast_ray(job, origin, dg__scale(direction, -1), reach, job->wrap->use_invert_cull, &behind))
        hit = behind;
    else if (!is_hit)
        return vertex;
    hit.point = dg__transform_point(&job->from_target, hit.point);
    if (job->wrap->project_limit > 0 && dg__length(dg__subtract(hit.point, vertex)) > job->wrap->project_limit)
        return vertex;
    hit.normal = dg__normalize(dg__transform_direction(&job->from_target, hit.normal));
    return stand_off(&hit, vertex, job->wrap);
}

static dg_bounds wrap_vertices(const dg__deform_pass *pass, const void *data, uint32_t begin, uint32_t end)
{
    const wrapping *job = data;
    for (uint32_t i = begin; i < end; i++) {
        if (pass->weights != NULL && pass->weights[i] == 0)
            pass->to[i] = pass->from[i];
        else if (job->wrap->wrap_method == PROJECT)
            pass->to[i] = project(job, pass->from[i], pass->vectors != NULL ? pass->vectors[i] : job->axis);
        else
            pass->to[i] = nearest(job, pass->from[i]);
    }
    return job->approach(&(dg__deform_pass){pass->from, pass->to, pass->weights, pass->to}, &(dg_vec3){1, 1, 1}, begin,
                         end);
}

static dg_status run(void *user, const void *data, dg_call *call)
{
    (void)user;
    const settings *wrap = data;
    wrapping job = {.wrap = wrap,
                    .tree = dg_call_bvh(call, wrap->target, tree_kind(wrap)),
                    .axis = dg__on_axes(wrap->use_project_x, wrap->use_project_y, wrap->use_project_z, 1),
                    .approach = DG__DEFORM_KERNEL(call, dg__approach_vertices)};
    if (job.tree == NULL || !dg__matrix_to_object(call, wrap->target, &job.to_target))
        return DG_OK;
    job.from_target = dg__matrix_inverse(&job.to_target);
    bool needs_normals = wrap->wrap_method == PROJECT && dg__length(job.axis) == 0;
    if (needs_normals && wrap->use_custom_normals)
        return dg__deform_along_custom_normals(call, wrap_vertices, &job);
    return dg__deform(call, needs_normals, wrap_vertices, &job);
}

const dg__deformer dg__shrinkwrap_deformer = DG__DEFORMER("SHRINKWRAP", declare);
