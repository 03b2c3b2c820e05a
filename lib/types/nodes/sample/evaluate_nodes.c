/* Nodes that give a field's value at another index, on another domain, or blurred among neighbours. */
#include "geometry/edges.h"
#include "geometry/inherit.h"
#include "types/nodes/sample/sample.h"

enum { GRAIN = 4096 };

DG__FIELD_SOURCE(on_domain)
{
    dg__domain domain;
    DG__TRY(dg__own_domain(request, &domain));
    if (domain.count == 0 && request->type == DG_ATTRIBUTE_QUATERNION)
        request->result = NULL; /* this node alone gives no rotation, and not zeros */
    return domain.count != 0 ? dg__field_attribute(request->call, domain, DG__VALUE(0), &request->result) : DG_OK;
}

DG__FIELD_SOURCE(at_index)
{
    const uint32_t *indices; /* in which a negative one is out of range too */
    void *picked;
    const dg__attribute *from;
    dg__domain domain;
    DG__TRY(dg__own_domain(request, &domain));
    if (domain.count == 0)
        return DG_OK;
    DG__TRY(dg__field_attribute(request->call, domain, DG__VALUE(0), &from));
    DG__TRY(dg__field_values(request->call, request->domain, DG__VALUE(1), &indices));
    DG__TRY(dg__field_result(request, request->domain.domain, &picked));
    dg__pick_values(picked, from->values, from->count, dg__attribute_bytes(request->type), indices,
                    request->domain.count);
    return DG_OK;
}

/* The cache is the attribute that is sampled, which may have no elements. */
DG__TREE_KERNEL(evaluate_values)
{
    const dg__attribute *values;
    dg__domain domain;
    DG__TRY(dg__first_domain(call, inputs[0], ((const dg__sampling *)settings)->domain, &domain));
    DG__TRY(dg__field_attribute(call, domain, DG__VALUE(1), &values));
    dg__buffer_assign(dg__modifier_cache(call), values);
    return DG_OK;
}

DG__TREE_FUNCTION(sample_index)
{
    const dg__attribute *from = dg__cache_in(user);
    const int32_t *indices = inputs[2];
    bool clamps = ((const dg__sampling *)settings)->clamp;
    for (uint32_t i = 0; i < count; i++)
        dg__put_sample(outputs[0], i, from,
                       clamps ? DG__MIN((uint32_t)DG__MAX(indices[i], 0), from->count - 1) : (uint32_t)indices[i]);
    /* Out of range, this node gives no rotation, and not zeros. */
    for (size_t i = 0; !clamps && from->kind.type == DG_ATTRIBUTE_QUATERNION && i < count; i++)
        if ((uint32_t)indices[i] >= from->count)
            dg__set_rotation(outputs[0], i, (dg_quat){0, 0, 0, 1});
}

/*
 * Elements are neighbours through a *link*: an edge for vertices and faces, a vertex for edges, and a segment for the
 * points of curves. Values are summed at each link first, so that a link of many elements costs no more than they do.
 */
typedef struct blurring {
    dg__origins elements, links; /* of each link, and of each element */
    uint32_t link_count;
    size_t width;
    bool is_integer;
    const float *weights;
    void *values;
    double *sums; /* of each link */
} blurring;

static double value_at(const blurring *b, size_t at)
{
    return b->is_integer ? (double)((const int32_t *)b->values)[at] : ((const float *)b->values)[at];
}

static void sum_at_links(void *user, uint32_t first, uint32_t end)
{
    const blurring *b = user;
    for (size_t link = first; link < end; link++)
        for (size_t k = 0; k < b->width; k++) {
            double sum = 0;
            for (uint32_t at = b->elements.starts[link]; at < b->elements.starts[link + 1]; at++)
                sum += value_at(b, b->elements.sources[at] * b->width + k);
            b->sums[link * b->width + k] = sum;
        }
}

/* An element itself has the weight 1. If the weights do not add up to more than 0, the result is 0. */
static void blend_neighbours(void *user, uint32_t first, uint32_t end)
{
    const blurring *b = user;
    for (size_t i = first; i < end; i++) {
        double sums[4] = {0}, neighbours = 0, links = b->links.starts[i + 1] - b->links.starts[i];
        for (uint32_t at = b->links.starts[i]; at < b->links.starts[i + 1]; at++) {
            size_t link = b->links.sources[at];
            neighbours += b->elements.starts[link + 1] - b->elements.starts[link] - 1.0;
            for (size_t k = 0; k < b->width; k++)
                sums[k] += b->sums[link * b->width + k];
        }
        double total = 1 + b->weights[i] * neighbours;
        for (size_t k = 0; k < b->width; k++) {
            double own = value_at(b, i * b->width + k);
            double mean = total > 0 ? (own + b->weights[i] * (sums[k] - links * own)) / total : k == 3;
            if (b->is_integer)
                ((int32_t *)b->values)[i] = (int32_t)fmin(fmax(round(mean), INT32_MIN), INT32_MAX);
            else
                ((float *)b->values)[i * b->width + k] = (float)mean;
        }
    }
}

/* Segment i starts at point i. That after the last point of an open curve has no points. */
static dg_status link_curve_points(dg_call *call, dg__scratch *scratch, dg__domain points, blurring *b)
{
    const dg__topology *topology = points.mesh->topology;
    const dg__attribute *cyclic;
    size_t pairs = 0;
    DG__TRY(dg__attribute_read(dg__modifier_context(call), points.mesh, "cyclic", DG_DOMAIN_CURVE, DG_ATTRIBUTE_BOOLEAN,
                               &cyclic));
    DG__TRY(dg__node_hold(call, cyclic));
    uint32_t *segments = dg__scratch_take(scratch, points.count, 2 * sizeof *segments);
    uint32_t *ends = dg__scratch_take(scratch, points.count, 2 * sizeof *ends);
    if (scratch->failed)
        return DG_ENOMEM;
    for (uint32_t curve = 0; curve < dg__curve_count(topology); curve++) {
        uint32_t first = topology->curve_starts[curve], end = topology->curve_starts[curve + 1];
        for (uint32_t i = first; i < end && (i + 1 < end || ((const bool *)cyclic->values)[curve]); i++, pairs += 2) {
            segments[pairs] = segments[pairs + 1] = ends[pairs] = i;
            ends[pairs + 1] = i + 1 < end ? i + 1 : first;
        }
    }
    b->link_count = points.count;
    DG__TRY(dg__origins_of_pairs(scratch, segments, ends, pairs, points.count, &b->elements));
    return dg__origins_of_pairs(scratch, ends, segments, pairs, points.count, &b->links);
}

static dg_status link_mesh_elements(dg__scratch *scratch, dg__domain domain, blurring *b)
{
    const dg__topology *topology = domain.mesh->topology;
    uint32_t through = domain.domain == DG_DOMAIN_EDGE ? DG_DOMAIN_POINT : DG_DOMAIN_EDGE;
    DG__TRY(dg__domain_size(scratch->heap, topology, through, &b->link_count));
    DG__TRY(dg__origins_of_domain(scratch, topology, domain.domain, through, &b->elements));
    return dg__origins_of_domain(scratch, topology, through, domain.domain, &b->links);
}

static dg_status run_blur(dg_call *call, dg__scratch *scratch, dg__domain domain, int32_t iterations, blurring *b)
{
    dg__workers *workers = dg__modifier_context(call)->workers;
    DG__TRY(domain.mesh->topology->component == DG_COMPONENT_MESH ? link_mesh_elements(scratch, domain, b)
                                                                  : link_curve_points(call, scratch, domain, b));
    if ((b->sums = dg__scratch_take(scratch, b->link_count, b->width * sizeof *b->sums)) == NULL)
        return DG_ENOMEM;
    for (int32_t i = 0; i < iterations; i++) {
        dg__workers_split(workers, b->link_count, GRAIN, sum_at_links, b);
        dg__workers_split(workers, domain.count, GRAIN, blend_neighbours, b);
    }
    if (!b->is_integer)
        dg__make_finite(b->values, domain.count * b->width);
    return DG_OK;
}

static bool has_neighbours(dg__domain domain)
{
    uint32_t component = domain.mesh->topology->component;
    return component == DG_COMPONENT_MESH ? domain.domain != DG_DOMAIN_CORNER
                                          : component == DG_COMPONENT_CURVES && domain.domain == DG_DOMAIN_POINT;
}

DG__FIELD_SOURCE(blur)
{
    enum { VALUE, ITERATIONS, WEIGHT };
    dg_call *call = request->call;
    dg__scratch scratch = {.heap = call->eval->heap};
    blurring b = {.width = dg__attribute_width(request->type), .is_integer = request->type == DG_ATTRIBUTE_INT};
    int32_t iterations = DG__INPUT(int32_t, ITERATIONS);
    DG__TRY(dg__field_attribute(call, request->domain, DG__VALUE(VALUE), &request->result));
    const dg__attribute *given = request->result;
    if (iterations <= 0 || !has_neighbours(request->domain) ||
        !dg__modifier_may_visit(call, (uint64_t)iterations * request->domain.count))
        return DG_OK;
    DG__TRY(dg__field_values(call, request->domain, DG__VALUE(WEIGHT), &b.weights));
    DG__TRY(dg__field_result(request, request->domain.domain, &b.values));
    memcpy(b.values, given->values, request->domain.count * dg__attribute_bytes(request->type));
    return dg__scratch_end(&scratch, run_blur(call, &scratch, request->domain, iterations, &b));
}

static const char *const blur_types[] = {"FLOAT", "INT", "FLOAT_VECTOR", "FLOAT_COLOR", NULL};

#define ANY_TYPE_AND_DOMAIN DG__TYPE_PROPERTY(dg__attribute_type_names), DG__DOMAIN_PROPERTY

const dg__node_spec dg__evaluate_nodes[] = {
    {DG__SAMPLING_NODE("FieldOnDomain", ANY_TYPE_AND_DOMAIN),
     .sockets = DG__SOCKETS(DG__FIELD_IN("Value", TYPED, 0), DG__OUT("Value", TYPED)), .source = on_domain,
     .ignores = DG__READS_POSITIONS | DG__READS_THE_REST},
    {DG__SAMPLING_NODE("FieldAtIndex", ANY_TYPE_AND_DOMAIN),
     .sockets = DG__SOCKETS(DG__FIELD_IN("Value", TYPED, 0), DG__FIELD_IN("Index", INT, 0), DG__OUT("Value", TYPED)),
     .source = at_index, .ignores = DG__READS_POSITIONS | DG__READS_THE_REST},
    {DG__SAMPLING_NODE("SampleIndex", ANY_TYPE_AND_DOMAIN, DG__PROPERTY(dg__sampling, clamp, DG_BOOL)),
     .sockets = DG__SOCKETS(DG__IN("Geometry", GEOMETRY), DG__SAMPLED_IN("Value", TYPED), DG__IN("Index", INT),
                            DG__OUT("Value", TYPED)),
     .function = sample_index, .kernel = evaluate_values},
    {DG__SAMPLING_NODE("BlurAttribute", DG__TYPE_PROPERTY(blur_types)),
     .sockets = DG__SOCKETS(DG__FIELD_IN("Value", TYPED, 0), DG__IN("Iterations", INT, .value = {1}),
                            DG__FIELD_IN("Weight", FLOAT, 1), DG__OUT("Value", TYPED)),
     .source = blur, .ignores = DG__READS_POSITIONS},
    {.info.name = NULL},
};
