/*
 * Creases are those of DeRose, Kass and Truong (1998), with the transitions that OpenSubdiv documents: each level takes
 * 1 from a sharpness, and a fraction that is left blends the sharp rule with the smooth one.
 */
#include "geometry/subdivision_rules.h"

typedef enum rule { SMOOTH, CREASE, CORNER } rule;

/* A vertex's neighbourhood. */
typedef struct star {
    uint32_t edges, faces;
    uint32_t first_end, first_corner; /* of two linked lists; an end is 2 * edge + 0 or 1 */
    bool is_on_boundary;
    bool is_uneven; /* no dg__stencil_shape describes its stencil */
} star;

typedef struct stars {
    const dg__subdivision_level *level;
    star *of_vertices;
    uint32_t *next_ends, *next_corners, *faces_of_corners;
    /* Working room for uneven stencils. */
    float *edge_weights;
    dg__stencil_term *terms;
} stars;

#define EACH_END(end, all, around)                                                                                     \
    for (uint32_t end = (around)->first_end; (end) != DG__NO_INDEX; (end) = (all)->next_ends[end])
#define EACH_CORNER(corner, all, around)                                                                               \
    for (uint32_t corner = (around)->first_corner; (corner) != DG__NO_INDEX; (corner) = (all)->next_corners[corner])

static float after_levels(float sharpness, uint32_t levels)
{
    return sharpness >= DG__INFINITELY_SHARP ? sharpness : fmaxf(sharpness - (float)levels, 0);
}

static bool is_past_quality(const dg__subdivision_level *level, uint32_t ahead)
{
    return level->how.to_limit && level->depth + ahead >= level->how.quality;
}

/* What is left of a sharpness of the cage, `ahead` levels after this one. */
static float remaining(const dg__subdivision_level *level, float sharpness, uint32_t ahead)
{
    if (sharpness < DG__INFINITELY_SHARP && is_past_quality(level, ahead))
        return 0;
    return after_levels(sharpness, level->depth + ahead);
}

/* That of the cage's edge along which an edge lies. */
static float cage_sharpness(const dg__subdivision_level *level, uint32_t index)
{
    const dg__set_edge *edge = &level->edges.edges[index];
    if (!dg__is_manifold(edge) || level->how.pinning == DG__PIN_ALL)
        return DG__INFINITELY_SHARP;
    size_t side = dg__side_under(edge->corner, level->depth);
    return side != SIZE_MAX ? level->sharpness.of_sides[side] : 0;
}

static float edge_sharpness(const dg__subdivision_level *level, uint32_t index, uint32_t ahead)
{
    float sharpness = cage_sharpness(level, index);
    return sharpness > 0 ? remaining(level, sharpness, ahead) : 0;
}

/* Whether a vertex, or one of its edges, is still semi-sharp at the level of the quality. */
static bool outlasts_quality(const stars *all, uint32_t vertex)
{
    const dg__subdivision_level *level = all->level;
    float most = vertex < level->cage_vertices ? level->sharpness.of_vertices[vertex] : 0;
    EACH_END(end, all, &all->of_vertices[vertex])
    {
        float sharpness = cage_sharpness(level, end / 2);
        most = sharpness < DG__INFINITELY_SHARP ? fmaxf(most, sharpness) : most;
    }
    return most > (float)level->how.quality;
}

static bool stops_early(const dg__subdivision_level *level, const star *around)
{
    return around->faces == 1 && !level->how.has_exact_corners;
}

static float vertex_sharpness(const stars *all, uint32_t vertex, uint32_t ahead)
{
    const dg__subdivision_level *level = all->level;
    const star *around = &all->of_vertices[vertex];
    if (around->edges == 0 || level->how.pinning >= (around->is_on_boundary ? DG__PIN_BOUNDARIES : DG__PIN_ALL) ||
        (stops_early(level, around) && is_past_quality(level, ahead)))
        return DG__INFINITELY_SHARP;
    return vertex < level->cage_vertices ? remaining(level, level->sharpness.of_vertices[vertex], ahead) : 0;
}

static rule rule_of(float sharpness, uint32_t sharp_edges)
{
    return sharpness > 0 || sharp_edges > 2 ? CORNER : sharp_edges == 2 ? CREASE : SMOOTH;
}

/* A vertex's rule at one level and at the next. Where they differ, the two are blended. */
typedef struct transition {
    rule now, next;
    float share; /* of `now` */
    uint32_t sharp_edges;
    bool is_semi_sharp;
} transition;

static transition transition_at(const stars *all, uint32_t vertex, uint32_t ahead)
{
    float own = vertex_sharpness(all, vertex, ahead), fading = own <= 1 ? own : 0;
    uint32_t now = 0, next = 0;
    bool is_semi_sharp = own > 0 && own < DG__INFINITELY_SHARP;
    EACH_END(end, all, &all->of_vertices[vertex])
    {
        float sharpness = edge_sharpness(all->level, end / 2, ahead);
        now += sharpness > 0;
        next += sharpness > 1;
        fading += sharpness <= 1 ? sharpness : 0;
        is_semi_sharp |= sharpness > 0 && sharpness < DG__INFINITELY_SHARP;
    }
    /* Where a full crease ends, Blender keeps a corner in place of the semi-sharp ones that the quality cuts short. */
    if (now == 1 && is_past_quality(all->level, ahead) && outlasts_quality(all, vertex))
        own = DG__INFINITELY_SHARP;
    /* The smooth rule needs a closed fan, which a face that repeats a vertex may not leave. */
    if (now < 2 && all->of_vertices[vertex].edges != all->of_vertices[vertex].faces)
        own = DG__INFINITELY_SHARP;
    transition made = {rule_of(own, now), rule_of(after_levels(own, 1), next), 1, now, is_semi_sharp};
    if (made.now != made.next)
        made.share = fading / (float)(now - next + (own > 0 && own <= 1));
    return made;
}

/* The near ring is the neighbours. The far one is the faces' new points, or for the limit their opposite corners. */
static dg__stencil_shape shape_of(rule kind, uint32_t count, bool is_limit)
{
    float n = (float)count;
    if (kind == CORNER)
        return (dg__stencil_shape){.centre = 1};
    if (kind == CREASE)
        return is_limit ? (dg__stencil_shape){2, 0, 2.0F / 3, 1.0F / 6, 0, 0}
                        : (dg__stencil_shape){2, 0, 0.75F, 0.125F, 0, 0};
    if (is_limit)
        return (dg__stencil_shape){count, count, n / (n + 5), 4 / (n * (n + 5)), 1 / (n * (n + 5)), 0};
    return (dg__stencil_shape){count, count, (n - 2) / n, 1 / (n * n), 1 / (n * n), 0};
}

static uint32_t first_face_point(const dg__subdivision_level *level)
{
    return level->first_point + 2 * level->topology->vertex_count + level->edges.count;
}

static uint32_t near_source(const stars *all, uint32_t end)
{
    return all->level->first_point + all->level->edges.edges[end / 2].ends[1 - end % 2];
}

static uint32_t far_source(const stars *all, uint32_t corner, bool is_limit)
{
    return is_limit ? all->level->first_point + all->level->topology->corners[corner ^ 2]
                    : first_face_point(all->level) + all->faces_of_corners[corner];
}

static void add_even_point(const stars *all, dg__stencil_writer *writer, uint32_t vertex, bool is_limit)
{
    const star *around = &all->of_vertices[vertex];
    rule kind = transition_at(all, vertex, 0).now;
    uint32_t *ring =
        dg__stencils_add(writer, shape_of(kind, around->edges, is_limit), all->level->first_point + vertex);
    if (kind == CORNER)
        return;
    EACH_END(end, all, around)
    {
        if (kind == SMOOTH || edge_sharpness(all->level, end / 2, 0) > 0)
            *ring++ = near_source(all, end);
    }
    if (kind == CREASE)
        return;
    EACH_CORNER(corner, all, around)
    {
        *ring++ = far_source(all, corner, is_limit);
    }
}

/*
 * An uneven stencil is built in `terms`, which has the centre and then the far ring, and in `edge_weights`. This adds
 * `weight` times a vertex's own stencil, `ahead` levels on.
 */
static void weigh_vertex(const stars *all, uint32_t vertex, uint32_t ahead, bool is_limit, float weight)
{
    const star *around = &all->of_vertices[vertex];
    transition change = transition_at(all, vertex, ahead);
    for (int is_next = 0; is_next < 2; is_next++) {
        rule kind = is_next ? change.next : change.now;
        dg__stencil_shape shape = shape_of(kind, around->edges, is_limit);
        float share = weight * (is_next ? 1 - change.share : change.share);
        all->terms[0].weight += share * shape.centre;
        for (uint32_t i = 1; i <= around->faces; i++)
            all->terms[i].weight += share * shape.far;
        EACH_END(end, all, around)
        {
            if (kind == SMOOTH || edge_sharpness(all->level, end / 2, ahead) > (float)is_next)
                all->edge_weights[end / 2] += share * shape.near;
        }
    }
}

/* Turns weights on the ring of quads that is `ahead` + 1 levels on into weights on the ring of the level before. */
static void weigh_parents(const stars *all, uint32_t vertex, uint32_t ahead)
{
    const dg__subdivision_level *level = all->level;
    const star *around = &all->of_vertices[vertex];
    dg__stencil_term *centre = all->terms, *face = centre;
    float of_vertex_point = centre->weight;
    centre->weight = 0;
    EACH_CORNER(corner, all, around)
    {
        const uint32_t edges[] = {level->edges.of_corners[corner], level->edges.of_corners[dg__before_in_quad(corner)]};
        face++;
        for (int i = 0; i < 2; i++)
            face->weight += all->edge_weights[edges[i]] * (1 - fminf(edge_sharpness(level, edges[i], ahead), 1)) / 4;
    }
    EACH_END(end, all, around)
    {
        all->edge_weights[end / 2] *= (1 + fminf(edge_sharpness(level, end / 2, ahead), 1)) / 4;
        centre->weight += all->edge_weights[end / 2];
    }
    weigh_vertex(all, vertex, ahead, false, of_vertex_point);
    face = centre;
    EACH_CORNER(corner, all, around)
    {
        float quarter = (++face)->weight /= 4;
        centre->weight += quarter;
        all->edge_weights[level->edges.of_corners[corner]] += quarter;
        all->edge_weights[level->edges.of_corners[dg__before_in_quad(corner)]] += quarter;
    }
}

/*
 * The limit of an uneven vertex is taken at the level of the quality. Only its own ring bears on it, so the levels in
 * between are folded into one stencil, from the last to the first.
 */
static void add_uneven_point(const stars *all, dg__stencil_writer *writer, uint32_t vertex, bool is_limit)
{
    const dg__subdivision_level *level = all->level;
    const star *around = &all->of_vertices[vertex];
    uint32_t count = 0, kept = 0, ahead = is_limit ? level->how.quality - level->depth : 0;
    all->terms[count++] = (dg__stencil_term){level->first_point + vertex, 0};
    EACH_CORNER(corner, all, around)
    {
        all->terms[count++] = (dg__stencil_term){far_source(all, corner, is_limit), 0};
    }
    weigh_vertex(all, vertex, ahead, is_limit, 1);
    while (ahead > 0)
        weigh_parents(all, vertex, --ahead);
    EACH_END(end, all, around)
    {
        all->terms[count++] = (dg__stencil_term){near_source(all, end), all->edge_weights[end / 2]};
        all->edge_weights[end / 2] = 0;
    }
    for (uint32_t i = 0; i < count; i++)
        if (all->terms[i].weight != 0)
            all->terms[kept++] = all->terms[i];
    dg__stencils_add_terms(writer, all->terms, kept);
}

static bool is_uneven(const stars *all, uint32_t vertex, bool is_limit)
{
    if (is_limit && is_past_quality(all->level, 0))
        return false;
    transition change = transition_at(all, vertex, 0);
    if (!is_limit)
        return change.share < 1;
    bool is_dart = change.now == SMOOTH && change.sharp_edges == 1;
    return change.is_semi_sharp || is_dart ||
           (change.now == CREASE && stops_early(all->level, &all->of_vertices[vertex]));
}

/* Goes backwards, so that each list rises. */
static void link_stars(const stars *all)
{
    const dg__subdivision_level *level = all->level;
    const dg__topology *topology = level->topology;
    for (uint32_t vertex = 0; vertex < topology->vertex_count; vertex++)
        all->of_vertices[vertex] = (star){.first_end = DG__NO_INDEX, .first_corner = DG__NO_INDEX};
    for (uint32_t end = 2 * level->edges.count; end-- > 0;) {
        const dg__set_edge *edge = &level->edges.edges[end / 2];
        star *around = &all->of_vertices[edge->ends[end % 2]];
        around->edges++;
        around->is_on_boundary |= edge->face_count == 1;
        all->next_ends[end] = around->first_end;
        around->first_end = end;
    }
    for (uint32_t face = topology->face_count, corner = topology->corner_count; corner-- > 0;) {
        star *around = &all->of_vertices[topology->corners[corner]];
        face -= corner < topology->face_starts[face];
        all->faces_of_corners[corner] = face;
        around->faces++;
        all->next_corners[corner] = around->first_corner;
        around->first_corner = corner;
    }
}

/* Begins a pass with a point for each vertex. Unless it is the limit, it leaves room for those of the edges. */
static dg_status add_vertex_points(const dg__subdivision_level *level, dg__scratch *scratch, dg__stencil_writer *writer,
                                   bool is_limit)
{
    const dg__topology *topology = level->topology;
    stars all = {.level = level};
    all.of_vertices = dg__scratch_take(scratch, topology->vertex_count, sizeof *all.of_vertices);
    all.next_ends = dg__scratch_take(scratch, level->edges.count, 2 * sizeof *all.next_ends);
    all.next_corners = dg__scratch_take(scratch, topology->corner_count, 2 * sizeof *all.next_corners);
    if (scratch->failed)
        return DG_ENOMEM;
    all.faces_of_corners = all.next_corners + topology->corner_count;
    link_stars(&all);
    uint32_t edge_points = is_limit ? 0 : level->edges.count;
    size_t sources = 4 * (size_t)edge_points, most_terms = 0;
    for (uint32_t vertex = 0; vertex < topology->vertex_count; vertex++) {
        star *around = &all.of_vertices[vertex];
        size_t size = (size_t)1 + around->edges + around->faces;
        around->is_uneven = is_uneven(&all, vertex, is_limit);
        sources += around->is_uneven ? 2 * size : size;
        most_terms = DG__MAX(most_terms, around->is_uneven ? size : 0);
    }
    all.edge_weights = dg__scratch_filled(scratch, level->edges.count, sizeof *all.edge_weights, 0);
    all.terms = dg__scratch_take(scratch, most_terms, sizeof *all.terms);
    DG__TRY(dg__stencils_begin(writer, scratch, is_limit ? 0 : level->first_point + topology->vertex_count,
                               topology->vertex_count + edge_points, sources));
    for (uint32_t vertex = 0; vertex < topology->vertex_count; vertex++)
        (all.of_vertices[vertex].is_uneven ? add_uneven_point : add_even_point)(&all, writer, vertex, is_limit);
    return DG_OK;
}

static void add_edge_points(const dg__subdivision_level *level, dg__stencil_writer *writer)
{
    for (uint32_t i = 0; i < level->edges.count; i++) {
        const dg__set_edge *edge = &level->edges.edges[i];
        float sharpness = fminf(edge_sharpness(level, i, 0), 1), of_end = (1 + sharpness) / 4;
        uint32_t faces = sharpness < 1 ? 2 : 0;
        /* One ring of three is the faster shape. */
        dg__stencil_shape shape = sharpness == 0 ? (dg__stencil_shape){3, 0, of_end, of_end, 0, 0}
                                                 : (dg__stencil_shape){1, faces, of_end, of_end, 0.5F - of_end, 0};
        uint32_t *ring = dg__stencils_add(writer, shape, level->first_point + edge->ends[0]);
        ring[0] = level->first_point + edge->ends[1];
        for (uint32_t side = 0; side < faces; side++)
            ring[1 + side] = first_face_point(level) + edge->faces[side];
    }
}

static void add_face_points(const dg__subdivision_level *level, dg__stencil_writer *writer)
{
    const dg__topology *topology = level->topology;
    for (uint32_t face = 0; face < topology->face_count; face++) {
        const uint32_t *corners = topology->corners + topology->face_starts[face];
        uint32_t size = topology->face_starts[face + 1] - topology->face_starts[face];
        float share = 1 / (float)size;
        uint32_t *ring = dg__stencils_add(writer, (dg__stencil_shape){size - 1, 0, share, share, 0, 0},
                                          level->first_point + corners[0]);
        for (uint32_t i = 1; i < size; i++)
            ring[i - 1] = level->first_point + corners[i];
    }
}

dg_status dg__stencils_refine(const dg__subdivision_level *level, dg__scratch *scratch, dg__stencils **passes)
{
    const dg__topology *topology = level->topology;
    dg__stencil_writer writer;
    DG__TRY(
        dg__stencils_begin(&writer, scratch, first_face_point(level), topology->face_count, topology->corner_count));
    add_face_points(level, &writer);
    DG__TRY(dg__stencils_end(&writer, scratch->heap, passes));
    DG__TRY(add_vertex_points(level, scratch, &writer, false));
    add_edge_points(level, &writer);
    return dg__stencils_end(&writer, scratch->heap, passes);
}

dg_status dg__stencils_limit(const dg__subdivision_level *level, dg__scratch *scratch, dg__stencils **passes)
{
    dg__stencil_writer writer;
    DG__TRY(add_vertex_points(level, scratch, &writer, true));
    return dg__stencils_end(&writer, scratch->heap, passes);
}
