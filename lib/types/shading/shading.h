/*
 * A material's *shading*: its textures and their images, and the settings that say how to draw it. These have a node of
 * their own, apart from the material's tree, so that an animated colour does no work for them.
 */
#ifndef DG_TYPES_SHADING_SHADING_H
#define DG_TYPES_SHADING_SHADING_H

#include "eval/call.h"

#include <depsgraph/shading.h>

/*
 * The next three are what snapshots hold: buffers that never change. Each pointer in a view is a buffer too, which is
 * NULL when it is empty. They hold texts and not whole settings, because settings cannot outlive their scene.
 */

typedef struct dg__image {
    dg_image_view view;
} dg__image;

typedef struct dg__texture {
    dg_texture_view view;
    const dg__image *images[];
} dg__texture;

typedef struct dg__shading {
    dg_shading_view view;
    const dg__texture *textures[];
} dg__shading;

/* A material's record in the results. Its evaluated state starts with one too. */
typedef struct dg__shown_material {
    dg_material_values values;
    const dg__shading *shading; /* NULL stands for dg__default_shading */
} dg__shown_material;

/* image.c */
extern const dg__list dg__images_list;

static inline const dg__image *dg__image_of(const dg__evaluated *image)
{
    return *(const dg__image *const *)dg__evaluated_state(image);
}

/* texture.c */
extern const dg__class dg__texture_class;
extern const dg__list dg__texture_images_list;

static inline const dg__texture *dg__texture_of(const dg__evaluated *texture)
{
    return *(const dg__texture *const *)dg__evaluated_state(texture);
}

/* material_shading.c */

typedef struct dg__material_settings {
    uint32_t revision; /* of its tree */
    int32_t blend_method;
    float alpha_threshold, emission_strength;
    bool use_backface_culling, use_unlit;
    const char *extensions;
} dg__material_settings;

extern const dg_property_info dg__material_properties[];
extern const dg__material_settings dg__material_defaults;
extern const dg_shading_view dg__default_shading;

/* For a material's `build_relations`. `*node` is made once the material has any shading. */
dg_status dg__relate_shading(dg__eval *eval, dg__evaluated *material, uint32_t reasons, uint32_t *node);

/* Called while a scene is made. */
dg_status dg__add_shading(dg_scene *scene);

#endif
