/* An instance set for each direct child of a collection, in the order of their names. */
#include "types/instances/gathering.h"

static const char digits[] = "0123456789";

/* Compares two runs of digits as numbers, and advances both pointers past them. */
static int compare_runs(const char **a, const char **b)
{
    const char *x = *a + strspn(*a, "0"), *y = *b + strspn(*b, "0");
    size_t x_length = strspn(x, digits), y_length = strspn(y, digits);
    *a = x + x_length;
    *b = y + y_length;
    return x_length != y_length ? (x_length > y_length) - (x_length < y_length) : strncmp(x, y, x_length);
}

/* A dot comes first, so that "Tree.001" follows "Tree" directly. */
static int rank_of(char letter)
{
    return letter == '\0' ? -1 : letter == '.' ? 0 : letter >= 'A' && letter <= 'Z' ? letter + 32 : (uint8_t)letter;
}

static int compare_naturally(const char *a, const char *b)
{
    int order = 0;
    while (order == 0 && (*a != '\0' || *b != '\0'))
        order = strspn(a, digits) != 0 && strspn(b, digits) != 0 ? compare_runs(&a, &b) : rank_of(*a++) - rank_of(*b++);
    return order;
}

static const char *name_of(const dg__eval *eval, uint32_t index)
{
    const dg__entry *entry = &dg__evaluated_at(eval, index)->entry;
    const char *name = entry->object != 0 && eval->labels != NULL ? eval->labels[entry->object].name : entry->name;
    return name != NULL ? name : "";
}

static bool comes_before(const dg__eval *eval, uint32_t a, uint32_t b)
{
    int order = compare_naturally(name_of(eval, a), name_of(eval, b));
    return (order != 0 ? order : strcmp(name_of(eval, a), name_of(eval, b))) < 0;
}

/* A merge sort, which keeps unnamed children in the order of their lists. */
static dg_status sort_by_name(const dg__eval *eval, dg__member_list *members)
{
    size_t count = members->count;
    DG__TRY(DG__RESERVE(eval->heap, members->copies, 2 * count));
    for (size_t run = 1; run < count; run *= 2) {
        const uint32_t *from = memcpy(members->copies + count, members->copies, count * sizeof *from);
        for (size_t start = 0; start < count; start += 2 * run) {
            size_t middle = DG__MIN(start + run, count), end = DG__MIN(middle + run, count);
            for (size_t at = start, left = start, right = middle; at < end; at++) {
                bool takes_right = left == middle || (right < end && comes_before(eval, from[right], from[left]));
                members->copies[at] = from[takes_right ? right++ : left++];
            }
        }
    }
    return DG_OK;
}

dg_status dg__children_build_relations(dg__eval *eval, dg__evaluated *collection)
{
    dg__contents *contents = dg__contents_of(collection);
    dg_reads reads = dg__reads_begin(eval, collection);
    contents->sorted.count = 0;
    dg__reads_channels(&reads, collection);
    DG__EACH_EVALUATED (member, eval, collection, NULL) {
        dg__evaluated *child = dg__member_target(eval, member);
        if (child == NULL)
            continue;
        dg__reads_check(&reads, dg__watch(eval, collection, child));
        dg__reads_check(&reads, dg__watch_detail(eval, collection, child, DG__TARGET_RENAMED));
        dg__reads_check(&reads, dg__member_list_add(eval->heap, &contents->sorted, child));
        if (child->entry.object == 0)
            dg__reads_firm(&reads, dg__contents_node(&reads, child, DG__GATHER_NODE));
        else if (!dg__hides_itself(eval, child))
            dg__reads_gathered(&reads, child);
    }
    dg__reads_check(&reads, sort_by_name(eval, &contents->sorted));
    dg__node_tag(eval->graph, contents->nodes[DG__CHILDREN_NODE]);
    return dg__reads_end(&reads, contents->nodes[DG__CHILDREN_NODE]);
}

static void finish_sets(void *data)
{
    const dg__instance_set *sets = data;
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(sets); i++)
        dg__buffer_release(sets[i].instances);
}

/* Subtracts the child's instances from `room`, the rest of the geometry limit. A child that does not fit is empty. */
static dg_status flatten_child(dg_call *call, const dg__evaluated *child, uint64_t *room, dg__instance_set *set)
{
    dg__gathered object;
    dg__gathering gathering = {.objects = &object};
    bool changed;
    set->matrix = dg__identity;
    if (child->entry.object == 0) {
        gathering = dg__contents_of(child)->gathering;
        set->matrix = dg__collection_space(child);
    } else if (!dg__hides_itself(call->eval, child) && dg__gather(call, child, &gathering)) {
        set->matrix = object.matrix;
        object.matrix = dg__identity;
    }
    if (gathering.flat_count <= *room)
        *room -= gathering.flat_count;
    else
        gathering.flat_count = UINT64_MAX;
    return dg__flatten(call, &gathering, &set->instances, &changed);
}

static dg_status flatten_children(dg_call *call, bool *changed)
{
    dg__contents *contents = dg__contents_of(call->evaluated);
    uint32_t count = dg__hides_itself(call->eval, call->evaluated) ? 0 : contents->sorted.count;
    dg__instance_set *made =
        count != 0 ? dg__buffer_new_record(call->eval->heap, count * sizeof *made, finish_sets) : NULL;
    dg_status status = count != 0 && made == NULL ? DG_ENOMEM : DG_OK;
    uint64_t room = call->eval->geometry_limit;
    for (uint32_t i = 0; i < count && status == DG_OK; i++) {
        if (i < DG__BUFFER_COUNT(contents->children))
            made[i].instances = dg__buffer_retain(contents->children[i].instances);
        status = flatten_child(call, dg__evaluated_at(call->eval, contents->sorted.copies[i]), &room, &made[i]);
    }
    if (status == DG_OK) {
        dg_vec3 offset = dg__instance_offset(call->evaluated);
        bool differs = !dg__buffer_equal(made, contents->children);
        if (differs)
            dg__buffer_assign(&contents->children, made);
        *changed = dg__store(&contents->children_offset, &offset, sizeof offset) || differs;
    }
    dg__buffer_release(made);
    return status;
}

const dg__kernel dg__children_kernel = {
    .name = "collection children", .tally = DG__TALLY_GEOMETRY, .cost_ns = 2000, .run = flatten_children};

void dg__reads_collection_children(dg_reads *reads, dg_item collection)
{
    dg__reads_node(reads, dg__contents_node(reads, dg__evaluated_of(reads->eval, collection), DG__CHILDREN_NODE));
}

const dg__instance_set *dg__call_collection_children(const dg_call *call, dg_item collection, dg_vec3 *instance_offset)
{
    const dg__contents *contents = dg__call_contents(call, collection, DG__CHILDREN_NODE);
    *instance_offset = contents != NULL ? contents->children_offset : (dg_vec3){0, 0, 0};
    return contents != NULL ? contents->children : NULL;
}
