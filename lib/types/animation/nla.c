/* The authored side of NLA stacks, their tracks and their strips. */
#include "types/animation/nla.h"

#include "scene/objects.h"

static dg_status refuse_second_stack(dg_scene *scene, uint32_t item)
{
    uint32_t owner = dg__entry_of(scene, item)->owner;
    if (dg__child_at(scene->directory, owner, &dg__nla_list, 1) == 0)
        return DG_OK;
    return DG__FAIL(scene, DG_EEXIST, dg__handle_of(scene, owner), "nla", "there is a stack already; add tracks to it");
}

/* A stack starts from defaults, so it need not hear of floats that the caller writes to its targets. */
static void ignore_values(dg__eval *eval, dg__evaluated *stack)
{
    (void)eval;
    (void)stack;
}

static const dg__class stack_class = {
    .noun = "NLA stack",
    .added = refuse_second_stack,
    .state_size = sizeof(dg__nla_state),
    .kernel = {.name = "NLA stack", .tally = DG__TALLY_ANIMATION, .cost_ns = 2000, .run = dg__nla_run},
    .build_relations = dg__nla_build_relations,
    .tag_values = ignore_values,
    .release = dg__nla_release};

static const dg_property_info track_properties[] = {
    DG__PROPERTY(dg__nla_track_settings, mute, DG_BOOL),
    DG__PROPERTY(dg__nla_track_settings, is_solo, DG_BOOL),
    {0},
};

static const dg__class track_class = {.noun = "NLA track",
                                      .ignores_name = true,
                                      .settings_size = sizeof(dg__nla_track_settings),
                                      .properties = track_properties,
                                      .state_size = sizeof(dg__nla_track_state)};

/* Only the clock reads a strip's floats. */
static void tag_clock(dg__eval *eval, dg__evaluated *strip)
{
    const dg__evaluated *stack = strip;
    while (stack->entry.list != &dg__nla_list)
        stack = dg__evaluated_owner(eval, stack);
    uint32_t clock = ((const dg__nla_state *)dg__evaluated_state(stack))->clock;
    if (clock != 0)
        dg__node_tag(eval->graph, clock);
}

static void release_strip(dg__eval *eval, dg__evaluated *strip)
{
    (void)eval;
    dg__curve_shape_release(&((dg__strip_state *)dg__evaluated_state(strip))->modifiers);
}

#define ROW(...) DG__PROPERTY(dg__strip_settings, __VA_ARGS__)

/* clang-format off */
#define STRIP_PROPERTIES                                                                                  \
    DG__ACTION_USE_PROPERTIES,                                                                            \
    ROW(blend_type, DG_ENUM, .options = DG__OPTIONS("REPLACE", "COMBINE", "ADD", "SUBTRACT", "MULTIPLY")), \
    ROW(extrapolation, DG_ENUM, .options = DG__OPTIONS("HOLD", "HOLD_FORWARD", "NOTHING")),               \
    ROW(frame_start, DG_FLOAT),                                                                           \
    ROW(frame_end, DG_FLOAT),                                                                             \
    ROW(action_frame_start, DG_FLOAT),                                                                    \
    ROW(action_frame_end, DG_FLOAT),                                                                      \
    ROW(scale, DG_FLOAT, .min = 1e-4F, .max = FLT_MAX),                                                   \
    ROW(repeat, DG_FLOAT, .max = FLT_MAX),                                                                \
    ROW(blend_in, DG_FLOAT, .max = FLT_MAX),                                                              \
    ROW(blend_out, DG_FLOAT, .max = FLT_MAX),                                                             \
    ROW(influence, DG_FLOAT, .max = 1),                                                                   \
    ROW(strip_time, DG_FLOAT),                                                                            \
    ROW(mute, DG_BOOL),                                                                                   \
    ROW(use_reverse, DG_BOOL),                                                                            \
    ROW(use_animated_influence, DG_BOOL),                                                                 \
    ROW(use_animated_time, DG_BOOL),                                                                      \
    ROW(use_animated_time_cyclic, DG_BOOL),                                                               \
    ROW(use_scene_frame, DG_BOOL)
/* clang-format on */

static const dg_property_info strip_properties[] = {
    ROW(type, DG_ENUM, .options = DG__OPTIONS("CLIP", "TRANSITION", "META")), STRIP_PROPERTIES, {0}};

static const dg_property_info inner_strip_properties[] = {
    ROW(type, DG_ENUM, .options = DG__OPTIONS("CLIP", "TRANSITION")), STRIP_PROPERTIES, {0}};

static const dg__strip_settings strip_defaults = {.scale = 1, .repeat = 1, .influence = 1};

#define STRIP_CLASS(text, rows)                                                                                        \
    {                                                                                                                  \
        .noun = (text), .ignores_name = true, .settings_size = sizeof(dg__strip_settings),                             \
        .defaults = &strip_defaults, .properties = (rows), .state_size = sizeof(dg__strip_state),                      \
        .tag_values = tag_clock, .release = release_strip                                                              \
    }

/* The strips of a meta strip have a class of their own, so that lists nest to a fixed depth. */
static const dg__class strip_class = STRIP_CLASS("strip", strip_properties),
                       inner_strip_class = STRIP_CLASS("inner strip", inner_strip_properties);

const dg__list dg__nla_list = {
    .info = {"nla", "nla", NULL, 0}, .owner = &dg__block_class, .items = &stack_class, .rank = UINT8_MAX};
const dg__list dg__nla_tracks_list = {
    .info = {"tracks", "tracks", NULL, DG_LIST_NAMED}, .owner = &stack_class, .items = &track_class};
const dg__list dg__strips_list = {
    .info = {"strips", "strips", NULL, DG_LIST_NAMED}, .owner = &track_class, .items = &strip_class};
const dg__list dg__inner_strips_list = {
    .info = {"strips", "strips", NULL, DG_LIST_NAMED}, .owner = &strip_class, .items = &inner_strip_class};

dg_status dg__add_nla(dg_scene *scene)
{
    static const dg__list modifiers = DG__CURVE_MODIFIER_LIST(&strip_class),
                          inner_modifiers = DG__CURVE_MODIFIER_LIST(&inner_strip_class);
    static const dg__list *const lists[] = {&dg__nla_list,          &dg__nla_tracks_list, &dg__strips_list,
                                            &dg__inner_strips_list, &modifiers,           &inner_modifiers};
    for (uint32_t i = 0; i < DG__LENGTH(lists); i++)
        DG__TRY(dg__scene_add_list(scene, lists[i]));
    return dg__eval_add_kernel(scene->eval, &dg__nla_clock_kernel);
}
