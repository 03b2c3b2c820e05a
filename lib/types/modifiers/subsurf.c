/* SUBSURF: Catmull-Clark or plain subdivision. */
#include "geometry/subdivided_mesh.h"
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
    const dg__uv_subdivision wanted = settings_for(self, input);
    DG__TRY(dg__subdivide_mesh(&run->context, run->cache, input, &wanted, &run->made));
    if (run->made == NULL || !self->use_custom_normals)
        return DG_OK;
    return dg__subdivide_directions(&run->context, &((const dg__layout *)*run->cache)->mapping, input, run->made);
}

static const subsurf defaults = {.levels = 1,
                                 .quality = 3,
                                 .uv_smooth = DG__UV_KEEP_BOUNDARIES,
                                 .use_limit_surface = true,
                                 .use_creases = true,
                                 .use_exact_corners = true};

const dg__generator dg__subsurf_generator = {
    {.name = "SUBSURF", .settings_size = sizeof defaults, .defaults = &defaults, .properties = properties}, generate};
