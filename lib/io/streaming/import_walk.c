/* Turns the private scene into edits. It follows the property tables, in the order in which a scene file is loaded. */
#include "io/gltf/gltf.h"
#include "io/streaming/import_planner.h"

#include <stdio.h>
#include <stdlib.h>

enum { PATH_ROOM = 64 };

static dg_status add_item(dg__planner *self, dg_item item, const dg_list_info *list, uint32_t position)
{
    dg_item_info info = {.size = sizeof info};
    if (atomic_load_explicit(self->is_cancelled, memory_order_relaxed))
        return DG_EBUSY;
    DG__TRY(dg_item_get_info(self->scene, item, &info));
    dg__op op = {.kind = list->flags & DG_LIST_MANAGED ? DG__OP_FIND : DG__OP_ADD,
                 (uint32_t)self->originals.count,
                 dg__planner_number(self, info.owner)};
    DG__TRY(dg__planner_register(self, item, list, op.other));
    if (op.kind == DG__OP_FIND) {
        char path[PATH_ROOM];
        snprintf(path, sizeof path, "%s[%u]", list->path, position);
        return dg__planner_emit(self, true, op, DG__TEXTS(list->name, info.name == NULL ? path : NULL, info.name), 0);
    }
    char *prefixed = NULL;
    if (op.other == 0 && info.name != NULL && (prefixed = dg__io_format("%s%s", self->prefix, info.name)) == NULL)
        return DG_ENOMEM;
    dg_status status =
        dg__planner_emit(self, true, op, DG__TEXTS(list->name, info.type, prefixed != NULL ? prefixed : info.name), 0);
    free(prefixed);
    if (status != DG_OK || dg_item_object(item).index == 0)
        return status;
    return dg__planner_emit(self, false, (dg__op){.kind = DG__OP_HIDE, op.item}, NULL, 0);
}

/* With `is_whole`, also all that its items hold. Recurses only as deep as lists nest. */
static dg_status copy_list(dg__planner *self, dg_item owner, const dg_list_info *list, bool is_whole)
{
    uint32_t position = 0;
    DG__IO_EACH (item, self->scene, owner, list->name) {
        const dg_list_info *inner;
        DG__TRY(add_item(self, item, list, position++));
        if (!is_whole)
            continue;
        DG__TRY(dg__planner_copy_inner(self, owner, dg__planner_number(self, item)));
        for (uint32_t i = 0; (inner = dg_item_list(self->scene, item, i)) != NULL; i++)
            if (!(inner->flags & DG_LIST_CHANNELS))
                DG__TRY(copy_list(self, item, inner, true));
    }
    return DG_OK;
}

/* Fills the first list of every item, then the second: a node group's nodes can use the inputs of a later group. */
static dg_status fill_tops(dg__planner *self, uint32_t first, uint32_t end)
{
    for (uint32_t number = first; number < end; number++)
        DG__TRY(dg__planner_copy_properties(self, number));
    bool more = true;
    for (uint32_t place = 0; more; place++) {
        more = false;
        for (uint32_t number = first; number < end; number++) {
            dg_item item = self->originals.at[number].item;
            const dg_list_info *list = dg_item_list(self->scene, item, place);
            more |= list != NULL;
            if (list != NULL && !(list->flags & DG_LIST_CHANNELS))
                DG__TRY(copy_list(self, item, list, true));
        }
    }
    return DG_OK;
}

static dg_status copy_scene_lists(dg__planner *self, bool are_channels)
{
    const dg_list_info *list;
    for (uint32_t i = 0; (list = dg_item_list(self->scene, DG__IO_SCENE, i)) != NULL; i++)
        if (((list->flags & DG_LIST_CHANNELS) != 0) == are_channels)
            DG__TRY(copy_list(self, DG__IO_SCENE, list, are_channels));
    return DG_OK;
}

static dg_status collect_roots(dg__planner *self)
{
    for (uint32_t number = 1; self->plan->collection.index != 0 && number < self->top_end; number++) {
        const dg__original *top = &self->originals.at[number];
        if (!top->is_collected && (dg__io_is_object(top->item) || dg__original_is_in(top, "collections")))
            DG__TRY(dg__planner_emit(self, true, (dg__op){.kind = DG__OP_COLLECT, number}, NULL, 0));
    }
    return DG_OK;
}

/* Plans edits that replace `count` of the model's handles with those of the copies. */
static dg_status note_handles(dg__planner *self, const void *handles, uint32_t count, bool are_objects)
{
    for (size_t i = 0; i < count; i++) {
        const char *handle = (const char *)handles + i * sizeof(dg_item);
        dg_item item;
        memcpy(&item, handle, sizeof item);
        if (item.index == 0)
            continue;
        if (are_objects)
            item = dg_object_item((dg_object){item.index, item.serial});
        dg__op op = {.kind = DG__OP_NOTE, dg__planner_number(self, item)};
        DG__TRY(dg__planner_emit(self, true, op, NULL, sizeof handle));
        memcpy(dg__op_data(self->plan->commands.newest), &handle, sizeof handle);
    }
    return DG_OK;
}

static dg_status note_model(dg__planner *self, const dg_model *model)
{
    const dg__gltf_record *record = dg__gltf_record_of(model);
    for (int sort = 0; sort < DG__GLTF_DATA_SORTS; sort++)
        DG__TRY(note_handles(self, record->data[sort], record->data_counts[sort], false));
    DG__TRY(note_handles(self, &model->root, 1, true));
    DG__TRY(note_handles(self, model->objects, model->node_count, true));
    DG__TRY(note_handles(self, model->meshes, model->mesh_count, false));
    DG__TRY(note_handles(self, model->materials, model->material_count, false));
    return note_handles(self, model->clips, model->clip_count, false);
}

dg_status dg__planner_walk(dg__planner *self)
{
    DG__TRY(DG__VECTOR_RESERVE(self->originals, 1));
    self->originals.count = 1;
    DG__TRY(copy_scene_lists(self, false));
    self->top_end = (uint32_t)self->originals.count;
    for (uint32_t first = 1, end = 1; first < self->top_end; first = end) {
        while (end < self->top_end && self->originals.at[end].list == self->originals.at[first].list)
            end++;
        DG__TRY(fill_tops(self, first, end));
    }
    DG__TRY(copy_scene_lists(self, true));
    for (size_t i = 0, count = self->postponed.count; i < count; i++)
        DG__TRY(dg__planner_refer(self, self->postponed.at[i]));
    DG__TRY(collect_roots(self));
    if (self->plan->model != NULL)
        DG__TRY(note_model(self, self->plan->model));
    self->plan->copies = calloc(self->originals.count, sizeof *self->plan->copies);
    return self->plan->copies != NULL ? DG_OK : DG_ENOMEM;
}
