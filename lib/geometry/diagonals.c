#include "geometry/diagonals.h"

#include "geometry/edge_set.h"
#include "geometry/normals.h"

/* The inradius, but for a constant factor. It is negative if the triangle faces away from `up`, which is its plane's.
 */
static float roundness(dg_vec3 a, dg_vec3 b, dg_vec3 c, dg_vec3 up)
{
    dg_vec3 ab = dg__subtract(b, a), ac = dg__subtract(c, a);
    return dg__dot(dg__cross(ab, ac), up) / (dg__length(ab) + dg__length(ac) + dg__length(dg__subtract(c, b)));
}

/* Flattens a quad along `up`, and gives the roundness of the triangle that starts at each corner. */
static void measure_halves(dg_vec3 at[4], dg_vec3 up, float each[4])
{
    for (int i = 0; i < 4; i++)
        at[i] = dg__subtract(at[i], dg__scale(up, dg__dot(at[i], up)));
    for (int i = 0; i < 4; i++)
        each[i] = roundness(at[i], at[(i + 1) % 4], at[(i + 2) % 4], up);
}

/* Takes the diagonal that gives the rounder triangles, as seen along the quad's normal, unless it folds the quad. */
static bool is_odd_diagonal_rounder(dg_vec3 at[4])
{
    dg_vec3 up = dg__direction_of(dg__cross(dg__subtract(at[2], at[0]), dg__subtract(at[3], at[1])));
    float each[4];
    measure_halves(at, up, each);
    if (each[0] <= 0 || each[2] <= 0)
        return true;
    return each[1] > 0 && each[3] > 0 && each[1] + each[3] > each[0] + each[2];
}

/* Which of a quad's first two corners its diagonal starts at. */
static uint32_t diagonal_of(const dg__mesh *mesh, uint32_t first, dg__quad_method method)
{
    if (method == DG__FIRST_DIAGONAL || method == DG__SECOND_DIAGONAL)
        return method == DG__SECOND_DIAGONAL;
    dg_vec3 at[4];
    for (int i = 0; i < 4; i++)
        at[i] = mesh->positions[mesh->topology->corners[first + i]];
    if (method == DG__ROUNDEST_TRIANGLES)
        return is_odd_diagonal_rounder(at);
    dg_vec3 even = dg__subtract(at[0], at[2]), odd = dg__subtract(at[1], at[3]);
    return method == DG__SHORTEST_DIAGONAL ? dg__dot(odd, odd) <= dg__dot(even, even)
                                           : dg__dot(odd, odd) >= dg__dot(even, even);
}

void dg__cut_quads(const dg__mesh *mesh, dg__quad_method method, const uint8_t cuts[2][6], uint32_t *triangles)
{
    const dg__topology *topology = mesh->topology;
    for (uint32_t face = 0; face < topology->face_count; face++) {
        uint32_t first = topology->face_starts[face];
        if (topology->face_starts[face + 1] - first != 4)
            continue;
        const uint8_t *cut = cuts[diagonal_of(mesh, first, method)];
        for (size_t i = 0; i < 6; i++)
            triangles[3 * (size_t)dg__first_triangle(topology, face) + i] = first + cut[i];
    }
}

/* One of the three edges of a triangle in a face. */
typedef struct half_edge {
    uint32_t corner;     /* where it starts */
    uint32_t next, twin; /* the twin is DG__NO_INDEX on the face's outline */
    float gain;          /* in roundness, if it is flipped */
} half_edge;

typedef struct flipper {
    const dg__mesh *mesh;
    dg_vec3 up;
    half_edge *edges;
    size_t count;
    uint32_t *winners; /* a tournament tree over the gains: the best is at 1, and the leaves start at `count` */
} flipper;

static float gain_of(const flipper *f, uint32_t edge)
{
    const half_edge *all = f->edges, *own = &all[edge];
    if (own->twin == DG__NO_INDEX || own->twin < edge)
        return 0;
    const uint32_t quad[4] = {own->twin, all[own->next].next, edge, all[all[own->twin].next].next};
    dg_vec3 at[4];
    float each[4];
    for (int i = 0; i < 4; i++)
        at[i] = f->mesh->positions[f->mesh->topology->corners[all[quad[i]].corner]];
    measure_halves(at, f->up, each);
    float now = each[0] + each[2], flipped = each[1] + each[3];
    /* The margin keeps rounding from flipping a diagonal to and fro. */
    return each[1] > 0 && each[3] > 0 && flipped > now + 1e-6F * fabsf(now) ? flipped - now : 0;
}

static void play_off(flipper *f, size_t place)
{
    uint32_t a = f->winners[2 * place], b = f->winners[2 * place + 1];
    f->winners[place] = f->edges[b].gain > f->edges[a].gain ? b : a;
}

static void update_gain(flipper *f, uint32_t edge)
{
    edge = DG__MIN(edge, f->edges[edge].twin);
    f->edges[edge].gain = gain_of(f, edge);
    for (size_t place = (f->count + edge) / 2; place > 0; place /= 2)
        play_off(f, place);
}

/* Each half of the diagonal comes to start at the apex of the other's triangle. */
static void flip(flipper *f, uint32_t edge)
{
    half_edge *all = f->edges;
    uint32_t twin = all[edge].twin;
    const uint32_t sides[2][3] = {{edge, all[edge].next, all[all[edge].next].next},
                                  {twin, all[twin].next, all[all[twin].next].next}};
    for (int i = 0; i < 2; i++) {
        const uint32_t *own = sides[i], *other = sides[1 - i];
        all[own[0]].corner = all[other[2]].corner;
        all[own[0]].next = own[2];
        all[own[2]].next = other[1];
        all[other[1]].next = own[0];
    }
    for (int i = 0; i < 6; i++)
        update_gain(f, sides[i / 3][i % 3]);
}

static dg_status link_half_edges(dg__scratch *scratch, flipper *f, const uint32_t *triangles)
{
    uint32_t count = (uint32_t)f->count, *starts = dg__scratch_take(scratch, count / 3 + 1, sizeof *starts);
    dg__edge_set set;
    f->edges = dg__scratch_take(scratch, count, sizeof *f->edges);
    f->winners = dg__scratch_take(scratch, count, 2 * sizeof *f->winners);
    if (scratch->failed)
        return DG_ENOMEM;
    for (uint32_t i = 0; i <= count / 3; i++)
        starts[i] = 3 * i;
    const dg__topology cut = {
        .face_count = count / 3, .corner_count = count, .face_starts = starts, .corners = triangles};
    DG__TRY(dg__edge_set_build(&set, scratch, &cut, 0));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t first = set.edges[set.of_corners[i]].corner;
        f->edges[i] = (half_edge){triangles[i], i - i % 3 + (i + 1) % 3, first != i ? first : DG__NO_INDEX, 0};
        if (first != i)
            f->edges[first].twin = i;
    }
    return DG_OK;
}

static dg_status round_off_face(dg__scratch *scratch, flipper *f, uint32_t *triangles)
{
    /* Some outlines take a number of flips that grows with the square of their size. */
    enum { MOST_FLIPS_PER_EDGE = 32 };
    DG__TRY(link_half_edges(scratch, f, triangles));
    for (uint32_t i = 0; i < f->count; i++) {
        f->edges[i].gain = gain_of(f, i);
        f->winners[f->count + i] = i;
    }
    for (size_t place = f->count - 1; place > 0; place--)
        play_off(f, place);
    for (size_t flips = 0; flips < MOST_FLIPS_PER_EDGE * f->count && f->edges[f->winners[1]].gain > 0; flips++)
        flip(f, f->winners[1]);
    for (uint32_t first = 0; first < f->count; first++)
        for (half_edge *at = &f->edges[first]; at->corner != DG__NO_INDEX; at = &f->edges[at->next]) {
            *triangles++ = at->corner;
            at->corner = DG__NO_INDEX;
        }
    return DG_OK;
}

dg_status dg__round_off_triangles(dg__heap *heap, const dg__mesh *mesh, uint32_t *triangles)
{
    const dg__topology *topology = mesh->topology;
    for (uint32_t face = 0; face < topology->face_count; face++) {
        size_t first = dg__first_triangle(topology, face), count = dg__first_triangle(topology, face + 1) - first;
        if (count < 3)
            continue;
        dg__scratch scratch = {.heap = heap};
        flipper f = {mesh, dg__face_normal(mesh, face), .count = 3 * count};
        DG__TRY(dg__scratch_end(&scratch, round_off_face(&scratch, &f, triangles + 3 * first)));
    }
    return DG_OK;
}
