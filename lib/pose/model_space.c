/* Works out the matrices of a model space. */
#include "eval/object.h"
#include "pose/skeleton_layout.h"

/* Most skeletons are worked out on the stack. */
enum { STEPS_ON_STACK = 256 };

uint32_t dg__model_space_joint_count(const dg__model_space *space)
{
    return space->layout->joint_count;
}

void dg__model_space_fetch(const dg__eval *eval, const dg__model_space *space, bool matrices)
{
    enum { SAMPLED = 8 };
    const uint32_t *rows = eval->results.current->rows;
    uint32_t count = DG__MIN(space->layout->step_count, (uint32_t)STEPS_ON_STACK);
    for (uint32_t step = 1; !matrices && step < count; step += SAMPLED)
        dg__fetch_line(&rows[space->objects[step]]);
    for (uint32_t step = 1; matrices && step < count; step++)
        dg__fetch_line(&eval->hierarchy.locals[rows[space->objects[step]]].rows[2][3]);
}

/* A step that is not in its row gets its local matrix in the place of its model matrix, which then replaces it. */
static void find_unusual_locals(const dg_call *call, const dg__model_space *space, dg_matrix *models,
                                const dg_matrix **locals)
{
    const dg__eval *eval = call->eval;
    const dg__skeleton_layout *layout = space->layout;
    dg_matrix to_ancestor;
    bool has_inverse = false;
    for (uint32_t step = 1; step < layout->step_count; step++) {
        uint32_t source = dg__layout_sources(layout)[step], object = space->objects[step];
        if (source == DG__STEP_LOCAL)
            continue;
        locals[step] = &models[step];
        if (source == DG__STEP_ANIMATED) {
            models[step] = dg__object_local_matrix(eval, dg__evaluated_of_object(eval, object));
            continue;
        }
        /* Its node may be running now. */
        if (dg__link_is_cut(eval->graph, eval->object_nodes[object], call->node)) {
            locals[step] = &dg__identity;
            continue;
        }
        if (!has_inverse)
            to_ancestor = dg__matrix_inverse(dg__world_of(eval, space->objects[0]));
        has_inverse = true;
        models[step] = dg__matrix_multiply(&to_ancestor, dg__world_of(eval, object));
    }
}

static bool is_left_out(const dg_call *call, const dg__model_space *space, uint32_t step)
{
    const dg__skeleton_layout *layout = space->layout;
    for (; step > layout->owner_end; step = dg__layout_parents(layout)[step])
        if (dg__layout_sources(layout)[step] == DG__STEP_WORLD)
            return dg__link_is_cut(call->eval->graph, call->eval->object_nodes[space->objects[step]], call->node);
    return false;
}

/* Says whether the owner is mirrored. */
static bool fill_palette(const dg_call *call, const dg__model_space *space, dg__joint_matrix *palette,
                         dg_matrix *models, const dg_matrix **locals)
{
    const dg__eval *eval = call->eval;
    const dg__skeleton_layout *layout = space->layout;
    const uint32_t *rows = eval->results.current->rows, *parents = dg__layout_parents(layout);
    uint32_t top = layout->owner_end;
    for (uint32_t step = 1; step < layout->step_count; step++)
        locals[step] = &eval->hierarchy.locals[rows[space->objects[step]]];
    if (layout->unusual_count != 0)
        find_unusual_locals(call, space, models, locals);
    models[0] = dg__identity;
    DG__PICK_KERNEL(eval->avx2, dg__chain_matrices)(models, parents, locals, 1, top);
    /* The owner mostly lies square in the ancestor's space. */
    bool is_square = dg__same_bits(&models[top - 1], &dg__identity, sizeof dg__identity);
    models[top] = is_square ? dg__identity : dg__matrix_inverse(&models[top - 1]);
    DG__PICK_KERNEL(eval->avx2, dg__chain_matrices)(models, parents, locals, top + 1, layout->step_count);
    DG__PICK_KERNEL(eval->avx2, dg__fill_palette)
    (palette, models, dg__layout_joint_steps(layout), dg__layout_inverse_binds(layout), layout->joint_count);
    return !is_square && dg__determinant(&models[top - 1]) < 0;
}

dg_status dg__model_space_palette(const dg_call *call, const dg__model_space *space, dg__joint_matrix *palette,
                                  dg__palette_notes *notes)
{
    const dg__skeleton_layout *layout = space->layout;
    if (layout->step_count <= STEPS_ON_STACK) {
        _Alignas(64) dg_matrix models[STEPS_ON_STACK];
        const dg_matrix *locals[STEPS_ON_STACK];
        notes->is_mirrored = fill_palette(call, space, palette, models, locals);
    } else {
        dg_matrix *models =
            dg__buffer_new(call->eval->heap, layout->step_count * (sizeof *models + sizeof(dg_matrix *)));
        if (models == NULL)
            return DG_ENOMEM;
        notes->is_mirrored =
            fill_palette(call, space, palette, models, (const dg_matrix **)(models + layout->step_count));
        dg__buffer_release(models);
    }
    notes->is_whole = true;
    for (uint32_t i = 0; dg__node_has_cut_input(call->eval->graph, call->node) && i < layout->joint_count; i++) {
        if (is_left_out(call, space, dg__layout_joint_steps(layout)[i])) {
            dg__matrix_to_column_major(&dg__identity, palette[i].column_major);
            notes->is_whole = false;
        }
    }
    return DG_OK;
}
