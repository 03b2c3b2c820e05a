/* The nodes that a collection has while something reads it, and its contents as one instance set. */
#include "types/instances/gathering.h"

static dg_status gather_objects(dg_call *call, bool *changed)
{
    dg__contents *contents = dg__contents_of(call->evaluated);
    dg__gathering *gathering = &contents->gathering;
    dg_vec3 offset = dg__instance_offset(call->evaluated);
    *gathering = (dg__gathering){.objects = gathering->objects};
    for (uint32_t i = 0; i < contents->shown.count; i++) {
        if (!dg__gather(call, dg__evaluated_at(call->eval, contents->shown.copies[i]), gathering))
            continue;
        dg_matrix *matrix = &gathering->objects[gathering->count - 1].matrix;
        dg__set_column(matrix, 3, dg__subtract(dg__column(matrix, 3), offset));
    }
    /* Always a change: readers follow pointers into nested gatherings, which may have changed. */
    *changed = true;
    return DG_OK;
}

dg_matrix dg__collection_space(const dg__evaluated *collection)
{
    dg_matrix space = dg__identity;
    dg__set_column(&space, 3, dg__instance_offset(collection));
    return space;
}

static dg_status flatten_whole(dg_call *call, bool *changed)
{
    dg__contents *contents = dg__contents_of(call->evaluated);
    dg_matrix space = dg__collection_space(call->evaluated);
    DG__TRY(dg__flatten(call, &contents->gathering, &contents->whole.instances, changed));
    *changed |= dg__store(&contents->whole.matrix, &space, sizeof space);
    return DG_OK;
}

const dg__kernel dg__gather_kernel = {
    .name = "collection members", .tally = DG__TALLY_GEOMETRY, .cost_ns = 500, .run = gather_objects};
const dg__kernel dg__flat_kernel = {
    .name = "collection instances", .tally = DG__TALLY_GEOMETRY, .cost_ns = 1000, .run = flatten_whole};

static dg_status reach(dg__eval *eval, dg__evaluated *collection, dg__evaluated *evaluated)
{
    if (evaluated == NULL || evaluated->is_visited)
        return DG_OK;
    if (evaluated != collection)
        DG__TRY(dg__watch(eval, collection, evaluated));
    DG__TRY(dg__member_list_add(eval->heap, &dg__contents_of(collection)->shown, evaluated));
    evaluated->is_visited = true;
    return DG_OK;
}

/* Breadth first, so the member list is its own queue. */
static dg_status reach_all(dg__eval *eval, dg__evaluated *collection)
{
    const dg__member_list *reached = &dg__contents_of(collection)->shown;
    DG__TRY(reach(eval, collection, collection));
    for (uint32_t i = 0; i < reached->count; i++) {
        const dg__evaluated *holder = dg__evaluated_at(eval, reached->copies[i]);
        if (holder->entry.object != 0 || dg__hides_itself(eval, holder))
            continue;
        DG__EACH_EVALUATED (child, eval, holder, NULL)
            DG__TRY(reach(eval, collection, dg__member_target(eval, child)));
    }
    return DG_OK;
}

static dg_status find_shown_objects(dg__eval *eval, dg__evaluated *collection)
{
    dg__member_list *shown = &dg__contents_of(collection)->shown;
    shown->count = 0;
    dg_status status = reach_all(eval, collection);
    uint32_t reached = shown->count;
    shown->count = 0;
    for (uint32_t i = 0; i < reached; i++) {
        dg__evaluated *evaluated = dg__evaluated_at(eval, shown->copies[i]);
        evaluated->is_visited = false;
        if (evaluated->entry.object != 0 && !dg__hides_itself(eval, evaluated))
            shown->copies[shown->count++] = evaluated->index;
    }
    return status;
}

static dg_status build_gathering_relations(dg__eval *eval, dg__evaluated *collection)
{
    dg__contents *contents = dg__contents_of(collection);
    DG__TRY(find_shown_objects(eval, collection));
    DG__TRY(DG__RESERVE(eval->heap, contents->gathering.objects, contents->shown.count));
    dg_reads reads = dg__reads_begin(eval, collection);
    dg__reads_channels(&reads, collection);
    for (uint32_t i = 0; i < contents->shown.count; i++)
        dg__reads_gathered(&reads, dg__evaluated_at(eval, contents->shown.copies[i]));
    dg__node_tag(eval->graph, contents->nodes[DG__GATHER_NODE]);
    return dg__reads_end(&reads, contents->nodes[DG__GATHER_NODE]);
}

/* Drops a node that has no dependents. Returns whether it remains. */
static bool keep_if_read(dg__eval *eval, uint32_t *node)
{
    if (*node != 0 && eval->graph->nodes[*node].dependent_count == 0)
        dg__eval_drop_node(eval, node);
    return *node != 0;
}

static dg_status build_contents_relations(dg__eval *eval, dg__evaluated *collection)
{
    dg__contents *contents = dg__contents_of(collection);
    uint32_t *nodes = contents->nodes;
    if (keep_if_read(eval, &nodes[DG__CHILDREN_NODE]))
        DG__TRY(dg__children_build_relations(eval, collection));
    else
        dg__buffer_assign(&contents->children, NULL);
    if (keep_if_read(eval, &nodes[DG__FLAT_NODE])) {
        DG__TRY(dg__eval_ensure_node(eval, &dg__gather_kernel, collection->index, &nodes[DG__GATHER_NODE]));
        DG__TRY(dg__node_set_input(eval->graph, nodes[DG__FLAT_NODE], nodes[DG__GATHER_NODE]));
    } else {
        dg__buffer_assign(&contents->whole.instances, NULL);
    }
    return keep_if_read(eval, &nodes[DG__GATHER_NODE]) ? build_gathering_relations(eval, collection) : DG_OK;
}

static void release_contents(dg__eval *eval, dg__evaluated *collection)
{
    dg__contents *contents = dg__contents_of(collection);
    for (int which = 0; which < DG__CONTENTS_NODES; which++)
        dg__eval_drop_node(eval, &contents->nodes[which]);
    dg__array_free(eval->heap, &contents->shown.copies);
    dg__array_free(eval->heap, &contents->sorted.copies);
    dg__array_free(eval->heap, &contents->gathering.objects);
    dg__buffer_release(contents->whole.instances);
    dg__buffer_release(contents->children);
}

uint32_t dg__contents_node(dg_reads *reads, dg__evaluated *collection, int which)
{
    static const dg__kernel *const kernels[] = {&dg__gather_kernel, &dg__flat_kernel, &dg__children_kernel};
    dg__eval *eval = reads->eval;
    if (collection == NULL)
        return 0;
    dg__collection_state *state = dg__evaluated_state(collection);
    if (state->contents == NULL)
        *state = (dg__collection_state){dg__buffer_new_record(eval->heap, sizeof(dg__contents), NULL),
                                        build_contents_relations, release_contents};
    if (state->contents == NULL) {
        dg__reads_check(reads, DG_ENOMEM);
        return 0;
    }
    uint32_t *node = &dg__contents_of(collection)->nodes[which];
    if (*node == 0)
        dg__evaluated_tag_relations(eval, collection, DG__WATCHED);
    dg__reads_check(reads, dg__eval_ensure_node(eval, kernels[which], collection->index, node));
    return *node;
}

const dg__contents *dg__call_contents(const dg_call *call, dg_item collection, int which)
{
    const dg__evaluated *evaluated = dg__evaluated_of(call->eval, collection);
    const dg__contents *contents = evaluated != NULL ? dg__contents_of(evaluated) : NULL;
    return contents != NULL && dg__call_can_read(call, contents->nodes[which]) ? contents : NULL;
}

void dg__reads_collection(dg_reads *reads, dg_item collection)
{
    dg__reads_node(reads, dg__contents_node(reads, dg__evaluated_of(reads->eval, collection), DG__FLAT_NODE));
}

const dg__instance_set *dg__call_collection(const dg_call *call, dg_item collection)
{
    const dg__contents *contents = dg__call_contents(call, collection, DG__FLAT_NODE);
    return contents != NULL ? &contents->whole : NULL;
}
