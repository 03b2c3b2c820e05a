/* The edits that give a copy the properties of its original. */
#include "io/scene_file/identity.h"
#include "io/streaming/import_planner.h"

#include <depsgraph/editor.h>

/* An array of more work than this need not share a step with the rest of its item. */
enum { SMALL_ARRAY_WORK = 8 };

/* An edit of one of the item's properties. */
static dg_status emit_setting(dg__planner *self, dg__op op, const char *const texts[DG__OP_TEXTS], size_t data_bytes)
{
    op.work += 1 + (uint32_t)(data_bytes / sizeof(float) / DG__VALUES_A_UNIT);
    self->originals.at[self->originals.at[op.item].top].weight += op.work - 1;
    bool starts_run = op.work > SMALL_ARRAY_WORK || self->run->item != op.item;
    return dg__planner_emit(self, starts_run, op, texts, data_bytes);
}

static dg_status count_at(const dg__planner *self, dg_item item, const char *path, uint32_t *count)
{
    dg_place place = {.size = sizeof place};
    DG__TRY(dg_item_get_place(self->scene, item, path, &place));
    *count = place.count;
    return DG_OK;
}

static dg_status copy_geometry(dg__planner *self, uint32_t number)
{
    dg_item mesh = self->originals.at[number].item;
    uint32_t floats, starts, corners;
    DG__TRY(count_at(self, mesh, "positions", &floats));
    DG__TRY(count_at(self, mesh, "face_starts", &starts));
    DG__TRY(count_at(self, mesh, "corners", &corners));
    uint32_t faces = starts != 0 ? starts - 1 : 0;
    DG__TRY(emit_setting(self, (dg__op){.kind = DG__OP_GEOMETRY, number, faces, floats / 3}, NULL,
                         ((size_t)floats + faces + 1 + corners) * sizeof(float)));
    float *positions = dg__op_data(self->plan->commands.newest);
    int32_t *sizes = (int32_t *)(positions + floats);
    DG__TRY(dg_item_get_floats(self->scene, mesh, "positions", positions, floats));
    DG__TRY(dg_item_get_ints(self->scene, mesh, "face_starts", sizes, starts));
    for (uint32_t face = 0; face < faces; face++)
        sizes[face] = sizes[face + 1] - sizes[face];
    return dg_item_get_ints(self->scene, mesh, "corners", sizes + faces + 1, corners);
}

static dg_status copy_values(dg__planner *self, uint32_t number, const dg_member *member)
{
    const dg_property_info *property = member->property;
    dg__op op = {.kind = DG__OP_VALUES,
                 number,
                 property->type,
                 member->count,
                 property->type == DG_RECORD ? property->record_size : sizeof(float)};
    DG__TRY(emit_setting(self, op, DG__TEXTS(property->name), (size_t)op.count * op.stride));
    int32_t *data = dg__op_data(self->plan->commands.newest);
    for (uint32_t i = 0; property->type == DG_BOOL && i < op.count; i++)
        data[i] = ((const bool *)member->values)[i];
    if (property->type != DG_BOOL && op.count != 0)
        memcpy(data, member->values, (size_t)op.count * op.stride);
    return DG_OK;
}

dg_status dg__planner_refer(dg__planner *self, dg__reference reference)
{
    const dg_property_info *property = reference.property;
    dg__op op = {.kind = property->flags & DG_PROPERTY_ESSENTIAL ? DG__OP_ESSENTIAL : DG__OP_REFERENCE, reference.item};
    op.kind = reference.rest != NULL ? DG__OP_PATH : op.kind;
    /* A socket can start with a target, from its group. */
    if (reference.target.index == 0)
        return emit_setting(self, op, DG__TEXTS(property->name), 0);
    if ((op.other = dg__planner_number(self, reference.target)) == 0) {
        DG__TRY(DG__VECTOR_RESERVE(self->postponed, self->postponed.count + 1));
        self->postponed.at[self->postponed.count++] = reference;
        return DG_OK;
    }
    dg__original *user = &self->originals.at[op.item], *used = &self->originals.at[op.other];
    used->is_collected |=
        op.kind == DG__OP_ESSENTIAL && dg__original_is_in(&self->originals.at[user->top], "collections");
    /* A player moves what fills its roles, and reads nothing of it. */
    if (!dg__original_is_in(user, "roles")) {
        DG__TRY(DG__VECTOR_RESERVE(self->needs, self->needs.count + 1));
        self->needs.at[self->needs.count++] = (dg__need){user->top, used->top};
    }
    /* An armature gives its object a pose bone for each bone. */
    if (dg__io_is_object(user->item) && dg__original_is_in(used, "armatures"))
        op.work = (uint32_t)used->weight;
    return emit_setting(self, op, DG__TEXTS(property->name, reference.rest), 0);
}

static dg_status copy_text(dg__planner *self, uint32_t number, const dg_member *member)
{
    const dg_property_info *property = member->property;
    dg_place place = {.size = sizeof place};
    const char *start,
        *text = property->type == DG_ENUM ? property->options[*(const int32_t *)member->values] : member->values;
    /* A driver variable's path is the only text that names an item of the scene's lists, whose copy may be renamed. */
    if (dg__io_holds_path(self->originals.at[number].list->name, property))
        DG__TRY(dg_item_get_place(self->scene, (dg_item){0}, text, &place));
    if (place.item.index != 0) {
        DG__TRY(dg_item_path(self->scene, place.item, &start));
        return dg__planner_refer(self, (dg__reference){number, property, place.item, text + strlen(start)});
    }
    dg__op op = {.kind = property->type == DG_ENUM ? DG__OP_ENUM : DG__OP_TEXT, number};
    return emit_setting(self, op, DG__TEXTS(property->name, text), 0);
}

/* Whether the object is to hang from the caller's parent. */
static bool is_adopted(const dg__planner *self, const dg__original *original)
{
    dg_object parent;
    return self->plan->parent.index != 0 && dg__io_is_object(original->item) &&
           dg_object_parent(self->scene, dg_item_object(original->item), &parent) == DG_OK && parent.index == 0;
}

static bool is_set_apart(const dg__planner *self, const dg__original *original, const char *name)
{
    if (!dg__io_is_object(original->item))
        return dg__original_is_in(original, "meshes") && strcmp(name, "positions") == 0;
    /* These do nothing in the file, and would start to once the object had a parent. */
    int32_t is_kept = 0;
    if (strcmp(name, "matrix_parent_inverse") == 0)
        return is_adopted(self, original) &&
               dg_item_get_ints(self->scene, original->item, "keep_parent_inverse", &is_kept, 1) == DG_OK && !is_kept;
    if (strcmp(name, "parent_type") == 0)
        return is_adopted(self, original);
    return strcmp(name, "hide_viewport") == 0 || strcmp(name, "parent") == 0;
}

/* Parents are set by walking each parent's children, which keeps their order. */
static dg_status copy_family(dg__planner *self, uint32_t number)
{
    static const dg_property_info parent = {.name = "parent", .type = DG_REFERENCE};
    const dg__original *original = &self->originals.at[number];
    if (is_adopted(self, original))
        DG__TRY(dg__planner_emit(self, true, (dg__op){.kind = DG__OP_ADOPT, number}, NULL, 0));
    for (dg_object child = {0};;) {
        DG__TRY(dg_object_next_child(self->scene, dg_item_object(original->item), child, &child));
        if (child.index == 0)
            return DG_OK;
        DG__TRY(dg__planner_refer(
            self, (dg__reference){dg__planner_number(self, dg_object_item(child)), &parent, original->item, NULL}));
    }
}

static dg_status copy_member(void *user, const dg_member *member)
{
    dg__planner *self = user;
    const dg_property_info *property = member->property;
    const dg__original *original = &self->originals.at[self->visited];
    /* What a socket starts with depends on the order in which its node got its settings. */
    bool is_socket = (original->list->flags & DG_LIST_MANAGED) && original->list->value != NULL;
    if (property == NULL || (property->flags & DG_PROPERTY_READ_ONLY) ||
        (member->is_default && (!is_socket || property->type == DG_TEXT)) ||
        is_set_apart(self, original, property->name))
        return DG_OK;
    if (property->type == DG_REFERENCE)
        return dg__planner_refer(self,
                                 (dg__reference){self->visited, property, *(const dg_item *)member->values, NULL});
    return (property->type == DG_TEXT || property->type == DG_ENUM ? copy_text : copy_values)(self, self->visited,
                                                                                              member);
}

dg_status dg__planner_copy_properties(dg__planner *self, uint32_t number)
{
    const dg__original *original = &self->originals.at[self->visited = number];
    if (dg__original_is_in(original, "meshes"))
        DG__TRY(copy_geometry(self, number));
    DG__TRY(dg_item_visit(self->scene, original->item, copy_member, self));
    return dg__io_is_object(original->item) ? copy_family(self, number) : DG_OK;
}

/*
 * A vertex group may be stale: of another length than its mesh. The scene would refuse it, so the mesh gets blank
 * geometry of that length meanwhile.
 */
dg_status dg__planner_copy_inner(dg__planner *self, dg_item owner, uint32_t number)
{
    const dg__original *original = &self->originals.at[number];
    const dg_property_info *array = dg__io_vertex_array(self->scene, owner, original->item);
    uint32_t values = 0, floats = 0;
    if (array != NULL) {
        DG__TRY(count_at(self, original->item, array->name, &values));
        DG__TRY(count_at(self, owner, "positions", &floats));
        values /= DG__MAX(array->width, 1U);
    }
    if (values == 0 || values == floats / 3)
        return dg__planner_copy_properties(self, number);
    dg__op blank = {.kind = DG__OP_GEOMETRY, .item = original->top, .count = values};
    DG__TRY(emit_setting(self, blank, NULL, values * sizeof(dg_vec3) + sizeof(uint32_t)));
    DG__TRY(dg__planner_copy_properties(self, number));
    return dg__planner_copy_properties(self, original->top);
}
