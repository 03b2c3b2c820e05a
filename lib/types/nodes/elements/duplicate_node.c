/* Duplicate Elements: the result is the copies alone, and no copy of an edge or a face shares a vertex. */
#include "geometry/hashes.h"
#include "types/nodes/elements/elements.h"

enum { GEOMETRY, SELECTION, AMOUNT };
enum { DUPLICATE_INDEX = 1 };

/* The work on one component. */
typedef struct copying {
    dg__domain domain;
    const bool *selected;
    uint32_t *sources; /* a buffer with the element that each copy is of */
    dg__layout *layout;
} copying;

/* The first point of an element, if each has points of its own. For a face, that is also its first corner. */
static uint64_t first_point(const dg__topology *topology, uint32_t domain, uint32_t element)
{
    return domain == DG_DOMAIN_FACE    ? topology->face_starts[element]
           : domain == DG_DOMAIN_CURVE ? topology->curve_starts[element]
                                       : (uint64_t)element << (domain == DG_DOMAIN_EDGE);
}

static dg_status list_copies(dg_call *call, const void *const *inputs, copying *job)
{
    const dg__domain domain = job->domain;
    const dg__topology *from = domain.mesh->topology;
    const int32_t *amounts;
    uint64_t total = 0, points = 0;
    DG__TRY(dg__field_values(call, domain, DG__VALUE(SELECTION), &job->selected));
    DG__TRY(dg__field_values(call, domain, DG__VALUE(AMOUNT), &amounts));
    for (uint32_t i = 0; i < domain.count; i++)
        if (job->selected[i] && amounts[i] > 0) {
            total += (uint32_t)amounts[i];
            points +=
                (uint32_t)amounts[i] * (first_point(from, domain.domain, i + 1) - first_point(from, domain.domain, i));
        }
    if (!dg__fits_limit(dg__modifier_context(call), points, total, 0))
        return DG_ELIMIT;
    if ((job->sources = dg__node_array(call, total, sizeof(uint32_t))) == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0, at = 0; i < domain.count; i++)
        for (int32_t copy = 0; job->selected[i] && copy < amounts[i]; copy++)
            job->sources[at++] = i;
    return DG_OK;
}

static dg_status lay_out_edges(const dg__context *context, dg__scratch *scratch, dg__layout *layout,
                               const uint32_t *sources)
{
    uint32_t count = DG__BUFFER_COUNT(sources), *points = dg__scratch_take(scratch, count, 2 * sizeof *points);
    const dg__edges *old;
    dg__draft draft;
    DG__TRY(dg__edges_of(context->heap, layout->key.from, &old));
    DG__TRY(dg__draft_begin(&draft, scratch, layout->key.from, 0, 0, count));
    for (uint32_t i = 0; i < count; i++) {
        memcpy(points + 2 * (size_t)i, old->ends + 2 * (size_t)sources[i], 2 * sizeof *points);
        dg__draft_loose_edge(&draft, 2 * i, 2 * i + 1);
    }
    dg__buffer_assign(&layout->mapping.of[DG_DOMAIN_POINT].sources, points);
    dg__buffer_assign(&layout->mapping.of[DG_DOMAIN_EDGE].sources, sources);
    return dg__layout_finish(context, layout, &draft, 2 * count);
}

/* Each new corner has the number of its vertex and of its edge. */
static dg_status lay_out_faces(const dg__context *context, dg__scratch *scratch, dg__layout *layout,
                               const uint32_t *sources)
{
    const dg__topology *from = layout->key.from;
    uint32_t count = DG__BUFFER_COUNT(sources), total = 0;
    const dg__edges *old;
    dg__draft draft;
    for (uint32_t i = 0; i < count; i++)
        total += from->face_starts[sources[i] + 1] - from->face_starts[sources[i]];
    uint32_t *points = dg__scratch_take(scratch, total, sizeof *points);
    uint32_t *edges = dg__scratch_take(scratch, total, sizeof *edges);
    DG__TRY(dg__edges_of(context->heap, from, &old));
    DG__TRY(dg__draft_begin(&draft, scratch, from, count, total, 0));
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t corner = from->face_starts[sources[i]]; corner < from->face_starts[sources[i] + 1]; corner++) {
            points[draft.corner_count] = from->corners[corner];
            edges[draft.corner_count] = old->of_corners[corner];
            dg__draft_corner(&draft, draft.corner_count, corner);
        }
        dg__draft_face(&draft, sources[i]);
    }
    dg__buffer_assign(&layout->mapping.of[DG_DOMAIN_POINT].sources, points);
    dg__buffer_assign(&layout->mapping.of[DG_DOMAIN_EDGE].sources, edges);
    return dg__layout_finish(context, layout, &draft, total);
}

static dg_status lay_out(const dg__context *context, dg__scratch *scratch, dg__layout *layout, uint32_t domain,
                         const uint32_t *sources)
{
    dg__subset subset;
    if (domain == DG_DOMAIN_EDGE)
        return lay_out_edges(context, scratch, layout, sources);
    if (domain == DG_DOMAIN_FACE)
        return lay_out_faces(context, scratch, layout, sources);
    DG__TRY(dg__subset_begin(scratch, layout->key.from, &subset));
    subset = (dg__subset){.room = subset.room, .splits_curves = domain == DG_DOMAIN_POINT};
    subset.of[domain] = (dg__index_list){sources, DG__BUFFER_COUNT(sources)};
    return dg__subset_lay_out(context, layout, &subset);
}

/* Which copy of its element the one at `place` is, given that of the one before. */
static uint32_t copy_number(const uint32_t *sources, uint32_t place, uint32_t before)
{
    return place != 0 && sources[place] == sources[place - 1] ? before + 1 : 0;
}

static bool is_group(DG__SPARE const void *user, const dg__attribute *attribute)
{
    return dg__is_group(attribute);
}

/* Makes them plain attributes. */
static dg_status dissolve_vertex_groups(const dg__context *context, dg__mesh *mesh)
{
    const dg_attributes *old = dg__buffer_retain(mesh->attributes);
    dg_status status = dg__attributes_drop(context, &mesh->attributes, is_group, NULL);
    for (uint32_t i = 0; status == DG_OK && i < dg__attribute_count(old); i++) {
        const dg__attribute *each = old->items[i];
        const dg__attribute_kind plain = {each->kind.name, DG_DOMAIN_POINT, DG_ATTRIBUTE_FLOAT, 0};
        const void *weights;
        if (dg__is_group(each) && dg__attribute_named(old, plain.name, false) == NULL &&
            (status = dg__dense_values(context->heap, each, &weights)) == DG_OK)
            status =
                dg__attributes_put(context, &mesh->attributes, dg__attribute_new(context, plain, each->count, weights));
    }
    dg__buffer_release(old);
    return status;
}

/*
 * The points of a first copy keep their ids, and the others get hashes of those. Instances lose theirs. Where points
 * are copied one by one, Blender takes the id at a point's place among the selected ones, and so does this.
 */
static dg_status renew_ids(dg_call *call, const copying *job, dg__mesh *made)
{
    const dg__context *context = dg__modifier_context(call);
    const dg__attribute *old = dg__attribute_named(job->domain.mesh->attributes, "id", false);
    const uint32_t *origins = job->layout->mapping.of[DG_DOMAIN_POINT].sources, domain = job->domain.domain;
    uint32_t *ids, passed = 0, place = 0;
    if (made->topology->component == DG__COMPONENT_INSTANCES)
        return dg__attribute_remove(context, made, "id");
    if (old == NULL || old->kind.domain != DG_DOMAIN_POINT || old->kind.type != DG_ATTRIBUTE_INT)
        return DG_OK;
    DG__TRY(dg__attribute_add(context, made, "id", DG_DOMAIN_POINT, DG_ATTRIBUTE_INT, &ids));
    for (uint32_t i = 0, copy = 0, point = 0; i < DG__BUFFER_COUNT(job->sources); i++) {
        while (passed < job->sources[i])
            place += job->selected[passed++];
        for (copy = copy_number(job->sources, i, copy); point < first_point(made->topology, domain, i + 1); point++) {
            uint32_t id = ((const uint32_t *)old->values)[domain == DG_DOMAIN_POINT ? place : origins[point]];
            ids[point] = copy != 0 ? dg__hash_pair(id, copy) : id;
        }
    }
    return DG_OK;
}

static dg_status duplicate_component(dg_call *call, copying *job, dg__shape *shape, const char *index_name)
{
    const dg__context *context = dg__modifier_context(call);
    dg__scratch scratch = {.heap = context->heap};
    const dg__domain domain = job->domain;
    const uint32_t *sources = job->sources;
    dg__mesh *made;
    uint32_t *numbers;
    DG__TRY(dg__node_layout(call, 0, (dg__layout_key){domain.mesh->topology, domain.domain, sources}, &job->layout));
    if (job->layout->topology == NULL)
        DG__TRY(dg__scratch_end(&scratch, lay_out(context, &scratch, job->layout, domain.domain, sources)));
    DG__TRY(dg__shape_inherit(context, shape, job->layout, domain.mesh, &made));
    /* As in Blender, only curves keep their materials, and no modifier can use the vertex groups. */
    if (made->topology->component != DG_COMPONENT_CURVES)
        dg__buffer_assign(&made->materials, NULL);
    DG__TRY(dissolve_vertex_groups(context, made));
    DG__TRY(renew_ids(call, job, made));
    if (index_name == NULL)
        return DG_OK;
    DG__TRY(dg__attribute_add(context, made, index_name, domain.domain, DG_ATTRIBUTE_INT, &numbers));
    for (uint32_t i = 0, copy = 0; i < DG__BUFFER_COUNT(sources); i++)
        numbers[i] = copy = copy_number(sources, i, copy);
    return DG_OK;
}

DG__TREE_KERNEL(duplicate)
{
    /* Copying the edges of a mesh leaves the curves and points beside it. */
    if (dg__element_domain(settings) == DG_DOMAIN_EDGE && DG__INPUT(dg__shape, GEOMETRY).mesh != NULL)
        dg__shape_take(outputs[GEOMETRY], DG_COMPONENT_MESH, NULL);
    else
        dg__shape_clear(outputs[GEOMETRY]);
    for (uint32_t i = 0; i < DG__SHAPE_COMPONENTS; i++) {
        copying job;
        DG__TRY(dg__domain_of(call, DG__INPUT(dg__shape, GEOMETRY).components[i], dg__element_domain(settings),
                              &job.domain));
        if (job.domain.count == 0)
            continue;
        DG__TRY(list_copies(call, inputs, &job));
        if (DG__BUFFER_COUNT(job.sources) != 0)
            DG__TRY(duplicate_component(call, &job, outputs[GEOMETRY], dg__captured_name(outputs[DUPLICATE_INDEX])));
    }
    return DG_OK;
}

/* As dg__element_domain_properties, but for one name. */
static const dg_property_info properties[] = {
    {.name = "domain", .type = DG_ENUM, .options = DG__OPTIONS("POINT", "EDGE", "FACE", "SPLINE", "INSTANCE")}, {0}};

const dg__node_spec dg__duplicate_nodes[] = {
    {.info = {.name = "GeometryNodeDuplicateElements", DG__NODE_SETTINGS(int32_t, properties, 0)},
     .sockets = DG__SOCKETS(DG__IN("Geometry", GEOMETRY), DG__SELECTION_IN, DG__FIELD_IN("Amount", INT, 1),
                            DG__OUT("Geometry", GEOMETRY), DG__CAPTURED_OUT("Duplicate Index", INT)),
     .kernel = duplicate,
     .trees = DG__GEOMETRY_GROUP,
     .enters_instances = true,
     .takes_instances = dg__is_instance_domain},
    {.info.name = NULL},
};
