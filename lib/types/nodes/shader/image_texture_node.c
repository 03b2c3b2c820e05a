/* An image, which only the renderer samples. Here it is white, and what depends on it varies per pixel. */
#include "types/nodes/shader/shader.h"

typedef struct image_texture {
    const char *image;
    int32_t interpolation, extension;
} image_texture;

static const dg_property_info properties[] = {
    DG__PROPERTY(image_texture, image, DG_TEXT),
    DG__PROPERTY(image_texture, interpolation, DG_ENUM, .options = DG__OPTIONS("Linear", "Closest", "Cubic", "Smart")),
    DG__PROPERTY(image_texture, extension, DG_ENUM, .options = DG__OPTIONS("REPEAT", "EXTEND", "CLIP")),
    {0},
};

DG__TREE_FUNCTION(white)
{
    for (uint32_t i = 0; i < count; i++) {
        ((dg__color *)outputs[0])[i] = (dg__color){{1, 1, 1}, 1};
        ((float *)outputs[1])[i] = 1;
    }
}

const dg__node_spec dg__image_texture_node = {
    .info = {.name = "ShaderNodeTexImage", DG__NODE_SETTINGS(image_texture, properties, 0)},
    .sockets = DG__SOCKETS(DG__IN("Vector", VECTOR), DG__OUT("Color", COLOR), DG__OUT("Alpha", FLOAT)),
    .function = white,
    .trees = DG__SHADER_TREES,
    .varies_per_pixel = true};
