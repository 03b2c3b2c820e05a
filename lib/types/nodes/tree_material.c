/* Materials: trees whose result is the inputs of their surface. */
#include "types/nodes/program.h"

typedef struct material_state {
    dg_material_values values; /* first, where the publisher looks */
    dg__program *program;
} material_state;

static dg_status bind(dg__eval *eval, dg__part *part, uint32_t reasons)
{
    (void)reasons;
    material_state *state = dg__part_state(part);
    DG__TRY(dg__part_enter_sheet(eval, part, DG__MATERIAL_SHEET));
    dg_reads reads = dg__reads_begin(eval, part);
    dg__program_bind(&reads, part, &state->program);
    return dg__reads_end(&reads, part->node);
}

static void release(dg__eval *eval, dg__part *part)
{
    dg__buffer_release(((material_state *)dg__part_state(part))->program);
    dg__part_leave_sheet(eval, part, DG__MATERIAL_SHEET);
}

static dg_status run_material(dg_call *call, bool *changed)
{
    material_state *state = dg__part_state(call->part);
    const dg__program *program = state->program;
    DG__TRY(dg__program_run(call, state->program, NULL));
    dg_material_values values = {.base_color[3] = 1, .emission[3] = 1};
    /* In the order of the surface's sockets, and of the DG_INPUT_ bits. */
    float *const places[] = {values.base_color, &values.metallic, &values.roughness, values.emission, &values.alpha};
    for (uint32_t i = 0; i < DG__LENGTH(places); i++) {
        const dg_socket_info *socket = &dg__principled_node.sockets[i];
        const dg__value *value = program->result_count != 0 ? &program->values[program->results[i]] : NULL;
        memcpy(places[i], value != NULL ? value->as.numbers : socket->value,
               socket->type == DG_SOCKET_COLOR ? sizeof(dg_vec3) : sizeof(float));
        values.varying |= (uint32_t)(value != NULL && value->varies_per_pixel) << i;
    }
    *changed = dg__store(&state->values, &values, sizeof values);
    if (*changed)
        dg__ledger_note(&call->eval->ledgers[DG__MATERIAL_SHEET], call->part->index, DG_CHANGE_MATERIAL);
    return DG_OK;
}

const dg__class dg__material_class = {
    .noun = "material",
    .settings_size = sizeof(dg__tree_settings),
    .state_size = sizeof(material_state),
    .always_wanted = true,
    .kernel = {.name = "material", .tally = DG__TALLY_MATERIALS, .cost_ns = 200, .run = run_material},
    .bind = bind,
    .release = release};

const dg__list dg__material_list = {.info = {"materials", "materials", NULL, DG_LIST_NAMED},
                                    .owner = &dg__scene_class,
                                    .items = &dg__material_class,
                                    .rank = DG__MATERIALS_RANK};
