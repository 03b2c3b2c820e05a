/* The list "animation": each curve is a node that samples its keys when time moves. */
#include "animation/curves.h"

#include "animation/spline.h"
#include "builtin.h"

enum { EXTRAPOLATE_CONSTANT, EXTRAPOLATE_LINEAR };
enum { SMOOTH_ACCELERATION, SMOOTH_NOTHING };

typedef struct curve_settings {
    const dg_key *keys;
    int32_t extrapolation, auto_smoothing;
} curve_settings;

typedef struct cycles_settings {
    int32_t mode_before, mode_after;
} cycles_settings;

typedef struct curve_state {
    dg__spline *spline; /* NULL without keys */
    dg__channel channel;
} curve_state;

static const char *const handle_types[] = {"AUTO_CLAMPED", "FREE", NULL};
static const char *const cycle_modes[] = {"REPEAT", "REPEAT_OFFSET", "MIRROR", "NONE", NULL};

static const dg_property_info key_fields[] = {
    DG__PROPERTY(dg_key, co, DG_FLOAT, .width = 2, .flags = DG_PROPERTY_REQUIRED),
    DG__PROPERTY(dg_key, interpolation, DG_ENUM, .options = DG__OPTIONS("BEZIER", "LINEAR", "CONSTANT")),
    DG__PROPERTY(dg_key, handle_left_type, DG_ENUM, .options = handle_types),
    DG__PROPERTY(dg_key, handle_right_type, DG_ENUM, .options = handle_types),
    DG__PROPERTY(dg_key, handle_left, DG_FLOAT, .width = 2),
    DG__PROPERTY(dg_key, handle_right, DG_FLOAT, .width = 2),
    {0},
};

static const dg_property_info curve_properties[] = {
    DG__PROPERTY(curve_settings, keys, DG_RECORD, .flags = DG_PROPERTY_ARRAY, .fields = key_fields,
                 .record_size = sizeof(dg_key)),
    DG__PROPERTY(curve_settings, extrapolation, DG_ENUM, .options = DG__OPTIONS("CONSTANT", "LINEAR")),
    DG__PROPERTY(curve_settings, auto_smoothing, DG_ENUM, .options = DG__OPTIONS("CONT_ACCEL", "NONE")),
    {0},
};

static const dg_property_info cycles_properties[] = {
    DG__PROPERTY(cycles_settings, mode_before, DG_ENUM, .options = cycle_modes),
    DG__PROPERTY(cycles_settings, mode_after, DG_ENUM, .options = cycle_modes),
    {0},
};

static const dg__list modifier_list;

static dg__spline_options options_of(const dg__eval *eval, const dg__part *curve)
{
    const curve_settings *settings = curve->settings;
    const dg__part *modifier = dg__part_from(eval, curve->entry.first_child, &modifier_list);
    cycles_settings cycles = {DG__CYCLE_NONE, DG__CYCLE_NONE};
    if (modifier != NULL)
        cycles = *(const cycles_settings *)dg__own_settings(modifier->entry.type, modifier->settings);
    return (dg__spline_options){.extrapolates = settings->extrapolation == EXTRAPOLATE_LINEAR,
                                .is_smoothed = settings->auto_smoothing == SMOOTH_ACCELERATION,
                                .cycles = {(uint8_t)cycles.mode_before, (uint8_t)cycles.mode_after}};
}

static void release_curve(dg__eval *eval, dg__part *part)
{
    curve_state *state = dg__part_state(part);
    dg__channel_detach(eval, &state->channel);
    dg__buffer_release(state->spline);
    state->spline = NULL;
}

static dg_status bind_curve(dg__eval *eval, dg__part *part, uint32_t reasons)
{
    (void)reasons;
    curve_state *state = dg__part_state(part);
    const dg_key *keys = ((const curve_settings *)part->settings)->keys;
    if (keys == NULL) {
        release_curve(eval, part);
        return dg__node_set_input(eval->graph, part->node, 0);
    }
    dg__buffer_release(state->spline);
    state->spline = dg__spline_new(eval->heap, keys, DG__BUFFER_COUNT(keys), options_of(eval, part));
    if (state->spline == NULL)
        return DG_ENOMEM;
    DG__TRY(dg__attach_to_driven(eval, part, &state->channel, DG__CURVE_RANK));
    return dg__node_set_input(eval->graph, part->node, state->spline->is_flat ? 0 : eval->time_node);
}

static dg_status run_curves(void *user, const dg_batch *batch)
{
    const dg__eval *eval = ((const dg__type *)user)->eval;
    for (uint32_t i = 0; i < batch->count; i++) {
        curve_state *state = dg__part_state(dg__part_at(eval, batch->slots[i]));
        float value = state->spline != NULL ? dg__spline_sample(state->spline, eval->frame) : 0;
        batch->changed[i] = dg__channel_write(&state->channel, &value);
    }
    return DG_OK;
}

static const dg__class curve_class = {
    .noun = "curve",
    .settings_size = sizeof(curve_settings),
    .properties = curve_properties,
    .state_size = sizeof(curve_state),
    .kernel = {.name = "curve", .tally = DG__TALLY_ANIMATION, .cost_ns = 25, .run_batch = run_curves},
    .bind = bind_curve,
    .release = release_curve};

static dg_status refuse_second_modifier(dg_scene *scene, uint32_t item)
{
    uint32_t curve = dg__entry_of(scene, item)->owner;
    if (dg__child_from(scene, dg__entry_of(scene, curve)->first_child, &modifier_list) == item)
        return DG_OK;
    return DG__FAIL(scene, DG_EEXIST, dg__handle_of(scene, curve), "modifiers", "a curve takes one CYCLES modifier");
}

static const dg__class modifier_class = {.noun = "curve modifier", .added = refuse_second_modifier};

static const dg__list curve_list = {
    .info = {"animation", "animation", NULL, DG_LIST_CHANNELS}, .items = &curve_class, .rank = DG__ANIMATION_RANK};

static const dg__list modifier_list = {
    .info = {"modifiers", "modifiers", NULL, DG_LIST_TYPED}, .owner = &curve_class, .items = &modifier_class};

dg_status dg__add_curves(dg_scene *scene)
{
    static const dg_type_info cycles = {.size = sizeof cycles,
                                        .name = "CYCLES",
                                        .settings_size = sizeof(cycles_settings),
                                        .properties = cycles_properties};
    DG__TRY(dg__scene_add_list(scene, &curve_list));
    DG__TRY(dg__scene_add_list(scene, &modifier_list));
    DG__TRY(dg__scene_add_type(scene, &(dg__type_spec){.class_ = &modifier_class, .info = &cycles}));
    return dg__add_drivers(scene);
}

dg_status dg__ensure_channel(dg_scene *scene, dg_item start, const dg__list *list, const char *path, dg_item *channel)
{
    dg__place place;
    uint32_t offset;
    DG__TRY(dg__check_item(scene, start));
    DG__TRY(dg__resolve_float(scene, start, path, &place, &offset));
    uint32_t owner = dg__target_of(scene, place.item);
    for (uint32_t item = owner == 0 ? 0 : dg__entry_of(scene, owner)->first_child;
         (item = dg__child_from(scene, item, list)) != 0; item = dg__entry_of(scene, item)->next)
        if (dg__entry_of(scene, item)->driven == offset) {
            *channel = dg__handle_of(scene, item);
            return DG_OK;
        }
    return dg_item_add(scene, start, list->info.name, NULL, path, channel);
}

dg_status dg_item_animate(dg_scene *scene, dg_item item, const char *path, const dg_key *keys, uint32_t count,
                          uint32_t stride, dg_item *curve)
{
    DG__REQUIRE(scene, path);
    dg_item found;
    uint32_t mark = dg__begin(scene);
    dg_status status = dg__ensure_channel(scene, item, &curve_list, path, &found);
    if (status == DG_OK)
        status = dg_item_set_records(scene, found, "keys", keys, count, stride);
    if (status == DG_OK && curve != NULL)
        *curve = found;
    return dg__end(scene, mark, status);
}
