#include "geometry/evaluated_curves.h"

#include "geometry/convert.h"
#include "geometry/inherit.h"
#include "geometry/nurbs.h"

enum { POINTS_A_TASK = 4096, DEFAULT_RESOLUTION = 12, DEFAULT_ORDER = 4, MOST_SOURCES_A_POINT = 16 };

typedef struct job {
    dg__evaluated_curves *made;
    uint32_t *source_starts; /* for each curve */
    const float *tilts;
} job;

/* Writes the origins of one curve's points, one point after another. */
typedef struct writer {
    dg__origins origins;
    uint32_t point, source;
} writer;

static void add_source(writer *out, uint32_t source, float weight)
{
    ((uint32_t *)out->origins.sources)[out->source] = source;
    ((float *)out->origins.weights)[out->source++] = weight;
}

static void begin_point(writer *out)
{
    ((uint32_t *)out->origins.starts)[out->point++] = out->source;
}

static uint32_t resolution_of(const dg__curves *curves, uint32_t index)
{
    return curves->resolutions != NULL ? (uint32_t)DG__MAX(curves->resolutions[index], 1) : DEFAULT_RESOLUTION;
}

static dg__knots knots_of(const dg__curves *curves, const dg__curve *curve)
{
    int32_t order = curves->orders != NULL ? curves->orders[curve->index] : DEFAULT_ORDER;
    int32_t mode = curves->knots_modes != NULL ? curves->knots_modes[curve->index] : 0;
    return (dg__knots){curve->count, DG__MIN(DG__MAX(order, 2), DG__MAX_NURBS_ORDER) - 1, curve->is_cyclic,
                       (mode & DG__KNOTS_ENDPOINT) != 0, (mode & DG__KNOTS_BEZIER) != 0};
}

/* With the type that it is evaluated as. NURBS whose points do not fit their knots are polylines. */
static dg__curve control_curve(const dg__evaluated_curves *made, uint32_t index)
{
    dg__curve curve = dg__curve_at(&made->controls, index);
    const dg__knots knots = knots_of(&made->controls, &curve);
    if (curve.count < 2 || (made->selected != NULL && !made->selected[index]) ||
        (curve.type == DG__CURVE_NURBS && !dg__knots_fit(&knots)))
        curve.type = DG__CURVE_POLY;
    return curve;
}

static uint32_t steps_in_segment(const dg__curves *curves, const dg__curve *curve, uint32_t segment)
{
    bool is_straight = curve->type == DG__CURVE_BEZIER &&
                       dg__is_straight(curves, curve->first + segment, dg__curve_point(curve, segment + 1));
    return is_straight ? 1 : resolution_of(curves, curve->index);
}

/* Also gives the sources of each point. */
static uint64_t count_points(const dg__curves *curves, const dg__curve *curve, uint32_t *width)
{
    const dg__knots knots = knots_of(curves, curve);
    const uint32_t widths[] = {4, 1, 2, (uint32_t)knots.degree + 1};
    uint64_t count = !curve->is_cyclic;
    *width = widths[curve->type];
    if (curve->type == DG__CURVE_POLY)
        return curve->count;
    if (curve->type == DG__CURVE_NURBS)
        return count +
               (uint64_t)(dg__last_knot(&knots) - dg__knot(&knots, knots.degree)) * resolution_of(curves, curve->index);
    for (uint32_t i = 0; i < curve->segments; i++)
        count += steps_in_segment(curves, curve, i);
    return count;
}

static void write_nurbs(const dg__evaluated_curves *made, const dg__curve *curve, writer *out)
{
    const dg__knots knots = knots_of(&made->controls, curve);
    const float *weights = made->controls.weights;
    uint32_t first = out->point, count = made->starts[curve->index + 1] - first;
    double resolution = resolution_of(&made->controls, curve->index), basis[DG__MAX_NURBS_ORDER];
    int64_t span = knots.degree;
    for (uint32_t i = 0; i < count; i++) {
        double total = 0;
        dg__nurbs_basis(&knots, &span, (double)dg__knot(&knots, knots.degree) + i / resolution, basis);
        for (int64_t k = 0; k <= knots.degree; k++) {
            basis[k] *= weights != NULL ? weights[dg__curve_point(curve, span - knots.degree + k)] : 1;
            total += basis[k];
        }
        begin_point(out);
        for (int64_t k = 0; k <= knots.degree; k++)
            add_source(out, dg__curve_point(curve, span - knots.degree + k), total > 0 ? (float)(basis[k] / total) : 0);
    }
    for (uint32_t i = 0; i < curve->count; i++)
        ((uint32_t *)made->places)[curve->first + i] = first;
}

/* Only the position follows the handles. Other attributes are linear along a segment. */
static void write_bezier_point(const dg__evaluated_curves *made, uint32_t from, uint32_t to, float t, writer *out)
{
    const dg__curves *curves = &made->controls;
    dg_vec3 a = curves->positions[from], b = dg__handle(curves, DG__RIGHT, from);
    dg_vec3 c = dg__handle(curves, DG__LEFT, to), d = curves->positions[to];
    float s = 1 - t;
    dg_vec3 *position = (dg_vec3 *)made->positions + out->point;
    *position = dg__add(dg__add(dg__scale(a, s * s * s), dg__scale(b, 3 * s * s * t)),
                        dg__add(dg__scale(c, 3 * s * t * t), dg__scale(d, t * t * t)));
    dg__make_finite((float *)position, 3);
    begin_point(out);
    add_source(out, from, s);
    add_source(out, to, t);
}

static void write_segments(const dg__evaluated_curves *made, const dg__curve *curve, writer *out)
{
    for (uint32_t i = 0; i < curve->count; i++) {
        bool is_single = curve->type == DG__CURVE_POLY || i == curve->segments;
        uint32_t steps = is_single ? 1 : steps_in_segment(&made->controls, curve, i);
        ((uint32_t *)made->places)[curve->first + i] = out->point;
        for (uint32_t step = 0; step < steps; step++) {
            float t = (float)step * (1 / (float)steps), weights[4];
            if (curve->type == DG__CURVE_BEZIER) {
                write_bezier_point(made, curve->first + i, dg__curve_point(curve, i + 1), t, out);
                continue;
            }
            begin_point(out);
            if (curve->type == DG__CURVE_POLY) {
                add_source(out, curve->first + i, 1);
                continue;
            }
            dg__catmull_rom_weights(t, weights);
            for (int k = 0; k < 4; k++)
                add_source(out, dg__curve_point(curve, (int64_t)i + k - 1), weights[k]);
        }
    }
}

static void write_origins(void *user, uint32_t begin, uint32_t end)
{
    const job *work = user;
    for (uint32_t i = begin; i < end; i++) {
        const dg__curve curve = control_curve(work->made, i);
        writer out = {work->made->origins, work->made->starts[i], work->source_starts[i]};
        (curve.type == DG__CURVE_NURBS ? write_nurbs : write_segments)(work->made, &curve, &out);
    }
}

static void blend_positions(void *user, uint32_t begin, uint32_t end)
{
    const dg__evaluated_curves *made = ((const job *)user)->made;
    for (uint32_t i = begin; i < end; i++)
        if (control_curve(made, i).type != DG__CURVE_BEZIER)
            dg__blend_floats((float *)made->positions, (const float *)made->controls.positions, 3, made->origins,
                             made->starts[i], made->starts[i + 1]);
}

static void for_each_curve(const dg__context *context, job *work, dg_range_function function)
{
    uint32_t count = work->made->controls.count;
    uint64_t grain = (uint64_t)POINTS_A_TASK * count / DG__MAX(work->made->count, 1U);
    dg__workers_split(context->workers, count, (uint32_t)DG__MIN(grain, POINTS_A_TASK) + 1, function, work);
}

static dg_status find_points(const dg__context *context, dg__scratch *scratch, job *work)
{
    dg__evaluated_curves *made = work->made;
    uint32_t count = made->controls.count, *starts = dg__scratch_take(scratch, count + (size_t)1, sizeof *starts);
    uint64_t points = 0, sources = 0;
    if ((work->source_starts = dg__scratch_take(scratch, count, sizeof(uint32_t))) == NULL || starts == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0, width; i < count; i++) {
        const dg__curve curve = control_curve(made, i);
        uint64_t own = count_points(&made->controls, &curve, &width);
        starts[i] = (uint32_t)points;
        work->source_starts[i] = (uint32_t)sources;
        if ((points += own) > context->limit ||
            (sources += own * width) > DG__MIN(MOST_SOURCES_A_POINT * (uint64_t)context->limit, UINT32_MAX))
            return DG_ELIMIT;
    }
    starts[count] = made->count = (uint32_t)points;
    made->starts = dg__buffer_retain(starts);
    made->positions = dg__buffer_retain(dg__scratch_take(scratch, points, sizeof(dg_vec3)));
    made->places = dg__buffer_retain(dg__scratch_take(scratch, made->controls.starts[count], sizeof(uint32_t)));
    made->origins.starts = dg__buffer_retain(dg__scratch_take(scratch, points + 1, sizeof(uint32_t)));
    made->origins.sources = dg__buffer_retain(dg__scratch_take(scratch, sources, sizeof(uint32_t)));
    made->origins.weights = dg__buffer_retain(dg__scratch_take(scratch, sources, sizeof(float)));
    if (scratch->failed)
        return DG_ENOMEM;
    ((uint32_t *)made->origins.starts)[points] = (uint32_t)sources;
    for_each_curve(context, work, write_origins);
    for_each_curve(context, work, blend_positions);
    return DG_OK;
}

static void measure(void *user, uint32_t begin, uint32_t end)
{
    const job *work = user;
    const dg__evaluated_curves *made = work->made;
    for (uint32_t i = begin; i < end; i++) {
        const dg__curve curve = dg__evaluated_curve(made, i);
        float length = 0;
        for (uint32_t k = 0; made->lengths != NULL && k < curve.count; k++) {
            dg_vec3 way =
                dg__subtract(made->positions[dg__curve_point(&curve, k + 1)], made->positions[curve.first + k]);
            length = fminf(length + dg__length(way), 1e30F); /* so that sums of lengths stay finite */
            ((float *)made->lengths)[curve.first + k] = length;
        }
        if (made->tangents != NULL)
            dg__curve_tangents(made, &curve, (dg_vec3 *)made->tangents);
        if (made->normals != NULL)
            dg__curve_normals(made, &curve, work->tilts, (dg_vec3 *)made->normals);
    }
}

/* Gives a copy of the values for the evaluated points. NULL gives NULL. */
static void *evaluated_floats(dg__scratch *scratch, const dg__evaluated_curves *made, const void *values, size_t width)
{
    float *floats = values != NULL ? dg__scratch_take(scratch, made->count, width * sizeof *floats) : NULL;
    if (floats != NULL && made->places != NULL)
        dg__blend_floats(floats, values, width, made->origins, 0, made->count);
    else if (floats != NULL)
        memcpy(floats, values, made->count * width * sizeof *floats);
    return floats;
}

static dg_status evaluate(const dg__context *context, dg__scratch *scratch, uint32_t wanted, dg__evaluated_curves *made)
{
    const dg__curves *controls = &made->controls;
    job work = {.made = made};
    if (dg__curve_types(controls) != 1U << DG__CURVE_POLY) {
        DG__TRY(find_points(context, scratch, &work));
    } else {
        made->count = controls->mesh->topology->vertex_count;
        made->starts = dg__buffer_retain(controls->starts);
        made->positions = dg__buffer_retain(controls->positions);
    }
    if (wanted & DG__WITH_LENGTHS)
        made->lengths = dg__buffer_retain(dg__scratch_take(scratch, made->count, sizeof(float)));
    if (wanted & (DG__WITH_TANGENTS | DG__WITH_NORMALS))
        made->tangents = dg__buffer_retain(dg__scratch_take(scratch, made->count, sizeof(dg_vec3)));
    if (wanted & DG__WITH_NORMALS) {
        work.tilts = evaluated_floats(scratch, made, controls->tilts, 1);
        made->normals =
            dg__buffer_retain(controls->normals != NULL ? evaluated_floats(scratch, made, controls->normals, 3)
                                                        : dg__scratch_take(scratch, made->count, sizeof(dg_vec3)));
    }
    if (scratch->failed)
        return DG_ENOMEM;
    if (wanted != 0)
        for_each_curve(context, &work, measure);
    return DG_OK;
}

static void finish(void *data)
{
    const dg__evaluated_curves *self = data;
    const void *held[] = {self->controls.mesh,   self->starts, self->origins.sources, self->origins.starts,
                          self->origins.weights, self->places, self->positions,       self->tangents,
                          self->normals,         self->lengths};
    for (uint32_t i = 0; i < DG__LENGTH(held); i++)
        dg__buffer_release(held[i]);
}

dg_status dg__curves_evaluate(const dg__context *context, const dg__mesh *curves, const bool *selected, uint32_t wanted,
                              const dg__evaluated_curves **made)
{
    dg__scratch scratch = {.heap = context->heap};
    dg__evaluated_curves *self = dg__buffer_new_record(context->heap, sizeof *self, finish);
    if ((*made = self) == NULL)
        return DG_ENOMEM;
    self->controls = dg__curves_of(dg__buffer_retain(curves));
    self->selected = selected;
    dg_status status = dg__scratch_end(&scratch, evaluate(context, &scratch, wanted, self));
    if (status != DG_OK)
        dg__buffer_assign(made, NULL);
    return status;
}

uint32_t dg__find_length(const float *lengths, uint32_t count, float length, float *along)
{
    uint32_t low = 0, high = count - 1;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (lengths[middle] > length)
            high = middle;
        else
            low = middle + 1;
    }
    float start = low > 0 ? lengths[low - 1] : 0;
    *along = length >= lengths[low] ? 1 : length > start ? (length - start) / (lengths[low] - start) : 0;
    return low;
}

dg__curve_place dg__curve_locate(const dg__evaluated_curves *evaluated, const dg__curve *curve, float length)
{
    dg__curve_place place = {curve->first, curve->first, 0};
    if (curve->segments == 0)
        return place;
    uint32_t segment = dg__find_length(evaluated->lengths + curve->first, curve->segments, length, &place.along);
    place.from += segment;
    place.to = dg__curve_point(curve, segment + 1);
    return place;
}

/* Curves that were not evaluated keep their handles. The others get zeros. */
static dg_status keep_handles(const dg__context *context, const dg__evaluated_curves *evaluated, dg__mesh *made)
{
    const dg__curves *from = &evaluated->controls;
    for (int side = 0; side < 2; side++) {
        dg_vec3 *handles;
        int32_t *types;
        DG__TRY(dg__curves_edit(context, made, dg__handle_names[side], &handles));
        DG__TRY(dg__curves_edit(context, made, dg__handle_type_names[side], &types));
        for (uint32_t i = 0; i < from->count; i++)
            for (uint32_t at = from->starts[i]; !evaluated->selected[i] && at < from->starts[i + 1]; at++) {
                handles[dg__evaluated_place(evaluated, at)] = dg__handle(from, side, at);
                types[dg__evaluated_place(evaluated, at)] = dg__handle_type(from, side, at);
            }
    }
    return DG_OK;
}

static bool is_weight(const void *user, const dg__attribute *attribute)
{
    (void)user;
    return attribute->kind.name != NULL && strcmp(attribute->kind.name, "nurbs_weight") == 0;
}

static dg_status make_poly(const dg__context *context, const dg__evaluated_curves *evaluated, dg__mesh *made)
{
    if (evaluated->controls.types != NULL)
        DG__TRY(dg__curves_set(context, made, "curve_type", evaluated->selected, DG__CURVE_POLY));
    const dg__curves left = dg__curves_of(made);
    uint32_t types = dg__curve_types(&left);
    if (!(types & 1U << DG__CURVE_NURBS))
        DG__TRY(dg__attributes_drop(context, &made->attributes, is_weight, NULL));
    return evaluated->selected != NULL && (types & 1U << DG__CURVE_BEZIER) ? keep_handles(context, evaluated, made)
                                                                           : DG_OK;
}

dg_status dg__evaluated_polylines(const dg__context *context, const dg__evaluated_curves *evaluated, dg__mesh **made)
{
    DG__TRY(dg__curves_with_points(context, evaluated->controls.mesh, evaluated->starts, evaluated->positions,
                                   evaluated->origins, made));
    dg_status status = make_poly(context, evaluated, *made);
    if (status != DG_OK)
        dg__buffer_assign(made, NULL);
    return status;
}
