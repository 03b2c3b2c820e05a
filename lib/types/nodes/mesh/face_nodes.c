/* Triangulate and Flip Faces, which rebuild faces on the vertices that are there. */
#include "geometry/diagonals.h"
#include "geometry/directions.h"
#include "geometry/edge_list.h"
#include "geometry/edges.h"
#include "geometry/slots.h"
#include "types/nodes/mesh/operation.h"

/* The old edges keep their places. */
static dg_status finish(dg_call *call, dg__layout *layout, const dg__draft *draft)
{
    const dg__context *context = dg__modifier_context(call);
    const dg__edges *old;
    dg__edge_list list;
    DG__TRY(dg__edges_of(context->heap, draft->from, &old));
    DG__TRY(dg__edge_list_begin(&list, dg__modifier_scratch(call), old->count + (size_t)draft->corner_count, 0));
    DG__TRY(dg__layout_finish(context, layout, draft, draft->from->vertex_count));
    for (size_t i = 0; i < old->count; i++)
        dg__edge_list_add(&list, old->ends[2 * i], old->ends[2 * i + 1]);
    dg__edge_list_add_faces(&list, layout->topology);
    return dg__layout_end(layout, dg__edge_list_finish(context->heap, &list, layout->topology, NULL));
}

static dg_status make_mesh(dg_call *call, dg__shape *shape, const dg__mesh *from, dg__mesh **made)
{
    return dg__node_result(
        shape, made,
        dg__layout_mesh(dg__modifier_context(call), *dg__modifier_cache(call), from, from->positions, made));
}

static dg_status lay_out_flips(dg_call *call, dg__layout *layout)
{
    const dg__topology *from = layout->key.from;
    const bool *selected = layout->key.choices;
    dg__draft draft;
    DG__TRY(dg__draft_begin(&draft, dg__modifier_scratch(call), from, from->face_count, from->corner_count, 0));
    for (uint32_t face = 0; face < from->face_count; face++)
        dg__draft_copy_face(&draft, face, 0, selected[face]);
    return finish(call, layout, &draft);
}

DG__TREE_KERNEL(flip_faces)
{
    const dg__mesh *from = DG__INPUT(dg__shape, 0).mesh;
    const bool *selected;
    dg__domain faces;
    dg__mesh *made = NULL;
    DG__TRY(dg__node_selection(call, inputs, from, DG_DOMAIN_FACE, &faces, &selected));
    if (selected == NULL)
        return DG_OK;
    DG__TRY(dg__layout_find(call->eval->heap, dg__modifier_cache(call), (dg__layout_key){from->topology, 0, selected}));
    dg__layout *layout = *dg__modifier_cache(call);
    if (layout->topology == NULL)
        DG__TRY(lay_out_flips(call, layout));
    DG__TRY(make_mesh(call, outputs[0], from, &made));
    for (uint32_t face = 0; made->anchor != NULL && face < faces.count; face++)
        if (selected[face])
            dg__directions_reverse(made, from->topology->face_starts[face], from->topology->face_starts[face + 1]);
    return DG_OK;
}

/* The faces come in this order. */
enum { CUT_POLYGON, CUT_QUAD, WHOLE, SORTS };

/* The layout's choices are the corners of all triangles. Those of a face that stays whole are DG__NO_INDEX. */
static dg_status lay_out_triangles(dg_call *call, dg__layout *layout)
{
    const dg__topology *from = layout->key.from;
    const uint32_t *triangles = layout->key.choices;
    size_t most = dg__triangle_count(from);
    dg__draft draft;
    DG__TRY(dg__draft_begin(&draft, dg__modifier_scratch(call), from, most, 3 * most, 0));
    for (int sort = 0; sort < SORTS; sort++)
        for (uint32_t face = 0; face < from->face_count; face++) {
            size_t first = 3 * (size_t)dg__first_triangle(from, face),
                   end = 3 * (size_t)dg__first_triangle(from, face + 1);
            if (sort != (triangles[first] == DG__NO_INDEX ? WHOLE : end - first == 6 ? CUT_QUAD : CUT_POLYGON))
                continue;
            if (sort == WHOLE)
                dg__draft_copy_face(&draft, face, 0, false);
            for (size_t i = first; sort != WHOLE && i < end; i++) {
                dg__draft_corner(&draft, from->corners[triangles[i]], triangles[i]);
                if (i % 3 == 2)
                    dg__draft_face(&draft, face);
            }
        }
    return finish(call, layout, &draft);
}

static dg_status choose_triangles(dg_call *call, const void *const *inputs, const bool *selected, uint32_t **triangles)
{
    enum { QUAD_METHOD = 2, NGON_METHOD, BEAUTY = 0 };
    static const dg__quad_method methods[] = {DG__ROUNDEST_TRIANGLES, DG__FIRST_DIAGONAL, DG__SECOND_DIAGONAL,
                                              DG__SHORTEST_DIAGONAL, DG__LONGEST_DIAGONAL};
    static const uint8_t cuts[2][6] = {{2, 0, 1, 0, 2, 3}, {1, 3, 0, 3, 1, 2}};
    const dg__mesh *mesh = DG__INPUT(dg__shape, 0).mesh;
    const dg__topology *from = mesh->topology;
    DG__TRY(dg__triangulate(dg__modifier_context(call), mesh, triangles));
    DG__TRY(dg__node_hold(call, *triangles));
    dg__cut_quads(mesh, methods[DG__INPUT(int32_t, QUAD_METHOD)], cuts, *triangles);
    if (DG__INPUT(int32_t, NGON_METHOD) == BEAUTY)
        DG__TRY(dg__round_off_triangles(call->eval->heap, mesh, *triangles));
    for (uint32_t face = 0; face < from->face_count; face++) {
        size_t first = dg__first_triangle(from, face), count = dg__first_triangle(from, face + 1) - first;
        if (!selected[face] || count == 1)
            memset(*triangles + 3 * first, 0xFF, count * sizeof(uint32_t[3]));
    }
    return DG_OK;
}

DG__TREE_KERNEL(triangulate)
{
    const dg__context *context = dg__modifier_context(call);
    const dg__mesh *from = DG__INPUT(dg__shape, 0).mesh;
    const bool *selected;
    dg__domain faces;
    dg__mesh *made = NULL;
    uint32_t *triangles;
    uint64_t cuts = 0;
    DG__TRY(dg__node_selection(call, inputs, from, DG_DOMAIN_FACE, &faces, &selected));
    for (uint32_t face = 0; selected != NULL && face < faces.count; face++)
        cuts += selected[face] ? from->topology->face_starts[face + 1] - from->topology->face_starts[face] - 3 : 0;
    if (cuts == 0)
        return DG_OK;
    if (!dg__fits_limit(context, 0, faces.count + cuts, from->topology->corner_count + 2 * cuts))
        return DG_ELIMIT;
    DG__TRY(choose_triangles(call, inputs, selected, &triangles));
    DG__TRY(dg__layout_find(context->heap, dg__modifier_cache(call), (dg__layout_key){from->topology, 0, triangles}));
    dg__layout *layout = *dg__modifier_cache(call);
    if (layout->topology == NULL)
        DG__TRY(lay_out_triangles(call, layout));
    DG__TRY(make_mesh(call, outputs[0], from, &made));
    return dg__directions_refit(context, made, from, &layout->mapping, NULL);
}

const dg__node_spec dg__face_operation_nodes[] = {
    {.info.name = "GeometryNodeFlipFaces",
     .sockets = DG__SOCKETS(DG__IN("Mesh", GEOMETRY), DG__SELECTION_IN, DG__OUT("Mesh", GEOMETRY)),
     .kernel = flip_faces,
     .trees = DG__GEOMETRY_GROUP,
     .enters_instances = true},
    {.info.name = "GeometryNodeTriangulate",
     .sockets = DG__SOCKETS(DG__IN("Mesh", GEOMETRY), DG__SELECTION_IN, DG__IN("Quad Method", MENU, .value = {3}),
                            DG__IN("N-gon Method", MENU), DG__OUT("Mesh", GEOMETRY)),
     .kernel = triangulate,
     .menus = DG__MENUS(DG__OPTIONS("Beauty", "Fixed", "Fixed Alternate", "Shortest Diagonal", "Longest Diagonal"),
                        DG__OPTIONS("Beauty", "Clip")),
     .trees = DG__GEOMETRY_GROUP,
     .enters_instances = true},
    {.info.name = NULL},
};
