/* Which extensions a model may use and require. */
#include "io/gltf/gltf.h"

#include <fnmatch.h>

static const char *const implemented[] = {
    "EXT_mesh_gpu_instancing", "KHR_animation_pointer", "KHR_lights_punctual", "KHR_mesh_quantization",
    "KHR_node_visibility", "KHR_texture_transform",

    /* A build that cannot decode these refuses only when it meets data that has no uncompressed fallback. */
    "EXT_meshopt_compression", "KHR_draco_mesh_compression", "KHR_meshopt_compression", NULL};

/* These concern only shading or image formats, which are the host's business. Vendors follow the same naming. */
static const char *const for_shading[] = {
    "*_materials_*", "*_texture_*",          "EXT_lights_ies", "EXT_lights_image_based",
    "KHR_blend",     "KHR_techniques_webgl", "MSFT_packing_*", NULL,
};

static bool matches(const char *const *patterns, const char *name)
{
    while (*patterns != NULL && fnmatch(*patterns, name, 0) != 0)
        patterns++;
    return *patterns != NULL;
}

bool dg__gltf_is_for_shading(const char *extension)
{
    return matches(for_shading, extension);
}

static dg_status check_list(dg__gltf *gltf, const char *key, bool are_required)
{
    dg__gltf_value names = {dg__json_get(gltf->root, key), {.key = key}};
    DG__TRY(dg__gltf_expect_array(gltf, &names));
    for (uint32_t i = 0; i < dg__gltf_length(&names); i++) {
        dg__gltf_value each = dg__gltf_element(&names, i);
        DG__TRY(dg__io_expect(gltf->io, &each.at, each.json, DG__JSON_IS(each.json, TEXT), "text"));
        const char *name = dg__json_text(each.json);
        if (matches(implemented, name) || matches(for_shading, name))
            continue;
        if (are_required)
            return DG__GLTF_FAIL(gltf, DG_EUNSUPPORTED, &each, "the model needs %s, which is not supported", name);
        DG__TRY(dg__gltf_leave_out(gltf, &each, name));
    }
    return DG_OK;
}

dg_status dg__gltf_check_extensions(dg__gltf *gltf)
{
    DG__TRY(check_list(gltf, "extensionsRequired", true));
    return check_list(gltf, "extensionsUsed", false);
}
