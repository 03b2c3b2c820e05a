/* Copies of an animated glTF model, each in a cross-fade between two of its clips. The renderer skins and morphs them.
 */
#include "character.h"
#include "workload.h"

#include "base/common.h"

#include <stdlib.h>

enum { DEFAULT_COPIES = 1000 };

static const workload model_crowd_workload;

static dg_item next_item(dg_scene *scene, dg_item owner, const char *list, dg_item after)
{
    dg_item next = {0};
    (void)dg_item_next(scene, owner, list, after, &next);
    return next;
}

/* Marks the object's joints with a user pointer so that each is counted once. */
static dg_status count_joints(dg_scene *scene, dg_object node, uint32_t *joints)
{
    for (dg_item modifier = {0};
         (modifier = next_item(scene, dg_object_item(node), "modifiers", modifier)).index != 0;) {
        dg_item_info info = {.size = sizeof info};
        DG__TRY(dg_item_get_info(scene, modifier, &info));
        if (strcmp(info.type, "SKIN") != 0)
            continue;
        for (dg_item entry = {0}, joint; (entry = next_item(scene, modifier, "joints", entry)).index != 0;) {
            void *mark;
            DG__TRY(dg_item_get_reference(scene, entry, "object", &joint));
            DG__TRY(dg_object_user(scene, dg_item_object(joint), &mark));
            DG__TRY(dg_object_set_user(scene, dg_item_object(joint), scene));
            *joints += mark == NULL;
        }
    }
    return DG_OK;
}

/* The pool keeps what it needs, so the loaded objects go. In a model with no skin, each node counts as a joint. */
static dg_status make_pool(bench *self, const dg_model *model, dg_pool *pool)
{
    uint32_t nodes = 0, joints = 0;
    for (uint32_t i = 0; i < model->node_count; i++)
        if (model->objects[i].index != 0) {
            DG__TRY(count_joints(self->scene, model->objects[i], &joints));
            nodes++;
        }
    self->joints = (uint64_t)self->size * (joints != 0 ? joints : nodes);
    DG__TRY(dg_pool_create(self->scene, model->root, NULL, pool));
    for (uint32_t i = 0; i < model->node_count; i++)
        if (model->objects[i].index != 0)
            DG__TRY(dg_object_destroy(self->scene, model->objects[i]));
    return dg_object_destroy(self->scene, model->root);
}

dg_status build_model_crowd(bench *self, const dg_model *model)
{
    dg_pool pool;
    if (model->clip_count == 0) {
        complain("%s: the model has no animation to play", self->file);
        return DG_ENOTFOUND;
    }
    self->chosen = &model_crowd_workload;
    self->size = self->mount_count = self->size != 0 ? self->size : DEFAULT_COPIES;
    self->lasting_frames = 1;
    cross_fade *fades = self->data = malloc(self->size * (sizeof *fades + sizeof(dg_object)));
    if (fades == NULL)
        return DG_ENOMEM;
    dg_object *roots = (dg_object *)(fades + self->size);
    self->mounts = roots;
    DG__TRY(dg_item_set_float(self->scene, (dg_item){0}, "fps", 60));
    DG__TRY(make_pool(self, model, &pool));
    for (uint32_t i = 0; i < self->size; i++) {
        const dg_clip clips[2] = {model->clips[i % model->clip_count], model->clips[(i + 1) % model->clip_count]};
        dg_vec3 location = root_location(i, 0);
        DG__TRY(dg_pool_spawn(self->scene, pool,
                              &(dg_spawn_options){.size = sizeof(dg_spawn_options), .location = &location}, &roots[i],
                              NULL));
        DG__TRY(cross_fade_start(self->scene, roots[i], clips, i, &fades[i]));
    }
    return DG_OK;
}

static dg_status play(bench *self, int64_t frame)
{
    DG__TRY(cross_fades_advance(self->scene, self->data, self->size, frame));
    return dg_scene_set_frame(self->scene, (double)frame);
}

static const workload model_crowd_workload = {.name = "crowd", .edit = play, .further_checksum = palette_checksum};
