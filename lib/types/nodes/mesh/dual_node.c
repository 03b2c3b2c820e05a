/* Dual Mesh: each face becomes a vertex, and each vertex a face. Their attributes change places too. */
#include "geometry/edge_list.h"
#include "geometry/edges.h"
#include "geometry/slots.h"
#include "types/nodes/mesh/operation.h"

/* A corner of the old mesh, with the edges that arrive at it and leave it. */
typedef struct wedge {
    uint32_t face, before, next;
    uint32_t edges[2];
} wedge;

enum { ARRIVING, LEAVING };

typedef struct dual {
    const dg__mesh *from;
    const dg__edges *edges;
    bool keeps_boundaries;
    wedge *wedges;
    dg__origins at_vertices, along_edges; /* corners */
    uint32_t *middles;                    /* the new vertex of each edge on a boundary */
    uint32_t vertex_count, *faces;        /* the old face of each new vertex */
    dg_vec3 *positions;
    dg__draft draft; /* the source of a face is an old vertex */
    dg__edge_list list;
    uint32_t *crossed; /* for each new corner, the old edge that the edge from it comes of */
} dual;

static uint32_t faces_at(const dual *d, uint32_t edge)
{
    return edge != DG__NO_INDEX ? d->along_edges.starts[edge + 1] - d->along_edges.starts[edge] : 0;
}

static uint32_t add_vertex(dual *d, dg_vec3 position, uint32_t face)
{
    d->positions[d->vertex_count] = position;
    d->faces[d->vertex_count] = face;
    return d->vertex_count++;
}

static void add_corner(dual *d, uint32_t vertex, uint32_t source, uint32_t edge)
{
    d->crossed[d->draft.corner_count] = edge;
    dg__draft_corner(&d->draft, vertex, source);
}

/* The corner at the same vertex in the other face of an edge that has two. */
static uint32_t across(const dual *d, uint32_t corner, uint32_t edge)
{
    const uint32_t *uses = d->along_edges.sources + d->along_edges.starts[edge], *vertices = d->from->topology->corners;
    bool is_first = uses[0] == corner || d->wedges[uses[0]].next == corner;
    return vertices[uses[is_first]] == vertices[corner] ? uses[is_first] : d->wedges[uses[is_first]].next;
}

/* Finds where a walk round a vertex starts, and the edge behind it there. False if an edge joins too many faces. */
static bool find_start(const dual *d, uint32_t vertex, uint32_t *start, uint32_t *behind)
{
    const uint32_t *corners = d->at_vertices.sources, first = d->at_vertices.starts[vertex];
    *start = corners[first];
    *behind = d->wedges[*start].edges[LEAVING];
    for (int side = LEAVING; side >= ARRIVING; side--)
        for (uint32_t i = first; i < d->at_vertices.starts[vertex + 1]; i++) {
            uint32_t edge = d->wedges[corners[i]].edges[side], faces = faces_at(d, edge);
            if (faces != 1 && faces != 2)
                return false;
            if (faces == 1 && faces_at(d, *behind) != 1) {
                *start = corners[i];
                *behind = edge;
            }
        }
    return true;
}

/* Adds the face round a vertex, unless its faces do not make one fan. */
static void add_face(dual *d, uint32_t vertex)
{
    uint32_t size = d->at_vertices.starts[vertex + 1] - d->at_vertices.starts[vertex], start, first_edge, steps = 0;
    if (size == 0 || !find_start(d, vertex, &start, &first_edge))
        return;
    bool is_open = faces_at(d, first_edge) == 1;
    uint32_t corner = start, edge = first_edge, first = d->draft.corner_count, source;
    if (is_open ? !d->keeps_boundaries : size < 3)
        return;
    do {
        corner = steps++ == 0 ? start : across(d, corner, edge);
        /* As in Blender, a face that is wound the other way gives the corner that starts the edge behind. */
        bool is_twisted = d->wedges[corner].edges[ARRIVING] == edge;
        source = is_twisted ? d->wedges[corner].before : corner;
        edge = d->wedges[corner].edges[is_twisted ? LEAVING : ARRIVING];
        add_corner(d, d->wedges[corner].face, source, edge);
    } while (steps < size && edge != first_edge && faces_at(d, edge) == 2);
    if (steps < size || (is_open ? faces_at(d, edge) != 1 : edge != first_edge)) {
        d->draft.corner_count = first;
        return;
    }
    if (is_open) {
        d->faces[d->middles[edge]] = d->wedges[corner].face;
        d->faces[d->middles[first_edge]] = d->wedges[start].face;
        add_corner(d, d->middles[edge], source, edge);
        add_corner(d, add_vertex(d, d->from->positions[vertex], d->wedges[corner].face), d->draft.corner_sources[first],
                   first_edge);
        add_corner(d, d->middles[first_edge], d->draft.corner_sources[first], first_edge);
    }
    dg__draft_face(&d->draft, vertex);
}

static void add_centers(dual *d)
{
    const dg__topology *from = d->from->topology;
    const dg_vec3 *positions = d->from->positions;
    for (uint32_t face = 0; face < from->face_count; face++) {
        uint32_t first = from->face_starts[face], end = from->face_starts[face + 1];
        dg_vec3 sum = {0, 0, 0};
        for (uint32_t corner = first, before = end - 1; corner < end; before = corner++) {
            d->wedges[corner] = (wedge){face,
                                        before,
                                        corner + 1 < end ? corner + 1 : first,
                                        {d->edges->of_corners[before], d->edges->of_corners[corner]}};
            sum = dg__add(sum, positions[from->corners[corner]]);
        }
        add_vertex(d, dg__scale(sum, 1 / (float)(end - first)), face);
    }
    for (size_t i = 0; d->keeps_boundaries && i < d->edges->count; i++)
        if (faces_at(d, (uint32_t)i) == 1)
            d->middles[i] = add_vertex(
                d, dg__mix(positions[d->edges->ends[2 * i]], positions[d->edges->ends[2 * i + 1]], 0.5F), DG__NO_INDEX);
}

static dg_status find_dual(dg__scratch *scratch, dual *d)
{
    const dg__topology *from = d->from->topology;
    DG__TRY(dg__edges_of(scratch->heap, from, &d->edges));
    size_t vertices = (size_t)from->face_count + d->edges->count + from->vertex_count;
    size_t corners = from->corner_count + 3 * (size_t)from->vertex_count;
    DG__TRY(
        dg__origins_of_pairs(scratch, from->corners, NULL, from->corner_count, from->vertex_count, &d->at_vertices));
    DG__TRY(dg__origins_of_pairs(scratch, d->edges->of_corners, NULL, from->corner_count, d->edges->count,
                                 &d->along_edges));
    d->wedges = dg__scratch_take(scratch, from->corner_count, sizeof *d->wedges);
    d->middles = dg__scratch_take(scratch, d->edges->count, sizeof *d->middles);
    d->faces = dg__scratch_take(scratch, vertices, sizeof *d->faces);
    d->positions = dg__scratch_take(scratch, vertices, sizeof *d->positions);
    d->crossed = dg__scratch_take(scratch, corners, sizeof *d->crossed);
    DG__TRY(dg__draft_begin(&d->draft, scratch, from, from->vertex_count, corners, 0));
    DG__TRY(dg__edge_list_begin(&d->list, scratch, corners, corners));
    add_centers(d);
    for (uint32_t vertex = 0; vertex < from->vertex_count; vertex++)
        add_face(d, vertex);
    for (uint32_t face = 0; face < d->draft.face_count; face++)
        for (uint32_t first = d->draft.face_starts[face], end = d->draft.face_starts[face + 1], i = first; i < end; i++)
            dg__edge_list_trace(
                &d->list,
                dg__edge_list_add(&d->list, d->draft.corners[i], d->draft.corners[i + 1 < end ? i + 1 : first]),
                d->crossed[i]);
    return DG_OK;
}

/* As in Blender, materials and shading are left behind. */
static dg_status carry(const dg__context *context, const dual *d, dg__origins edges, dg__mesh *made)
{
    const dg_attributes *from = d->from->attributes;
    const dg__origins origins[] = {
        {.sources = d->faces}, edges, {.sources = d->draft.face_sources}, {.sources = d->draft.corner_sources}};
    static const uint8_t domains[] = {DG_DOMAIN_FACE, DG_DOMAIN_EDGE, DG_DOMAIN_POINT, DG_DOMAIN_CORNER};
    for (uint32_t i = 0, count; i < dg__attribute_count(from); i++) {
        const dg__attribute *each = from->items[i];
        uint32_t domain = domains[each->kind.domain];
        if (dg__is_direction(from, each) || each == from->roles[DG__SMOOTH] || each == from->roles[DG__MATERIAL_INDEX])
            continue;
        DG__TRY(dg__domain_size(context->heap, made->topology, domain, &count));
        DG__TRY(dg__attributes_put(context, &made->attributes,
                                   dg__attribute_gather(context, each, origins[domain], domain, count)));
    }
    return DG_OK;
}

DG__TREE_KERNEL(make_dual)
{
    const dg__context *context = dg__modifier_context(call);
    dual d = {.from = DG__INPUT(dg__shape, 0).mesh, .keeps_boundaries = DG__INPUT(int32_t, 1) != 0};
    dg__origins edges = {0};
    if (d.from == NULL)
        return DG_OK;
    DG__TRY(find_dual(dg__modifier_scratch(call), &d));
    if (!dg__fits_limit(context, d.vertex_count, d.draft.face_count, d.draft.corner_count))
        return DG_ELIMIT;
    dg__mesh *made = dg__mesh_new(context, NULL);
    if (made == NULL)
        return DG_ENOMEM;
    dg__shape_take(outputs[0], DG_COMPONENT_MESH, made);
    DG__TRY(dg__draft_finish(context, &d.draft, d.vertex_count, (dg__topology **)&made->topology));
    DG__TRY(dg__buffer_replace(context->heap, &made->positions, d.positions, d.vertex_count * sizeof *d.positions));
    DG__TRY(dg__edge_list_finish(context->heap, &d.list, (dg__topology *)made->topology, &edges));
    dg_status status = carry(context, &d, edges, made);
    dg__buffer_release(edges.sources);
    dg__buffer_release(edges.starts);
    return status;
}

const dg__node_spec dg__dual_nodes[] = {
    {.info.name = "GeometryNodeDualMesh",
     .sockets = DG__SOCKETS(DG__IN("Mesh", GEOMETRY), DG__IN("Keep Boundaries", BOOL), DG__OUT("Dual Mesh", GEOMETRY)),
     .kernel = make_dual,
     .trees = DG__GEOMETRY_GROUP,
     .enters_instances = true},
    {.info.name = NULL},
};
