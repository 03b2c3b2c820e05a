/* Sums and statistics of a field, over groups of elements or a whole geometry. Vectors go component by component. */
#include "types/nodes/function/function.h"
#include "types/nodes/sample/sample.h"

/* In the order of the outputs of Attribute Statistic. */
enum { MEAN, MEDIAN, SUM, MINIMUM, MAXIMUM, RANGE, DEVIATION, VARIANCE, STATISTICS };
enum { VALUE, GROUP_ID };

/* One component of the values of at least one element. */
typedef struct series {
    const void *values;
    size_t width;
    const uint32_t *elements; /* NULL for the first `count` */
    size_t count;
    bool is_integer;
} series;

static size_t element_in(const series *s, size_t i)
{
    return s->elements != NULL ? s->elements[i] : i;
}

static const void *place_in(const series *s, size_t i)
{
    return (const float *)s->values + element_in(s, i) * s->width;
}

static double number_in(const series *s, size_t i)
{
    return s->is_integer ? (double)*(const int32_t *)place_in(s, i) : *(const float *)place_in(s, i);
}

/*
 * The float that would be at `rank` after sorting. Radix selection: each pass finds one more byte of its key, which is
 * its bits changed so that they sort as an unsigned integer.
 */
static float float_at_rank(const series *s, size_t rank)
{
    const uint32_t sign = 1U << 31;
    uint32_t found = 0, key;
    float number;
    for (int shift = 24; shift >= 0; shift -= 8) {
        uint32_t counts[256] = {0}, byte = 0;
        for (size_t i = 0; i < s->count; i++) {
            memcpy(&key, place_in(s, i), sizeof key);
            key = (key & sign ? ~key : key | sign) >> shift;
            counts[key & 255] += key >> 8 == found;
        }
        while (rank >= counts[byte])
            rank -= counts[byte++];
        found = found << 8 | byte;
    }
    key = found & sign ? found & ~sign : ~found;
    memcpy(&number, &key, sizeof number);
    return number;
}

static double median_of(const series *s)
{
    double upper = float_at_rank(s, s->count / 2);
    return s->count % 2 != 0 ? upper : (upper + float_at_rank(s, s->count / 2 - 1)) / 2;
}

/* Fills the statistics up to RANGE, but for the median; and the others if they have a bit in `wanted`. */
static void describe(const series *s, uint32_t wanted, double results[STATISTICS])
{
    double sum = 0, squares = 0, low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < s->count; i++) {
        double number = number_in(s, i);
        sum += number;
        low = DG__MIN(low, number);
        high = DG__MAX(high, number);
    }
    double mean = sum / (double)s->count;
    for (size_t i = 0; wanted >> DEVIATION != 0 && i < s->count; i++)
        squares += (number_in(s, i) - mean) * (number_in(s, i) - mean);
    results[MEAN] = mean;
    results[MEDIAN] = wanted >> MEDIAN & 1 ? median_of(s) : 0;
    results[SUM] = sum;
    results[MINIMUM] = low;
    results[MAXIMUM] = high;
    results[RANGE] = high - low;
    results[VARIANCE] = squares / (double)s->count;
    results[DEVIATION] = sqrt(results[VARIANCE]);
}

/* What a source that works on groups starts with. `groups` stays NULL if its domain has no elements. */
typedef struct grouped {
    const dg__id_groups *groups;
    const void *values;
    void *results;
    size_t width;
} grouped;

static dg_status begin_grouped(dg__field_request *request, const void *const *inputs, grouped *g)
{
    dg__domain domain;
    *g = (grouped){.width = dg__attribute_width(request->type)};
    DG__TRY(dg__own_domain(request, &domain));
    if (domain.count == 0)
        return DG_OK;
    DG__TRY(dg__field_values(request->call, domain, DG__VALUE(VALUE), &g->values));
    DG__TRY(dg__id_groups_of(request->call, domain, DG__VALUE(GROUP_ID), &g->groups));
    return dg__field_result(request, domain.domain, &g->results);
}

static dg_status end_grouped(const dg__field_request *request, const grouped *g)
{
    if (g->groups != NULL && request->type != DG_ATTRIBUTE_INT)
        dg__make_finite(g->results, request->result->count * g->width);
    return DG_OK;
}

static series series_of(const grouped *g, uint32_t group, size_t component, bool is_integer)
{
    const uint32_t *starts = g->groups->members.starts + group;
    return (series){(const float *)g->values + component, g->width, g->groups->members.sources + starts[0],
                    starts[1] - starts[0], is_integer};
}

/* The node's outputs are the statistic `first` and the one after it. */
static dg_status describe_groups(dg__field_request *request, const void *const *inputs, uint32_t first)
{
    uint32_t wanted = first + request->output;
    grouped g;
    DG__TRY(begin_grouped(request, inputs, &g));
    for (uint32_t group = 0; g.groups != NULL && group < g.groups->count; group++)
        for (size_t k = 0; k < g.width; k++) {
            series s = series_of(&g, group, k, request->type == DG_ATTRIBUTE_INT);
            double results[STATISTICS];
            describe(&s, 1U << wanted, results);
            for (size_t i = 0; i < s.count; i++)
                if (s.is_integer)
                    ((int32_t *)g.results)[element_in(&s, i)] = (int32_t)results[wanted];
                else
                    ((float *)g.results)[element_in(&s, i) * g.width + k] = (float)results[wanted];
        }
    return end_grouped(request, &g);
}

DG__FIELD_SOURCE(average)
{
    return describe_groups(request, inputs, MEAN);
}

DG__FIELD_SOURCE(min_and_max)
{
    return describe_groups(request, inputs, MINIMUM);
}

DG__FIELD_SOURCE(variance)
{
    return describe_groups(request, inputs, DEVIATION);
}

typedef union total {
    float numbers[DG__WIDEST_ATTRIBUTE];
    uint32_t integer; /* unsigned, to wrap round */
} total;

/* Transforms accumulate as a product. */
static void add_to(total *sum, uint32_t type, size_t width, const void *value)
{
    if (type == DG_ATTRIBUTE_FLOAT4X4)
        dg__multiply_4x4(sum->numbers, value, sum->numbers);
    else if (type == DG_ATTRIBUTE_INT)
        sum->integer += *(const uint32_t *)value;
    else
        for (size_t k = 0; k < width; k++)
            sum->numbers[k] += ((const float *)value)[k];
}

DG__FIELD_SOURCE(accumulate)
{
    enum { LEADING, TRAILING, TOTAL };
    size_t bytes = dg__attribute_bytes(request->type);
    grouped g;
    DG__TRY(begin_grouped(request, inputs, &g));
    for (uint32_t group = 0; g.groups != NULL && group < g.groups->count; group++) {
        series s = series_of(&g, group, 0, false);
        total sum = {0};
        dg__fill_defaults(&sum, request->type, 1);
        for (size_t i = 0; i < s.count; i++) {
            if (request->output == TRAILING)
                memcpy((char *)g.results + element_in(&s, i) * bytes, &sum, bytes);
            add_to(&sum, request->type, g.width, place_in(&s, i));
            if (request->output == LEADING)
                memcpy((char *)g.results + element_in(&s, i) * bytes, &sum, bytes);
        }
        for (size_t i = 0; request->output == TOTAL && i < s.count; i++)
            memcpy((char *)g.results + element_in(&s, i) * bytes, &sum, bytes);
    }
    return end_grouped(request, &g);
}

/* Over the selected elements of all components. With none, all outputs are 0. */
DG__TREE_KERNEL(describe_geometry)
{
    enum { GEOMETRY, SELECTION, ATTRIBUTE };
    size_t width = dg__socket_width(DG__VALUE(ATTRIBUTE)->type), room = 0, count = 0;
    dg__domain domains[DG__SHAPE_COMPONENTS];
    uint32_t wanted = 0;
    for (uint32_t i = 0; i < DG__SHAPE_COMPONENTS; i++) {
        DG__TRY(dg__domain_of(call, DG__INPUT(dg__shape, GEOMETRY).components[i],
                              (uint32_t)((const dg__sampling *)settings)->domain, &domains[i]));
        room += domains[i].count;
    }
    float *gathered = dg__node_array(call, room, width * sizeof *gathered);
    if (gathered == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < DG__SHAPE_COMPONENTS; i++) {
        const bool *selected;
        const float *values;
        if (domains[i].count == 0)
            continue;
        DG__TRY(dg__field_values(call, domains[i], DG__VALUE(SELECTION), &selected));
        DG__TRY(dg__field_values(call, domains[i], DG__VALUE(ATTRIBUTE), &values));
        for (size_t at = 0; at < domains[i].count; count += selected[at++])
            for (size_t k = 0; k < width; k++)
                gathered[count * width + k] = values[at * width + k];
    }
    for (uint32_t i = 0; i < STATISTICS; i++)
        wanted |= (uint32_t)dg__is_used(call, i) << i;
    for (size_t k = 0; count != 0 && k < width; k++) {
        double results[STATISTICS];
        describe(&(series){gathered + k, width, NULL, count, false}, wanted, results);
        for (uint32_t i = 0; i < STATISTICS; i++)
            ((float *)outputs[i])[k] = (float)results[i];
    }
    return DG_OK;
}

static const char *const real_types[] = {"FLOAT", "FLOAT_VECTOR", NULL};
static const char *const ordered_types[] = {"FLOAT", "INT", "FLOAT_VECTOR", NULL};
static const char *const summed_types[] = {"FLOAT", "INT", "FLOAT_VECTOR", "TRANSFORM", NULL};

/* `start` is the default of the value, and the rest are outputs. */
#define ON_GROUPS(type, types, work, start, ...)                                                                       \
    {                                                                                                                  \
        DG__SAMPLING_NODE(type, DG__TYPE_PROPERTY(types), DG__DOMAIN_PROPERTY),                                        \
            .sockets = DG__SOCKETS(DG__FIELD_IN("Value", TYPED, start, start, start),                                  \
                                   DG__FIELD_IN("Group ID", INT, 0), __VA_ARGS__),                                     \
            .source = (work), .ignores = DG__READS_POSITIONS | DG__READS_THE_REST                                      \
    }
#define RESULT(label) DG__OUT(label, TYPED)

const dg__node_spec dg__statistic_nodes[] = {
    ON_GROUPS("AccumulateField", summed_types, accumulate, 1, RESULT("Leading"), RESULT("Trailing"), RESULT("Total")),
    ON_GROUPS("FieldAverage", real_types, average, 0, RESULT("Mean"), RESULT("Median")),
    ON_GROUPS("FieldMinAndMax", ordered_types, min_and_max, 0, RESULT("Min"), RESULT("Max")),
    ON_GROUPS("FieldVariance", real_types, variance, 0, RESULT("Standard Deviation"), RESULT("Variance")),
    {DG__SAMPLING_NODE("AttributeStatistic", DG__TYPE_PROPERTY(real_types), DG__DOMAIN_PROPERTY),
     .sockets = DG__SOCKETS(DG__IN("Geometry", GEOMETRY), DG__SELECTION_IN, DG__FIELD_IN("Attribute", TYPED, 0),
                            RESULT("Mean"), RESULT("Median"), RESULT("Sum"), RESULT("Min"), RESULT("Max"),
                            RESULT("Range"), RESULT("Standard Deviation"), RESULT("Variance")),
     .kernel = describe_geometry},
    {.info.name = NULL},
};
