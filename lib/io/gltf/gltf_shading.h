/* The part of the glTF reader that makes materials' textures, images, cameras and lights. */
#ifndef DG_IO_GLTF_SHADING_H
#define DG_IO_GLTF_SHADING_H

#include "io/gltf/gltf.h"

/* A property that some of the floats of an animated value go to, multiplied by `factor`. */
typedef struct dg__gltf_target {
    char path[192];
    uint32_t first, width, value_width;
    double factor;
    const char *needs; /* NULL, or a bool of the same item that must be on for the property to count */
} dg__gltf_target;

/* gltf_properties.c */

/* A number, or an array of `width`, that goes to a property as it is or multiplied. */
typedef struct dg__gltf_property {
    const char *key; /* goes one object deeper at each slash, as a JSON pointer does. NULL ends a table. */
    const char *property;
    uint32_t width;
    float fallback;
    double factor;
    bool is_required;
    const char *needs; /* as in dg__gltf_target */
} dg__gltf_property;

/* A number outside its property's range is brought within it, with a warning. */
dg_status dg__gltf_set_properties(dg__gltf *gltf, const dg__gltf_value *object, const dg__gltf_property *rows,
                                  dg_item item);
/* False unless `pointer` is the key of one of the rows. `prefix` is the path to the item that has the properties. */
bool dg__gltf_find_property(const dg__gltf_property *rows, const char *pointer, const char *prefix,
                            dg__gltf_target *target);
/* Which of `names`, which ends with NULL, the text under `key` is. A key that is not there gives `fallback`, or an
 * error if that is DG__GLTF_NONE. */
dg_status dg__gltf_choice(dg__gltf *gltf, const dg__gltf_value *object, const char *key, const char *const *names,
                          uint32_t fallback, uint32_t *choice);
/* Sets the item's "extensions" to the JSON that `object` has under that key, if any. */
dg_status dg__gltf_pass_extensions(dg__gltf *gltf, const dg__gltf_value *object, dg_item item);

/* gltf_materials.c. `pointer` is from the material on. */
/* Gives how many sockets of the material's tree the factor at `pointer` goes to: 0 if it is unknown. */
uint32_t dg__gltf_factor_targets(const dg__gltf_value *material, const char *pointer, dg__gltf_target targets[2]);
/* For any other value, those of its textures too. False if it is unknown. */
bool dg__gltf_shading_target(dg__gltf *gltf, uint32_t index, const char *pointer, dg__gltf_target *target);

/* gltf_textures.c */
dg_status dg__gltf_add_textures(dg__gltf *gltf, const dg__gltf_value *material, dg_item item);
bool dg__gltf_texture_target(dg__gltf *gltf, dg_item material, const char *pointer, dg__gltf_target *target);

/* gltf_images.c. The item of an image, which is made when it is first asked for. */
dg_status dg__gltf_image(dg__gltf *gltf, uint32_t index, dg_item *image);

/* gltf_cameras.c */
/* As dg__gltf_shading_target, for a camera or a light that has been made. */
bool dg__gltf_camera_target(dg__gltf *gltf, uint32_t index, const char *pointer, dg__gltf_target *target);
bool dg__gltf_light_target(dg__gltf *gltf, uint32_t index, const char *pointer, dg__gltf_target *target);

#endif
