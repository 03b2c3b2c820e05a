/*
 * Materials, as node trees: each input of a Principled BSDF is a factor, times an image if it has a texture. What a
 * renderer needs besides goes in the material's own properties, and in its list "textures".
 */
#include "io/gltf/gltf_shading.h"

#include <depsgraph/node_tree.h>

#include <stdio.h>

#define BSDF "Principled BSDF"
#define PBR "pbrMetallicRoughness"

typedef struct input {
    const char *name;
    const char *group; /* the object that has the next two keys; NULL for the material itself */
    const char *factor, *texture;
    const char *image_output; /* of the image, or of a node that separates its colour */
    uint32_t first, width, factor_width;
    float fallback;
} input;

static const input inputs[] = {
    {"Base Color", PBR, "baseColorFactor", "baseColorTexture", "Color", 0, 3, 4, 1},
    {"Alpha", PBR, "baseColorFactor", "baseColorTexture", "Alpha", 3, 1, 4, 1},
    {"Metallic", PBR, "metallicFactor", "metallicRoughnessTexture", "Blue", 0, 1, 1, 1},
    {"Roughness", PBR, "roughnessFactor", "metallicRoughnessTexture", "Green", 0, 1, 1, 1},
    {"Emission", NULL, "emissiveFactor", "emissiveTexture", "Color", 0, 3, 3, 0},
};

static const dg__gltf_property shading_rows[] = {
    {"alphaCutoff", "alpha_threshold", 1, .fallback = 0.5F, .factor = 1},
    {"extensions/KHR_materials_emissive_strength/emissiveStrength", "emission_strength", 1, .fallback = 1, .factor = 1},
    {0},
};

static const char *alpha_mode(const dg__gltf_value *material)
{
    const char *mode = dg__json_text(dg__json_get(material->json, "alphaMode"));
    return mode != NULL ? mode : "OPAQUE";
}

static bool is_used(const dg__gltf_value *material, const input *row)
{
    return strcmp(row->name, "Alpha") != 0 || strcmp(alpha_mode(material), "OPAQUE") != 0;
}

static dg__gltf_value group_of(const dg__gltf_value *material, const input *row)
{
    return row->group != NULL ? dg__gltf_key(material, row->group) : *material;
}

/* With a texture, the factor is in a node that multiplies, which is named after the input. */
static dg__gltf_target socket_of(const dg__gltf_value *material, const input *row)
{
    dg__gltf_target socket = {.first = row->first, .width = row->width, .value_width = row->factor_width, .factor = 1};
    bool has_texture = dg__json_get(group_of(material, row).json, row->texture) != NULL;
    const char *multiplier = row->width == 1 ? "Value_001" : "B";
    snprintf(socket.path, sizeof socket.path, "node_tree.nodes['%s'].inputs['%s'].default_value",
             has_texture ? row->name : BSDF, has_texture ? multiplier : row->name);
    return socket;
}

uint32_t dg__gltf_factor_targets(const dg__gltf_value *material, const char *pointer, dg__gltf_target targets[2])
{
    uint32_t count = 0;
    for (const input *row = inputs; row < inputs + DG__LENGTH(inputs); row++) {
        char spelling[64];
        snprintf(spelling, sizeof spelling, "%s%s%s", row->group != NULL ? row->group : "",
                 row->group != NULL ? "/" : "", row->factor);
        if (strcmp(pointer, spelling) == 0 && is_used(material, row))
            targets[count++] = socket_of(material, row);
    }
    return count;
}

bool dg__gltf_shading_target(dg__gltf *gltf, uint32_t index, const char *pointer, dg__gltf_target *target)
{
    return dg__gltf_find_property(shading_rows, pointer, "", target) ||
           dg__gltf_texture_target(gltf, dg_material_item(gltf->materials[index]), pointer, target);
}

typedef struct tree {
    dg_scene *scene;
    dg_item material;
} tree;

static dg_status add_node(tree self, const char *type, const char *name, dg_item *node)
{
    return dg_item_add(self.scene, self.material, "nodes", type, name, node);
}

static dg_status add_link(tree self, const char *from_node, const char *from_socket, const char *to_node,
                          const char *to_socket)
{
    dg_item from, to;
    DG__TRY(dg_item_find(self.scene, self.material, "nodes", from_node, &from));
    DG__TRY(dg_item_find(self.scene, self.material, "nodes", to_node, &to));
    return dg_tree_link(self.scene, from, from_socket, to, to_socket);
}

static dg_status add_multiplier(tree self, const input *row, const char *source)
{
    dg_item node;
    if (row->width == 1) {
        DG__TRY(add_node(self, "ShaderNodeMath", row->name, &node));
        DG__TRY(dg_item_set_text(self.scene, node, "operation", "MULTIPLY"));
    } else {
        DG__TRY(add_node(self, "ShaderNodeMix", row->name, &node));
        DG__TRY(dg_item_set_text(self.scene, node, "data_type", "RGBA"));
        DG__TRY(dg_item_set_text(self.scene, node, "blend_type", "MULTIPLY"));
        DG__TRY(dg_item_set_float(self.scene, node, "inputs['Factor'].default_value", 1));
    }
    DG__TRY(add_link(self, source, row->image_output, row->name, row->width == 1 ? "Value" : "A"));
    return add_link(self, row->name, row->width == 1 ? "Value" : "Result", BSDF, row->name);
}

/* The image's node is named after the texture's key. Inputs that share a texture follow each other in the table. */
static dg_status add_texture(tree self, const input *row, const char *image)
{
    static const char separator[] = "Separate Color";
    bool is_separated = strcmp(row->image_output, "Color") != 0 && strcmp(row->image_output, "Alpha") != 0;
    dg_item node;
    if (row == inputs || strcmp(row[-1].texture, row->texture) != 0) {
        DG__TRY(add_node(self, "ShaderNodeTexImage", row->texture, &node));
        DG__TRY(dg_item_set_text(self.scene, node, "image", image));
        if (is_separated) {
            DG__TRY(add_node(self, "ShaderNodeSeparateColor", separator, &node));
            DG__TRY(add_link(self, row->texture, "Color", separator, "Color"));
        }
    }
    return add_multiplier(self, row, is_separated ? separator : row->texture);
}

/* In a node, an image goes by its address, or by its place in the file if its data is there. */
static dg_status name_image(dg__gltf *gltf, const dg__gltf_value *use, const char **name)
{
    enum { ROOM = 24 };
    dg__gltf_value texture;
    uint32_t index;
    char *place;
    DG__TRY(dg__gltf_expect_object(gltf, use));
    DG__TRY(dg__gltf_follow(gltf, use, "index", DG__GLTF_TEXTURES, &texture));
    DG__TRY(dg__gltf_optional_index(gltf, &texture, "source", DG__GLTF_IMAGES, &index));
    *name = dg__json_text(dg__json_get(dg__gltf_entry(gltf, DG__GLTF_IMAGES, index).json, "uri"));
    if (index == DG__GLTF_NONE || (*name != NULL && !dg__gltf_is_data_uri(*name)))
        return DG_OK;
    DG__TRY(DG__GLTF_NEW(gltf, place, ROOM));
    snprintf(place, ROOM, "#/images/%u", index);
    *name = place;
    return DG_OK;
}

static dg_status set_input(dg__gltf *gltf, const dg__gltf_value *material, tree self, const input *row)
{
    dg__gltf_value group = group_of(material, row), texture = dg__gltf_key(&group, row->texture);
    dg__gltf_target socket = socket_of(material, row);
    float factor[4] = {row->fallback, row->fallback, row->fallback, 1};
    const char *image;
    DG__TRY(dg__gltf_expect_object(gltf, &group));
    DG__TRY(dg__gltf_floats(gltf, &group, row->factor, factor, row->factor_width == 1 ? 0 : row->factor_width));
    if (texture.json != NULL) {
        DG__TRY(name_image(gltf, &texture, &image));
        DG__TRY(dg__gltf_spend(gltf, &texture, image != NULL ? strlen(image) : 0));
        DG__TRY(DG__GLTF_CHECK(gltf, &texture, add_texture(self, row, image)));
    }
    const float value[4] = {factor[row->first], factor[1], factor[2], 1};
    return DG__GLTF_CHECK(gltf, material,
                          dg_item_set_floats(self.scene, self.material, socket.path, value, row->width == 1 ? 1 : 4));
}

static dg_status start_tree(tree self)
{
    static const char output[] = "Material Output";
    DG__TRY(add_node(self, "ShaderNodeBsdfPrincipled", BSDF, NULL));
    DG__TRY(add_node(self, "ShaderNodeOutputMaterial", output, NULL));
    return add_link(self, BSDF, "BSDF", output, "Surface");
}

/* A mode that glTF lacks blends, so that it agrees with the tree, which then has the alpha. */
static dg_status set_blend_method(dg__gltf *gltf, const dg__gltf_value *material, dg_item item)
{
    const char *mode = alpha_mode(material);
    const char *method = strcmp(mode, "OPAQUE") == 0 ? "OPAQUE" : strcmp(mode, "MASK") == 0 ? "CLIP" : "BLEND";
    if (strcmp(method, "BLEND") == 0 && strcmp(mode, "BLEND") != 0)
        DG__TRY(
            dg__io_warn(gltf->io, DG_ENOTFOUND, &material->at, "the alphaMode '%s' is unknown, so it blends", mode));
    return DG__GLTF_CHECK(gltf, material, dg_item_set_text(gltf->scene, item, "blend_method", method));
}

static dg_status set_shading(dg__gltf *gltf, const dg__gltf_value *material, dg_item item)
{
    dg__gltf_value sides = dg__gltf_key(material, "doubleSided");
    bool is_unlit = dg__json_get(dg__json_get(material->json, "extensions"), "KHR_materials_unlit") != NULL;
    bool is_double_sided = false;
    if (sides.json != NULL)
        DG__TRY(dg__io_bool(gltf->io, &sides.at, sides.json, &is_double_sided));
    DG__TRY(DG__GLTF_CHECK(gltf, &sides, dg_item_set_int(gltf->scene, item, "use_backface_culling", !is_double_sided)));
    DG__TRY(DG__GLTF_CHECK(gltf, material, dg_item_set_int(gltf->scene, item, "use_unlit", is_unlit)));
    DG__TRY(set_blend_method(gltf, material, item));
    DG__TRY(dg__gltf_set_properties(gltf, material, shading_rows, item));
    DG__TRY(dg__gltf_pass_extensions(gltf, material, item));
    return dg__gltf_add_textures(gltf, material, item);
}

static dg_status add_material(dg__gltf *gltf, const dg__gltf_value *material)
{
    const uint64_t nodes_and_sockets = 16;
    tree self = {.scene = gltf->scene};
    DG__TRY(dg__gltf_spend(gltf, material, nodes_and_sockets * DG__GLTF_ITEM_BYTES));
    DG__TRY(dg__gltf_add_item(gltf, (dg_item){0}, "materials", material, "Material", &self.material));
    gltf->materials[material->at.index] = dg_item_material(self.material);
    DG__TRY(DG__GLTF_CHECK(gltf, material, start_tree(self)));
    for (uint32_t i = 0; i < DG__LENGTH(inputs); i++)
        if (is_used(material, &inputs[i]))
            DG__TRY(set_input(gltf, material, self, &inputs[i]));
    return set_shading(gltf, material, self.material);
}

dg_status dg__gltf_add_materials(dg__gltf *gltf)
{
    if (dg__json_get(dg__json_get(gltf->root, "extensions"), "KHR_materials_variants") != NULL)
        DG__TRY(dg__gltf_leave_out(gltf, &gltf->arrays[DG__GLTF_MATERIALS], "choosing among KHR_materials_variants"));
    for (uint32_t i = 0; i < dg__gltf_count(gltf, DG__GLTF_MATERIALS); i++) {
        dg__gltf_value material = dg__gltf_entry(gltf, DG__GLTF_MATERIALS, i);
        DG__TRY(add_material(gltf, &material));
    }
    return DG_OK;
}
