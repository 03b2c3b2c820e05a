/* Keys and modifiers: the function that a curve applies to the frame, and a driver to its result. */
#ifndef DG_TYPES_ANIMATION_CURVE_SHAPE_H
#define DG_TYPES_ANIMATION_CURVE_SHAPE_H

#include "types/animation/curves.h"
#include "types/animation/spline.h"

/* The settings of a curve, and the start of those of a driver or a track. */
typedef struct dg__curve_settings {
    const dg_key *keys;
    int32_t extrapolation, auto_smoothing;
    bool use_rounding;
} dg__curve_settings;

extern const dg_property_info dg__key_fields[];

/* clang-format off */
#define DG__CURVE_PROPERTIES                                                                                     \
    DG__PROPERTY(dg__curve_settings, keys, DG_RECORD, .flags = DG_PROPERTY_ARRAY, .fields = dg__key_fields,      \
                 .record_size = sizeof(dg_key)),                                                                 \
    DG__PROPERTY(dg__curve_settings, extrapolation, DG_ENUM, .options = dg__extrapolations),                     \
    DG__PROPERTY(dg__curve_settings, auto_smoothing, DG_ENUM, .options = dg__smoothings),                       \
    DG__PROPERTY(dg__curve_settings, use_rounding, DG_BOOL)
/* clang-format on */

extern const char *const dg__extrapolations[], *const dg__smoothings[];

/* A modifier, as a shape holds it. */
typedef struct dg__shape_modifier {
    const dg__type *type;
    const void *settings; /* a buffer */
} dg__shape_modifier;

/* It points to no evaluated copy, so it may outlast the item that it was built from. */
typedef struct dg__curve_shape {
    const dg__spline *spline;            /* a buffer, or NULL */
    const dg__shape_modifier *modifiers; /* the same. A CYCLES that always acts in full is only in the spline. */
    uint32_t hint;                       /* for dg__spline_sample */
    bool makes_values;                   /* it has keys or a generator */
    bool rounds;
} dg__curve_shape;

/* curve_shape.c */

/* For `build_relations`. The owner's settings start with a dg__curve_settings. */
dg_status dg__curve_shape_build(dg__eval *eval, const dg__evaluated *owner, dg__curve_shape *shape);
/* The same for an owner that has modifiers and no keys. */
dg_status dg__curve_shape_build_modifiers(dg__eval *eval, const dg__evaluated *owner, dg__curve_shape *shape);
/* Makes `shape` share what `source` has. */
void dg__curve_shape_assign(dg__curve_shape *shape, const dg__curve_shape *source);
bool dg__curve_shape_equal(const dg__curve_shape *a, const dg__curve_shape *b);
void dg__curve_shape_release(dg__curve_shape *shape);
/* Always finite. Without keys, the modifiers start from `keyless`. */
float dg__curve_shape_sample(const dg__curve_shape *shape, double input, float keyless);
/* What its modifiers do before the keys are sampled, and after. */
double dg__curve_shape_move_input(const dg__curve_shape *shape, double input);
float dg__curve_shape_change_value(const dg__curve_shape *shape, double input, float value);

/* From 0 at either end of a range to 1 within it. Where the two fades overlap, the first counts. */
static inline double dg__fade(double since_start, float blend_in, double until_end, float blend_out)
{
    return since_start < blend_in ? since_start / blend_in : until_end < blend_out ? until_end / blend_out : 1;
}

/* Whether dg__spline_sample gives all of it. */
static inline bool dg__curve_shape_is_plain(const dg__curve_shape *shape)
{
    return shape->modifiers == NULL && shape->spline != NULL && !shape->rounds;
}

/* curve_modifiers.c */

/* A type of modifier, as its dg__type.extra. Each function is optional, and gets the type's own settings. */
typedef struct dg__curve_modifier {
    dg_type_info info;
    double (*move_input)(const void *settings, double input);
    double (*change_value)(const void *settings, double input, double value);
    dg_status (*check)(dg_scene *scene, uint32_t item, const void *settings);
    bool makes_values;
} dg__curve_modifier;

/* When and how much a modifier acts. The settings of every type start with this. */
typedef struct dg__modifier_range {
    float frame_start, frame_end, blend_in, blend_out, influence;
    bool use_restricted_range, use_influence;
} dg__modifier_range;

typedef struct dg__cycles_settings {
    dg__modifier_range range;
    int32_t mode_before, mode_after, cycles_before, cycles_after;
} dg__cycles_settings;

/* A list "modifiers" for items of that class. */
#define DG__CURVE_MODIFIER_LIST(owner_class)                                                                           \
    {                                                                                                                  \
        .info = {"modifiers", "modifiers", NULL, DG_LIST_TYPED}, .owner = (owner_class),                               \
        .items = &dg__curve_modifier_class                                                                             \
    }

extern const dg__class dg__curve_modifier_class;
extern const dg__curve_modifier dg__cycles_modifier;
dg_status dg__add_curve_modifiers(dg_scene *scene);

#endif
