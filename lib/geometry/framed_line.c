#include "geometry/framed_line.h"

#include "geometry/scratch.h"

/* Each pass of smoothing visits every point, and frames have long settled by then. */
enum { MAX_SMOOTHING_PASSES = 1024 };

static const dg_vec3 x_axis = {1, 0, 0}, z_axis = {0, 0, 1};

typedef struct job {
    dg__framed_line *line;
    const dg__polyline *source;
    uint32_t count;                    /* of distinct points */
    const dg__polyline_point **points; /* those */
    dg_vec3 *tangents;
    uint32_t passes; /* of smoothing */
} job;

static bool is_zero(dg_vec3 v)
{
    return dg__dot(v, v) == 0;
}

static dg_vec3 axis_of(dg_quat q, int axis)
{
    dg_matrix m = dg__rotation_matrix(q);
    return dg__column(&m, axis);
}

static float quat_dot(dg_quat a, dg_quat b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

static dg_quat quat_sum(dg_quat a, float of_a, dg_quat b, float of_b)
{
    return (dg_quat){a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b,
                     a.w * of_a + b.w * of_b};
}

static dg_quat halfway(dg_quat a, dg_quat b)
{
    return dg__quat_rescale(quat_sum(a, 1, b, quat_dot(a, b) < 0 ? -1 : 1));
}

/* Turns a frame the shortest way that puts its X along `tangent`: one step of parallel transport. */
static dg_quat transported(dg_quat frame, dg_vec3 tangent)
{
    dg_vec3 from = axis_of(frame, 0), axis = dg__cross(from, tangent);
    float sine = dg__length(axis), angle = atan2f(sine, dg__dot(from, tangent));
    return dg__quat_rescale(
        dg__quat_multiply(dg__quat_of_axis_angle(sine > 1e-7F ? axis : axis_of(frame, 2), angle), frame));
}

static dg_quat twisted(dg_quat frame, float angle)
{
    return dg__quat_multiply(frame, dg__quat_of_axis_angle(x_axis, angle));
}

/* The frame whose Z is nearest to `up`. If that is along the tangent, its Y is -X. */
static dg_quat frame_toward(dg_vec3 tangent, dg_vec3 up)
{
    dg_vec3 left = dg__normalize(dg__cross(up, tangent));
    if (is_zero(left))
        left = (dg_vec3){-1, 0, 0};
    dg_matrix axes = dg__matrix_of_columns(tangent, left, dg__cross(tangent, left), (dg_vec3){0});
    return dg__quat_of_matrix(&axes);
}

static dg_vec3 direction_of(dg_vec3 v, bool is_flat)
{
    return dg__normalize((dg_vec3){v.x, v.y, is_flat ? 0 : v.z});
}

static dg_vec3 segment_direction(const job *work, uint32_t from, bool is_flat)
{
    uint32_t to = (from + 1) % work->count;
    return direction_of(dg__subtract(work->points[to]->position, work->points[from]->position), is_flat);
}

/* A tangent bisects its point's segments. */
static void find_tangents(const job *work, bool is_flat)
{
    uint32_t last = work->count - 1;
    for (uint32_t i = 0; i <= last; i++) {
        bool is_end = last == 1 || (!work->line->is_cyclic && (i == 0 || i == last));
        dg_vec3 in = segment_direction(work, i > 0 ? i - 1 : is_end ? 0 : last, is_flat);
        dg_vec3 out = is_end ? in : segment_direction(work, i, is_flat), tangent = dg__normalize(dg__add(in, out));
        float cosine = dg__dot(tangent, in);
        work->line->miters[i] = is_flat && !is_end && cosine > 1e-6F ? 1 / cosine : 1;
        if (is_end && last > 1)
            tangent = direction_of(work->source->tangents[i != 0], is_flat);
        work->tangents[i] = !is_zero(tangent) ? tangent : !is_zero(in) ? in : x_axis;
    }
}

/* Rotation-minimising frames. Round a loop they come back twisted, which is undone evenly along it. */
static void frame_with_least_twist(const job *work)
{
    dg_quat *frames = work->line->frames;
    uint32_t last = work->count - 1;
    dg_quat start = frame_toward(work->tangents[work->line->is_cyclic ? last : 0], z_axis);
    for (uint32_t i = 0; i <= last; i++)
        frames[i] = transported(i > 0 ? frames[i - 1] : start, work->tangents[i]);
    if (!work->line->is_cyclic)
        return;
    dg_vec3 left = axis_of(start, 1);
    float gap = atan2f(dg__dot(left, axis_of(frames[last], 2)), dg__dot(left, axis_of(frames[last], 1)));
    /* Blender's last point ends one step past upright. */
    for (uint32_t i = 0; i <= last; i++)
        frames[i] = twisted(frames[i], gap * (float)(i + 2) / (float)work->count);
}

/* Frenet frames, turned over wherever that keeps one nearer to the one before. */
static void frame_by_curvature(const job *work)
{
    dg_quat *frames = work->line->frames;
    for (uint32_t i = 0; i < work->count; i++) {
        if (work->source->settings.type != DG__BEZIER_SPLINE) {
            frames[i] = frame_toward((dg_vec3){0, 1, 0}, (dg_vec3){0, 0, -1}); /* Blender gives these no curvature */
            continue;
        }
        dg_vec3 normal = dg__normalize(dg__cross(dg__normalize(work->points[i]->acceleration), work->tangents[i]));
        frames[i] = frame_toward(work->tangents[i], is_zero(normal) ? z_axis : dg__cross(work->tangents[i], normal));
        if (i > 0 && dg__dot(axis_of(frames[i], 2), axis_of(frames[i - 1], 2)) < 0)
            frames[i] = twisted(frames[i], DG__PI);
    }
}

static dg_quat smoothed(dg_quat before, dg_quat frame, dg_quat after, dg_vec3 tangent)
{
    return halfway(frame, transported(halfway(before, after), tangent));
}

/* Jacobi passes, each of which takes a frame half way to the mean of its neighbours. */
static void smooth_frames(const job *work)
{
    dg_quat *frames = work->line->frames, *old = work->line->turns;
    uint32_t last = work->count - 1;
    for (uint32_t pass = 0; pass < work->passes; pass++) {
        memcpy(old, frames, work->count * sizeof *old);
        if (work->line->is_cyclic)
            frames[last] = smoothed(old[last - 1], old[last], old[0], work->tangents[last]);
        /* As in Blender, the point before a loop's last already sees that one's new frame. */
        for (uint32_t i = !work->line->is_cyclic; i < last; i++)
            frames[i] = smoothed(old[i > 0 ? i - 1 : last], old[i], frames[i + 1], work->tangents[i]);
    }
}

static void find_frames(const job *work, dg__framing framing)
{
    dg_quat *frames = work->line->frames;
    bool is_bent = !framing.is_flat && work->count > 2;
    find_tangents(work, framing.is_flat);
    if (is_bent && framing.twist_mode == DG__TWIST_MINIMUM)
        frame_with_least_twist(work);
    else if (is_bent && framing.twist_mode == DG__TWIST_TANGENT)
        frame_by_curvature(work);
    else
        for (uint32_t i = 0; i < work->count; i++)
            frames[i] = frame_toward(work->tangents[i], z_axis);
    if (is_bent)
        smooth_frames(work);
    for (uint32_t i = 0; i < work->count && !framing.is_flat; i++)
        frames[i] = dg__quat_multiply(dg__quat_of_axis_angle(work->tangents[i], work->points[i]->tilt), frames[i]);
}

static void measure_segments(const job *work)
{
    dg__framed_line *line = work->line;
    double length = 0;
    for (uint32_t i = 0; i <= line->segment_count; i++) {
        uint32_t own = i % work->count;
        line->positions[i] = work->points[own]->position;
        line->radii[i] = work->points[own]->radius;
        line->starts_span[i] = work->points[own]->starts_span;
        line->miters[i] = line->miters[own];
        line->frames[i] = line->frames[own];
        line->turns[i] = (dg_quat){0};
        line->arcs[i] = 0;
        length += i > 0 ? dg__length(dg__subtract(line->positions[i], line->positions[i - 1])) : 0;
        line->lengths[i] = line->length = (float)length;
        if (i == 0)
            continue;
        float cosine = quat_dot(line->frames[i - 1], line->frames[i]);
        line->frames[i] = quat_sum(line->frames[i], cosine < 0 ? -1 : 1, line->frames[i], 0);
        dg_quat across = quat_sum(line->frames[i], 1, line->frames[i - 1], -fabsf(cosine));
        float sine = sqrtf(quat_dot(across, across));
        line->turns[i - 1] = quat_sum(across, sine > 1e-12F ? 1 / sine : 0, across, 0);
        line->arcs[i - 1] = atan2f(sine, fabsf(cosine));
    }
    for (uint32_t k = 0, segment = 0; k <= line->segment_count; k++) {
        /* A little short, so that rounding cannot take a search past its segment. */
        double distance = length * k / line->segment_count * (1 - 1e-6);
        while (segment + 1 < line->segment_count && line->lengths[segment + 1] < distance)
            segment++;
        line->shortcuts[k] = segment;
    }
}

static void list_distinct_points(job *work, bool is_reversed)
{
    const float apart = 1e-5F;
    const dg__polyline *source = work->source;
    for (uint32_t i = 0; i < source->count; i++) {
        const dg__polyline_point *point = &source->points[(source->path_start + i) % source->count];
        const dg__polyline_point *next = &source->points[(source->path_start + i + 1) % source->count];
        if ((i + 1 == source->count && !source->settings.use_cyclic_u) ||
            dg__length(dg__subtract(next->position, point->position)) > apart)
            work->points[work->count++] = point;
    }
    for (uint32_t i = 0; is_reversed && i < work->count / 2; i++) {
        const dg__polyline_point *point = work->points[i];
        work->points[i] = work->points[work->count - 1 - i];
        work->points[work->count - 1 - i] = point;
    }
}

static dg__framed_line *new_line(dg__heap *heap, uint32_t count, bool is_cyclic)
{
    size_t entries = (size_t)count + is_cyclic;
    dg__framed_line *line =
        dg__buffer_new_record(heap,
                              sizeof *line + entries * (2 * sizeof(dg_quat) + sizeof(dg_vec3) + 4 * sizeof(float) +
                                                        sizeof(uint32_t) + sizeof(bool)),
                              NULL);
    if (line == NULL)
        return NULL;
    line->segment_count = (uint32_t)entries - 1;
    line->is_cyclic = is_cyclic;
    line->frames = (dg_quat *)(line + 1);
    line->turns = line->frames + entries;
    line->positions = (dg_vec3 *)(line->turns + entries);
    line->lengths = (float *)(line->positions + entries);
    line->radii = line->lengths + entries;
    line->miters = line->radii + entries;
    line->arcs = line->miters + entries;
    line->shortcuts = (uint32_t *)(line->arcs + entries);
    line->starts_span = (bool *)(line->shortcuts + entries);
    return line;
}

dg_status dg__frame_polyline(dg__heap *heap, const dg__polylines *polylines, uint32_t index, dg__framing framing,
                             dg__framed_line **line)
{
    const dg__polyline *source = &polylines->lines[index];
    *line = NULL;
    if (source->count < 2)
        return DG_OK;
    dg__scratch scratch = {.heap = heap};
    job work = {.source = source,
                .points = dg__scratch_take(&scratch, source->count, sizeof(void *)),
                .tangents = dg__scratch_take(&scratch, source->count, sizeof(dg_vec3))};
    if (scratch.failed)
        return dg__scratch_end(&scratch, DG_ENOMEM);
    /* Blender smooths every spline by the resolution of the last. */
    float passes = framing.twist_smooth * (float)polylines->lines[polylines->count - 1].settings.resolution_u;
    work.passes = (uint32_t)dg__clamp(passes, 0, MAX_SMOOTHING_PASSES);
    bool is_cyclic = source->settings.use_cyclic_u;
    double area = framing.is_flat && is_cyclic ? dg__polyline_area(source) : 0;
    list_distinct_points(&work, area != 0 && (area > 0) != dg__polyline_is_hole(polylines, index));
    if (work.count < 2)
        return dg__scratch_end(&scratch, DG_OK);
    if ((work.line = new_line(heap, work.count, is_cyclic)) == NULL)
        return dg__scratch_end(&scratch, DG_ENOMEM);
    find_frames(&work, framing);
    measure_segments(&work);
    if (work.line->length > 0)
        *line = work.line;
    else
        dg__buffer_release(work.line);
    return dg__scratch_end(&scratch, DG_OK);
}
