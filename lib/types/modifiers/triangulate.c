/* TRIANGULATE: every face becomes triangles. */
#include "geometry/diagonals.h"
#include "geometry/directions.h"
#include "geometry/draft.h"
#include "types/modifiers/generators.h"

typedef struct triangulate {
    int32_t quad_method; /* a dg__quad_method */
    bool keep_custom_normals;
} triangulate;

static const dg_property_info properties[] = {
    DG__PROPERTY(triangulate, quad_method, DG_ENUM,
                 .options = DG__OPTIONS("SHORTEST_DIAGONAL", "FIXED", "FIXED_ALTERNATE", "LONGEST_DIAGONAL", "BEAUTY")),
    DG__PROPERTY(triangulate, keep_custom_normals, DG_BOOL),
    {0},
};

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
    static const uint8_t cuts[2][6] = {{0, 1, 2, 0, 2, 3}, {1, 2, 3, 1, 3, 0}};
    const triangulate *self = settings;
    const dg__topology *from = run->input.mesh->topology;
    uint64_t count = dg__triangle_count(from);
    uint32_t *triangles;
    if (count == from->face_count)
        return DG_OK;
    if (!dg__fits_limit(&run->context, from->vertex_count, count, 3 * count))
        return DG_ELIMIT;
    DG__TRY(dg__triangulate(&run->context, run->input.mesh, &triangles));
    dg__cut_quads(run->input.mesh, (dg__quad_method)self->quad_method, cuts, triangles);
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
