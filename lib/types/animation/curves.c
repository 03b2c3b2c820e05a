/* The list "animation": each curve is a node that samples its keys when time moves. */
#include "types/animation/curve_shape.h"

typedef struct curve_state {
    dg__curve_shape shape;
    dg__channel channel;
} curve_state;

static const dg_property_info curve_properties[] = {DG__CURVE_PROPERTIES, {0}};

static void release_curve(dg__eval *eval, dg__evaluated *evaluated)
{
    curve_state *state = dg__evaluated_state(evaluated);
    dg__channel_detach(eval, &state->channel);
    dg__curve_shape_release(&state->shape);
}

static dg_status build_curve_relations(dg__eval *eval, dg__evaluated *evaluated, uint32_t reasons)
{
    (void)reasons;
    curve_state *state = dg__evaluated_state(evaluated);
    DG__TRY(dg__curve_shape_build(eval, evaluated, &state->shape));
    if (!state->shape.makes_values) {
        release_curve(eval, evaluated);
        return dg__node_set_input(eval->graph, evaluated->node, 0);
    }
    DG__TRY(dg__attach_to_driven(eval, evaluated, &state->channel, DG__CURVE_RANK));
    bool is_flat = state->shape.modifiers == NULL && state->shape.spline->is_flat;
    return dg__node_set_input(eval->graph, evaluated->node, is_flat ? 0 : eval->time_node);
}

static dg_status run_curves(void *user, const dg_batch *batch)
{
    dg__eval *eval = ((const dg__type *)user)->eval;
    curve_state *states[DG__BATCH_MAX];
    dg__row_marks outdated;
    dg__row_marks_begin(&outdated, &eval->hierarchy, DG__OUTDATED);
    for (uint32_t i = 0; i < batch->count; i++)
        dg__fetch_line(&eval->copies[batch->slots[i]]);
    for (uint32_t i = 0; i < batch->count; i++)
        dg__fetch(states[i] = dg__evaluated_state(dg__evaluated_at(eval, batch->slots[i])), sizeof **states);
    for (uint32_t i = 0; i < batch->count; i++) {
        const dg__curve_shape *shape = &states[i]->shape;
        dg__channel_fetch(eval, &states[i]->channel);
        if (shape->spline == NULL)
            continue;
        dg__fetch_line(&shape->spline->count);
        dg__fetch(&shape->spline->knots[shape->hint], 2 * sizeof(dg__knot));
    }
    for (uint32_t i = 0; i < batch->count; i++) {
        dg__curve_shape *shape = &states[i]->shape;
        float value = DG__LIKELY(dg__curve_shape_is_plain(shape))
                          ? dg__spline_sample(shape->spline, eval->frame, &shape->hint)
                          : dg__curve_shape_sample(shape, eval->frame, 0);
        batch->changed[i] = dg__channel_write(&states[i]->channel, &value, &outdated);
    }
    dg__row_marks_end(&outdated);
    return DG_OK;
}

static const dg__class curve_class = {
    .noun = "curve",
    .settings_size = sizeof(dg__curve_settings),
    .properties = curve_properties,
    .state_size = sizeof(curve_state),
    .kernel = {.name = "curve", .tally = DG__TALLY_ANIMATION, .cost_ns = 25, .run_batch = run_curves},
    .build_relations = build_curve_relations,
    .release = release_curve};

static const dg__list curve_list = {
    .info = {"animation", "animation", NULL, DG_LIST_CHANNELS}, .items = &curve_class, .rank = 90};

static const dg__list modifier_list = DG__CURVE_MODIFIER_LIST(&curve_class);

dg_status dg__add_curves(dg_scene *scene)
{
    DG__TRY(dg__scene_add_list(scene, &curve_list));
    DG__TRY(dg__scene_add_list(scene, &modifier_list));
    DG__TRY(dg__add_curve_modifiers(scene));
    return dg__add_drivers(scene);
}

dg_status dg__ensure_channel(dg_scene *scene, dg_item start, const dg__list *list, const char *path, dg_item *channel)
{
    DG__TRY(dg__check_item(scene, start));
    DG__TRY(dg__find_channel(scene, start, list, path, channel));
    if (!dg__is_none(*channel))
        return DG_OK;
    return dg_item_add(scene, start, list->info.name, NULL, path, channel);
}

dg_status dg_item_animate(dg_scene *scene, dg_item item, const char *path, const dg_key *keys, uint32_t count,
                          uint32_t stride, dg_item *curve)
{
    DG__USE_DEFAULT_FLOAT_MODE;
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
