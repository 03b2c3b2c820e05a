/* Samples a property or a joint with no player. */
#include "scene/objects.h"
#include "types/character/clip_pose.h"

#include <depsgraph/character.h>

/* What follows `path` in a track's path, or NULL if that starts otherwise. Either sort of quote matches the other. */
static const char *after_path(const char *own, const char *path)
{
    for (; *path != '\0'; own++, path++)
        if (*own != *path && !((*own == '"' || *own == '\'') && (*path == '"' || *path == '\'')))
            return NULL;
    return own;
}

/* Whether the track is for `path` or for one float of it. Gives the first float, and whether it has an index. */
static bool matches(const dg__track_settings *track, const char *role, const char *path, uint32_t *first,
                    bool *is_single)
{
    const char *rest = track->path != NULL ? after_path(track->path, path) : NULL;
    if (rest == NULL || dg__compare_names(track->role, role) != 0)
        return false;
    *first = 0;
    if (!(*is_single = *rest == '['))
        return *rest == '\0';
    size_t digits = strspn(++rest, "0123456789");
    for (size_t i = 0; i < digits; i++)
        *first = DG__MIN(*first * 10 + (uint32_t)(rest[i] - '0'), (uint32_t)DG__MAX_TRACK_WIDTH);
    return digits != 0 && strcmp(rest + digits, "]") == 0;
}

/* With no object to follow the path from, the track's own values tell its width. Leaves a width of 0 for no match. */
static dg_status find_target(dg_scene *scene, const dg__evaluated *track, const char *role, const char *path,
                             dg__track_target *target)
{
    const dg__track_settings *settings = track->settings;
    uint32_t first, count = target->property->width;
    bool is_single;
    if (!matches(settings, role, path, &first, &is_single))
        return DG_OK;
    uint64_t values = (uint64_t)DG__BUFFER_COUNT(settings->times) * dg__values_in_key(settings->interpolation);
    uint32_t width = is_single || values == 0 ? 1 : count;
    if (values == 0) {
        DG__TRY(dg__track_shape(scene->eval, track, &target->shape));
        if (!target->shape->makes_values) {
            target->shape = NULL;
            return DG_OK;
        }
    }
    if (first >= count || (!is_single && width != count) ||
        (values != 0 && values * width != DG__BUFFER_COUNT(settings->values)))
        return DG__FAIL(scene, DG_ERANGE, dg__handle_of(scene, track->index), NULL,
                        "the track for '%s' does not fit %u float%s", settings->path, count, count == 1 ? "" : "s");
    target->first = (uint8_t)first;
    target->width = (uint8_t)width;
    return DG_OK;
}

static dg_status add_tracks(dg_scene *scene, dg__sampler *sampler, const dg__evaluated *clip, const char *role,
                            const char *path, float *values, uint32_t count)
{
    const char *last = path + strlen(path);
    while (last > path && last[-1] != '.' && last[-1] != ']')
        last--;
    const dg_property_info property = {.name = last, .width = count};
    dg__track_run run = {0};
    uint32_t slot = 0;
    DG__EACH_EVALUATED (track, scene->eval, clip, &dg__tracks_list) {
        dg__track_target target = {.property = &property};
        DG__TRY(find_target(scene, track, role, path, &target));
        if (dg__track_run_extend(&run, track, &target))
            continue;
        if (run.target.width != 0)
            DG__TRY(dg__sampler_add(sampler, &run, values, &slot));
        run = (dg__track_run){{track}, target};
    }
    if (run.target.width != 0)
        DG__TRY(dg__sampler_add(sampler, &run, values, &slot));
    if (slot == 0)
        return DG__FAIL(scene, DG_ENOTFOUND, dg__handle_of(scene, clip->index), NULL, "has no track for '%s%s%s'",
                        role != NULL ? role : "", role != NULL ? ": " : "", path);
    return dg__sampler_plan(sampler);
}

static dg_status prepare(dg_scene *scene, dg_clip clip, float seconds)
{
    DG__TRY(dg__prepare_sampling(scene, clip));
    return isfinite(seconds) ? DG_OK
                             : DG__FAIL(scene, DG_EINVAL, dg_clip_item(clip), NULL, "the time to sample is not finite");
}

static dg_status explain_memory(dg_scene *scene, dg_status status)
{
    return status == DG_ENOMEM ? dg__explain(scene, status) : status;
}

dg_status dg_clip_sample(dg_scene *scene, dg_clip clip, const char *role, const char *path, float seconds,
                         float *values, uint32_t count)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    DG__REQUIRE(scene, path);
    DG__REQUIRE(scene, values);
    DG__TRY(prepare(scene, clip, seconds));
    if (count == 0 || count > DG__MAX_TRACK_WIDTH)
        return DG__FAIL(scene, DG_ERANGE, dg_clip_item(clip), NULL, "a sample has from 1 to %d floats, not %u",
                        DG__MAX_TRACK_WIDTH, count);
    const dg__evaluated *copy = dg__evaluated_at(scene->eval, clip.index);
    /* The caller's floats may be uninitialised, so none goes into the blend. */
    float sampled[DG__MAX_TRACK_WIDTH] = {0};
    dg__sampler sampler;
    dg_status status = dg__sampler_open(&sampler, scene->eval, copy);
    if (status == DG_OK)
        status = add_tracks(scene, &sampler, copy, role, path, sampled, count);
    if (status == DG_OK) {
        dg__sampler_run(&sampler, dg__sampler_playhead(&sampler, seconds));
        for (uint32_t i = 0; i < count; i++)
            if (sampler.blend.packs[0].floats[i] != 0)
                values[i] = sampled[i];
    }
    dg__sampler_close(&sampler);
    return explain_memory(scene, status);
}

dg_status dg_clip_sample_joint(dg_scene *scene, dg_clip clip, dg_object character, const char *joint, float seconds,
                               float column_major[16])
{
    DG__USE_DEFAULT_FLOAT_MODE;
    DG__REQUIRE(scene, joint);
    DG__REQUIRE(scene, column_major);
    DG__TRY(dg__check_object(scene, character));
    DG__TRY(prepare(scene, clip, seconds));
    dg__clip_pose pose = {.scene = scene, .object = character};
    uint32_t place;
    dg_status status = dg__pose_add_named(&pose, joint, &place);
    if (status == DG_OK)
        status = dg__pose_bind(&pose, clip);
    if (status == DG_OK) {
        dg__pose_sample(&pose, dg__sampler_playhead(&pose.sampler, seconds));
        dg__matrix_to_column_major(&pose.joints[place].model, column_major);
    }
    dg__pose_close(&pose);
    return explain_memory(scene, status);
}
