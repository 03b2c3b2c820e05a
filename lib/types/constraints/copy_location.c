/* COPY_LOCATION: takes the target's place, axis by axis. It uses the public headers alone, as an application would. */
#include <depsgraph/constraint.h>

typedef struct settings {
    bool use[3], invert[3], use_offset;
} settings;

#define FLAG(text, member)                                                                                             \
    {                                                                                                                  \
        .name = (text), .type = DG_BOOL, .offset = offsetof(settings, member)                                          \
    }

static const dg_property_info properties[] = {
    FLAG("use_x", use[0]),          FLAG("use_y", use[1]),
    FLAG("use_z", use[2]),          FLAG("invert_x", invert[0]),
    FLAG("invert_y", invert[1]),    FLAG("invert_z", invert[2]),
    FLAG("use_offset", use_offset), {0},
};

static dg_status run(void *user, const dg_constraint_batch *batch)
{
    (void)user;
    for (uint32_t i = 0; i < batch->count; i++) {
        const settings *s = batch->settings[i];
        for (int axis = 0; axis < 3; axis++) {
            float *own = &batch->owners[i].rows[axis][3], copied = batch->targets[i].rows[axis][3];
            if (s->invert[axis])
                copied = -copied;
            if (s->use[axis])
                *own = s->use_offset ? *own + copied : copied;
        }
    }
    return DG_OK;
}

dg_status dg__add_copy_location(dg_scene *scene)
{
    const dg_type_info info = {.size = sizeof info,
                               .flags = DG_CONSTRAINT_TARGETED,
                               .name = "COPY_LOCATION",
                               .settings_size = sizeof(settings),
                               .defaults = &(const settings){.use = {true, true, true}},
                               .properties = properties,
                               .cost_ns = 25};
    return dg_scene_add_constraint_type(scene, &info, run);
}
