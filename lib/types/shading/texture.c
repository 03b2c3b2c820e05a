/* A material's use of an image: its sampler, its UV map and the transform of that. */
#include "types/shading/shading.h"

#include "eval/settings.h"

#include <math.h>

typedef struct texture_settings {
    const char *uv_map, *extensions;
    int32_t wrap_s, wrap_t, mag_filter, min_filter;
    float offset[2], rotation, scale[2], strength;
} texture_settings;

static const char *const wrap_names[] = {"REPEAT", "CLAMP_TO_EDGE", "MIRRORED_REPEAT", NULL};
static const uint32_t wraps[] = {DG_WRAP_REPEAT, DG_WRAP_CLAMP_TO_EDGE, DG_WRAP_MIRRORED_REPEAT};
/* In the order of the options of both filters. */
static const uint32_t filters[] = {DG_FILTER_AUTO,
                                   DG_FILTER_NEAREST,
                                   DG_FILTER_LINEAR,
                                   DG_FILTER_NEAREST_MIPMAP_NEAREST,
                                   DG_FILTER_LINEAR_MIPMAP_NEAREST,
                                   DG_FILTER_NEAREST_MIPMAP_LINEAR,
                                   DG_FILTER_LINEAR_MIPMAP_LINEAR};

#define ROW(...) DG__PROPERTY(texture_settings, __VA_ARGS__)

static const dg_property_info properties[] = {
    ROW(uv_map, DG_TEXT),
    ROW(wrap_s, DG_ENUM, .options = wrap_names),
    ROW(wrap_t, DG_ENUM, .options = wrap_names),
    ROW(mag_filter, DG_ENUM, .options = DG__OPTIONS("AUTO", "NEAREST", "LINEAR")),
    ROW(min_filter, DG_ENUM,
        .options = DG__OPTIONS("AUTO", "NEAREST", "LINEAR", "NEAREST_MIPMAP_NEAREST", "LINEAR_MIPMAP_NEAREST",
                               "NEAREST_MIPMAP_LINEAR", "LINEAR_MIPMAP_LINEAR")),
    ROW(offset, DG_FLOAT, .width = 2),
    ROW(rotation, DG_FLOAT),
    ROW(scale, DG_FLOAT, .width = 2),
    ROW(strength, DG_FLOAT),
    ROW(extensions, DG_TEXT),
    {0},
};

static uint32_t usage_of(const char *name)
{
    static const char *const names[] = {[DG_TEXTURE_BASE_COLOR] = "baseColorTexture",
                                        [DG_TEXTURE_METALLIC_ROUGHNESS] = "metallicRoughnessTexture",
                                        [DG_TEXTURE_NORMAL] = "normalTexture",
                                        [DG_TEXTURE_OCCLUSION] = "occlusionTexture",
                                        [DG_TEXTURE_EMISSIVE] = "emissiveTexture"};
    for (uint32_t usage = DG_TEXTURE_BASE_COLOR; name != NULL && usage < DG__LENGTH(names); usage++)
        if (strcmp(name, names[usage]) == 0)
            return usage;
    return DG_TEXTURE_OTHER;
}

static void finish_texture(void *data)
{
    const dg__texture *texture = data;
    dg__buffer_release(texture->view.name);
    dg__buffer_release(texture->view.uv_map);
    dg__buffer_release(texture->view.extensions);
    for (uint32_t i = 0; i < texture->view.image_count; i++)
        dg__buffer_release(texture->images[i]);
}

static void fill_view(const dg__evaluated *texture, dg_texture_view *view)
{
    const texture_settings *settings = texture->settings;
    view->usage = usage_of(texture->entry.name);
    view->name = dg__buffer_retain(texture->entry.name);
    view->uv_map = dg__buffer_retain(settings->uv_map);
    view->extensions = dg__buffer_retain(settings->extensions);
    view->wrap_s = wraps[settings->wrap_s];
    view->wrap_t = wraps[settings->wrap_t];
    view->mag_filter = filters[settings->mag_filter];
    view->min_filter = filters[settings->min_filter];
    view->rotation = settings->rotation;
    view->strength = settings->strength;
    memcpy(view->offset, settings->offset, sizeof view->offset);
    memcpy(view->scale, settings->scale, sizeof view->scale);

    /* Scale, then rotate, then offset. Subtracting from 0 keeps -0 out of the identity. */
    float cosine = cosf(view->rotation), sine = sinf(view->rotation);
    const float matrix[2][3] = {{cosine * view->scale[0], sine * view->scale[1], view->offset[0]},
                                {0 - sine * view->scale[0], cosine * view->scale[1], view->offset[1]}};
    memcpy(view->uv_matrix, matrix, sizeof matrix);
}

/* NULL if the slot is empty. */
static const dg__evaluated *image_in(const dg__eval *eval, const dg__evaluated *slot)
{
    return dg__evaluated_of(eval, dg__reference_at(slot->settings, 0));
}

static dg_status run(dg_call *call, bool *changed)
{
    dg__eval *eval = call->eval;
    const dg__texture **shown = dg__evaluated_state(call->evaluated);
    size_t count = 0;
    DG__EACH_EVALUATED (slot, eval, call->evaluated, &dg__texture_images_list)
        count += image_in(eval, slot) != NULL;
    dg__texture *made = dg__buffer_new_record(eval->heap, sizeof *made + count * sizeof(void *), finish_texture);
    if (made == NULL)
        return DG_ENOMEM;
    fill_view(call->evaluated, &made->view);
    DG__EACH_EVALUATED (slot, eval, call->evaluated, &dg__texture_images_list)
        if (image_in(eval, slot) != NULL)
            made->images[made->view.image_count++] = dg__buffer_retain(dg__image_of(image_in(eval, slot)));
    if ((*changed = !dg__buffer_equal(*shown, made)))
        dg__buffer_assign(shown, made);
    dg__buffer_release(made);
    return DG_OK;
}

static dg_status build_relations(dg__eval *eval, dg__evaluated *texture, uint32_t reasons)
{
    (void)reasons;
    dg_reads reads = dg__reads_begin(eval, texture);
    dg__reads_channels(&reads, texture);
    DG__EACH_EVALUATED (slot, eval, texture, &dg__texture_images_list)
        if (image_in(eval, slot) != NULL)
            dg__reads_firm(&reads, image_in(eval, slot)->node);
    return dg__reads_end(&reads, texture->node);
}

static void release(dg__eval *eval, dg__evaluated *texture)
{
    (void)eval;
    dg__buffer_release(dg__texture_of(texture));
}

const dg__class dg__texture_class = {
    .noun = "texture",
    .settings_size = sizeof(texture_settings),
    .defaults = &(const texture_settings){.scale = {1, 1}, .strength = 1},
    .properties = properties,
    .state_size = sizeof(dg__texture *),
    .kernel = {.name = "texture", .tally = DG__TALLY_MATERIALS, .cost_ns = 100, .run = run},
    .build_relations = build_relations,
    .release = release};

static const dg_property_info slot_properties[] = {
    {.name = "image", .type = DG_REFERENCE, .options = DG__OPTIONS("images")}, {0}};

static const dg__class slot_class = {
    .noun = "image slot", .settings_size = sizeof(dg_item), .properties = slot_properties};

const dg__list dg__texture_images_list = {
    .info = {"images", "images", "image", 0}, .owner = &dg__texture_class, .items = &slot_class};
