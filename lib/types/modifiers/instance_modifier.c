/* INSTANCE: an instance for each of a list of matrices, of the input's mesh or of another object. */
#include "eval/attributes.h"
#include "scene/objects.h"
#include "types/modifiers/modifier.h"

enum { INPUT, OBJECT };

typedef struct instance_settings {
    const dg_matrix *matrices;
    dg_item object;
    int32_t source;
} instance_settings;

static const dg_property_info properties[] = {
    DG__PROPERTY(instance_settings, matrices, DG_FLOAT, .width = sizeof(dg_matrix) / sizeof(float),
                 .flags = DG_PROPERTY_ARRAY),
    DG__PROPERTY(instance_settings, source, DG_ENUM, .options = DG__OPTIONS("INPUT", "OBJECT")),
    DG__PROPERTY(instance_settings, object, DG_REFERENCE, .options = DG__OPTIONS("objects")),
    {0},
};

static void declare(void *user, const void *settings, dg_reads *reads)
{
    (void)user;
    const instance_settings *own = settings;
    if (own->source == OBJECT)
        dg_reads_mesh(reads, own->object);
}

/* Puts the modifier's attributes, with a value for each matrix, in the empty `holder`. */
static dg_status make_attributes(dg_call *call, uint32_t count, const dg_attributes **holder)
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
    return dg__attributes_end(set, holder, status);
}

/* Keeps the input, and adds to its instances. */
static dg_status add_instances_of_object(dg_call *call, const instance_settings *own, uint32_t count)
{
    const dg__geometry *geometry = dg__call_geometry(call, own->object);
    if (count == 0 || dg__evaluated_of(call->eval, own->object) == NULL)
        return DG_OK;
    static const dg__geometry nothing = {0};
    geometry = geometry != NULL ? geometry : &nothing;
    const dg__instance *earlier = dg__modifier_run_of(call)->input.instances;
    dg_object source = dg_item_object(own->object);
    uint64_t each = dg__placed_count(geometry, source);
    dg__placer placer;
    const dg_attributes *attributes = NULL;
    DG__TRY(dg__placer_begin(call, DG__BUFFER_COUNT(earlier) + each * count, &placer));
    DG__TRY(make_attributes(call, count, &attributes));
    dg__place_range(&placer, NULL, earlier, 0, DG__BUFFER_COUNT(earlier));
    for (uint32_t i = 0; i < count; i++) {
        dg__place_attributes(&placer, attributes, i, (uint32_t)each, true);
        dg__place_geometry(&placer, &own->matrices[i], source, geometry);
    }
    dg_status status = dg__placer_end(&placer);
    dg__buffer_release(attributes);
    return status;
}

static dg_status place_instances(void *user, const void *settings, dg_call *call)
{
    (void)user;
    const instance_settings *own = settings;
    uint32_t count = (uint32_t)(dg_array_bytes(own->matrices) / sizeof *own->matrices);
    if (own->source == OBJECT)
        return add_instances_of_object(call, own, count);
    dg_mesh_builder nothing = {.size = sizeof nothing};
    void *sources;
    /* The cache stays all zeros, and a source of none stands for the input. */
    DG__TRY(dg_call_cache(call, count * sizeof(dg_item), &sources));
    DG__TRY(dg_call_instance(call, count, sources, own->matrices));
    DG__TRY(dg_call_build(call, &nothing));
    nothing.face_starts[0] = 0;
    const dg__instance *made = dg__modifier_run_of(call)->instances;
    return made != NULL ? make_attributes(call, count, dg__instance_attributes_holder(made)) : DG_OK;
}

dg_status dg__add_instance_modifier(dg_scene *scene)
{
    const dg_type_info info = {.size = sizeof info,
                               .name = "INSTANCE",
                               .settings_size = sizeof(instance_settings),
                               .property_size = sizeof(dg_property_info),
                               .properties = properties,
                               .declare = declare};
    static const dg__modifier_hooks hooks = {.edited = dg__fit_attributes};
    static const dg__list attributes = DG__ATTRIBUTE_LIST(dg__modifier_class, "INSTANCE");
    DG__TRY(dg__add_modifier_type(scene, &info, place_instances, &hooks));
    dg__yield_type_name(scene);
    return dg__scene_add_list(scene, &attributes);
}
