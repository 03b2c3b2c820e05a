#include "materials.h"

#include <stdlib.h>
#include <string.h>

static gpu_map create_map(gpu_image *image, const dg_texture_view *view)
{
    gpu_map map = {.image = image, .uv_map = copy_text(NULL, view->uv_map), .strength = view->strength};
    memcpy(map.uv_matrix, view->uv_matrix, sizeof map.uv_matrix);
    glGenSamplers(1, &map.sampler);
    glSamplerParameteri(map.sampler, GL_TEXTURE_WRAP_S, (GLint)view->wrap_s);
    glSamplerParameteri(map.sampler, GL_TEXTURE_WRAP_T, (GLint)view->wrap_t);
    glSamplerParameteri(map.sampler, GL_TEXTURE_MAG_FILTER,
                        view->mag_filter != DG_FILTER_AUTO ? (GLint)view->mag_filter : GL_LINEAR);
    glSamplerParameteri(map.sampler, GL_TEXTURE_MIN_FILTER,
                        view->min_filter != DG_FILTER_AUTO ? (GLint)view->min_filter : GL_LINEAR_MIPMAP_LINEAR);
    return map;
}

static gpu_material read_material(material_set *set, const dg_snapshot *snapshot, dg_material material,
                                  upload_counts *uploads)
{
    dg_material_values values = {.size = sizeof values};
    dg_shading_view shading = {.size = sizeof shading};
    dg_texture_view texture = {.size = sizeof texture};
    if (dg_snapshot_get_material(snapshot, material, &values) != DG_OK ||
        dg_snapshot_get_shading(snapshot, material, &shading) != DG_OK)
        return (gpu_material){0};
    gpu_material made = {.is_set = true,
                         .color = {values.base_color[0], values.base_color[1], values.base_color[2], values.alpha},
                         .metallic = values.metallic,
                         .roughness = values.roughness,
                         .alpha_cutoff = shading.alpha_cutoff,
                         .flags = shading.flags,
                         .alpha_mode = shading.alpha_mode};
    bool needs_emissive_map = (values.varying & DG_INPUT_EMISSION) != 0;
    for (uint32_t i = 0; dg_snapshot_get_texture(snapshot, material, i, &texture) == DG_OK; i++) {
        uint32_t map = texture.usage - DG_TEXTURE_BASE_COLOR;
        gpu_image *image = map < MAP_COUNT ? image_acquire(&set->images, snapshot, material, i, uploads) : NULL;
        if (image != NULL)
            made.maps[map] = create_map(image, &texture);
        needs_emissive_map |= map == EMISSIVE_MAP;
    }
    /* Other factors stand alone if their image is missing, but this one would make the whole surface glow. */
    if (!needs_emissive_map || made.maps[EMISSIVE_MAP].image != NULL)
        for (int i = 0; i < 3; i++)
            made.emission[i] = values.emission[i] * shading.emission_strength;
    uploads->materials++;
    return made;
}

static void release_maps(material_set *set, const gpu_material *material)
{
    for (const gpu_map *map = material->maps; map < material->maps + MAP_COUNT; map++) {
        image_release(&set->images, map->image);
        glDeleteSamplers(1, &map->sampler);
        free(map->uv_map);
    }
}

void materials_update(material_set *set, const dg_snapshot *snapshot, dg_material material, upload_counts *uploads)
{
    set->by_index = reserve(set->by_index, &set->capacity, material.index + 1, sizeof *set->by_index);
    /* The old images are released last, so that those which are still used stay uploaded. */
    gpu_material old = set->by_index[material.index];
    set->by_index[material.index] = read_material(set, snapshot, material, uploads);
    release_maps(set, &old);
}

const gpu_material *materials_find(const material_set *set, dg_material material)
{
    static const gpu_material plain = {
        .color = {0.6F, 0.6F, 0.6F, 1}, .roughness = 1, .flags = DG_SHADING_DOUBLE_SIDED};
    bool is_set = material.index < set->capacity && set->by_index[material.index].is_set;
    return is_set ? &set->by_index[material.index] : &plain;
}

void materials_free(material_set *set)
{
    for (uint32_t i = 0; i < set->capacity; i++)
        release_maps(set, &set->by_index[i]);
    images_free(&set->images);
    free(set->by_index);
}
