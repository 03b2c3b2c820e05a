/* Materials: trees whose result is the inputs of their surface. */
#include "types/nodes/program.h"
#include "types/shading/shading.h"

_Static_assert(offsetof(dg__material_settings, revision) == offsetof(dg__tree_settings, revision),
               "a material's settings start as any tree's do");

typedef struct material_state {
    dg__shown_material shown; /* first, where the publisher looks */
    dg__program *program;
    uint32_t shading_node;
} material_state;

static dg_status build_relations(dg__eval *eval, dg__evaluated *evaluated, uint32_t reasons)
{
    material_state *state = dg__evaluated_state(evaluated);
    DG__TRY(dg__evaluated_enter_table(eval, evaluated, DG__MATERIAL_TABLE));
    DG__TRY(dg__relate_shading(eval, evaluated, reasons, &state->shading_node));
    dg_reads reads = dg__reads_begin(eval, evaluated);
    dg__program_build_relations(&reads, evaluated, &state->program);
    return dg__reads_end(&reads, evaluated->node);
}

static void release(dg__eval *eval, dg__evaluated *evaluated)
{
    material_state *state = dg__evaluated_state(evaluated);
    dg__buffer_release(state->program);
    dg__buffer_release(state->shown.shading);
    dg__eval_drop_node(eval, &state->shading_node);
    dg__notify_of_detail(eval, DG__ROOT, DG__TARGET_REPAINTED);
    dg__evaluated_leave_table(eval, evaluated, DG__MATERIAL_TABLE);
}

static dg_status run_material(dg_call *call, bool *changed)
{
    material_state *state = dg__evaluated_state(call->evaluated);
    const dg__program *program = state->program;
    DG__TRY(dg__program_run(call, state->program, false));
    dg_material_values values = {.base_color[3] = 1, .emission[3] = 1};
    /* In the order of the surface's sockets, and of the DG_INPUT_ bits. */
    float *const places[] = {values.base_color, &values.metallic, &values.roughness, values.emission, &values.alpha};
    for (uint32_t i = 0; i < DG__LENGTH(places); i++) {
        const dg_socket_info *socket = &dg__principled_node.sockets[i];
        const dg__cell *cell = program->result_count != 0 ? &program->cells[program->results[i]] : NULL;
        memcpy(places[i], cell != NULL ? cell->value.as.numbers : socket->value,
               socket->type == DG_SOCKET_COLOR ? sizeof(dg_vec3) : sizeof(float));
        values.varying |= (uint32_t)(cell != NULL && cell->varies_per_pixel) << i;
    }
    *changed = dg__store(&state->shown.values, &values, sizeof values);
    if (*changed)
        dg__results_note(&call->eval->results, DG__MATERIAL_TABLE, call->evaluated->index, DG_CHANGE_MATERIAL);
    return DG_OK;
}

const dg__class dg__material_class = {
    .noun = "material",
    .settings_size = sizeof(dg__material_settings),
    .defaults = &dg__material_defaults,
    .properties = dg__material_properties,
    .state_size = sizeof(material_state),
    .always_wanted = true,
    .kernel = {.name = "material", .tally = DG__TALLY_MATERIALS, .cost_ns = 200, .run = run_material},
    .build_relations = build_relations,
    .release = release};

const dg__list dg__material_list = {.info = {"materials", "materials", NULL, DG_LIST_NAMED},
                                    .owner = &dg__scene_class,
                                    .items = &dg__material_class,
                                    .rank = 40};

const dg__list dg__material_textures = {.info = {"textures", "textures", NULL, DG_LIST_NAMED},
                                        .owner = &dg__material_class,
                                        .items = &dg__texture_class,
                                        .rank = 1};
