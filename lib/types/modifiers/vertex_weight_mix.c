/* VERTEX_WEIGHT_MIX: combines the weights of the group B with those of the group A, which takes the result. */
#include "types/modifiers/vertex_weights.h"

enum { SET, ADD, SUB, MUL, DIV, DIF, AVG, MIN, MAX };
enum { ALL, A, B, OR, AND };

typedef struct settings {
    const char *vertex_group_a, *vertex_group_b;
    dg__weight_influence influence;
    float default_weight_a, default_weight_b;
    int32_t mix_mode, mix_set;
    bool invert_vertex_group_a, invert_vertex_group_b;
} settings;

static const settings defaults = {.influence.mask_constant = 1, .mix_set = AND};

static const dg_property_info properties[] = {
    DG__PROPERTY(settings, vertex_group_a, DG_TEXT),
    DG__PROPERTY(settings, vertex_group_b, DG_TEXT),
    DG__PROPERTY(settings, invert_vertex_group_a, DG_BOOL),
    DG__PROPERTY(settings, invert_vertex_group_b, DG_BOOL),
    DG__PROPERTY(settings, default_weight_a, DG_FLOAT, .max = 1),
    DG__PROPERTY(settings, default_weight_b, DG_FLOAT, .max = 1),
    DG__PROPERTY(settings, mix_mode, DG_ENUM,
                 .options = DG__OPTIONS("SET", "ADD", "SUB", "MUL", "DIV", "DIF", "AVG", "MIN", "MAX")),
    DG__PROPERTY(settings, mix_set, DG_ENUM, .options = DG__OPTIONS("ALL", "A", "B", "OR", "AND")),
    DG__INFLUENCE_PROPERTIES,
    {0},
};

static float mix(int32_t mode, float a, float b)
{
    const float least_divisor = 1e-32F;
    switch (mode) {
    case ADD:
        return a + b;
    case SUB:
        return a - b;
    case MUL:
        return a * b;
    case DIV:
        return a / fmaxf(b, least_divisor);
    case DIF:
        return fabsf(a - b);
    case AVG:
        return (a + b) / 2;
    case MIN:
        return fminf(a, b);
    case MAX:
        return fmaxf(a, b);
    default:
        return b;
    }
}

static dg_status run(void *user, const void *data, dg_call *call)
{
    (void)user;
    const settings *self = data;
    dg__weight_change change;
    const float *others;
    DG__TRY(dg__mesh_weights(call->eval->heap, dg__modifier_input(call), self->vertex_group_b, &others));
    DG__TRY(dg__weight_change_begin(call, self->vertex_group_a, self->default_weight_a, &change));
    if (change.group == NULL || (others == NULL && self->vertex_group_b != NULL))
        return DG_OK;
    for (uint32_t i = 0; i < change.count; i++) {
        bool in_a = change.is_affected[i], in_b = others != NULL && dg__is_member(others[i]);
        const bool sets[] = {[ALL] = true, [A] = in_a, [B] = in_b, [OR] = in_a || in_b, [AND] = in_a && in_b};
        float other = in_b ? others[i] : self->default_weight_b;
        if (self->invert_vertex_group_a)
            change.weights[i] = 1 - change.weights[i];
        change.is_affected[i] = sets[self->mix_set];
        change.goals[i] = mix(self->mix_mode, change.weights[i], self->invert_vertex_group_b ? 1 - other : other);
    }
    DG__TRY(dg__weight_change_blend(call, &self->influence, &change));
    return dg__weight_change_end(call, &change);
}

const dg__deformer dg__vertex_weight_mix_modifier = DG__STAGE("VERTEX_WEIGHT_MIX", 0, NULL);
