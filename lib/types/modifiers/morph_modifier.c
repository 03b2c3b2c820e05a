/* MORPH: an object's own weights for the shape keys of its mesh. */
#include "types/modifiers/deferrable.h"

static const dg_property_info weight_properties[] = {{.name = "value", .type = DG_FLOAT}, {0}};

static const dg__class weight_class = {
    .noun = "morph weight", .settings_size = sizeof(float), .properties = weight_properties};

static const dg__list weights_list = {.info = {"weights", "weights", "value", 0},
                                      .owner = &dg__modifier_class,
                                      .owner_type = "MORPH",
                                      .items = &weight_class};

static void declare(dg_reads *reads, const dg__evaluated *modifier)
{
    dg__reads_object_data(reads, modifier);
    DG__EACH_EVALUATED (weight, reads->eval, modifier, &weights_list)
        dg__reads_channels(reads, weight);
}

static dg_status describe(dg_call *call, const dg__evaluated *modifier, const dg__mesh *mesh, void **cache,
                          dg__deformation *deformation)
{
    (void)cache;
    const dg__mesh_state *data = dg__call_object_data(call, modifier, mesh);
    if (data == NULL)
        return DG_OK;
    uint32_t keys = DG__BUFFER_COUNT(data->targets), count = 0;
    DG__TRY(dg__deformation_add_morph(call->eval->heap, deformation, data->targets));
    DG__EACH_EVALUATED (weight, call->eval, modifier, &weights_list)
        if (count++ < keys)
            deformation->weights[count - 1] = *(const float *)weight->settings;
    if (count > keys)
        dg__call_report(call, "MORPH has %u weights, and the mesh only %u shape keys", count, keys);
    return DG_OK;
}

const dg__deferrable dg__morph_modifier = {.hooks.build_relations = dg__deferrable_build_relations,
                                           .info = {.name = "MORPH",
                                                    .settings_size = sizeof(dg__deferrable_settings),
                                                    .properties = dg__deferrable_properties},
                                           .list = &weights_list,
                                           .step = DG__MORPH_STEP,
                                           .declare = declare,
                                           .describe = describe};
