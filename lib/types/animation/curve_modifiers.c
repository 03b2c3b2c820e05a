/* The types of modifier on curves and drivers. */
#include "types/animation/curve_shape.h"

#include <math.h>

typedef struct generator_settings {
    const float *coefficients;
    int32_t mode;
    bool use_additive;
} generator_settings;

typedef struct limits_settings {
    float min_x, max_x, min_y, max_y;
    bool use_min_x, use_max_x, use_min_y, use_max_y;
} limits_settings;

typedef struct stepped_settings {
    float frame_step, frame_offset, frame_start, frame_end;
    bool use_frame_start, use_frame_end;
} stepped_settings;

enum { POLYNOMIAL, POLYNOMIAL_FACTORISED };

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
    if (s->frame_step == 0 || (s->use_frame_start && input < s->frame_start) ||
        (s->use_frame_end && input > s->frame_end))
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

static const char *const cycle_modes[] = {"REPEAT", "REPEAT_OFFSET", "MIRROR", "NONE", NULL};

static const dg_property_info cycles_properties[] = {
    DG__PROPERTY(dg__cycles_settings, mode_before, DG_ENUM, .options = cycle_modes),
    DG__PROPERTY(dg__cycles_settings, mode_after, DG_ENUM, .options = cycle_modes),
    {0},
};

static const dg_property_info generator_properties[] = {
    DG__PROPERTY(generator_settings, mode, DG_ENUM, .options = DG__OPTIONS("POLYNOMIAL", "POLYNOMIAL_FACTORISED")),
    DG__PROPERTY(generator_settings, coefficients, DG_FLOAT, .flags = DG_PROPERTY_ARRAY),
    DG__PROPERTY(generator_settings, use_additive, DG_BOOL),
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
    {0},
};

static const dg_property_info stepped_properties[] = {
    FIXED_FLOAT(stepped_settings, frame_step),
    FIXED_FLOAT(stepped_settings, frame_offset),
    DG__PROPERTY(stepped_settings, use_frame_start, DG_BOOL),
    DG__PROPERTY(stepped_settings, use_frame_end, DG_BOOL),
    FIXED_FLOAT(stepped_settings, frame_start),
    FIXED_FLOAT(stepped_settings, frame_end),
    {0},
};

const dg__curve_modifier dg__cycles_modifier = {
    .info = {.name = "CYCLES", .settings_size = sizeof(dg__cycles_settings), .properties = cycles_properties}};

static const dg__curve_modifier generator = {
    .info = {.name = "GENERATOR", .settings_size = sizeof(generator_settings), .properties = generator_properties},
    .change_value = generate,
    .check = check_generator,
    .makes_values = true};

static const dg__curve_modifier limits = {
    .info = {.name = "LIMITS", .settings_size = sizeof(limits_settings), .properties = limits_properties},
    .move_input = limit_input,
    .change_value = limit_value};

static const dg__curve_modifier stepped = {.info = {.name = "STEPPED",
                                                    .settings_size = sizeof(stepped_settings),
                                                    .properties = stepped_properties,
                                                    .defaults = &(const stepped_settings){.frame_step = 2}},
                                           .move_input = step_input};

dg_status dg__add_curve_modifiers(dg_scene *scene)
{
    static const dg__curve_modifier *const types[] = {&dg__cycles_modifier, &generator, &limits, &stepped};
    for (uint32_t i = 0; i < DG__LENGTH(types); i++)
        DG__TRY(dg__scene_add_type(
            scene, &(dg__type_spec){.class_ = &dg__curve_modifier_class, .info = &types[i]->info, .extra = types[i]}));
    return DG_OK;
}
