/* TRIANGULATE: every face becomes triangles. */
#include "geometry/directions.h"
#include "geometry/draft.h"
#include "geometry/triangles.h"
#include "types/modifiers/generators.h"

enum { SHORTEST_DIAGONAL, FIXED, FIXED_ALTERNATE, LONGEST_DIAGONAL, BEAUTY };

typedef struct triangulate {
    int32_t quad_method;
    bool keep_custom_normals;
} triangulate;

static const dg_property_info properties[] = {
    DG__PROPERTY(triangulate, quad_method, DG_ENUM,
                 .options = DG__OPTIONS("SHORTEST_DIAGONAL", "FIXED", "FIXED_ALTERNATE", "LONGEST_DIAGONAL", "BEAUTY")),
    DG__PROPERTY(triangulate, keep_custom_normals, DG_BOOL),
    {0},
};

/* The inradius, but for a constant factor. It is negative if the triangle faces away from `up`, which is its plane's.
 */
static float roundness(dg_vec3 a, dg_vec3 b, dg_vec3 c, dg_vec3 up)
{
    dg_vec3 ab = dg__subtract(b, a), ac = dg__subtract(c, a);
    return dg__dot(dg__cross(ab, ac), up) / (dg__length(ab) + dg__length(ac) + dg__length(dg__subtract(c, b)));
}

/* Takes the diagonal that gives the rounder triangles, as seen along the quad's normal, unless it folds the quad. */
static bool is_odd_diagonal_rounder(dg_vec3 at[4])
{
    dg_vec3 up = dg__direction_of(dg__cross(dg__subtract(at[2], at[0]), dg__subtract(at[3], at[1])));
    float each[4];
    for (int i = 0; i < 4; i++)
        at[i] = dg__subtract(at[i], dg__scale(up, dg__dot(at[i], up)));
    for (int i = 0; i < 4; i++)
        each[i] = roundness(at[i], at[(i + 1) % 4], at[(i + 2) % 4], up);
    if (each[0] <= 0 || each[2] <= 0)
        return true;
    return each[1] > 0 && each[3] > 0 && each[1] + each[3] > each[0] + each[2];
}

/* Which of a quad's first two corners its diagonal starts at. */
static uint32_t diagonal_of(const dg__mesh *mesh, uint32_t first, int32_t method)
{
    if (method == FIXED || method == FIXED_ALTERNATE)
        return method == FIXED_ALTERNATE;
    dg_vec3 at[4];
    for (int i = 0; i < 4; i++)
        at[i] = mesh->positions[mesh->topology->corners[first + i]];
    if (method == BEAUTY)
        return is_odd_diagonal_rounder(at);
    dg_vec3 even = dg__subtract(at[0], at[2]), odd = dg__subtract(at[1], at[3]);
    return method == SHORTEST_DIAGONAL ? dg__dot(odd, odd) <= dg__dot(even, even)
                                       : dg__dot(odd, odd) >= dg__dot(even, even);
}

static void cut_quads(const dg__mesh *mesh, int32_t method, uint32_t *triangles)
{
    static const uint32_t cuts[2][6] = {{0, 1, 2, 0, 2, 3}, {1, 2, 3, 1, 3, 0}};
    const dg__topology *topology = mesh->topology;
    for (uint32_t face = 0; face < topology->face_count; face++) {
        uint32_t first = topology->face_starts[face];
        if (topology->face_starts[face + 1] - first != 4)
            continue;
        const uint32_t *cut = cuts[diagonal_of(mesh, first, method)];
        for (size_t i = 0; i < 6; i++)
            triangles[3 * (size_t)dg__first_triangle(topology, face) + i] = first + cut[i];
    }
}

static dg_status lay_out(dg__modifier_run *run, dg__layout *layout)
{
    const dg__topology *from = layout->key.from;
    const uint32_t *corners = layout->key.choices;
    size_t count = dg__triangle_count(from);
    dg__draft draft;
    DG__TRY(dg__draft_begin(&draft, &run->scratch, from, count, 3 * count, dg__loose_edge_count(from)));
    for (uint32_t face = 0; face < from->face_count; face++)
        while (draft.face_count < dg__first_triangle(from, face + 1)) {
            for (int i = 0; i < 3; i++, corners++)
                dg__draft_corner(&draft, from->corners[*corners], *corners);
            dg__draft_face(&draft, face);
        }
    dg__draft_copy_loose_edges(&draft, 0);
    return dg__layout_finish(&run->context, layout, &draft, from->vertex_count);
}

/* Normals lean by Blender's order of faces, in which the last triangle of each face comes before all the others. */
static dg_status refit_normals(dg__modifier_run *run)
{
    const dg__topology *from = run->input.mesh->topology;
    uint32_t *ranks = dg__scratch_take(&run->scratch, dg__triangle_count(from), sizeof *ranks);
    if (ranks == NULL)
        return DG_ENOMEM;
    for (uint32_t face = 0, i = 0; face < from->face_count; face++)
        for (uint32_t end = dg__first_triangle(from, face + 1); i < end; i++)
            ranks[i] = i + 1 == end ? face : from->face_count + i;
    return dg__generator_refit(run, ranks);
}

/* Makes the input's normals authored ones, so that they stay although the triangles have others. */
static dg_status keep_normals(dg__modifier_run *run)
{
    const dg__layout *layout = *run->cache;
    dg__attribute *normals = dg__attribute_of_role(&run->context, DG__CUSTOM_NORMAL, run->view.corner_count, NULL);
    dg_status status =
        normals != NULL ? dg__corner_normals(&run->context, run->input.mesh, (dg_vec3 *)normals->values) : DG_ENOMEM;
    if (status == DG_OK)
        status = dg__attributes_put(&run->context, &run->made->attributes,
                                    dg__attribute_inherit(&run->context, &layout->mapping, normals));
    dg__buffer_release(normals);
    dg__directions_anchor(run->made);
    return status;
}

static dg_status generate(dg__modifier_run *run, const void *settings)
{
    const triangulate *self = settings;
    const dg__topology *from = run->input.mesh->topology;
    uint64_t count = dg__triangle_count(from);
    uint32_t *triangles;
    if (count == from->face_count)
        return DG_OK;
    if (!dg__fits_limit(&run->context, from->vertex_count, count, 3 * count))
        return DG_ELIMIT;
    DG__TRY(dg__triangulate(&run->context, run->input.mesh, &triangles));
    cut_quads(run->input.mesh, self->quad_method, triangles);
    dg_status status = dg__layout_find(run->context.heap, run->cache, (dg__layout_key){from, 0, triangles});
    dg__buffer_release(triangles);
    DG__TRY(status);
    dg__layout *layout = *run->cache;
    if (layout->topology == NULL)
        DG__TRY(lay_out(run, layout));
    DG__TRY(dg__layout_mesh(&run->context, layout, run->input.mesh, run->input.mesh->positions, &run->made));
    if (self->keep_custom_normals)
        return keep_normals(run);
    return dg__role(run->made, DG__CUSTOM_NORMAL) == NULL ? DG_OK : refit_normals(run);
}

const dg__generator dg__triangulate_generator = {
    {.name = "TRIANGULATE", .settings_size = sizeof(triangulate), .properties = properties}, generate};
