#include "geometry/profile_order.h"

#include "geometry/origins.h"
#include "geometry/slots.h"

/* An "end" is an index into dg__edges.ends, so `end ^ 1` is the other end of the same edge. */
typedef struct profile {
    const dg_vec3 *positions;
    const uint32_t *vertices; /* of ends */
    dg__origins ends;         /* of vertices */
    const dg_matrix *space;
    int axis;
    bool *is_seen, *reversals;
    uint32_t *chain, length; /* the edges of the chain at hand */
    uint32_t farthest;
    float reach; /* the square of that vertex's distance from the axis */
} profile;

static uint32_t valence(const profile *p, uint32_t vertex)
{
    return p->ends.starts[vertex + 1] - p->ends.starts[vertex];
}

static uint32_t end_at(const profile *p, uint32_t vertex, uint32_t index)
{
    return p->ends.sources[p->ends.starts[vertex] + index];
}

static void visit(profile *p, uint32_t vertex)
{
    dg_vec3 spoke = dg__transform_point(p->space, p->positions[vertex]);
    spoke = dg__subtract(spoke, dg__multiply(spoke, dg__column(&dg__identity, p->axis)));
    p->is_seen[vertex] = true;
    if (p->farthest == DG__NO_INDEX || dg__dot(spoke, spoke) >= p->reach) {
        p->reach = dg__dot(spoke, spoke);
        p->farthest = vertex;
    }
}

/* Follows the chain from one of a vertex's edges, and points the edges along or against the walk. Says if it closed. */
static bool walk(profile *p, uint32_t start, uint32_t side)
{
    for (uint32_t end = end_at(p, start, side);;) {
        uint32_t next = p->vertices[end ^ 1];
        p->chain[p->length++] = end / 2;
        p->reversals[end / 2] = end % 2 != side;
        if (next == start || valence(p, next) > 2)
            return next == start;
        visit(p, next);
        if (valence(p, next) == 1)
            return false;
        end = end_at(p, next, end_at(p, next, 0) == (end ^ 1));
    }
}

/* The cosine between the axis and the edge that leaves from an end. */
static float rise(const profile *p, uint32_t end)
{
    dg_vec3 along = dg__subtract(p->positions[p->vertices[end ^ 1]], p->positions[p->vertices[end]]);
    return dg__component(dg__normalize(dg__transform_direction(p->space, along)), p->axis);
}

/* Whether the chain should arrive at a vertex by its first edge. At a tip, the edge that lies outside decides. */
static bool arrives_by_first(const profile *p, uint32_t vertex)
{
    float first = rise(p, end_at(p, vertex, 0));
    if (valence(p, vertex) == 1)
        return first >= 0;
    float second = rise(p, end_at(p, vertex, 1));
    return first * second < 0 ? first > second : first < second;
}

static void order_chain(profile *p, uint32_t start, bool runs_up)
{
    p->length = 0;
    p->farthest = DG__NO_INDEX;
    visit(p, start);
    if (valence(p, start) == 1 || !walk(p, start, 1))
        (void)walk(p, start, 0);
    uint32_t end = end_at(p, p->farthest, 0);
    bool arrives = p->reversals[end / 2] != end % 2;
    if (arrives == (arrives_by_first(p, p->farthest) != runs_up))
        return;
    for (uint32_t i = 0; i < p->length; i++)
        p->reversals[p->chain[i]] = !p->reversals[p->chain[i]];
}

dg_status dg__order_profile(dg__heap *heap, const dg__mesh *mesh, const dg_matrix *space, int axis, bool runs_up,
                            bool *reversals)
{
    uint32_t count = mesh->topology->vertex_count;
    const dg__edges *edges;
    DG__TRY(dg__edges_of(heap, mesh->topology, &edges));
    dg__scratch scratch = {.heap = heap};
    profile p = {mesh->positions, edges->ends, .space = space, .axis = axis, .reversals = reversals};
    p.is_seen = dg__scratch_filled(&scratch, count, sizeof *p.is_seen, 0);
    p.chain = dg__scratch_take(&scratch, edges->count, sizeof *p.chain);
    if (dg__origins_of_pairs(&scratch, edges->ends, NULL, 2 * (size_t)edges->count, count, &p.ends) != DG_OK ||
        scratch.failed)
        return dg__scratch_end(&scratch, DG_ENOMEM);
    for (uint32_t vertex = 0; vertex < count; vertex++)
        if (!p.is_seen[vertex] && (valence(&p, vertex) == 1 || valence(&p, vertex) == 2))
            order_chain(&p, vertex, runs_up);
    return dg__scratch_end(&scratch, DG_OK);
}
