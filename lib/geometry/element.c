#include "geometry/element.h"

#include "geometry/edges.h"
#include "geometry/inherit.h"
#include "geometry/named.h"

/* Each corner gets a vertex of its own, and an edge to the next. */
static dg_status lay_out_face(dg__heap *heap, dg__mapping *mapping, uint32_t face, uint32_t *corners)
{
    const dg__edges *edges;
    dg__topology *to = (dg__topology *)mapping->to;
    uint32_t first = mapping->from->face_starts[face], count = to->corner_count;
    DG__TRY(dg__edges_of(heap, mapping->from, &edges));
    DG__TRY(dg__buffer_replace(heap, &to->listed_edges, NULL, count * sizeof(uint32_t[2])));
    *(uint32_t *)to->face_starts = 0;
    for (size_t i = 0; i < count; i++) {
        corners[i] = first + (uint32_t)i;
        ((uint32_t *)to->corners)[i] = ((uint32_t *)to->listed_edges)[2 * i] = (uint32_t)i;
        ((uint32_t *)to->listed_edges)[2 * i + 1] = (uint32_t)((i + 1) % count);
    }
    mapping->of[DG_DOMAIN_POINT].sources = mapping->from->corners + first;
    mapping->of[DG_DOMAIN_EDGE].sources = edges->of_corners + first;
    return DG_OK;
}

static dg_status lay_out(dg__heap *heap, dg__mapping *mapping, uint32_t domain, uint32_t index, uint32_t *run)
{
    const dg__edges *edges;
    dg__topology *to = (dg__topology *)mapping->to;
    if (domain == DG_DOMAIN_FACE)
        return lay_out_face(heap, mapping, index, run);
    if (domain == DG_DOMAIN_EDGE) {
        DG__TRY(dg__edges_of(heap, mapping->from, &edges));
        memcpy((uint32_t *)to->loose_edges, (const uint32_t[]){0, 1}, sizeof(uint32_t[2]));
        mapping->of[DG_DOMAIN_POINT].sources = edges->ends + 2 * (size_t)index;
        return DG_OK;
    }
    for (uint32_t i = 0; i < to->vertex_count; i++)
        run[i] = domain == DG_DOMAIN_CURVE ? mapping->from->curve_starts[index] + i : index;
    mapping->of[DG_DOMAIN_POINT].sources = run;
    if (to->component != DG_COMPONENT_CURVES)
        return DG_OK;
    return dg__buffer_replace(heap, &to->curve_starts, (const uint32_t[]){0, to->vertex_count}, sizeof(uint32_t[2]));
}

static uint32_t curve_of_point(const dg__topology *topology, uint32_t point)
{
    uint32_t low = 0, high = dg__curve_count(topology);
    while (low + 1 < high)
        *(topology->curve_starts[(low + high) / 2] <= point ? &low : &high) = (low + high) / 2;
    return low;
}

static bool is_empty(const void *user, const dg__attribute *attribute)
{
    (void)user;
    return attribute->count == 0;
}

dg_status dg__element_attributes(const dg__context *context, const dg__mesh *from, uint32_t domain,
                                 const dg_attributes **holder)
{
    dg__buffer_release(*holder);
    *holder = dg__buffer_retain(from->attributes);
    if (from->topology->component != DG_COMPONENT_MESH || domain == DG_DOMAIN_FACE)
        return DG_OK;
    for (uint32_t i = 0; i < dg__attribute_count(from->attributes); i++) {
        const dg__attribute *each = from->attributes->items[i];
        uint32_t own = each->kind.domain, fitting = own == DG_DOMAIN_FACE ? domain : DG_DOMAIN_POINT;
        if (own != DG_DOMAIN_POINT && own != domain && dg__is_passed_on(from, each, DG_COMPONENT_MESH))
            DG__TRY(
                dg__attributes_put(context, holder, dg__attribute_on_domain(context, from->topology, each, fitting)));
    }
    return DG_OK;
}

dg_status dg__extract_element(const dg__context *context, const dg__mesh *from, const dg_attributes *attributes,
                              uint32_t domain, uint32_t index, dg__shape *shape)
{
    const dg__topology *topology = from->topology;
    const uint32_t *starts = domain == DG_DOMAIN_FACE ? topology->face_starts : topology->curve_starts;
    bool is_face = domain == DG_DOMAIN_FACE;
    uint32_t count = domain == DG_DOMAIN_POINT ? 1 : domain == DG_DOMAIN_EDGE ? 2 : starts[index + 1] - starts[index];
    uint32_t curve = domain == DG_DOMAIN_POINT ? curve_of_point(topology, index) : index;
    dg__mesh *made;
    DG__TRY(dg__shape_build(context, shape, topology->component,
                            (dg__mesh_size){count, is_face, is_face ? count : 0, domain == DG_DOMAIN_EDGE}, &made));
    made->materials = dg__buffer_retain(from->materials);
    made->references = dg__buffer_retain(from->references);
    uint32_t *run = dg__buffer_new(context->heap, count * sizeof *run);
    dg__mapping mapping = {topology, made->topology,
                           .of = {[DG_DOMAIN_EDGE].sources = &index,
                                  [DG_DOMAIN_FACE].sources = &index,
                                  [DG_DOMAIN_CORNER].sources = run,
                                  [DG_DOMAIN_CURVE].sources = &curve}};
    dg_status status = run != NULL ? lay_out(context->heap, &mapping, domain, index, run) : DG_ENOMEM;
    if (status == DG_OK) {
        dg__pick_values((void *)made->positions, from->positions, topology->vertex_count, sizeof(dg_vec3),
                        mapping.of[DG_DOMAIN_POINT].sources, count);
        status = dg__attributes_inherit(context, &mapping, attributes, NULL, &made->attributes);
    }
    dg__buffer_release(run);
    return status == DG_OK ? dg__attributes_drop(context, &made->attributes, is_empty, NULL) : status;
}
