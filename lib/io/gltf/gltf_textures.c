/* The textures of a material, those of its extensions too, with their samplers, UV sets and transforms. */
#include "io/gltf/gltf_shading.h"

#include <depsgraph/shading.h>

#include <stdio.h>

#define PBR "pbrMetallicRoughness"
#define TRANSFORM "KHR_texture_transform"
#define SUFFIX "Texture"

/* With its NUL. A texture's name goes into the paths of tracks. */
enum { NAME_ROOM = 128 };

static const dg__gltf_property transform_rows[] = {
    {"extensions/" TRANSFORM "/offset", "offset", 2, .factor = 1},
    {"extensions/" TRANSFORM "/rotation", "rotation", 1, .factor = 1},
    {"extensions/" TRANSFORM "/scale", "scale", 2, .fallback = 1, .factor = 1},
    {0},
};
/* A texture has at most one of these. */
static const dg__gltf_property normal_rows[] = {{"scale", "strength", 1, .fallback = 1, .factor = 1}, {0}};
static const dg__gltf_property occlusion_rows[] = {{"strength", "strength", 1, .fallback = 1, .factor = 1}, {0}};

static const struct sampler_option {
    uint32_t code;
    const char *name;
} sampler_options[] = {
    {DG_WRAP_REPEAT, "REPEAT"},
    {DG_WRAP_CLAMP_TO_EDGE, "CLAMP_TO_EDGE"},
    {DG_WRAP_MIRRORED_REPEAT, "MIRRORED_REPEAT"},
    {DG_FILTER_NEAREST, "NEAREST"},
    {DG_FILTER_LINEAR, "LINEAR"},
    {DG_FILTER_NEAREST_MIPMAP_NEAREST, "NEAREST_MIPMAP_NEAREST"},
    {DG_FILTER_LINEAR_MIPMAP_NEAREST, "LINEAR_MIPMAP_NEAREST"},
    {DG_FILTER_NEAREST_MIPMAP_LINEAR, "NEAREST_MIPMAP_LINEAR"},
    {DG_FILTER_LINEAR_MIPMAP_LINEAR, "LINEAR_MIPMAP_LINEAR"},
};

static dg_status set_sampler_option(dg__gltf *gltf, const dg__gltf_value *value, dg_item item, const char *property)
{
    dg_status status = DG_ENOTFOUND;
    double code;
    if (value->json == NULL)
        return DG_OK;
    DG__TRY(dg__io_double(gltf->io, &value->at, value->json, &code));
    for (uint32_t i = 0; i < DG__LENGTH(sampler_options); i++)
        if (sampler_options[i].code == code)
            status = dg_item_set_text(gltf->scene, item, property, sampler_options[i].name);
    if (status == DG_ENOTFOUND)
        return dg__io_warn(gltf->io, status, &value->at, "%.15g is no value for this, so the default is used", code);
    return DG__GLTF_CHECK(gltf, value, status);
}

static dg_status set_sampler(dg__gltf *gltf, const dg__gltf_value *texture, dg_item item)
{
    static const char *const settings[][2] = {
        {"wrapS", "wrap_s"}, {"wrapT", "wrap_t"}, {"magFilter", "mag_filter"}, {"minFilter", "min_filter"}};
    dg__gltf_value sampler;
    if (dg__json_get(texture->json, "sampler") == NULL)
        return DG_OK;
    DG__TRY(dg__gltf_follow(gltf, texture, "sampler", DG__GLTF_SAMPLERS, &sampler));
    for (uint32_t i = 0; i < DG__LENGTH(settings); i++) {
        dg__gltf_value value = dg__gltf_key(&sampler, settings[i][0]);
        DG__TRY(set_sampler_option(gltf, &value, item, settings[i][1]));
    }
    return DG_OK;
}

/* `holder` is a texture, or one of its extensions. */
static dg_status add_source(dg__gltf *gltf, const dg__gltf_value *holder, dg_item item)
{
    uint32_t index;
    dg_item image, slot;
    DG__TRY(dg__gltf_optional_index(gltf, holder, "source", DG__GLTF_IMAGES, &index));
    if (index == DG__GLTF_NONE)
        return DG_OK;
    DG__TRY(dg__gltf_spend(gltf, holder, DG__GLTF_ITEM_BYTES));
    DG__TRY(dg__gltf_image(gltf, index, &image));
    DG__TRY(DG__GLTF_CHECK(gltf, holder, dg_item_add(gltf->scene, item, "images", NULL, NULL, &slot)));
    return DG__GLTF_CHECK(gltf, holder, dg_item_set_reference(gltf->scene, slot, "image", image));
}

/* Every extension for an image format has a "source", and the texture's own is the fallback for them. */
static dg_status add_sources(dg__gltf *gltf, const dg__gltf_value *texture, dg_item item)
{
    dg__gltf_value extensions = dg__gltf_key(texture, "extensions");
    DG__JSON_EACH (member, OBJECT, extensions.json) {
        dg__gltf_value extension = {member.value, {.outer = &extensions.at, .key = member.key}};
        if (DG__JSON_IS(dg__json_get(member.value, "source"), NUMBER))
            DG__TRY(add_source(gltf, &extension, item));
    }
    return add_source(gltf, texture, item);
}

static dg_status set_uv_map(dg__gltf *gltf, const dg__gltf_value *use, dg_item item)
{
    dg__gltf_value extensions = dg__gltf_key(use, "extensions"), transform = dg__gltf_key(&extensions, TRANSFORM);
    uint32_t set;
    char name[24];
    DG__TRY(dg__gltf_number(gltf, use, "texCoord", 0, &set));
    DG__TRY(dg__gltf_number(gltf, &transform, "texCoord", set, &set));
    snprintf(name, sizeof name, "UVMap.%03u", set);
    return set == 0 ? DG_OK : DG__GLTF_CHECK(gltf, use, dg_item_set_text(gltf->scene, item, "uv_map", name));
}

/* `use` is what glTF calls a textureInfo. */
static dg_status add_texture(dg__gltf *gltf, const dg__gltf_value *use, dg_item material, const char *name)
{
    dg__gltf_value texture;
    dg_item item;
    if (use->json == NULL)
        return DG_OK;
    DG__TRY(dg__gltf_expect_object(gltf, use));
    DG__TRY(dg__gltf_follow(gltf, use, "index", DG__GLTF_TEXTURES, &texture));
    DG__TRY(dg__gltf_spend(gltf, use, DG__GLTF_ITEM_BYTES));
    DG__TRY(DG__GLTF_CHECK(gltf, use, dg_item_add(gltf->scene, material, "textures", NULL, name, &item)));
    DG__TRY(dg__gltf_set_properties(gltf, use, transform_rows, item));
    DG__TRY(dg__gltf_set_properties(gltf, use, dg__json_get(use->json, "scale") ? normal_rows : occlusion_rows, item));
    DG__TRY(set_uv_map(gltf, use, item));
    DG__TRY(set_sampler(gltf, &texture, item));
    DG__TRY(dg__gltf_pass_extensions(gltf, &texture, item));
    return add_sources(gltf, &texture, item);
}

static bool is_texture_use(const char *key, const dg__json *json)
{
    size_t length = strlen(key);
    return length >= strlen(SUFFIX) && strcmp(key + length - strlen(SUFFIX), SUFFIX) == 0 &&
           DG__JSON_IS(dg__json_get(json, "index"), NUMBER);
}

/* Writes the keys that lead from `top` to `at`, with slashes between. False if a path could not spell them plainly. */
static bool spell_name(const dg__io_at *top, const dg__io_at *at, char name[NAME_ROOM])
{
    char index[24];
    name[0] = '\0';
    if (at->outer != top && !spell_name(top, at->outer, name))
        return false;
    snprintf(index, sizeof index, "%zu", at->index);
    const char *key = at->key != NULL ? at->key : index;
    size_t used = strlen(name), length = strnlen(key, NAME_ROOM);
    if (length == 0 || used + 1 + length >= NAME_ROOM || strpbrk(key, "'\\/") != NULL)
        return false;
    snprintf(name + used, NAME_ROOM - used, "%s%s", used != 0 ? "/" : "", key);
    return true;
}

/* Extensions name their textures as the core does, so those of unknown ones are found too. The parser limits depth. */
static dg_status add_textures_within(dg__gltf *gltf, const dg__io_at *top, const dg__gltf_value *value,
                                     dg_item material)
{
    dg__json_kind kind = DG__JSON_IS(value->json, ARRAY) ? DG__JSON_ARRAY : DG__JSON_OBJECT;
    for (dg__json_member each = {0}; dg__json_advance(value->json, kind, &each); each.index++) {
        dg__gltf_value inner = {each.value, {.outer = &value->at, .key = each.key, .index = each.index}};
        char name[NAME_ROOM];
        if (&value->at == top || each.key == NULL || !is_texture_use(each.key, each.value))
            DG__TRY(add_textures_within(gltf, top, &inner, material));
        else if (spell_name(top, &inner.at, name))
            DG__TRY(add_texture(gltf, &inner, material, name));
        else
            DG__TRY(dg__gltf_leave_out(gltf, &inner, "a texture whose keys are so long, or hold a quote or a slash"));
    }
    return DG_OK;
}

dg_status dg__gltf_add_textures(dg__gltf *gltf, const dg__gltf_value *material, dg_item item)
{
    static const struct {
        const char *key;
        bool is_pbr;
    } core[] = {{"baseColorTexture", true},
                {"metallicRoughnessTexture", true},
                {"normalTexture", false},
                {"occlusionTexture", false},
                {"emissiveTexture", false}};
    dg__gltf_value pbr = dg__gltf_key(material, PBR), extensions = dg__gltf_key(material, "extensions");
    for (uint32_t i = 0; i < DG__LENGTH(core); i++) {
        dg__gltf_value use = dg__gltf_key(core[i].is_pbr ? &pbr : material, core[i].key);
        DG__TRY(add_texture(gltf, &use, item, core[i].key));
    }
    return add_textures_within(gltf, &extensions.at, &extensions, item);
}

bool dg__gltf_texture_target(dg__gltf *gltf, dg_item material, const char *pointer, dg__gltf_target *target)
{
    char name[NAME_ROOM], prefix[NAME_ROOM + sizeof "textures['']."];
    dg_item texture;
    if (strncmp(pointer, PBR "/", strlen(PBR "/")) == 0 || strncmp(pointer, "extensions/", strlen("extensions/")) == 0)
        pointer = strchr(pointer, '/') + 1;
    const char *end = strstr(pointer, SUFFIX "/");
    size_t length = end != NULL ? (size_t)(end - pointer) + strlen(SUFFIX) : sizeof name;
    if (length >= sizeof name)
        return false;
    snprintf(name, sizeof name, "%.*s", (int)length, pointer);
    snprintf(prefix, sizeof prefix, "textures['%s'].", name);
    const char *key = pointer + length + 1;
    return dg_item_find(gltf->scene, material, "textures", name, &texture) == DG_OK &&
           (dg__gltf_find_property(transform_rows, key, prefix, target) ||
            dg__gltf_find_property(normal_rows, key, prefix, target) ||
            dg__gltf_find_property(occlusion_rows, key, prefix, target));
}
