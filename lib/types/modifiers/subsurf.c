/* SUBSURF: Catmull-Clark or plain subdivision. While only positions move, a run just applies the kept stencils. */
#include "geometry/subdivision_attributes.h"
#include "types/modifiers/generators.h"

enum { CATMULL_CLARK, SIMPLE };
enum { ALL, PRESERVE_CORNERS };

typedef struct subsurf {
    int32_t subdivision_type, levels, boundary_smooth, quality;
    int32_t uv_smooth; /* a dg__uv_smoothing */
    bool use_limit_surface, use_creases, use_custom_normals, use_exact_corners;
} subsurf;

static const dg_property_info properties[] = {
    DG__PROPERTY(subsurf, subdivision_type, DG_ENUM, .options = DG__OPTIONS("CATMULL_CLARK", "SIMPLE")),
    DG__PROPERTY(subsurf, levels, DG_INT, .max = 32),
    DG__PROPERTY(subsurf, use_limit_surface, DG_BOOL),
    DG__PROPERTY(subsurf, boundary_smooth, DG_ENUM, .options = DG__OPTIONS("ALL", "PRESERVE_CORNERS")),
    DG__PROPERTY(subsurf, quality, DG_INT, .min = 1, .max = 10),
    DG__PROPERTY(subsurf, uv_smooth, DG_ENUM,
                 .options = DG__OPTIONS("NONE", "PRESERVE_CORNERS", "PRESERVE_CORNERS_AND_JUNCTIONS",
                                        "PRESERVE_CORNERS_JUNCTIONS_AND_CONCAVE", "PRESERVE_BOUNDARIES", "SMOOTH_ALL")),
    DG__PROPERTY(subsurf, use_creases, DG_BOOL),
    DG__PROPERTY(subsurf, use_custom_normals, DG_BOOL),
    DG__PROPERTY(subsurf, use_exact_corners, DG_BOOL),
    {0},
};

/* Makes the layout carry its UV maps again, and nothing else: it tells attributes apart by their records. */
static dg_status forget_uvs(const dg__context *context, dg__layout *layout)
{
    const dg_attributes *known = layout->from_attributes;
    if (known == NULL || known->roles[DG__UV] == NULL)
        return DG_OK;
    dg_attributes *set = dg__attributes_new(context, known->count);
    dg_status status = set != NULL ? DG_OK : DG_ENOMEM;
    for (uint32_t i = 0; status == DG_OK && i < known->count; i++) {
        const dg__attribute *each = known->items[i];
        status = dg__attributes_add(set, dg__role_takes(DG__UV, each->kind)
                                             ? dg__attribute_new(context, each->kind, each->count, each->values)
                                             : dg__buffer_retain(each));
    }
    return dg__attributes_end(set, &layout->from_attributes, status);
}

/* Makes the stencils, and the topology unless the layout has it already. */
static dg_status make_stencils(const dg__context *context, dg__layout *layout, dg__creases creases)
{
    dg__subdivision_plan *plan = (dg__subdivision_plan *)layout->mapping.plan;
    dg__buffer_assign(&plan->positions, NULL);
    dg__buffer_assign(&plan->uvs, NULL);
    DG__TRY(forget_uvs(context, layout));
    dg__scratch scratch = {.heap = context->heap};
    dg__subdivision how = plan->settings.how;
    dg__sharpness sharpness;
    dg__topology *topology = NULL;
    dg_status status = dg__sharpness_of_cage(&scratch, layout->key.from, creases, how.pinning, &sharpness);
    if (status == DG_OK)
        status = dg__subdivide(context, layout->key.from, how, sharpness, &topology, &plan->positions);
    if (status != DG_OK)
        dg__buffer_assign(&plan->positions, NULL);
    else if (layout->topology == NULL)
        dg__buffer_assign(&layout->topology, topology);
    dg__buffer_release(topology);
    return dg__scratch_end(&scratch, status);
}

/* Brings the cache up to date with the input's topology and attributes. Creases change the stencils alone. */
static dg_status lay_out(dg__modifier_run *run, const dg__uv_subdivision *settings)
{
    const dg__context *context = &run->context;
    const dg__mesh *input = run->input.mesh;
    dg__subdivision how = settings->how;
    uint64_t key = how.levels << 16 | how.quality << 8 | settings->smoothing << 4 | how.pinning << 2 |
                   how.has_exact_corners << 1 | how.to_limit;
    DG__TRY(dg__layout_find(context->heap, run->cache, (dg__layout_key){input->topology, key, NULL}));
    dg__layout *layout = *run->cache;
    if (layout->topology == NULL) {
        DG__TRY(dg__subdivision_check(context, input->topology, how.levels));
        DG__TRY(dg__subdivision_map(context->heap, input->topology, settings, &layout->mapping));
        layout->drops_directions = true;
    }
    dg__subdivision_plan *plan = (dg__subdivision_plan *)layout->mapping.plan;
    dg__creases *kept = &plan->settings.creases, creases = settings->creases;
    if (plan->positions == NULL || !dg__buffer_equal(kept->of_edges, creases.of_edges) ||
        !dg__buffer_equal(kept->of_vertices, creases.of_vertices))
        DG__TRY(make_stencils(context, layout, creases));
    dg__buffer_assign(&kept->of_edges, creases.of_edges);
    dg__buffer_assign(&kept->of_vertices, creases.of_vertices);
    if (layout->from_attributes == input->attributes)
        return DG_OK;
    dg__buffer_assign(&plan->fans, NULL);
    layout->mapping.from = input->topology;
    layout->mapping.to = layout->topology;
    return dg__subdivision_map_edges(context->heap, input->attributes, &layout->mapping);
}

static dg__uv_subdivision settings_for(const subsurf *self, const dg__mesh *input)
{
    dg__uv_subdivision made = {
        {(uint32_t)self->levels, DG__PIN_ALL, self->use_limit_surface, .quality = (uint32_t)self->quality},
        .smoothing = (dg__uv_smoothing)self->uv_smooth};
    if (self->subdivision_type == SIMPLE)
        return made;
    made.how.pinning = self->boundary_smooth == PRESERVE_CORNERS ? DG__PIN_CORNERS : DG__PIN_JUNCTIONS;
    if (self->use_creases)
        made.creases =
            (dg__creases){dg__role_values(input, DG__CREASE_EDGE), dg__role_values(input, DG__CREASE_VERTEX)};
    /* Release 1.0, which had no creases, gave the exact limit where Blender stops short of it. */
    made.how.has_exact_corners =
        self->use_exact_corners && made.creases.of_edges == NULL && made.creases.of_vertices == NULL;
    return made;
}

static dg_status generate(dg__modifier_run *run, const void *settings)
{
    const subsurf *self = settings;
    const dg__mesh *input = run->input.mesh;
    if (self->levels == 0 || (input->topology->face_count == 0 && dg__loose_edge_count(input->topology) == 0))
        return DG_OK;
    const dg__uv_subdivision wanted = settings_for(self, input);
    DG__TRY(lay_out(run, &wanted));
    dg__layout *layout = *run->cache;
    const dg__subdivision_plan *plan = layout->mapping.plan;
    dg_vec3 *positions = dg__scratch_take(&run->scratch, layout->topology->vertex_count, sizeof *positions);
    if (positions == NULL)
        return DG_ENOMEM;
    DG__TRY(dg__stencils_apply(&run->context, plan->positions, input->positions, positions));
    dg__subdivide_polygons(input, wanted.how, layout->topology, positions);
    DG__TRY(dg__layout_mesh(&run->context, layout, input, positions, &run->made));
    return self->use_custom_normals ? dg__subdivide_directions(&run->context, &layout->mapping, input, run->made)
                                    : DG_OK;
}

static const subsurf defaults = {.levels = 1,
                                 .quality = 3,
                                 .uv_smooth = DG__UV_KEEP_BOUNDARIES,
                                 .use_limit_surface = true,
                                 .use_creases = true,
                                 .use_exact_corners = true};

const dg__generator dg__subsurf_generator = {
    {.name = "SUBSURF", .settings_size = sizeof defaults, .defaults = &defaults, .properties = properties}, generate};
