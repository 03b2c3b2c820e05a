#include "eval/naming.h"

#include "eval/object.h"

static const dg__entry *entry_of(const dg__directory *directory, uint32_t item)
{
    return directory->entry(directory->side, item);
}

void dg__add_object_path(dg__text *text, const dg__directory *directory, uint32_t object)
{
    const char *name = directory->object_name(directory->side, object);
    dg__text_add(text, "objects");
    if (name != NULL)
        dg__text_add_key(text, name);
    else
        dg__text_add(text, "[%u]", object);
}

uint32_t dg__item_position(const dg__directory *directory, uint32_t item)
{
    const dg__entry *entry = entry_of(directory, item);
    uint32_t position = 0;
    for (uint32_t at = entry_of(directory, entry->owner)->first_child; at != item && at != 0;
         at = entry_of(directory, at)->next)
        position += entry_of(directory, at)->list == entry->list;
    return position;
}

void dg__add_path_tail(dg__text *text, size_t start, const char *rest)
{
    dg__text_add(text, "%s%s", text->length > start && rest[0] != '[' && rest[0] != '\0' ? "." : "", rest);
}

void dg__add_float_path(dg__text *text, const dg__directory *directory, uint32_t item, uint32_t offset)
{
    const dg__entry *entry = entry_of(directory, item);
    const dg_property_info *property = dg__property_at(entry->type, offset);
    size_t start = text->length;
    dg__add_item_path(text, directory, item);
    /* A custom property's own path leads to its value. */
    if (entry->list == NULL || entry->list->info.path[0] != '\0' || entry->list->info.value == NULL)
        dg__add_path_tail(text, start, property->name);
    if (dg__property_width(property) > 1)
        dg__text_add(text, "[%u]", (uint32_t)((offset - property->offset) / sizeof(float)));
}

/* A channel goes by the whole path of what it drives. */
static void add_channel_path(dg__text *text, const dg__directory *directory, const dg__entry *entry)
{
    dg__text driven = {.heap = text->heap};
    dg__add_float_path(&driven, directory, entry->owner, entry->driven);
    dg__text_add(text, "%s", entry->list->info.path);
    dg__text_add_key(text, dg__text_string(&driven));
    text->failed |= driven.failed;
    dg__text_free(&driven);
}

/* Goes only as deep as lists nest. */
void dg__add_item_path(dg__text *text, const dg__directory *directory, uint32_t item)
{
    if (item == DG__ROOT)
        return;
    const dg__entry *entry = entry_of(directory, item);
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
            dg__text_add(text, "[%u]", dg__item_position(directory, item));
    }
}

static const dg__entry *evaluated_entry(const void *eval, uint32_t item)
{
    return &dg__evaluated_at(eval, item)->entry;
}

static dg__label label_of(const dg__eval *eval, uint32_t object)
{
    dg__label label = eval->labels != NULL ? eval->labels[object] : (dg__label){0};
    if (label.id == 0)
        label.id = dg__default_id(dg__object_handle(eval, object));
    return label;
}

static const char *label_name(const void *eval, uint32_t object)
{
    return label_of(eval, object).name;
}

dg__directory dg__eval_directory(const dg__eval *eval)
{
    return (dg__directory){eval, evaluated_entry, label_name};
}

enum { MAX_DEPTH = 8 };

/* What a node serves: an object or none, and then items from the outermost in. */
typedef struct subject {
    bool is_scene_node;
    uint32_t object, depth;
    uint32_t items[MAX_DEPTH];
} subject;

static subject subject_of(const dg__eval *eval, uint32_t node)
{
    const dg__node *record = &eval->graph->nodes[node];
    const dg__kernel *kernel = dg__eval_kernel_of(eval, node);
    subject found = {.is_scene_node = kernel != NULL};
    if (kernel == NULL)
        return found;
    if (kernel->slots_are_objects) {
        found.object = record->slot;
        return found;
    }
    for (uint32_t item = dg__item_of_node(eval, node); item != DG__ROOT && found.depth < MAX_DEPTH;) {
        const dg__entry *entry = evaluated_entry(eval, item);
        if ((found.object = entry->object) != 0)
            break;
        memmove(found.items + 1, found.items, found.depth++ * sizeof *found.items);
        found.items[0] = item;
        item = entry->owner;
    }
    return found;
}

bool dg__node_is_parked(const dg__eval *eval, uint32_t node)
{
    uint32_t object = subject_of(eval, node).object;
    return object != 0 && (eval->object_flags[object] & DG__OBJECT_IDLE);
}

void dg__add_node_path(dg__text *text, const dg__eval *eval, uint32_t node)
{
    const dg__node *record = &eval->graph->nodes[node];
    const char *kind = eval->graph->kinds[record->kind].info.name;
    dg__directory directory = dg__eval_directory(eval);
    subject served = subject_of(eval, node);
    if (served.depth != 0)
        dg__add_item_path(text, &directory, served.items[served.depth - 1]);
    else if (served.object != 0)
        dg__add_object_path(text, &directory, served.object);
    else if (served.is_scene_node)
        dg__text_add(text, "%s", kind);
    else
        dg__text_add(text, "%s[%u]", kind != NULL ? kind : "node", record->slot);
}

static int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

/* Walks on from both siblings in step, so the cost is that of the shorter walk. */
static int compare_places(const dg__eval *eval, uint32_t a, uint32_t b)
{
    for (uint32_t after_a = a, after_b = b;;) {
        after_a = evaluated_entry(eval, after_a)->next;
        after_b = evaluated_entry(eval, after_b)->next;
        if (after_a == b || after_b == 0)
            return -1;
        if (after_b == a || after_a == 0)
            return 1;
    }
}

static int compare_items(const dg__eval *eval, uint32_t a, uint32_t b)
{
    const dg__entry *x = evaluated_entry(eval, a), *y = evaluated_entry(eval, b);
    int order = strcmp(x->list->info.name, y->list->info.name);
    if (order == 0)
        order = dg__compare_names(x->name, y->name);
    return order != 0 ? order : compare_places(eval, a, b);
}

int dg__order_nodes(void *eval, uint32_t a, uint32_t b)
{
    subject x = subject_of(eval, a), y = subject_of(eval, b);
    if (x.is_scene_node != y.is_scene_node || (x.object == 0) != (y.object == 0))
        return x.is_scene_node != y.is_scene_node ? x.is_scene_node - y.is_scene_node : x.object == 0 ? 1 : -1;
    if (x.object != y.object) {
        dg__label p = label_of(eval, x.object), q = label_of(eval, y.object);
        int order = dg__compare_names(p.name, q.name);
        return order != 0 ? order : compare_numbers(p.id, q.id);
    }
    for (uint32_t i = 0; i < x.depth && i < y.depth; i++)
        if (x.items[i] != y.items[i])
            return compare_items(eval, x.items[i], y.items[i]);
    return compare_numbers(x.depth, y.depth);
}
