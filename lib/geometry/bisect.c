/*
 * The new vertices are the old ones that are kept, and then one on each edge that is cut. A vertex or a corner on the
 * cut has two sources, the one in front first. Only their weights change while the layout holds.
 */
#include "geometry/bisect.h"

#include "geometry/bisect_faces.h"
#include "geometry/directions.h"
#include "geometry/edges.h"
#include "geometry/members.h"

typedef struct bisection {
    const dg__context *context;
    const dg__mesh *from;
    dg__plane plane;
    float *distances;
    uint8_t *sides;
    uint32_t kept;      /* old vertices that are not behind the plane */
    size_t most_stops;  /* that the pieces of all cut faces can take */
    dg__layout *layout; /* its plan is the new index of each old vertex, or DG__NO_INDEX */
    bool has_new_weights;
} bisection;

static dg_status find_sides(bisection *job, dg__scratch *scratch, float threshold)
{
    uint32_t count = job->from->topology->vertex_count;
    job->distances = dg__scratch_take(scratch, count, sizeof *job->distances);
    job->sides = dg__scratch_take(scratch, count, sizeof *job->sides);
    if (scratch->failed)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < count; i++) {
        float distance = dg__dot(dg__subtract(job->from->positions[i], job->plane.point), job->plane.normal);
        job->distances[i] = distance;
        bool is_clear = distance != 0 && fabsf(distance) >= threshold;
        job->sides[i] = !is_clear ? DG__ON_PLANE : distance > 0 ? DG__IN_FRONT : DG__BEHIND;
        job->kept += job->sides[i] != DG__BEHIND;
    }
    return DG_OK;
}

/* Gives all that the positions decide, as one buffer: the pieces of the cut faces, and then the vertices' sides. */
static dg_status find_choices(bisection *job, dg__scratch *scratch, const void **choices)
{
    const dg__topology *from = job->from->topology;
    uint32_t *faces = dg__scratch_take(scratch, from->face_count, sizeof *faces), count = 0, largest = 0;
    if (faces == NULL)
        return DG_ENOMEM;
    for (uint32_t face = 0; face < from->face_count; face++) {
        if (dg__face_sides(from, job->sides, face) != DG__BOTH_SIDES)
            continue;
        uint32_t size = from->face_starts[face + 1] - from->face_starts[face];
        faces[count++] = face;
        largest = DG__MAX(largest, size);
        job->most_stops += DG__STOPS_PER_CORNER * (size_t)size;
    }
    if (job->most_stops + from->corner_count > INT32_MAX)
        return DG_ELIMIT;
    dg__face_cutter cutter = {
        .mesh = job->from, .normal = job->plane.normal, .distances = job->distances, .sides = job->sides};
    uint32_t *stops = dg__scratch_filled(scratch, job->most_stops * sizeof *stops + from->vertex_count, 1, 0);
    DG__TRY(dg__face_cutter_reserve(&cutter, scratch, largest));
    *choices = stops;
    memcpy(stops + job->most_stops, job->sides, from->vertex_count);
    for (uint32_t i = 0; i < count; i++)
        stops = dg__cut_face(&cutter, faces[i], stops);
    return DG_OK;
}

/* Origins with two sources for some elements, in the making. */
typedef struct source_list {
    uint32_t *sources, *starts, count;
} source_list;

static source_list source_list_new(dg__scratch *scratch, size_t elements, size_t sources)
{
    source_list list = {.sources = dg__scratch_take(scratch, sources, sizeof(uint32_t))};
    list.starts = dg__scratch_filled(scratch, elements + 1, sizeof(uint32_t), 0);
    return list;
}

/* `back` is DG__NO_INDEX for an element that is not on the cut. Gives the element's index. */
static uint32_t add_sources(source_list *list, uint32_t front, uint32_t back)
{
    uint32_t end = list->starts[list->count];
    list->sources[end++] = front;
    if (back != DG__NO_INDEX)
        list->sources[end++] = back;
    list->starts[list->count + 1] = end;
    return list->count++;
}

typedef struct builder {
    const uint8_t *sides;
    const dg__edges *edges;
    uint32_t *of_vertices, *of_edges; /* the new vertex that an old one becomes, and the one that cuts an old edge */
    source_list points, corners;
    dg__draft draft;
} builder;

static void add_vertices(builder *made)
{
    for (uint32_t i = 0; i < made->draft.from->vertex_count; i++)
        if (made->sides[i] != DG__BEHIND)
            made->of_vertices[i] = add_sources(&made->points, i, DG__NO_INDEX);
    for (size_t i = 0; i < made->edges->count; i++) {
        const uint32_t *ends = made->edges->ends + 2 * i;
        int back = made->sides[ends[1]] == DG__BEHIND;
        if ((made->sides[ends[0]] | made->sides[ends[1]]) == DG__BOTH_SIDES)
            made->of_edges[i] = add_sources(&made->points, ends[!back], ends[back]);
    }
}

static void add_corner(builder *made, uint32_t face, uint32_t stop)
{
    const dg__topology *from = made->draft.from;
    uint32_t corner = from->face_starts[face] + stop / 2;
    uint32_t next = corner + 1 < from->face_starts[face + 1] ? corner + 1 : from->face_starts[face];
    if (stop % 2 == 0) {
        dg__draft_corner(&made->draft, made->of_vertices[from->corners[corner]], corner);
        (void)add_sources(&made->corners, corner, DG__NO_INDEX);
        return;
    }
    bool leaves = made->sides[from->corners[corner]] == DG__IN_FRONT;
    dg__draft_corner(&made->draft, made->of_edges[made->edges->of_corners[corner]], corner);
    (void)add_sources(&made->corners, leaves ? corner : next, leaves ? next : corner);
}

static void add_faces(builder *made, const uint32_t *stops)
{
    const dg__topology *from = made->draft.from;
    for (uint32_t face = 0; face < from->face_count; face++) {
        uint32_t sides = dg__face_sides(from, made->sides, face);
        if (sides == DG__BOTH_SIDES) {
            for (uint32_t stop = *stops++; stop != DG__FACE_END; stop = *stops++)
                if (stop == DG__PIECE_END)
                    dg__draft_face(&made->draft, face);
                else
                    add_corner(made, face, stop);
        } else if (sides != DG__BEHIND) {
            for (uint32_t i = 0; i < from->face_starts[face + 1] - from->face_starts[face]; i++)
                add_corner(made, face, 2 * i);
            dg__draft_face(&made->draft, face);
        }
    }
}

/* Lists the edges that may be loose: those on the plane, whose faces may be gone, and what is left of loose ones. */
static size_t list_loose_edges(const builder *made, bool *has_face, uint32_t *pairs)
{
    size_t count = 0;
    for (uint32_t corner = 0; corner < made->draft.from->corner_count; corner++)
        if (made->edges->of_corners[corner] != DG__NO_INDEX)
            has_face[made->edges->of_corners[corner]] = true;
    for (size_t i = 0; i < made->edges->count; i++) {
        const uint32_t *ends = made->edges->ends + 2 * i;
        uint32_t sides = made->sides[ends[0]] | made->sides[ends[1]];
        if (sides == DG__BEHIND || (sides != DG__ON_PLANE && has_face[i]))
            continue;
        for (int end = 0; end < 2; end++)
            pairs[2 * count + end] =
                made->sides[ends[end]] == DG__BEHIND ? made->of_edges[i] : made->of_vertices[ends[end]];
        count++;
    }
    return count;
}

static dg_status lay_out(const bisection *job, dg__scratch *scratch)
{
    const dg__topology *from = job->from->topology;
    dg__mapping *mapping = &job->layout->mapping;
    builder made = {.sides = job->sides};
    DG__TRY(dg__edges_of(scratch->heap, from, &made.edges));
    size_t cuts = 0, corners = from->corner_count + job->most_stops;
    for (size_t i = 0; i < made.edges->count; i++)
        cuts += (job->sides[made.edges->ends[2 * i]] | job->sides[made.edges->ends[2 * i + 1]]) == DG__BOTH_SIDES;
    if (!dg__fits_limit(job->context, job->kept + cuts, 0, 0))
        return DG_ELIMIT;
    made.of_vertices = dg__no_indices(scratch, from->vertex_count);
    made.of_edges = dg__scratch_take(scratch, made.edges->count, sizeof *made.of_edges);
    made.points = source_list_new(scratch, job->kept + cuts, job->kept + 2 * cuts);
    made.corners = source_list_new(scratch, corners, corners + job->most_stops);
    bool *has_face = dg__scratch_filled(scratch, made.edges->count, sizeof *has_face, 0);
    DG__TRY(dg__draft_begin(&made.draft, scratch, from, from->face_count + job->most_stops / 3, corners,
                            made.edges->count));
    add_vertices(&made);
    add_faces(&made, job->layout->key.choices);
    if (!dg__fits_limit(job->context, 0, made.draft.face_count, made.draft.corner_count))
        return DG_ELIMIT;
    dg__buffer_assign(&mapping->plan, made.of_vertices);
    dg__buffer_assign(&mapping->of[DG_DOMAIN_FACE].sources, made.draft.face_sources);
    dg__buffer_assign(&mapping->of[DG_DOMAIN_POINT].sources, made.points.sources);
    dg__buffer_assign(&mapping->of[DG_DOMAIN_POINT].starts, cuts != 0 ? made.points.starts : NULL);
    dg__buffer_assign(&mapping->of[DG_DOMAIN_CORNER].sources, made.corners.sources);
    dg__buffer_assign(&mapping->of[DG_DOMAIN_CORNER].starts, cuts != 0 ? made.corners.starts : NULL);
    dg__topology *topology;
    DG__TRY(dg__draft_finish(job->context, &made.draft, made.points.count, &topology));
    dg_status status = dg__keep_loose_edges(scratch->heap, topology, made.draft.loose_edges,
                                            list_loose_edges(&made, has_face, made.draft.loose_edges));
    if (status == DG_OK)
        job->layout->topology = topology;
    else
        dg__buffer_release(topology);
    return status;
}

static dg_vec3 onto_plane(dg__plane plane, dg_vec3 point)
{
    dg_vec3 unit = dg__normalize(plane.normal);
    return dg__subtract(point, dg__scale(unit, dg__dot(dg__subtract(point, plane.point), unit)));
}

/* Writes the new positions, and the weights of the points' sources. */
static void place_vertices(const bisection *job, dg_vec3 *positions, float *weights)
{
    const uint32_t *sources = job->layout->mapping.of[DG_DOMAIN_POINT].sources;
    const dg_vec3 *old = job->from->positions;
    for (uint32_t i = 0; i < job->kept; i++) {
        positions[i] =
            job->sides[sources[i]] == DG__ON_PLANE ? onto_plane(job->plane, old[sources[i]]) : old[sources[i]];
        weights[i] = 1;
    }
    for (size_t i = job->kept, at = i; i < job->layout->topology->vertex_count; i++, at += 2) {
        uint32_t front = sources[at], back = sources[at + 1];
        float share = job->distances[front] / (job->distances[front] - job->distances[back]);
        positions[i] = onto_plane(job->plane, dg__mix(old[front], old[back], share));
        weights[at] = 1 - share;
        weights[at + 1] = share;
    }
}

/* Makes `weights` those of the points, and gives each corner those of its vertex. */
static dg_status set_weights(bisection *job, dg__scratch *scratch, const float *weights)
{
    const dg__topology *topology = job->layout->topology;
    dg__origins *points = &job->layout->mapping.of[DG_DOMAIN_POINT],
                *corners = &job->layout->mapping.of[DG_DOMAIN_CORNER];
    if (points->starts == NULL || dg__buffer_equal(points->weights, weights))
        return DG_OK;
    float *spread = dg__scratch_take(scratch, corners->starts[topology->corner_count], sizeof *spread);
    if (spread == NULL)
        return DG_ENOMEM;
    for (uint32_t corner = 0; corner < topology->corner_count; corner++)
        for (uint32_t at = corners->starts[corner], from = points->starts[topology->corners[corner]];
             at < corners->starts[corner + 1]; at++)
            spread[at] = weights[from++];
    dg__buffer_assign(&points->weights, weights);
    dg__buffer_assign(&corners->weights, spread);
    job->has_new_weights = true;
    return DG_OK;
}

/* What is left of a cut edge comes from that edge. An edge along the cut is new, and has no source. */
static dg_status find_edge_origins(const bisection *job, dg__scratch *scratch)
{
    const dg__topology *to = job->layout->topology;
    const uint32_t *points = job->layout->mapping.of[DG_DOMAIN_POINT].sources;
    uint32_t *far_ends = dg__scratch_take(scratch, to->vertex_count, sizeof *far_ends);
    if (far_ends == NULL)
        return DG_ENOMEM;
    for (size_t i = 0; i < to->vertex_count; i++)
        far_ends[i] = points[i < job->kept ? i : 2 * i - job->kept + 1];
    const dg__edges *edges;
    dg__origins origins;
    DG__TRY(dg__edges_of(scratch->heap, to, &edges));
    DG__TRY(dg__edge_origins_of_sources(scratch, job->from->topology, to, far_ends, &origins));
    for (size_t i = 0; i < edges->count; i++) {
        uint32_t low = DG__MIN(edges->ends[2 * i], edges->ends[2 * i + 1]);
        uint32_t high = DG__MAX(edges->ends[2 * i], edges->ends[2 * i + 1]);
        if (high >= job->kept && (low >= job->kept || job->sides[points[low]] != DG__IN_FRONT))
            ((uint32_t *)origins.sources)[i] = DG__NO_INDEX;
    }
    dg__buffer_assign(&job->layout->mapping.of[DG_DOMAIN_EDGE].sources, origins.sources);
    return DG_OK;
}

static dg_status provide_edge_origins(const bisection *job)
{
    const dg_attributes *set = job->from->attributes;
    dg__scratch scratch = {.heap = job->context->heap};
    for (uint32_t i = 0; job->layout->mapping.of[DG_DOMAIN_EDGE].sources == NULL && i < dg__attribute_count(set); i++)
        if (set->items[i]->kind.domain == DG_DOMAIN_EDGE)
            return dg__scratch_end(&scratch, find_edge_origins(job, &scratch));
    return DG_OK;
}

static dg_status cut_group(const bisection *job, const dg__attribute *group, const dg__attribute **made)
{
    const uint32_t *targets = job->layout->mapping.plan;
    const dg__origins points = job->layout->mapping.of[DG_DOMAIN_POINT];
    uint32_t count = job->layout->topology->vertex_count;
    dg__members members;
    DG__TRY(dg__members_begin(job->context->heap, (size_t)group->stored + count - job->kept, &members));
    for (uint32_t i = 0; i < group->stored; i++)
        if (targets[dg__member_vertex(group, i)] != DG__NO_INDEX)
            dg__members_add(&members, targets[dg__member_vertex(group, i)], dg__member_weight(group, i));
    for (uint32_t vertex = job->kept; group->stored != 0 && vertex < count; vertex++) {
        uint32_t at = points.starts[vertex];
        double front = dg__group_weight(group, points.sources[at]),
               back = dg__group_weight(group, points.sources[at + 1]);
        dg__members_add(&members, vertex, (float)(front + (back - front) * points.weights[at + 1]));
    }
    return dg__members_end(job->context, &members, group->kind.name, count, made);
}

/* New weights leave the attributes of edges and faces as they were. */
static dg_status carry(const void *user, uint32_t index, const dg__attribute **made)
{
    const bisection *job = user;
    const dg__attribute *attribute = job->from->attributes->items[index];
    if (job->has_new_weights && job->layout->mapping.of[attribute->kind.domain].weights != NULL)
        dg__buffer_assign(made, NULL);
    return *made == NULL && dg__is_group(attribute) ? cut_group(job, attribute, made) : DG_OK;
}

/* As in Blender, a normal on the cut leans as that of the corner before it in its face, and is not interpolated. */
static dg_status refit_normals(const bisection *job, dg__scratch *scratch, dg__mesh *made)
{
    dg__mapping mapping = job->layout->mapping;
    const dg__origins cut = mapping.of[DG_DOMAIN_CORNER];
    uint32_t *sources = dg__scratch_take(scratch, made->topology->corner_count, sizeof *sources);
    if (sources == NULL)
        return DG_ENOMEM;
    for (uint32_t corner = 0; cut.starts != NULL && corner < made->topology->corner_count; corner++) {
        uint32_t one = cut.sources[cut.starts[corner]], other = cut.sources[cut.starts[corner + 1] - 1];
        uint32_t low = DG__MIN(one, other), high = DG__MAX(one, other);
        /* Corners that are further apart are a face's last and first. */
        sources[corner] = high - low > 1 ? high : low;
    }
    if (cut.starts != NULL)
        mapping.of[DG_DOMAIN_CORNER] = (dg__origins){.sources = sources};
    return dg__directions_refit(job->context, made, job->from, &mapping, NULL);
}

static dg_status bisect(bisection *job, dg__scratch *scratch, void **cache, dg__mesh **made)
{
    dg__layout_key key = {.from = job->from->topology};
    DG__TRY(find_choices(job, scratch, &key.choices));
    DG__TRY(dg__layout_find(scratch->heap, cache, key));
    dg__layout *layout = job->layout = *cache;
    dg__scratch inner = {.heap = scratch->heap};
    if (layout->topology == NULL)
        DG__TRY(dg__scratch_end(&inner, lay_out(job, &inner)));
    size_t count = layout->topology->vertex_count;
    dg_vec3 *positions = dg__scratch_take(scratch, count, sizeof *positions);
    float *weights = dg__scratch_take(scratch, 2 * count - job->kept, sizeof *weights);
    if (scratch->failed)
        return DG_ENOMEM;
    place_vertices(job, positions, weights);
    DG__TRY(provide_edge_origins(job));
    DG__TRY(set_weights(job, scratch, weights));
    if (job->has_new_weights || layout->from_attributes != job->from->attributes)
        DG__TRY(dg__layout_carry(job->context, layout, job->from->attributes, (dg__carry_rule){carry, job}));
    DG__TRY(dg__layout_mesh(job->context, layout, job->from, positions, made));
    return dg__role(*made, DG__CUSTOM_NORMAL) != NULL ? refit_normals(job, scratch, *made) : DG_OK;
}

dg_status dg__bisect(const dg__context *context, void **cache, const dg__mesh *from, dg__plane plane, float threshold,
                     dg__mesh **made)
{
    dg__scratch scratch = {.heap = context->heap};
    bisection job = {.context = context, .from = from, .plane = plane};
    dg_status status = find_sides(&job, &scratch, threshold);
    return dg__scratch_end(&scratch, status == DG_OK ? bisect(&job, &scratch, cache, made) : status);
}
