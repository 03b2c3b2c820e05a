#include "eval/directory.h"

void dg__directory_list_name(dg__directory *directory, uint32_t item, bool is_listed)
{
    const dg__entry *entry = dg__entry_in(directory, item);
    if (entry->name != NULL)
        (is_listed ? dg__table_insert : dg__table_remove)(&directory->names, dg__hash_string(entry->name, entry->owner),
                                                          item);
}

uint32_t dg__child_named(const dg__directory *directory, uint32_t owner, const dg__list *list, const char *name)
{
    uint32_t hash = name == NULL ? 0 : dg__hash_string(name, owner), probe = 0, item;
    while (name != NULL && (item = dg__table_next(&directory->names, hash, &probe)) != 0) {
        const dg__entry *entry = dg__entry_in(directory, item);
        if (entry->owner == owner && entry->list == list && strcmp(entry->name, name) == 0)
            return item;
    }
    return 0;
}

void dg__directory_free(dg__directory *directory)
{
    if (directory == NULL)
        return;
    dg__table_free(directory->heap, &directory->names);
    dg__array_free(directory->heap, &directory->positions);
    dg__buffer_release(directory);
}

void dg__add_object_path(dg__text *text, const dg__directory *directory, uint32_t object)
{
    const char *name = *directory->labels != NULL ? (*directory->labels)[object].name : NULL;
    dg__text_add(text, "objects");
    if (name != NULL)
        dg__text_add_key(text, name);
    else
        dg__text_add(text, "[%u]", object);
}

void dg__add_path_tail(dg__text *text, size_t start, const char *rest)
{
    dg__text_add(text, "%s%s", text->length > start && rest[0] != '[' && rest[0] != '\0' ? "." : "", rest);
}

void dg__add_float_path(dg__text *text, dg__directory *directory, uint32_t item, uint32_t offset)
{
    const dg__entry *entry = dg__entry_in(directory, item);
    const dg_property_info *property = dg__property_at(entry->type, offset);
    size_t start = text->length;
    dg__add_item_path(text, directory, item);
    /* A custom property's own path leads to its value. */
    if (entry->list == NULL || entry->list->info.path[0] != '\0' || entry->list->info.value == NULL ||
        strcmp(entry->list->info.value, property->name) != 0)
        dg__add_path_tail(text, start, property->name);
    if (dg__property_width(property) > 1)
        dg__text_add(text, "[%u]", (uint32_t)((offset - property->offset) / sizeof(float)));
}

/* A channel goes by the whole path of what it drives. */
static void add_channel_path(dg__text *text, dg__directory *directory, const dg__entry *entry)
{
    dg__text driven = {.heap = text->heap};
    dg__add_float_path(&driven, directory, entry->owner, entry->driven);
    dg__text_add(text, "%s", entry->list->info.path);
    dg__text_add_key(text, dg__text_string(&driven));
    text->failed |= driven.failed;
    dg__text_free(&driven);
}

/* Goes only as deep as lists nest. */
void dg__add_item_path(dg__text *text, dg__directory *directory, uint32_t item)
{
    if (item == DG__ROOT)
        return;
    const dg__entry *entry = dg__entry_in(directory, item);
    size_t start = text->length;
    if (entry->object != 0) {
        dg__add_object_path(text, directory, entry->object);
    } else if (entry->list->info.flags & DG_LIST_CHANNELS) {
        add_channel_path(text, directory, entry);
    } else {
        dg__add_item_path(text, directory, entry->owner);
        const dg_list_info *list = &entry->list->info;
        dg__add_path_tail(text, start, entry->name == NULL && list->path[0] == '\0' ? list->name : list->path);
        if (entry->name != NULL)
            dg__text_add_key(text, entry->name);
        else
            dg__text_add(text, "[%u]", dg__children_before(directory, entry->owner, entry->list, item));
    }
}
