/*
 * Points are inserted with Lawson's flips, in a biased random order (Amenta, Choi and Rote). Then the outlines' edges
 * are forced in by flipping those that they cross, as in Sloan's "A fast algorithm for generating constrained Delaunay
 * triangulations".
 */
#include "geometry/delaunay.h"

#include "geometry/slots.h"
#include "geometry/sort_keys.h"

enum { GRID_BITS = 26, STEPS_A_VERTEX = 64 };

typedef dg__delaunay_vertex vertex;

typedef struct segment {
    uint32_t from, to;
    int32_t winding;
} segment;

typedef struct job {
    dg__delaunay *mesh;
    const dg__context *context;
    segment *pending, *crossed; /* those yet to be forced in, and the edges in the way of one */
    uint32_t *suspects;         /* half-edges that may not be Delaunay */
    uint32_t pending_count, crossed_count, suspect_count;
    uint64_t crossings;
    double nearest; /* in cells: closer points merge */
} job;

/* Above 0 if `c` lies to the left of the line from `a` to `b`. */
static int64_t side_of(vertex a, vertex b, vertex c)
{
    return (int64_t)(b.x - a.x) * (c.y - a.y) - (int64_t)(b.y - a.y) * (c.x - a.x);
}

/* False where rounding leaves it in doubt, so that flips cannot go round in a circle. */
static bool is_in_circle(const vertex corners[3], vertex point)
{
    double sum = 0, size = 0;
    for (int i = 0; i < 3; i++) {
        double x = corners[i].x - point.x, y = corners[i].y - point.y;
        double term = (x * x + y * y) * (double)side_of(point, corners[(i + 1) % 3], corners[(i + 2) % 3]);
        sum += term;
        size += fabs(term);
    }
    return sum > 1e-14 * size;
}

static uint32_t previous(uint32_t edge)
{
    return dg__next_half_edge(dg__next_half_edge(edge));
}

static uint32_t end_of(const job *work, uint32_t edge)
{
    return work->mesh->edges[dg__next_half_edge(edge)].from;
}

static vertex start_place(const job *work, uint32_t edge)
{
    return work->mesh->vertices[work->mesh->edges[edge].from];
}

static dg_status take_step(const job *work)
{
    return ++work->mesh->steps > (uint64_t)STEPS_A_VERTEX * work->context->limit ? DG_ELIMIT : DG_OK;
}

static void put_edge(const job *work, uint32_t place, dg__half_edge edge)
{
    work->mesh->edges[place] = edge;
    work->mesh->vertices[edge.from].edge = place;
    if (edge.twin != DG__NO_INDEX)
        work->mesh->edges[edge.twin].twin = place;
}

/* Replaces a diagonal of a quadrilateral with the other, which then starts at `previous(edge)`. */
static void flip(const job *work, uint32_t edge)
{
    dg__half_edge *edges = work->mesh->edges;
    uint32_t twin = edges[edge].twin, before = previous(edge), twin_before = previous(twin);
    const dg__half_edge near = edges[before], far = edges[twin_before];
    put_edge(work, edge, far);
    put_edge(work, twin, near);
    edges[before] = (dg__half_edge){.from = near.from, .twin = twin_before};
    edges[twin_before] = (dg__half_edge){.from = far.from, .twin = before};
    work->mesh->vertices[end_of(work, edge)].edge = dg__next_half_edge(edge);
    work->mesh->vertices[end_of(work, twin)].edge = dg__next_half_edge(twin);
}

static dg_status suspect(job *work, uint32_t edge)
{
    DG__TRY(DG__BUFFER_RESERVE(work->context->heap, work->suspects, work->suspect_count + 1));
    work->suspects[work->suspect_count++] = edge;
    return DG_OK;
}

static dg_status flip_and_suspect(job *work, uint32_t edge)
{
    const uint32_t sides[] = {edge, work->mesh->edges[edge].twin};
    flip(work, edge);
    for (int i = 0; i < 2; i++) {
        DG__TRY(suspect(work, sides[i]));
        DG__TRY(suspect(work, dg__next_half_edge(sides[i])));
    }
    return take_step(work);
}

static dg_status make_delaunay(job *work)
{
    while (work->suspect_count != 0) {
        uint32_t edge = work->suspects[--work->suspect_count], twin = work->mesh->edges[edge].twin;
        if (twin == DG__NO_INDEX || work->mesh->edges[edge].is_fixed)
            continue;
        const vertex corners[] = {start_place(work, edge), start_place(work, twin), start_place(work, previous(edge))};
        if (is_in_circle(corners, start_place(work, previous(twin))))
            DG__TRY(flip_and_suspect(work, edge));
    }
    return DG_OK;
}

static dg_status require(job *work, segment wanted)
{
    DG__TRY(DG__BUFFER_RESERVE(work->context->heap, work->pending, work->pending_count + 1));
    work->pending[work->pending_count++] = wanted;
    return DG_OK;
}

static dg_status require_through(job *work, segment wanted, uint32_t middle)
{
    DG__TRY(require(work, (segment){wanted.from, middle, wanted.winding}));
    return require(work, (segment){middle, wanted.to, wanted.winding});
}

static segment unfix(const job *work, uint32_t edge)
{
    dg__half_edge *own = &work->mesh->edges[edge], *twin = &work->mesh->edges[own->twin];
    segment was = {own->from, twin->from, own->winding};
    own->is_fixed = twin->is_fixed = false;
    own->winding = twin->winding = 0;
    return was;
}

/* Walks from the triangle of `*edge` to the one that has the point. The side tried first varies, to avoid cycles. */
static dg_status locate(const job *work, vertex point, uint32_t *edge)
{
    for (uint64_t step = 0, tried = 0; tried < 3;) {
        if (side_of(start_place(work, *edge), start_place(work, dg__next_half_edge(*edge)), point) >= 0) {
            *edge = dg__next_half_edge(*edge);
            tried++;
            continue;
        }
        DG__TRY(take_step(work));
        *edge = work->mesh->edges[*edge].twin / 3 * 3 + (uint32_t)(dg__hash_number(++step) % 3);
        tried = 0;
    }
    return DG_OK;
}

/* Makes three triangles of one. Each starts with one of its old sides, at the places in `sides`. */
static dg_status split_triangle(job *work, uint32_t first, vertex point, uint32_t sides[3])
{
    dg__delaunay *mesh = work->mesh;
    if (mesh->vertex_count >= DG__MIN(work->context->limit, UINT32_MAX / 8) + DG__OUTER_VERTICES)
        return DG_ELIMIT;
    DG__TRY(DG__BUFFER_RESERVE(work->context->heap, mesh->vertices, mesh->vertex_count + 1));
    DG__TRY(DG__BUFFER_RESERVE(work->context->heap, mesh->edges, mesh->edge_count + 6));
    const dg__half_edge old[] = {mesh->edges[first], mesh->edges[first + 1], mesh->edges[first + 2]};
    memcpy(sides, (const uint32_t[]){first, mesh->edge_count, mesh->edge_count + 3}, sizeof(uint32_t[3]));
    mesh->edge_count += 6;
    point.edge = first + 2;
    for (int i = 0; i < 3; i++) {
        put_edge(work, sides[i], old[i]);
        mesh->edges[sides[i] + 1] = (dg__half_edge){.from = old[(i + 1) % 3].from, .twin = sides[(i + 1) % 3] + 2};
        mesh->edges[sides[i] + 2] = (dg__half_edge){.from = mesh->vertex_count, .twin = sides[(i + 2) % 3] + 1};
    }
    mesh->vertices[mesh->vertex_count++] = point;
    return DG_OK;
}

/* `*made` comes in as a vertex nearby. */
static dg_status insert(job *work, vertex point, uint32_t *made)
{
    uint32_t edge = work->mesh->vertices[*made].edge, sides[3];
    DG__TRY(locate(work, point, &edge));
    for (int i = 0; i < 3; i++, edge = dg__next_half_edge(edge)) {
        *made = work->mesh->edges[edge].from;
        vertex corner = start_place(work, edge);
        if (*made >= DG__OUTER_VERTICES && hypot(corner.x - point.x, corner.y - point.y) <= work->nearest)
            return DG_OK;
    }
    *made = work->mesh->vertex_count;
    DG__TRY(split_triangle(work, edge / 3 * 3, point, sides));
    for (int i = 0; i < 3; i++) {
        bool is_on_side = side_of(start_place(work, sides[i]), start_place(work, sides[i] + 1), point) == 0;
        if (is_on_side && work->mesh->edges[sides[i]].is_fixed)
            DG__TRY(require_through(work, unfix(work, sides[i]), *made));
        DG__TRY(is_on_side ? flip_and_suspect(work, sides[i]) : suspect(work, sides[i]));
    }
    return make_delaunay(work);
}

/* Both segments are rerouted through a vertex where they cross. */
static dg_status cross_fixed(job *work, segment wanted, uint32_t edge)
{
    /* A crossing that merges with a vertex nearby bends both, so in a tangle they might keep crossing anew. */
    if (++work->crossings > (uint64_t)STEPS_A_VERTEX * work->mesh->vertex_count)
        return DG_ELIMIT;
    const segment other = unfix(work, edge);
    const vertex *all = work->mesh->vertices, a = all[wanted.from], b = all[wanted.to];
    double before = (double)side_of(all[other.from], all[other.to], a);
    double t = before / (before - (double)side_of(all[other.from], all[other.to], b));
    uint32_t middle = other.from;
    DG__TRY(insert(work, (vertex){a.x + (int32_t)lround(t * (b.x - a.x)), a.y + (int32_t)lround(t * (b.y - a.y)), 0},
                   &middle));
    DG__TRY(require_through(work, other, middle));
    return require_through(work, wanted, middle);
}

/* Finds the half-edge from a vertex that leads along the way to another, or else is the last to the right of it. */
static dg_status find_way(const job *work, segment way, uint32_t *edge)
{
    const vertex from = work->mesh->vertices[way.from], to = work->mesh->vertices[way.to];
    for (*edge = from.edge;; *edge = dg__turn_half_edge(work->mesh, *edge)) {
        if (side_of(from, start_place(work, dg__next_half_edge(*edge)), to) >= 0 &&
            side_of(from, start_place(work, previous(*edge)), to) < 0)
            return DG_OK;
        DG__TRY(take_step(work));
    }
}

static bool are_opposite(int64_t a, int64_t b)
{
    return (a < 0 && b > 0) || (a > 0 && b < 0);
}

/* An edge that is not the diagonal of a convex quadrilateral waits for its next turn. */
static dg_status flip_crossed(job *work, segment wanted)
{
    const vertex *all = work->mesh->vertices, from = all[wanted.from], to = all[wanted.to];
    while (work->crossed_count != 0) {
        uint32_t kept = 0, edge;
        for (uint32_t i = 0; i < work->crossed_count; i++) {
            segment each = work->crossed[i];
            DG__TRY(take_step(work));
            /* The edges of an outer vertex do not close round it, so the search starts from the other end. */
            DG__TRY(find_way(work, (segment){DG__MAX(each.from, each.to), DG__MIN(each.from, each.to), 0}, &edge));
            uint32_t near = work->mesh->edges[previous(edge)].from;
            uint32_t far = work->mesh->edges[previous(work->mesh->edges[edge].twin)].from;
            if (are_opposite(side_of(all[near], all[far], all[each.from]),
                             side_of(all[near], all[far], all[each.to]))) {
                flip(work, edge);
                each = (segment){near, far, 0};
            }
            if (are_opposite(side_of(from, to, all[each.from]), side_of(from, to, all[each.to])))
                work->crossed[kept++] = each;
        }
        work->crossed_count = kept;
    }
    return DG_OK;
}

static dg_status force(job *work, segment wanted)
{
    const vertex from = work->mesh->vertices[wanted.from], to = work->mesh->vertices[wanted.to];
    dg__half_edge *edges = work->mesh->edges;
    uint32_t edge;
    DG__TRY(find_way(work, wanted, &edge));
    uint32_t reached = end_of(work, edge);
    work->crossed_count = 0;
    for (edge = dg__next_half_edge(edge); side_of(from, to, work->mesh->vertices[reached]) != 0;) {
        if (edges[edge].is_fixed)
            return cross_fixed(work, wanted, edge);
        DG__TRY(take_step(work));
        DG__TRY(DG__BUFFER_RESERVE(work->context->heap, work->crossed, work->crossed_count + 1));
        work->crossed[work->crossed_count++] = (segment){edges[edge].from, end_of(work, edge), 0};
        edge = previous(edges[edge].twin);
        reached = edges[edge].from;
        edge = side_of(from, to, work->mesh->vertices[reached]) > 0 ? previous(edge) : edge;
    }
    DG__TRY(flip_crossed(work, wanted));
    DG__TRY(find_way(work, wanted, &edge));
    edges[edge].is_fixed = edges[edges[edge].twin].is_fixed = true;
    edges[edges[edge].twin].winding = -(edges[edge].winding += wanted.winding);
    return require(work, (segment){reached, wanted.to, wanted.winding});
}

static dg_status start(job *work, const dg_vec3 *points, uint32_t count)
{
    const int32_t far = 1 << (GRID_BITS + 2);
    const double merging = 1e-5; /* as in Blender */
    dg__delaunay *mesh = work->mesh;
    dg_bounds bounds = dg__bounds_of_points(points, count);
    double size = fmax((double)bounds.max.x - bounds.min.x, (double)bounds.max.y - bounds.min.y);
    int exponent;
    (void)frexp(size, &exponent);
    mesh->cell = ldexp(1, exponent - GRID_BITS);
    mesh->origin[0] = bounds.min.x;
    mesh->origin[1] = bounds.min.y;
    work->nearest = fmax(merging / mesh->cell, 2);
    DG__TRY(DG__BUFFER_RESERVE(work->context->heap, mesh->vertices, DG__OUTER_VERTICES));
    DG__TRY(DG__BUFFER_RESERVE(work->context->heap, mesh->edges, DG__OUTER_VERTICES));
    mesh->vertex_count = mesh->edge_count = DG__OUTER_VERTICES;
    for (uint32_t i = 0; i < DG__OUTER_VERTICES; i++) {
        mesh->vertices[i] = (vertex){i == 1 ? 2 * far : -far, i == 2 ? 2 * far : -far, i};
        mesh->edges[i] = (dg__half_edge){.from = i, .twin = DG__NO_INDEX};
    }
    return DG_OK;
}

static vertex on_grid(const dg__delaunay *mesh, dg_vec3 point)
{
    return (vertex){(int32_t)lround((point.x - mesh->origin[0]) / mesh->cell),
                    (int32_t)lround((point.y - mesh->origin[1]) / mesh->cell), 0};
}

/* Rounds of random points, each twice the size of the one before, and along a Z curve within each. */
static uint64_t key_of(vertex point, uint32_t index)
{
    enum { BITS = 13, ROUNDS = 31 };
    uint64_t key = ROUNDS - (uint64_t)__builtin_ctz((uint32_t)(dg__hash_number(index) >> 16) | 1U << ROUNDS);
    for (int bit = GRID_BITS; bit > GRID_BITS - BITS; bit--)
        key = key << 2 | (uint64_t)((point.x >> bit & 1) << 1 | (point.y >> bit & 1));
    return key << 32 | index;
}

static dg_status build(job *work, uint64_t *keys, const dg_vec3 *points, const uint32_t *starts, uint32_t count,
                       uint32_t *vertices)
{
    uint32_t total = starts[count], last = 0;
    DG__TRY(start(work, points, total));
    for (uint32_t i = 0; i < total; i++)
        keys[i] = key_of(on_grid(work->mesh, points[i]), i);
    dg__sort_keys(keys, total);
    for (uint32_t i = 0; i < total; i++) {
        DG__TRY(insert(work, on_grid(work->mesh, points[(uint32_t)keys[i]]), &last));
        vertices[(uint32_t)keys[i]] = last;
    }
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t at = starts[i]; at < starts[i + 1]; at++)
            DG__TRY(require(work, (segment){vertices[at], vertices[at + 1 < starts[i + 1] ? at + 1 : starts[i]], 1}));
    while (work->pending_count != 0) {
        segment wanted = work->pending[--work->pending_count];
        DG__TRY(take_step(work));
        if (wanted.from != wanted.to)
            DG__TRY(force(work, wanted));
    }
    for (uint32_t edge = 0; edge < work->mesh->edge_count; edge++)
        DG__TRY(suspect(work, edge));
    return make_delaunay(work);
}

dg_status dg__delaunay_build(const dg__context *context, dg__delaunay *self, const dg_vec3 *points,
                             const uint32_t *starts, uint32_t count, uint32_t *vertices)
{
    job work = {.mesh = self, .context = context};
    uint64_t *keys = dg__buffer_new(context->heap, starts[count] * sizeof *keys);
    dg_status status = keys != NULL ? build(&work, keys, points, starts, count, vertices) : DG_ENOMEM;
    dg__buffer_release(keys);
    dg__buffer_release(work.pending);
    dg__buffer_release(work.crossed);
    dg__buffer_release(work.suspects);
    return status;
}

void dg__delaunay_release(dg__delaunay *self)
{
    dg__buffer_release(self->vertices);
    dg__buffer_release(self->edges);
}
