#include "city.h"

static const dg_object none;

uint32_t roll(uint32_t *state, uint32_t limit)
{
    *state = *state * 1664525 + 1013904223;
    return (*state >> 8) % limit;
}

static dg_item modify(builder *b, dg_object object, const char *type)
{
    dg_item modifier = {0};
    STEP(b, dg_item_add, dg_object_item(object), "modifiers", type, type, &modifier);
    return modifier;
}

/* `step` is in the box's own sizes. */
static void repeat(builder *b, dg_object box, int32_t count, dg_vec3 step)
{
    dg_item array = {0};
    STEP(b, dg_item_add, dg_object_item(box), "modifiers", "ARRAY", NULL, &array);
    STEP(b, dg_item_set_int, array, "count", count);
    STEP(b, dg_item_set_floats, array, "relative_offset_displace", (float[]){step.x, step.y, step.z}, 3);
}

/* It faces along X. */
static dg_object make_car(builder *b, uint32_t paint)
{
    dg_object car = make_empty(b, none, (dg_vec3){0});
    make_box(b, car, (dg_vec3){0, 0, 0.55F}, (dg_vec3){3, 1.4F, 0.6F}, paint);
    make_box(b, car, (dg_vec3){-0.25F, 0, 1.05F}, (dg_vec3){1.6F, 1.25F, 0.4F}, GLASS);
    make_box(b, car, (dg_vec3){-0.3F, 0, 1.29F}, (dg_vec3){1.45F, 1.27F, 0.08F}, paint);
    for (int axle = -1; axle <= 1; axle += 2)
        make_box(b, car, (dg_vec3){0.9F * (float)axle, 0, 0.28F}, (dg_vec3){0.56F, 1.5F, 0.56F}, ASPHALT);
    return car;
}

/* A collection inside a hidden one is not drawn, but can be instanced. */
static void make_tree(builder *b)
{
    dg_collection library = {0};
    STEP(b, dg_collection_create, "Library", &library);
    STEP(b, dg_item_set_int, dg_collection_item(library), "hide_viewport", true);
    STEP(b, dg_collection_create, "Tree", &b->tree);
    STEP(b, dg_collection_link, library, dg_collection_item(b->tree));
    dg_object trunk = make_box(b, none, (dg_vec3){0, 0, 0.8F}, (dg_vec3){0.3F, 0.3F, 1.6F}, BARK);
    dg_object crown = make_box(b, none, (dg_vec3){0, 0, 2.5F}, (dg_vec3){2.7F, 2.7F, 3.2F}, LEAVES);
    dg_item rounding = modify(b, crown, "SUBSURF");
    STEP(b, dg_item_set_int, rounding, "levels", 1);
    STEP(b, dg_collection_link, b->tree, dg_object_item(trunk));
    STEP(b, dg_collection_link, b->tree, dg_object_item(crown));
}

static void plant_tree(builder *b, dg_object block, float x, float y)
{
    dg_object spot = make_empty(b, block, (dg_vec3){x, y, 0.2F});
    float size = 0.75F + 0.1F * (float)roll(&b->random, 5);
    STEP(b, dg_object_set_scale, spot, (dg_vec3){size, size, size});
    STEP(b, dg_item_set_text, dg_object_item(spot), "instance_type", "COLLECTION");
    STEP(b, dg_item_set_reference, dg_object_item(spot), "instance_collection", dg_collection_item(b->tree));
}

static void make_building(builder *b, dg_object block, float x, float y, uint32_t most_floors)
{
    uint32_t floors = 1 + roll(&b->random, most_floors), wall = WALLS + roll(&b->random, PAINTS - WALLS);
    float height = 0.9F + 1.6F * (float)floors;
    make_box(b, block, (dg_vec3){x, y, height / 2}, (dg_vec3){4.8F, 4.8F, height}, wall);
    make_box(b, block, (dg_vec3){x, y, height}, (dg_vec3){4.1F, 4.1F, 0.2F}, ROOF);
    /* A pane that goes right through shows on two walls. */
    for (uint32_t floor = 0; floor < floors; floor++) {
        dg_vec3 center = {x, y, 1.4F + 1.6F * (float)floor};
        make_box(b, block, center, (dg_vec3){4.9F, 3.6F, 0.7F}, GLASS);
        make_box(b, block, center, (dg_vec3){3.6F, 4.9F, 0.7F}, GLASS);
    }
}

static dg_item make_pond(builder *b, dg_object block)
{
    static const dg_vec3 positions[] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}};
    dg_object pond = make_box(b, block, (dg_vec3){0, 0, 0.3F}, (dg_vec3){4.6F, 4.6F, 1}, WATER);
    dg_mesh square =
        make_mesh(b, (dg_mesh_data){sizeof(dg_mesh_data), 4, 1, positions, (uint32_t[]){4}, (uint32_t[]){0, 1, 2, 3}});
    STEP(b, dg_object_set_mesh, pond, square);
    dg_item grid = modify(b, pond, "SUBSURF"), ripples = modify(b, pond, "WAVE");
    STEP(b, dg_item_set_int, grid, "levels", 5);
    STEP(b, dg_item_set_float, ripples, "height", 0.3F);
    STEP(b, dg_item_set_float, ripples, "width", 0.2F);
    STEP(b, dg_item_set_float, ripples, "narrowness", 9);
    STEP(b, dg_item_set_float, ripples, "speed", 0.02F);
    return modify(b, pond, "SMOOTH");
}

static void make_block(builder *b, city *self, uint32_t column, uint32_t row)
{
    const float side = BLOCK - 2 * HALF_STREET;
    dg_object block = make_empty(b, none, (dg_vec3){BLOCK * ((float)column + 0.5F), BLOCK * ((float)row + 0.5F), 0});
    bool has_pond = column == BLOCKS_ACROSS / 2 && row == BLOCKS_ACROSS / 2;
    bool is_park = has_pond || roll(&b->random, 7) == 0;
    make_box(b, block, (dg_vec3){0, 0, KERB / 2}, (dg_vec3){side, side, KERB}, PAVING);
    if (is_park)
        make_box(b, block, (dg_vec3){0, 0, 0.15F}, (dg_vec3){side - 2.2F, side - 2.2F, 0.2F}, GRASS);
    if (has_pond)
        self->pond_smoothing = make_pond(b, block);
    for (int lot = 0; lot < 4; lot++) {
        float x = lot & 1 ? 3 : -3, y = lot & 2 ? 3 : -3;
        if (has_pond)
            plant_tree(b, block, 1.45F * x, 1.45F * y);
        else if (is_park || roll(&b->random, 6) == 0)
            plant_tree(b, block, x, y);
        else
            make_building(b, block, x, y, row > BLOCKS_ACROSS / 2 ? 8 : 3);
    }
}

static void make_streets(builder *b)
{
    const float middle = CITY_SIZE / 2, paved = CITY_SIZE + 2 * HALF_STREET;
    make_box(b, none, (dg_vec3){middle, middle, -0.7F}, (dg_vec3){8 * CITY_SIZE, 8 * CITY_SIZE, 1}, GRASS);
    make_box(b, none, (dg_vec3){middle, middle, -0.5F}, (dg_vec3){paved, paved, 1}, ASPHALT);
    for (int is_along_y = 0; is_along_y < 2; is_along_y++) {
        dg_object dash = make_box(b, none, (dg_vec3){0}, (dg_vec3){1.6F, 0.2F, 0.06F}, MARKING);
        STEP(b, dg_object_set_location, dash, is_along_y ? (dg_vec3){0, 6, 0} : (dg_vec3){6, 0, 0});
        STEP(b, dg_object_set_rotation, dash, (dg_quat){.z = (float)is_along_y, .w = 1});
        repeat(b, dash, 3, (dg_vec3){4 / 1.6F, 0, 0});
        repeat(b, dash, BLOCKS_ACROSS, (dg_vec3){BLOCK / 9.6F, 0, 0});
        repeat(b, dash, BLOCKS_ACROSS + 1, (dg_vec3){0, (is_along_y ? -BLOCK : BLOCK) / 0.2F, 0});
    }
}

/* Drivers spin the fare's marker, and a constraint keeps the pointer over the taxi aimed at it. */
static void make_taxi_and_fare(builder *b, city *self)
{
    dg_item aim = {0};
    self->taxi = make_car(b, YELLOW);
    self->fare = make_empty(b, none, (dg_vec3){0});
    dg_item marker = dg_object_item(make_box(b, self->fare, (dg_vec3){0}, (dg_vec3){1.4F, 1.4F, 1.4F}, BEACON));
    STEP(b, dg_item_set_float, marker, "rotation_euler[0]", PI / 4);
    STEP(b, dg_item_drive, marker, "rotation_euler[2]", "frame / 8", NULL);
    STEP(b, dg_item_drive, marker, "location[2]", "2.5 + sin(frame / 5) / 2", NULL);
    dg_object pointer = make_empty(b, self->taxi, (dg_vec3){0, 0, 2.2F});
    make_box(b, pointer, (dg_vec3){0, 0, -1.2F}, (dg_vec3){0.25F, 0.25F, 1.6F}, BEACON);
    STEP(b, dg_item_add, dg_object_item(pointer), "constraints", "TRACK_TO", "Aim", &aim);
    STEP(b, dg_item_set_reference, aim, "target", dg_object_item(self->fare));
    STEP(b, dg_item_set_text, aim, "track_axis", "TRACK_NEGATIVE_Z");
    STEP(b, dg_item_set_text, aim, "up_axis", "UP_Y");
}

dg_status city_build(city *self, dg_scene *scene)
{
    builder b = builder_start(scene);
    make_tree(&b);
    make_taxi_and_fare(&b, self);
    for (uint32_t model = 0; model < CAR_MODELS; model++)
        self->cars[model] = make_pool(&b, make_car(&b, PAINTS + model), CARS_OF_A_MODEL);
    make_figures(&b, self->taxi, PEDESTRIANS, &self->figures);
    for (uint32_t block = 0; block < BLOCKS_ACROSS * BLOCKS_ACROSS; block++)
        make_block(&b, self, block % BLOCKS_ACROSS, block / BLOCKS_ACROSS);
    make_streets(&b);
    return b.status;
}
