/*
 * Evaluates fields. Every value that they depend on gets a lane, an array in a scratch buffer. Elements are processed
 * in chunks that fit the cache, and each step runs over a whole chunk.
 */
#include "types/nodes/shape.h"

#include "geometry/directions.h"

enum { SCRATCH_WORDS = 8192, LONGEST_CHUNK = 256, SHORTEST_CHUNK = 8, GRAIN = 4096 };

typedef struct plan {
    const dg__eval *eval;
    const dg__program *program;
    const dg__tree_step *consumer;
    uint32_t first_input, input_count;
    dg__domain domain;
    const dg_vec3 *normals;
    uint32_t *steps, step_count;   /* in the order in which to run them */
    uint32_t *values, value_count; /* those that have lanes */
    uint32_t row_width, chunk;
    bool needs_normals, needs_positions;
    float *scratch; /* set if a row is too wide for the stack */
    dg__field_sink sink;
    void *user;
} plan;

static void add_lane(plan *p, dg__value *value)
{
    value->lane = p->row_width + 1;
    p->values[p->value_count++] = (uint32_t)(value - p->program->values);
    p->row_width += dg__socket_width(value->type);
    p->needs_normals |= value->attribute == DG__NORMAL_NODE;
    p->needs_positions |= value->attribute == DG__POSITION_NODE;
}

typedef struct visit {
    uint32_t step, next_input;
} visit;

/* Gives lanes to a value and to its dependencies, and lists their steps in order. `stack` has room for every step. */
static void gather(plan *p, dg__value *value, visit *stack)
{
    const dg__program *program = p->program;
    for (uint32_t depth = 0;;) {
        if (value != NULL && value->lane == 0 && dg__is_numeric(value->type)) {
            if (value->is_field && value->step != 0) {
                const dg__tree_step *step = &program->steps[value->step - 1];
                for (uint32_t i = 0; i < step->output_count; i++)
                    add_lane(p, dg__step_output(program, step, i));
                stack[depth++] = (visit){value->step - 1, 0};
            } else {
                add_lane(p, value);
            }
        }
        if (depth == 0)
            return;
        visit *top = &stack[depth - 1];
        value = NULL;
        if (top->next_input < program->steps[top->step].input_count)
            value = dg__step_input(program, &program->steps[top->step], top->next_input++);
        else
            p->steps[p->step_count++] = stack[--depth].step;
    }
}

static float *lane_of(const plan *p, float *scratch, const dg__value *value)
{
    return scratch + (size_t)(value->lane - 1) * p->chunk;
}

static const void *array_of(const plan *p, float *scratch, const dg__value *value, uint32_t first)
{
    if (value->attribute == DG__POSITION_NODE)
        return p->domain.positions + first;
    if (value->attribute == DG__NORMAL_NODE && p->normals != NULL)
        return p->normals + first;
    return value->lane != 0 ? (const void *)lane_of(p, scratch, value) : &value->as;
}

static void repeat_constants(const plan *p, float *scratch, uint32_t count)
{
    for (uint32_t i = 0; i < p->value_count; i++) {
        const dg__value *value = &p->program->values[p->values[i]];
        /* A domain without normals gets zeros, like a constant. */
        if (value->is_field && (value->attribute != DG__NORMAL_NODE || p->normals != NULL))
            continue;
        char *lane = (char *)lane_of(p, scratch, value);
        size_t filled = dg__socket_width(value->type) * sizeof(float), bytes = filled * count;
        for (memcpy(lane, &value->as, filled); filled < bytes; filled *= 2)
            memcpy(lane + filled, lane, DG__MIN(filled, bytes - filled));
    }
}

static void run_chunk(const plan *p, float *scratch, uint32_t first, uint32_t count)
{
    const dg__program *program = p->program;
    const void *inputs[DG_MAX_SOCKETS];
    void *outputs[DG_MAX_SOCKETS];
    for (uint32_t i = 0; i < p->value_count; i++) {
        const dg__value *value = &program->values[p->values[i]];
        for (uint32_t k = 0; value->attribute == DG__INDEX_NODE && k < count; k++)
            ((int32_t *)lane_of(p, scratch, value))[k] = (int32_t)(first + k);
    }
    for (uint32_t i = 0; i < p->step_count; i++) {
        const dg__tree_step *step = &program->steps[p->steps[i]];
        for (uint32_t k = 0; k < step->input_count; k++)
            inputs[k] = array_of(p, scratch, dg__step_input(program, step, k), first);
        for (uint32_t k = 0; k < step->output_count; k++)
            outputs[k] = lane_of(p, scratch, dg__step_output(program, step, k));
        dg__step_apply(p->eval, program, step, count, inputs, outputs);
    }
    for (uint32_t k = 0; k < p->input_count; k++)
        inputs[k] = array_of(p, scratch, dg__step_input(program, p->consumer, p->first_input + k), first);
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
    repeat_constants(p, scratch, DG__MIN(p->chunk, end - begin));
    for (uint32_t first = begin; first < end; first += p->chunk)
        run_chunk(p, scratch, first, DG__MIN(p->chunk, end - first));
}

static const dg_vec3 *face_centers(dg__scratch *scratch, const dg__mesh *mesh)
{
    const dg__topology *topology = mesh->topology;
    dg_vec3 *centers = dg__scratch_take(scratch, topology->face_count, sizeof *centers);
    for (uint32_t face = 0; centers != NULL && face < topology->face_count; face++) {
        uint32_t first = topology->face_starts[face], end = topology->face_starts[face + 1];
        dg_vec3 sum = {0, 0, 0};
        for (uint32_t corner = first; corner < end; corner++)
            sum = dg__add(sum, mesh->positions[topology->corners[corner]]);
        centers[face] = dg__scale(sum, 1 / (float)(end - first));
    }
    return centers;
}

static dg_status follow_plan(dg_call *call, plan *p, dg__scratch *scratch)
{
    const dg__context *context = dg__modifier_context(call);
    const dg__mesh *mesh = p->domain.mesh;
    bool is_of_faces = p->domain.positions == NULL;
    if (p->needs_normals && mesh != NULL)
        p->normals = dg__shading_normals(context, scratch, mesh, is_of_faces);
    if (p->needs_positions && is_of_faces && mesh != NULL)
        p->domain.positions = face_centers(scratch, mesh);
    p->chunk = DG__MIN(SCRATCH_WORDS / DG__MAX(p->row_width, 1U) / SHORTEST_CHUNK * SHORTEST_CHUNK, LONGEST_CHUNK);
    if (p->chunk == 0)
        p->scratch = dg__scratch_take(scratch, p->row_width, (p->chunk = SHORTEST_CHUNK) * sizeof(float));
    if (scratch->failed)
        return DG_ENOMEM;
    dg__workers_split(p->scratch != NULL ? NULL : context->workers, p->domain.count, GRAIN, run_range, p);
    return DG_OK;
}

dg_status dg__run_fields(dg_call *call, dg__domain domain, uint32_t first_input, uint32_t count, dg__field_sink sink,
                         void *user)
{
    const dg__node_run *run = dg__node_run_of(call);
    const dg__program *program = run->program;
    if (domain.count == 0)
        return DG_OK;
    dg__scratch scratch = {.heap = call->eval->heap};
    plan p = {call->eval, program, run->step, first_input, count, domain, .sink = sink, .user = user};
    p.steps = dg__scratch_take(&scratch, program->step_count, sizeof *p.steps);
    p.values = dg__scratch_take(&scratch, program->value_count, sizeof *p.values);
    visit *stack = dg__scratch_take(&scratch, program->step_count, sizeof *stack);
    if (p.steps == NULL || p.values == NULL || stack == NULL)
        return dg__scratch_end(&scratch, DG_ENOMEM);
    for (uint32_t i = 0; i < count; i++)
        gather(&p, dg__step_input(program, run->step, first_input + i), stack);
    dg_status status = follow_plan(call, &p, &scratch);
    for (uint32_t i = 0; i < p.value_count; i++)
        program->values[p.values[i]].lane = 0;
    return dg__scratch_end(&scratch, status);
}

typedef struct collecting {
    char *values;
    size_t bytes; /* of one element */
} collecting;

static void collect(void *user, uint32_t first, uint32_t count, const void *const *fields)
{
    const collecting *job = user;
    memcpy(job->values + first * job->bytes, fields[0], count * job->bytes);
}

dg_status dg__field_array(dg_call *call, dg__domain domain, uint32_t input, const void **values)
{
    dg__node_run *run = dg__node_run_of(call);
    collecting job = {.bytes = dg__socket_width(dg__step_input(run->program, run->step, input)->type) * sizeof(float)};
    dg__buffer_release(run->fields[input]);
    job.values = dg__buffer_new(call->eval->heap, domain.count * job.bytes);
    dg_status status = job.values != NULL ? dg__run_fields(call, domain, input, 1, collect, &job) : DG_ENOMEM;
    if (status != DG_OK)
        dg__buffer_assign(&job.values, NULL);
    run->fields[input] = *values = job.values;
    return status;
}

dg_status dg_call_field(dg_call *call, uint32_t input, const void **values)
{
    /* The only calls of a NODES modifier that an application sees are those of its nodes. */
    if (call == NULL || values == NULL || !dg__type_has_list(call->evaluated->entry.type, &dg__modifier_inputs))
        return DG_EINVAL;
    const dg__node_run *run = dg__node_run_of(call);
    if (input >= run->step->input_count || !(run->step->spec->sockets[input].flags & DG_SOCKET_FIELD))
        return DG_EINVAL;
    if (run->fields[input] == NULL)
        return dg__field_array(call, dg__vertex_domain(run->stage.input.mesh), input, values);
    *values = run->fields[input];
    return DG_OK;
}
