/* The types of modifier on curves and drivers. */
#include "types/animation/curve_shape.h"

#include "types/animation/expression.h"

#include <math.h>

typedef struct generator_settings {
    dg__modifier_range range;
    const float *coefficients;
    int32_t mode;
    bool use_additive;
} generator_settings;

typedef struct limits_settings {
    dg__modifier_range range;
    float min_x, max_x, min_y, max_y;
    bool use_min_x, use_max_x, use_min_y, use_max_y;
} limits_settings;

typedef struct stepped_settings {
    dg__modifier_range range;
    float frame_step, frame_offset;
    bool use_frame_start, use_frame_end;
} stepped_settings;

typedef struct function_settings {
    dg__modifier_range range;
    int32_t function_type;
    float amplitude, phase_multiplier, phase_offset, value_offset;
    bool use_additive;
} function_settings;

typedef struct envelope_point {
    float frame, min, max;
} envelope_point;

typedef struct envelope_settings {
    dg__modifier_range range;
    const envelope_point *control_points;
    float reference_value, default_min, default_max;
} envelope_settings;

enum { POLYNOMIAL, POLYNOMIAL_FACTORISED };
enum { SIN, COS, TAN, SQRT, LN, SINC };

static double generate(const void *settings, double input, double value)
{
    const generator_settings *s = settings;
    uint32_t count = DG__BUFFER_COUNT(s->coefficients);
    double result = s->mode == POLYNOMIAL ? 0 : 1;
    if (count == 0)
        result = input;
    else if (s->mode == POLYNOMIAL)
        while (count-- > 0)
            result = result * input + s->coefficients[count];
    else
        for (uint32_t i = 0; i + 1 < count; i += 2)
            result *= s->coefficients[i] * input + s->coefficients[i + 1];
    return s->use_additive ? value + result : result;
}

static double normalized_sinc(double x)
{
    return x == 0 ? 1 : sin(DG__PI_DOUBLE * x) / (DG__PI_DOUBLE * x);
}

/* Outside its function's domain it generates 0. */
static double apply_function(const void *settings, double input, double value)
{
    static double (*const functions[])(double) = {
        [SIN] = sin, [COS] = cos, [TAN] = tan, [SQRT] = sqrt, [LN] = log, [SINC] = normalized_sinc};
    const function_settings *s = settings;
    double result = functions[s->function_type](s->phase_multiplier * input + s->phase_offset);
    result = isfinite(result) ? s->amplitude * result + s->value_offset : 0;
    return s->use_additive ? value + result : result;
}

/* Maps the band around the reference value to the band that the points give at this frame. */
static double apply_envelope(const void *settings, double input, double value)
{
    const envelope_settings *s = settings;
    const envelope_point *from = s->control_points;
    double width = (double)s->default_max - s->default_min;
    if (from == NULL || width == 0)
        return value;
    const envelope_point *last = from + DG__BUFFER_COUNT(s->control_points) - 1;
    while (from < last && from[1].frame <= input)
        from++;
    const envelope_point *to = from < last && from->frame < input ? from + 1 : from;
    double along = to != from ? (input - from->frame) / ((double)to->frame - from->frame) : 0;
    double low = from->min + along * ((double)to->min - from->min),
           high = from->max + along * ((double)to->max - from->max);
    return low + (high - low) * (value - s->reference_value - s->default_min) / width;
}

static double limit_input(const void *settings, double input)
{
    const limits_settings *s = settings;
    return s->use_min_x && input < s->min_x ? s->min_x : s->use_max_x && input > s->max_x ? s->max_x : input;
}

static double limit_value(const void *settings, double input, double value)
{
    (void)input;
    const limits_settings *s = settings;
    value = s->use_min_y && value < s->min_y ? s->min_y : value;
    return s->use_max_y && value > s->max_y ? s->max_y : value;
}

/* Rounds the input toward the offset, from either side, to a whole number of steps. */
static double step_input(const void *settings, double input)
{
    const stepped_settings *s = settings;
    if (s->frame_step == 0 || (s->use_frame_start && input < s->range.frame_start) ||
        (s->use_frame_end && input > s->range.frame_end))
        return input;
    return trunc((input - s->frame_offset) / s->frame_step) * s->frame_step + s->frame_offset;
}

static dg_status check_generator(dg_scene *scene, uint32_t item, const void *settings)
{
    const generator_settings *s = settings;
    if (s->mode == POLYNOMIAL || DG__BUFFER_COUNT(s->coefficients) % 2 == 0)
        return DG_OK;
    return DG__FAIL(scene, DG_EINVAL, dg__handle_of(scene, item), "coefficients",
                    "POLYNOMIAL_FACTORISED takes two for each factor");
}

static dg_status check(dg_scene *scene, uint32_t item, const void *settings)
{
    const dg__type *type = dg__entry_of(scene, item)->type;
    const dg__curve_modifier *modifier = type->extra;
    return modifier->check != NULL ? modifier->check(scene, item, dg__own_settings(type, settings)) : DG_OK;
}

static dg_status refuse_second_cycles(dg_scene *scene, uint32_t item)
{
    const dg__entry *added = dg__entry_of(scene, item);
    if (added->type->extra != &dg__cycles_modifier)
        return DG_OK;
    DG__EACH_CHILD (other, scene, added->owner, added->list)
        if (other != item && dg__entry_of(scene, other)->type == added->type)
            return DG__FAIL(scene, DG_EEXIST, dg__handle_of(scene, added->owner), "modifiers",
                            "a curve takes one CYCLES modifier");
    return DG_OK;
}

const dg__class dg__curve_modifier_class = {.noun = "curve modifier", .check = check, .added = refuse_second_cycles};

#define FIXED_FLOAT(owner, member) DG__PROPERTY(owner, member, DG_FLOAT, .flags = DG_PROPERTY_FIXED)

#define BLEND_ROW(member, most)                                                                                        \
    DG__PROPERTY(dg__modifier_range, member, DG_FLOAT, .flags = DG_PROPERTY_FIXED, .max = (most))
/* Every type's table ends with these. */
#define RANGE_ROWS                                                                                                     \
    FIXED_FLOAT(dg__modifier_range, frame_start), FIXED_FLOAT(dg__modifier_range, frame_end),                          \
        DG__PROPERTY(dg__modifier_range, use_restricted_range, DG_BOOL), BLEND_ROW(blend_in, FLT_MAX),                 \
        BLEND_ROW(blend_out, FLT_MAX), DG__PROPERTY(dg__modifier_range, use_influence, DG_BOOL),                       \
        BLEND_ROW(influence, 1)

static const char *const cycle_modes[] = {"REPEAT", "REPEAT_OFFSET", "MIRROR", "NONE", NULL};

static const dg_property_info cycles_properties[] = {
    DG__PROPERTY(dg__cycles_settings, mode_before, DG_ENUM, .options = cycle_modes),
    DG__PROPERTY(dg__cycles_settings, mode_after, DG_ENUM, .options = cycle_modes),
    DG__PROPERTY(dg__cycles_settings, cycles_before, DG_INT, .max = INT16_MAX),
    DG__PROPERTY(dg__cycles_settings, cycles_after, DG_INT, .max = INT16_MAX),
    RANGE_ROWS,
    {0},
};

static const dg_property_info generator_properties[] = {
    DG__PROPERTY(generator_settings, mode, DG_ENUM, .options = DG__OPTIONS("POLYNOMIAL", "POLYNOMIAL_FACTORISED")),
    DG__PROPERTY(generator_settings, coefficients, DG_FLOAT, .flags = DG_PROPERTY_ARRAY),
    DG__PROPERTY(generator_settings, use_additive, DG_BOOL),
    RANGE_ROWS,
    {0},
};

static const dg_property_info limits_properties[] = {
    DG__PROPERTY(limits_settings, use_min_x, DG_BOOL),
    DG__PROPERTY(limits_settings, use_max_x, DG_BOOL),
    DG__PROPERTY(limits_settings, use_min_y, DG_BOOL),
    DG__PROPERTY(limits_settings, use_max_y, DG_BOOL),
    FIXED_FLOAT(limits_settings, min_x),
    FIXED_FLOAT(limits_settings, max_x),
    FIXED_FLOAT(limits_settings, min_y),
    FIXED_FLOAT(limits_settings, max_y),
    RANGE_ROWS,
    {0},
};

static const dg_property_info stepped_properties[] = {
    FIXED_FLOAT(stepped_settings, frame_step),
    FIXED_FLOAT(stepped_settings, frame_offset),
    DG__PROPERTY(stepped_settings, use_frame_start, DG_BOOL),
    DG__PROPERTY(stepped_settings, use_frame_end, DG_BOOL),
    RANGE_ROWS,
    {0},
};

static const dg_property_info function_properties[] = {
    DG__PROPERTY(function_settings, function_type, DG_ENUM,
                 .options = DG__OPTIONS("SIN", "COS", "TAN", "SQRT", "LN", "SINC")),
    FIXED_FLOAT(function_settings, amplitude),
    FIXED_FLOAT(function_settings, phase_multiplier),
    FIXED_FLOAT(function_settings, phase_offset),
    FIXED_FLOAT(function_settings, value_offset),
    DG__PROPERTY(function_settings, use_additive, DG_BOOL),
    RANGE_ROWS,
    {0},
};

static const dg_property_info point_fields[] = {
    DG__PROPERTY(envelope_point, frame, DG_FLOAT),
    DG__PROPERTY(envelope_point, min, DG_FLOAT),
    DG__PROPERTY(envelope_point, max, DG_FLOAT),
    {0},
};

static const dg_property_info envelope_properties[] = {
    DG__PROPERTY(envelope_settings, control_points, DG_RECORD, .flags = DG_PROPERTY_ARRAY, .fields = point_fields,
                 .record_size = sizeof(envelope_point)),
    FIXED_FLOAT(envelope_settings, reference_value),
    FIXED_FLOAT(envelope_settings, default_min),
    FIXED_FLOAT(envelope_settings, default_max),
    RANGE_ROWS,
    {0},
};

/* The arguments after `rows` are the type's own defaults. */
#define INFO(text, settings, rows, ...)                                                                                \
    {                                                                                                                  \
        .name = (text), .settings_size = sizeof(settings), .properties = (rows), .defaults = &(const settings)         \
        {                                                                                                              \
            .range.influence = 1, __VA_ARGS__                                                                          \
        }                                                                                                              \
    }

const dg__curve_modifier dg__cycles_modifier = {
    .info = INFO("CYCLES", dg__cycles_settings, cycles_properties, .mode_before = DG__CYCLE_REPEAT)};

static const dg__curve_modifier generator = {
    .info = INFO("GENERATOR", generator_settings, generator_properties, .mode = POLYNOMIAL),
    .change_value = generate,
    .check = check_generator,
    .makes_values = true};

static const dg__curve_modifier limits = {.info =
                                              INFO("LIMITS", limits_settings, limits_properties, .use_min_x = false),
                                          .move_input = limit_input,
                                          .change_value = limit_value};

static const dg__curve_modifier stepped = {
    .info = INFO("STEPPED", stepped_settings, stepped_properties, .frame_step = 2), .move_input = step_input};

static const dg__curve_modifier function = {
    .info = INFO("FNGENERATOR", function_settings, function_properties, .amplitude = 1, .phase_multiplier = 1),
    .change_value = apply_function,
    .makes_values = true};

static const dg__curve_modifier envelope = {
    .info = INFO("ENVELOPE", envelope_settings, envelope_properties, .default_min = -1, .default_max = 1),
    .change_value = apply_envelope};

dg_status dg__add_curve_modifiers(dg_scene *scene)
{
    static const dg__curve_modifier *const types[] = {
        &dg__cycles_modifier, &generator, &limits, &stepped, &function, &envelope};
    for (uint32_t i = 0; i < DG__LENGTH(types); i++)
        DG__TRY(dg__scene_add_type(
            scene, &(dg__type_spec){.class_ = &dg__curve_modifier_class, .info = &types[i]->info, .extra = types[i]}));
    return DG_OK;
}
