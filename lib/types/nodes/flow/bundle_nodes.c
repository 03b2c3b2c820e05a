/* Bundles: named values of any type, fields and other bundles among them, that pass along one link. */
#include "base/text.h"
#include "types/nodes/compiler.h"

typedef struct dg__bundle_item item;

/* Makes an empty one the value at `output`. */
static dg_status begin(dg_call *call, size_t capacity, dg__value *output, dg__bundle **made)
{
    *made = dg__bundle_new(call->eval->heap, capacity);
    dg__value_clear(output);
    return (output->as.bundle = *made) != NULL ? DG_OK : DG_ENOMEM;
}

static uint32_t count_of(const dg__bundle *bundle)
{
    return bundle != NULL ? bundle->count : 0;
}

/* The name is the first `length` bytes. */
static const item *find(const dg__bundle *bundle, const char *name, size_t length)
{
    for (uint32_t i = 0; bundle != NULL && i < bundle->count; i++)
        if (strncmp(bundle->items[i].name, name, length) == 0 && bundle->items[i].name[length] == '\0')
            return &bundle->items[i];
    return NULL;
}

/* `name` is a buffer. Releasing a bundle recurses into those that it holds, so their depth has a limit. */
static void add(dg_call *call, dg__bundle *bundle, const char *name, const dg__value *value)
{
    uint32_t depth = value->type == DG__SOCKET_BUNDLE && value->as.bundle != NULL ? value->as.bundle->depth + 1 : 0;
    if (depth > DG__MAX_BUNDLE_DEPTH) {
        dg__call_report(call, "bundles would lie within each other past the limit of %d, so '%s' is left out",
                        DG__MAX_BUNDLE_DEPTH, name);
        return;
    }
    item *added = &bundle->items[bundle->count++];
    *added = (item){dg__buffer_retain(name), {.type = value->type}};
    (void)dg__value_assign(&added->value, value);
    bundle->depth = DG__MAX(bundle->depth, depth);
}

/* Gives an item's value to an output, whose type it may have to be converted to. */
static dg_status give(dg_call *call, const item *found, dg__value *output)
{
    const dg__value *value = &found->value;
    const dg__function_data data = {NULL, 1, 1, 1, value->type, output->type, false};
    if (value->type == output->type) {
        (void)dg__value_assign(output, value);
    } else if (!dg__converts(value->type, output->type)) {
        dg__call_report(call, "the bundle's item '%s' has a type that does not convert, so it is left out",
                        found->name);
    } else if (value->field == NULL) {
        dg__convert_values(dg__array_type(value->type), dg__array_type(output->type), 1, &value->as, &output->as);
    } else {
        if ((output->field = dg__field_new(call->eval->heap, &dg__conversion_step, &data)) == NULL)
            return DG_ENOMEM;
        output->field->reads = value->field->reads;
        output->field->nesting = value->field->nesting;
        output->field->inputs->type = value->type;
        (void)dg__value_assign(output->field->inputs, value);
        dg__field_outputs(output->field)->type = output->type;
    }
    return DG_OK;
}

#define EACH_SOCKET(socket, call, list)                                                                                \
    DG__EACH_EVALUATED (socket, (call)->eval, dg__evaluated_at((call)->eval, dg__node_run_of(call)->step->node), list)

DG__TREE_KERNEL(combine)
{
    dg__bundle *made;
    DG__TRY(begin(call, dg__input_count(call), outputs[0], &made));
    EACH_SOCKET(socket, call, &dg__node_inputs_list)
    add(call, made, socket->entry.name, *inputs++);
    return DG_OK;
}

DG__TREE_KERNEL(separate)
{
    const dg__bundle *bundle = DG__VALUE(0)->as.bundle;
    EACH_SOCKET(socket, call, &dg__node_outputs_list)
    {
        const item *found = find(bundle, socket->entry.name, strlen(socket->entry.name));
        if (found != NULL)
            DG__TRY(give(call, found, *outputs));
        else if (bundle != NULL)
            dg__call_report(call, "the bundle has no item '%s'", socket->entry.name);
        outputs++;
    }
    return DG_OK;
}

/* Of items with one name, the first stays. */
DG__TREE_KERNEL(join)
{
    size_t capacity = 0;
    dg__bundle *made;
    for (uint32_t i = 0; i < dg__input_count(call); i++)
        capacity += count_of(DG__VALUE(i)->as.bundle);
    DG__TRY(begin(call, capacity, outputs[0], &made));
    for (uint32_t i = 0; i < dg__input_count(call); i++)
        for (uint32_t k = 0; k < count_of(DG__VALUE(i)->as.bundle); k++) {
            const item *each = &DG__VALUE(i)->as.bundle->items[k];
            if (find(made, each->name, strlen(each->name)) == NULL)
                add(call, made, each->name, &each->value);
        }
    return DG_OK;
}

/* Sets `output` to `bundle` with `value` at a path such as "a/b", or without that item if `value` is NULL. */
/* NOLINTNEXTLINE(misc-no-recursion): a path has at most DG__MAX_BUNDLE_DEPTH steps */
static dg_status replace(dg_call *call, const dg__bundle *bundle, const char *path, const dg__value *value,
                         dg__value *output)
{
    size_t length = strcspn(path, "/");
    const item *old = find(bundle, path, length);
    dg__value inner = {.type = DG__SOCKET_BUNDLE};
    char *name = dg__node_array(call, length + 1, 1);
    dg__bundle *made;
    if (name == NULL)
        return DG_ENOMEM;
    memcpy(name, path, length);
    name[length] = '\0';
    DG__TRY(begin(call, count_of(bundle) + (size_t)1, output, &made));
    for (uint32_t i = 0; bundle != NULL && i < bundle->count; i++)
        if (&bundle->items[i] != old)
            add(call, made, bundle->items[i].name, &bundle->items[i].value);
    dg_status status = DG_OK;
    if (path[length] != '\0') {
        status = replace(call, old != NULL && old->value.type == DG__SOCKET_BUNDLE ? old->value.as.bundle : NULL,
                         path + length + 1, value, &inner);
        value = &inner;
    }
    if (status == DG_OK && value != NULL)
        add(call, made, name, value);
    dg__value_clear(&inner);
    return status;
}

static bool is_sound_path(dg_call *call, const char *path)
{
    uint32_t steps = 1;
    for (const char *at = path; at != NULL && *at != '\0'; at++)
        steps += *at == '/';
    if (steps > DG__MAX_BUNDLE_DEPTH)
        dg__call_report(call, "its path is past the limit of %d steps, so it does nothing", DG__MAX_BUNDLE_DEPTH);
    return path != NULL && steps <= DG__MAX_BUNDLE_DEPTH;
}

DG__TREE_KERNEL(store_item)
{
    (void)dg__value_assign(outputs[0], DG__VALUE(0));
    if (!is_sound_path(call, DG__INPUT(char *, 1)))
        return DG_OK;
    return replace(call, DG__VALUE(0)->as.bundle, DG__INPUT(char *, 1), DG__VALUE(2), outputs[0]);
}

DG__TREE_KERNEL(get_item)
{
    const char *path = DG__INPUT(char *, 1);
    const item *found = &(item){.value = *DG__VALUE(0)};
    (void)dg__value_assign(outputs[0], DG__VALUE(0));
    if (!is_sound_path(call, path))
        return DG_OK;
    for (const char *at = path; found != NULL && (at == path || at[-1] == '/'); at += strcspn(at, "/") + 1)
        found = found->value.type == DG__SOCKET_BUNDLE ? find(found->value.as.bundle, at, strcspn(at, "/")) : NULL;
    if (found == NULL)
        return DG_OK;
    DG__OUTPUT(int32_t, 2) = dg__converts(found->value.type, ((const dg__value *)outputs[1])->type);
    DG__TRY(give(call, found, outputs[1]));
    return DG__INPUT(int32_t, 2) && DG__OUTPUT(int32_t, 2)
               ? replace(call, DG__VALUE(0)->as.bundle, path, NULL, outputs[0])
               : DG_OK;
}

static const dg_property_info properties[] = {
    {.name = "socket_type",
     .type = DG_ENUM,
     .options = DG__OPTIONS("FLOAT", "INT", "BOOLEAN", "VECTOR", "RGBA", "ROTATION", "MATRIX", "STRING", "MENU",
                            "OBJECT", "COLLECTION", "MATERIAL", "IMAGE", "GEOMETRY", "BUNDLE")},
    {0}};

static const dg__list lists[] = {DG__PORT_LIST("bundle_items", "NodeCombineBundle"),
                                 DG__PORT_LIST("bundle_items", "NodeSeparateBundle")};

const dg__node_spec dg__bundle_nodes[] = {
    {.info.name = "NodeCombineBundle",
     .sockets = DG__SOCKETS(DG__ITEM_SOCKETS(0, OF_ITEM, DG_SOCKET_FIELD), DG__OUT("Bundle", BUNDLE)),
     .kernel = combine,
     .items = &lists[0],
     .item_lists = 1,
     .trees = DG__GEOMETRY_GROUP},
    {.info.name = "NodeSeparateBundle",
     .sockets =
         DG__SOCKETS(DG__IN("Bundle", BUNDLE), DG__ITEM_SOCKETS(0, OF_ITEM, DG_SOCKET_OUTPUT | DG__SOCKET_PASSED)),
     .kernel = separate,
     .items = &lists[1],
     .item_lists = 1,
     .trees = DG__GEOMETRY_GROUP},
    {.info.name = "NodeJoinBundle",
     .sockets = DG__SOCKETS(DG__IN("Bundle", BUNDLE, .flags = DG__SOCKET_MANY), DG__OUT("Bundle", BUNDLE)),
     .kernel = join,
     .trees = DG__GEOMETRY_GROUP},
    {.info = {.name = "NodeStoreBundleItem", DG__NODE_SETTINGS(int32_t, properties, 0)},
     .sockets = DG__SOCKETS(DG__IN("Bundle", BUNDLE), DG__IN("Path", STRING), DG__FIELD_IN("Item", TYPED, 0),
                            DG__OUT("Bundle", BUNDLE)),
     .kernel = store_item,
     .trees = DG__GEOMETRY_GROUP},
    {.info = {.name = "NodeGetBundleItem", DG__NODE_SETTINGS(int32_t, properties, 0)},
     .sockets = DG__SOCKETS(
         DG__IN("Bundle", BUNDLE), DG__IN("Path", STRING), DG__IN("Remove", BOOL), DG__OUT("Bundle", BUNDLE),
         DG__IN("Item", TYPED, .flags = DG_SOCKET_OUTPUT | DG__SOCKET_PASSED), DG__OUT("Exists", BOOL)),
     .kernel = get_item,
     .trees = DG__GEOMETRY_GROUP},
    {.info.name = NULL},
};
