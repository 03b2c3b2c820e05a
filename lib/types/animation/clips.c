/* Authored clips and their tracks. They have no nodes, so a clip that nothing plays costs no time. */
#include "types/animation/clips.h"

#include "scene/objects.h"
#include "types/animation/clip_mixer.h"
#include "types/animation/player_state.h"
#include "types/animation/update_rate.h"

#include <float.h>

static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};

static const dg_property_info track_properties[] = {
    DG__PROPERTY(dg__track_settings, role, DG_TEXT),
    DG__PROPERTY(dg__track_settings, path, DG_TEXT),
    DG__PROPERTY(dg__track_settings, interpolation, DG_ENUM, .options = interpolations),
    DG__PROPERTY(dg__track_settings, times, DG_FLOAT, .flags = DG_PROPERTY_ARRAY),
    DG__PROPERTY(dg__track_settings, values, DG_FLOAT, .flags = DG_PROPERTY_ARRAY),
    DG__CURVE_PROPERTIES,
    DG__PROPERTY(dg__track_settings, default_value, DG_FLOAT, .flags = DG_PROPERTY_ARRAY),
    {0},
};

/* For the array at `offset`, whose keys are `stride` bytes long and start with their time. */
static dg_status check_times(dg_scene *scene, uint32_t item, const void *settings, const char *property,
                             uint32_t offset, size_t stride)
{
    const float *keys = dg__buffer_at(settings, offset);
    size_t start, end, floats = stride / sizeof(float);
    dg__changed_bytes(scene, item, settings, offset, &start, &end);
    for (size_t key = DG__MAX(start / stride, 1U); key <= end / stride && key < dg__buffer_bytes(keys) / stride; key++)
        if (keys[key * floats] < keys[(key - 1) * floats])
            return DG__FAIL(scene, DG_EINVAL, dg__handle_of(scene, item), property,
                            "key %zu is at %g, before the one that it follows", key, keys[key * floats]);
    return DG_OK;
}

static dg_status check_track(dg_scene *scene, uint32_t item, const void *settings)
{
    return check_times(scene, item, settings, "times", offsetof(dg__track_settings, times), sizeof(float));
}

static void release_track(dg__eval *eval, dg__evaluated *track)
{
    (void)eval;
    dg__track_state *state = dg__evaluated_state(track);
    dg__buffer_assign(&state->keys, NULL);
    dg__curve_shape_release(&state->shape);
}

/* An edit of the track or of its modifiers outdates its shape. Its users watch the clip, so they are told too. */
static dg_status outdate_shape(dg__eval *eval, dg__evaluated *track, uint32_t reasons)
{
    (void)reasons;
    ((dg__track_state *)dg__evaluated_state(track))->has_shape = false;
    dg__evaluated_notify(eval, dg__evaluated_owner(eval, track));
    return DG_OK;
}

static const dg__class track_class = {.noun = "track",
                                      .settings_size = sizeof(dg__track_settings),
                                      .properties = track_properties,
                                      .check = check_track,
                                      .state_size = sizeof(dg__track_state),
                                      .build_relations = outdate_shape,
                                      .release = release_track};

static const dg_property_info clip_properties[] = {
    DG__PROPERTY(dg__clip_settings, duration, DG_FLOAT, .flags = DG_PROPERTY_FIXED | DG_PROPERTY_REQUIRED,
                 .max = FLT_MAX),
    DG__PROPERTY(dg__clip_settings, frame_start, DG_FLOAT, .flags = DG_PROPERTY_FIXED),
    DG__PROPERTY(dg__clip_settings, fps, DG_FLOAT, .flags = DG_PROPERTY_FIXED, .max = FLT_MAX),
    DG__PROPERTY(dg__clip_settings, root_motion, DG_FLOAT, .flags = DG_PROPERTY_ARRAY,
                 .width = sizeof(dg__motion_key) / sizeof(float)),
    DG__PROPERTY(dg__clip_settings, root_motion_axis, DG_FLOAT, .flags = DG_PROPERTY_FIXED, .width = 3),
    {0},
};

static dg_status check_clip(dg_scene *scene, uint32_t item, const void *settings)
{
    return check_times(scene, item, settings, "root_motion", offsetof(dg__clip_settings, root_motion),
                       sizeof(dg__motion_key));
}

static const dg__class clip_class = {.noun = "clip",
                                     .settings_size = sizeof(dg__clip_settings),
                                     .defaults = &(const dg__clip_settings){.fps = 24, .root_motion_axis = {0, 0, 1}},
                                     .properties = clip_properties,
                                     .check = check_clip};

static const dg_property_info marker_properties[] = {
    DG__PROPERTY(dg__marker_settings, label, DG_TEXT),
    DG__PROPERTY(dg__marker_settings, time, DG_FLOAT, .flags = DG_PROPERTY_FIXED),
    {0},
};

static const dg__class marker_class = {
    .noun = "marker", .settings_size = sizeof(dg__marker_settings), .properties = marker_properties};

const dg__list dg__clips_list = {
    .info = {"clips", "clips", NULL, DG_LIST_NAMED}, .owner = &dg__scene_class, .items = &clip_class, .rank = 70};
const dg__list dg__tracks_list = {.info = {"tracks", "tracks", NULL, 0}, .owner = &clip_class, .items = &track_class};
const dg__list dg__markers_list = {
    .info = {"markers", "markers", NULL, 0}, .owner = &clip_class, .items = &marker_class};

dg_status dg__add_clips(dg_scene *scene)
{
    static const dg__list modifiers = DG__CURVE_MODIFIER_LIST(&track_class);
    static const dg__list *const lists[] = {&dg__clips_list, &dg__tracks_list,  &dg__markers_list,     &modifiers,
                                            &dg__roles_list, &dg__players_list, &dg__mask_weights_list};
    for (uint32_t i = 0; i < DG__LENGTH(lists); i++)
        DG__TRY(dg__scene_add_list(scene, lists[i]));
    static const dg__kernel *const kernels[] = {&dg__clock_kernel, &dg__held_frame_kernel, &dg__root_motion_kernel};
    for (uint32_t i = 0; i < DG__LENGTH(kernels); i++)
        DG__TRY(dg__eval_add_kernel(scene->eval, kernels[i]));
    return dg__mixing_create(scene->eval);
}

dg_status dg_clip_create(dg_scene *scene, const char *name, dg_clip *clip)
{
    dg_item item;
    DG__REQUIRE(scene, clip);
    DG__TRY(dg_item_add(scene, DG__SCENE, dg__clips_list.info.name, NULL, name, &item));
    *clip = dg_item_clip(item);
    return DG_OK;
}

dg_item dg_clip_item(dg_clip clip)
{
    return (dg_item){clip.index, clip.serial};
}

dg_clip dg_item_clip(dg_item item)
{
    return (dg_clip){item.index, item.serial};
}

static dg_status add_track(dg_scene *scene, dg_item clip, const dg_track_data *data, dg_item *added)
{
    dg_item track;
    uint32_t value_count = data->key_count * data->width * dg__values_in_key((int32_t)data->interpolation);
    DG__TRY(dg_item_add(scene, clip, dg__tracks_list.info.name, NULL, NULL, &track));
    DG__TRY(dg_item_set_text(scene, track, "role", data->role));
    DG__TRY(dg_item_set_text(scene, track, "path", data->path));
    DG__TRY(dg_item_set_text(scene, track, "interpolation", interpolations[data->interpolation]));
    DG__TRY(dg_item_set_floats(scene, track, "times", data->times, data->key_count));
    DG__TRY(dg_item_set_floats(scene, track, "values", data->values, value_count));
    float end = data->times[data->key_count - 1];
    if (end > ((const dg__clip_settings *)dg__settings_of(scene, clip.index))->duration)
        DG__TRY(dg_item_set_float(scene, clip, "duration", end));
    if (added != NULL)
        *added = track;
    return DG_OK;
}

dg_status dg_clip_add_track(dg_scene *scene, dg_clip clip, const dg_track_data *data, dg_item *track)
{
    DG__USE_DEFAULT_FLOAT_MODE;
    enum { MAX_KEYS = 1 << 27 };
    dg_track_data given;
    dg_item item = dg_clip_item(clip);
    DG__REQUIRE(scene, data);
    DG__TRY(dg__check_item_in(scene, item, &dg__clips_list));
    DG__TRY(dg__explain(scene, dg__read_sized(&given, sizeof given, data, DG__FIRST_SIZE(dg_track_data, values))));
    DG__REQUIRE(scene, given.path);
    DG__REQUIRE(scene, given.times);
    if (given.key_count == 0 || given.key_count > MAX_KEYS)
        return DG__FAIL(scene, given.key_count == 0 ? DG_EINVAL : DG_ELIMIT, item, "tracks",
                        "a track has from 1 to %d keys", MAX_KEYS);
    if (given.width == 0 || given.width > DG__MAX_TRACK_WIDTH)
        return DG__FAIL(scene, DG_ERANGE, item, "tracks", "the width is from 1 to %d, not %u", DG__MAX_TRACK_WIDTH,
                        given.width);
    if (given.interpolation > DG_TRACK_CUBICSPLINE)
        return DG__FAIL(scene, DG_ERANGE, item, "tracks", "there is no interpolation %u", given.interpolation);
    DG__RETURN_ATOMICALLY(scene, add_track(scene, item, &given, track));
}

static dg_status add_marker(dg_scene *scene, dg_item clip, const char *label, float seconds)
{
    dg_item marker;
    DG__TRY(dg_item_add(scene, clip, dg__markers_list.info.name, NULL, NULL, &marker));
    DG__TRY(dg_item_set_text(scene, marker, "label", label));
    return dg_item_set_float(scene, marker, "time", seconds);
}

dg_status dg_clip_add_marker(dg_scene *scene, dg_clip clip, const char *label, float seconds)
{
    DG__TRY(dg__check_item_in(scene, dg_clip_item(clip), &dg__clips_list));
    DG__RETURN_ATOMICALLY(scene, add_marker(scene, dg_clip_item(clip), label, seconds));
}
