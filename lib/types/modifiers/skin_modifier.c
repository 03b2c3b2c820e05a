/* SKIN: vertices follow objects, as in glTF. */
#include "types/modifiers/deferrable.h"

typedef struct joint_settings {
    dg_item object;
    dg_matrix inverse_bind_matrix;
} joint_settings;

static const dg_property_info joint_properties[] = {
    DG__PROPERTY(joint_settings, object, DG_REFERENCE, .options = DG__OPTIONS("objects")),
    DG__PROPERTY(joint_settings, inverse_bind_matrix, DG_MATRIX, .flags = DG_PROPERTY_FIXED),
    {0},
};

static const dg__class joint_class = {.noun = "joint",
                                      .settings_size = sizeof(joint_settings),
                                      .defaults = &(const joint_settings){.inverse_bind_matrix = DG__IDENTITY},
                                      .properties = joint_properties};

static const dg__list joints_list = {
    .info = {"joints", "joints", NULL, 0}, .owner = &dg__modifier_class, .owner_type = "SKIN", .items = &joint_class};

static void declare(dg_reads *reads, const dg__evaluated *modifier)
{
    dg__eval *eval = reads->eval;
    uint32_t count = dg__count_children(eval, modifier, &joint_class);
    dg__reads_object_data(reads, modifier);
    dg__model_joint *joints = dg__buffer_new(eval->heap, count * sizeof *joints), *next = joints;
    if (joints == NULL) {
        dg__reads_check(reads, DG_ENOMEM);
        return;
    }
    DG__EACH_EVALUATED (joint, eval, modifier, &joints_list) {
        const joint_settings *settings = joint->settings;
        *next++ = (dg__model_joint){settings->object.index & ~DG__OBJECT_BIT, &settings->inverse_bind_matrix};
    }
    dg__model_space_bind(reads, dg__evaluated_owner(eval, modifier)->entry.object, joints, count,
                         dg__model_space_of(modifier));
    dg__buffer_release(joints);
}

static dg_status describe(dg_call *call, const dg__evaluated *modifier, const dg__mesh *mesh, void **cache,
                          dg__deformation *deformation)
{
    (void)cache;
    const dg__eval *eval = call->eval;
    const dg__mesh_state *data = dg__call_object_data(call, modifier, mesh);
    if (data == NULL || data->influences == NULL) {
        dg__call_report(call, "SKIN does nothing without the mesh's joint indices and joint weights");
        return DG_OK;
    }
    const dg__model_space *space = *dg__model_space_of(modifier);
    uint32_t count = dg__model_space_joint_count(space) + 1;
    if (data->influences->joint_count > count)
        dg__call_report(call, "the mesh uses joint %u, and SKIN has only %u joints", data->influences->joint_count - 2,
                        count - 1);
    DG__TRY(dg__deformation_add_skin(eval->heap, deformation, data->influences, count));
    dg__palette_notes notes;
    DG__TRY(dg__model_space_palette(call, space, deformation->matrices + 1, &notes));
    deformation->is_mirrored = notes.is_mirrored;
    return DG_OK;
}

const dg__deferrable dg__skin_modifier = {
    .hooks.build_relations = dg__deferrable_build_relations,
    .info = {.name = "SKIN", .settings_size = sizeof(dg__deferrable_settings), .properties = dg__deferrable_properties},
    .list = &joints_list,
    .step = DG__SKIN_STEP,
    .declare = declare,
    .describe = describe};
