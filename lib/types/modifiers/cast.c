/* CAST: moves vertices towards a sphere, a cylinder or a box, along the line from its centre. */
#include "types/modifiers/deform.h"

typedef struct settings {
    int32_t cast_type;
    float factor, radius, size;
    bool use_x, use_y, use_z, use_radius_as_size;
    dg_item object;
} settings;

static const settings defaults = {
    .factor = 0.5F, .use_x = true, .use_y = true, .use_z = true, .use_radius_as_size = true};

static const dg_property_info properties[] = {
    DG__PROPERTY(settings, cast_type, DG_ENUM, .options = DG__OPTIONS("SPHERE", "CYLINDER", "CUBOID")),
    DG__PROPERTY(settings, factor, DG_FLOAT),
    DG__PROPERTY(settings, use_x, DG_BOOL),
    DG__PROPERTY(settings, use_y, DG_BOOL),
    DG__PROPERTY(settings, use_z, DG_BOOL),
    DG__PROPERTY(settings, use_radius_as_size, DG_BOOL),
    DG__PROPERTY(settings, radius, DG_FLOAT, DG__NOT_NEGATIVE),
    DG__PROPERTY(settings, size, DG_FLOAT, DG__NOT_NEGATIVE),
    DG__PROPERTY(settings, object, DG_REFERENCE, .options = DG__OPTIONS("objects")),
    {0},
};

static float mean_distance(const dg_mesh_view *mesh, dg_vec3 centre)
{
    double sum = 0;
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        sum += dg__length(dg__subtract(mesh->positions[i], centre));
    return (float)(sum / DG__MAX(mesh->vertex_count, 1U));
}

/* As in Blender, the box also reaches as far from its centre as that is from the origin. */
static float half_width(float low, float high, float centre)
{
    return fmaxf(fmaxf(fabsf(low - centre), fabsf(high - centre)), fabsf(centre));
}

static dg_vec3 size_of_shape(const settings *cast, dg_call *call, dg_vec3 centre)
{
    float size = cast->use_radius_as_size ? cast->radius : cast->size;
    if (size == 0 && cast->cast_type == DG__CAST_CUBOID) {
        dg_bounds box = dg__deform_input_bounds(call, NULL);
        return (dg_vec3){half_width(box.min.x, box.max.x, centre.x), half_width(box.min.y, box.max.y, centre.y),
                         half_width(box.min.z, box.max.z, centre.z)};
    }
    if (size == 0)
        size = mean_distance(dg_call_input(call), centre);
    return (dg_vec3){size, size, size};
}

static dg_status run(void *user, const void *data, dg_call *call)
{
    (void)user;
    const settings *cast = data;
    dg__cast_job job = {.shape = cast->cast_type,
                        .factors = dg__on_axes(cast->use_x, cast->use_y,
                                               cast->use_z && cast->cast_type != DG__CAST_CYLINDER, cast->factor),
                        .reach = cast->radius > FLT_EPSILON ? cast->radius : INFINITY};
    dg_matrix control;
    if (dg__matrix_from_object(call, cast->object, &control))
        job.centre = dg__column(&control, 3);
    job.size = size_of_shape(cast, call, job.centre);
    return dg__deform(call, false, DG__DEFORM_KERNEL(call, dg__cast_vertices), &job);
}

const dg__deformer dg__cast_deformer = DG__DEFORMER("CAST", dg__declare_control_objects);
