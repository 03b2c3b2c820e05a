/* Makes things out of coloured boxes. */
#ifndef VIEWER_BUILDER_H
#define VIEWER_BUILDER_H

#include "common.h"

/* The materials. There are several for walls, and several paints for cars and shirts. */
enum { ASPHALT, PAVING, MARKING, GRASS, LEAVES, BARK, WATER, GLASS, ROOF, YELLOW, BEACON, SKIN, DENIM, WALLS };
enum { PAINTS = WALLS + 5, PAINT_COUNT = 4, MATERIALS = PAINTS + PAINT_COUNT };

/* Keeps the first failure, after which every step does nothing. That spares a test after each call. */
typedef struct builder {
    dg_scene *scene;
    dg_status status;
    dg_mesh cube;
    dg_material materials[MATERIALS];
    dg_collection tree;
    uint32_t random;
} builder;

#define STEP(b, function, ...) ((b)->status = (b)->status != DG_OK ? (b)->status : function((b)->scene, __VA_ARGS__))

builder builder_start(dg_scene *scene);
dg_mesh make_mesh(builder *b, dg_mesh_data data);
dg_object make_empty(builder *b, dg_object parent, dg_vec3 location);
/* Every box shares one mesh. Its material slot gives it a colour. */
dg_object make_box(builder *b, dg_object parent, dg_vec3 center, dg_vec3 size, uint32_t material);
dg_pool make_pool(builder *b, dg_object template, uint32_t count);

#endif
