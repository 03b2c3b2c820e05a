/*
 * The crowd of characters.c as a game would have it. In `layers` each character has three layers, IK on its feet and a
 * tool in its hand. `distant` is that at a quarter of the rate. In `respawn` the characters come and go.
 */
#include "character.h"
#include "workload.h"

#include "base/common.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { UPPER_LAYERS = 2, FEET = 2 };

typedef struct crowd {
    dg_pool pool;
    dg_clip clips[CROWD_CLIPS + UPPER_LAYERS];
    uint32_t period; /* frames between two poses of a character */
    struct member {
        dg_object root;
        dg_item feet[FEET];
    } members[];
} crowd;

/* A clip over the upper 28 joints, and one that is added to all. Neither hides what lies below it. */
static dg_status add_layers(dg_scene *scene, dg_object root, const dg_clip *clips, uint32_t number)
{
    static const dg_play_options layers[UPPER_LAYERS] = {
        {.size = sizeof *layers, .flags = DG_PLAY_LOOP, .layer = 1, .mask = "4"},
        {.size = sizeof *layers, .flags = DG_PLAY_LOOP | DG_PLAY_ADD, .layer = 2}};
    for (int i = 0; i < UPPER_LAYERS; i++) {
        dg_player player;
        DG__TRY(dg_object_cross_fade(scene, root, clips[i], 0, &layers[i], &player));
        DG__TRY(dg_player_set_weight(scene, player, 0.7F));
        DG__TRY(dg_player_set_time(scene, player, (float)(number * 29 % 1000 / 1000.0)));
    }
    return DG_OK;
}

static dg_status enter(dg_scene *scene, crowd *all, uint32_t number)
{
    static const char *const keys[] = {"root", "middle", "tip"}, *const legs[FEET][3] = {{"8", "9", "10"},
                                                                                         {"16", "17", "18"}};
    struct member *member = &all->members[number];
    DG__TRY(join_crowd(scene, all->pool, all->clips, number, &member->root));
    DG__TRY(add_layers(scene, member->root, all->clips + CROWD_CLIPS, number));
    for (int foot = 0; foot < FEET; foot++) {
        DG__TRY(dg_item_add(scene, dg_object_item(member->root), "solvers", "TWO_BONE_IK", NULL, &member->feet[foot]));
        for (uint32_t i = 0; i < DG__LENGTH(keys); i++)
            DG__TRY(dg_item_set_text(scene, member->feet[foot], keys[i], legs[foot][i]));
    }
    if (all->period == 1)
        return DG_OK;
    return dg_object_set_update_rate(scene, member->root, (float)CROWD_FPS / (float)all->period,
                                     (float)(number % all->period) / (float)all->period);
}

static dg_status give_tool(dg_scene *scene, dg_object root, dg_mesh mesh)
{
    dg_object hand, tool;
    DG__TRY(dg_pool_find_copy(scene, root, "47", &hand));
    DG__TRY(dg_object_create(scene, NULL, &tool));
    DG__TRY(dg_object_set_mesh(scene, tool, mesh));
    return dg_object_set_parent(scene, tool, hand);
}

/* Characters that stay get tools, and the first of them carries the passenger. */
static dg_status build(bench *self, uint32_t period, bool do_stay)
{
    crowd *all = self->data = malloc(sizeof *all + self->size * sizeof *all->members);
    dg_mesh tool;
    if (all == NULL)
        return DG_ENOMEM;
    all->period = period;
    self->joints = (uint64_t)self->size * CROWD_JOINTS;
    self->lasting_frames = do_stay ? period : self->size;
    self->mounts = &all->members->root;
    self->mount_count = do_stay;
    DG__TRY(make_cube(self->scene, NULL, &tool));
    DG__TRY(make_crowd_pool(self->scene, false, &all->pool, all->clips, DG__LENGTH(all->clips)));
    for (uint32_t i = 0; i < self->size; i++) {
        DG__TRY(enter(self->scene, all, i));
        if (do_stay)
            DG__TRY(give_tool(self->scene, all->members[i].root, tool));
    }
    return DG_OK;
}

static dg_status build_layers(bench *self)
{
    return build(self, 1, true);
}

static dg_status build_distant(bench *self)
{
    return build(self, 4, true);
}

static dg_status build_respawn(bench *self)
{
    return build(self, 1, false);
}

/* Every character moves in every frame. Each that takes a new pose has the height of the ground under its feet set. */
static dg_status walk(bench *self, int64_t frame)
{
    const crowd *all = self->data;
    for (uint32_t i = 0; i < self->size; i++) {
        DG__TRY(dg_object_set_location(self->scene, all->members[i].root, place_in_crowd(i, frame_value(frame))));
        for (int foot = 0; foot < FEET && ((uint32_t)frame - i) % all->period == 0; foot++) {
            dg_vec3 offset = {0, -0.02F - 0.03F * frame_value(frame + i + 500 * (int64_t)foot), 0};
            DG__TRY(dg_solver_set_offset(self->scene, all->members[i].feet[foot], offset));
        }
    }
    return dg_scene_set_frame(self->scene, (double)frame);
}

static dg_status replace_oldest(bench *self, int64_t frame)
{
    crowd *all = self->data;
    uint32_t number = (uint32_t)(frame % self->size);
    DG__TRY(dg_scene_set_frame(self->scene, (double)frame));
    DG__TRY(dg_pool_release(self->scene, all->pool, all->members[number].root, 0));
    return enter(self->scene, all, number);
}

static void *count_allocations(void *count, void *block, size_t old_size, size_t new_size)
{
    (void)old_size;
    if (new_size == 0) {
        free(block);
        return NULL;
    }
    ++*(atomic_size_t *)count;
    return realloc(block, new_size);
}

/* Plays a scene of its own, and prints how often its allocator is asked for memory once it is warm. */
static dg_status print_allocations(const bench *self)
{
    enum { WARM_UP = 200, COUNTED = 200 };
    atomic_size_t count = 0;
    dg_allocator allocator = {.size = sizeof allocator, .reallocate = count_allocations, .user = &count};
    dg_scene_options chosen = options_for_scene(self->given);
    bench own = {.size = self->size};
    dg_reader *reader = NULL;
    chosen.allocator = &allocator;
    DG__TRY(dg_scene_create(&chosen, &own.scene));
    dg_status status = dg_reader_create(own.scene, &reader);
    status = status == DG_OK ? build_respawn(&own) : status;
    for (int64_t frame = 1; frame <= WARM_UP + COUNTED && status == DG_OK; frame++) {
        status = replace_oldest(&own, frame);
        status = status == DG_OK ? dg_scene_evaluate(own.scene) : status;
        (void)dg_reader_acquire(reader);
        if (frame == WARM_UP)
            count = 0;
    }
    if (status == DG_OK)
        printf(", \"warm_spawns\": %d, \"warm_allocations\": %zu", COUNTED, (size_t)count);
    dg_reader_destroy(reader);
    dg_scene_destroy(own.scene);
    free(own.data);
    return status;
}

const workload layers_workload = {.name = "layers",
                                  .default_size = 1000,
                                  .smallest_size = 1,
                                  .build = build_layers,
                                  .edit = walk,
                                  .checksum = palette_checksum,
                                  .further_checksum = matrix_checksum};
const workload distant_workload = {.name = "distant",
                                   .default_size = 1000,
                                   .smallest_size = 1,
                                   .build = build_distant,
                                   .edit = walk,
                                   .checksum = palette_checksum,
                                   .further_checksum = matrix_checksum};
const workload respawn_workload = {.name = "respawn",
                                   .default_size = 10,
                                   .smallest_size = 1,
                                   .build = build_respawn,
                                   .edit = replace_oldest,
                                   .checksum = palette_checksum,
                                   .further_checksum = matrix_checksum,
                                   .print_fields = print_allocations};
