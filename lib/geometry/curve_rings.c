#include "geometry/curve_rings.h"

/* A place on a line, in segments from its start. */
static double place_of_factor(const dg__framed_line *line, float factor, int32_t mapping)
{
    if (mapping == DG__BY_RESOLUTION || factor >= 1)
        return factor * (float)line->segment_count;
    /* The stretch that holds the distance is one segment, or all those between two control points. */
    float distance = factor * line->length;
    uint32_t start = 0, end = 1;
    for (; end < line->segment_count; end++) {
        if (mapping == DG__BY_SEGMENTS && !line->starts_span[end])
            continue;
        if (line->lengths[end] > distance)
            break;
        start = end;
    }
    float span = line->lengths[end] - line->lengths[start];
    return start + (double)(end - start) * (span > 0 ? (distance - line->lengths[start]) / span : 0);
}

dg__rings dg__place_rings(const dg__framed_line *line, bool is_flat, const dg__ring_options *options)
{
    dg__rings rings = {line, options, is_flat, 0, line->segment_count, {0, 1}};
    if (line->is_cyclic)
        return rings;
    double start = place_of_factor(line, options->factors[0], options->mappings[0]);
    double end = place_of_factor(line, options->factors[1], options->mappings[1]);
    double low = fmin(start, end), high = fmax(start, end);
    uint32_t last = DG__MIN((uint32_t)high, line->segment_count - 1);
    rings.first = DG__MIN((uint32_t)low, line->segment_count - 1);
    rings.count = options->factors[0] != options->factors[1] ? last + 2 - rings.first : 0;
    rings.ends[0] = (float)(low - rings.first);
    rings.ends[1] = (float)(high - last);
    return rings;
}

static float taper_at(const dg__polyline *taper, float fraction)
{
    if (taper == NULL || taper->count == 0)
        return 1;
    dg_vec3 first = taper->points[0].position, last = taper->points[taper->count - 1].position;
    if (last.x <= first.x)
        return 1;
    /* The first point past X, found by bisection in the running maximum. */
    float x = first.x + (last.x - first.x) * fraction;
    uint32_t low = 1, high = taper->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (taper->points[middle].furthest_x > x)
            high = middle;
        else
            low = middle + 1;
    }
    if (low == taper->count)
        return last.y;
    dg_vec3 a = taper->points[low - 1].position, b = taper->points[low].position;
    return b.x > a.x ? a.y + (b.y - a.y) * ((x - a.x) / (b.x - a.x)) : b.y;
}

/* `place` is in segments from the first that is swept. As in Blender, a ring that was moved keeps its point's radius.
 */
static float size_of(const dg__rings *rings, uint32_t index, float place)
{
    const dg__ring_options *options = rings->options;
    float radius = rings->line->radii[rings->first + index];
    if (!options->has_taper)
        return radius;
    float stretch = (float)(rings->count - 2) + rings->ends[1] - rings->ends[0];
    float fraction = !options->maps_taper
                         ? ((float)rings->first + place) / (float)(rings->line->segment_count - rings->line->is_cyclic)
                     : stretch > 0 ? (place - rings->ends[0]) / stretch
                                   : 0;
    float taper = taper_at(options->taper, fraction);
    return options->taper_mode == DG__TAPER_OVERRIDE   ? taper
           : options->taper_mode == DG__TAPER_MULTIPLY ? taper * radius
                                                       : taper + radius;
}

static dg_vec3 mitred_left(const dg__framed_line *line, uint32_t point)
{
    dg_matrix axes = dg__rotation_matrix(line->frames[point]);
    return dg__scale(dg__column(&axes, 1), line->miters[point]);
}

dg_matrix dg__ring_matrix(const dg__rings *rings, uint32_t index, bool is_sized)
{
    const dg__framed_line *line = rings->line;
    bool is_last = index + 1 == rings->count;
    uint32_t segment = rings->first + index - is_last;
    float along = is_last ? rings->ends[1] : index == 0 ? rings->ends[0] : 0;
    dg__line_sample sample = dg__line_sample_segment(line, segment, along);
    dg_matrix axes = dg__rotation_matrix(sample.frame);
    dg_vec3 left = dg__column(&axes, 1), up = dg__column(&axes, 2);
    if (rings->is_flat) {
        left = dg__mix(mitred_left(line, segment), mitred_left(line, segment + 1), along);
        up = (dg_vec3){0, 0, 1};
    }
    float size = is_sized ? size_of(rings, index, (float)(segment - rings->first) + along) : 1;
    return dg__matrix_of_columns(dg__scale(left, size), dg__scale(up, size), (dg_vec3){0},
                                 along == 1 ? line->positions[segment + 1] : sample.position);
}
