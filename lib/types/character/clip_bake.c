#include "types/character/clip_bake.h"

#include "geometry/sort_keys.h"
#include "scene/duplicate.h"

/* Steps are halved down to this rate, or to this many in the clip. */
enum { FINEST_RATE = 480, MOST_STEPS = 1 << 15, MOST_FLOATS = 1 << 26 };

static dg_status add_column(dg__bake *bake, dg__bake_column column)
{
    DG__TRY(DG__BUFFER_RESERVE(bake->source->scene->heap, bake->columns, bake->column_count + 1));
    column.first = bake->width;
    bake->columns[bake->column_count++] = column;
    bake->width += column.width;
    return DG_OK;
}

dg_status dg__bake_add_floats(dg__bake *bake, uint32_t width, float tolerance)
{
    return add_column(bake, (dg__bake_column){.width = width, .tolerance = tolerance});
}

dg_status dg__bake_add_part(dg__bake *bake, const dg__clip_pose *pose, const dg__posed_joint *joint, uint32_t part,
                            float tolerance, float size)
{
    bool has_four = part == DG__ROTATION_PART && joint->settings.transform.rotation_mode >= DG__QUATERNION;
    if (part == DG__LOCATION_PART)
        tolerance *= dg__length(dg__subtract(dg__pose_location_for(pose, joint, (dg_vec3){size, 0, 0}),
                                             dg__pose_location_for(pose, joint, (dg_vec3){0})));
    else if (part == DG__SCALE_PART)
        tolerance *= dg__length(dg__vec3(joint->settings.transform.scale));
    return add_column(bake, (dg__bake_column){joint, part, 0, has_four ? 4 : 3, tolerance});
}

static float distance_between(const float *a, const float *b, uint32_t count)
{
    float sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sqrtf(sum);
}

static void euler_near(dg_quat rotation, int32_t order, const float near[3], float angles[3])
{
    float solutions[2][3];
    dg_matrix matrix = dg__rotation_matrix(rotation);
    dg__euler_solutions(&matrix, order, solutions);
    for (int i = 0; i < 6; i++)
        solutions[i / 3][i % 3] = dg__angle_near(solutions[i / 3][i % 3], near[i % 3]);
    memcpy(angles, solutions[distance_between(solutions[1], near, 3) < distance_between(solutions[0], near, 3)],
           sizeof *solutions);
}

void dg__bake_rotation(const dg__bake_column *column, dg_quat rotation, const float *previous, float *row)
{
    int32_t mode = column->joint->settings.transform.rotation_mode;
    float near[4], *values = row + column->first;
    memcpy(near, previous != NULL ? previous + column->first : dg__joint_part(column->joint, DG__ROTATION_PART),
           column->width * sizeof *near);
    if (mode < DG__QUATERNION) {
        euler_near(rotation, mode, near, values);
        return;
    }
    dg__quat_to_mode(rotation, mode, values);
    float side = dg__dot(dg__vec3(values + 1), dg__vec3(near + 1)) + (mode == DG__QUATERNION ? values[0] * near[0] : 0);
    for (int i = 0; i < 4 && side < 0; i++)
        values[i] = -values[i];
    if (mode == DG__QUATERNION)
        return;
    values[0] = dg__angle_near(values[0], near[0]);
    /* With no turn, the axis is only rounding. */
    if (dg__length((dg_vec3){rotation.x, rotation.y, rotation.z}) < 1e-6F)
        memcpy(values + 1, near + 1, 3 * sizeof *near);
}

/* The times that must have a row. Each is a float's bits, above a bit that says that the clip may jump there. */
typedef struct stops {
    dg__heap *heap;
    const dg__clip_settings *clip;
    uint64_t *keys; /* a buffer */
    uint32_t count;
    bool has_curves;
} stops;

static dg_status add_stop(stops *s, double seconds, bool may_jump)
{
    float time = (float)DG__MAX(0.0, DG__MIN(seconds, (double)s->clip->duration));
    uint32_t bits = 0;
    if (time > 0)
        memcpy(&bits, &time, sizeof bits);
    DG__TRY(DG__BUFFER_RESERVE(s->heap, s->keys, s->count + 1));
    s->keys[s->count++] = (uint64_t)bits << 1 | may_jump;
    return DG_OK;
}

static dg_status add_frame(stops *s, double frame)
{
    return s->clip->fps > 0 ? add_stop(s, (frame - s->clip->frame_start) / s->clip->fps, true) : DG_OK;
}

static dg_status add_curve_stops(stops *s, const dg__clip_pose *pose)
{
    for (const dg__posed_track *track = pose->tracks; track < pose->tracks + pose->track_count; track++) {
        if (track->part == 2 * DG__PARTS || track->target.shape == NULL)
            continue;
        const dg__spline *spline = track->target.shape->spline;
        s->has_curves = true;
        for (uint32_t i = 0; spline != NULL && i < spline->count; i++)
            if (spline->knots[i].frame != floorf(spline->knots[i].frame) ||
                s->clip->duration * s->clip->fps > MOST_STEPS)
                DG__TRY(add_frame(s, spline->knots[i].frame));
    }
    /* Easings and modifiers can do anything between keys, so a curve is also sampled at each whole frame. */
    double frames = ceil((double)s->clip->duration * s->clip->fps), stride = ceil(frames / MOST_STEPS);
    for (uint32_t i = 0; s->has_curves && i < MOST_STEPS && i * stride < frames; i++)
        DG__TRY(add_frame(s, ceil((double)s->clip->frame_start) + i * stride));
    return DG_OK;
}

static dg_status list_stops(stops *s, const dg__clip_pose *pose)
{
    const dg__track_source *last = NULL;
    DG__TRY(add_curve_stops(s, pose));
    for (uint32_t track = 0; track < pose->sampler.track_count; track++) {
        const dg__keys *keys = pose->sampler.tracks[track].keys;
        const float *times = keys->source.times;
        if (keys->count <= 1 ||
            (last != NULL && last->interpolation == keys->source.interpolation && dg__buffer_equal(last->times, times)))
            continue;
        last = &keys->source;
        for (uint32_t i = 0; i < keys->count; i++)
            DG__TRY(
                add_stop(s, times[i], last->interpolation == DG_TRACK_STEP || (i != 0 && times[i - 1] == times[i])));
    }
    DG__TRY(add_stop(s, s->clip->duration, s->has_curves));
    dg__sort_keys(s->keys, s->count);
    return DG_OK;
}

/* Past the last row there is room for a row on trial, and for one to check it with. */
static float *row_at(const dg__bake *bake, uint32_t index)
{
    return bake->rows + (size_t)index * bake->width;
}

static dg_status make_room(dg__bake *bake)
{
    dg_scene *scene = bake->source->scene;
    size_t floats = ((size_t)bake->count + 2) * bake->width;
    if (floats > MOST_FLOATS)
        return DG__FAIL(scene, DG_ELIMIT, dg_clip_item(bake->clip), NULL,
                        "the new clip would need more than %d floats for its keys", MOST_FLOATS);
    DG__TRY(DG__BUFFER_RESERVE(scene->heap, bake->times, bake->count + 1));
    return DG__BUFFER_RESERVE(scene->heap, bake->rows, floats);
}

static void fill_row(const dg__bake *bake, uint32_t index, dg__playhead playhead)
{
    dg__pose_sample(bake->source, playhead);
    bake->fill(bake->user, bake->count != 0 ? row_at(bake, bake->count - 1) : NULL, row_at(bake, index));
}

static dg__playhead exactly_at(float time)
{
    return (dg__playhead){time, 1, time};
}

/* How far a track would be from `wanted`, `along` of the way from one row to another. */
static float column_error(const dg__bake_column *column, const float *from, const float *to, float along,
                          const float *wanted)
{
    bool turns = column->joint != NULL && column->part == DG__ROTATION_PART;
    int32_t mode = turns ? column->joint->settings.transform.rotation_mode : 0;
    float found[4] = {0}, shares[2] = {1 - along, along};
    from += column->first;
    to += column->first;
    wanted += column->first;
    float arc = turns && mode == DG__QUATERNION ? 2 * asinf(DG__MIN(distance_between(from, to, 4) / 2, 1.0F)) : 0;
    for (int i = 0; i < 2 && arc > 1e-3F; i++)
        shares[i] = sinf(shares[i] * arc) / sinf(arc);
    for (uint32_t i = 0; i < column->width; i++)
        found[i] = from[i] * shares[0] + to[i] * shares[1];
    if (!turns)
        return distance_between(found, wanted, column->width);
    dg_quat apart =
        dg__quat_multiply(dg__quat_of_mode(found, mode), dg__quat_conjugate(dg__quat_of_mode(wanted, mode)));
    return 2 * dg__length((dg_vec3){apart.x, apart.y, apart.z});
}

static bool strays(const dg__bake *bake, const float *from, const float *to, float along, const float *wanted)
{
    for (uint32_t i = 0; i < bake->column_count; i++)
        if (column_error(&bake->columns[i], from, to, along, wanted) > bake->columns[i].tolerance)
            return true;
    return false;
}

/* Whether a line to the row on trial would stray. The places are uneven, so that no whole turn or S can hide. */
static bool needs_shorter_step(const dg__bake *bake, float start, float end)
{
    static const float places[] = {0.2929F, 0.618F};
    for (size_t i = 0; i < DG__LENGTH(places); i++) {
        float time = start + (end - start) * places[i];
        fill_row(bake, bake->count + 1, exactly_at(time));
        if (strays(bake, row_at(bake, bake->count - 1), row_at(bake, bake->count), (time - start) / (end - start),
                   row_at(bake, bake->count + 1)))
            return true;
    }
    return false;
}

/* Adds rows up to `stop`, where the last has the pose of `arrival`. */
static dg_status bake_span(dg__bake *bake, float stop, dg__playhead arrival)
{
    float shortest = DG__MAX(1.0F / FINEST_RATE, bake->source->sampler.clip->duration / MOST_STEPS);
    for (float start = bake->times[bake->count - 1], step = stop - start; start < stop;) {
        float end = step * 1.25F < stop - start ? start + step : stop;
        DG__TRY(make_room(bake));
        fill_row(bake, bake->count, end == stop ? arrival : exactly_at(end));
        if (end - start >= 2 * shortest && needs_shorter_step(bake, start, end)) {
            step = (end - start) / 2;
            continue;
        }
        step = (end - start) * 2;
        start = bake->times[bake->count++] = end;
    }
    return DG_OK;
}

static dg_status bake_to_stop(dg__bake *bake, const stops *s, float time, bool may_jump)
{
    if (!may_jump)
        return bake_span(bake, time, exactly_at(time));
    /* Curves have no `reach`, and take a time within rounding of a frame for that frame. */
    float early = s->has_curves && s->clip->fps > 0 ? 4e-5F / s->clip->fps + time * 0x1p-19F : 0;
    DG__TRY(bake_span(bake, time, (dg__playhead){time - early, 1, nextafterf(time, 0)}));
    DG__TRY(make_room(bake));
    float *before = row_at(bake, bake->count - 1), *after = row_at(bake, bake->count);
    fill_row(bake, bake->count, exactly_at(time));
    if (strays(bake, before, before, 0, after))
        bake->times[bake->count++] = time;
    else
        memcpy(before, after, bake->width * sizeof *after);
    return DG_OK;
}

static dg_status bake_stops(dg__bake *bake, stops *s)
{
    DG__TRY(list_stops(s, bake->source));
    DG__TRY(make_room(bake));
    fill_row(bake, 0, exactly_at(0));
    bake->times[bake->count++] = 0;
    for (uint32_t i = 0; i < s->count; i++) {
        uint32_t bits = (uint32_t)(s->keys[i] >> 1);
        float time;
        memcpy(&time, &bits, sizeof time);
        /* Of equal times, one that may jump is sorted last. */
        if (bits != 0 && (i + 1 == s->count || s->keys[i + 1] >> 1 != bits))
            DG__TRY(bake_to_stop(bake, s, time, s->keys[i] & 1));
    }
    return DG_OK;
}

dg_status dg__bake_run(dg__bake *bake)
{
    stops s = {.heap = bake->source->scene->heap, .clip = bake->source->sampler.clip};
    dg_status status = bake->width != 0 ? bake_stops(bake, &s) : DG_OK;
    dg__buffer_release(s.keys);
    return status;
}

void dg__bake_close(dg__bake *bake)
{
    dg__buffer_release(bake->columns);
    dg__buffer_release(bake->times);
    dg__buffer_release(bake->rows);
}

dg_status dg__bake_create_clip(const dg__bake *bake, const char *name, dg_clip *made)
{
    dg_scene *scene = bake->source->scene;
    const dg__clip_settings *clip = bake->source->sampler.clip;
    uint32_t copy;
    DG__TRY(dg_clip_create(scene, name, made));
    DG__TRY(dg_item_set_float(scene, dg_clip_item(*made), "duration", clip->duration));
    DG__TRY(dg_item_set_float(scene, dg_clip_item(*made), "frame_start", clip->frame_start));
    DG__TRY(dg_item_set_float(scene, dg_clip_item(*made), "fps", clip->fps));
    DG__EACH_CHILD (child, scene, bake->clip.index, NULL)
        if (dg__entry_of(scene, child)->list != &dg__tracks_list)
            DG__TRY(dg__copy_item(scene, child, made->index, dg__entry_of(scene, child)->name, &copy));
    return DG_OK;
}

/* But for rounding. A track with one key then wakes nothing while it plays. */
static bool holds_still(const dg__bake *bake, const dg__bake_column *column)
{
    for (uint32_t i = 1; i < bake->count; i++)
        if (distance_between(bake->rows + column->first, row_at(bake, i) + column->first, column->width) >
            column->tolerance / 64)
            return false;
    return true;
}

static dg_status add_track(const dg__bake *bake, const dg__bake_column *column, dg_clip made, float *values)
{
    dg_scene *scene = bake->source->scene;
    const dg__posed_joint *joint = column->joint;
    int32_t mode = joint->settings.transform.rotation_mode;
    const char *rotation = mode == DG__QUATERNION   ? "rotation_quaternion"
                           : mode == DG__AXIS_ANGLE ? "rotation_axis_angle"
                                                    : "rotation_euler";
    const char *const properties[DG__PARTS] = {"location", rotation, "scale"};
    dg__text path = {.heap = scene->heap};
    if (joint->bone != NULL) {
        dg__text_add(&path, "pose.bones");
        dg__text_add_key(&path, joint->name);
    }
    dg__text_add(&path, "%s%s", joint->bone != NULL ? "." : "", properties[column->part]);
    dg_track_data track = {.size = sizeof track,
                           .role = joint->role,
                           .path = path.data,
                           .key_count = holds_still(bake, column) ? 1 : bake->count,
                           .width = column->width,
                           .times = bake->times,
                           .values = values};
    for (size_t i = 0; i < track.key_count; i++)
        memcpy(values + i * column->width, row_at(bake, (uint32_t)i) + column->first, column->width * sizeof *values);
    dg_status status = path.failed ? DG_ENOMEM : dg_clip_add_track(scene, made, &track, NULL);
    dg__text_free(&path);
    return status;
}

dg_status dg__bake_add_tracks(const dg__bake *bake, dg_clip made)
{
    float *values =
        dg__buffer_new(bake->source->scene->heap, (size_t)bake->count * DG__MAX_TRACK_WIDTH * sizeof *values);
    dg_status status = values != NULL ? DG_OK : DG_ENOMEM;
    for (uint32_t i = 0; status == DG_OK && i < bake->column_count; i++)
        if (bake->columns[i].joint != NULL)
            status = add_track(bake, &bake->columns[i], made, values);
    dg__buffer_release(values);
    return status;
}

dg_status dg__set_root_motion(dg_scene *scene, dg_clip clip, const dg__motion_key *keys, uint32_t count, dg_vec3 axis)
{
    DG__TRY(
        dg_item_set_floats(scene, dg_clip_item(clip), "root_motion_axis", (const float[]){axis.x, axis.y, axis.z}, 3));
    return dg_item_set_floats(scene, dg_clip_item(clip), "root_motion", (const float *)keys,
                              count * (uint32_t)(sizeof *keys / sizeof(float)));
}
