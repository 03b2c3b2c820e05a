#include "types/animation/curve_shape.h"

enum { EXTRAPOLATE_CONSTANT, EXTRAPOLATE_LINEAR };
enum { SMOOTH_ACCELERATION, SMOOTH_NOTHING };

const char *const dg__extrapolations[] = {"CONSTANT", "LINEAR", NULL};
const char *const dg__smoothings[] = {"CONT_ACCEL", "NONE", NULL};
static const char *const handle_types[] = {"AUTO_CLAMPED", "FREE", NULL};

const dg_property_info dg__key_fields[] = {
    DG__PROPERTY(dg_key, co, DG_FLOAT, .width = 2, .flags = DG_PROPERTY_REQUIRED),
    DG__PROPERTY(dg_key, interpolation, DG_ENUM, .options = DG__OPTIONS("BEZIER", "LINEAR", "CONSTANT")),
    DG__PROPERTY(dg_key, handle_left_type, DG_ENUM, .options = handle_types),
    DG__PROPERTY(dg_key, handle_right_type, DG_ENUM, .options = handle_types),
    DG__PROPERTY(dg_key, handle_left, DG_FLOAT, .width = 2),
    DG__PROPERTY(dg_key, handle_right, DG_FLOAT, .width = 2),
    {0},
};

static const dg__curve_modifier *modifier_of(const dg__evaluated *evaluated)
{
    return evaluated->entry.type->extra;
}

static const void *settings_of(const dg__evaluated *modifier)
{
    return dg__own_settings(modifier->entry.type, modifier->settings);
}

/* Counts the modifiers, and lists them if the shape has the array. */
static uint32_t list_modifiers(const dg__eval *eval, const dg__evaluated *owner, dg__curve_shape *shape,
                               dg__cycles_settings *cycles)
{
    uint32_t count = 0;
    DG__EACH_EVALUATED (child, eval, owner, NULL) {
        if (dg__evaluated_class(child) != &dg__curve_modifier_class)
            continue;
        if (modifier_of(child) == &dg__cycles_modifier) {
            *cycles = *(const dg__cycles_settings *)settings_of(child);
            continue;
        }
        shape->makes_values |= modifier_of(child)->makes_values;
        if (shape->modifiers != NULL)
            shape->modifiers[count] = child;
        count++;
    }
    return count;
}

dg_status dg__curve_shape_build(dg__eval *eval, const dg__evaluated *owner, dg__curve_shape *shape)
{
    const dg__curve_settings *settings = owner->settings;
    dg__cycles_settings cycles = {DG__CYCLE_NONE, DG__CYCLE_NONE};
    dg__curve_shape_release(shape);
    uint32_t count = list_modifiers(eval, owner, shape, &cycles);
    if (count != 0) {
        DG__TRY(dg__buffer_replace(eval->heap, &shape->modifiers, NULL, count * sizeof(void *)));
        (void)list_modifiers(eval, owner, shape, &cycles);
    }
    if (settings->keys == NULL)
        return DG_OK;
    dg__spline_options options = {.extrapolates = settings->extrapolation == EXTRAPOLATE_LINEAR,
                                  .is_smoothed = settings->auto_smoothing == SMOOTH_ACCELERATION,
                                  .cycles = {(uint8_t)cycles.mode_before, (uint8_t)cycles.mode_after}};
    shape->makes_values = true;
    shape->spline =
        dg__spline_new(eval->heap, &eval->interned, settings->keys, DG__BUFFER_COUNT(settings->keys), options);
    return shape->spline != NULL ? DG_OK : DG_ENOMEM;
}

void dg__curve_shape_release(dg__curve_shape *shape)
{
    dg__buffer_release(shape->spline);
    dg__buffer_release(shape->modifiers);
    *shape = (dg__curve_shape){0};
}

/* The modifiers remap the input, last to first. Then the keys are sampled, and they alter the value, first to last. */
float dg__curve_shape_sample(const dg__curve_shape *shape, double input, float keyless)
{
    uint32_t count = DG__BUFFER_COUNT(shape->modifiers);
    for (uint32_t i = count; i-- > 0;)
        if (modifier_of(shape->modifiers[i])->move_input != NULL)
            input = modifier_of(shape->modifiers[i])->move_input(settings_of(shape->modifiers[i]), input);
    float value = keyless;
    if (shape->spline != NULL) {
        value = dg__spline_sample(shape->spline, input, &(uint32_t){0});
        input = dg__spline_fold(shape->spline, input);
    }
    for (uint32_t i = 0; i < count; i++) {
        const dg__evaluated *evaluated = shape->modifiers[i];
        if (modifier_of(evaluated)->change_value != NULL)
            value = dg__finite_float(modifier_of(evaluated)->change_value(settings_of(evaluated), input, value));
    }
    return value;
}
