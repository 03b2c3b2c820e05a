#include "eval/node_names.h"

#include "eval/diagnostics.h"
#include "eval/object.h"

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

dg_status dg__eval_add_directory(dg__eval *eval)
{
    dg__directory directory = {eval, evaluated_entry, &eval->labels, .heap = eval->heap};
    return dg__buffer_replace(eval->heap, &eval->directory, &directory, sizeof directory);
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

void dg__quote_node(const dg__eval *eval, uint32_t node, uint8_t where)
{
    subject served = subject_of(eval, node);
    if (served.object != 0)
        dg__diagnostics_quote(eval, DG__QUOTED_OBJECT, served.object, where);
    for (uint32_t i = 0; i < served.depth; i++) {
        const dg__entry *entry = evaluated_entry(eval, served.items[i]);
        dg__diagnostics_quote(eval, DG__QUOTED_ITEM, served.items[i], where);
        if (entry->name == NULL)
            dg__diagnostics_quote(eval, DG__QUOTED_ITEM, entry->owner, where);
    }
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
    subject served = subject_of(eval, node);
    if (served.depth != 0)
        dg__add_item_path(text, eval->directory, served.items[served.depth - 1]);
    else if (served.object != 0)
        dg__add_object_path(text, eval->directory, served.object);
    else if (served.is_scene_node)
        dg__text_add(text, "%s", kind);
    else
        dg__text_add(text, "%s[%u]", kind != NULL ? kind : "node", record->slot);
}

static int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int compare_items(const dg__eval *eval, uint32_t a, uint32_t b)
{
    const dg__entry *x = evaluated_entry(eval, a), *y = evaluated_entry(eval, b);
    int order = strcmp(x->list->info.name, y->list->info.name);
    if (order == 0)
        order = dg__compare_names(x->name, y->name);
    if (order == 0 && x->list == y->list)
        order = compare_numbers(dg__children_before(eval->directory, x->owner, x->list, a),
                                dg__children_before(eval->directory, y->owner, y->list, b));
    return order;
}

int dg__order_nodes(void *eval, uint32_t a, uint32_t b)
{
    dg__quote_node(eval, a, DG__IN_CUT);
    dg__quote_node(eval, b, DG__IN_CUT);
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
