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
    dg__subdivision how;
    dg__stencils *positions;
} plan;

static void finish_plan(void *data)
{
    dg__buffer_release(((const plan *)data)->positions);
}

static dg_status interpolate_linearly(const dg__context *context, const dg__topology *from, uint32_t levels,
                                      uint32_t width, const float *floats, const dg__topology *to, float *made)
{
    dg__scratch scratch = {.heap = context->heap};
    dg__topology *fine = NULL;
    dg__stencils *stencils = NULL;
    dg_status status = dg__subdivide(context, from, (dg__subdivision){levels, DG__PIN_ALL, false}, &fine, &stencils);
    float *in = dg__scratch_take(&scratch, from->vertex_count, sizeof *in);
    float *out = dg__scratch_take(&scratch, status == DG_OK ? fine->vertex_count : 0, sizeof *out);
    status = scratch.failed ? DG_ENOMEM : status;
    for (size_t k = 0; status == DG_OK && k < width; k++) {
        for (size_t i = 0; i < from->vertex_count; i++)
            in[i] = floats[i * width + k];
        status = dg__stencils_apply(context, stencils, in, 1, out);
        for (size_t i = 0; status == DG_OK && i < (to != NULL ? to->corner_count : fine->vertex_count); i++)
            made[i * width + k] = out[to != NULL ? fine->corners[i] : i];
    }
    dg__buffer_release(fine);
    dg__buffer_release(stencils);
    return dg__scratch_end(&scratch, status);
}

static dg_status interpolate(const dg__context *context, const dg__mapping *mapping, const dg__attribute *attribute,
                             const float *floats, float *made)
{
    dg__subdivision how = ((const plan *)mapping->plan)->how;
    const dg__topology *from = mapping->from;
    uint32_t width = dg__attribute_width(attribute->kind.type);
    if (attribute->kind.domain == DG_DOMAIN_POINT)
        return interpolate_linearly(context, from, how.levels, width, floats, NULL, made);
    if (attribute->kind.type == DG_ATTRIBUTE_FLOAT2 || from->corner_count == 0)
        return dg__subdivide_uvs(context, from, how, floats, made);
    uint32_t *corners = dg__buffer_new(context->heap, from->corner_count * sizeof *corners);
    if (corners == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < from->corner_count; i++)
        corners[i] = i;
    const dg__topology apart = {.vertex_count = from->corner_count,
                                .face_count = from->face_count,
                                .corner_count = from->corner_count,
                                .face_starts = from->face_starts,
                                .corners = corners};
    dg_status status = interpolate_linearly(context, &apart, how.levels, width, floats, mapping->to, made);
    dg__buffer_release(corners);
    return status;
}

static dg_status lay_out(dg__modifier_run *run, dg__subdivision how, dg__layout *layout)
{
    const dg__context *context = &run->context;
    const dg__topology *from = run->input.mesh->topology;
    DG__TRY(dg__subdivision_check(context, from, how.levels));
    plan *stencils = dg__buffer_new_record(context->heap, sizeof *stencils, finish_plan);
    uint32_t shift = 2 * (how.levels - 1);
    uint32_t *faces = dg__buffer_new(context->heap, ((size_t)from->corner_count << shift) * sizeof *faces);
    layout->mapping.plan = stencils;
    layout->mapping.of[DG_DOMAIN_FACE].sources = faces;
    layout->mapping.interpolate[DG_DOMAIN_POINT] = layout->mapping.interpolate[DG_DOMAIN_CORNER] = interpolate;
    layout->drops_directions = true;
    if (stencils == NULL || faces == NULL)
        return DG_ENOMEM;
    stencils->how = how;
    for (size_t face = 0, i = 0; face < from->face_count; face++)
        while (i < (size_t)from->face_starts[face + 1] << shift)
            faces[i++] = (uint32_t)face;
    dg__topology *topology = NULL;
    dg_status status = dg__subdivide(context, from, how, &topology, &stencils->positions);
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
    uint64_t key = (uint64_t)how.levels << 4 | how.pinning << 2 | how.to_limit << 1;
    DG__TRY(dg__layout_find(run->context.heap, run->cache, (dg__layout_key){input->topology, key, NULL}));
    dg__layout *layout = *run->cache;
    if (layout->topology == NULL)
        DG__TRY(lay_out(run, how, layout));
    dg_vec3 *positions = dg__scratch_take(&run->scratch, layout->topology->vertex_count, sizeof *positions);
    if (positions == NULL)
        return DG_ENOMEM;
    DG__TRY(dg__stencils_apply(&run->context, ((const plan *)layout->mapping.plan)->positions,
                               (const float *)input->positions, 3, (float *)positions));
    dg__subdivide_polygons(input, how, layout->topology, positions);
    return dg__layout_mesh(&run->context, layout, input, positions, &run->made);
}

static const subsurf defaults = {.levels = 1, .use_limit_surface = true};

const dg__generator dg__subsurf_generator = {
    {.name = "SUBSURF", .settings_size = sizeof defaults, .defaults = &defaults, .properties = properties}, generate};
