/* SIMPLE_DEFORM: twists, bends, tapers or stretches a mesh along an axis. */
#include "types/modifiers/deform.h"

typedef struct settings {
    int32_t deform_method, deform_axis;
    float angle, limits[2];
    bool lock_x, lock_y, lock_z;
    dg_item origin;
} settings;

static const settings defaults = {.angle = DG__PI / 4, .limits = {0, 1}};

static const dg_property_info properties[] = {
    DG__PROPERTY(settings, deform_method, DG_ENUM, .options = DG__OPTIONS("TWIST", "BEND", "TAPER", "STRETCH")),
    DG__PROPERTY(settings, deform_axis, DG_ENUM, .options = DG__OPTIONS("X", "Y", "Z")),
    DG__PROPERTY(settings, angle, DG_FLOAT),
    {.name = "factor", .type = DG_FLOAT, .offset = offsetof(settings, angle), .flags = DG_PROPERTY_ALIAS},
    DG__PROPERTY(settings, origin, DG_REFERENCE, .options = DG__OPTIONS("objects")),
    DG__PROPERTY(settings, limits, DG_FLOAT, .width = 2, .min = 0, .max = 1),
    DG__PROPERTY(settings, lock_x, DG_BOOL),
    DG__PROPERTY(settings, lock_y, DG_BOOL),
    DG__PROPERTY(settings, lock_z, DG_BOOL),
    {0},
};

static void choose_axes(const settings *deform, dg__simple_deform_job *job)
{
    /* For a bend about each axis: the one that it curls towards, its own, and the one that it curls. */
    static const int bend_axes[3][3] = {{1, 0, 2}, {0, 1, 2}, {1, 2, 0}};
    const bool locks[3] = {deform->lock_x, deform->lock_y, deform->lock_z};
    for (int i = 0; i < 3; i++)
        job->axes[i] = job->method == DG__BEND ? bend_axes[deform->deform_axis][i] : (deform->deform_axis + 1 + i) % 3;
    for (int i = 0; i < 2; i++)
        job->is_locked[i] = job->method != DG__BEND && locks[job->axes[i]];
}

static dg_status run(void *user, const void *data, dg_call *call)
{
    (void)user;
    const settings *deform = data;
    dg__simple_deform_job job = {.method = deform->deform_method};
    choose_axes(deform, &job);
    job.has_origin = dg__matrix_to_object(call, deform->origin, &job.to_origin);
    if (job.has_origin)
        job.from_origin = dg__matrix_inverse(&job.to_origin);
    dg_bounds box = dg__deform_input_bounds(call, job.has_origin ? &job.to_origin : NULL);
    float start = dg__component(box.min, job.axes[2]), length = dg__component(box.max, job.axes[2]) - start;
    job.low = start + length * DG__MIN(deform->limits[0], deform->limits[1]);
    job.high = start + length * deform->limits[1];
    job.rate = deform->angle / DG__MAX(job.high - job.low, FLT_EPSILON);
    if (job.rate == 0)
        return DG_OK;
    return dg__deform(call, false, DG__DEFORM_KERNEL(call, dg__simple_deform_vertices), &job);
}

const dg__deformer dg__simple_deform_deformer = DG__DEFORMER("SIMPLE_DEFORM", dg__declare_control_objects);
