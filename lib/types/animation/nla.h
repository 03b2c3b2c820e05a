/*
 * Nonlinear animation (NLA): a data-block's stack of tracks, on which strips place clips in time.
 *
 * A stack has two nodes. Its clock finds what each track plays, and changes only when that does. The stack's own node
 * then samples those clips, blends them from the first track up, and writes each float through a channel.
 */
#ifndef DG_TYPES_ANIMATION_NLA_H
#define DG_TYPES_ANIMATION_NLA_H

#include "types/animation/track_target.h"

enum { DG__CLIP_STRIP, DG__TRANSITION_STRIP, DG__META_STRIP };
enum { DG__BLEND_REPLACE, DG__BLEND_COMBINE, DG__BLEND_ADD, DG__BLEND_SUBTRACT, DG__BLEND_MULTIPLY };
enum { DG__HOLD, DG__HOLD_FORWARD, DG__HOLD_NOTHING };

typedef struct dg__strip_settings {
    dg__action_use use;
    int32_t type, blend_type, extrapolation;
    float frame_start, frame_end, action_frame_start, action_frame_end, scale, repeat;
    float blend_in, blend_out, influence, strip_time;
    bool mute, use_reverse, use_animated_influence, use_animated_time, use_animated_time_cyclic, use_scene_frame;
} dg__strip_settings;

typedef struct dg__strip_state {
    dg__curve_shape modifiers;
    uint32_t first_binding, binding_count; /* among the stack's */
} dg__strip_state;

/* A strip of a clip, as it plays in this frame. */
typedef struct dg__strip_sample {
    const dg__evaluated *strip;
    double frame; /* of the clip */
    float influence;
    float share; /* of its track's result; below 1 in a transition */
} dg__strip_sample;

typedef struct dg__nla_track_settings {
    bool mute, is_solo;
} dg__nla_track_settings;

typedef struct dg__nla_track_state {
    /* The most is for a transition between two meta strips that are each in a transition. The unused are zero. */
    dg__strip_sample samples[4];
    bool is_enabled;
} dg__nla_track_state;

/* A property that some strip animates. Masks have a bit for each of its floats. */
typedef struct dg__nla_property {
    dg__evaluated *target;
    uint32_t offset;
    enum { DG__COMBINES_BY_SUM, DG__COMBINES_BY_PRODUCT, DG__COMBINES_AS_ROTATION } combining;
    uint8_t floats;  /* those that the stack writes */
    uint8_t sampled; /* those in `upper`, while a strip is blended */
    float defaults[DG__MAX_TRACK_WIDTH], upper[DG__MAX_TRACK_WIDTH];
    float values[DG__MAX_TRACK_WIDTH];  /* the result of the tracks so far */
    double change[DG__MAX_TRACK_WIDTH]; /* what the present track adds to that */
} dg__nla_property;

/* A curve of a strip's clip. */
typedef struct dg__nla_binding {
    const dg__curve_shape *shape;
    uint32_t property, component;
    uint32_t hint; /* for dg__spline_sample */
} dg__nla_binding;

/* The arrays are buffers. */
typedef struct dg__nla_state {
    dg__nla_property *properties;
    dg__nla_binding *bindings;
    dg__channel *channels; /* for each float that is written, in the order of the properties */
    uint32_t property_count, binding_count;
    uint32_t clock;
    dg__evaluated_list visited;
    dg__track_faults faults;
} dg__nla_state;

/* nla.c */
extern const dg__list dg__nla_list, dg__nla_tracks_list, dg__strips_list, dg__inner_strips_list;
/* Called while a scene is made, after every list of data-blocks has been added. */
dg_status dg__add_nla(dg_scene *scene);

/* nla_relations.c */
dg_status dg__nla_build_relations(dg__eval *eval, dg__evaluated *stack, uint32_t reasons);
void dg__nla_release(dg__eval *eval, dg__evaluated *stack);

/* nla_clock.c */
extern const dg__kernel dg__nla_clock_kernel;

/* nla_blend.c */
dg_status dg__nla_run(dg_call *call, bool *changed);

#endif
