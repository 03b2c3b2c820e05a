#include "io/scene_file/edit.h"

#include "io/scene_file/entry.h"
#include "io/scene_file/identity.h"

#include <math.h>
#include <stdlib.h>

static const char *describe_place(const dg_place *place)
{
    if (place->list != NULL)
        return "a list";
    return place->property != NULL ? "a property" : "an item";
}

static dg_status clear_list(dg__io *io, const dg__io_at *at, dg_item owner, const dg_list_info *list)
{
    for (dg_item item = {0}, next;; item = next) {
        /* Starting over each time would be quadratic, so that is done only when a removal took `item` with it. */
        dg_item_info info = {.size = sizeof info};
        if (dg__io_is_none(item) || dg_item_get_info(io->scene, item, &info) == DG_ESTALE)
            DG__TRY(dg__io_check(io, at, dg_item_next(io->scene, owner, list->name, (dg_item){0}, &item)));
        if (dg__io_is_none(item))
            return DG_OK;
        DG__TRY(dg__io_check(io, at, dg_item_next(io->scene, owner, list->name, item, &next)));
        DG__TRY(dg__io_check(io, at, dg_item_remove(io->scene, item)));
    }
}

/* The list that takes a new value when a name follows the path to `place`, or NULL. */
static const dg_list_info *list_for_new_value(dg_scene *scene, const dg_place *place)
{
    const dg_list_info *list = place->list;
    if (list == NULL && place->property == NULL)
        for (uint32_t i = 0; (list = dg_item_list(scene, place->item, i)) != NULL; i++)
            if (list->path[0] == '\0')
                break;
    bool takes = list != NULL && list->value != NULL && (list->flags & DG_LIST_NAMED);
    return takes && !(list->flags & DG_LIST_MANAGED) ? list : NULL;
}

/* For a path that was not found: adds it if it names a custom property, and otherwise repeats the error. */
static dg_status set_new_value(dg__io *io, const dg__io_at *at, const dg__json *value)
{
    char *head = strdup(at->key);
    if (head == NULL)
        return DG__IO_NO_MEMORY(io);
    const char *name = dg__io_cut_last_name(head);
    const dg_list_info *list = NULL;
    dg_place place = {.size = sizeof place};
    if (name != NULL && dg_item_get_place(io->scene, DG__IO_SCENE, head, &place) == DG_OK)
        list = list_for_new_value(io->scene, &place);
    dg_status status = list != NULL ? dg__io_set_named_value(io, DG__AT_KEY(NULL, head), place.item, list, name, value)
                                    : dg__io_check(io, at, dg_item_get_place(io->scene, DG__IO_SCENE, at->key, &place));
    free(head);
    return status;
}

static dg_status apply_set(dg__io *io, const dg__io_at *at, const dg_place *place, const dg__json *value)
{
    if (place->property != NULL)
        return dg__io_set_value(io, at, DG__IO_SCENE, at->key, place->property, place->indices, value);
    if (place->list != NULL) {
        if (!(place->list->flags & DG_LIST_MANAGED))
            DG__TRY(clear_list(io, at, place->item, place->list));
        return dg__io_fill_list(io, at, place->item, place->list, value);
    }
    const dg_list_info *list = dg__io_list_of(io->scene, place->item);
    if (list == NULL || list->value == NULL)
        return DG__IO_FAIL(io, DG_EINVAL, at, "\"set\" needs a property or a list, and this is an item");
    return dg__io_set_item_value(io, at, place->item, list, value);
}

static dg_status apply_add(dg__io *io, const dg__io_at *at, const dg_place *place, const dg__json *value)
{
    if (place->list == NULL)
        return DG__IO_FAIL(io, DG_EINVAL, at, "\"add\" needs a list, and this is %s", describe_place(place));
    return dg__io_append(io, at, place->item, place->list, value);
}

static dg_status apply_remove(dg__io *io, const dg__io_at *at, const dg_place *place, const dg__json *unused)
{
    (void)unused;
    if (place->list != NULL)
        return clear_list(io, at, place->item, place->list);
    if (place->property == NULL)
        return dg__io_check(io, at, dg_item_remove(io->scene, place->item));
    /* A socket's links are items of its tree; the socket only counts them. */
    if (strcmp(place->property->name, "links") == 0)
        return dg__io_check(io, at, dg_item_set_int(io->scene, place->item, "links", 0));
    return DG__IO_FAIL(io, DG_EINVAL, at, "\"remove\" needs an item or a list, and this is a property");
}

static dg_status apply_move(dg__io *io, const dg__io_at *at, const dg_place *place, const dg__json *to)
{
    int32_t index;
    if (place->list != NULL || place->property != NULL)
        return DG__IO_FAIL(io, DG_EINVAL, at, "\"move\" needs an item, and this is %s", describe_place(place));
    DG__TRY(dg__io_int(io, at, to, 0, INT32_MAX, &index));
    return dg__io_check(io, at, dg_item_move(io->scene, place->item, (uint32_t)index));
}

dg_status dg__io_set_frame(dg__io *io, const dg__json *holder)
{
    const dg__io_at *at = DG__AT_KEY(NULL, "frame");
    const dg__json *given = dg__json_get(holder, "frame"), *allowance = dg__json_get(holder, DG__NEGATIVE_FRAMES);
    bool is_allowed = false;
    float fits;
    if (allowance != NULL)
        DG__TRY(dg__io_bool(io, DG__AT_KEY(NULL, DG__NEGATIVE_FRAMES), allowance, &is_allowed));
    if (given == NULL)
        return DG_OK;
    DG__TRY(dg__io_float(io, at, given, &fits));
    double frame = dg__json_number(given);
    /* Blender clamps the integer part of a frame at 0, unless its preference of that name is on. */
    if (frame < 0 && !is_allowed) {
        DG__TRY(dg__io_warn(io, DG_ERANGE, at, "%g is read as %g; add \"%s\": true to go below 0", frame,
                            frame - floor(frame), DG__NEGATIVE_FRAMES));
        frame -= floor(frame);
    }
    return dg__io_check(io, at, dg_scene_set_frame(io->scene, frame));
}

typedef struct edit_kind {
    const char *verb;    /* the key that holds the path */
    const char *operand; /* the other key, or NULL */
    /* `place` is where the path leads. NULL for "frame", which has no path. */
    dg_status (*apply)(dg__io *io, const dg__io_at *path, const dg_place *place, const dg__json *operand);
    /* Optional. Runs in place of `apply` if the path leads nowhere. */
    dg_status (*apply_to_missing)(dg__io *io, const dg__io_at *path, const dg__json *operand);
} edit_kind;

static const edit_kind *kind_of(const dg__json *json)
{
    static const edit_kind kinds[] = {
        {"set", "to", apply_set, set_new_value},    {"add", "value", apply_add, NULL},
        {"remove", NULL, apply_remove, NULL},       {"move", "to", apply_move, NULL},
        {"frame", DG__NEGATIVE_FRAMES, NULL, NULL},
    };
    for (uint32_t i = 0; i < DG__LENGTH(kinds); i++)
        if (dg__json_get(json, kinds[i].verb) != NULL)
            return &kinds[i];
    return NULL;
}

dg_status dg__io_check_edit(dg__io *io, const dg__json *json)
{
    DG__TRY(dg__io_expect(io, NULL, json, DG__JSON_IS(json, OBJECT), "an edit, which is an object"));
    const edit_kind *kind = kind_of(json);
    if (kind == NULL)
        return DG__IO_FAIL(io, DG_EINVAL, NULL,
                           "an edit needs the key \"set\", \"add\", \"remove\", \"move\" or \"frame\"");
    const dg__json *subject = dg__json_get(json, kind->verb);
    const dg__io_at *verb_at = DG__AT_KEY(NULL, kind->verb);
    if (kind->apply == NULL)
        DG__TRY(dg__io_expect(io, verb_at, subject, DG__JSON_IS(subject, NUMBER), "a number"));
    else if (!DG__JSON_IS(subject, TEXT) || dg__json_text(subject)[0] == '\0')
        return DG__IO_FAIL(io, DG_EINVAL, verb_at, "expected a path, not %s",
                           DG__JSON_IS(subject, TEXT) ? "empty text" : dg__io_kind_name(subject));

    const dg__io_at *at = kind->apply != NULL ? DG__AT_KEY(NULL, dg__json_text(subject)) : NULL;
    DG__JSON_EACH (member, OBJECT, json)
        if (strcmp(member.key, kind->verb) != 0 && (kind->operand == NULL || strcmp(member.key, kind->operand) != 0))
            return DG__IO_FAIL(io, DG_ENOTFOUND, at, "unknown key \"%s\" beside \"%s\"", member.key, kind->verb);
    if (kind->apply != NULL && kind->operand != NULL && dg__json_get(json, kind->operand) == NULL)
        return DG__IO_FAIL(io, DG_EINVAL, at, "the key \"%s\" is missing", kind->operand);
    return DG_OK;
}

dg_status dg__io_apply_edit(dg__io *io, const dg__json *json)
{
    const edit_kind *kind = kind_of(json);
    if (kind->apply == NULL)
        return dg__io_set_frame(io, json);
    const dg__json *operand = kind->operand != NULL ? dg__json_get(json, kind->operand) : NULL;
    const dg__io_at *at = DG__AT_KEY(NULL, dg__json_text(dg__json_get(json, kind->verb)));
    dg_place place = {.size = sizeof place};
    dg_status status = dg_item_get_place(io->scene, DG__IO_SCENE, at->key, &place);
    if (status == DG_ENOTFOUND && at->key != NULL && kind->apply_to_missing != NULL)
        return kind->apply_to_missing(io, at, operand);
    DG__TRY(dg__io_check(io, at, status));
    return kind->apply(io, at, &place, operand);
}
