/* The list "drivers": each is a node that reads its variables and writes one float. */
#include "types/animation/driver.h"

#include "types/animation/curve_shape.h"
#include "types/animation/expression.h"

#include <float.h>
#include <math.h>

enum { SCRIPTED, SUM, AVERAGE, MINIMUM, MAXIMUM };

typedef struct driver_settings {
    dg__curve_settings curve;
    const char *expression;
    const dg__instruction *program; /* of the expression; NULL if that is blank */
    int32_t type;
} driver_settings;

typedef struct driver_state {
    dg__channel channel;
    dg__instruction *program;       /* a buffer: a copy of the authored program, with names resolved */
    const dg__instruction *unknown; /* in `program`: the first unresolved name, or NULL */
    dg__variable *variables;        /* a buffer; `evaluated` is NULL in those that are not used */
    double *inputs;                 /* a buffer: a value for each variable, and then the frame */
    dg__curve_shape shape;
    bool reads_frame;
} driver_state;

static const dg_property_info driver_properties[] = {
    DG__PROPERTY(driver_settings, type, DG_ENUM, .options = DG__OPTIONS("SCRIPTED", "SUM", "AVERAGE", "MIN", "MAX")),
    DG__PROPERTY(driver_settings, expression, DG_TEXT),
    DG__CURVE_PROPERTIES,
    DG__PROPERTY(driver_settings, program, DG_INT, .flags = DG_PROPERTY_ARRAY | DG__PROPERTY_HIDDEN),
    {0},
};

static dg_status compile_if_new(dg_scene *scene, uint32_t item, const void *before)
{
    const char *text = ((const driver_settings *)dg__settings_of(scene, item))->expression;
    dg__instruction *program;
    dg__expression_fault fault;
    if (text == ((const driver_settings *)before)->expression)
        return DG_OK;
    dg_status status = dg__expression_compile(scene->heap, text != NULL ? text : "", &program, &fault);
    if (status != DG_OK && status != DG_ENOMEM)
        return DG__FAIL(scene, status, dg__handle_of(scene, item), "expression", "column %u: %s", fault.column,
                        fault.cause);
    DG__TRY(status);
    driver_settings *draft = dg__item_draft(scene, item);
    if (draft != NULL)
        dg__buffer_assign(&draft->program, program);
    dg__buffer_release(program);
    return dg__item_write(scene, item, draft);
}

/* Resolves a name in the program. Variables take precedence, so one may be called `frame` or `pi`. */
static bool look_up(const dg__eval *eval, const dg__evaluated *driver, dg__instruction *step)
{
    static const struct {
        const char *name;
        double value;
    } constants[] = {{"pi", DG__PI_DOUBLE}, {"True", 1}, {"False", 0}};
    driver_state *state = dg__evaluated_state(driver);
    const char *name = ((const driver_settings *)driver->settings)->expression + step->start;
    uint32_t length = step->count, index = 0;
    DG__EACH_EVALUATED (variable, eval, driver, &dg__variable_list) {
        if (variable->entry.name != NULL && dg__is_word(name, length, variable->entry.name)) {
            state->variables[index].evaluated = variable;
            *step = (dg__instruction){.operation = DG__PUSH_INPUT, .count = index};
            return true;
        }
        index++;
    }
    if (dg__is_word(name, length, "frame")) {
        state->reads_frame = true;
        *step = (dg__instruction){.operation = DG__PUSH_INPUT, .count = index};
    }
    for (uint32_t i = 0; i < DG__LENGTH(constants); i++)
        if (dg__is_word(name, length, constants[i].name))
            *step = (dg__instruction){.operation = DG__PUSH_NUMBER, .number = constants[i].value};
    return step->operation != DG__PUSH_NAME;
}

/* Finds which variables the driver uses. The others are not linked, so they can close no cycle. */
static dg_status choose_variables(dg__eval *eval, const dg__evaluated *evaluated)
{
    const driver_settings *settings = evaluated->settings;
    const dg__instruction *program = settings->type == SCRIPTED ? settings->program : NULL;
    driver_state *state = dg__evaluated_state(evaluated);
    uint32_t count = dg__count_children(eval, evaluated, dg__variable_list.items);
    DG__TRY(dg__buffer_replace(eval->heap, &state->variables, NULL, count * sizeof *state->variables));
    DG__TRY(dg__buffer_replace(eval->heap, &state->inputs, NULL, (count + 1) * sizeof *state->inputs));
    DG__TRY(dg__buffer_replace(eval->heap, &state->program, program, dg__buffer_bytes(program)));
    state->unknown = NULL;
    state->reads_frame = false;
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(state->program); i++)
        if (state->program[i].operation == DG__PUSH_NAME && !look_up(eval, evaluated, &state->program[i]) &&
            state->unknown == NULL)
            state->unknown = &state->program[i];
    count = 0;
    DG__EACH_EVALUATED (variable, eval, evaluated, &dg__variable_list)
        if (settings->type != SCRIPTED)
            state->variables[count++].evaluated = variable;
    return DG_OK;
}

static dg_status build_driver_relations(dg__eval *eval, dg__evaluated *evaluated, uint32_t reasons)
{
    driver_state *state = dg__evaluated_state(evaluated);
    if (reasons != DG__WATCHED) {
        DG__TRY(choose_variables(eval, evaluated));
        DG__TRY(dg__curve_shape_build(eval, evaluated, &state->shape));
    }
    DG__TRY(dg__attach_to_driven(eval, evaluated, &state->channel, DG__DRIVER_RANK));
    dg_reads reads = dg__reads_begin(eval, evaluated);
    if (state->reads_frame)
        dg_reads_time(&reads);
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(state->variables); i++)
        if (state->variables[i].evaluated != NULL)
            dg__variable_build_relations(&reads, &state->variables[i]);
    return dg__reads_end(&reads, evaluated->node);
}

static void release_driver(dg__eval *eval, dg__evaluated *evaluated)
{
    driver_state *state = dg__evaluated_state(evaluated);
    dg__channel_detach(eval, &state->channel);
    dg__curve_shape_release(&state->shape);
    dg__buffer_release(state->program);
    dg__buffer_release(state->variables);
    dg__buffer_release(state->inputs);
}

static double reduce(int32_t type, const double *values, uint32_t count)
{
    double result = count == 0 ? 0 : values[0];
    for (uint32_t i = 1; i < count; i++)
        result = type == MINIMUM   ? DG__MIN(result, values[i])
                 : type == MAXIMUM ? DG__MAX(result, values[i])
                                   : result + values[i];
    return type == AVERAGE && count != 0 ? result / count : result;
}

static double run_expression(dg_call *call, const driver_state *state)
{
    const char *text = ((const driver_settings *)call->evaluated->settings)->expression;
    const char *fault = "is empty";
    double result = 0;
    if (state->unknown != NULL) {
        dg__call_report(call, "it has no variable '%.*s' (column %u of its expression), so it gives 0",
                        (int)state->unknown->count, text + state->unknown->start,
                        dg__column_at(text, state->unknown->start));
        return 0;
    }
    if (state->program != NULL)
        fault = dg__expression_run(state->program, DG__BUFFER_COUNT(state->program), state->inputs, &result);
    if (fault != NULL)
        dg__call_report(call, "its expression %s, so it gives 0", fault);
    return result;
}

static dg_status run_driver(dg_call *call, bool *changed)
{
    driver_state *state = dg__evaluated_state(call->evaluated);
    int32_t type = ((const driver_settings *)call->evaluated->settings)->type;
    uint32_t count = DG__BUFFER_COUNT(state->variables);
    for (uint32_t i = 0; i < count; i++)
        if (state->variables[i].evaluated != NULL)
            state->inputs[i] = dg__variable_read(call, &state->variables[i]);
    state->inputs[count] = call->eval->frame;
    double result = type == SCRIPTED ? run_expression(call, state) : reduce(type, state->inputs, count);
    if (fabs(result) > FLT_MAX) {
        dg__call_report(call, "its result overflows a float, so it gives 0");
        result = 0;
    }
    float value = (float)result;
    /*
     * Key positions are floats, so the result is rounded to float to land on a key exactly. A large result, such as a
     * late frame, stays a double because rounding would make it stutter.
     */
    if (state->shape.spline != NULL || state->shape.modifiers != NULL || state->shape.rounds)
        value = dg__curve_shape_sample(&state->shape, fabs(result) < 1024 ? value : result, value);
    dg__row_marks outdated;
    dg__row_marks_begin(&outdated, &call->eval->hierarchy, DG__OUTDATED);
    *changed = dg__channel_write(&state->channel, &value, &outdated);
    dg__row_marks_end(&outdated);
    return DG_OK;
}

const dg__class dg__driver_class = {
    .noun = "driver",
    .settings_size = sizeof(driver_settings),
    .properties = driver_properties,
    .edited = compile_if_new,
    .state_size = sizeof(driver_state),
    .kernel = {.name = "driver", .tally = DG__TALLY_ANIMATION, .cost_ns = 80, .run = run_driver},
    .build_relations = build_driver_relations,
    .tag_values = dg__evaluated_tag,
    .release = release_driver};

const dg__list dg__driver_list = {
    .info = {"drivers", "drivers", NULL, DG_LIST_CHANNELS}, .items = &dg__driver_class, .rank = 80};

dg_status dg__add_drivers(dg_scene *scene)
{
    static const dg__list modifiers = DG__CURVE_MODIFIER_LIST(&dg__driver_class);
    DG__TRY(dg__scene_add_list(scene, &dg__driver_list));
    DG__TRY(dg__scene_add_list(scene, &dg__variable_list));
    DG__TRY(dg__scene_add_list(scene, &modifiers));
    return dg__scene_add_list(scene, &dg__target_list);
}

static dg_status drive(dg_scene *scene, dg_item item, const char *path, const char *expression, dg_item *driver)
{
    dg_item found;
    DG__TRY(dg__ensure_channel(scene, item, &dg__driver_list, path, &found));
    DG__TRY(dg_item_set_text(scene, found, "type", "SCRIPTED"));
    DG__TRY(dg_item_set_text(scene, found, "expression", expression));
    if (driver != NULL)
        *driver = found;
    return DG_OK;
}

dg_status dg_item_drive(dg_scene *scene, dg_item item, const char *path, const char *expression, dg_item *driver)
{
    DG__REQUIRE(scene, path);
    DG__REQUIRE(scene, expression);
    DG__RETURN_ATOMICALLY(scene, drive(scene, item, path, expression, driver));
}
