/* Keys and modifiers: the function that a curve applies to the frame, and a driver to its result. */
#ifndef DG_TYPES_ANIMATION_CURVE_SHAPE_H
#define DG_TYPES_ANIMATION_CURVE_SHAPE_H

#include "types/animation/curves.h"
#include "types/animation/spline.h"

/* The settings of a curve, and the start of a driver's. */
typedef struct dg__curve_settings {
    const dg_key *keys;
    int32_t extrapolation, auto_smoothing;
} dg__curve_settings;

extern const dg_property_info dg__key_fields[];

/* clang-format off */
#define DG__CURVE_PROPERTIES                                                                                     \
    DG__PROPERTY(dg__curve_settings, keys, DG_RECORD, .flags = DG_PROPERTY_ARRAY, .fields = dg__key_fields,      \
                 .record_size = sizeof(dg_key)),                                                                 \
    DG__PROPERTY(dg__curve_settings, extrapolation, DG_ENUM, .options = dg__extrapolations),                     \
    DG__PROPERTY(dg__curve_settings, auto_smoothing, DG_ENUM, .options = dg__smoothings)
/* clang-format on */

extern const char *const dg__extrapolations[], *const dg__smoothings[];

/* Both are buffers, or NULL. */
typedef struct dg__curve_shape {
    const dg__spline *spline;
    const dg__evaluated **modifiers; /* all but CYCLES, which is built into the spline */
    uint32_t hint;                   /* for dg__spline_sample */
    bool makes_values;               /* it has keys or a generator */
} dg__curve_shape;

/* curve_shape.c */

/* For the `build_relations` of a curve or a driver. */
dg_status dg__curve_shape_build(dg__eval *eval, const dg__evaluated *owner, dg__curve_shape *shape);
void dg__curve_shape_release(dg__curve_shape *shape);
/* Always finite. Without keys, the modifiers start from `keyless`. */
float dg__curve_shape_sample(const dg__curve_shape *shape, double input, float keyless);

/* curve_modifiers.c */

/* A type of modifier, as its dg__type.extra. Each function is optional, and gets the type's own settings. */
typedef struct dg__curve_modifier {
    dg_type_info info;
    double (*move_input)(const void *settings, double input);
    double (*change_value)(const void *settings, double input, double value);
    dg_status (*check)(dg_scene *scene, uint32_t item, const void *settings);
    bool makes_values;
} dg__curve_modifier;

typedef struct dg__cycles_settings {
    int32_t mode_before, mode_after;
} dg__cycles_settings;

extern const dg__class dg__curve_modifier_class;
extern const dg__curve_modifier dg__cycles_modifier;
dg_status dg__add_curve_modifiers(dg_scene *scene);

#endif
