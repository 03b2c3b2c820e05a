/* Nodes that put elements in groups: edges, faces or points into curves, and curves into fills. */
#include "geometry/curve_fill.h"
#include "geometry/edges.h"
#include "geometry/inherit.h"
#include "geometry/slots.h"
#include "geometry/sort_keys.h"
#include "types/nodes/curve/curve.h"

/* Runs a kernel's work with a scratch. */
#define WITH_SCRATCH(name)                                                                                             \
    static dg_status name##_in(dg_call *call, dg__scratch *scratch, const void *settings, const void *const *inputs,   \
                               dg__shape *shape);                                                                      \
    DG__TREE_KERNEL(name)                                                                                              \
    {                                                                                                                  \
        dg__scratch scratch = {.heap = call->eval->heap};                                                              \
        dg__shape_clear(outputs[0]);                                                                                   \
        return dg__scratch_end(&scratch, name##_in(call, &scratch, settings, inputs, outputs[0]));                     \
    }                                                                                                                  \
    static dg_status name##_in(dg_call *call, dg__scratch *scratch, DG__SPARE const void *settings,                    \
                               const void *const *inputs, dg__shape *shape)

/* Lists the elements that have each value of an integer field. The groups are in the order of their first members. */
static dg_status find_groups(dg_call *call, dg__scratch *scratch, dg__domain domain, const dg__value *value,
                             dg__origins *groups, uint32_t *count)
{
    const uint32_t *ids;
    DG__TRY(dg__field_values(call, domain, value, &ids));
    const dg__slots firsts = dg__slots_new(scratch, domain.count);
    uint32_t *numbers = dg__scratch_take(scratch, domain.count, sizeof *numbers);
    if (firsts.indices == NULL || numbers == NULL)
        return DG_ENOMEM;
    *count = 0;
    for (uint32_t i = 0, *slot; i < domain.count; i++) {
        uint64_t place = dg__hash_number(ids[i]);
        while (*(slot = dg__slot_at(&firsts, place)) != DG__NO_INDEX && ids[*slot] != ids[i])
            place++;
        numbers[i] = *slot != DG__NO_INDEX ? numbers[*slot] : (*count)++;
        *slot = i;
    }
    return dg__origins_of_pairs(scratch, numbers, NULL, domain.count, *count, groups);
}

WITH_SCRATCH(fill_curves)
{
    enum { CURVE, GROUP_ID, MODE, FILL_RULE };
    const dg__mesh *curves = DG__INPUT(dg__shape, CURVE).curves;
    const dg__evaluated_curves *evaluated;
    dg__curve_fill fill = {.makes_ngons = DG__INPUT(int32_t, MODE), .is_non_zero = DG__INPUT(int32_t, FILL_RULE)};
    if (curves == NULL)
        return DG_OK;
    DG__TRY(find_groups(call, scratch, dg__splines_of(curves), DG__VALUE(GROUP_ID), &fill.groups, &fill.group_count));
    DG__TRY(dg__node_evaluate(call, curves, NULL, 0, &evaluated));
    return dg__fill_curves(dg__modifier_context(call), evaluated, &fill, shape);
}

/* Polylines through the vertices of a mesh or a point cloud. */
typedef struct paths {
    uint32_t count, open_count; /* the open ones come first */
    uint32_t *starts, *vertices;
    uint32_t *faces, *corners; /* that the curves and their points stand for, or NULL */
} paths;

static bool is_for_meshes(const dg_attributes *set, const dg__attribute *attribute)
{
    static const int roles[] = {DG__SMOOTH, DG__SHARP_EDGE, DG__CUSTOM_NORMAL, DG__TANGENT};
    for (uint32_t i = 0; i < DG__LENGTH(roles); i++)
        if (attribute == set->roles[roles[i]])
            return true;
    return attribute->kind.name == NULL;
}

static dg_status carry(dg_call *call, const dg__mesh *from, const dg__attribute *each, const paths *found,
                       dg__mesh *made)
{
    const dg__context *context = dg__modifier_context(call);
    uint32_t domain = each->kind.domain, count = made->topology->vertex_count;
    const dg__attribute *picked;
    if (found->faces != NULL && domain == DG_DOMAIN_FACE) {
        picked =
            dg__attribute_gather(context, each, (dg__origins){.sources = found->faces}, DG_DOMAIN_CURVE, found->count);
    } else if (found->corners != NULL && domain == DG_DOMAIN_CORNER) {
        picked = dg__attribute_gather(context, each, (dg__origins){.sources = found->corners}, DG_DOMAIN_POINT, count);
    } else {
        DG__TRY(dg__attribute_fit(context, from, each, DG_DOMAIN_POINT, each->kind.type, &picked));
        DG__TRY(dg__node_hold(call, picked));
        picked =
            dg__attribute_gather(context, picked, (dg__origins){.sources = found->vertices}, DG_DOMAIN_POINT, count);
    }
    DG__TRY(dg__node_hold(call, picked));
    return dg__attribute_write(context, made, each->kind.name, picked);
}

static dg_status make_curves(dg_call *call, const dg__mesh *from, const paths *found, dg__shape *shape)
{
    const dg__context *context = dg__modifier_context(call);
    uint32_t count = found->starts[found->count];
    dg__mesh *made;
    bool *cyclic;
    if (count == 0)
        return DG_OK;
    DG__TRY(dg__shape_build_curves(context, shape, count, found->count, &made));
    memcpy((void *)made->topology->curve_starts, found->starts, found->count * sizeof *found->starts);
    dg__pick_values((void *)made->positions, from->positions, from->topology->vertex_count, sizeof(dg_vec3),
                    found->vertices, count);
    made->materials = dg__buffer_retain(from->materials);
    for (uint32_t i = 0; i < dg__attribute_count(from->attributes); i++)
        if (!is_for_meshes(from->attributes, from->attributes->items[i]))
            DG__TRY(carry(call, from, from->attributes->items[i], found, made));
    if (found->open_count == found->count)
        return DG_OK;
    DG__TRY(dg__curves_edit(context, made, "cyclic", &cyclic));
    for (uint32_t i = 0; i < found->count; i++)
        cyclic[i] = i >= found->open_count;
    return DG_OK;
}

typedef struct walk {
    paths *found;
    dg__origins around; /* the selected ends of edges at each vertex, as places in `ends` */
    const uint32_t *ends;
    bool *is_used; /* for each edge */
} walk;

static uint32_t degree_of(const walk *w, uint32_t vertex)
{
    return w->around.starts[vertex + 1] - w->around.starts[vertex];
}

/* Follows edges from one's end until they fork, stop or come back. A loop does not repeat its first vertex. */
static void follow(const walk *w, uint32_t end, bool is_loop)
{
    paths *found = w->found;
    uint32_t at = found->starts[found->count];
    found->vertices[at++] = w->ends[end];
    while (!w->is_used[end / 2]) {
        uint32_t vertex = found->vertices[at++] = w->ends[end ^ 1];
        const uint32_t *ways = w->around.sources + w->around.starts[vertex];
        w->is_used[end / 2] = true;
        if (degree_of(w, vertex) == 2)
            end = ways[ways[0] == (end ^ 1)];
    }
    found->starts[++found->count] = at - is_loop;
}

static dg_status trace_edges(dg__scratch *scratch, const dg__topology *topology, const bool *selected, paths *found)
{
    const dg__edges *edges;
    DG__TRY(dg__edges_of(scratch->heap, topology, &edges));
    size_t count = 2 * (size_t)edges->count;
    uint32_t *ends = dg__scratch_take(scratch, count, sizeof *ends);
    walk w = {found, .ends = ends, .is_used = dg__scratch_filled(scratch, edges->count, sizeof(bool), 0)};
    found->starts = dg__scratch_filled(scratch, edges->count + (size_t)1, sizeof *found->starts, 0);
    found->vertices = dg__scratch_take(scratch, count, sizeof *found->vertices);
    if (scratch->failed)
        return DG_ENOMEM;
    for (size_t i = 0; i < count; i++)
        ends[i] = selected[i / 2] ? edges->ends[i] : DG__NO_INDEX;
    DG__TRY(dg__origins_of_pairs(scratch, ends, NULL, count, topology->vertex_count, &w.around));
    for (int are_loops = 0; are_loops < 2; are_loops++) {
        found->open_count = found->count;
        for (uint32_t vertex = 0; vertex < topology->vertex_count; vertex++)
            for (uint32_t i = 0, degree = degree_of(&w, vertex); (degree == 2) == are_loops && i < degree; i++) {
                uint32_t end = w.around.sources[w.around.starts[vertex] + (are_loops ? 1 - i : i)];
                if (!w.is_used[end / 2])
                    follow(&w, end, are_loops);
            }
    }
    return DG_OK;
}

static dg_status trace_faces(dg__scratch *scratch, const dg__topology *topology, const bool *selected, paths *found)
{
    found->faces = dg__scratch_take(scratch, topology->face_count, sizeof *found->faces);
    found->corners = dg__scratch_take(scratch, topology->corner_count, sizeof *found->corners);
    found->starts = dg__scratch_filled(scratch, topology->face_count + (size_t)1, sizeof *found->starts, 0);
    found->vertices = dg__scratch_take(scratch, topology->corner_count, sizeof *found->vertices);
    if (scratch->failed)
        return DG_ENOMEM;
    for (uint32_t face = 0, at = 0; face < topology->face_count; face++) {
        if (!selected[face])
            continue;
        for (uint32_t corner = topology->face_starts[face]; corner < topology->face_starts[face + 1]; corner++) {
            found->corners[at] = corner;
            found->vertices[at++] = topology->corners[corner];
        }
        found->faces[found->count] = face;
        found->starts[++found->count] = at;
    }
    return DG_OK;
}

WITH_SCRATCH(mesh_to_curves)
{
    const dg__mesh *mesh = DG__INPUT(dg__shape, 0).mesh;
    bool takes_faces = *(const int32_t *)settings != 0;
    const bool *selected;
    dg__domain domain;
    paths found = {0};
    DG__TRY(dg__domain_of(call, mesh, takes_faces ? DG_DOMAIN_FACE : DG_DOMAIN_EDGE, &domain));
    if (domain.count == 0)
        return DG_OK;
    DG__TRY(dg__field_values(call, domain, DG__VALUE(1), &selected));
    DG__TRY((takes_faces ? trace_faces : trace_edges)(scratch, mesh->topology, selected, &found));
    return make_curves(call, mesh, &found, shape);
}

WITH_SCRATCH(points_to_curves)
{
    enum { POINTS, GROUP_ID, WEIGHT };
    const dg__domain points = dg__points_of(DG__INPUT(dg__shape, POINTS).points);
    const float *weights;
    dg__origins groups;
    paths found = {0};
    if (points.count == 0)
        return DG_OK;
    DG__TRY(find_groups(call, scratch, points, DG__VALUE(GROUP_ID), &groups, &found.count));
    DG__TRY(dg__field_values(call, points, DG__VALUE(WEIGHT), &weights));
    uint64_t *keys = dg__scratch_take(scratch, points.count, sizeof *keys);
    if (keys == NULL)
        return DG_ENOMEM;
    found = (paths){found.count, found.count, (uint32_t *)groups.starts, .vertices = (uint32_t *)groups.sources};
    for (uint32_t i = 0; i < points.count; i++)
        keys[i] = dg__weighted_key(weights[found.vertices[i]], found.vertices[i]);
    for (uint32_t i = 0; i < found.count; i++)
        dg__sort_keys(keys + found.starts[i], found.starts[i + 1] - found.starts[i]);
    for (uint32_t i = 0; i < points.count; i++)
        found.vertices[i] = (uint32_t)keys[i];
    return make_curves(call, points.mesh, &found, shape);
}

const dg__node_spec dg__curve_grouping_nodes[] = {
    {.info.name = "GeometryNodeFillCurve",
     .sockets = DG__SOCKETS(DG__IN("Curve", GEOMETRY), DG__FIELD_IN("Group ID", INT, 0), DG__IN("Mode", MENU),
                            DG__IN("Fill Rule", MENU), DG__OUT("Mesh", GEOMETRY)),
     .menus = DG__MENUS(DG__OPTIONS("Triangles", "N-gons"), DG__OPTIONS("Even-Odd", "Non-Zero")),
     DG__CURVE_KERNEL(fill_curves)},
    {.info = {.name = "GeometryNodeMeshToCurve", DG__CURVE_MODE(0, "EDGES", "FACES")},
     .sockets = DG__SOCKETS(DG__IN("Mesh", GEOMETRY), DG__SELECTION_IN, DG__OUT("Curve", GEOMETRY)),
     DG__CURVE_KERNEL(mesh_to_curves)},
    {.info.name = "GeometryNodePointsToCurves",
     .sockets = DG__SOCKETS(DG__IN("Points", GEOMETRY), DG__FIELD_IN("Curve Group ID", INT, 0),
                            DG__FIELD_IN("Weight", FLOAT, 0), DG__OUT("Curves", GEOMETRY)),
     DG__CURVE_KERNEL(points_to_curves)},
    {.info.name = NULL},
};
