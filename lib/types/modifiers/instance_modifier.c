/* INSTANCE: the mesh gives way to instances of it, one for each of a list of matrices. */
#include "types/modifiers/modifier.h"

typedef struct instance_settings {
    const dg_matrix *matrices;
} instance_settings;

static const dg_property_info properties[] = {
    DG__PROPERTY(instance_settings, matrices, DG_FLOAT, .width = sizeof(dg_matrix) / sizeof(float),
                 .flags = DG_PROPERTY_ARRAY),
    {0},
};

static dg_status place_instances(void *user, const void *settings, dg_call *call)
{
    (void)user;
    const dg_matrix *matrices = ((const instance_settings *)settings)->matrices;
    uint32_t count = (uint32_t)(dg_array_bytes(matrices) / sizeof *matrices);
    dg_mesh_builder nothing = {.size = sizeof nothing};
    void *sources;
    /* The cache stays all zeros, and a source of none stands for the input. */
    DG__TRY(dg_call_cache(call, count * sizeof(dg_item), &sources));
    DG__TRY(dg_call_instance(call, count, sources, matrices));
    DG__TRY(dg_call_build(call, &nothing));
    nothing.face_starts[0] = 0;
    return DG_OK;
}

dg_status dg__add_instance_modifier(dg_scene *scene)
{
    const dg_type_info info = {.size = sizeof info,
                               .name = "INSTANCE",
                               .settings_size = sizeof(instance_settings),
                               .property_size = sizeof(dg_property_info),
                               .properties = properties};
    return dg_scene_add_modifier_type(scene, &info, place_instances);
}
