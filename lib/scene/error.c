/* The message of a scene's last failure. */
#include "scene/items.h"

void dg__add_handle_path(dg__text *text, const dg_scene *scene, dg_item item)
{
    if (item.index & DG__OBJECT_BIT)
        dg__add_object_path(text, scene->directory, item.index & ~DG__OBJECT_BIT);
    else if (item.index != 0)
        dg__add_item_path(text, scene->directory, item.index);
}

void dg__set_error(dg_scene *scene, dg_status status, dg_item item, const char *rest, const char *format, ...)
{
    /* An argument may be the text that this replaces. */
    dg__text text = {.heap = scene->heap};
    dg__add_handle_path(&text, scene, item);
    if (rest != NULL)
        dg__add_path_tail(&text, 0, rest);
    if (text.length != 0)
        dg__text_add(&text, ": ");
    va_list arguments;
    va_start(arguments, format);
    dg__text_add_list(&text, format, arguments);
    va_end(arguments);
    dg__text_free(&scene->error);
    scene->error = text;
    scene->failure = status;
}

dg_status dg__fail_about(dg_scene *scene, dg_status status, dg_item item, const char *rest, dg_item other,
                         const char *words)
{
    dg__text path = {.heap = scene->heap};
    dg__add_handle_path(&path, scene, other);
    dg__set_error(scene, status, item, rest, "%s %s", dg__text_string(&path), words);
    dg__text_free(&path);
    return status;
}

const char *dg_scene_error(const dg_scene *scene)
{
    if (scene == NULL)
        return "";
    return scene->error.failed ? dg_status_string(scene->failure) : dg__text_string(&scene->error);
}

dg_status dg__check_name(dg_scene *scene, dg_item owner, const dg__list *list, const char *name)
{
    if (name == NULL)
        return DG_OK;
    if (!(list->info.flags & (DG_LIST_NAMED | DG_LIST_CHANNELS)))
        return DG__FAIL(scene, DG_EINVAL, owner, list->info.name, "a %s has no name", list->items->noun);
    if (name[0] == '\0' || !dg__is_utf8(name))
        return DG__FAIL(scene, DG_EINVAL, owner, list->info.name, "a name must %s",
                        name[0] == '\0' ? "not be empty" : "be UTF-8");
    /* Every path and diagnostic of what an item owns repeats its name. A channel's name is itself a path. */
    if (!(list->info.flags & DG_LIST_CHANNELS) && strlen(name) > DG__MAX_NAME_BYTES)
        return DG__FAIL(scene, DG_ELIMIT, owner, list->info.name, "a name has at most %d bytes", DG__MAX_NAME_BYTES);
    return DG_OK;
}
