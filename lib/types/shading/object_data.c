/* Shows an object's camera or light to readers, with what curves, clips and drivers have written to it. */
#include "types/shading/object_data.h"

#include "eval/object.h"
#include "scene/scene.h"

/* NULL unless the object's data is a camera or a light. */
static const dg__evaluated *data_of(const dg__eval *eval, const dg__evaluated *object)
{
    const dg__evaluated *data = dg__evaluated_of(eval, ((const dg__object_settings *)object->settings)->data);
    const dg__list *list = data != NULL ? data->entry.list : NULL;
    return list == &dg__cameras_list || list == &dg__lights_list ? data : NULL;
}

/* Takes over `shown`. A camera that gives way to a light is a change of both. */
static void show(dg__eval *eval, const dg__evaluated *object, const dg__shown_data *shown)
{
    uint32_t changes = dg__data_change(dg__extras_of(object)->shown[DG__DATA_EXTENSION]) | dg__data_change(shown);
    dg__object_show(eval, object, DG__DATA_EXTENSION, shown, changes);
}

static dg_status run(dg_call *call, bool *changed)
{
    const dg__evaluated *data = data_of(call->eval, call->evaluated);
    size_t bytes = dg__evaluated_class(data)->settings_size;
    dg__shown_data *made = dg__buffer_new(call->eval->heap, sizeof *made + bytes);
    if (made == NULL)
        return DG_ENOMEM;
    made->change = data->entry.list == &dg__cameras_list ? DG_CHANGE_CAMERA : DG_CHANGE_LIGHT;
    memcpy(made->settings, data->settings, bytes);
    if ((*changed = !dg__buffer_equal(dg__extras_of(call->evaluated)->shown[DG__DATA_EXTENSION], made)))
        show(call->eval, call->evaluated, made);
    else
        dg__buffer_release(made);
    return DG_OK;
}

static const dg__kernel data_kernel = {
    .name = "camera or light", .tally = DG__TALLY_MATERIALS, .slots_are_objects = true, .cost_ns = 50, .run = run};

static void release(dg__eval *eval, dg__evaluated *object)
{
    uint32_t *node = dg__extras_of(object)->extensions[DG__DATA_EXTENSION];
    if (node == NULL)
        return;
    dg__eval_drop_node(eval, node);
    show(eval, object, NULL);
}

static dg_status build_relations(dg__eval *eval, dg__evaluated *object, uint32_t reasons)
{
    (void)reasons;
    const dg__evaluated *data = data_of(eval, object);
    if (data == NULL) {
        release(eval, object);
        return DG_OK;
    }
    DG__TRY(dg__watch(eval, object, data));
    DG__TRY(dg__object_provide_extras(eval, object));
    void **held = &dg__extras_of(object)->extensions[DG__DATA_EXTENSION];
    if (*held == NULL)
        DG__TRY(dg__buffer_replace(eval->heap, held, NULL, sizeof(uint32_t)));
    uint32_t *node = *held;
    DG__TRY(dg__eval_ensure_node(eval, &data_kernel, object->entry.object, node));
    dg__node_set_wanted(eval->graph, *node, dg__object_is_wanted(dg__object_flags(eval, object)));
    dg__node_tag(eval->graph, *node);
    dg_reads reads = dg__reads_begin(eval, object);
    dg__reads_channels(&reads, data);
    return dg__reads_end(&reads, *node);
}

dg_status dg__add_cameras_and_lights(dg_scene *scene)
{
    static const dg__object_extension extension = {.build_relations = build_relations, .release = release};
    DG__TRY(dg__scene_add_list(scene, &dg__cameras_list));
    DG__TRY(dg__scene_add_list(scene, &dg__lights_list));
    scene->eval->extensions[DG__DATA_EXTENSION] = &extension;
    return dg__eval_add_kernel(scene->eval, &data_kernel);
}
