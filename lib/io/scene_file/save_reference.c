/* Prints references and paths: by name where that is enough, and otherwise by list and position in the file. */
#include "io/scene_file/kept.h"
#include "io/scene_file/saver.h"

#include <stdlib.h>

static uint32_t *position_of(const dg__saver *self, dg_item item)
{
    return dg__io_is_object(item) ? &self->object_positions[dg_item_object(item).index]
                                  : &self->item_positions[item.index];
}

dg_status dg__save_number_items(dg__saver *self)
{
    const dg_list_info *list;
    size_t last_object = 0, last_item = 0;
    for (uint32_t i = 0; (list = dg_item_list(self->scene, DG__IO_SCENE, i)) != NULL; i++)
        if (!(list->flags & DG_LIST_CHANNELS))
            DG__IO_EACH (item, self->scene, DG__IO_SCENE, list->name) {
                last_object = DG__MAX(last_object, dg_item_object(item).index);
                last_item = DG__MAX(last_item, dg__io_is_object(item) ? 0 : item.index);
            }
    self->object_positions = calloc(last_object + 1, sizeof *self->object_positions);
    self->item_positions = calloc(last_item + 1, sizeof *self->item_positions);
    if (self->object_positions == NULL || self->item_positions == NULL)
        return DG__IO_NO_MEMORY(self->io);
    for (uint32_t i = 0; (list = dg_item_list(self->scene, DG__IO_SCENE, i)) != NULL; i++) {
        uint32_t position = 0;
        if (!(list->flags & DG_LIST_CHANNELS))
            DG__IO_EACH (item, self->scene, DG__IO_SCENE, list->name)
                *position_of(self, item) = position++;
    }
    return DG_OK;
}

/* A load takes the first of the lists that has the name. */
static bool is_found_by_name(dg_scene *scene, const dg_item_info *target, const char *const *lists)
{
    dg_item rival;
    for (; target->name != NULL && lists != NULL && *lists != NULL; lists++) {
        if (strcmp(*lists, target->list) == 0)
            return true;
        if (dg_item_find(scene, DG__IO_SCENE, *lists, target->name, &rival) == DG_OK)
            break;
    }
    return false;
}

void dg__save_target(dg__saver *self, dg_item target, const char *const *lists)
{
    dg_item_info info = dg__io_describe(self->scene, target);
    dg__level level;
    if (dg__io_is_none(target)) {
        dg__print_word(&self->out, "null");
    } else if (is_found_by_name(self->scene, &info, lists)) {
        dg__print_text(&self->out, info.name);
    } else {
        dg__print_open(&self->out, &level, DG__PRINT_INLINE);
        dg__print_key(&self->out, info.list);
        if (info.name != NULL)
            dg__print_text(&self->out, info.name);
        else
            dg__print_int(&self->out, *position_of(self, target));
        dg__print_close(&self->out);
    }
}

/* Whether the item, or the node whose socket it is, has one of the application's types. */
static dg_status is_of_plug_in(dg__saver *self, dg_item item, bool *answer)
{
    for (*answer = false; !*answer && !dg__io_is_none(item);) {
        dg_item_info info = dg__io_describe(self->scene, item);
        dg_status status = DG_OK;
        if (info.type != NULL && self->plain == NULL)
            status = dg_scene_create(&(dg_scene_options){.size = sizeof(dg_scene_options), .workers = 1}, &self->plain);
        if (status != DG_OK)
            return DG__IO_FAIL(self->io, status, NULL, "%s", dg_status_string(status));
        *answer = info.type != NULL && !dg__io_takes_type(self->plain, dg__io_list_of(self->scene, item), info.type);
        item = info.owner;
    }
    return DG_OK;
}

dg_status dg__save_reference(dg__saver *self, dg_item item, const dg_property_info *property, dg_item target)
{
    const char *path;
    bool must_be_explicit = false;
    if (!dg__io_is_none(dg__io_describe(self->scene, target).owner)) {
        DG__ASK(self, dg_item_path(self->scene, item, &path));
        return DG__IO_FAIL(self->io, DG_EUNSUPPORTED, DG__AT_KEY(DG__AT_KEY(NULL, path), property->name),
                           "a file can refer only to what is in one of the scene's lists");
    }
    /*
     * A program that lacks a plug-in's type could not tell a bare name from text, so such a reference names its list.
     * Every program knows a constraint's "target".
     */
    if (!dg__io_is_none(target) && (strcmp(property->name, "target") != 0 || !dg__io_is_object(target) ||
                                    strcmp(dg__io_describe(self->scene, item).list, "constraints") != 0))
        DG__TRY(is_of_plug_in(self, item, &must_be_explicit));
    dg__save_target(self, target, must_be_explicit ? NULL : property->options);
    return DG_OK;
}

/* If `path` leads to a float that stands in for one of an unregistered type, gives the path that it stands for. */
static dg_status spell_kept_path(dg__saver *self, const char *path, char **spelled)
{
    dg_place place = {.size = sizeof place};
    if (strstr(path, "." DG__ORIGINALS "[") == NULL)
        return DG_OK;
    DG__ASK(self, dg_item_get_place(self->scene, DG__IO_SCENE, path, &place));
    dg_item_info value = dg__io_describe(self->scene, place.item), original = dg__io_describe(self->scene, value.owner);
    dg__kept kept;
    const char *head;
    if (strcmp(original.list, DG__ORIGINALS) != 0 || value.name == NULL)
        return DG_OK;
    DG__TRY(dg__save_open_kept(self, original.owner, &kept));
    if (kept.settings == NULL)
        return DG_OK;
    free(kept.settings);
    DG__ASK(self, dg_item_path(self->scene, original.owner, &head));
    *spelled = dg__io_format("%s%s", head, value.name);
    return *spelled != NULL ? DG_OK : DG__IO_NO_MEMORY(self->io);
}

dg_status dg__save_spell_path(dg__saver *self, const char *path, char **spelled)
{
    char *kept = NULL;
    dg__path_number number;
    DG__TRY(spell_kept_path(self, path, &kept));
    if (kept != NULL)
        path = kept;
    /* Other lists are numbered in the scene as they are in the file. */
    if (dg__io_find_path_number(path, &number) && strcmp(number.list, "objects") == 0)
        *spelled = dg__io_renumber_path(path, &number, self->object_positions[number.value]);
    else
        *spelled = strdup(path);
    free(kept);
    return *spelled != NULL ? DG_OK : DG__IO_NO_MEMORY(self->io);
}
