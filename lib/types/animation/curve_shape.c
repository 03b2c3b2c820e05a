#include "types/animation/curve_shape.h"

enum { EXTRAPOLATE_CONSTANT, EXTRAPOLATE_LINEAR };
enum { SMOOTH_ACCELERATION, SMOOTH_NOTHING };

const char *const dg__extrapolations[] = {"CONSTANT", "LINEAR", NULL};
const char *const dg__smoothings[] = {"CONT_ACCEL", "NONE", NULL};
static const char *const handle_types[] = {"AUTO_CLAMPED", "FREE", NULL};

const dg_property_info dg__key_fields[] = {
    DG__PROPERTY(dg_key, co, DG_FLOAT, .width = 2, .flags = DG_PROPERTY_REQUIRED),
    DG__PROPERTY(dg_key, interpolation, DG_ENUM,
                 .options = DG__OPTIONS("BEZIER", "LINEAR", "CONSTANT", "SINE", "QUAD", "CUBIC", "QUART", "QUINT",
                                        "EXPO", "CIRC", "BACK", "BOUNCE", "ELASTIC")),
    DG__PROPERTY(dg_key, handle_left_type, DG_ENUM, .options = handle_types),
    DG__PROPERTY(dg_key, handle_right_type, DG_ENUM, .options = handle_types),
    DG__PROPERTY(dg_key, handle_left, DG_FLOAT, .width = 2),
    DG__PROPERTY(dg_key, handle_right, DG_FLOAT, .width = 2),
    DG__PROPERTY(dg_key, easing, DG_ENUM, .options = DG__OPTIONS("AUTO", "EASE_IN", "EASE_OUT", "EASE_IN_OUT")),
    DG__PROPERTY(dg_key, back, DG_FLOAT),
    DG__PROPERTY(dg_key, amplitude, DG_FLOAT, .max = FLT_MAX),
    DG__PROPERTY(dg_key, period, DG_FLOAT),
    {0},
};

static const dg__curve_modifier *type_of(const dg__shape_modifier *modifier)
{
    return modifier->type->extra;
}

static const void *settings_of(const dg__shape_modifier *modifier)
{
    return dg__own_settings(modifier->type, modifier->settings);
}

static bool acts_in_full(const dg__modifier_range *range)
{
    return !range->use_restricted_range && !range->use_influence;
}

/* Counts the modifiers that a shape holds, and lists them unless `listed` is NULL. CYCLES goes first. */
static uint32_t list_modifiers(const dg__eval *eval, const dg__evaluated *owner, dg__shape_modifier *listed,
                               dg__cycles_settings *cycles)
{
    uint32_t count = 0;
    DG__EACH_EVALUATED (child, eval, owner, NULL) {
        if (dg__evaluated_class(child) != &dg__curve_modifier_class)
            continue;
        dg__shape_modifier modifier = {child->entry.type, child->entry.settings};
        bool is_cycles = type_of(&modifier) == &dg__cycles_modifier;
        if (is_cycles)
            *cycles = *(const dg__cycles_settings *)settings_of(&modifier);
        if (is_cycles && acts_in_full(&cycles->range))
            continue;
        if (listed != NULL) {
            if (is_cycles)
                memmove(listed + 1, listed, count * sizeof *listed);
            listed[is_cycles ? 0 : count] = modifier;
            dg__buffer_retain(modifier.settings);
        }
        count++;
    }
    return count;
}

static void finish_modifiers(void *data)
{
    const dg__shape_modifier *modifiers = data;
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(modifiers); i++)
        dg__buffer_release(modifiers[i].settings);
}

static dg_status build_modifiers(dg__eval *eval, const dg__evaluated *owner, dg__curve_shape *shape,
                                 dg__cycles_settings *cycles)
{
    dg__curve_shape_release(shape);
    uint32_t count = list_modifiers(eval, owner, NULL, cycles);
    if (count == 0)
        return DG_OK;
    dg__shape_modifier *modifiers = dg__buffer_new_record(eval->heap, count * sizeof *modifiers, finish_modifiers);
    if ((shape->modifiers = modifiers) == NULL)
        return DG_ENOMEM;
    count = list_modifiers(eval, owner, modifiers, cycles);
    for (uint32_t i = 0; i < count; i++)
        shape->makes_values |= type_of(&modifiers[i])->makes_values;
    return DG_OK;
}

dg_status dg__curve_shape_build_modifiers(dg__eval *eval, const dg__evaluated *owner, dg__curve_shape *shape)
{
    dg__cycles_settings unused;
    return build_modifiers(eval, owner, shape, &unused);
}

dg_status dg__curve_shape_build(dg__eval *eval, const dg__evaluated *owner, dg__curve_shape *shape)
{
    const dg__curve_settings *settings = owner->settings;
    dg__cycles_settings cycles = {.mode_before = DG__CYCLE_NONE, .mode_after = DG__CYCLE_NONE};
    DG__TRY(build_modifiers(eval, owner, shape, &cycles));
    shape->rounds = settings->use_rounding;
    if (settings->keys == NULL)
        return DG_OK;
    dg__spline_options options = {.extrapolates = settings->extrapolation == EXTRAPOLATE_LINEAR,
                                  .is_smoothed = settings->auto_smoothing == SMOOTH_ACCELERATION,
                                  .cycles = {(uint8_t)cycles.mode_before, (uint8_t)cycles.mode_after},
                                  .cycle_counts = {(uint32_t)cycles.cycles_before, (uint32_t)cycles.cycles_after}};
    shape->makes_values = true;
    shape->spline =
        dg__spline_new(eval->heap, &eval->interned, settings->keys, DG__BUFFER_COUNT(settings->keys), options);
    return shape->spline != NULL ? DG_OK : DG_ENOMEM;
}

void dg__curve_shape_assign(dg__curve_shape *shape, const dg__curve_shape *source)
{
    dg__buffer_assign(&shape->spline, source->spline);
    dg__buffer_assign(&shape->modifiers, source->modifiers);
    *shape = *source;
}

bool dg__curve_shape_equal(const dg__curve_shape *a, const dg__curve_shape *b)
{
    return a->spline == b->spline && a->rounds == b->rounds && dg__buffer_equal(a->modifiers, b->modifiers);
}

void dg__curve_shape_release(dg__curve_shape *shape)
{
    dg__curve_shape_assign(shape, &(dg__curve_shape){0});
}

static double influence_at(const dg__shape_modifier *modifier, double input)
{
    const dg__modifier_range *range = settings_of(modifier);
    double influence = range->use_influence ? range->influence : 1;
    if (!range->use_restricted_range)
        return influence;
    if (input < range->frame_start || input > range->frame_end)
        return 0;
    return influence *
           dg__fade(input - range->frame_start, range->blend_in, range->frame_end - input, range->blend_out);
}

static double blended(double before, double after, double influence)
{
    return influence == 1 ? after : influence == 0 ? before : before + (dg__finite_float(after) - before) * influence;
}

double dg__curve_shape_move_input(const dg__curve_shape *shape, double input)
{
    for (uint32_t i = DG__BUFFER_COUNT(shape->modifiers); i-- > 0;) {
        const dg__shape_modifier *each = &shape->modifiers[i];
        if (type_of(each)->move_input != NULL)
            input = blended(input, type_of(each)->move_input(settings_of(each), input), influence_at(each, input));
    }
    return input;
}

float dg__curve_shape_change_value(const dg__curve_shape *shape, double input, float value)
{
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(shape->modifiers); i++) {
        const dg__shape_modifier *each = &shape->modifiers[i];
        if (type_of(each)->change_value != NULL)
            value = dg__finite_float(blended(value, type_of(each)->change_value(settings_of(each), input, value),
                                             influence_at(each, input)));
    }
    return value;
}

/* Also moves `*input` to its place among the keys, which is where the modifiers then act. */
static float sample_keys(const dg__curve_shape *shape, double *input)
{
    const dg__shape_modifier *cycles = shape->modifiers;
    double lift = -0.0, within = dg__spline_fold(shape->spline, *input, &lift);
    if (cycles != NULL && type_of(cycles) == &dg__cycles_modifier) {
        within = blended(*input, within, influence_at(cycles, *input));
        lift *= influence_at(cycles, within);
    }
    *input = within;
    double value = dg__spline_sample_folded(shape->spline, within);
    return dg__finite_float(shape->spline->is_flat ? value : value + lift);
}

/* The modifiers remap the input, last to first. Then the keys are sampled, and they alter the value, first to last. */
float dg__curve_shape_sample(const dg__curve_shape *shape, double input, float keyless)
{
    if (dg__curve_shape_is_plain(shape))
        return dg__spline_sample(shape->spline, input, &(uint32_t){0});
    input = dg__curve_shape_move_input(shape, input);
    float value = shape->spline != NULL ? sample_keys(shape, &input) : keyless;
    value = dg__curve_shape_change_value(shape, input, value);
    return shape->rounds ? floorf(value + 0.5F) : value;
}
