/* Gathers a material's own settings and its textures for snapshots. */
#include "types/shading/shading.h"

#include "scene/scene.h"

#include <float.h>

#define ROW(...) DG__PROPERTY(dg__material_settings, __VA_ARGS__)

const dg_property_info dg__material_properties[] = {
    /* In the order of the DG_ALPHA_ values. */
    ROW(blend_method, DG_ENUM, .options = DG__OPTIONS("OPAQUE", "CLIP", "BLEND")),
    ROW(alpha_threshold, DG_FLOAT, .max = FLT_MAX),
    ROW(use_backface_culling, DG_BOOL),
    ROW(use_unlit, DG_BOOL),
    ROW(emission_strength, DG_FLOAT, .max = FLT_MAX),
    ROW(extensions, DG_TEXT),
    {0},
};

const dg__material_settings dg__material_defaults = {.alpha_threshold = 0.5F, .emission_strength = 1};
const dg_shading_view dg__default_shading = {
    .flags = DG_SHADING_DOUBLE_SIDED, .alpha_cutoff = 0.5F, .emission_strength = 1};

/* Whether all of the settings but the revision are the defaults. */
static bool has_default_settings(const dg__evaluated *material)
{
    size_t start = offsetof(dg__material_settings, blend_method);
    return dg__same_bits((const char *)material->settings + start, (const char *)&dg__material_defaults + start,
                         sizeof dg__material_defaults - start);
}

static void finish_shading(void *data)
{
    const dg__shading *shading = data;
    dg__buffer_release(shading->view.extensions);
    for (uint32_t i = 0; i < shading->view.texture_count; i++)
        dg__buffer_release(shading->textures[i]);
}

/* Gives NULL for the default. */
static dg_status make_shading(dg__eval *eval, const dg__evaluated *material, dg__shading **shading)
{
    const dg__material_settings *settings = material->settings;
    size_t count = dg__count_children(eval, material, &dg__texture_class);
    *shading = NULL;
    if (count == 0 && has_default_settings(material))
        return DG_OK;
    dg__shading *made = dg__buffer_new_record(eval->heap, sizeof *made + count * sizeof(void *), finish_shading);
    if ((*shading = made) == NULL)
        return DG_ENOMEM;
    made->view.flags =
        (settings->use_backface_culling ? 0 : DG_SHADING_DOUBLE_SIDED) | (settings->use_unlit ? DG_SHADING_UNLIT : 0);
    made->view.alpha_mode = (uint32_t)settings->blend_method;
    made->view.alpha_cutoff = settings->alpha_threshold;
    made->view.emission_strength = settings->emission_strength;
    made->view.extensions = dg__buffer_retain(settings->extensions);
    DG__EACH_EVALUATED (child, eval, material, NULL)
        if (dg__evaluated_class(child) == &dg__texture_class)
            made->textures[made->view.texture_count++] = dg__buffer_retain(dg__texture_of(child));
    return DG_OK;
}

static dg_status run(dg_call *call, bool *changed)
{
    dg__shown_material *shown = dg__evaluated_state(call->evaluated);
    dg__shading *made;
    DG__TRY(make_shading(call->eval, call->evaluated, &made));
    if ((*changed = !dg__buffer_equal(shown->shading, made))) {
        dg__buffer_assign(&shown->shading, made);
        dg__results_note(&call->eval->results, DG__MATERIAL_TABLE, call->evaluated->index, DG_CHANGE_MATERIAL);
    }
    dg__buffer_release(made);
    return DG_OK;
}

static const dg__kernel shading_kernel = {
    .name = "material shading", .tally = DG__TALLY_MATERIALS, .cost_ns = 150, .run = run};

dg_status dg__relate_shading(dg__eval *eval, dg__evaluated *material, uint32_t reasons, uint32_t *node)
{
    /* Textures build their own relations, so an edited child is part of the tree. */
    if (!(reasons & (DG__EDITED | DG__RESHAPED)))
        return DG_OK;
    if (*node == 0 && material->channels == NULL && has_default_settings(material) &&
        dg__count_children(eval, material, &dg__texture_class) == 0)
        return DG_OK;
    DG__TRY(dg__eval_ensure_node(eval, &shading_kernel, material->index, node));
    dg__node_set_wanted(eval->graph, *node, true);
    dg__node_tag(eval->graph, *node);
    dg_reads reads = dg__reads_begin(eval, material);
    dg__reads_channels(&reads, material);
    DG__EACH_EVALUATED (child, eval, material, NULL)
        if (dg__evaluated_class(child) == &dg__texture_class)
            dg__reads_firm(&reads, child->node);
    return dg__reads_end(&reads, *node);
}

dg_status dg__add_shading(dg_scene *scene)
{
    DG__TRY(dg__scene_add_list(scene, &dg__images_list));
    DG__TRY(dg__scene_add_list(scene, &dg__texture_images_list));
    return dg__eval_add_kernel(scene->eval, &shading_kernel);
}
