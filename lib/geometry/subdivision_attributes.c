#include "geometry/subdivision_attributes.h"

#include "base/rotation.h"
#include "geometry/directions.h"
#include "geometry/edges.h"

static void finish_plan(void *data)
{
    const dg__subdivision_plan *self = data;
    const void *held[] = {self->settings.creases.of_edges,
                          self->settings.creases.of_vertices,
                          self->positions,
                          self->weights,
                          self->uvs,
                          self->fans};
    for (uint32_t i = 0; i < DG__LENGTH(held); i++)
        dg__buffer_release(held[i]);
}

/* A flattened rotation starts with its axis times its angle. That of a matrix goes on with these. */
enum { LOCATION = 3, SCALE = 6 };

static bool has_rotations(dg__attribute_kind kind)
{
    return kind.type == DG_ATTRIBUTE_QUATERNION || kind.type == DG_ATTRIBUTE_FLOAT4X4;
}

static void store_turn(float *flat, dg_quat turn)
{
    dg_vec3 axis = {turn.x, turn.y, turn.z};
    float sine = sqrtf(dg__dot(axis, axis));
    axis = dg__scale(axis, sine > 0 ? 2 * atan2f(sine, turn.w) / sine : 0);
    memcpy(flat, &axis, sizeof axis);
}

static dg_quat turn_of(const float *flat)
{
    return dg__quat_of_axis_angle(dg__vec3(flat), sqrtf(dg__dot(dg__vec3(flat), dg__vec3(flat))));
}

static void take_shorter_turn(float *flat)
{
    float angle = sqrtf(dg__dot(dg__vec3(flat), dg__vec3(flat)));
    for (int i = 0; angle > DG__PI && i < 3; i++)
        flat[i] *= 1 - 2 * DG__PI / angle;
}

/* Slerp, along the shorter arc between two flattened rotations. */
static void store_between(float *flat, const float *from, const float *to, float share)
{
    float step[3];
    store_turn(step, dg__quat_multiply(dg__quat_conjugate(turn_of(from)), turn_of(to)));
    take_shorter_turn(step);
    for (int i = 0; i < 3; i++)
        step[i] *= share;
    store_turn(flat, dg__quat_multiply(turn_of(from), turn_of(step)));
}

typedef struct carrying {
    const dg__mapping *mapping;
    const float *from;
    float *to;
    size_t width;
    bool is_on_points, is_integer, is_rotation, is_normal;
} carrying;

static const float *value_at(const carrying *job, uint32_t corner)
{
    return job->from + (job->is_on_points ? job->mapping->from->corners[corner] : corner) * job->width;
}

/* `values` go with the members of dg__patch_weights. */
static void fill_patch(const carrying *job, uint32_t patch, const float *const values[4])
{
    const dg__subdivision_plan *self = job->mapping->plan;
    size_t size = DG__BUFFER_COUNT(self->weights), first = patch * size;
    const uint32_t *vertices = job->mapping->to->corners;
    for (size_t i = 0; i < size; i++) {
        const float *weights = self->weights[i].of;
        float *to = job->to + (job->is_on_points ? vertices[first + i] : first + i) * job->width;
        /* In doubles, so that a constant stays exactly that. */
        for (size_t k = 0; k < job->width; k++)
            to[k] = (float)((double)weights[0] * values[0][k] + (double)weights[1] * values[1][k] +
                            (double)weights[2] * values[2][k] + (double)weights[3] * values[3][k]);
    }
}

/* Blender splits a face other than a quad into quads first, and their new corners have values of the proper type. */
static void make_proper(const carrying *job, float *value)
{
    if (job->is_integer)
        *value = roundf(*value);
    if (job->is_rotation)
        take_shorter_turn(value);
    if (job->is_normal) {
        dg_vec3 unit = dg__direction_of(dg__vec3(value));
        memcpy(value, &unit, sizeof unit);
    }
}

static void fill_face(const carrying *job, uint32_t first, uint32_t end)
{
    float centre[DG__WIDEST_ATTRIBUTE] = {0};
    bool is_zero = true;
    for (size_t k = 0; k < job->width; k++) {
        double sum = 0;
        for (uint32_t corner = first; corner < end; corner++) {
            sum += value_at(job, corner)[k];
            is_zero &= value_at(job, corner)[k] == 0;
        }
        centre[k] = (float)(sum / (end - first));
    }
    /* Most faces are outside any one vertex group. */
    if (is_zero)
        return;
    if (end - first != 4)
        make_proper(job, centre);
    for (uint32_t corner = first, before = end - 1; corner < end; before = corner++) {
        const float *own = value_at(job, corner);
        const float *others[] = {value_at(job, corner + 1 < end ? corner + 1 : first), value_at(job, before)};
        float middles[2][DG__WIDEST_ATTRIBUTE] = {{0}};
        for (int side = 0; side < 2; side++) {
            for (size_t k = 0; k < job->width; k++)
                middles[side][k] = own[k] / 2 + others[side][k] / 2;
            if (end - first != 4 && job->is_rotation)
                store_between(middles[side], own, others[side], 0.5F);
            if (end - first != 4)
                make_proper(job, middles[side]);
        }
        fill_patch(job, corner, (const float *const[]){own, middles[0], centre, middles[1]});
    }
}

/* The pieces of a loose edge are consecutive, and run from its first end to its second. */
static void fill_loose_edges(const carrying *job)
{
    const uint32_t *pieces = job->mapping->to->loose_edges;
    size_t count = (size_t)1 << ((const dg__subdivision_plan *)job->mapping->plan)->settings.how.levels;
    for (size_t first = 0; first < dg__loose_edge_count(job->mapping->to); first += count) {
        const float *start = job->from + pieces[2 * first] * job->width;
        const float *end = job->from + pieces[2 * (first + count) - 1] * job->width;
        for (size_t i = 1; i < count; i++) {
            float *to = job->to + pieces[2 * (first + i)] * job->width, share = (float)i / (float)count;
            for (size_t k = 0; k < job->width; k++)
                to[k] = (float)(start[k] + ((double)end[k] - start[k]) * share);
            if (job->is_rotation)
                store_between(to, start, end, share);
        }
    }
}

static void interpolate_linearly(const dg__mapping *mapping, dg__attribute_kind kind, const float *floats, float *made)
{
    const dg__topology *from = mapping->from, *to = mapping->to;
    const carrying job = {mapping,
                          floats,
                          made,
                          dg__attribute_width(kind.type),
                          .is_on_points = kind.domain == DG_DOMAIN_POINT,
                          .is_integer = kind.type == DG_ATTRIBUTE_INT,
                          .is_rotation = has_rotations(kind),
                          .is_normal = dg__role_named(kind.name) == DG__CUSTOM_NORMAL &&
                                       dg__role_takes(DG__CUSTOM_NORMAL, kind)};
    memset(made, 0, (job.is_on_points ? to->vertex_count : to->corner_count) * job.width * sizeof *made);
    /* Backwards, so that a point on an edge has the rounding of its first face. */
    for (uint32_t face = from->face_count; face-- > 0;)
        fill_face(&job, from->face_starts[face], from->face_starts[face + 1]);
    if (job.is_on_points) {
        memcpy(made, floats, from->vertex_count * job.width * sizeof *made);
        fill_loose_edges(&job);
    }
}

/* Gives a quaternion, or the rotation, location and scale of a matrix, a form that can be blended linearly. */
static void flatten(const float *from, bool is_matrix, float *to)
{
    dg_quat turn = {from[1], from[2], from[3], from[0]};
    memset(to, 0, (is_matrix ? 16 : 4) * sizeof *to);
    if (is_matrix) {
        dg_matrix matrix =
            dg__matrix_of_columns(dg__vec3(from), dg__vec3(from + 4), dg__vec3(from + 8), dg__vec3(from + 12));
        dg_vec3 scale = dg__scale(dg__matrix_scale(&matrix), dg__determinant(&matrix) < 0 ? -1.0F : 1.0F);
        turn = dg__quat_of_matrix(&matrix);
        memcpy(to + LOCATION, from + 12, sizeof(dg_vec3));
        memcpy(to + SCALE, &scale, sizeof scale);
    }
    store_turn(to, turn);
}

static void unflatten(float *value, bool is_matrix)
{
    take_shorter_turn(value);
    dg_quat turn = turn_of(value);
    if (is_matrix) {
        dg_matrix matrix = dg__matrix_compose(dg__vec3(value + LOCATION), turn, dg__vec3(value + SCALE));
        dg__matrix_to_column_major(&matrix, value);
    } else
        memcpy(value, (const float[]){turn.w, turn.x, turn.y, turn.z}, 4 * sizeof *value);
}

/* Rotations are blended in the exponential map (Grassia, 1998), which keeps them rotations. */
static dg_status interpolate_rotations(dg__heap *heap, const dg__mapping *mapping, const dg__attribute *attribute,
                                       const float *floats, float *made)
{
    size_t count = attribute->count, width = dg__attribute_width(attribute->kind.type);
    bool is_matrix = attribute->kind.type == DG_ATTRIBUTE_FLOAT4X4;
    float *flat = dg__buffer_new(heap, count * width * sizeof *flat);
    if (flat == NULL)
        return DG_ENOMEM;
    for (size_t i = 0; i < count; i++)
        flatten(floats + i * width, is_matrix, flat + i * width);
    interpolate_linearly(mapping, attribute->kind, flat, made);
    dg__buffer_release(flat);
    bool is_on_points = attribute->kind.domain == DG_DOMAIN_POINT;
    for (size_t i = 0; i < (is_on_points ? mapping->to->vertex_count : mapping->to->corner_count); i++)
        unflatten(made + i * width, is_matrix);
    if (is_on_points)
        memcpy(made, floats, count * width * sizeof *made);
    return DG_OK;
}

static dg_status interpolate(const dg__context *context, const dg__mapping *mapping, const dg__attribute *attribute,
                             const float *floats, float *made)
{
    dg__subdivision_plan *self = (dg__subdivision_plan *)mapping->plan;
    if (dg__role_takes(DG__UV, attribute->kind) && self->settings.smoothing != DG__UV_LINEAR)
        return dg__subdivide_uvs(context, mapping->from, &self->settings, &self->uvs, floats, made);
    if (has_rotations(attribute->kind))
        return interpolate_rotations(context->heap, mapping, attribute, floats, made);
    interpolate_linearly(mapping, attribute->kind, floats, made);
    return DG_OK;
}

dg_status dg__subdivision_map(dg__heap *heap, const dg__topology *from, const dg__uv_subdivision *settings,
                              dg__mapping *mapping)
{
    uint32_t levels = settings->how.levels;
    /* Without faces, the limit on the result does not bound the size of a patch. */
    size_t patch_faces = from->face_count > 0 ? (size_t)1 << 2 * (levels - 1) : 0;
    dg__subdivision_plan *self = dg__buffer_new_record(heap, sizeof *self, finish_plan);
    uint32_t *faces = dg__buffer_new(heap, from->corner_count * patch_faces * sizeof *faces);
    mapping->plan = self;
    mapping->of[DG_DOMAIN_FACE].sources = faces;
    mapping->interpolate[DG_DOMAIN_POINT] = mapping->interpolate[DG_DOMAIN_CORNER] = interpolate;
    if (self == NULL || faces == NULL ||
        (self->weights = dg__buffer_new(heap, 4 * patch_faces * sizeof *self->weights)) == NULL)
        return DG_ENOMEM;
    self->settings = *settings;
    self->settings.creases = (dg__creases){0};
    for (size_t face = 0, i = 0; face < from->face_count; face++)
        while (i < from->face_starts[face + 1] * patch_faces)
            faces[i++] = (uint32_t)face;
    for (uint32_t corner = 0; corner < 4 * patch_faces; corner++) {
        dg_vec3 at = dg__place_in_patch(corner, levels);
        self->weights[corner] =
            (dg__patch_weights){{(1 - at.x) * (1 - at.y), at.x * (1 - at.y), at.x * at.y, (1 - at.x) * at.y}};
    }
    return DG_OK;
}

static void trace_face_edges(const dg__mapping *mapping, const dg__edges *old, const dg__edges *made, uint32_t *sources)
{
    uint32_t levels = ((const dg__subdivision_plan *)mapping->plan)->settings.how.levels;
    const uint32_t *starts = mapping->from->face_starts;
    for (uint32_t face = 0, corner = 0; face < mapping->from->face_count; face++)
        for (; corner < starts[face + 1] << 2 * levels; corner++) {
            size_t side = dg__side_under(corner, levels), along = side / 2;
            if (side == SIZE_MAX || made->of_corners[corner] == DG__NO_INDEX)
                continue;
            if (side % 2 == 1)
                along = (along == starts[face] ? starts[face + 1] : along) - 1;
            sources[made->of_corners[corner]] = old->of_corners[along];
        }
}

/* The new loose edges are numbered last, in their own order. The old ones may be in an order that the author chose. */
static dg_status trace_loose_edges(dg__scratch *scratch, const dg__mapping *mapping, const dg__edges *old,
                                   const dg__edges *made, uint32_t *sources)
{
    size_t count = dg__loose_edge_count(mapping->to);
    if (count == 0)
        return DG_OK;
    dg__edge_set set;
    DG__TRY(dg__edge_set_build(&set, scratch, &(dg__topology){.loose_edges = old->ends}, old->count));
    const uint32_t *pieces = mapping->to->loose_edges;
    size_t each = (size_t)1 << ((const dg__subdivision_plan *)mapping->plan)->settings.how.levels;
    for (size_t first = 0; first < count; first += each) {
        uint32_t source = dg__edge_set_find(&set, pieces[2 * first], pieces[2 * (first + each) - 1]);
        for (size_t i = first; i < first + each; i++)
            sources[made->count - count + i] = source;
    }
    return DG_OK;
}

dg_status dg__subdivision_map_edges(dg__heap *heap, const dg_attributes *attributes, dg__mapping *mapping)
{
    bool is_needed = false;
    for (uint32_t i = 0; i < dg__attribute_count(attributes); i++)
        is_needed |= attributes->items[i]->kind.domain == DG_DOMAIN_EDGE;
    if (!is_needed || mapping->of[DG_DOMAIN_EDGE].sources != NULL)
        return DG_OK;
    const dg__edges *old, *made;
    DG__TRY(dg__edges_of(heap, mapping->from, &old));
    DG__TRY(dg__edges_of(heap, mapping->to, &made));
    dg__scratch scratch = {.heap = heap};
    uint32_t *sources = dg__no_indices(&scratch, made->count);
    if (sources == NULL || trace_loose_edges(&scratch, mapping, old, made, sources) != DG_OK)
        return dg__scratch_end(&scratch, DG_ENOMEM);
    trace_face_edges(mapping, old, made, sources);
    mapping->of[DG_DOMAIN_EDGE].sources = dg__buffer_retain(sources);
    return dg__scratch_end(&scratch, DG_OK);
}

/* Gives the corners that have no authored normal their automatic one. */
static dg_status complete_normals(const dg__context *context, const dg__mesh *mesh, const dg__fans **fans,
                                  dg__attribute **normals)
{
    uint32_t count = mesh->topology->corner_count;
    dg__attribute *made = dg__attribute_of_role(context, DG__CUSTOM_NORMAL, count, NULL);
    if (made == NULL)
        return DG_ENOMEM;
    dg_vec3 *values = (dg_vec3 *)made->values;
    dg_status status = dg__automatic_normals(context, mesh, fans, values);
    const dg_vec3 *authored = *normals != NULL ? (*normals)->values : NULL;
    for (uint32_t i = 0; authored != NULL && i < count; i++)
        if (dg__dot(authored[i], authored[i]) > 0)
            values[i] = authored[i];
    dg__buffer_release(*normals);
    *normals = made;
    return status;
}

dg_status dg__subdivide_directions(const dg__context *context, const dg__mapping *mapping, const dg__mesh *from,
                                   dg__mesh *made)
{
    if (from->topology->face_count == 0)
        return DG_OK;
    const dg__fans **fans = &((dg__subdivision_plan *)mapping->plan)->fans;
    dg__attribute *directions[DG__DIRECTIONS] = {NULL};
    dg_status status = dg__directions_now(context, from, fans, true, directions);
    if (status == DG_OK)
        status = complete_normals(context, from, fans, &directions[0]);
    for (int i = 0; i < DG__DIRECTIONS; i++) {
        if (status == DG_OK && directions[i] != NULL)
            status =
                dg__attributes_put(context, &made->attributes, dg__attribute_inherit(context, mapping, directions[i]));
        dg__buffer_release(directions[i]);
    }
    DG__TRY(status);
    /* This restores their unit length. */
    dg__directions_transform(made, &dg__identity, 0, made->topology->corner_count);
    dg__directions_anchor(made);
    return DG_OK;
}
