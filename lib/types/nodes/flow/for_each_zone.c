/* Runs its nodes once for each element of some geometry. */
#include "geometry/element.h"
#include "geometry/pieces.h"
#include "types/nodes/flow/zone.h"

/* The input node's inputs, and its outputs. The output node's items have the same places on both of its sides. */
enum { GEOMETRY, SELECTION, FIRST_FIELD };
enum { INDEX = 1, ELEMENT, FIRST_VALUE };

/* What one pass made for one of the generated geometries. */
typedef struct generated {
    dg__shape shape;
    const dg_attributes *const *sources; /* what its element passes on to each sort of component */
    uint32_t element;
} generated;

static void finish_generated(void *data)
{
    generated *all = data;
    for (uint32_t i = 0; i < DG__BUFFER_COUNT(all); i++)
        dg__shape_clear(&all[i].shape);
}

typedef struct looping {
    dg_call *call;
    dg__domain domains[DG__SHAPE_COMPONENTS];
    const bool *selected[DG__SHAPE_COMPONENTS];
    const dg_attributes *sources[DG__SHAPE_COMPONENTS][DG__SHAPE_COMPONENTS];
    const dg_attributes *of_elements; /* of the component in hand, if the nodes read its elements */
    uint32_t passes, pass;
    uint32_t first_generated; /* among the output node's sockets, after the main items */
    /* By socket: each main item's values on this component, or all passes' results for a generated geometry. */
    void *gathered[DG__MAX_NODE_SOCKETS];
    uint8_t item_domains[DG__MAX_NODE_SOCKETS];
    const void *fields[DG__MAX_NODE_SOCKETS];
} looping;

static const dg__value *input_at(const looping *l, uint32_t place)
{
    return dg__node_run_of(l->call)->inputs[place];
}

static dg__value *output_at(const looping *l, uint32_t place)
{
    return dg__node_run_of(l->call)->outputs[place];
}

static bool reads_elements(const looping *l, dg__domain domain)
{
    return dg__zone_start(l->call, ELEMENT)->is_used && domain.domain != DG_DOMAIN_CORNER;
}

static dg_status start_pass(const looping *l, dg__domain domain, uint32_t element)
{
    const dg__context *context = dg__modifier_context(l->call);
    dg__zone_begin_pass(l->call);
    dg__zone_set(l->call, INDEX, &(dg__value){.as.integer = (int32_t)element, .type = DG_SOCKET_INT});
    for (uint32_t i = FIRST_VALUE; i < dg__zone_input(l->call)->output_count; i++) {
        dg__value value = {.type = dg__zone_start(l->call, i)->value.type};
        uint32_t type = dg__attribute_type(value.type);
        dg__convert_values(type, dg__array_type(value.type), 1,
                           (const char *)l->fields[i] + element * dg__attribute_bytes(type), &value.as);
        dg__zone_set(l->call, i, &value);
    }
    dg__value own = {.type = DG_SOCKET_GEOMETRY};
    dg_status status = DG_OK;
    if (reads_elements(l, domain))
        status = dg__extract_element(context, domain.mesh, l->of_elements, domain.domain, element, &own.as.shape);
    if (status == DG_OK)
        status = dg__shape_settle(context, &own.as.shape, &(dg__shape){0}, dg__shape_id(dg__next_version(context)));
    if (status == DG_OK)
        dg__zone_set(l->call, ELEMENT, &own);
    dg__value_clear(&own);
    return status;
}

typedef struct storing {
    const looping *loop;
    uint32_t place;
} storing;

/* A generated field is stored on the geometry before it, and on all that this instances. */
static dg_status store_on_shape(void *user, dg__shape *shape)
{
    const looping *l = ((const storing *)user)->loop;
    uint32_t place = ((const storing *)user)->place;
    for (uint32_t i = 0; i < DG__SHAPE_COMPONENTS; i++) {
        dg__domain domain;
        DG__TRY(dg__domain_of(l->call, shape->components[i], l->item_domains[place], &domain));
        DG__TRY(
            dg__store_field(l->call, shape, domain, dg__captured_name(output_at(l, place)), NULL, input_at(l, place)));
    }
    return DG_OK;
}

static dg_status store_on_generated(const looping *l, uint32_t place, dg__shape *shape)
{
    const dg__context *context = dg__modifier_context(l->call);
    if (l->item_domains[place] == DG_DOMAIN_INSTANCE)
        return store_on_shape(&(storing){l, place}, shape);
    return dg__shape_change_all(context, shape, &(dg__shape){0}, dg__shape_id(dg__next_version(context)),
                                &(dg__shape_change){store_on_shape, &(storing){l, place}, false});
}

static dg_status gather(const looping *l, const dg_attributes *const *sources, uint32_t element)
{
    generated *last = NULL;
    for (uint32_t place = 1, geometry = 0; place < dg__output_count(l->call); place++) {
        const dg__value *value = input_at(l, place);
        if (value->type == DG_SOCKET_GEOMETRY)
            last = l->gathered[place] != NULL ? (generated *)l->gathered[geometry = place] + l->pass : NULL;
        if (!dg__is_used(l->call, place) || (place >= l->first_generated && last == NULL))
            continue;
        DG__TRY(dg__zone_pull(l->call, place));
        if (place < l->first_generated) {
            uint32_t type = dg__attribute_type(value->type);
            dg__convert_values(dg__array_type(value->type), type, 1, &value->as,
                               (char *)l->gathered[place] + element * dg__attribute_bytes(type));
        } else if (place == geometry) {
            (void)dg__shape_assign(&last->shape, value->as.shape);
            last->sources = sources;
            last->element = element;
        } else if (dg__captured_name(output_at(l, place)) != NULL) {
            DG__TRY(store_on_generated(l, place, &last->shape));
        }
    }
    return DG_OK;
}

static dg_status prepare(looping *l, dg__domain domain, const dg_attributes **sources)
{
    const dg__context *context = dg__modifier_context(l->call);
    dg__mesh *edited;
    for (uint32_t i = FIRST_VALUE; i < dg__zone_input(l->call)->output_count; i++)
        DG__TRY(
            dg__field_values(l->call, domain, dg__zone_entry(l->call, i - FIRST_VALUE + FIRST_FIELD), &l->fields[i]));
    for (uint32_t place = 1; place < l->first_generated; place++) {
        if (!dg__is_used(l->call, place))
            continue;
        DG__TRY(dg__shape_edit(context, &output_at(l, 0)->as.shape, domain.mesh->topology->component, &edited));
        DG__TRY(dg__attribute_add(context, edited, dg__captured_name(output_at(l, place)), domain.domain,
                                  dg__attribute_type(output_at(l, place)->type), &l->gathered[place]));
    }
    for (uint32_t i = 0; i < DG__SHAPE_COMPONENTS; i++) {
        DG__TRY(dg__attributes_as_points(context, domain.mesh, domain.domain, i, &sources[i]));
        if (sources[i] != NULL)
            DG__TRY(dg__node_hold(l->call, sources[i]));
    }
    l->of_elements = NULL;
    dg_status status = reads_elements(l, domain)
                           ? dg__element_attributes(context, domain.mesh, domain.domain, &l->of_elements)
                           : DG_OK;
    if (l->of_elements != NULL)
        DG__TRY(dg__node_hold(l->call, l->of_elements));
    return status;
}

/* What each pass made takes the attributes of its element, as what an instance shows does when it is realized. */
static dg_status join_generated(const looping *l, const generated *all, dg__shape *joined)
{
    dg__piece *pieces = dg__node_array(l->call, l->passes, sizeof *pieces);
    for (uint32_t component = 0; pieces != NULL && component < DG__SHAPE_COMPONENTS; component++) {
        uint32_t count = 0;
        dg__mesh *made = NULL;
        for (const generated *each = all; each < all + l->passes; each++)
            if (each->shape.components[component] != NULL)
                pieces[count++] = (dg__piece){.mesh = each->shape.components[component],
                                              .of_instances = each->sources[component],
                                              .instance = each->element,
                                              .passing = DG__PASS_AS_DEFAULT};
        if (count != 0)
            DG__TRY(dg__pieces_join(dg__modifier_context(l->call), NULL, pieces, count, &made));
        dg__shape_take(joined, component, made);
    }
    return pieces != NULL ? DG_OK : DG_ENOMEM;
}

static dg_status run_passes(void *user)
{
    looping *l = user;
    for (uint32_t place = l->first_generated; place < dg__output_count(l->call); place++)
        if (output_at(l, place)->type == DG_SOCKET_GEOMETRY && dg__is_used(l->call, place)) {
            l->gathered[place] =
                dg__buffer_new_record(l->call->eval->heap, l->passes * sizeof(generated), finish_generated);
            DG__TRY(dg__node_hold(l->call, l->gathered[place]));
        }
    for (uint32_t i = 0; i < DG__SHAPE_COMPONENTS; i++) {
        if (l->domains[i].count != 0)
            DG__TRY(prepare(l, l->domains[i], l->sources[i]));
        for (uint32_t element = 0; element < l->domains[i].count; element++)
            if (l->selected[i][element]) {
                DG__TRY(start_pass(l, l->domains[i], element));
                DG__TRY(gather(l, l->sources[i], element));
                l->pass++;
            }
    }
    for (uint32_t place = l->first_generated; place < dg__output_count(l->call); place++)
        if (l->gathered[place] != NULL)
            DG__TRY(join_generated(l, l->gathered[place], &output_at(l, place)->as.shape));
    return DG_OK;
}

static const dg__list lists[] = {DG__PORT_LIST("input_items", "GeometryNodeForeachGeometryElementInput"),
                                 DG__PORT_LIST("main_items", "GeometryNodeForeachGeometryElementOutput"),
                                 DG__PORT_LIST("generation_items", "GeometryNodeForeachGeometryElementOutput")};

DG__TREE_KERNEL(for_each)
{
    /* Blender's order. */
    static const uint32_t order[] = {DG_COMPONENT_MESH, DG_COMPONENT_POINTS, DG_COMPONENT_CURVES,
                                     DG__COMPONENT_INSTANCES};
    const dg__evaluated *node = dg__evaluated_at(call->eval, dg__node_run_of(call)->step->node);
    looping l = {.call = call, .first_generated = 1};
    uint64_t passes = 0;
    DG__EACH_EVALUATED (port, call->eval, node, &lists[1])
        l.first_generated += port->entry.name != NULL;
    uint8_t *next = l.item_domains + l.first_generated;
    DG__EACH_EVALUATED (port, call->eval, node, &lists[2])
        if (port->entry.name != NULL)
            *next++ = (uint8_t)((const dg__port_settings *)port->settings)->attribute_domain;
    (void)dg__value_assign(outputs[0], dg__zone_entry(call, GEOMETRY));
    for (uint32_t i = 0; i < DG__SHAPE_COMPONENTS; i++) {
        DG__TRY(dg__domain_of(call, dg__zone_entry(call, GEOMETRY)->as.shape.components[order[i]],
                              *(const uint32_t *)settings, &l.domains[i]));
        DG__TRY(dg__field_values(call, l.domains[i], dg__zone_entry(call, SELECTION), &l.selected[i]));
        for (uint32_t k = 0; k < l.domains[i].count; k++)
            passes += l.selected[i][k];
    }
    l.passes = (uint32_t)passes;
    return dg__zone_run(call, passes, run_passes, &l);
}

static const dg_property_info properties[] = {{.name = "domain", .type = DG_ENUM, .options = dg__domain_names}, {0}};

const dg__node_spec dg__for_each_nodes[] = {
    {.info.name = "GeometryNodeForeachGeometryElementInput",
     .sockets = DG__SOCKETS(DG__IN("Geometry", GEOMETRY), DG__SELECTION_IN,
                            DG__ITEM_SOCKETS(0, OF_ITEM, DG_SOCKET_FIELD | DG__SOCKET_STORED), DG__OUT("Zone", ZONE),
                            DG__OUT("Index", INT), DG__OUT("Element", GEOMETRY),
                            DG__ITEM_SOCKETS(0, OF_ITEM, DG_SOCKET_OUTPUT)),
     .items = &lists[0],
     .item_lists = 1,
     .trees = DG__GEOMETRY_GROUP},
    {.info = {.name = "GeometryNodeForeachGeometryElementOutput", DG__NODE_SETTINGS(int32_t, properties, 0)},
     .sockets = DG__SOCKETS(DG__IN("Zone", ZONE), DG__ITEM_SOCKETS(0, OF_ITEM, DG__SOCKET_STORED),
                            DG__ITEM_SOCKETS(1, OF_ITEM, DG_SOCKET_FIELD), DG__OUT("Geometry", GEOMETRY),
                            DG__ITEM_SOCKETS(0, OF_ITEM, DG_SOCKET_OUTPUT | DG__SOCKET_CAPTURED),
                            DG__ITEM_SOCKETS(1, OF_ITEM, DG_SOCKET_OUTPUT | DG__SOCKET_CAPTURED)),
     .kernel = for_each,
     .items = &lists[1],
     .zone_input = &dg__for_each_nodes[0],
     .item_lists = 2,
     .trees = DG__GEOMETRY_GROUP},
    {.info.name = NULL},
};
