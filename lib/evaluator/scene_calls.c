/* The editing thread's calls that evaluate, or read what was evaluated. */
#include "scene/live_state.h"
#include "scene/objects.h"
#include "snapshot/publisher.h"

void dg_scene_destroy(dg_scene *scene)
{
    if (scene == NULL)
        return;
    scene->is_doomed = true;
    if (scene->callback_depth != 0)
        return;
    if (scene->publisher != NULL)
        dg_evaluator_stop(scene->publisher->evaluator);
    dg__detach(scene, NULL);
    dg__publisher_destroy(scene);
    dg__scene_free(scene);
}

static inline dg_status evaluate_inline(dg_scene *scene)
{
    DG__TRY(dg__explain(scene, dg__scene_apply_updates(scene)));
    DG__TRY(dg__explain(scene, dg__finish_frame(scene->publisher, scene->eval)));
    if (DG__UNLIKELY(scene->frame_listener != NULL)) {
        scene->frame_listener->taking(scene);
        scene->frame_listener->published(scene);
    }
    return DG_OK;
}

static dg_status evaluate_timed(dg_scene *scene)
{
    dg__graph_time *time = &scene->publisher->graph_time;
    uint64_t start = dg__publisher_now(scene->publisher);
    dg_status status = evaluate_inline(scene);
    uint64_t end = dg__publisher_now(scene->publisher);
    time->finished = ++time->submitted;
    time->nanoseconds += end - DG__MIN(start, end);
    return status;
}

dg_status dg_scene_evaluate(dg_scene *scene)
{
    DG__REQUIRE(scene, scene);
    if (scene->publisher->evaluator != NULL) {
        DG__TRY(dg_evaluator_submit(scene->publisher->evaluator));
        return dg_evaluator_wait(scene->publisher->evaluator);
    }
    if (DG__UNLIKELY(scene->eval->graph->running))
        return DG_EBUSY;
    DG__TRY(dg__prepare_live_states(scene));
    scene->frames_begun++;
    return DG__LIKELY(scene->publisher->clock == NULL) ? evaluate_inline(scene) : evaluate_timed(scene);
}

dg_status dg_object_world_matrix(dg_scene *scene, dg_object object, float column_major[16])
{
    DG__REQUIRE(scene, column_major);
    DG__TRY(dg__check_object(scene, object));
    DG__TRY(dg__scene_catch_up(scene));
    dg__eval *eval = scene->eval;
    if (!dg__object_is_wanted(eval->object_flags[object.index]))
        DG__TRY(dg__explain(scene, dg__eval_run(eval, eval->object_nodes[object.index])));
    dg__matrix_to_column_major(dg__world_of(eval, object.index), column_major);
    return DG_OK;
}

dg_status dg_object_node(dg_scene *scene, dg_object object, dg_node *node)
{
    DG__REQUIRE(scene, node);
    DG__TRY(dg__check_object(scene, object));
    DG__TRY(dg__scene_catch_up(scene));
    scene->eval->object_flags[object.index] |= DG__OBJECT_EXPOSED;
    dg__node_set_pinned(scene->eval->graph, scene->eval->object_nodes[object.index], true);
    *node = dg__node_handle(scene->eval->graph, scene->eval->object_nodes[object.index]);
    return DG_OK;
}

dg_status dg_object_node_matrix(const dg_scene *scene, dg_object object, dg_matrix *matrix)
{
    if (scene == NULL || matrix == NULL)
        return DG_EINVAL;
    const dg__eval *eval = scene->eval;
    if (object.index >= eval->object_capacity || object.serial == 0 ||
        dg__object_handle(eval, object.index).serial != object.serial)
        return DG_ESTALE;
    *matrix = *dg__world_of(eval, object.index);
    return DG_OK;
}

dg_status dg_scene_get_stats(dg_scene *scene, dg_scene_stats *stats)
{
    DG__REQUIRE(scene, stats);
    dg__scene_quiesce(scene);
    const uint64_t *tallies = scene->publisher->tallies;
    dg_scene_stats now = {.objects = scene->object_count,
                          .nodes = scene->eval->graph->live,
                          .bytes = dg__heap_bytes(scene->heap),
                          .transforms = tallies[DG__TALLY_TRANSFORMS],
                          .constraints = tallies[DG__TALLY_CONSTRAINTS],
                          .geometry = tallies[DG__TALLY_GEOMETRY],
                          .modifiers = tallies[DG__TALLY_MODIFIERS],
                          .materials = tallies[DG__TALLY_MATERIALS],
                          .animation = tallies[DG__TALLY_ANIMATION],
                          .tree_nodes = scene->publisher->tree_steps};
    for (int i = 0; i < DG__TALLIES; i++)
        now.evaluated += tallies[i];
    return dg__explain(scene, dg__write_sized(stats, &now, sizeof now, DG__FIRST_SIZE(dg_scene_stats, tree_nodes)));
}
