/* Sort Elements and Split to Instances, which both go by a Group ID. */
#include "geometry/directions.h"
#include "geometry/slots.h"
#include "types/nodes/elements/elements.h"

enum { GEOMETRY, SELECTION, GROUP_ID, WEIGHT };

/* A stable radix sort of `count` indices by their keys. `spare` has as much room as `order`. */
static void sort_by_keys(uint32_t *order, uint32_t *spare, uint32_t count, const uint32_t *keys)
{
    enum { BITS = 8, DIGITS = 1 << BITS };
    for (int shift = 0; shift < 32; shift += BITS) {
        uint32_t starts[DIGITS + 1] = {0}, *sorted = spare;
        for (uint32_t i = 0; i < count; i++)
            starts[(keys[order[i]] >> shift) % DIGITS + 1]++;
        for (int digit = 0; digit < DIGITS; digit++)
            starts[digit + 1] += starts[digit];
        for (uint32_t i = 0; i < count; i++)
            sorted[starts[(keys[order[i]] >> shift) % DIGITS]++] = order[i];
        spare = order;
        order = sorted;
    }
}

/* Gives a buffer with the old index of each element. Those that are not selected keep their places. */
static dg_status find_order(dg_call *call, const void *const *inputs, dg__domain domain, uint32_t **sources)
{
    const bool *selected;
    const float *weights;
    const uint32_t *ids;
    uint32_t *keys = dg__node_array(call, domain.count, 2 * sizeof *keys), count = 0;
    if (keys == NULL || (*sources = dg__node_array(call, domain.count, sizeof **sources)) == NULL)
        return DG_ENOMEM;
    uint32_t *order = keys + domain.count;
    DG__TRY(dg__field_values(call, domain, DG__VALUE(SELECTION), &selected));
    for (uint32_t i = 0; i < domain.count; i++)
        if (selected[i])
            order[count++] = i;
    if (DG__VALUE(WEIGHT)->field != NULL) {
        DG__TRY(dg__field_values(call, domain, DG__VALUE(WEIGHT), &weights));
        for (uint32_t i = 0; i < domain.count; i++)
            keys[i] = dg__float_rank(weights[i]);
        sort_by_keys(order, *sources, count, keys);
    }
    if (DG__VALUE(GROUP_ID)->field != NULL) {
        DG__TRY(dg__field_values(call, domain, DG__VALUE(GROUP_ID), &ids));
        for (uint32_t i = 0; i < domain.count; i++)
            keys[i] = ids[i] ^ 1U << 31;
        sort_by_keys(order, *sources, count, keys);
    }
    for (uint32_t i = 0; i < domain.count; i++)
        (*sources)[i] = selected[i] ? *order++ : i;
    return DG_OK;
}

static dg_status lay_out_order(const dg__context *context, dg__scratch *scratch, dg__layout *layout, dg__domain domain)
{
    dg__subset subset;
    DG__TRY(dg__subset_begin(scratch, layout->key.from, &subset));
    subset.of[domain.domain] = (dg__index_list){layout->key.choices, domain.count};
    return dg__subset_lay_out(context, layout, &subset);
}

DG__TREE_KERNEL(sort_elements)
{
    const dg__context *context = dg__modifier_context(call);
    if (DG__VALUE(WEIGHT)->field == NULL && DG__VALUE(GROUP_ID)->field == NULL)
        return DG_OK;
    for (uint32_t i = 0; i < DG__SHAPE_COMPONENTS; i++) {
        dg__scratch scratch = {.heap = context->heap};
        dg__domain domain;
        dg__layout *layout;
        dg__mesh *made;
        uint32_t *sources;
        DG__TRY(
            dg__domain_of(call, DG__INPUT(dg__shape, GEOMETRY).components[i], dg__element_domain(settings), &domain));
        /* The points of curves keep their order. */
        if (domain.count == 0 || (i == DG_COMPONENT_CURVES && domain.domain == DG_DOMAIN_POINT))
            continue;
        DG__TRY(find_order(call, inputs, domain, &sources));
        DG__TRY(dg__node_layout(call, 0, (dg__layout_key){domain.mesh->topology, domain.domain, sources}, &layout));
        if (layout->topology == NULL)
            DG__TRY(dg__scratch_end(&scratch, lay_out_order(context, &scratch, layout, domain)));
        DG__TRY(dg__shape_inherit(context, outputs[GEOMETRY], layout, domain.mesh, &made));
    }
    return DG_OK;
}

/*
 * The ids of groups, numbered as they are met. Blender's instances come in the order of the slots of a hash table that
 * is at most half full and is probed as Python's dict is, so this is such a table. Ids from 0 on come in their order.
 */
typedef struct id_table {
    dg__slots slots;
    int32_t *ids;
    uint32_t count;
} id_table;

static uint32_t *slot_of_id(const id_table *table, int32_t id)
{
    uint64_t place = (uint64_t)(int64_t)id, perturbation = place;
    for (;; place = 5 * place + 1 + (perturbation >>= 5)) {
        uint32_t *slot = dg__slot_at(&table->slots, place);
        if (*slot == DG__NO_INDEX || table->ids[*slot] == id)
            return slot;
    }
}

static dg_status grow_table(dg_call *call, id_table *table)
{
    enum { LEAST_SLOTS = 8 };
    const dg__slots old = table->slots;
    size_t size = DG__MAX(2 * (old.mask + 1), (size_t)LEAST_SLOTS);
    if ((table->slots = (dg__slots){dg__node_array(call, size, sizeof(uint32_t)), size - 1}).indices == NULL)
        return DG_ENOMEM;
    dg__slots_clear(&table->slots);
    for (size_t i = 0; old.indices != NULL && i <= old.mask; i++)
        if (old.indices[i] != DG__NO_INDEX)
            *slot_of_id(table, table->ids[old.indices[i]]) = old.indices[i];
    return DG_OK;
}

static dg_status number_id(dg_call *call, id_table *table, int32_t id, uint32_t *number)
{
    if (*slot_of_id(table, id) == DG__NO_INDEX) {
        if (2 * (size_t)table->count > table->slots.mask)
            DG__TRY(grow_table(call, table));
        *slot_of_id(table, id) = table->count;
        table->ids[table->count++] = id;
    }
    *number = *slot_of_id(table, id);
    return DG_OK;
}

/* One component that is being split. */
typedef struct split_part {
    dg__domain domain;
    uint32_t *groups;
    dg__scratch scratch;
    dg__partition partition;
    /* These keep the cost of a group from depending on the size of the whole. */
    dg__mesh *dense;                           /* the component, with a weight for each vertex in its vertex groups */
    dg__attribute *directions[DG__DIRECTIONS]; /* from dg__directions_now */
    uint32_t *reference_places;                /* room for each reference */
} split_part;

typedef struct splitting {
    dg_call *call;
    split_part parts[DG__SHAPE_COMPONENTS];
    id_table table;
    size_t next_slot; /* of the table */
} splitting;

static dg_status find_groups(splitting *job, const void *const *inputs, split_part *part)
{
    const bool *selected;
    const int32_t *ids;
    DG__TRY(dg__field_values(job->call, part->domain, DG__VALUE(SELECTION), &selected));
    DG__TRY(dg__field_values(job->call, part->domain, DG__VALUE(GROUP_ID), &ids));
    if ((part->groups = dg__no_indices(&part->scratch, part->domain.count)) == NULL)
        return DG_ENOMEM;
    for (uint32_t i = 0; i < part->domain.count; i++)
        if (selected[i])
            DG__TRY(number_id(job->call, &job->table, ids[i], &part->groups[i]));
    return DG_OK;
}

static dg_status prepare_part(const splitting *job, split_part *part)
{
    const dg__context *context = dg__modifier_context(job->call);
    const dg__mesh *from = part->domain.mesh;
    part->reference_places = dg__no_indices(&part->scratch, DG__BUFFER_COUNT(from->references));
    DG__TRY(dg__node_hold(job->call, part->dense = dg__mesh_new(context, from)));
    for (uint32_t i = 0; i < dg__attribute_count(from->attributes); i++) {
        const dg__attribute *each = from->attributes->items[i];
        const void *values;
        if (each->stored == each->count)
            continue;
        DG__TRY(dg__dense_values(context->heap, each, &values));
        DG__TRY(dg__attributes_put(context, &part->dense->attributes,
                                   dg__attribute_new(context, each->kind, each->count, values)));
    }
    DG__TRY(dg__directions_now(context, from, NULL, true, part->directions));
    return part->reference_places == NULL ? DG_ENOMEM
                                          : dg__partition_make(&part->scratch, from->topology, part->domain.domain,
                                                               part->groups, job->table.count, &part->partition);
}

/* Leaves new instances only the references that they show. `places` is all DG__NO_INDEX, before and after. */
static dg_status prune_references(const dg__context *context, dg__mesh *instances, uint32_t *places)
{
    int32_t *shown = dg__instance_arrays_of(instances).shown;
    uint32_t count = 0, *used = dg__buffer_new(context->heap, instances->topology->vertex_count * sizeof *used);
    for (uint32_t i = 0; used != NULL && i < instances->topology->vertex_count; i++) {
        if (places[shown[i]] == DG__NO_INDEX)
            used[places[shown[i]] = count++] = (uint32_t)shown[i];
        shown[i] = (int32_t)places[shown[i]];
    }
    dg__reference *kept = used != NULL ? dg__references_new(context, count) : NULL;
    for (uint32_t i = 0; kept != NULL && i < count; i++) {
        places[used[i]] = DG__NO_INDEX;
        kept[i] = instances->references[used[i]];
        kept[i].shape = (dg__shape){0};
        (void)dg__shape_assign(&kept[i].shape, instances->references[used[i]].shape);
    }
    dg__buffer_release(used);
    if (kept == NULL)
        return DG_ENOMEM;
    dg__buffer_release(instances->references);
    instances->references = kept;
    return DG_OK;
}

static dg_status add_part(const dg__context *context, const split_part *part, const dg__subset *subset,
                          dg__layout *layout, dg__shape *shape)
{
    dg__mesh *made;
    DG__TRY(dg__subset_lay_out(context, layout, subset));
    layout->drops_directions = true;
    DG__TRY(dg__shape_inherit(context, shape, layout, part->dense, &made));
    for (int i = 0; i < DG__DIRECTIONS; i++)
        if (part->directions[i] != NULL)
            DG__TRY(dg__attributes_put(context, &made->attributes,
                                       dg__attribute_inherit(context, &layout->mapping, part->directions[i])));
    dg__directions_anchor(made);
    return made->references != NULL ? prune_references(context, made, part->reference_places) : DG_OK;
}

/* Gets the empty shape of each reference in turn, and last the shape that instances them. */
static dg_status fill_reference(void *user, dg__shape *shape)
{
    splitting *job = user;
    const dg__context *context = dg__modifier_context(job->call);
    uint32_t group = DG__NO_INDEX;
    dg_status status = DG_OK;
    while (group == DG__NO_INDEX && job->next_slot <= job->table.slots.mask)
        group = job->table.slots.indices[job->next_slot++];
    for (uint32_t i = 0; status == DG_OK && group != DG__NO_INDEX && i < DG__SHAPE_COMPONENTS; i++) {
        const split_part *part = &job->parts[i];
        const dg__subset subset = dg__partition_subset(&part->partition, group);
        void *layout = NULL;
        if (subset.of[part->domain.domain].count == 0)
            continue;
        status = dg__layout_find(context->heap, &layout, (dg__layout_key){.from = part->dense->topology});
        if (status == DG_OK)
            status = add_part(context, part, &subset, layout, shape);
        dg__buffer_release(layout);
    }
    return status;
}

/* Gives the shape an instance for each group, whose reference is yet to be filled. */
static dg_status place_groups(const splitting *job, dg__shape *shape, const char *id_name)
{
    const dg__context *context = dg__modifier_context(job->call);
    const id_table *table = &job->table;
    dg__reference *references = dg__references_new(context, table->count);
    dg__instance_arrays arrays;
    int32_t *ids = NULL;
    DG__TRY(dg__node_hold(job->call, references));
    DG__TRY(dg__shape_build_instances(context, shape, table->count, references, NULL, &arrays));
    for (uint32_t i = 0; i < table->count; i++) {
        dg__set_instance_matrix(&arrays, i, &dg__identity);
        arrays.shown[i] = (int32_t)i;
    }
    if (id_name != NULL)
        DG__TRY(
            dg__attribute_add(context, (dg__mesh *)shape->instances, id_name, DG_DOMAIN_POINT, DG_ATTRIBUTE_INT, &ids));
    for (size_t i = 0; ids != NULL && i <= table->slots.mask; i++)
        if (table->slots.indices[i] != DG__NO_INDEX)
            *ids++ = table->ids[table->slots.indices[i]];
    return DG_OK;
}

static dg_status split(splitting *job, uint32_t domain, const void *const *inputs, void *const *outputs)
{
    /* The order in which Blender meets the ids. */
    static const uint8_t components[] = {DG_COMPONENT_MESH, DG_COMPONENT_POINTS, DG_COMPONENT_CURVES,
                                         DG__COMPONENT_INSTANCES};
    size_t total = 0;
    for (uint32_t i = 0; i < DG__SHAPE_COMPONENTS; i++) {
        job->parts[i].scratch.heap = job->call->eval->heap;
        DG__TRY(dg__domain_of(job->call, DG__INPUT(dg__shape, GEOMETRY).components[i], domain, &job->parts[i].domain));
        total += job->parts[i].domain.count;
    }
    if ((job->table.ids = dg__node_array(job->call, total, sizeof(int32_t))) == NULL)
        return DG_ENOMEM;
    DG__TRY(grow_table(job->call, &job->table));
    for (uint32_t i = 0; i < DG__SHAPE_COMPONENTS; i++)
        if (job->parts[components[i]].domain.count != 0)
            DG__TRY(find_groups(job, inputs, &job->parts[components[i]]));
    if (job->table.count == 0)
        return DG_OK;
    if (job->table.count > DG__MAX_REFERENCES)
        return DG_ELIMIT;
    DG__TRY(place_groups(job, outputs[GEOMETRY], dg__captured_name(outputs[1])));
    for (uint32_t i = 0; i < DG__SHAPE_COMPONENTS; i++)
        if (job->parts[i].domain.count != 0)
            DG__TRY(prepare_part(job, &job->parts[i]));
    return dg__node_change_all(job->call, GEOMETRY, &(dg__shape_change){fill_reference, job, true});
}

DG__TREE_KERNEL(split_to_instances)
{
    splitting job = {.call = call};
    dg__shape_clear(outputs[GEOMETRY]);
    dg_status status = split(&job, dg__element_domain(settings), inputs, outputs);
    for (split_part *part = job.parts; part < job.parts + DG__SHAPE_COMPONENTS; part++) {
        (void)dg__scratch_end(&part->scratch, DG_OK);
        for (int i = 0; i < DG__DIRECTIONS; i++)
            dg__buffer_release(part->directions[i]);
    }
    return status;
}

const dg__node_spec dg__grouping_nodes[] = {
    {.info = {.name = "GeometryNodeSortElements", DG__NODE_SETTINGS(int32_t, dg__element_domain_properties, 0)},
     .sockets = DG__SOCKETS(DG__IN("Geometry", GEOMETRY), DG__SELECTION_IN, DG__FIELD_IN("Group ID", INT, 0),
                            DG__FIELD_IN("Sort Weight", FLOAT, 0), DG__OUT("Geometry", GEOMETRY)),
     .kernel = sort_elements,
     .trees = DG__GEOMETRY_GROUP,
     .enters_instances = true,
     .takes_instances = dg__is_instance_domain},
    {.info = {.name = "GeometryNodeSplitToInstances", DG__NODE_SETTINGS(int32_t, dg__element_domain_properties, 0)},
     .sockets = DG__SOCKETS(DG__IN("Geometry", GEOMETRY), DG__SELECTION_IN, DG__FIELD_IN("Group ID", INT, 0),
                            DG__OUT("Instances", GEOMETRY), DG__CAPTURED_OUT("Group ID", INT)),
     .kernel = split_to_instances,
     .trees = DG__GEOMETRY_GROUP},
    {.info.name = NULL},
};
