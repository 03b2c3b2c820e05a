/* SMOOTH: moves each vertex towards the mean of the midpoints of its edges. */
#include "geometry/edges.h"
#include "types/modifiers/deform.h"
#include "types/modifiers/work.h"

typedef struct settings {
    float factor;
    int32_t iterations;
    bool use_x, use_y, use_z;
} settings;

static const settings defaults = {.factor = 0.5F, .iterations = 1, .use_x = true, .use_y = true, .use_z = true};

static const dg_property_info properties[] = {
    DG__PROPERTY(settings, factor, DG_FLOAT), DG__PROPERTY(settings, iterations, DG_INT, .min = 0, .max = INT16_MAX),
    DG__PROPERTY(settings, use_x, DG_BOOL),   DG__PROPERTY(settings, use_y, DG_BOOL),
    DG__PROPERTY(settings, use_z, DG_BOOL),   {0},
};

/* Kept while the topology stays. */
typedef struct neighbours {
    uint64_t topology_version;
    uint32_t *list;
    uint32_t starts[]; /* vertex v has those from starts[v] up to starts[v + 1] */
} neighbours;

typedef struct smoothing {
    const neighbours *around;
    dg__deform_kernel approach;
    dg_vec3 factors;
} smoothing;

static void fill(neighbours *around, uint32_t vertices, const uint32_t *edges)
{
    uint32_t count = DG__BUFFER_COUNT(edges);
    around->list = around->starts + vertices + 1;
    for (uint32_t i = 0; i < count; i++)
        around->starts[edges[i]]++;
    for (uint32_t i = 0; i < vertices; i++)
        around->starts[i + 1] += around->starts[i];
    for (uint32_t i = 0; i < count; i++)
        around->list[--around->starts[edges[i]]] = edges[i ^ 1];
}

static dg_status find_neighbours(dg_call *call, const neighbours **around)
{
    const dg__topology *topology = dg__modifier_input(call)->topology;
    void **cache = dg__modifier_cache(call);
    if ((*around = *cache) != NULL && (*around)->topology_version == topology->version)
        return DG_OK;
    dg__context context = dg__call_context(call);
    uint32_t *edges;
    DG__TRY(dg__mesh_edges(&context, topology, &edges));
    size_t bytes =
        sizeof(neighbours) + (topology->vertex_count + (size_t)1) * sizeof(uint32_t) + dg__buffer_bytes(edges);
    neighbours *made = dg__buffer_new_record(context.heap, bytes, NULL);
    if (made != NULL) {
        made->topology_version = topology->version;
        fill(made, topology->vertex_count, edges);
    }
    dg__buffer_release(edges);
    dg__buffer_release(*cache);
    *around = *cache = made;
    return made != NULL ? DG_OK : DG_ENOMEM;
}

static dg_bounds smooth_vertices(const dg__deform_pass *pass, const void *data, uint32_t begin, uint32_t end)
{
    const smoothing *job = data;
    const uint32_t *starts = job->around->starts, *list = job->around->list;
    for (uint32_t vertex = begin; vertex < end; vertex++) {
        dg_vec3 sum = {0, 0, 0};
        uint32_t count = starts[vertex + 1] - starts[vertex];
        for (uint32_t i = starts[vertex]; i < starts[vertex + 1]; i++)
            sum = dg__add(sum, pass->from[list[i]]);
        /* As in Blender, a vertex with no edge is drawn to the origin. */
        pass->to[vertex] =
            count == 0 ? sum : dg__add(dg__scale(pass->from[vertex], 0.5F), dg__scale(sum, 0.5F / (float)count));
    }
    return job->approach(pass, &job->factors, begin, end);
}

static dg_status run(void *user, const void *data, dg_call *call)
{
    (void)user;
    const settings *smooth = data;
    uint64_t vertices = dg__modifier_input(call)->topology->vertex_count;
    if (smooth->iterations == 0 || dg__is_too_much_work(call, vertices * (uint64_t)smooth->iterations))
        return DG_OK;
    smoothing job = {.approach = DG__DEFORM_KERNEL(call, dg__approach_vertices),
                     .factors = dg__on_axes(smooth->use_x, smooth->use_y, smooth->use_z, smooth->factor)};
    dg__deform_pass pass;
    DG__TRY(find_neighbours(call, &job.around));
    DG__TRY(dg__deform_begin(call, &pass));
    /* Iterations write to these in turn, ending with the first. */
    dg_vec3 *results[2] = {pass.to, NULL};
    if (smooth->iterations > 1 && (results[1] = dg__buffer_new(call->eval->heap, dg__buffer_bytes(pass.to))) == NULL)
        return DG_ENOMEM;
    for (int32_t left = smooth->iterations; left-- > 0; pass.from = pass.to) {
        pass.vectors = pass.to = results[left % 2];
        dg__deform_run(call, &pass, smooth_vertices, &job);
    }
    dg__buffer_release(results[1]);
    return DG_OK;
}

dg_status dg__add_smooth(dg_scene *scene)
{
    static const dg_type_info info = DG__DEFORMER("SMOOTH", NULL);
    return dg_scene_add_modifier_type(scene, &info, run);
}
