#include "geometry/curve_mesh.h"

#include "geometry/attributes.h"
#include "geometry/fill.h"
#include "geometry/scratch.h"
#include "geometry/sort_keys.h"

/* A closed line that waits to be filled, along with all others of its side and material. */
typedef struct outline {
    uint32_t side;
    int32_t material;
    uint32_t first, count; /* in builder.outline_points */
} outline;

/* Each array is a buffer with room to spare. */
typedef struct builder {
    const dg__context *context;
    const dg__sweep *sweep;
    dg__mesh_size size;
    dg_vec3 *positions;
    uint32_t *face_starts, *corners, *loose_edges;
    float *uvs;
    int32_t *materials;
    bool *smooth;

    /* The points of all the profile's lines, in a ring's space, and the triangles of a cap. */
    dg_vec3 *profile;
    uint32_t *profile_starts, *cap;
    uint32_t profile_count;

    outline *outlines;
    dg_vec3 *outline_points;
    uint32_t outline_count, outline_point_count;
} builder;

static dg_status make_room(builder *b, dg__mesh_size more)
{
    dg__heap *heap = b->context->heap;
    uint64_t vertices = b->size.vertices + more.vertices, faces = b->size.faces + more.faces;
    uint64_t corners = b->size.corners + more.corners;
    if (!dg__fits_limit(b->context, vertices + b->outline_point_count, faces, corners))
        return DG_ELIMIT;
    DG__TRY(DG__BUFFER_RESERVE(heap, b->positions, vertices));
    DG__TRY(DG__BUFFER_RESERVE(heap, b->face_starts, faces));
    DG__TRY(DG__BUFFER_RESERVE(heap, b->materials, faces));
    DG__TRY(DG__BUFFER_RESERVE(heap, b->smooth, faces));
    DG__TRY(DG__BUFFER_RESERVE(heap, b->corners, corners));
    DG__TRY(DG__BUFFER_RESERVE(heap, b->uvs, 2 * corners));
    return DG__BUFFER_RESERVE(heap, b->loose_edges, 2 * (b->size.loose_edges + more.loose_edges));
}

static void begin_face(builder *b, int32_t material, bool is_smooth)
{
    b->face_starts[b->size.faces] = (uint32_t)b->size.corners;
    b->materials[b->size.faces] = material;
    b->smooth[b->size.faces++] = is_smooth;
}

static void add_corner(builder *b, uint32_t vertex, float u, float v)
{
    b->uvs[2 * b->size.corners] = u;
    b->uvs[2 * b->size.corners + 1] = v;
    b->corners[b->size.corners++] = vertex;
}

/* Fills and caps */

/* Adds `count` vertices, which are yet to be written, and triangles among them. As in Blender, U counts the vertices.
 */
static dg_status add_triangles(builder *b, uint32_t count, const uint32_t *triangles, bool is_flipped, int32_t material,
                               bool is_smooth)
{
    uint32_t corners = DG__BUFFER_COUNT(triangles), base = (uint32_t)b->size.vertices;
    DG__TRY(make_room(b, (dg__mesh_size){count, corners / 3, corners, 0}));
    for (uint32_t i = 0; i < corners; i++) {
        uint32_t point = triangles[is_flipped ? corners - 1 - i : i];
        if (i % 3 == 0)
            begin_face(b, material, is_smooth);
        add_corner(b, base + point, (float)point / (float)(count - 1), 0);
    }
    b->size.vertices += count;
    return DG_OK;
}

/* Notes every `stride`th of `points`. */
static dg_status add_outline(builder *b, outline noted, const dg_vec3 *points, uint32_t stride)
{
    noted.first = b->outline_point_count;
    if (!dg__fits_limit(b->context, (uint64_t)noted.first + noted.count, 0, 0))
        return DG_ELIMIT;
    DG__TRY(DG__BUFFER_RESERVE(b->context->heap, b->outlines, b->outline_count + 1));
    DG__TRY(DG__BUFFER_RESERVE(b->context->heap, b->outline_points, noted.first + noted.count));
    b->outlines[b->outline_count++] = noted;
    for (size_t i = 0; i < noted.count; i++)
        b->outline_points[b->outline_point_count++] = points[i * stride];
    return DG_OK;
}

/* `keys` have the indices of a group's outlines in their low halves. `points` and `starts` have room for them. */
static dg_status fill_group(builder *b, const uint64_t *keys, uint32_t count, dg_vec3 *points, uint32_t *starts)
{
    const outline *group = &b->outlines[(uint32_t)keys[0]];
    starts[0] = 0;
    for (uint32_t i = 0; i < count; i++) {
        const outline *each = &b->outlines[(uint32_t)keys[i]];
        memcpy(points + starts[i], b->outline_points + each->first, each->count * sizeof *points);
        starts[i + 1] = starts[i] + each->count;
    }
    uint32_t *triangles;
    DG__TRY(dg__fill_outlines(b->context, points, starts, count, &triangles));
    b->outline_point_count -= starts[count];
    dg_status status = add_triangles(b, starts[count], triangles, group->side == DG__FILL_BACK, group->material, false);
    if (status == DG_OK)
        memcpy(b->positions + b->size.vertices - starts[count], points, starts[count] * sizeof *points);
    dg__buffer_release(triangles);
    return status;
}

static dg_status fill_outlines(builder *b)
{
    if (b->outline_count == 0)
        return DG_OK;
    dg__scratch scratch = {.heap = b->context->heap};
    dg_vec3 *points = dg__scratch_take(&scratch, b->outline_point_count, sizeof *points);
    uint32_t *starts = dg__scratch_take(&scratch, b->outline_count + 1, sizeof *starts);
    uint64_t *keys = dg__scratch_take(&scratch, b->outline_count, sizeof *keys);
    if (scratch.failed)
        return dg__scratch_end(&scratch, DG_ENOMEM);
    for (uint32_t i = 0; i < b->outline_count; i++)
        keys[i] = (uint64_t)b->outlines[i].side << 48 | (uint64_t)b->outlines[i].material << 32 | i;
    dg__sort_keys(keys, b->outline_count);
    dg_status status = DG_OK;
    for (uint32_t first = 0, end = 1; status == DG_OK && first < b->outline_count; first = end++) {
        while (end < b->outline_count && keys[end] >> 32 == keys[first] >> 32)
            end++;
        status = fill_group(b, keys + first, end - first, points, starts);
    }
    return dg__scratch_end(&scratch, status);
}

static dg_status add_cap(builder *b, const dg__rings *rings, const dg__spline_settings *spline, bool is_start)
{
    uint32_t count = b->profile_starts[b->profile_count];
    if (b->cap == NULL)
        DG__TRY(dg__fill_outlines(b->context, b->profile, b->profile_starts, b->profile_count, &b->cap));
    if (DG__BUFFER_COUNT(b->cap) == 0)
        return DG_OK;
    DG__TRY(add_triangles(b, count, b->cap, is_start, spline->material_index, spline->use_smooth));
    dg_matrix ring = dg__ring_matrix(rings, is_start ? 0 : rings->count - 1, true);
    for (uint32_t i = 0; i < count; i++)
        b->positions[b->size.vertices - count + i] = dg__transform_point(&ring, b->profile[i]);
    return DG_OK;
}

/* Sweeps */

static bool is_filled(const builder *b, const dg__spline_settings *spline)
{
    return b->sweep->framing.is_flat && b->sweep->sides != 0 && spline->use_cyclic_u;
}

/* Quads between rings of `width` vertices from `base` on. U runs along the line, and V along the profile. */
static void add_quads(builder *b, const dg__rings *rings, const dg__spline_settings *spline, uint32_t base,
                      uint32_t width, bool is_closed)
{
    uint32_t rows = rings->count - !rings->line->is_cyclic, columns = width - !is_closed;
    for (uint32_t row = 0; row < rows; row++) {
        uint32_t near = base + row * width, far = base + (row + 1) % rings->count * width;
        float near_u = (float)row / (float)rows, far_u = (float)(row + 1) / (float)rows;
        for (uint32_t high = !is_closed; high < width; high++) {
            uint32_t low = (high + width - 1) % width;
            float low_v = (float)low / (float)columns, high_v = (float)(low + 1) / (float)columns;
            begin_face(b, spline->material_index, spline->use_smooth);
            add_corner(b, near + high, near_u, high_v);
            add_corner(b, far + high, far_u, high_v);
            add_corner(b, far + low, far_u, low_v);
            add_corner(b, near + low, near_u, low_v);
        }
    }
}

static dg_status sweep_profile(builder *b, const dg__rings *rings, const dg__spline_settings *spline,
                               const dg_vec3 *profile, const dg__polyline *source)
{
    bool is_closed = source->settings.use_cyclic_u;
    uint32_t width = source->count, base = (uint32_t)b->size.vertices;
    uint64_t faces = (uint64_t)(rings->count - !rings->line->is_cyclic) * (width - !is_closed);
    DG__TRY(make_room(b, (dg__mesh_size){(uint64_t)rings->count * width, faces, 4 * faces, 0}));
    for (uint32_t index = 0; index < rings->count; index++) {
        dg_matrix ring = dg__ring_matrix(rings, index, true);
        for (uint32_t i = 0; i < width; i++)
            b->positions[b->size.vertices++] = dg__transform_point(&ring, profile[i]);
    }
    add_quads(b, rings, spline, base, width, is_closed);
    /* The two ends of an open profile draw the outlines of the back and the front. */
    for (uint32_t side = DG__FILL_BACK; side <= DG__FILL_FRONT && is_filled(b, spline) && !is_closed; side++)
        if (b->sweep->sides & side)
            DG__TRY(add_outline(b, (outline){side, spline->material_index, .count = rings->count},
                                b->positions + base + (side == DG__FILL_FRONT ? width - 1 : 0), width));
    return DG_OK;
}

static dg_status sweep_line(builder *b, const dg__framed_line *line, const dg__spline_settings *spline)
{
    const dg__polylines *profile = b->sweep->profile;
    dg__rings rings = dg__place_rings(line, b->sweep->framing.is_flat, &b->sweep->rings);
    if (rings.count == 0)
        return DG_OK;
    for (uint32_t i = 0, done = 0; i < profile->count; done += profile->lines[i++].count)
        if (profile->lines[i].count != 0)
            DG__TRY(sweep_profile(b, &rings, spline, b->profile + done, &profile->lines[i]));
    for (int end = 0; end < 2 && b->sweep->has_caps && !line->is_cyclic; end++)
        DG__TRY(add_cap(b, &rings, spline, end == 0));
    return DG_OK;
}

static dg_status prepare_profile(builder *b)
{
    const dg__sweep *sweep = b->sweep;
    uint32_t total = 0;
    b->profile_starts = dg__buffer_new_record(b->context->heap, (sweep->profile->count + 1) * sizeof(uint32_t), NULL);
    if (b->profile_starts == NULL)
        return DG_ENOMEM;
    for (const dg__polyline *line = sweep->profile->lines; line < sweep->profile->lines + sweep->profile->count;
         line++) {
        DG__TRY(DG__BUFFER_RESERVE(b->context->heap, b->profile, total + line->count));
        for (const dg__polyline_point *point = line->points; point < line->points + line->count; point++)
            b->profile[total++] = (dg_vec3){sweep->offset - point->position.x * sweep->profile_scale[0],
                                            point->position.y * sweep->profile_scale[1], 0};
        if (line->count != 0)
            b->profile_starts[++b->profile_count] = total;
    }
    return total == 0 || dg__all_finite(&b->profile->x, 3 * (size_t)total) ? DG_OK : DG_ERANGE;
}

/* Lines without a profile */

/* Makes an outline or loose edges of the `count` positions that follow the vertices so far. */
static dg_status keep_plain_line(builder *b, uint32_t count, const dg__spline_settings *spline)
{
    uint32_t base = (uint32_t)b->size.vertices;
    if (is_filled(b, spline))
        return add_outline(b, (outline){DG__FILL_FRONT, spline->material_index, .count = count}, b->positions + base,
                           1);
    for (uint32_t i = 0; i < count - (!spline->use_cyclic_u || count == 2); i++) {
        b->loose_edges[2 * b->size.loose_edges] = base + i;
        b->loose_edges[2 * b->size.loose_edges++ + 1] = i + 1 < count ? base + i + 1 : base;
    }
    b->size.vertices += count;
    return DG_OK;
}

static dg_status add_plain_line(builder *b, const dg__polyline *line)
{
    DG__TRY(make_room(b, (dg__mesh_size){.vertices = line->count, .loose_edges = line->count}));
    for (uint32_t i = 0; i < line->count; i++)
        b->positions[b->size.vertices + i] = line->points[i].position;
    return keep_plain_line(b, line->count, &line->settings);
}

static dg_status add_offset_line(builder *b, const dg__framed_line *line, const dg__spline_settings *spline)
{
    static const dg__ring_options whole = {.factors = {0, 1}};
    dg__rings rings = dg__place_rings(line, true, &whole);
    DG__TRY(make_room(b, (dg__mesh_size){.vertices = rings.count, .loose_edges = rings.count}));
    for (uint32_t i = 0; i < rings.count; i++) {
        dg_matrix ring = dg__ring_matrix(&rings, i, false);
        b->positions[b->size.vertices + i] = dg__transform_point(&ring, (dg_vec3){b->sweep->offset, 0, 0});
    }
    return keep_plain_line(b, rings.count, spline);
}

/* The whole mesh */

static dg_status add_line(builder *b, const dg__polylines *polylines, uint32_t index)
{
    const dg__polyline *source = &polylines->lines[index];
    const dg__sweep *sweep = b->sweep;
    if (sweep->profile == NULL && (sweep->offset == 0 || !sweep->framing.is_flat))
        return source->count != 0 ? add_plain_line(b, source) : DG_OK;
    dg__framed_line *line;
    DG__TRY(dg__frame_polyline(b->context->heap, polylines, index, sweep->framing, &line));
    dg_status status = line == NULL             ? DG_OK
                       : sweep->profile != NULL ? sweep_line(b, line, &source->settings)
                                                : add_offset_line(b, line, &source->settings);
    dg__buffer_release(line);
    return status;
}

static void copy_into(const void *buffer, const void *values, size_t bytes)
{
    if (bytes != 0)
        memcpy((void *)buffer, values, bytes);
}

static dg_status add_attributes(const builder *b, dg__mesh *mesh)
{
    const struct {
        int role;
        uint64_t count;
        const void *values;
    } made[] = {{DG__UV, b->size.corners, b->uvs},
                {DG__MATERIAL_INDEX, b->size.faces, b->materials},
                {DG__SMOOTH, b->size.faces, b->smooth}};
    dg_attributes *set = dg__attributes_new(b->context, DG__LENGTH(made));
    dg_status status = set != NULL ? DG_OK : DG_ENOMEM;
    for (uint32_t i = 0; status == DG_OK && i < DG__LENGTH(made); i++) {
        dg__attribute *attribute = dg__attribute_of_role(b->context, made[i].role, (uint32_t)made[i].count, NULL);
        if (attribute != NULL)
            copy_into(attribute->values, made[i].values, dg__buffer_bytes(attribute->values));
        status = dg__attributes_add(set, attribute);
    }
    return dg__attributes_end(set, &mesh->attributes, status);
}

static dg_status build(builder *b, const dg__polylines *polylines, dg__mesh **mesh)
{
    if (b->sweep->profile != NULL)
        DG__TRY(prepare_profile(b));
    for (uint32_t i = 0; i < polylines->count; i++)
        DG__TRY(add_line(b, polylines, i));
    if (!dg__all_finite((const float *)b->positions, 3 * b->size.vertices) ||
        !dg__all_finite((const float *)b->outline_points, 3 * (size_t)b->outline_point_count))
        return DG_ERANGE;
    DG__TRY(fill_outlines(b));
    DG__TRY(dg__blank_mesh(b->context, NULL, b->size, mesh));
    const dg__topology *topology = (*mesh)->topology;
    copy_into((*mesh)->positions, b->positions, b->size.vertices * sizeof *b->positions);
    copy_into(topology->face_starts, b->face_starts, b->size.faces * sizeof *b->face_starts);
    copy_into(topology->corners, b->corners, b->size.corners * sizeof *b->corners);
    copy_into(topology->loose_edges, b->loose_edges, 2 * b->size.loose_edges * sizeof *b->loose_edges);
    return b->size.faces != 0 ? add_attributes(b, *mesh) : DG_OK;
}

dg_status dg__mesh_of_polylines(const dg__context *context, const dg__polylines *polylines, const dg__sweep *sweep,
                                dg__mesh **mesh)
{
    builder b = {.context = context, .sweep = sweep};
    *mesh = NULL;
    dg_status status = build(&b, polylines, mesh);
    if (status != DG_OK)
        dg__buffer_assign(mesh, NULL);
    const void *held[] = {b.positions, b.face_starts, b.corners,        b.loose_edges, b.uvs,      b.materials,
                          b.smooth,    b.profile,     b.profile_starts, b.cap,         b.outlines, b.outline_points};
    for (uint32_t i = 0; i < DG__LENGTH(held); i++)
        dg__buffer_release(held[i]);
    return status;
}
