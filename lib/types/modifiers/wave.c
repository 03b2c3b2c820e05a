/* WAVE: a bell-shaped ripple that travels out from a start position. */
#include "types/modifiers/deform.h"

typedef struct settings {
    bool use_x, use_y, use_cyclic, use_normal, use_normal_x, use_normal_y, use_normal_z, use_custom_normals;
    float height, width, narrowness, speed, damping_time, time_offset, lifetime, falloff_radius;
    float start_position_x, start_position_y;
    dg_item start_position_object;
} settings;

static const settings defaults = {.use_x = true,
                                  .use_y = true,
                                  .use_cyclic = true,
                                  .use_normal_x = true,
                                  .use_normal_y = true,
                                  .use_normal_z = true,
                                  .height = 0.5F,
                                  .width = 1.5F,
                                  .narrowness = 1.5F,
                                  .speed = 0.25F,
                                  .damping_time = 10};

static const dg_property_info properties[] = {
    DG__PROPERTY(settings, use_x, DG_BOOL),
    DG__PROPERTY(settings, use_y, DG_BOOL),
    DG__PROPERTY(settings, use_cyclic, DG_BOOL),
    DG__PROPERTY(settings, use_normal, DG_BOOL),
    DG__PROPERTY(settings, use_normal_x, DG_BOOL),
    DG__PROPERTY(settings, use_normal_y, DG_BOOL),
    DG__PROPERTY(settings, use_normal_z, DG_BOOL),
    DG__PROPERTY(settings, use_custom_normals, DG_BOOL),
    DG__PROPERTY(settings, height, DG_FLOAT),
    DG__PROPERTY(settings, width, DG_FLOAT, DG__NOT_NEGATIVE),
    DG__PROPERTY(settings, narrowness, DG_FLOAT, DG__NOT_NEGATIVE),
    DG__PROPERTY(settings, speed, DG_FLOAT),
    DG__PROPERTY(settings, damping_time, DG_FLOAT),
    DG__PROPERTY(settings, time_offset, DG_FLOAT),
    DG__PROPERTY(settings, lifetime, DG_FLOAT),
    DG__PROPERTY(settings, falloff_radius, DG_FLOAT, DG__NOT_NEGATIVE),
    DG__PROPERTY(settings, start_position_x, DG_FLOAT),
    DG__PROPERTY(settings, start_position_y, DG_FLOAT),
    DG__PROPERTY(settings, start_position_object, DG_REFERENCE, .options = DG__OPTIONS("objects")),
    {0},
};

static void declare(void *user, const void *data, dg_reads *reads)
{
    dg_reads_time(reads);
    dg__declare_control_objects(user, data, reads);
}

/* Past its lifetime, the wave dies away over the damping time. */
static float height_at(const settings *wave, double age)
{
    float overdue = (float)(age - wave->lifetime),
          damping = wave->damping_time != 0 ? wave->damping_time : defaults.damping_time;
    if (wave->lifetime == 0 || overdue <= 0)
        return wave->height;
    return overdue > damping ? 0 : wave->height * (1 - sqrtf(overdue / damping));
}

static dg_status run(void *user, const void *data, dg_call *call)
{
    (void)user;
    const settings *wave = data;
    double age = dg_call_frame(call) - wave->time_offset, travelled = age * wave->speed;
    float height = height_at(wave, age);
    float edge = wave->width * wave->narrowness;
    if (height == 0)
        return DG_OK;
    dg__wave_job job = {.start_x = wave->start_position_x,
                        .start_y = wave->start_position_y,
                        .use_x = wave->use_x,
                        .use_y = wave->use_y,
                        .is_cyclic = wave->use_cyclic,
                        .travelled = (float)travelled,
                        .last_crest = (float)(wave->use_cyclic ? fmod(travelled, 2.0 * wave->width) : travelled),
                        .width = wave->width,
                        .narrowness = wave->narrowness,
                        .rim = expf(-edge * edge),
                        .fading = wave->falloff_radius != 0 ? 1 / wave->falloff_radius : 0,
                        .crest = {0, 0, height}};
    if (wave->use_normal)
        job.crest = dg__on_axes(wave->use_normal_x, wave->use_normal_y, wave->use_normal_z, height);
    dg_matrix start;
    if (dg__matrix_from_object(call, wave->start_position_object, &start)) {
        job.start_x = start.rows[0][3];
        job.start_y = start.rows[1][3];
    }
    if (wave->use_normal && wave->use_custom_normals)
        return dg__deform_along_custom_normals(call, DG__DEFORM_KERNEL(call, dg__wave_vertices), &job);
    return dg__deform(call, wave->use_normal, DG__DEFORM_KERNEL(call, dg__wave_vertices), &job);
}

const dg__deformer dg__wave_deformer = DG__DEFORMER("WAVE", declare);
