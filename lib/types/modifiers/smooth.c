/*
 * SMOOTH: moves each vertex towards the mean of the midpoints of its edges. It uses the public headers alone, as an
 * application would.
 */
#include <depsgraph/modifier.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { VERTICES_A_RANGE = 4096, VISITS_A_VERTEX = 64 };

typedef struct settings {
    float factor;
    int32_t iterations;
    bool use_x, use_y, use_z;
} settings;

#define ROW(member, ...)                                                                                               \
    {                                                                                                                  \
        .name = #member, .offset = offsetof(settings, member), .type = __VA_ARGS__                                     \
    }

static const dg_property_info properties[] = {ROW(factor, DG_FLOAT), ROW(iterations, DG_INT, .max = INT16_MAX),
                                              ROW(use_x, DG_BOOL),   ROW(use_y, DG_BOOL),
                                              ROW(use_z, DG_BOOL),   {0}};

/* The modifier's cache, which holds while the topology stays. */
typedef struct neighbours {
    uint64_t topology_version;
    uint32_t *list;
    dg_vec3 *scratch;  /* positions between iterations */
    uint32_t starts[]; /* vertex v has those from starts[v] up to starts[v + 1] */
} neighbours;

typedef struct iteration {
    const neighbours *around;
    const dg_vec3 *from;
    dg_vec3 *to, factors;
    const float *weights;
} iteration;

static dg_status find_neighbours(dg_call *call, const neighbours **found)
{
    const dg_mesh_view *input = dg_call_input(call);
    size_t vertices = input->vertex_count;
    const uint32_t *edges;
    uint32_t count;
    void *cache;
    dg_status status = dg_call_cache(call, sizeof(neighbours), &cache);
    if (status != DG_OK || ((*found = cache)->list != NULL && (*found)->topology_version == input->topology_version) ||
        (status = dg_call_edges(call, &edges, &count)) != DG_OK)
        return status;
    size_t ends = 2 * (size_t)count;
    status = dg_call_cache(
        call, sizeof(neighbours) + (vertices + 1 + ends) * sizeof *edges + vertices * sizeof(dg_vec3), &cache);
    if (status != DG_OK)
        return status;
    neighbours *around = cache;
    around->topology_version = input->topology_version;
    around->list = around->starts + vertices + 1;
    around->scratch = (dg_vec3 *)(around->list + ends);
    memset(around->starts, 0, (vertices + 1) * sizeof *edges);
    for (size_t i = 0; i < ends; i++)
        around->starts[edges[i]]++;
    for (size_t i = 0; i < vertices; i++)
        around->starts[i + 1] += around->starts[i];
    for (size_t i = 0; i < ends; i++)
        around->list[--around->starts[edges[i]]] = edges[i ^ 1];
    *found = around;
    return DG_OK;
}

static dg_vec3 approach(dg_vec3 from, dg_vec3 to, dg_vec3 shares)
{
    return (dg_vec3){from.x + (to.x - from.x) * shares.x, from.y + (to.y - from.y) * shares.y,
                     from.z + (to.z - from.z) * shares.z};
}

static void smooth_vertices(void *user, uint32_t begin, uint32_t end)
{
    const iteration job = *(const iteration *)user;
    const uint32_t *starts = job.around->starts, *list = job.around->list;
    for (uint32_t vertex = begin; vertex < end; vertex++) {
        dg_vec3 own = job.from[vertex], sum = {0, 0, 0};
        uint32_t count = starts[vertex + 1] - starts[vertex];
        for (uint32_t i = starts[vertex]; i < starts[vertex + 1]; i++)
            sum = (dg_vec3){sum.x + job.from[list[i]].x, sum.y + job.from[list[i]].y, sum.z + job.from[list[i]].z};
        /* As in Blender, a vertex with no edge is drawn to the origin. */
        if (count != 0) {
            float share = 0.5F / (float)count;
            sum = (dg_vec3){own.x * 0.5F + sum.x * share, own.y * 0.5F + sum.y * share, own.z * 0.5F + sum.z * share};
        }
        dg_vec3 moved = approach(own, sum, job.factors);
        if (job.weights != NULL) {
            float weight = job.weights[vertex];
            moved = weight == 0 ? own : approach(own, moved, (dg_vec3){weight, weight, weight});
        }
        job.to[vertex] = isfinite(moved.x + moved.y + moved.z) ? moved : own;
    }
}

static dg_status run(void *user, const void *data, dg_call *call)
{
    (void)user;
    const settings *s = data;
    uint32_t vertices = dg_call_input(call)->vertex_count;
    unsigned long long limit = (unsigned long long)VISITS_A_VERTEX * dg_call_geometry_limit(call);
    if ((uint64_t)vertices * (uint64_t)s->iterations > limit) {
        char text[128];
        (void)snprintf(text, sizeof text,
                       "it would visit vertices more than the limit of %llu times, so it does nothing", limit);
        dg_call_report(call, text);
        return DG_OK;
    }
    iteration job = {.from = dg_call_input(call)->positions,
                     .factors = {s->use_x ? s->factor : 0, s->use_y ? s->factor : 0, s->use_z ? s->factor : 0}};
    dg_vec3 *result;
    dg_status status = DG_OK;
    if (s->iterations == 0 || (status = find_neighbours(call, &job.around)) != DG_OK ||
        (status = dg_call_mask(call, &job.weights)) != DG_OK || (status = dg_call_deform(call, &result)) != DG_OK)
        return status;
    for (int32_t left = s->iterations; left-- > 0; job.from = job.to) {
        job.to = left % 2 == 0 ? result : job.around->scratch;
        dg_call_parallel(call, vertices, VERTICES_A_RANGE, smooth_vertices, &job);
    }
    return DG_OK;
}

dg_status dg__add_smooth(dg_scene *scene)
{
    const dg_type_info info = {.size = sizeof info,
                               .flags = DG_MODIFIER_MASKED | DG_MODIFIER_IGNORES_MATERIALS,
                               .name = "SMOOTH",
                               .settings_size = sizeof(settings),
                               .defaults = &(const settings){0.5F, 1, true, true, true},
                               .properties = properties};
    return dg_scene_add_modifier_type(scene, &info, run);
}
