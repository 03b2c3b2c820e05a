/* Removes vertices, points or faces. What stays keeps its order. */
#include "geometry/directions.h"
#include "geometry/edges.h"
#include "types/nodes/shape.h"

typedef struct deleting {
    int32_t domain, mode;
} deleting;

enum { POINT, FACE };
enum { ALL, ONLY_FACE };

#define GONE UINT32_MAX

static const dg_property_info properties[] = {
    DG__PROPERTY(deleting, domain, DG_ENUM, .options = DG__OPTIONS("POINT", "FACE")),
    DG__PROPERTY(deleting, mode, DG_ENUM, .options = DG__OPTIONS("ALL", "ONLY_FACE")),
    {0},
};

/* The elements that are not deleted. */
typedef struct survivors {
    const dg__topology *from;
    dg__mesh_size size;
    uint32_t *vertices, *faces, *corners; /* the old index of each */
    uint32_t *places;                     /* of each old vertex: its new index, or GONE */
} survivors;

static bool is_face_deleted(const deleting *self, const dg__topology *from, const int32_t *selected, uint32_t face)
{
    if (self->domain == FACE)
        return selected[face];
    for (uint32_t corner = from->face_starts[face]; corner < from->face_starts[face + 1]; corner++)
        if (selected[from->corners[corner]])
            return true;
    return false;
}

static void find_survivors(const deleting *self, const int32_t *selected, survivors *r)
{
    const dg__topology *from = r->from;
    for (uint32_t i = 0; i < from->vertex_count; i++)
        r->places[i] = self->mode == ALL && (self->domain == FACE || selected[i]) ? GONE : 0;
    for (uint32_t face = 0; face < from->face_count; face++) {
        if (is_face_deleted(self, from, selected, face))
            continue;
        r->faces[r->size.faces++] = face;
        for (uint32_t corner = from->face_starts[face]; corner < from->face_starts[face + 1]; corner++) {
            r->corners[r->size.corners++] = corner;
            r->places[from->corners[corner]] = 0;
        }
    }
    for (uint32_t i = 0; i < from->vertex_count; i++)
        if (r->places[i] != GONE)
            r->vertices[r->places[i] = (uint32_t)r->size.vertices++] = i;
}

/* An edge stays while both its vertices do. */
static dg_status keep_edges(dg__scratch *scratch, const survivors *r, dg__topology *to)
{
    const dg__edges *old;
    DG__TRY(dg__edges_of(scratch->heap, r->from, &old));
    uint32_t *kept = dg__scratch_take(scratch, old->count, 2 * sizeof *kept);
    size_t count = 0;
    if (kept == NULL)
        return DG_ENOMEM;
    for (size_t i = 0; i < old->count; i++) {
        kept[2 * count] = r->places[old->ends[2 * i]];
        kept[2 * count + 1] = r->places[old->ends[2 * i + 1]];
        count += kept[2 * count] != GONE && kept[2 * count + 1] != GONE;
    }
    return dg__keep_loose_edges(scratch->heap, to, kept, count);
}

/* A curve stays while any of its points does. */
static dg_status keep_curves(dg__scratch *scratch, const survivors *r, dg__topology *to, dg__origins *origins)
{
    uint32_t count = 0, old_count = dg__curve_count(r->from);
    uint32_t *starts = dg__scratch_take(scratch, old_count + (size_t)1, sizeof *starts);
    uint32_t *sources = dg__scratch_take(scratch, old_count, sizeof *sources);
    if (starts == NULL || sources == NULL)
        return DG_ENOMEM;
    starts[0] = 0;
    for (uint32_t curve = 0, end = 0; curve < old_count; curve++) {
        while (end < to->vertex_count && r->vertices[end] < r->from->curve_starts[curve + 1])
            end++;
        if (end > starts[count]) {
            sources[count] = curve;
            starts[++count] = end;
        }
    }
    origins->sources = sources;
    return dg__buffer_replace(scratch->heap, &to->curve_starts, starts, count != 0 ? (count + 1) * sizeof *starts : 0);
}

static dg_status rebuild(dg_call *call, const deleting *self, const dg__mesh *input, const int32_t *selected)
{
    dg__scratch *scratch = dg__modifier_scratch(call);
    const dg__topology *from = input->topology;
    survivors r = {.from = from,
                   .vertices = dg__scratch_take(scratch, from->vertex_count, sizeof(uint32_t)),
                   .faces = dg__scratch_take(scratch, from->face_count, sizeof(uint32_t)),
                   .corners = dg__scratch_take(scratch, from->corner_count, sizeof(uint32_t)),
                   .places = dg__scratch_take(scratch, from->vertex_count, sizeof(uint32_t))};
    dg__mesh *mesh;
    if (scratch->failed)
        return DG_ENOMEM;
    find_survivors(self, selected, &r);
    DG__TRY(dg__blank_mesh(dg__modifier_context(call), NULL, r.size, &mesh));
    dg__modifier_make_component(call, from->component, mesh);
    dg__topology *to = (dg__topology *)mesh->topology;
    to->component = from->component;
    for (uint32_t i = 0; i < to->vertex_count; i++)
        ((dg_vec3 *)mesh->positions)[i] = input->positions[r.vertices[i]];
    for (uint32_t i = 0, start = 0; i < to->face_count; i++) {
        ((uint32_t *)to->face_starts)[i] = start;
        start += from->face_starts[r.faces[i] + 1] - from->face_starts[r.faces[i]];
    }
    for (uint32_t i = 0; i < to->corner_count; i++)
        ((uint32_t *)to->corners)[i] = r.places[from->corners[r.corners[i]]];
    dg__buffer_assign(&mesh->materials, input->materials);
    dg__mapping mapping = {.from = from, .to = to};
    mapping.of[DG_DOMAIN_POINT].sources = r.vertices;
    mapping.of[DG_DOMAIN_FACE].sources = r.faces;
    mapping.of[DG_DOMAIN_CORNER].sources = r.corners;
    if (from->component == DG_COMPONENT_CURVES)
        DG__TRY(keep_curves(scratch, &r, to, &mapping.of[DG_DOMAIN_CURVE]));
    else if (self->domain == POINT || self->mode == ONLY_FACE)
        DG__TRY(keep_edges(scratch, &r, to));
    DG__TRY(dg__mesh_inherit(dg__modifier_context(call), mesh, input, &mapping));
    return dg__directions_refit(dg__modifier_context(call), mesh, input, &mapping, NULL);
}

static dg_status delete_from(dg_call *call, const deleting *self, const dg__mesh *mesh)
{
    dg__domain domain =
        self->domain == POINT ? dg__vertex_domain(mesh) : (dg__domain){mesh->topology->face_count, NULL, mesh};
    const void *selected;
    DG__TRY(dg__field_array(call, domain, 1, &selected));
    for (uint32_t i = 0; i < domain.count; i++)
        if (((const int32_t *)selected)[i])
            return rebuild(call, self, mesh, selected);
    return DG_OK;
}

DG__TREE_KERNEL(delete_selected)
{
    const deleting *self = settings;
    DG__TRY(delete_from(call, self, dg__modifier_input(call)));
    /* The mode is for meshes alone. */
    for (int i = 0; self->domain == POINT && i < DG__OTHER_COMPONENTS; i++)
        if (dg__has_vertices(DG__INPUT(dg__shape, 0).geometry.others[i]))
            DG__TRY(delete_from(call, &(deleting){POINT, ALL}, DG__INPUT(dg__shape, 0).geometry.others[i]));
    return DG_OK;
}

const dg__node_spec dg__delete_node = {
    .info = {.name = "GeometryNodeDeleteGeometry", DG__NODE_SETTINGS(deleting, properties, 0)},
    .sockets =
        DG__SOCKETS(DG__IN("Geometry", GEOMETRY), DG__IN("Selection", BOOL, .flags = DG_SOCKET_FIELD, .value = {1}),
                    DG__OUT("Geometry", GEOMETRY)),
    .kernel = delete_selected,
    .trees = DG__GEOMETRY_GROUP,
    .enters_instances = true};
