/*
 * Takes a joint's movement over the ground out of a clip. With P(t) for the joint's place and heading, the root motion
 * is M(t) = P(t) P(0)^-1, and the joint's new tracks give M(t)^-1 times its old pose.
 */
#include "scene/duplicate.h"
#include "types/character/clip_bake.h"

#include <depsgraph/character.h>

/* A row's columns. The first two lie as in a dg__motion_key, and the last is there only with DG_MOTION_TURN. */
enum { TRANSLATION, TURN, LOCATION, ROTATION };

#define TOLERANCE 5e-5F

typedef struct extractor {
    dg_motion_options options;
    dg__clip_pose pose;
    dg__bake bake;
    uint32_t joint;
    dg_vec3 up, first_place;
    dg_quat first_rotation;
} extractor;

static dg_vec3 place_on_ground(const extractor *self, dg_vec3 point)
{
    return self->options.flags & DG_MOTION_VERTICAL
               ? point
               : dg__subtract(point, dg__scale(self->up, dg__dot(point, self->up)));
}

/* The twist of a swing-twist decomposition. A joint that is upside down has no clear one, and keeps the last. */
static float heading(const extractor *self, dg_quat rotation, float last)
{
    dg_quat since = dg__quat_multiply(rotation, dg__quat_conjugate(self->first_rotation));
    float along = dg__dot((dg_vec3){since.x, since.y, since.z}, self->up);
    return hypotf(along, since.w) < 0.25F ? last : dg__angle_near(2 * atan2f(along, since.w), last);
}

static void fill_row(void *user, const float *previous, float *row)
{
    extractor *self = user;
    const dg__bake_column *columns = self->bake.columns;
    const dg__posed_joint *joint = &self->pose.joints[self->joint];
    bool turns = self->options.flags & DG_MOTION_TURN;
    dg_vec3 point = dg__joint_point(joint), place = place_on_ground(self, point);
    if (previous == NULL) {
        self->first_place = place;
        self->first_rotation = joint->rotation;
    }
    float angle = turns && previous != NULL ? heading(self, joint->rotation, previous[columns[TURN].first]) : 0;
    dg_quat turn = dg__quat_of_axis_angle(self->up, angle);
    dg_vec3 translation = dg__subtract(place, dg__turned(turn, self->first_place));
    dg_vec3 location =
        dg__pose_location_for(&self->pose, joint, dg__add(self->first_place, dg__subtract(point, place)));
    memcpy(row + columns[TRANSLATION].first, &translation, sizeof translation);
    row[columns[TURN].first] = angle;
    memcpy(row + columns[LOCATION].first, &location, sizeof location);
    if (turns)
        dg__bake_rotation(
            &columns[ROTATION],
            dg__pose_rotation_for(&self->pose, joint, dg__quat_multiply(dg__quat_conjugate(turn), joint->rotation)),
            previous, row);
}

static dg_status check_joint(const extractor *self)
{
    const dg__clip_pose *pose = &self->pose;
    dg_item character = dg_object_item(pose->object);
    if (self->joint <= pose->character)
        return DG__FAIL(pose->scene, DG_EINVAL, character, NULL,
                        "the joint '%s' is the character itself, or lies above it", self->options.joint);
    if (dg__joint_is_connected(&pose->joints[self->joint]))
        return DG__FAIL(pose->scene, DG_EINVAL, character, NULL,
                        "the bone '%s' is connected to its parent, so it cannot be held on the spot; name one above it",
                        self->options.joint);
    if (pose->joints[pose->character].moving & (1U << DG__LOCATION_PART | 1U << DG__ROTATION_PART))
        return DG__FAIL(pose->scene, DG_EUNSUPPORTED, dg_clip_item(self->bake.clip), NULL,
                        "moves the character itself, which root motion would override");
    return DG_OK;
}

static dg_status bake_motion(extractor *self)
{
    dg__clip_pose *pose = &self->pose;
    dg__bake *bake = &self->bake;
    DG__TRY(dg__pose_add_named(pose, self->options.joint, &self->joint));
    DG__TRY(dg__pose_bind(pose, bake->clip));
    DG__TRY(check_joint(self));
    dg__pose_sample(pose, dg__sampler_playhead(&pose->sampler, 0));
    float size = dg__pose_size(pose);
    DG__TRY(dg__bake_add_floats(bake, 3, TOLERANCE * size));
    DG__TRY(dg__bake_add_floats(bake, 1, TOLERANCE));
    DG__TRY(dg__bake_add_part(bake, pose, &pose->joints[self->joint], DG__LOCATION_PART, TOLERANCE, size));
    if (self->options.flags & DG_MOTION_TURN)
        DG__TRY(dg__bake_add_part(bake, pose, &pose->joints[self->joint], DG__ROTATION_PART, TOLERANCE, size));
    return dg__bake_run(bake);
}

static dg_status write_motion(const extractor *self, dg_clip made)
{
    const dg__bake *bake = &self->bake;
    dg__motion_key *keys = dg__buffer_new(self->pose.scene->heap, bake->count * sizeof *keys);
    if (keys == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < bake->count; i++) {
        const float *row = bake->rows + (size_t)i * bake->width;
        keys[i] = (dg__motion_key){bake->times[i], {row[0], row[1], row[2]}, row[3]};
        if (i < 2 || bake->times[i - 1] != bake->times[i])
            continue;
        /* A player's tracks jump a hair early, for the sake of rounding, and the motion must jump with them. */
        float hair = dg__sampler_playhead(&self->pose.sampler, keys[i].time).reach - keys[i].time;
        keys[i - 1].time = keys[i].time = DG__MAX(keys[i].time - hair, keys[i - 2].time);
    }
    dg_status status = dg__set_root_motion(self->pose.scene, made, keys, bake->count, self->up);
    dg__buffer_release(keys);
    return status;
}

static dg_status extract(extractor *self, dg_clip *made)
{
    const dg__clip_pose *pose = &self->pose;
    uint32_t copy;
    DG__TRY(bake_motion(self));
    DG__TRY(dg__bake_create_clip(&self->bake, self->options.name, made));
    for (const dg__posed_track *track = pose->tracks; track < pose->tracks + pose->track_count; track++) {
        bool is_baked = track->part == DG__LOCATION_PART ||
                        (track->part == DG__ROTATION_PART && (self->options.flags & DG_MOTION_TURN));
        if (track->joint != self->joint || !is_baked)
            DG__TRY(dg__copy_item(pose->scene, track->track->index, made->index, NULL, &copy));
    }
    DG__TRY(dg__bake_add_tracks(&self->bake, *made));
    return write_motion(self, *made);
}

static dg_status read_options(dg_scene *scene, dg_item clip, const dg_motion_options *given, extractor *self)
{
    dg_motion_options *options = &self->options;
    DG__TRY(dg__explain(scene, dg__read_sized(options, sizeof *options, given, DG__FIRST_SIZE(dg_motion_options, up))));
    DG__REQUIRE(scene, options->joint);
    if (options->flags & ~(uint32_t)(DG_MOTION_TURN | DG_MOTION_VERTICAL))
        return DG__FAIL(scene, DG_EUNSUPPORTED, clip, NULL, "unknown flags for root motion: %#x", options->flags);
    double x = options->up.x, y = options->up.y, z = options->up.z, length = sqrt(x * x + y * y + z * z);
    if (length == 0 || !isfinite(length))
        return DG__FAIL(scene, DG_EINVAL, clip, NULL, "`up` must be finite and not zero");
    self->up = (dg_vec3){(float)(x / length), (float)(y / length), (float)(z / length)};
    return DG_OK;
}

dg_status dg_clip_extract_root_motion(dg_scene *scene, dg_clip clip, dg_object character,
                                      const dg_motion_options *options, dg_clip *result)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    extractor self = {.pose = {.scene = scene, .object = character},
                      .bake = {.source = &self.pose, .clip = clip, .fill = fill_row, .user = &self}};
    DG__REQUIRE(scene, options);
    DG__REQUIRE(scene, result);
    DG__TRY(dg__check_object(scene, character));
    DG__TRY(dg__prepare_sampling(scene, clip));
    DG__TRY(read_options(scene, dg_clip_item(clip), options, &self));
    if (((const dg__clip_settings *)dg__settings_of(scene, clip.index))->root_motion != NULL)
        return DG__FAIL(scene, DG_EEXIST, dg_clip_item(clip), NULL, "has root motion already");
    dg_clip made = {0};
    uint32_t mark = dg__begin(scene);
    dg_status status = dg__end(scene, mark, extract(&self, &made));
    dg__bake_close(&self.bake);
    dg__pose_close(&self.pose);
    if (status == DG_OK)
        *result = made;
    return status;
}
