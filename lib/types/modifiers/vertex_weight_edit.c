/* VERTEX_WEIGHT_EDIT: maps a group's weights through a falloff, and adds or removes members by their new weights. */
#include "types/modifiers/vertex_weights.h"

typedef struct settings {
    const char *vertex_group;
    dg__weight_falloff falloff;
    dg__weight_influence influence;
    float default_weight, add_threshold, remove_threshold;
    bool use_add, use_remove;
} settings;

static const settings defaults = {.influence.mask_constant = 1, .add_threshold = 0.01F, .remove_threshold = 0.01F};

static const dg_property_info properties[] = {
    DG__PROPERTY(settings, vertex_group, DG_TEXT),
    DG__PROPERTY(settings, default_weight, DG_FLOAT, .max = 1),
    DG__PROPERTY(settings, use_add, DG_BOOL),
    DG__PROPERTY(settings, add_threshold, DG_FLOAT, .min = -1000, .max = 1000),
    DG__PROPERTY(settings, use_remove, DG_BOOL),
    DG__PROPERTY(settings, remove_threshold, DG_FLOAT, .min = -1000, .max = 1000),
    DG__FALLOFF_PROPERTIES,
    DG__INFLUENCE_PROPERTIES,
    {0},
};

static dg_status run(void *user, const void *data, dg_call *call)
{
    (void)user;
    const settings *self = data;
    dg__weight_change change;
    DG__TRY(dg__weight_change_begin(call, self->vertex_group, self->default_weight, &change));
    if (change.group == NULL)
        return DG_OK;
    for (uint32_t i = 0; i < change.count; i++) {
        change.is_affected[i] = true;
        change.goals[i] = dg__weight_through_falloff(&self->falloff, change.weights[i]);
    }
    DG__TRY(dg__weight_change_blend(call, &self->influence, &change));
    for (uint32_t i = 0; i < change.count; i++)
        change.is_affected[i] = dg__is_member(change.stored[i])
                                    ? !self->use_remove || change.weights[i] > self->remove_threshold
                                    : self->use_add && change.weights[i] >= self->add_threshold;
    /* Those that are left are no members. */
    change.stored = memset(change.goals, 0, change.count * sizeof *change.goals);
    return dg__weight_change_end(call, &change);
}

const dg__deformer dg__vertex_weight_edit_modifier = DG__STAGE("VERTEX_WEIGHT_EDIT", 0, NULL);
