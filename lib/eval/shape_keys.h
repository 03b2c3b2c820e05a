/* Shape keys on the evaluating side. Their mesh's node blends them, over a mesh at rest that they never disturb. */
#ifndef DG_EVAL_SHAPE_KEYS_H
#define DG_EVAL_SHAPE_KEYS_H

#include "eval/call.h"

typedef struct dg__shape_key_settings {
    const dg_vec3 *positions;
    const dg_vec3 *normal_offsets, *tangent_offsets;
    const char *relative_key, *vertex_group;
    float value, slider_min, slider_max;
    bool mute;
} dg__shape_key_settings;

extern const dg__class dg__shape_key_class;

/* For the mesh's node: updates its targets, and then its result. */
dg_status dg__blend_shape_keys(dg_call *call, bool *changed);

#endif
