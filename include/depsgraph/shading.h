/**
 * @file
 * What a renderer needs of a material besides its dg_material_values: how it blends, its textures and their images
 * (doc/types/shading.md). A change of any of it gives DG_CHANGE_MATERIAL.
 *
 * The snapshot calls follow the rules of snapshot.h: any thread may make them, and every pointer that they give is the
 * snapshot's. A text that is not set is empty, and never NULL.
 */
#ifndef DEPSGRAPH_SHADING_H
#define DEPSGRAPH_SHADING_H

#include <depsgraph/snapshot.h>

#ifdef __cplusplus
extern "C" {
#endif

/** How a material's alpha is used. */
enum {
    DG_ALPHA_OPAQUE, /**< It is ignored. */
    DG_ALPHA_MASK,   /**< A pixel is opaque if its alpha reaches the cut-off, and is otherwise not drawn. */
    DG_ALPHA_BLEND
};

enum {
    DG_SHADING_DOUBLE_SIDED = 1 << 0, /**< Back faces are drawn too. */
    DG_SHADING_UNLIT = 1 << 1         /**< The base colour is shown as it is. */
};

typedef struct dg_shading_view {
    uint32_t size;
    uint32_t flags;      /**< DG_SHADING_ flags. */
    uint32_t alpha_mode; /**< A DG_ALPHA_ value. */
    float alpha_cutoff;
    float emission_strength; /**< Multiplies dg_material_values.emission. */
    uint32_t texture_count;
    const char *extensions; /**< The "extensions" of a glTF material, as JSON. */
} dg_shading_view;

/** What a texture is for, by its name. Its channels mean what they do in glTF. Later releases may add values. */
enum {
    DG_TEXTURE_OTHER,              /**< Only its name tells. */
    DG_TEXTURE_BASE_COLOR,         /**< "baseColorTexture": sRGB, and alpha. */
    DG_TEXTURE_METALLIC_ROUGHNESS, /**< "metallicRoughnessTexture": linear; roughness in green, metallic in blue. */
    DG_TEXTURE_NORMAL,             /**< "normalTexture": linear, in tangent space. */
    DG_TEXTURE_OCCLUSION,          /**< "occlusionTexture": linear, in red. */
    DG_TEXTURE_EMISSIVE            /**< "emissiveTexture": sRGB. */
};

/** Samplers' settings have the values that they have in glTF and in OpenGL. */
enum { DG_WRAP_REPEAT = 10497, DG_WRAP_CLAMP_TO_EDGE = 33071, DG_WRAP_MIRRORED_REPEAT = 33648 };

enum {
    DG_FILTER_AUTO = 0, /**< The renderer chooses. */
    DG_FILTER_NEAREST = 9728,
    DG_FILTER_LINEAR = 9729,
    DG_FILTER_NEAREST_MIPMAP_NEAREST = 9984,
    DG_FILTER_LINEAR_MIPMAP_NEAREST = 9985,
    DG_FILTER_NEAREST_MIPMAP_LINEAR = 9986,
    DG_FILTER_LINEAR_MIPMAP_LINEAR = 9987
};

/** One item of a material's list "textures". */
typedef struct dg_texture_view {
    uint32_t size;
    uint32_t usage; /**< A DG_TEXTURE_ value. */
    /** The key in a glTF material, or the keys from its "extensions" on: "KHR_materials_sheen/sheenColorTexture". */
    const char *name;
    const char *uv_map; /**< The name of one of the mesh's UV maps. Empty: the first. */
    uint32_t wrap_s, wrap_t, mag_filter, min_filter;
    float offset[2], rotation, scale[2]; /**< As in KHR_texture_transform. */
    float uv_matrix[2][3];               /**< The same in two rows, which multiply (u, v, 1). */
    float strength;                      /**< The scale of a normal map, or the strength of occlusion. */
    uint32_t image_count;                /**< One picture in several formats: use the first that you can decode. */
    const char *extensions;              /**< The "extensions" of a glTF texture, as JSON. */
} dg_texture_view;

/** One item of the scene's list "images". The library never opens or decodes an image. */
typedef struct dg_image_view {
    uint32_t size;
    dg_item image;     /**< The same in every texture that uses the image, so it is the key for a cache. */
    uint64_t version;  /**< Changes when any of the rest does. Never 0, and never used twice in one scene. */
    const void *bytes; /**< Those of an image file. NULL unless the image is embedded. */
    size_t byte_count;
    const char *mime_type; /**< Such as "image/png". */
    const char *uri;       /**< The address of an image that is not embedded, as its model spells it. */
    const char *filepath;  /**< Where that file is. Empty if it was not found, or lies outside the model's folder. */
} dg_image_view;

/** How to draw a material. */
DG_API dg_status dg_snapshot_get_shading(const dg_snapshot *snapshot, dg_material material, dg_shading_view *view);

/** One of a material's textures, in the order of its list. DG_ERANGE: past the last. */
DG_API dg_status dg_snapshot_get_texture(const dg_snapshot *snapshot, dg_material material, uint32_t index,
                                         dg_texture_view *view);

/** One of the images of a material's texture. DG_ERANGE: either index is past the last. */
DG_API dg_status dg_snapshot_get_image(const dg_snapshot *snapshot, dg_material material, uint32_t texture,
                                       uint32_t index, dg_image_view *view);

/**
 * Embeds a copy of an image file's bytes in an item of the list "images", by setting its text "base64". With a `count`
 * of 0 it has none, and `bytes` may be NULL. DG_EINVAL: the item is no image. DG_ELIMIT: more than 1 GiB. Editing
 * thread.
 */
DG_API dg_status dg_image_set_bytes(dg_scene *scene, dg_item image, const void *bytes, size_t count);

#ifdef __cplusplus
}
#endif

#endif
