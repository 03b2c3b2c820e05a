/* INSTANCE: the mesh gives way to instances of it, one for each of a list of matrices. */
#include "eval/attributes.h"
#include "scene/objects.h"
#include "types/modifiers/modifier.h"

typedef struct instance_settings {
    const dg_matrix *matrices;
} instance_settings;

static const dg_property_info properties[] = {
    DG__PROPERTY(instance_settings, matrices, DG_FLOAT, .width = sizeof(dg_matrix) / sizeof(float),
                 .flags = DG_PROPERTY_ARRAY),
    {0},
};

/* The new list has an instance for each matrix, and no attributes yet. */
static dg_status add_attributes(dg_call *call, uint32_t count)
{
    const dg__modifier_run *run = dg__modifier_run_of(call);
    uint32_t most = dg__count_children(call->eval, call->evaluated, &dg__attribute_class);
    if (most == 0 || count == 0)
        return DG_OK;
    dg_attributes *set = dg__attributes_new(&run->context, most);
    dg_status status = set != NULL ? DG_OK : DG_ENOMEM;
    DG__EACH_EVALUATED (child, call->eval, call->evaluated, NULL)
        if (status == DG_OK && dg__evaluated_class(child) == &dg__attribute_class)
            status = dg__attributes_add(set, dg__authored_attribute(&run->context, child, DG_DOMAIN_INSTANCE, count));
    return dg__attributes_end(set, dg__instance_attributes_holder(run->instances), status);
}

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
    return add_attributes(call, count);
}

dg_status dg__add_instance_modifier(dg_scene *scene)
{
    const dg_type_info info = {.size = sizeof info,
                               .name = "INSTANCE",
                               .settings_size = sizeof(instance_settings),
                               .property_size = sizeof(dg_property_info),
                               .properties = properties};
    static const dg__modifier_hooks hooks = {.edited = dg__fit_attributes};
    static const dg__list attributes = DG__ATTRIBUTE_LIST(dg__modifier_class, "INSTANCE");
    DG__TRY(dg__add_modifier_type(scene, &info, place_instances, &hooks));
    dg__yield_type_name(scene);
    return dg__scene_add_list(scene, &attributes);
}
