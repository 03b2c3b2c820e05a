/*
 * A level with nothing regular in it, built in pools that churn has scattered. A tenth of the objects are characters in
 * a cross-fade. The rest are trees of uneven size and depth, with meshes and every rotation mode. Bezier curves move
 * half of the trees; of the others, the game moves another half in each frame.
 */
#include "character.h"
#include "workload.h"

#include "base/common.h"

#include <stdlib.h>

enum { LARGEST_TREE = 40, MOST_KEYS = 8, LAST_FRAME = 1000 };

typedef struct level {
    uint64_t random;
    dg_mesh mesh;
    uint32_t mover_count, walker_count;
    dg_object *movers;
    cross_fade fades[];
} level;

static dg_status add_curve(dg_scene *scene, level *made, dg_object object, const char *path)
{
    dg_key keys[MOST_KEYS];
    uint32_t count = 3 + next_random(&made->random) % (MOST_KEYS - 2);
    for (uint32_t i = 0; i < count; i++) {
        float jitter = i != 0 && i + 1 != count ? random_between(&made->random, -0.4F, 0.4F) : 0;
        keys[i] = (dg_key){
            .co = {((float)i + jitter) * LAST_FRAME / (float)(count - 1), random_between(&made->random, -1, 1)}};
    }
    return dg_item_animate(scene, dg_object_item(object), path, keys, count, sizeof *keys, NULL);
}

/* Gives the path of a float that turns the object. */
static dg_status add_object(dg_scene *scene, level *made, dg_object parent, dg_object *object, const char **turn)
{
    static const struct {
        const char *mode, *property, *turn;
        uint32_t width;
    } modes[] = {{"QUATERNION", "rotation_quaternion", "rotation_quaternion[3]", 4},
                 {"AXIS_ANGLE", "rotation_axis_angle", "rotation_axis_angle[0]", 4},
                 {"XYZ", "rotation_euler", "rotation_euler[2]", 3},
                 {"XZY", "rotation_euler", "rotation_euler[2]", 3},
                 {"YXZ", "rotation_euler", "rotation_euler[0]", 3},
                 {"YZX", "rotation_euler", "rotation_euler[1]", 3},
                 {"ZXY", "rotation_euler", "rotation_euler[2]", 3},
                 {"ZYX", "rotation_euler", "rotation_euler[1]", 3}};
    float values[8];
    for (size_t i = 0; i < DG__LENGTH(values); i++)
        values[i] = random_between(&made->random, 0.5F, 1.25F);
    const float inverse[12] = {1, 0, 0, -values[0], 0, 1, 0, -values[1], 0, 0, 1, 0};
    size_t mode = next_random(&made->random) % DG__LENGTH(modes);
    *turn = modes[mode].turn;
    DG__TRY(dg_object_create(scene, NULL, object));
    dg_item item = dg_object_item(*object);
    DG__TRY(dg_object_set_parent(scene, *object, parent));
    DG__TRY(dg_object_set_mesh(scene, *object, made->mesh));
    DG__TRY(dg_object_set_location(scene, *object, (dg_vec3){values[4], values[5], values[6]}));
    DG__TRY(dg_object_set_scale(scene, *object, (dg_vec3){values[7], values[7], 1}));
    DG__TRY(dg_item_set_text(scene, item, "rotation_mode", modes[mode].mode));
    DG__TRY(dg_item_set_floats(scene, item, modes[mode].property, values, modes[mode].width));
    if (parent.index == 0 || next_random(&made->random) % 2 == 0)
        return DG_OK;
    return dg_item_set_floats(scene, item, "matrix_parent_inverse", inverse, 12);
}

/* In a keyed tree the root moves and turns, and so does one in eight of the others. */
static dg_status add_tree(dg_scene *scene, level *made, uint32_t number, uint32_t size)
{
    dg_object objects[LARGEST_TREE] = {{0}};
    bool is_keyed = number % 2 != 0;
    for (uint32_t i = 0; i < size; i++) {
        const char *turn;
        dg_object parent = i != 0 ? objects[i - 1 - next_random(&made->random) % DG__MIN(i, 6U)] : (dg_object){0};
        DG__TRY(add_object(scene, made, parent, &objects[i], &turn));
        if (is_keyed && (i == 0 || next_random(&made->random) % 8 == 0))
            DG__TRY(add_curve(scene, made, objects[i], turn));
    }
    DG__TRY(dg_object_set_location(scene, objects[0], root_location(number, 0)));
    if (is_keyed)
        return add_curve(scene, made, objects[0], "location[2]");
    made->movers[made->mover_count++] = objects[0];
    return DG_OK;
}

static dg_status build(bench *self)
{
    uint32_t walkers = self->size / 10 / WALKER_OBJECTS, left = self->size - walkers * WALKER_OBJECTS;
    level *made = self->data = malloc(sizeof *made + walkers * sizeof(cross_fade) + left * sizeof(dg_object));
    dg_clip clips[2];
    dg_pool pool;
    if (made == NULL)
        return DG_ENOMEM;
    *made = (level){.random = 1, .walker_count = walkers, .movers = (dg_object *)(made->fades + walkers)};
    DG__TRY(churn(self->scene, self->size));
    DG__TRY(make_cube(self->scene, NULL, &made->mesh));
    DG__TRY(make_walkers(self->scene, &pool, clips));
    for (uint32_t number = 0; left != 0; number++) {
        uint32_t bound = 1 + next_random(&made->random) % LARGEST_TREE, size = 1 + next_random(&made->random) % bound;
        size = DG__MIN(size, left);
        DG__TRY(add_tree(self->scene, made, number, size));
        left -= size;
    }
    for (uint32_t i = 0; i < walkers; i++) {
        dg_vec3 location = root_location(i, 2);
        dg_object root;
        DG__TRY(dg_pool_spawn(self->scene, pool,
                              &(dg_spawn_options){.size = sizeof(dg_spawn_options), .location = &location}, &root,
                              NULL));
        DG__TRY(cross_fade_start(self->scene, root, clips, i, &made->fades[i]));
    }
    self->mounts = made->movers;
    self->mount_count = made->mover_count;
    return DG_OK;
}

static dg_status play(bench *self, int64_t frame)
{
    const level *made = self->data;
    uint64_t random = (uint64_t)frame;
    for (uint32_t i = 0; i < made->mover_count; i++)
        if (next_random(&random) >> 30 != 0)
            DG__TRY(dg_object_set_location(self->scene, made->movers[i], root_location(2 * i, frame_value(frame))));
    DG__TRY(cross_fades_advance(self->scene, made->fades, made->walker_count, frame));
    return dg_scene_set_frame(self->scene, (double)(1 + frame % 997));
}

const workload level_workload = {.name = "level",
                                 .default_size = 100000,
                                 .smallest_size = 1,
                                 .build = build,
                                 .edit = play,
                                 .further_checksum = palette_checksum};
