/* The renderer's copy of each material, with its textures. */
#ifndef VIEWER_MATERIALS_H
#define VIEWER_MATERIALS_H

#include "images.h"

/* A texture whose image could be uploaded. Zero is "none". */
typedef struct gpu_map {
    gpu_image *image;
    GLuint sampler;
    char *uv_map;
    float uv_matrix[2][3], strength;
} gpu_map;

/* In the order of the DG_TEXTURE_ values. */
enum { BASE_COLOR_MAP, METALLIC_ROUGHNESS_MAP, NORMAL_MAP, OCCLUSION_MAP, EMISSIVE_MAP, MAP_COUNT };

typedef struct gpu_material {
    bool is_set;
    float color[4], emission[3], metallic, roughness, alpha_cutoff;
    uint32_t flags, alpha_mode; /* as in dg_shading_view */
    gpu_map maps[MAP_COUNT];
} gpu_material;

typedef struct material_set {
    gpu_material *by_index;
    uint32_t capacity;
    gpu_image *images;
} material_set;

/* Copies the material, or forgets it if it is not in the frame. */
void materials_update(material_set *set, const dg_snapshot *snapshot, dg_material material, upload_counts *uploads);

/* Gives a plain grey one for none. */
const gpu_material *materials_find(const material_set *set, dg_material material);

void materials_free(material_set *set);

#endif
