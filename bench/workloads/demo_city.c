#include "cli/demo.h"
#include "workload.h"

#include "base/common.h"

enum { BLOCKS_ACROSS = 100, STREETS = 70, CAR_PARTS = 6, CAMERAS = 200, FLAGS = 40, FENCES = 160, SIGNAL_PERIOD = 30 };

#define BLOCK_SIZE 12.0F

typedef struct builder {
    dg_scene *scene;
    dg_mesh cube;
    dg_material concrete, glass, paint, rubber, signal;
    uint32_t objects;
} builder;

/* Gives the "Base Color" socket too. */
static dg_status make_material(dg_scene *scene, const char *name, dg_vec3 color, dg_material *material, dg_item *socket)
{
    dg_item node;
    DG__TRY(dg_material_create(scene, name, material));
    DG__TRY(dg_item_add(scene, dg_material_item(*material), "nodes", "ShaderNodeBsdfPrincipled", "BSDF", &node));
    DG__TRY(dg_item_find(scene, node, "inputs", "Base Color", socket));
    return dg_item_set_floats(scene, *socket, "default_value", (const float[]){color.x, color.y, color.z, 1}, 4);
}

static dg_status place(builder *b, dg_object parent, dg_vec3 location, dg_object *object)
{
    b->objects++;
    DG__TRY(dg_object_create(b->scene, NULL, object));
    DG__TRY(dg_object_set_parent(b->scene, *object, parent));
    return dg_object_set_location(b->scene, *object, location);
}

static dg_status paint(const builder *b, dg_object object, dg_material material)
{
    dg_item slot;
    DG__TRY(dg_item_add(b->scene, dg_object_item(object), "material_slots", NULL, NULL, &slot));
    return dg_item_set_reference(b->scene, slot, "material", dg_material_item(material));
}

/* The shared cube is concrete unless `material` says otherwise. */
static dg_status place_box(builder *b, dg_object parent, dg_vec3 location, dg_vec3 size, dg_material material,
                           dg_object *box)
{
    DG__TRY(place(b, parent, location, box));
    DG__TRY(dg_object_set_scale(b->scene, *box, size));
    DG__TRY(dg_object_set_mesh(b->scene, *box, b->cube));
    return material.index == b->concrete.index ? DG_OK : paint(b, *box, material);
}

static dg_vec3 block_corner(uint32_t block, float height)
{
    uint32_t column = block % BLOCKS_ACROSS, row = block / BLOCKS_ACROSS;
    return (dg_vec3){BLOCK_SIZE * (float)column, BLOCK_SIZE * (float)row, height};
}

/* Keys take the object down its street at `speed` a frame, and round again. `side` is from the street's middle. */
static dg_status send_down_street(dg_scene *scene, dg_object object, uint32_t number, float side, float speed)
{
    const float length = BLOCK_SIZE * BLOCKS_ACROSS, start = -(float)(number * 37) / speed;
    const dg_key keys[] = {{.co = {start, 0}, .interpolation = DG_KEY_LINEAR},
                           {.co = {start + length / speed, length}}};
    dg_item curve;
    DG__TRY(dg_object_set_location(scene, object, (dg_vec3){0, BLOCK_SIZE * (float)(number % STREETS) + side, 0}));
    DG__TRY(dg_item_animate(scene, dg_object_item(object), "location[0]", keys, 2, sizeof *keys, &curve));
    return dg_item_add(scene, curve, "modifiers", "CYCLES", NULL, NULL);
}

static dg_status make_people(builder *b, demo_city *city)
{
    dg_clip clips[2];
    dg_pool pool;
    DG__TRY(make_walkers(b->scene, &pool, clips));
    for (uint32_t i = 0; i < DEMO_WALKERS; i++) {
        dg_object root;
        b->objects += WALKER_OBJECTS;
        DG__TRY(dg_pool_spawn(b->scene, pool, NULL, &root, NULL));
        DG__TRY(send_down_street(b->scene, root, i, 1.8F, 0.07F));
        DG__TRY(cross_fade_start(b->scene, root, clips, i, &city->gaits[i]));
    }
    return DG_OK;
}

static dg_status make_car(builder *b, uint32_t number, dg_object *car)
{
    dg_object part;
    DG__TRY(place(b, (dg_object){0}, (dg_vec3){0}, car));
    DG__TRY(place_box(b, *car, (dg_vec3){0, 0, 0.5F}, (dg_vec3){2.2F, 1, 0.5F}, b->paint, &part));
    DG__TRY(place_box(b, *car, (dg_vec3){-0.2F, 0, 0.95F}, (dg_vec3){1.1F, 0.9F, 0.4F}, b->glass, &part));
    for (int wheel = 0; wheel < CAR_PARTS - 2; wheel++)
        DG__TRY(place_box(b, *car, (dg_vec3){wheel & 1 ? 0.7F : -0.7F, wheel & 2 ? 0.5F : -0.5F, 0.2F},
                          (dg_vec3){0.4F, 0.15F, 0.4F}, b->rubber, &part));
    return send_down_street(b->scene, *car, number, 0.7F, 0.2F + 0.02F * (float)(number % 9));
}

static dg_status make_camera(builder *b, uint32_t block, dg_object car)
{
    dg_object camera;
    dg_item aim;
    DG__TRY(place_box(b, (dg_object){0}, block_corner(block, 6), (dg_vec3){0.3F, 0.3F, 0.8F}, b->rubber, &camera));
    DG__TRY(dg_item_add(b->scene, dg_object_item(camera), "constraints", "TRACK_TO", "Aim", &aim));
    return dg_item_set_reference(b->scene, aim, "target", dg_object_item(car));
}

static dg_status make_flag(builder *b, uint32_t block)
{
    dg_mesh cloth;
    dg_object flag;
    b->objects++;
    DG__TRY(make_grid(b->scene, 32, 20, (dg_vec3){0}, &cloth, &flag));
    DG__TRY(dg_object_set_location(b->scene, flag, block_corner(block, 9)));
    DG__TRY(dg_object_set_scale(b->scene, flag, (dg_vec3){8, 8, 0.5F}));
    DG__TRY(paint(b, flag, b->paint));
    return dg_item_add(b->scene, dg_object_item(flag), "modifiers", "WAVE", "Wind", NULL);
}

static dg_status make_fence(builder *b, uint32_t block)
{
    dg_object post;
    dg_item row;
    dg_vec3 corner = block_corner(block, 0.5F);
    DG__TRY(place_box(b, (dg_object){0}, (dg_vec3){corner.x + 2, corner.y + 2, corner.z}, (dg_vec3){0.1F, 0.1F, 1},
                      b->concrete, &post));
    DG__TRY(dg_item_add(b->scene, dg_object_item(post), "modifiers", "ARRAY", "Row", &row));
    DG__TRY(dg_item_set_int(b->scene, row, "count", 16));
    return dg_item_set_float(b->scene, row, "relative_offset_displace[0]", 5);
}

/* An anchor, one traffic light in ten blocks, and buildings up to ten objects or the city's total. */
static dg_status make_block(builder *b, uint32_t block)
{
    dg_object anchor, box;
    uint32_t end = DG__MIN(b->objects + GROUP_SIZE, (uint32_t)DEMO_OBJECTS);
    DG__TRY(place(b, (dg_object){0}, block_corner(block, 0), &anchor));
    if (block % 10 == 0 && b->objects < end)
        DG__TRY(place_box(b, anchor, (dg_vec3){1.6F, 1.6F, 2.5F}, (dg_vec3){0.4F, 0.4F, 1}, b->signal, &box));
    for (uint32_t lot = 0; b->objects < end; lot++) {
        uint32_t column = lot % 3, row = lot / 3;
        float height = 1 + (float)((block * 7919 + lot * 104729) % 11) * 0.6F;
        DG__TRY(place_box(b, anchor, (dg_vec3){3.4F + 2.6F * (float)column, 3.4F + 2.6F * (float)row, height / 2},
                          (dg_vec3){2.2F, 2.2F, height}, b->concrete, &box));
    }
    return DG_OK;
}

dg_status demo_build(dg_scene *scene, demo_city *city)
{
    builder b = {.scene = scene};
    dg_item socket;
    DG__TRY(dg_scene_reserve(scene, DEMO_OBJECTS));
    DG__TRY(make_material(scene, "Concrete", (dg_vec3){0.6F, 0.6F, 0.58F}, &b.concrete, &socket));
    DG__TRY(make_material(scene, "Glass", (dg_vec3){0.4F, 0.6F, 0.8F}, &b.glass, &socket));
    DG__TRY(make_material(scene, "Paint", (dg_vec3){0.8F, 0.15F, 0.1F}, &b.paint, &socket));
    DG__TRY(make_material(scene, "Rubber", (dg_vec3){0.05F, 0.05F, 0.05F}, &b.rubber, &socket));
    DG__TRY(make_material(scene, "Signal", (dg_vec3){1, 0, 0}, &b.signal, &city->signal_color));
    DG__TRY(make_cube(scene, "Cube", &b.cube));
    DG__TRY(dg_mesh_add_material(scene, b.cube, b.concrete));
    for (uint32_t i = 0; i < DEMO_CARS; i++) {
        dg_object car;
        DG__TRY(make_car(&b, i, &car));
        if (i < CAMERAS)
            DG__TRY(make_camera(&b, i * 34, car));
    }
    DG__TRY(make_people(&b, city));
    for (uint32_t i = 0; i < FLAGS; i++)
        DG__TRY(make_flag(&b, i * 173));
    for (uint32_t i = 0; i < FENCES; i++)
        DG__TRY(make_fence(&b, i * 43));
    for (uint32_t block = 0; b.objects < DEMO_OBJECTS; block++)
        DG__TRY(make_block(&b, block));
    return DG_OK;
}

dg_status demo_advance(dg_scene *scene, const demo_city *city, uint32_t frame)
{
    DG__TRY(cross_fades_advance(scene, city->gaits, DEMO_WALKERS, frame));
    float is_green = (float)(frame / SIGNAL_PERIOD % 2 != 0);
    DG__TRY(dg_item_set_floats(scene, city->signal_color, "default_value",
                               (const float[]){1 - is_green, is_green, 0, 1}, 4));
    return dg_scene_set_frame(scene, frame);
}
