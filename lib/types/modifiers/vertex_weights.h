/* What the modifiers that change a vertex group share. */
#ifndef DG_TYPES_MODIFIERS_VERTEX_WEIGHTS_H
#define DG_TYPES_MODIFIERS_VERTEX_WEIGHTS_H

#include "geometry/attributes.h"
#include "types/modifiers/deform.h"

/* How much of the change applies. */
typedef struct dg__weight_influence {
    const char *mask_vertex_group;
    float mask_constant;
    bool invert_mask_vertex_group, normalize;
} dg__weight_influence;

typedef struct dg__weight_falloff {
    const float *falloff_samples;
    int32_t falloff_type;
    bool invert_falloff;
} dg__weight_falloff;

/* Rows for a struct called `settings`, with those two as its members `influence` and `falloff`. */
#define DG__WEIGHT_ROW(part, member, ...)                                                                              \
    {                                                                                                                  \
        .name = #member, .offset = offsetof(settings, part.member), .type = __VA_ARGS__                                \
    }
#define DG__INFLUENCE_PROPERTIES                                                                                       \
    DG__WEIGHT_ROW(influence, normalize, DG_BOOL), DG__WEIGHT_ROW(influence, mask_constant, DG_FLOAT),                 \
        DG__WEIGHT_ROW(influence, mask_vertex_group, DG_TEXT),                                                         \
        DG__WEIGHT_ROW(influence, invert_mask_vertex_group, DG_BOOL)
#define DG__FALLOFF_PROPERTIES                                                                                         \
    DG__WEIGHT_ROW(falloff, falloff_type, DG_ENUM,                                                                     \
                   .options = DG__OPTIONS("LINEAR", "CURVE", "SHARP", "SMOOTH", "ROOT", "ICON_SPHERECURVE", "STEP")),  \
        DG__WEIGHT_ROW(falloff, falloff_samples, DG_FLOAT, .flags = DG_PROPERTY_ARRAY),                                \
        DG__WEIGHT_ROW(falloff, invert_falloff, DG_BOOL)

float dg__weight_through_falloff(const dg__weight_falloff *falloff, float weight);

/* A change to one group. The arrays have an element for each vertex, and the run's scratch owns them. */
typedef struct dg__weight_change {
    const dg__attribute *group; /* NULL if the mesh lacks it, and then nothing else is set */
    uint32_t count;
    const float *stored; /* see dg__is_member */
    float *weights;      /* these start as the stored ones, with `absent` for a vertex that is no member */
    float *goals;        /* for the type to write, where it affects a vertex */
    bool *is_affected;   /* these start as the members */
} dg__weight_change;

dg_status dg__weight_change_begin(dg_call *call, const char *group, float absent, dg__weight_change *change);
/* Moves the affected weights towards their goals, and then normalises or clamps them. */
dg_status dg__weight_change_blend(dg_call *call, const dg__weight_influence *influence,
                                  const dg__weight_change *change);
/* Makes the result. Affected vertices become members with their new weights, and others keep what `stored` has. */
dg_status dg__weight_change_end(dg_call *call, const dg__weight_change *change);

extern const dg__deformer dg__vertex_weight_edit_modifier, dg__vertex_weight_mix_modifier,
    dg__vertex_weight_proximity_modifier;

#endif
