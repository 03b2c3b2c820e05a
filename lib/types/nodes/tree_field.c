/*
 * Evaluates fields. Sources give whole arrays. The functions on top of those run a block at a time, in which each of
 * their values has a *lane*: a short array in scratch memory that stays in the cache.
 */
#include "geometry/edges.h"
#include "types/nodes/node.h"

enum { SCRATCH_WORDS = 8192, LONGEST_BLOCK = 256, SHORTEST_BLOCK = 8, GRAIN = 4096 };

/* How an input of a function, or of the sink, gets its block. */
enum { UNREAD, FROM_FUNCTION, REPEATED, COUNTED, WHOLE, WIDENED };

typedef struct feed {
    const dg__value *value;
    const char *array; /* for WHOLE and WIDENED */
    uint32_t lane;     /* its offset in a row of scratch */
    uint8_t sort, width;
} feed;

typedef struct operation {
    const dg__field *field;
    uint32_t lane; /* of its first output; the others follow */
} operation;

typedef struct plan {
    dg__domain domain;
    operation *operations;
    feed *feeds; /* those of each operation in turn, and then the sink's */
    uint32_t operation_count, feed_count, sink_count, row_width, block;
    float *scratch; /* set if a row is too wide for the stack */
    dg__field_sink sink;
    void *user;
} plan;

dg_status dg__domain_of(dg_call *call, const dg__mesh *mesh, uint32_t domain, dg__domain *elements)
{
    bool is_instances = mesh != NULL && mesh->topology->component == DG__COMPONENT_INSTANCES;
    *elements = (dg__domain){mesh, is_instances ? DG_DOMAIN_POINT : domain, 0};
    if (mesh == NULL || is_instances != (domain == DG_DOMAIN_INSTANCE) ||
        (domain == DG_DOMAIN_EDGE && mesh->topology->component != DG_COMPONENT_MESH))
        return DG_OK;
    return dg__domain_size(call->eval->heap, mesh->topology, elements->domain, &elements->count);
}

/* What the field gave last time, if that still holds; or NULL. */
static const dg__attribute *remembered(const dg__value *value, dg__domain domain)
{
    const dg__field_output *output = &dg__field_outputs(value->field)[value->output];
    const dg__mesh *a = output->mesh, *b = domain.mesh;
    if (a == NULL || output->domain != domain.domain || a->topology != b->topology ||
        ((value->field->reads & DG__READS_POSITIONS) && a->positions != b->positions))
        return NULL;
    bool has_same_rest = a->attributes == b->attributes && a->materials == b->materials && a->anchor == b->anchor &&
                         a->pending == b->pending && a->references == b->references;
    return has_same_rest || !(value->field->reads & DG__READS_THE_REST) ? output->values : NULL;
}

static dg_status remember(dg_call *call, const dg__value *value, dg__domain domain, const dg__attribute *values)
{
    dg__field_output *output = &dg__field_outputs(value->field)[value->output];
    dg__mesh *copy = dg__mesh_new(dg__modifier_context(call), domain.mesh);
    if (copy == NULL)
        return DG_ENOMEM;
    if (!(value->field->reads & DG__READS_POSITIONS))
        dg__buffer_assign(&copy->positions, NULL);
    if (!(value->field->reads & DG__READS_THE_REST))
        dg__buffer_assign(&copy->attributes, NULL);
    dg__buffer_release(output->mesh);
    output->mesh = copy;
    output->domain = (uint8_t)domain.domain;
    dg__buffer_assign(&output->values, values);
    return DG_OK;
}

static bool is_computed(const dg__value *value, dg__domain domain)
{
    return value->field != NULL && value->field->spec->source == NULL && remembered(value, domain) == NULL;
}

/* Appends to the list at `tail` the functions that a value needs, each after its inputs. Gives the new tail. */
static dg__field **list_functions(plan *p, const dg__value *value, dg__field **tail)
{
    for (dg__field *field = NULL;;) {
        if (value != NULL && is_computed(value, p->domain) && value->field->lane == 0) {
            value->field->lane = 1;
            value->field->next_input = 0;
            value->field->caller = field;
            field = value->field;
        }
        if (field == NULL)
            return tail;
        value = field->next_input < field->data.input_count ? &field->inputs[field->next_input++] : NULL;
        if (value == NULL) {
            p->operation_count++;
            p->feed_count += field->data.input_count;
            *tail = field;
            *(tail = &field->next) = NULL;
            field = field->caller;
        }
    }
}

static uint32_t lane_of_output(const dg__field *field, uint32_t first_lane, uint32_t output)
{
    for (uint32_t i = 0; i < output; i++)
        first_lane += dg__socket_width(dg__field_outputs(field)[i].type);
    return first_lane;
}

static feed feed_of(plan *p, const dg__value *value)
{
    feed made = {.value = value, .lane = p->row_width, .width = (uint8_t)dg__socket_width(value->type)};
    if (made.width == 0)
        return made;
    if (is_computed(value, p->domain)) {
        made.sort = FROM_FUNCTION;
        made.lane = lane_of_output(value->field, value->field->lane - 1, value->output);
        return made;
    }
    made.sort = value->field == NULL                    ? REPEATED
                : value->field->spec == &dg__index_node ? COUNTED
                : value->type == DG_SOCKET_BOOL         ? WIDENED
                                                        : WHOLE;
    p->row_width += made.sort != WHOLE ? made.width : 0;
    return made;
}

/* Leaves no mark in the fields, since the sources that are evaluated next may plan with the same ones. */
static dg_status make_plan(dg_call *call, plan *p, const void *const *values, uint32_t count)
{
    dg__field *first = NULL, **tail = &first;
    for (uint32_t i = 0; i < count; i++)
        tail = list_functions(p, values[i], tail);
    p->feed_count += p->sink_count;
    p->feeds = dg__buffer_new(call->eval->heap, p->feed_count * sizeof(feed) + p->operation_count * sizeof(operation));
    if (p->feeds != NULL) {
        feed *next = p->feeds;
        operation *each = p->operations = (operation *)(p->feeds + p->feed_count);
        for (dg__field *field = first; field != NULL; field = field->next) {
            for (uint32_t i = 0; i < field->data.input_count; i++)
                *next++ = feed_of(p, &field->inputs[i]);
            *each++ = (operation){field, p->row_width};
            field->lane = p->row_width + 1;
            p->row_width = lane_of_output(field, p->row_width, field->data.output_count);
        }
        for (uint32_t i = 0; i < count; i++)
            *next++ = feed_of(p, values[i]);
    }
    for (dg__field *field = first; field != NULL; field = field->next)
        field->lane = 0;
    return p->feeds != NULL ? DG_OK : DG_ENOMEM;
}

static const void *block_of(const plan *p, const feed *from, float *scratch, uint32_t first, uint32_t count)
{
    void *lane = scratch + (size_t)from->lane * p->block;
    if (from->sort == WHOLE)
        return from->array + (size_t)first * from->width * sizeof(float);
    if (from->sort == WIDENED)
        dg__convert_values(DG_ATTRIBUTE_BOOLEAN, DG__WIDE_BOOLEAN, count, from->array + first, lane);
    for (uint32_t i = 0; from->sort == COUNTED && i < count; i++)
        ((int32_t *)lane)[i] = (int32_t)(first + i);
    return lane;
}

static void run_block(const plan *p, float *scratch, uint32_t first, uint32_t count)
{
    const void *inputs[DG__MAX_NODE_SOCKETS];
    void *outputs[DG__MAX_NODE_SOCKETS];
    const feed *next = p->feeds;
    for (const operation *each = p->operations; each < p->operations + p->operation_count; each++) {
        const dg__field_output *types = dg__field_outputs(each->field);
        for (uint32_t i = 0; i < each->field->data.input_count; i++)
            inputs[i] = block_of(p, next++, scratch, first, count);
        for (uint32_t i = 0, lane = each->lane; i < each->field->data.output_count; i++) {
            outputs[i] = scratch + (size_t)lane * p->block;
            lane += dg__socket_width(types[i].type);
        }
        dg__apply_function(each->field, types, count, inputs, outputs);
    }
    for (uint32_t i = 0; i < p->sink_count; i++)
        inputs[i] = block_of(p, next++, scratch, first, count);
    p->sink(p->user, first, count, inputs);
}

static void run_range(void *user, uint32_t begin, uint32_t end)
{
    const plan *p = user;
    _Alignas(32) union {
        float numbers[SCRATCH_WORDS];
        int32_t integers[SCRATCH_WORDS];
    } room;
    float *scratch = p->scratch != NULL ? p->scratch : room.numbers;
    for (const feed *each = p->feeds; each < p->feeds + p->feed_count; each++)
        if (each->sort == REPEATED)
            dg__repeat_value(scratch + (size_t)each->lane * p->block, &each->value->as, each->width * sizeof(float),
                             DG__MIN(p->block, end - begin));
    for (uint32_t first = begin; first < end; first += p->block)
        run_block(p, scratch, first, DG__MIN(p->block, end - first));
}

static dg_status follow_plan(dg_call *call, plan *p)
{
    for (feed *each = p->feeds; each < p->feeds + p->feed_count; each++)
        if (each->sort >= WHOLE)
            DG__TRY(dg__field_values(call, p->domain, each->value, &each->array));
    p->block = DG__MIN(SCRATCH_WORDS / DG__MAX(p->row_width, 1U) / SHORTEST_BLOCK * SHORTEST_BLOCK, LONGEST_BLOCK);
    if (p->block == 0 &&
        (p->scratch = dg__node_array(call, p->row_width, (p->block = SHORTEST_BLOCK) * sizeof(float))) == NULL)
        return DG_ENOMEM;
    dg__workers_split(p->scratch != NULL ? NULL : dg__modifier_context(call)->workers, p->domain.count, GRAIN,
                      run_range, p);
    return DG_OK;
}

dg_status dg__run_fields(dg_call *call, dg__domain domain, const void *const *values, uint32_t count,
                         dg__field_sink sink, void *user)
{
    plan p = {domain, .sink_count = count, .sink = sink, .user = user};
    if (domain.count == 0)
        return DG_OK;
    DG__TRY(make_plan(call, &p, values, count));
    dg_status status = follow_plan(call, &p);
    dg__buffer_release(p.feeds);
    return status;
}

static void collect(void *user, uint32_t first, uint32_t count, const void *const *arrays)
{
    const dg__attribute *made = user;
    uint32_t type = made->kind.type;
    dg__convert_values(type == DG_ATTRIBUTE_BOOLEAN ? DG__WIDE_BOOLEAN : type, type, count, arrays[0],
                       (char *)made->values + first * dg__attribute_bytes(type));
}

/* Gives one that the call holds, whose values are yet to be written. */
static dg_status new_attribute(dg_call *call, dg__domain domain, uint32_t type, const dg__attribute **made)
{
    *made = dg__attribute_make(dg__modifier_context(call), NULL, domain.domain, type, domain.count, NULL);
    return dg__node_hold(call, *made);
}

dg_status dg__field_result(dg__field_request *request, uint32_t domain, void *values)
{
    dg__domain own = {request->domain.mesh, domain, 0};
    DG__TRY(dg__domain_size(request->call->eval->heap, own.mesh->topology, domain, &own.count));
    DG__TRY(new_attribute(request->call, own, request->type, &request->result));
    dg__fill_defaults((void *)request->result->values, request->type, own.count);
    memcpy(values, &request->result->values, sizeof request->result->values);
    return DG_OK;
}

static dg_status ask_source(dg_call *call, dg__domain domain, const dg__value *value, const dg__attribute **made)
{
    const dg__field *field = value->field;
    const void *inputs[DG_MAX_SOCKETS];
    dg__field_request request = {
        call, field->spec, field->settings, field->data.cache, domain, value->output, dg__attribute_type(value->type),
        NULL};
    for (uint32_t i = 0; i < field->data.input_count; i++)
        inputs[i] = &field->inputs[i];
    DG__TRY(field->spec->source(&request, inputs));
    DG__TRY(
        dg__attribute_fit(dg__modifier_context(call), domain.mesh, request.result, domain.domain, request.type, made));
    return dg__node_hold(call, *made);
}

dg_status dg__field_attribute(dg_call *call, dg__domain domain, const dg__value *value, const dg__attribute **made)
{
    uint32_t type = dg__attribute_type(value->type);
    if (value->field == NULL || domain.count == 0) {
        bool flag = value->as.integer != 0;
        DG__TRY(new_attribute(call, domain, type, made));
        dg__repeat_value((void *)(*made)->values, type == DG_ATTRIBUTE_BOOLEAN ? (const void *)&flag : &value->as,
                         dg__attribute_bytes(type), domain.count);
        return DG_OK;
    }
    if ((*made = remembered(value, domain)) != NULL)
        return dg__node_hold(call, dg__buffer_retain(*made));
    if (value->field->spec->source != NULL) {
        DG__TRY(ask_source(call, domain, value, made));
    } else {
        DG__TRY(new_attribute(call, domain, type, made));
        DG__TRY(dg__run_fields(call, domain, (const void *const[]){value}, 1, collect, (void *)*made));
    }
    /* A source that reported something must run again to say so again. */
    return call->report == NULL ? remember(call, value, domain, *made) : DG_OK;
}

dg_status dg__field_values(dg_call *call, dg__domain domain, const dg__value *value, void *values)
{
    const dg__attribute *made;
    const void *array;
    /* Nearly every field reads the positions, which need no attribute around them. */
    if (value->field != NULL && value->field->spec == &dg__position_node && domain.domain == DG_DOMAIN_POINT &&
        domain.count != 0) {
        array = domain.mesh->positions;
    } else {
        DG__TRY(dg__field_attribute(call, domain, value, &made));
        array = made->values;
    }
    memcpy(values, &array, sizeof array);
    return DG_OK;
}
