/* HOOK: makes some vertices follow another object, or a bone. */
#include "types/constraints/constraint.h"
#include "types/modifiers/deform.h"

typedef struct settings {
    dg_item object;
    const char *subtarget;
    const int32_t *vertex_indices;
    const float *falloff_samples;
    float center[3], strength, falloff_radius;
    int32_t falloff_type;
    dg_matrix matrix_inverse;
    bool use_falloff_uniform;
} settings;

static const settings defaults = {.strength = 1, .falloff_type = DG__FALLOFF_SMOOTH, .matrix_inverse = DG__IDENTITY};

static const dg_property_info properties[] = {
    DG__PROPERTY(settings, object, DG_REFERENCE, .options = DG__OPTIONS("objects")),
    DG__PROPERTY(settings, subtarget, DG_TEXT),
    DG__PROPERTY(settings, vertex_indices, DG_INT, .flags = DG_PROPERTY_ARRAY, .min = 0, .max = 0x1p30F),
    DG__PROPERTY(settings, center, DG_FLOAT, .width = 3),
    DG__PROPERTY(settings, matrix_inverse, DG_MATRIX),
    DG__PROPERTY(settings, strength, DG_FLOAT, .min = 0, .max = 1),
    DG__PROPERTY(settings, falloff_type, DG_ENUM,
                 .options = DG__OPTIONS("NONE", "SMOOTH", "SPHERE", "ROOT", "INVERSE_SQUARE", "SHARP", "LINEAR",
                                        "CONSTANT", "CURVE")),
    DG__PROPERTY(settings, falloff_radius, DG_FLOAT, DG__NOT_NEGATIVE),
    DG__PROPERTY(settings, falloff_samples, DG_FLOAT, .flags = DG_PROPERTY_ARRAY),
    DG__PROPERTY(settings, use_falloff_uniform, DG_BOOL),
    {0},
};

static void declare(void *user, const void *data, dg_reads *reads)
{
    (void)user;
    const settings *hook = data;
    dg__modifier_state *state = dg__evaluated_state(reads->evaluated);
    bool lacks_bone = true;
    dg__evaluated *target = dg__reads_object_or_bone(reads, hook->object, hook->subtarget, &lacks_bone);
    state->bone = lacks_bone ? NULL : target;
    if (lacks_bone) {
        dg__reads_relative_matrix(reads, hook->object);
    } else {
        dg__evaluated_class(target)->spaces->declare_target(reads, target, DG__WORLD_SPACE);
        dg_reads_own_matrix(reads);
    }
}

/* From the space of the bone, or else of the object, to that of the modifier's own. */
static bool find_control(dg_call *call, const settings *hook, dg_matrix *control)
{
    const dg__evaluated *bone = ((const dg__modifier_state *)dg__evaluated_state(call->evaluated))->bone;
    if (bone == NULL)
        return dg__matrix_from_object(call, hook->object, control);
    dg_matrix world;
    return dg__evaluated_class(bone)->spaces->matrix(call, bone, DG__WORLD_SPACE, 0, &world) &&
           dg__matrix_between(&world, dg_call_own_matrix(call), control);
}

/* Replaces the run's mask with one that keeps the weights of the listed vertices, and is 0 for the rest. */
static dg_status mask_unlisted(dg__modifier_run *run, const int32_t *indices, const float *mask)
{
    uint32_t count = run->view.vertex_count;
    float *weights = dg__buffer_new_record(run->context.heap, count * sizeof *weights, NULL);
    if (weights == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(indices); i++)
        if ((uint32_t)indices[i] < count)
            weights[indices[i]] = mask != NULL ? mask[indices[i]] : 1;
    dg__buffer_release(run->mask);
    run->mask = weights;
    return DG_OK;
}

static dg_status run(void *user, const void *data, dg_call *call)
{
    (void)user;
    const settings *hook = data;
    const float *mask;
    dg_matrix control;
    DG__TRY(dg_call_mask(call, &mask));
    if (!find_control(call, hook, &control) || (hook->vertex_indices == NULL && mask == NULL))
        return DG_OK;
    dg__hook_job job = {.matrix = dg__matrix_multiply(&control, &hook->matrix_inverse),
                        .centre = dg__vec3(hook->center),
                        .metric = hook->use_falloff_uniform ? &hook->matrix_inverse : NULL,
                        .samples = hook->falloff_samples,
                        .strength = hook->strength,
                        .radius = hook->falloff_radius,
                        .falloff = hook->falloff_radius > 0 ? hook->falloff_type : DG__FALLOFF_NONE};
    if (hook->vertex_indices != NULL)
        DG__TRY(mask_unlisted(dg__modifier_run_of(call), hook->vertex_indices, mask));
    return dg__deform(call, false, DG__DEFORM_KERNEL(call, dg__hook_vertices), &job);
}

const dg__deformer dg__hook_deformer = DG__DEFORMER("HOOK", declare);
