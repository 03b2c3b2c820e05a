/* SUBSURF: Catmull-Clark or plain subdivision. While only positions move, a run just applies the kept stencils. */
#include "geometry/subdivision.h"
#include "types/modifiers/generators.h"

enum { CATMULL_CLARK, SIMPLE };
enum { ALL, PRESERVE_CORNERS };

typedef struct subsurf {
    int32_t subdivision_type, levels, boundary_smooth;
    bool use_limit_surface;
} subsurf;

static const dg_property_info properties[] = {
    DG__PROPERTY(subsurf, subdivision_type, DG_ENUM, .options = DG__OPTIONS("CATMULL_CLARK", "SIMPLE")),
    DG__PROPERTY(subsurf, levels, DG_INT, .max = 32),
    DG__PROPERTY(subsurf, use_limit_surface, DG_BOOL),
    DG__PROPERTY(subsurf, boundary_smooth, DG_ENUM, .options = DG__OPTIONS("ALL", "PRESERVE_CORNERS")),
    {0},
};

typedef struct plan {
    dg__stencils *positions;
    dg__stencils *weights; /* these are never smoothed; NULL if the mesh has no groups */
} plan;

static void finish_plan(void *data)
{
    dg__buffer_release(((const plan *)data)->positions);
    dg__buffer_release(((const plan *)data)->weights);
}

static dg_status interpolate_weights(const dg__context *context, const void *user, const float *from, uint32_t count,
                                     const float **made)
{
    float *weights = dg__buffer_new(context->heap, count * sizeof *weights);
    *made = weights;
    return weights == NULL ? DG_ENOMEM : dg__stencils_apply(context, ((const plan *)user)->weights, from, 1, weights);
}

static dg_status plan_weights(const dg__context *context, const dg__topology *from, uint32_t levels, plan *stencils)
{
    dg__topology *same = NULL;
    dg_status status =
        dg__subdivide(context, from, (dg__subdivision){levels, DG__PIN_ALL, false}, &same, &stencils->weights);
    dg__buffer_release(same);
    return status;
}

static dg_status lay_out(const dg__modifier_run *run, dg__subdivision how, dg__layout *layout)
{
    const dg__context *context = &run->context;
    const dg__topology *from = run->input.mesh->topology;
    DG__TRY(dg__subdivision_check(context, from, how.levels));
    plan *stencils = dg__buffer_new_record(context->heap, sizeof *stencils, finish_plan);
    layout->plan = stencils;
    layout->rule = interpolate_weights;
    if (stencils == NULL)
        return DG_ENOMEM;
    if (run->input.mesh->groups != NULL)
        DG__TRY(plan_weights(context, from, how.levels, stencils));
    dg__topology *topology = NULL;
    dg_status status = dg__subdivide(context, from, how, &topology, &stencils->positions);
    if (status == DG_OK)
        status = dg__subdivide_uvs(context, from, how, topology);
    if (status == DG_OK)
        layout->topology = topology;
    else
        dg__buffer_release(topology);
    return status;
}

static dg_status generate(dg__modifier_run *run, const void *settings)
{
    const subsurf *self = settings;
    const dg__mesh *input = run->input.mesh;
    if (self->levels == 0 || (input->topology->face_count == 0 && dg__loose_edge_count(input->topology) == 0))
        return DG_OK;
    dg__subdivision how = {(uint32_t)self->levels, DG__PIN_ALL, self->use_limit_surface};
    if (self->subdivision_type == CATMULL_CLARK)
        how.pinning = self->boundary_smooth == PRESERVE_CORNERS ? DG__PIN_CORNERS : DG__PIN_JUNCTIONS;
    uint64_t key = (uint64_t)how.levels << 4 | how.pinning << 2 | how.to_limit << 1 | (input->groups != NULL);
    DG__TRY(dg__layout_find(run->context.heap, run->cache, (dg__layout_key){input->topology, key, NULL}));
    dg__layout *layout = *run->cache;
    if (layout->topology == NULL)
        DG__TRY(lay_out(run, how, layout));
    dg_vec3 *positions = dg__scratch_take(&run->scratch, layout->topology->vertex_count, sizeof *positions);
    if (positions == NULL)
        return DG_ENOMEM;
    DG__TRY(dg__stencils_apply(&run->context, ((const plan *)layout->plan)->positions, (const float *)input->positions,
                               3, (float *)positions));
    dg__subdivide_polygons(input, how, layout->topology, positions);
    return dg__layout_mesh(&run->context, layout, input, positions, &run->made);
}

static const subsurf defaults = {.levels = 1, .use_limit_surface = true};

const dg__generator dg__subsurf_generator = {
    {.name = "SUBSURF", .settings_size = sizeof defaults, .defaults = &defaults, .properties = properties}, generate};
