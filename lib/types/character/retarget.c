/* Makes a clip for one character from a clip for another: checks that it fits, and writes the new clip. */
#include "eval/path.h"
#include "scene/duplicate.h"
#include "types/character/retarget_pose.h"

enum { MOST_NAMES = 12 };

/* For a path that leads nowhere: whether it ends as those of transforms do. */
static bool names_transform(const char *path)
{
    static const dg_property_info rows[] = {DG__TRANSFORM_PROPERTIES};
    size_t end = path != NULL ? strlen(path) : 0;
    if (end > 3 && path[end - 3] == '[')
        end -= 3;
    for (size_t i = 0; i < DG__LENGTH(rows); i++) {
        size_t length = strlen(rows[i].name);
        if (length <= end && memcmp(path + end - length, rows[i].name, length) == 0 &&
            (length == end || strchr(".]", path[end - length - 1]) != NULL))
            return true;
    }
    return false;
}

static bool is_partial(const dg__retargeting *self)
{
    return (self->pairs.options->flags & DG_RETARGET_PARTIAL) != 0;
}

static dg_status check_tracks(const dg__retargeting *self)
{
    const dg__clip_pose *source = &self->source;
    for (const dg__posed_track *each = source->tracks; !is_partial(self) && each < source->tracks + source->track_count;
         each++) {
        const dg__track_settings *track = each->track->settings;
        if (each->target.fault != NULL && names_transform(track->path) && !dg__is_left_out(&self->pairs, track->role))
            return DG__FAIL(source->scene, DG_ENOTFOUND, dg_object_item(source->object), NULL,
                            "cannot play the track for '%s%s%s': %s", track->role != NULL ? track->role : "",
                            track->role != NULL ? ": " : "", track->path, each->target.fault);
    }
    return DG_OK;
}

static dg_status check_pairs(const dg__retargeting *self)
{
    const dg__clip_pose *source = &self->source;
    dg__text names = {.heap = source->scene->heap};
    uint32_t missing = 0;
    bool has_pair = false;
    for (uint32_t from = 0; from < source->count; from++)
        has_pair |= dg__partner_of(&self->pairs, from) != NULL;
    for (uint32_t from = source->character + 1; from < source->count && !(has_pair && is_partial(self)); from++) {
        const dg__posed_joint *joint = &source->joints[from];
        if (joint->tracked != 0 && self->pairs.of_source[from] == 0 && missing++ < MOST_NAMES)
            dg__text_add(&names, "%s'%s'", missing == 1 ? " for " : ", ", joint->name != NULL ? joint->name : "");
    }
    if (missing > MOST_NAMES)
        dg__text_add(&names, " and %u more", missing - MOST_NAMES);
    dg_status status = names.failed ? DG_ENOMEM : DG_OK;
    if (status == DG_OK && (missing != 0 || !has_pair))
        status = DG__FAIL(source->scene, DG_ENOTFOUND, dg_object_item(self->target.object), NULL, "has no joint%s%s",
                          dg__text_string(&names),
                          has_pair       ? ", which the clip moves"
                          : missing != 0 ? ", nor any in common with the source"
                                         : " in common with the source");
    dg__text_free(&names);
    return status;
}

/* Gives a track's path, which leads through one of the source's bones, with another bone in its place. */
static dg_status redirect_path(const dg__retargeting *self, const char *old, const char *bone, dg__text *text)
{
    dg_scene *scene = self->source.scene;
    dg__path path;
    dg__path_open(&path, scene->heap, old);
    path.is_lenient = true;
    (void)dg__path_step(&path, scene->object_type, dg__list_of(scene, dg_object_item(self->source.object)));
    dg__text_add(text, "pose.bones");
    dg__text_add_key(text, bone);
    dg__text_add(text, "%s", path.at);
    dg__path_close(&path);
    return text->failed ? DG_ENOMEM : path.status;
}

/* For a track that is not baked. One with no counterpart stays as it is, so that its player reports it. */
static dg_status copy_track(const dg__retargeting *self, const dg__posed_track *posed, dg_clip made)
{
    dg_scene *scene = self->source.scene;
    const dg__track_settings *track = posed->track->settings;
    const dg__posed_joint *partner = dg__partner_of(&self->pairs, posed->joint);
    bool is_of_bone = self->source.joints[posed->joint].bone != NULL;
    if (partner != NULL && (partner->bone != NULL) != is_of_bone)
        partner = NULL;
    const char *role = partner != NULL       ? partner->role
                       : track->role != NULL ? dg__paired_role(&self->pairs, track->role)
                                             : NULL;
    bool has_counterpart = partner != NULL || (!is_of_bone && (role != NULL || track->role == NULL));
    if (self->pairs.of_source[posed->joint] == DG__LEFT_OUT || dg__is_left_out(&self->pairs, track->role) ||
        (!has_counterpart && is_partial(self)))
        return DG_OK;
    uint32_t copy;
    DG__TRY(dg__copy_item(scene, posed->track->index, made.index, NULL, &copy));
    if (!has_counterpart)
        return DG_OK;
    DG__TRY(dg_item_set_text(scene, dg__handle_of(scene, copy), "role", role));
    if (!is_of_bone)
        return DG_OK;
    dg__text path = {.heap = scene->heap};
    dg_status status = redirect_path(self, track->path, partner->name, &path);
    if (status == DG_OK)
        status = dg_item_set_text(scene, dg__handle_of(scene, copy), "path", path.data);
    dg__text_free(&path);
    return status;
}

static dg_status copy_root_motion(const dg__retargeting *self, dg__scratch *scratch, dg_clip made)
{
    const dg__clip_settings *clip = self->source.sampler.clip;
    uint32_t count = DG__BUFFER_COUNT(clip->root_motion);
    if (count == 0)
        return DG_OK;
    dg__motion_key *keys = dg__scratch_take(scratch, count, sizeof *keys);
    if (keys == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = clip->root_motion[i];
        dg_vec3 translation = dg__scale(dg__turned(self->rotation, dg__vec3(keys[i].translation)), self->scale);
        memcpy(keys[i].translation, &translation, sizeof translation);
    }
    return dg__set_root_motion(self->source.scene, made, keys, count,
                               dg__turned(self->rotation, dg__vec3(clip->root_motion_axis)));
}

static dg_status retarget(dg__retargeting *self, dg__scratch *scratch, dg_clip *made)
{
    dg__clip_pose *source = &self->source;
    DG__TRY(dg__pose_add_all(source));
    DG__TRY(dg__pose_add_all(&self->target));
    DG__TRY(dg__pair_joints(&self->pairs, scratch));
    /* An object with no joints may have no evaluated copy to follow paths from. */
    if (source->count > source->character + 1)
        DG__TRY(dg__pose_bind(source, self->bake.clip));
    DG__TRY(check_pairs(self));
    DG__TRY(check_tracks(self));
    DG__TRY(dg__retarget_bake(self, scratch));
    DG__TRY(dg__bake_create_clip(&self->bake, self->pairs.options->name, made));
    DG__TRY(dg__bake_add_tracks(&self->bake, *made));
    for (const dg__posed_track *each = source->tracks; each < source->tracks + source->track_count; each++) {
        bool is_of_joint = each->target.evaluated != NULL
                               ? each->is_transform && each->joint > source->character
                               : names_transform(((const dg__track_settings *)each->track->settings)->path);
        if (!is_of_joint)
            DG__TRY(copy_track(self, each, *made));
    }
    return copy_root_motion(self, scratch, *made);
}

static dg_status read_options(dg_scene *scene, dg_item clip, const dg_retarget_options *given,
                              dg_retarget_options *options)
{
    DG__TRY(dg__explain(
        scene, dg__read_sized(options, sizeof *options, given, DG__FIRST_SIZE(dg_retarget_options, rotation))));
    dg_quat q = options->rotation;
    if (options->map_count != 0)
        DG__REQUIRE(scene, options->map);
    if (options->flags & ~(uint32_t)(DG_RETARGET_PARTIAL | DG_RETARGET_ALIGN_LIMBS))
        return DG__FAIL(scene, DG_EUNSUPPORTED, clip, NULL, "unknown flags for retargeting: %#x", options->flags);
    if (!dg__all_finite((const float[]){options->scale, q.x, q.y, q.z, q.w}, 5))
        return DG__FAIL(scene, DG_EINVAL, clip, NULL, "`scale` and `rotation` must be finite");
    if (options->scale < 0)
        return DG__FAIL(scene, DG_ERANGE, clip, NULL, "`scale` must not be negative");
    options->rotation = q.x != 0 || q.y != 0 || q.z != 0 ? dg__quat_normalize(q) : (dg_quat){0, 0, 0, 1};
    return DG_OK;
}

dg_status dg_clip_retarget(dg_scene *scene, dg_clip clip, dg_object source, dg_object target,
                           const dg_retarget_options *options, dg_clip *result)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    dg_retarget_options given;
    DG__REQUIRE(scene, result);
    DG__TRY(dg__check_object(scene, source));
    DG__TRY(dg__check_object(scene, target));
    DG__TRY(dg__prepare_sampling(scene, clip));
    DG__TRY(read_options(scene, dg_clip_item(clip), options, &given));
    dg__retargeting self = {.pairs = {.options = &given, .source = &self.source, .target = &self.target},
                            .bake = {.source = &self.source, .clip = clip},
                            .source = {.scene = scene, .object = source, .is_at_rest = true},
                            .target = {.scene = scene, .object = target, .is_at_rest = true},
                            .rotation = given.rotation,
                            .scale = given.scale};
    dg__scratch scratch = {.heap = scene->heap};
    dg_clip made = {0};
    uint32_t mark = dg__begin(scene);
    dg_status status = dg__end(scene, mark, retarget(&self, &scratch, &made));
    dg__bake_close(&self.bake);
    dg__pose_close(&self.source);
    dg__pose_close(&self.target);
    if (status == DG_OK)
        *result = made;
    return dg__scratch_end(&scratch, status);
}
