/* The life of a scene's editing side, and the calls on the scene as a whole. */
#include "scene/objects.h"

#include <float.h>

static const dg_property_info scene_properties[] = {
    DG__PROPERTY(dg__scene_settings, fps, DG_FLOAT, .flags = DG_PROPERTY_FIXED, .min = 0.001F, .max = 32767), {0}};

const dg__class dg__scene_class = {.noun = "scene",
                                   .settings_size = sizeof(dg__scene_settings),
                                   .defaults = &(const dg__scene_settings){.fps = 24},
                                   .properties = scene_properties};

static const dg__list *const core_lists[] = {
    &dg__objects_list,        &dg__object_properties_list, &dg__object_slots_list,
    &dg__meshes_list,         &dg__mesh_slots_list,        &dg__vertex_groups_list,
    &dg__collections_list,    &dg__member_objects_list,    &dg__member_collections_list,
    &dg__data_properties_list};

static const dg__entry *item_entry(const void *scene, uint32_t item)
{
    return dg__entry_of(scene, item);
}

static dg_status set_up(dg_scene *scene, const dg_scene_options *options)
{
    DG__TRY(dg__eval_create(scene->heap, options, &scene->eval));
    dg__directory directory = {scene, item_entry, &scene->labels, .heap = scene->heap};
    DG__TRY(dg__buffer_replace(scene->heap, &scene->directory, &directory, sizeof directory));
    DG__TRY(dg__objects_reserve(scene, 8));
    scene->object_slots = 1;
    DG__TRY(dg__store_create_root(scene));
    for (uint32_t i = 0; i < DG__LENGTH(core_lists); i++)
        DG__TRY(dg__scene_add_list(scene, core_lists[i]));
    scene->object_type = dg__find_type(scene, &dg__object_class, NULL);
    return dg__add_components(scene);
}

dg_status dg__scene_create(const dg_scene_options *options, dg_scene **scene)
{
    dg_scene_options chosen;
    dg__heap *heap;
    DG__TRY(dg__read_sized(&chosen, sizeof chosen, options, DG__FIRST_SIZE(dg_scene_options, geometry_limit)));
    if (chosen.flags & ~(uint32_t)DG_SCENE_PORTABLE)
        return DG_EUNSUPPORTED;
    DG__TRY(dg__heap_create(chosen.allocator, &heap));
    dg_scene *made = dg__block_new(heap, sizeof *made);
    if (made == NULL) {
        dg__heap_abandon(heap);
        dg__heap_release(heap);
        return DG_ENOMEM;
    }
    made->heap = made->error.heap = made->path.heap = heap;
    made->frame = 1;
    made->open_queue = &made->queues[0];
    made->closed_queue = &made->queues[1];
    dg_status status = set_up(made, &chosen);
    if (status == DG_OK) {
        *scene = made;
    } else {
        dg__heap_abandon(heap);
        dg__scene_free(made);
    }
    return status;
}

void dg__scene_free(dg_scene *scene)
{
    dg__heap *heap = scene->heap;
    dg__journal_free(scene);
    dg__update_queue_free(heap, &scene->queues[0]);
    dg__update_queue_free(heap, &scene->queues[1]);
    dg__eval_destroy(scene->eval);
    dg__store_free(scene);
    dg__objects_free(scene);
    dg__scene_free_types(scene);
    dg__text_free(&scene->error);
    dg__text_free(&scene->path);
    dg__block_free(heap, scene, sizeof *scene);
    dg__heap_release(heap);
}

static void swap_frame(dg_scene *scene, dg__step *step)
{
    double frame = scene->frame;
    scene->frame = step->was.frame;
    step->was.frame = frame;
}

dg_status dg_scene_set_frame(dg_scene *scene, double frame)
{
    static const dg__step_kind set = {.swap = swap_frame};
    DG__REQUIRE(scene, scene);
    if (!(fabs(frame) <= FLT_MAX))
        return DG__FAIL(scene, DG_EINVAL, DG__SCENE, "frame", "NaN and infinity are not allowed");
    if (dg__is_in_group(scene))
        DG__TRY(dg__journal_add(scene, (dg__step){.kind = &set, .was.frame = scene->frame}));
    scene->frame = frame;
    return DG_OK;
}

double dg_scene_frame(const dg_scene *scene)
{
    return scene == NULL ? 0 : scene->frame;
}

dg_status dg_scene_set_tag(dg_scene *scene, uint64_t tag)
{
    DG__REQUIRE(scene, scene);
    scene->tag = tag;
    return DG_OK;
}

static dg_status reserve(dg_scene *scene, uint32_t objects)
{
    dg_graph *graph = scene->eval->graph;
    uint32_t more = objects > scene->object_count ? objects - scene->object_count : 0;
    DG__TRY(dg__objects_reserve(scene, objects + 1));
    DG__TRY(dg__results_open(&scene->eval->results));
    DG__TRY(dg__eval_reserve_objects(scene->eval, objects + 1));
    /* Small trees leave a few rows of each page free. */
    DG__TRY(dg__hierarchy_reserve_pages(&scene->eval->hierarchy, dg__pages_for(objects + objects / 8) + 1));
    return dg_graph_reserve(graph, graph->live + graph->retired + scene->updated_count + more);
}

dg_status dg_scene_reserve(dg_scene *scene, uint32_t objects)
{
    DG__REQUIRE(scene, scene);
    dg__scene_quiesce(scene);
    return dg__explain(scene, objects >= DG__MAX_OBJECTS ? DG_ELIMIT : reserve(scene, objects));
}

dg_status dg_scene_trim(dg_scene *scene)
{
    DG__REQUIRE(scene, scene);
    dg__scene_quiesce(scene);
    for (int i = 0; i < 2; i++)
        if (dg__update_queue_is_empty(&scene->queues[i]))
            dg__update_queue_free(scene->heap, &scene->queues[i]);
    if (!dg__is_in_group(scene))
        dg__journal_free(scene);
    return dg__explain(scene, dg_graph_trim(scene->eval->graph));
}

dg_status dg_scene_graph(dg_scene *scene, struct dg_graph **graph)
{
    DG__REQUIRE(scene, graph);
    dg__scene_quiesce(scene);
    *graph = scene->eval->graph;
    return DG_OK;
}
