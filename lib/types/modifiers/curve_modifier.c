/* CURVE: bends a mesh so that an axis of the curve's object runs along the curve's path. */
#include "eval/curve_path.h"
#include "scene/objects.h"
#include "types/modifiers/deform.h"

typedef struct settings {
    dg_item object;
    int32_t deform_axis;
} settings;

static const settings defaults;

static const dg_property_info properties[] = {
    DG__PROPERTY(settings, object, DG_REFERENCE, .options = DG__OPTIONS("objects")),
    DG__PROPERTY(settings, deform_axis, DG_ENUM,
                 .options = DG__OPTIONS("POS_X", "POS_Y", "POS_Z", "NEG_X", "NEG_Y", "NEG_Z")),
    {0},
};

static void declare(void *user, const void *data, dg_reads *reads)
{
    (void)user;
    const settings *own = data;
    dg__reads_relative_matrix(reads, own->object);
    dg__reads_path(reads, dg__evaluated_of(reads->eval, own->object), false);
}

/* Orders the rows as in dg__curve_job.to_path. A negative axis negates them all, and swaps the last two. */
static dg_matrix along_axis(const dg_matrix *to_curve, int32_t axis)
{
    dg_matrix turned;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            turned.rows[row][column] =
                axis < 3 ? to_curve->rows[(axis + row) % 3][column] : -to_curve->rows[(axis - row) % 3][column];
    return turned;
}

/* Where the vertices that the mask lets move start and end along the path. */
static void find_extent(dg_call *call, const dg_matrix *to_path, const float *mask, float *low, float *high)
{
    if (mask == NULL) {
        dg_bounds bounds = dg__deform_input_bounds(call, to_path);
        *low = bounds.min.x;
        *high = bounds.max.x;
        return;
    }
    const dg_mesh_view *input = dg_call_input(call);
    *low = INFINITY;
    *high = -INFINITY;
    for (uint32_t i = 0; i < input->vertex_count; i++) {
        if (mask[i] <= 0)
            continue;
        float place = dg__dot(dg__vec3(to_path->rows[0]), input->positions[i]) + to_path->rows[0][3];
        *low = DG__MIN(*low, place);
        *high = DG__MAX(*high, place);
    }
}

/* Applies the curve's "use_deform_bounds" and "use_stretch" to the first row. */
static dg_status fit_to_path(dg_call *call, const dg__object_path *path, dg_matrix *to_path)
{
    const float *mask;
    float low = 0, high = 1;
    DG__TRY(dg_call_mask(call, &mask));
    if (path->settings->use_deform_bounds)
        find_extent(call, to_path, mask, &low, &high);
    float stretch = !path->settings->use_stretch ? 1 : high - low > FLT_EPSILON ? path->line->length / (high - low) : 0;
    to_path->rows[0][3] -= low;
    for (int column = 0; column < 4; column++)
        to_path->rows[0][column] *= stretch;
    return DG_OK;
}

static void list_segments(const dg__framed_line *line, bool use_radius, dg__curve_segment *segments)
{
    for (uint32_t i = 0; i < line->segment_count; i++) {
        float span = line->lengths[i + 1] - line->lengths[i];
        segments[i] = (dg__curve_segment){.start = line->lengths[i],
                                          .per_length = span > 0 ? 1 / span : 0,
                                          .radius = use_radius ? line->radii[i] : 1,
                                          .widening = use_radius ? line->radii[i + 1] - line->radii[i] : 0,
                                          .position = line->positions[i],
                                          .arc = line->arcs[i],
                                          .step = dg__subtract(line->positions[i + 1], line->positions[i]),
                                          .end = i + 1 < line->segment_count ? line->lengths[i + 1] : INFINITY,
                                          .frame = line->frames[i],
                                          .turn = line->turns[i]};
    }
}

static dg_status run(void *user, const void *data, dg_call *call)
{
    (void)user;
    const settings *own = data;
    dg__object_path path;
    dg_matrix to_curve;
    if (!dg__matrix_to_object(call, own->object, &to_curve))
        return DG_OK;
    if (!dg__path_of(call, dg__evaluated_of(call->eval, own->object), &path)) {
        dg__call_report(call, "its object is not a curve whose first spline has a length, so it does nothing");
        return DG_OK;
    }
    const dg__framed_line *line = path.line;
    dg__curve_segment *segments = dg__scratch_take(dg__modifier_scratch(call), line->segment_count, sizeof *segments);
    if (segments == NULL)
        return DG_ENOMEM;
    list_segments(line, path.settings->use_radius, segments);
    dg__curve_job job = {.to_path = along_axis(&to_curve, own->deform_axis),
                         .from_curve = dg__matrix_inverse(&to_curve),
                         .segments = segments,
                         .shortcuts = line->shortcuts,
                         .segment_count = line->segment_count,
                         .length = line->length,
                         .is_cyclic = line->is_cyclic};
    DG__TRY(fit_to_path(call, &path, &job.to_path));
    return dg__deform(call, false, DG__DEFORM_KERNEL(call, dg__curve_vertices), &job);
}

dg_status dg__add_curve_modifier(dg_scene *scene)
{
    static const dg__deformer type = DG__DEFORMER("CURVE", declare);
    return dg__add_later_deformer(scene, &type);
}
