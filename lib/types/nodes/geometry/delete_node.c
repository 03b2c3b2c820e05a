/* Removes vertices or faces. What stays keeps its order. */
#include "geometry/edges.h"
#include "geometry/inherit.h"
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

/*
 * Compacts `old` to the surviving edges that are not in `faced`, renumbered, and returns their count. Both lists are
 * sorted by lower vertex. `marks` starts as zeros.
 */
static size_t find_loose(const survivors *r, uint32_t *old, const uint32_t *faced, uint32_t *marks)
{
    size_t count = 0, next = 0, faced_end = DG__BUFFER_COUNT(faced);
    for (size_t i = 0, end = DG__BUFFER_COUNT(old); i < end; i += 2) {
        uint32_t low = r->places[old[i]], high = r->places[old[i + 1]];
        if (low == GONE || high == GONE)
            continue;
        for (; next < faced_end && faced[next] <= low; next += 2)
            marks[faced[next + 1]] = faced[next] + 1;
        if (marks[high] != low + 1) {
            old[2 * count] = low;
            old[2 * count++ + 1] = high;
        }
    }
    return count;
}

static dg_status keep_edges(const dg__context *context, dg__scratch *scratch, const survivors *r, dg__topology *to)
{
    uint32_t *old = NULL, *faced = NULL, *marks = dg__scratch_filled(scratch, to->vertex_count, sizeof *marks, 0);
    dg_status status = marks != NULL ? dg__mesh_edges(context, r->from, &old) : DG_ENOMEM;
    if (status == DG_OK)
        status = dg__mesh_edges(context, to, &faced);
    if (status == DG_OK)
        status = dg__buffer_replace(context->heap, &to->loose_edges, old,
                                    find_loose(r, old, faced, marks) * sizeof(uint32_t[2]));
    dg__buffer_release(old);
    dg__buffer_release(faced);
    return status;
}

static dg_status rebuild(dg_call *call, const deleting *self, const int32_t *selected)
{
    dg__scratch *scratch = dg__modifier_scratch(call);
    const dg__mesh *input = dg__modifier_input(call);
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
    DG__TRY(dg__node_build(call, r.size, &mesh));
    dg__topology *to = (dg__topology *)mesh->topology;
    for (uint32_t i = 0; i < to->vertex_count; i++)
        ((dg_vec3 *)mesh->positions)[i] = input->positions[r.vertices[i]];
    for (uint32_t i = 0, start = 0; i < to->face_count; i++) {
        ((uint32_t *)to->face_starts)[i] = start;
        start += from->face_starts[r.faces[i] + 1] - from->face_starts[r.faces[i]];
    }
    for (uint32_t i = 0; i < to->corner_count; i++)
        ((uint32_t *)to->corners)[i] = r.places[from->corners[r.corners[i]]];
    dg__buffer_assign(&mesh->materials, input->materials);
    if (self->domain == POINT || self->mode == ONLY_FACE)
        DG__TRY(keep_edges(dg__modifier_context(call), scratch, &r, to));
    return dg__mesh_inherit(dg__modifier_context(call), mesh, input, (dg__sources){r.vertices, r.faces, r.corners});
}

DG__TREE_KERNEL(delete_selected)
{
    const deleting *self = settings;
    const dg__mesh *mesh = dg__modifier_input(call);
    dg__domain domain =
        self->domain == POINT ? dg__vertex_domain(mesh) : (dg__domain){mesh->topology->face_count, NULL, mesh};
    const void *selected;
    DG__TRY(dg__field_array(call, domain, 1, &selected));
    for (uint32_t i = 0; i < domain.count; i++)
        if (((const int32_t *)selected)[i])
            return rebuild(call, self, selected);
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
