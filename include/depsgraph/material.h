/**
 * @file
 * Materials. A material is a tree of nodes, which are items in its list "nodes". Its textures, and the rest of what a
 * renderer needs, are in shading.h. Calls are for the editing thread.
 */
#ifndef DEPSGRAPH_MATERIAL_H
#define DEPSGRAPH_MATERIAL_H

#include <depsgraph/item.h>

#ifdef __cplusplus
extern "C" {
#endif

/** All zero is "no material". */
typedef struct dg_material {
    uint32_t index, serial;
} dg_material;

/** The inputs of a material's Principled BSDF, as bits. */
enum {
    DG_INPUT_BASE_COLOR = 1 << 0,
    DG_INPUT_METALLIC = 1 << 1,
    DG_INPUT_ROUGHNESS = 1 << 2,
    DG_INPUT_EMISSION = 1 << 3,
    DG_INPUT_ALPHA = 1 << 4
};

/** What a material evaluates to: linear, and not clamped. */
typedef struct dg_material_values {
    uint32_t size;
    float base_color[4];
    float metallic, roughness;
    float emission[4];
    float alpha;
    uint32_t varying; /**< The inputs that vary per pixel. Each holds its value for a white texture. */
} dg_material_values;

/** Makes a material with no nodes. `name` may be NULL. Errors as for dg_item_add; dg_item_remove removes it. */
DG_API dg_status dg_material_create(dg_scene *scene, const char *name, dg_material *material);

/** The material as an item. Any thread. */
DG_API dg_item dg_material_item(dg_material material);

/** The material that an item of the list "materials" is. Any thread. */
DG_API dg_material dg_item_material(dg_item item);

#ifdef __cplusplus
}
#endif

#endif
