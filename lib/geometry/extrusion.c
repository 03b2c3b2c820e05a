#include "geometry/extrusion.h"

#include "geometry/convert.h"
#include "geometry/directions.h"
#include "geometry/edge_list.h"
#include "geometry/edges.h"
#include "geometry/slots.h"

/* What the faces at an old edge say of it. */
typedef struct edge_use {
    uint32_t faces, selected_faces;
    uint32_t face,
        corners[2];   /* one of its faces, a selected one if there is any, and that face's corner at each end */
    bool is_backward; /* that face runs from the edge's second end to its first */
    uint32_t side;    /* the face that is raised on it */
} edge_use;

typedef struct extruder {
    const dg__context *context;
    dg__scratch *scratch;
    dg__layout *layout;
    const dg__topology *from;
    const dg__edges *edges;
    const bool *selected;
    uint32_t vertex_count, *sources;
    uint32_t *copies; /* of each old vertex: its copy, or itself */
    edge_use *uses;
    dg__draft draft;
    dg__edge_list list;
} extruder;

static const uint32_t *ends_of(const extruder *e, size_t edge)
{
    return e->edges->ends + 2 * edge;
}

static uint32_t next_corner(const dg__topology *topology, uint32_t face, uint32_t corner)
{
    return corner + 1 < topology->face_starts[face + 1] ? corner + 1 : topology->face_starts[face];
}

static uint32_t add_vertex(extruder *e, uint32_t source)
{
    e->sources[e->vertex_count] = source;
    return e->vertex_count++;
}

/* Starts the draft and the list with the old faces and edges, and leaves room for that many more. */
static dg_status begin(extruder *e, uint64_t new_vertices, uint64_t sides, uint64_t copied_edges, uint64_t traces)
{
    const dg__topology *from = e->from;
    uint64_t faces = from->face_count + sides, corners = from->corner_count + 4 * sides;
    uint64_t edges = e->edges->count + new_vertices + copied_edges;
    if (!dg__fits_limit(e->context, from->vertex_count + new_vertices, faces, DG__MAX(corners, edges)))
        return DG_ELIMIT;
    DG__TRY(dg__draft_begin(&e->draft, e->scratch, from, faces, corners, dg__loose_edge_count(from)));
    DG__TRY(dg__edge_list_begin(&e->list, e->scratch, edges, e->edges->count + copied_edges + traces));
    dg__draft_copy(&e->draft, 0, false);
    for (uint32_t i = 0; i < e->edges->count; i++)
        dg__edge_list_trace(&e->list, dg__edge_list_add(&e->list, ends_of(e, i)[0], ends_of(e, i)[1]), i);
    return DG_OK;
}

/* Joins the new vertices up to `end` to their sources. */
static void connect_copies(extruder *e, uint32_t end)
{
    for (uint32_t i = e->from->vertex_count; i < end; i++)
        dg__edge_list_add(&e->list, e->sources[i], i);
}

/* The edge that leads to a new vertex blends the old edge too. */
static void trace_connection(extruder *e, uint32_t vertex, uint32_t edge)
{
    if (vertex >= e->from->vertex_count && edge != DG__NO_INDEX)
        dg__edge_list_trace(&e->list, e->edges->count + (vertex - e->from->vertex_count), edge);
}

static void copy_edge(extruder *e, uint32_t edge, bool has_side)
{
    uint32_t a = e->copies[ends_of(e, edge)[0]], b = e->copies[ends_of(e, edge)[1]];
    dg__edge_list_trace(&e->list, dg__edge_list_add(&e->list, a, b), edge);
    if (has_side) {
        trace_connection(e, a, edge);
        trace_connection(e, b, edge);
    }
}

/* The corners of a side: an edge's two ends, and their copies. */
enum { FIRST, SECOND, FIRST_COPY, SECOND_COPY };

static void raise_side(extruder *e, uint32_t edge, const uint8_t order[4])
{
    edge_use *use = &e->uses[edge];
    for (int i = 0; i < 4; i++) {
        uint32_t vertex = ends_of(e, edge)[order[i] % 2];
        dg__draft_corner(&e->draft, order[i] >= FIRST_COPY ? e->copies[vertex] : vertex, use->corners[order[i] % 2]);
    }
    use->side = e->draft.face_count;
    dg__draft_face(&e->draft, use->face);
}

/* `selected` is by face, or NULL. */
static dg_status find_uses(extruder *e, const bool *selected)
{
    const dg__topology *from = e->from;
    if ((e->uses = dg__scratch_filled(e->scratch, e->edges->count, sizeof *e->uses, 0)) == NULL)
        return DG_ENOMEM;
    for (uint32_t face = 0; face < from->face_count; face++)
        for (uint32_t corner = from->face_starts[face]; corner < from->face_starts[face + 1]; corner++) {
            uint32_t edge = e->edges->of_corners[corner];
            if (edge == DG__NO_INDEX)
                continue;
            edge_use *use = &e->uses[edge];
            use->faces++;
            if (selected != NULL && !selected[face])
                continue;
            use->selected_faces++;
            use->face = face;
            use->is_backward = from->corners[corner] != ends_of(e, edge)[0];
            use->corners[use->is_backward] = corner;
            use->corners[!use->is_backward] = next_corner(from, face, corner);
        }
    return DG_OK;
}

static dg_status extrude_vertices(extruder *e)
{
    for (uint32_t i = 0; i < e->from->vertex_count; i++)
        if (e->selected[i])
            e->copies[i] = add_vertex(e, i);
    DG__TRY(begin(e, e->vertex_count - e->from->vertex_count, 0, 0, 2 * (uint64_t)e->edges->count));
    connect_copies(e, e->vertex_count);
    for (size_t i = 0; i < 2 * (size_t)e->edges->count; i++)
        trace_connection(e, e->copies[e->edges->ends[i]], (uint32_t)(i / 2));
    return DG_OK;
}

/* Each side on an edge, and each of its corners, blends all the faces at that edge. */
static dg_status blend_sides(extruder *e, uint32_t domain)
{
    const dg__topology *from = e->from;
    bool of_faces = domain == DG_DOMAIN_FACE;
    size_t count = of_faces ? from->face_count : from->corner_count, room = count + 4 * (size_t)from->corner_count;
    uint32_t *targets = dg__scratch_take(e->scratch, room, 2 * sizeof *targets);
    if (targets == NULL)
        return DG_ENOMEM;
    uint32_t *sources = targets + room;
    for (uint32_t i = 0; i < count; i++)
        targets[i] = sources[i] = i;
    for (uint32_t face = 0; face < from->face_count; face++)
        for (uint32_t corner = from->face_starts[face]; corner < from->face_starts[face + 1]; corner++) {
            uint32_t edge = e->edges->of_corners[corner];
            if (edge == DG__NO_INDEX || !e->selected[edge])
                continue;
            uint32_t side = e->uses[edge].side;
            if (of_faces) {
                targets[count] = side;
                sources[count++] = face;
            }
            for (uint32_t at = e->draft.face_starts[side]; !of_faces && at < e->draft.face_starts[side + 1]; at++) {
                targets[count] = at;
                sources[count++] = e->sources[e->draft.corners[at]] == from->corners[corner]
                                       ? corner
                                       : next_corner(from, face, corner);
            }
        }
    dg__origins origins;
    DG__TRY(dg__origins_of_pairs(e->scratch, targets, sources, count,
                                 of_faces ? e->draft.face_count : e->draft.corner_count, &origins));
    *(of_faces ? &e->draft.face_sources : &e->draft.corner_sources) = (uint32_t *)origins.sources;
    dg__buffer_assign(&e->layout->mapping.of[domain].starts, origins.starts);
    return DG_OK;
}

static dg_status extrude_edges(extruder *e)
{
    static const uint8_t orders[2][4] = {{FIRST, FIRST_COPY, SECOND_COPY, SECOND},
                                         {FIRST, SECOND, SECOND_COPY, FIRST_COPY}};
    uint64_t count = 0;
    DG__TRY(find_uses(e, NULL));
    for (uint32_t i = 0; i < e->edges->count; i++)
        if (e->selected[i]) {
            e->copies[ends_of(e, i)[0]] = e->copies[ends_of(e, i)[1]] = DG__NO_INDEX;
            count++;
        }
    for (uint32_t i = 0; i < e->from->vertex_count; i++)
        if (e->copies[i] == DG__NO_INDEX)
            e->copies[i] = add_vertex(e, i);
    DG__TRY(begin(e, e->vertex_count - e->from->vertex_count, count, count, 2 * count));
    connect_copies(e, e->vertex_count);
    for (uint32_t i = 0; i < e->edges->count; i++)
        if (e->selected[i]) {
            copy_edge(e, i, true);
            /* A side continues the winding of an edge's only face. */
            raise_side(e, i, orders[e->uses[i].faces == 1 && e->uses[i].is_backward]);
        }
    DG__TRY(blend_sides(e, DG_DOMAIN_FACE));
    return blend_sides(e, DG_DOMAIN_CORNER);
}

/* An edge of a region is on its outline, or lies inside it. There it moves along, unless other faces hold it. */
enum { OUTSIDE, OUTLINE, HELD, INSIDE };

static int place_of(const edge_use *use)
{
    if (use->selected_faces < 2)
        return use->selected_faces == 0 ? OUTSIDE : OUTLINE;
    return use->faces > use->selected_faces ? HELD : INSIDE;
}

/* Copies the vertices of the edges in that place, and counts those edges. */
static uint64_t copy_ends_in(extruder *e, int place)
{
    uint64_t count = 0;
    for (uint32_t i = 0; i < e->edges->count; i++)
        if (place_of(&e->uses[i]) == place) {
            for (const uint32_t *end = ends_of(e, i); end < ends_of(e, i) + 2; end++)
                if (e->copies[*end] == *end)
                    e->copies[*end] = add_vertex(e, *end);
            count++;
        }
    return count;
}

static dg_status extrude_regions(extruder *e)
{
    static const uint8_t orders[2][4] = {{FIRST_COPY, FIRST, SECOND, SECOND_COPY},
                                         {FIRST_COPY, SECOND_COPY, SECOND, FIRST}};
    const dg__topology *from = e->from;
    DG__TRY(find_uses(e, e->selected));
    uint64_t sides = copy_ends_in(e, OUTLINE);
    uint32_t outline_end = e->vertex_count;
    uint64_t held = copy_ends_in(e, HELD);
    DG__TRY(begin(e, e->vertex_count - from->vertex_count, sides, sides + held, 2 * sides));
    connect_copies(e, outline_end);
    for (uint32_t face = 0; face < from->face_count; face++)
        for (uint32_t corner = from->face_starts[face]; e->selected[face] && corner < from->face_starts[face + 1];
             corner++)
            e->draft.corners[corner] = e->copies[from->corners[corner]];
    for (uint32_t i = 0; i < e->edges->count; i++)
        if (place_of(&e->uses[i]) == OUTLINE) {
            copy_edge(e, i, true);
            raise_side(e, i, orders[e->uses[i].is_backward]);
        }
    for (size_t i = 0; i < e->edges->count; i++) {
        if (place_of(&e->uses[i]) == HELD)
            copy_edge(e, (uint32_t)i, false);
        for (size_t k = 0; k < 2 && place_of(&e->uses[i]) == INSIDE; k++)
            e->list.ends[2 * i + k] = e->copies[ends_of(e, i)[k]];
    }
    return DG_OK;
}

static dg_status extrude_faces(extruder *e)
{
    const dg__topology *from = e->from;
    for (uint32_t face = 0; face < from->face_count; face++)
        for (uint32_t corner = from->face_starts[face]; e->selected[face] && corner < from->face_starts[face + 1];
             corner++)
            add_vertex(e, from->corners[corner]);
    uint64_t count = e->vertex_count - from->vertex_count;
    DG__TRY(begin(e, count, count, count, 2 * count));
    connect_copies(e, e->vertex_count);
    for (uint32_t face = 0, copy = from->vertex_count; face < from->face_count; face++)
        for (uint32_t corner = from->face_starts[face]; e->selected[face] && corner < from->face_starts[face + 1];
             corner++, copy++) {
            uint32_t next = next_corner(from, face, corner), next_copy = copy + next - corner;
            uint32_t edge = e->edges->of_corners[corner];
            e->draft.corners[corner] = copy;
            dg__edge_list_trace(&e->list, dg__edge_list_add(&e->list, copy, next_copy), edge);
            trace_connection(e, copy, edge);
            trace_connection(e, next_copy, edge);
            dg__draft_corner(&e->draft, next_copy, next);
            dg__draft_corner(&e->draft, copy, corner);
            dg__draft_corner(&e->draft, from->corners[corner], corner);
            dg__draft_corner(&e->draft, from->corners[next], next);
            dg__draft_face(&e->draft, face);
        }
    return DG_OK;
}

static dg_status lay_out(const dg__context *context, dg__scratch *scratch, dg__layout *layout)
{
    static dg_status (*const modes[])(extruder *) = {extrude_vertices, extrude_edges, extrude_regions, extrude_faces};
    const dg__topology *from = layout->key.from;
    extruder e = {context, scratch, layout, from, .selected = layout->key.choices};
    size_t most_copies = layout->key.settings == DG__EXTRUDE_FACES ? from->corner_count : from->vertex_count;
    DG__TRY(dg__edges_of(context->heap, from, &e.edges));
    e.sources = dg__scratch_take(scratch, from->vertex_count + most_copies, sizeof *e.sources);
    e.copies = dg__scratch_take(scratch, from->vertex_count, sizeof *e.copies);
    if (scratch->failed)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < from->vertex_count; i++)
        e.copies[i] = add_vertex(&e, i);
    DG__TRY(modes[layout->key.settings](&e));
    dg__buffer_assign(&layout->mapping.of[DG_DOMAIN_POINT].sources, e.sources);
    DG__TRY(dg__layout_finish(context, layout, &e.draft, e.vertex_count));
    return dg__layout_end(
        layout, dg__edge_list_finish(context->heap, &e.list, layout->topology, &layout->mapping.of[DG_DOMAIN_EDGE]));
}

typedef struct pull {
    dg_vec3 sum;
    float count;
} pull;

/* A vertex takes the mean offset of the selected elements at it. Its copy moves, or it does itself if it has none. */
static dg_status move_shared_vertices(dg__scratch *scratch, const dg__layout *layout, const dg_vec3 *offsets,
                                      dg_vec3 *positions)
{
    const dg__topology *from = layout->key.from;
    const bool *selected = layout->key.choices;
    const dg__edges *edges;
    bool of_edges = layout->key.settings == DG__EXTRUDE_EDGES;
    pull *pulls = dg__scratch_filled(scratch, from->vertex_count, sizeof *pulls, 0);
    if (pulls == NULL)
        return DG_ENOMEM;
    DG__TRY(dg__edges_of(scratch->heap, from, &edges));
    for (size_t i = 0; i < (of_edges ? edges->count : from->face_count); i++) {
        const uint32_t *vertices = of_edges ? edges->ends + 2 * i : from->corners + from->face_starts[i];
        for (uint32_t k = 0; selected[i] && k < (of_edges ? 2 : from->face_starts[i + 1] - from->face_starts[i]); k++)
            pulls[vertices[k]] = (pull){dg__add(pulls[vertices[k]].sum, offsets[i]), pulls[vertices[k]].count + 1};
    }
    for (uint32_t i = layout->topology->vertex_count; i-- > 0;) {
        pull *each = &pulls[layout->mapping.of[DG_DOMAIN_POINT].sources[i]];
        if (each->count != 0)
            positions[i] = dg__add(positions[i], dg__scale(each->sum, 1 / each->count));
        each->count = 0;
    }
    return DG_OK;
}

static void move_own_vertices(const dg__layout *layout, const dg_vec3 *offsets, dg_vec3 *positions)
{
    const dg__topology *from = layout->key.from;
    const bool *selected = layout->key.choices;
    bool of_faces = layout->key.settings == DG__EXTRUDE_FACES;
    dg_vec3 *next = positions + from->vertex_count;
    for (uint32_t i = 0; i < (of_faces ? from->face_count : from->vertex_count); i++)
        for (uint32_t k = 0; selected[i] && k < (of_faces ? from->face_starts[i + 1] - from->face_starts[i] : 1);
             k++, next++)
            *next = dg__add(*next, offsets[i]);
}

/* A side on an edge is flat if any face there is. So one on a loose edge is smooth. */
static dg_status shade_sides(const dg__context *context, const dg__layout *layout, const dg__mesh *from, dg__mesh *made)
{
    const dg__origins faces = layout->mapping.of[DG_DOMAIN_FACE];
    const bool *old = dg__role_values(from, DG__SMOOTH);
    dg__attribute *smooth = dg__attribute_of_role(context, DG__SMOOTH, made->topology->face_count, NULL);
    for (uint32_t i = 0; smooth != NULL && i < smooth->count; i++) {
        uint32_t at = faces.starts[i];
        while (at < faces.starts[i + 1] && old != NULL && old[faces.sources[at]])
            at++;
        ((bool *)smooth->values)[i] = at == faces.starts[i + 1];
    }
    return dg__attributes_put(context, &made->attributes, smooth);
}

static dg_status make_mesh(const dg__context *context, dg__scratch *scratch, dg__layout *layout, const dg__mesh *from,
                           const dg_vec3 *offsets, dg__mesh **made)
{
    uint64_t mode = layout->key.settings;
    uint32_t count = layout->topology->vertex_count;
    dg_vec3 *positions = dg__scratch_take(scratch, count, sizeof *positions);
    if (positions == NULL)
        return DG_ENOMEM;
    dg__pick_values(positions, from->positions, from->topology->vertex_count, sizeof *positions,
                    layout->mapping.of[DG_DOMAIN_POINT].sources, count);
    if (mode == DG__EXTRUDE_VERTICES || mode == DG__EXTRUDE_FACES)
        move_own_vertices(layout, offsets, positions);
    else
        DG__TRY(move_shared_vertices(scratch, layout, offsets, positions));
    dg__make_finite((float *)positions, 3 * (size_t)count);
    DG__TRY(dg__layout_mesh(context, layout, from, positions, made));
    if (mode == DG__EXTRUDE_EDGES)
        DG__TRY(shade_sides(context, layout, from, *made));
    return dg__directions_refit(context, *made, from, &layout->mapping, NULL);
}

dg_status dg__extrude(const dg__context *context, void **cache, const dg__mesh *from, dg__extrusion mode,
                      const bool *selected, const dg_vec3 *offsets, dg__mesh **made)
{
    dg__scratch scratch = {.heap = context->heap};
    DG__TRY(dg__layout_find(context->heap, cache, (dg__layout_key){from->topology, mode, selected}));
    dg__layout *layout = *cache;
    if (layout->topology == NULL)
        DG__TRY(dg__scratch_end(&scratch, lay_out(context, &scratch, layout)));
    return dg__scratch_end(&scratch, make_mesh(context, &scratch, layout, from, offsets, made));
}
