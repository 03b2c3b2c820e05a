/*
 * CORRECTIVE_SMOOTH, or Delta Mush (Mancewicz and others, 2014): smooths the mesh, and then puts back the detail that
 * the same smoothing takes from its rest shape. The detail is kept in a frame at each corner, so it turns with the
 * mesh.
 */
#include "geometry/edges.h"
#include "geometry/normals.h"
#include "geometry/origins.h"
#include "geometry/slots.h"
#include "types/modifiers/deferrable.h"
#include "types/modifiers/deform.h"

enum { SIMPLE, LENGTH_WEIGHTED };
enum { GRAIN = 2048 };

typedef struct settings {
    int32_t smooth_type, iterations;
    float factor, scale;
    bool use_only_smooth, use_pin_boundary;
} settings;

static const settings defaults = {.iterations = 5, .factor = 0.5F, .scale = 1};

static const dg_property_info properties[] = {
    DG__PROPERTY(settings, factor, DG_FLOAT),
    DG__PROPERTY(settings, iterations, DG_INT, .max = INT16_MAX),
    DG__PROPERTY(settings, scale, DG_FLOAT),
    DG__PROPERTY(settings, smooth_type, DG_ENUM, .options = DG__OPTIONS("SIMPLE", "LENGTH_WEIGHTED")),
    DG__PROPERTY(settings, use_only_smooth, DG_BOOL),
    DG__PROPERTY(settings, use_pin_boundary, DG_BOOL),
    {0},
};

/* The modifier's cache. Each pointer is a buffer that it holds. */
typedef struct mush {
    /* These hold while the topology does. */
    const dg__topology *topology;
    const uint32_t *neighbour_starts, *neighbours;
    const uint32_t *corner_starts, *flanks; /* the vertices before and after each of a vertex's corners */
    const bool *is_on_boundary;
    /* The detail for each of `flanks`' corners, or NULL; and what it was measured with. */
    const dg_vec3 *deltas, *rest;
    const float *factors;
    int32_t smooth_type, iterations;
} mush;

static void finish_mush(void *data)
{
    const mush *held = data;
    const void *buffers[] = {held->topology, held->neighbour_starts, held->neighbours, held->corner_starts,
                             held->flanks,   held->is_on_boundary,   held->deltas,     held->rest,
                             held->factors};
    for (uint32_t i = 0; i < DG__LENGTH(buffers); i++)
        dg__buffer_release(buffers[i]);
}

static dg_status link_vertices(dg__scratch *scratch, const dg__topology *topology, mush *made)
{
    const dg__edges *edges;
    dg__origins ends, corners;
    uint32_t count = topology->vertex_count;
    DG__TRY(dg__edges_of(scratch->heap, topology, &edges));
    DG__TRY(dg__origins_of_pairs(scratch, edges->ends, NULL, 2 * (size_t)edges->count, count, &ends));
    DG__TRY(dg__origins_of_pairs(scratch, topology->corners, NULL, topology->corner_count, count, &corners));
    uint32_t *places = dg__scratch_take(scratch, topology->corner_count, sizeof *places);
    uint32_t *flanks = dg__scratch_take(scratch, topology->corner_count, 2 * sizeof *flanks);
    uint32_t *face_counts = dg__scratch_filled(scratch, edges->count, sizeof *face_counts, 0);
    bool *is_on_boundary = dg__scratch_filled(scratch, count, sizeof *is_on_boundary, 0);
    if (scratch->failed)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < topology->corner_count; i++) {
        places[corners.sources[i]] = i;
        if (edges->of_corners[i] != DG__NO_INDEX)
            face_counts[edges->of_corners[i]]++;
    }
    for (uint32_t face = 0; face < topology->face_count; face++) {
        uint32_t end = topology->face_starts[face + 1];
        for (uint32_t corner = topology->face_starts[face], before = end - 1; corner < end; before = corner++) {
            flanks[2 * (size_t)places[corner]] = topology->corners[before];
            flanks[2 * (size_t)places[before] + 1] = topology->corners[corner];
        }
    }
    for (size_t i = 0; i < 2 * (size_t)edges->count; i++) {
        is_on_boundary[edges->ends[i]] |= face_counts[i / 2] == 1;
        ((uint32_t *)ends.sources)[i] = edges->ends[ends.sources[i] ^ 1];
    }
    *made = (mush){dg__buffer_retain(topology),     dg__buffer_retain(ends.starts),
                   dg__buffer_retain(ends.sources), dg__buffer_retain(corners.starts),
                   dg__buffer_retain(flanks),       .is_on_boundary = dg__buffer_retain(is_on_boundary)};
    return DG_OK;
}

static dg_status update_links(dg__modifier_run *run)
{
    const dg__topology *topology = run->input.mesh->topology;
    if (*run->cache != NULL && ((const mush *)*run->cache)->topology == topology)
        return DG_OK;
    dg__buffer_release(*run->cache);
    *run->cache = dg__buffer_new_record(run->context.heap, sizeof(mush), finish_mush);
    return *run->cache != NULL ? link_vertices(&run->scratch, topology, *run->cache) : DG_ENOMEM;
}

typedef struct job {
    const settings *self;
    const mush *cache;
    const float *factors; /* by vertex: the modifier's, under its mask and pins */
    const dg_vec3 *from, *rest;
    dg_vec3 *to;
} job;

static void smooth_vertices(void *user, uint32_t begin, uint32_t end)
{
    const job work = *(const job *)user;
    const uint32_t *starts = work.cache->neighbour_starts, *neighbours = work.cache->neighbours;
    bool by_length = work.self->smooth_type == LENGTH_WEIGHTED;
    for (uint32_t vertex = begin; vertex < end; vertex++) {
        dg_vec3 own = work.from[vertex], pull = {0, 0, 0};
        float lengths = 0, count = (float)(starts[vertex + 1] - starts[vertex]);
        for (uint32_t i = starts[vertex]; i < starts[vertex + 1]; i++) {
            dg_vec3 edge = dg__subtract(work.from[neighbours[i]], own);
            float length = by_length ? dg__length(edge) : 1;
            pull = dg__add(pull, dg__scale(edge, length));
            lengths += length;
        }
        float divisor = by_length ? lengths * count / 2 : count;
        work.to[vertex] =
            divisor > 5 * FLT_EPSILON ? dg__add(own, dg__scale(pull, work.factors[vertex] / divisor)) : own;
    }
}

/* Leaves the smoothed positions in `work->from`. `room` holds two sets of them. */
static void smooth(dg_call *call, job *work, dg_vec3 *room)
{
    uint32_t count = dg_call_input(call)->vertex_count;
    for (int32_t i = 0; i < work->self->iterations; i++, work->from = work->to) {
        work->to = room + (size_t)(i % 2) * count;
        dg_call_parallel(call, count, GRAIN, smooth_vertices, work);
    }
}

/* An orthonormal frame at a corner. Gives the angle by which the face's outline turns there, or 0 if it has no frame.
 */
static float frame_at(const job *work, uint32_t vertex, size_t corner, dg_vec3 axes[3])
{
    const uint32_t *flanks = work->cache->flanks + 2 * corner;
    dg_vec3 in = dg__direction_of(dg__subtract(work->from[vertex], work->from[flanks[0]]));
    dg_vec3 out = dg__direction_of(dg__subtract(work->from[flanks[1]], work->from[vertex]));
    axes[0] = dg__normalize(dg__add(in, out));
    axes[2] = dg__normalize(dg__cross(in, out));
    axes[1] = dg__cross(axes[2], axes[0]);
    return dg__dot(axes[2], axes[2]) > 0 ? acosf(dg__clamp(dg__dot(in, out), -1, 1)) : 0;
}

static void measure_detail(void *user, uint32_t begin, uint32_t end)
{
    const job *work = user;
    const uint32_t *starts = work->cache->corner_starts;
    for (uint32_t vertex = begin; vertex < end; vertex++) {
        dg_vec3 axes[3], delta = dg__subtract(work->rest[vertex], work->from[vertex]);
        for (uint32_t corner = starts[vertex]; corner < starts[vertex + 1]; corner++) {
            (void)frame_at(work, vertex, corner, axes);
            work->to[corner] = (dg_vec3){dg__dot(delta, axes[0]), dg__dot(delta, axes[1]), dg__dot(delta, axes[2])};
        }
    }
}

/* Here `rest` is the input, where a vertex stays if its result would overflow. */
static void restore_detail(void *user, uint32_t begin, uint32_t end)
{
    const job *work = user;
    const uint32_t *starts = work->cache->corner_starts;
    for (uint32_t vertex = begin; vertex < end; vertex++) {
        dg_vec3 axes[3], sum = {0, 0, 0}, moved = work->from[vertex];
        float angles = 0;
        for (uint32_t corner = starts[vertex]; !work->self->use_only_smooth && corner < starts[vertex + 1]; corner++) {
            float angle = frame_at(work, vertex, corner, axes);
            for (int axis = 0; axis < 3; axis++)
                sum = dg__add(sum, dg__scale(axes[axis], angle * dg__component(work->cache->deltas[corner], axis)));
            angles += angle;
        }
        if (angles > 0)
            moved = dg__add(moved, dg__scale(sum, work->self->scale / angles));
        work->to[vertex] = isfinite(moved.x + moved.y + moved.z) ? moved : work->rest[vertex];
    }
}

static dg_status update_detail(dg__modifier_run *run, job work, const dg_vec3 *rest, dg_vec3 *room)
{
    mush *cache = *run->cache;
    if (cache->deltas != NULL && cache->rest == rest && cache->smooth_type == work.self->smooth_type &&
        cache->iterations == work.self->iterations && dg__buffer_equal(cache->factors, work.factors))
        return DG_OK;
    work.from = work.rest = rest;
    smooth(run->call, &work, room);
    if ((work.to = dg__scratch_take(&run->scratch, run->view.corner_count, sizeof *work.to)) == NULL)
        return DG_ENOMEM;
    dg_call_parallel(run->call, run->view.vertex_count, GRAIN, measure_detail, &work);
    dg__buffer_assign(&cache->deltas, work.to);
    dg__buffer_assign(&cache->rest, rest);
    dg__buffer_assign(&cache->factors, work.factors);
    cache->smooth_type = work.self->smooth_type;
    cache->iterations = work.self->iterations;
    return DG_OK;
}

static void declare(void *user, const void *data, dg_reads *reads)
{
    (void)user;
    if (!((const settings *)data)->use_only_smooth)
        dg__reads_object_data(reads, reads->evaluated);
}

static dg_status run(void *user, const void *data, dg_call *call)
{
    (void)user;
    const settings *self = data;
    dg__modifier_run *at = dg__modifier_run_of(call);
    uint32_t count = at->view.vertex_count;
    const dg__mesh_state *source = NULL;
    const float *mask;
    if (!self->use_only_smooth && (source = dg__call_object_data(call, call->evaluated, at->input.mesh)) == NULL)
        return DG_OK;
    if (count == 0 || self->iterations == 0 ||
        !dg__modifier_may_visit(call, (uint64_t)count * (uint64_t)self->iterations))
        return DG_OK;
    DG__TRY(update_links(at));
    DG__TRY(dg_call_mask(call, &mask));
    float *factors = dg__scratch_take(&at->scratch, count, sizeof *factors);
    dg_vec3 *room = dg__scratch_take(&at->scratch, count, 2 * sizeof *room);
    if (factors == NULL || room == NULL)
        return DG_ENOMEM;
    job work = {self, *at->cache, factors, at->view.positions, at->view.positions, NULL};
    for (uint32_t i = 0; i < count; i++)
        factors[i] =
            self->use_pin_boundary && work.cache->is_on_boundary[i] ? 0 : self->factor * (mask != NULL ? mask[i] : 1);
    if (source != NULL)
        DG__TRY(update_detail(at, work, source->rest->positions, room));
    smooth(call, &work, room);
    DG__TRY(dg_call_deform(call, &work.to));
    dg_call_parallel(call, count, GRAIN, restore_detail, &work);
    return DG_OK;
}

const dg__deformer dg__corrective_smooth_deformer = DG__DEFORMER("CORRECTIVE_SMOOTH", declare);
