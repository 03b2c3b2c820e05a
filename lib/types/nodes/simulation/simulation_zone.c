/* Runs its nodes once for each step in time, on the items that the step before gave. */
#include "geometry/directions.h"
#include "types/nodes/flow/zone.h"
#include "types/nodes/simulation/simulation.h"

#include <stdio.h>

/* The input node's outputs, and the output node's inputs. Both have two sockets before the items. */
enum { DELTA_TIME = 1, SKIP = 1, FIRST_ITEM };

#define NO_PLACE UINT32_MAX

static const dg__list lists[] = {DG__PORT_LIST("state_items", "GeometryNodeSimulationInput"),
                                 DG__PORT_LIST("state_items", "GeometryNodeSimulationOutput")};

/* One run of a zone. Its outputs hold the items throughout. */
typedef struct stepper {
    dg_call *call;
    dg__value *const *items;
    uint32_t count;
    uint32_t values; /* that have been stripped */
    char prefix[32]; /* of the attributes that hold its fields */
} stepper;

/* Whether it is anonymous, and holds no field of this zone. Those have other names in a scene that is loaded again. */
static bool is_foreign(const void *user, const dg__attribute *attribute)
{
    const stepper *s = user;
    return dg__is_anonymous_name(attribute->kind.name) &&
           strncmp(attribute->kind.name, s->prefix, strlen(s->prefix)) != 0;
}

static bool is_gone(const dg__eval *eval, dg_material material)
{
    const dg__evaluated *copy = dg__evaluated_at(eval, material.index);
    return material.index != 0 && (copy == NULL || copy->entry.serial != material.serial);
}

static dg_status drop_gone_materials(const stepper *s, dg__shape *shape, uint32_t component)
{
    const dg__context *context = dg__modifier_context(s->call);
    const dg_material *slots = shape->components[component]->materials;
    uint32_t first = 0, count = DG__BUFFER_COUNT(slots);
    dg__mesh *edited;
    while (first < count && !is_gone(s->call->eval, slots[first]))
        first++;
    if (first == count)
        return DG_OK;
    dg_material *kept = dg__buffer_copy(context->heap, slots, dg__buffer_bytes(slots));
    DG__TRY(dg__node_hold(s->call, kept));
    for (; first < count; first++)
        kept[first] = is_gone(s->call->eval, kept[first]) ? (dg_material){0} : kept[first];
    DG__TRY(dg__shape_edit(context, shape, component, &edited));
    dg__buffer_assign(&edited->materials, kept);
    return DG_OK;
}

static dg_status strip_components(void *user, dg__shape *shape)
{
    const stepper *s = user;
    const dg__context *context = dg__modifier_context(s->call);
    DG__TRY(dg__shape_drop_attributes(context, shape, is_foreign, s));
    for (uint32_t i = 0; i < DG__SHAPE_COMPONENTS; i++) {
        dg__mesh *edited;
        if (shape->components[i] == NULL)
            continue;
        DG__TRY(drop_gone_materials(s, shape, i));
        if (dg__directions_are_settled(shape->components[i]))
            continue;
        DG__TRY(dg__shape_edit(context, shape, i, &edited));
        DG__TRY(dg__directions_settle(context, edited));
    }
    return DG_OK;
}

static dg_status leave_as_is(DG__SPARE void *user, DG__SPARE dg__shape *shape)
{
    return DG_OK;
}

/* `item` is the output that the shape is, or NO_PLACE within a bundle. */
static dg_status change_all(const stepper *s, dg__shape *shape, uint32_t item, const dg__shape_change *change)
{
    const dg__context *context = dg__modifier_context(s->call);
    if (item != NO_PLACE)
        return dg__node_change_all(s->call, item, change);
    return dg__shape_change_all(context, shape, &(dg__shape){0}, dg__shape_id(dg__next_version(context)), change);
}

static dg_status strip(stepper *s, dg__value *value, uint32_t item);

static dg_status strip_bundle(stepper *s, dg__value *value)
{
    const dg__bundle *given = value->as.bundle;
    dg__bundle *made = dg__bundle_new(s->call->eval->heap, given->count);
    dg_status status = made != NULL ? DG_OK : DG_ENOMEM;
    for (uint32_t i = 0; status == DG_OK && i < given->count; i++) {
        const dg__value *held = &given->items[i].value;
        made->items[made->count++] =
            (struct dg__bundle_item){dg__buffer_retain(given->items[i].name), dg__default_value(held->type)};
        if (held->field == NULL)
            (void)dg__value_assign(&made->items[i].value, held);
        else
            dg__call_report(s->call, "a state holds no fields in bundles, so '%s' is left empty", given->items[i].name);
        made->depth = given->depth;
        status = strip(s, &made->items[i].value, NO_PLACE);
    }
    dg__buffer_assign(&value->as.bundle, made);
    dg__buffer_release(made);
    return status;
}

/* Leaves only what a saved state would have. A change that is not of attributes alone takes the sources of instances.
 */
static dg_status strip(stepper *s, dg__value *value, uint32_t item)
{
    if (++s->values > DG__MAX_STATE_VALUES)
        return DG_ELIMIT;
    if (value->type == DG__SOCKET_BUNDLE && value->as.bundle != NULL)
        return strip_bundle(s, value);
    if (!dg__can_be_state(value->type)) {
        dg__call_report(s->call, "a state holds no objects, collections, materials or images, so one is left empty");
        *value = dg__default_value(value->type);
    }
    if (value->type != DG_SOCKET_GEOMETRY)
        return DG_OK;
    DG__TRY(change_all(s, &value->as.shape, item, &(dg__shape_change){strip_components, s, true}));
    return value->as.shape.instances == NULL
               ? DG_OK
               : change_all(s, &value->as.shape, item, &(dg__shape_change){leave_as_is, NULL, false});
}

static dg_status strip_items(stepper *s)
{
    s->values = 0;
    for (uint32_t i = 0; i < s->count; i++)
        DG__TRY(strip(s, s->items[i], i));
    return DG_OK;
}

static void clear_item(const stepper *s, uint32_t item)
{
    dg__value_clear(s->items[item]);
    *s->items[item] = dg__default_value(s->items[item]->type);
}

/* Makes an item the field that reads its attribute. The last run's serves again, so that its readers need not run. */
static dg_status read_attribute(const stepper *s, uint32_t item)
{
    const dg__node_run *run = dg__node_run_of(s->call);
    const dg__value *old = &dg__step_output(run->program, run->step, item)->value;
    char name[sizeof s->prefix + 16];
    (void)snprintf(name, sizeof name, "%s%u", s->prefix, item);
    if (old->field == NULL || strcmp(dg__captured_name(old), name) != 0)
        return dg__attribute_field(s->call->eval->heap, name, s->items[item]);
    s->items[item]->field = dg__buffer_retain(old->field);
    return DG_OK;
}

static const dg__value *input_of(const stepper *s, uint32_t item, bool is_initial)
{
    return is_initial ? dg__zone_entry(s->call, item) : dg__node_run_of(s->call)->inputs[FIRST_ITEM + item];
}

/* Whether a component has that domain, even without any element on it. */
static bool has_domain(const dg__shape *shape, uint32_t domain)
{
    return (shape->mesh != NULL && domain <= DG_DOMAIN_CORNER) ||
           (shape->curves != NULL && (domain == DG_DOMAIN_POINT || domain == DG_DOMAIN_CURVE)) ||
           (shape->points != NULL && domain == DG_DOMAIN_POINT) ||
           (shape->instances != NULL && domain == DG_DOMAIN_INSTANCE);
}

static dg_status store_field(const stepper *s, uint32_t item, uint32_t geometry, uint32_t domain, bool is_initial)
{
    DG__TRY(read_attribute(s, item));
    for (uint32_t i = 0; i < DG__SHAPE_COMPONENTS; i++) {
        dg__domain elements;
        DG__TRY(dg__domain_of(s->call, input_of(s, geometry, is_initial)->as.shape.components[i], domain, &elements));
        DG__TRY(dg__store_field(s->call, &s->items[geometry]->as.shape, elements, dg__captured_name(s->items[item]),
                                NULL, input_of(s, item, is_initial)));
    }
    return DG_OK;
}

/* Takes the items from the inputs of one of the two nodes. A field is stored on the last geometry before it, or lost.
 */
static dg_status take_inputs(stepper *s, bool is_initial)
{
    const dg__eval *eval = s->call->eval;
    uint32_t item = 0, geometry = NO_PLACE;
    DG__EACH_EVALUATED (port, eval, dg__evaluated_at(eval, dg__node_run_of(s->call)->step->node), &lists[1]) {
        const dg__value *given = input_of(s, item, is_initial);
        uint32_t domain = (uint32_t)((const dg__port_settings *)port->settings)->attribute_domain;
        clear_item(s, item);
        if (given->field == NULL)
            (void)dg__value_assign(s->items[item], given);
        else if (geometry != NO_PLACE && has_domain(&input_of(s, geometry, is_initial)->as.shape, domain))
            DG__TRY(store_field(s, item, geometry, domain, is_initial));
        geometry = given->type == DG_SOCKET_GEOMETRY ? item : geometry;
        item++;
    }
    return strip_items(s);
}

/* An item that is new, or has another type now, starts empty. */
static dg_status take_state(stepper *s, const dg__bundle *state)
{
    for (uint32_t i = 0; i < DG__MIN(s->count, state->count); i++) {
        const dg__value *kept = &state->items[i].value;
        if (kept->type == s->items[i]->type && kept->output != 0)
            DG__TRY(read_attribute(s, i));
        else if (kept->type == s->items[i]->type)
            (void)dg__value_assign(s->items[i], kept);
    }
    return strip_items(s);
}

static dg_status store_state(const stepper *s, dg__zone_state *state)
{
    dg__bundle *items = dg__bundle_new(s->call->eval->heap, s->count);
    DG__TRY(dg__node_hold(s->call, state->items = items));
    for (; items->count < s->count; items->count++) {
        const dg__value *item = s->items[items->count];
        dg__value *kept = &items->items[items->count].value;
        *kept = dg__default_value(item->type);
        if (item->field == NULL)
            (void)dg__value_assign(kept, item);
        kept->output = item->field != NULL;
    }
    return dg__simulation_store(s->call, state);
}

/* As in Blender, a step is one frame long at most, however far time has jumped. */
static dg_status advance(stepper *s, double frames)
{
    dg_call *call = s->call;
    dg__value seconds = {.as.numbers = {(float)(DG__MIN(frames, 1) / call->eval->fps)}, .type = DG_SOCKET_FLOAT};
    dg__make_finite(seconds.as.numbers, 1);
    dg__zone_begin_pass(call);
    dg__zone_set(call, DELTA_TIME, &seconds);
    for (uint32_t i = 0; i < s->count; i++)
        dg__zone_set(call, FIRST_ITEM + i, s->items[i]);
    DG__TRY(dg__zone_pull(call, SKIP));
    if (((const dg__value *)dg__node_run_of(call)->inputs[SKIP])->as.integer)
        return DG_OK;
    for (uint32_t i = 0; i < s->count; i++)
        DG__TRY(dg__zone_pull(call, FIRST_ITEM + i));
    return take_inputs(s, false);
}

static bool is_in_loop(const dg__program *program, const dg__tree_step *output)
{
    const dg__tree_step *outer = output;
    while (outer->zone != 0 && outer->spec == output->spec)
        outer = &program->steps[program->zones[outer->zone - 1].output];
    return outer->spec != output->spec;
}

static bool can_run(dg_call *call)
{
    if (is_in_loop(dg__node_run_of(call)->program, dg__node_run_of(call)->step))
        dg__call_report(call, "a simulation cannot lie in a repeat or a for-each zone, so it gives nothing");
    else if (dg__zone_of(call)->id.place == NO_PLACE)
        dg__call_report(call, "the modifier's simulation zones are past the limit of %d, so it gives nothing",
                        DG__MAX_SIMULATION_ZONES);
    else
        return true;
    return false;
}

DG__TREE_KERNEL(simulate)
{
    stepper s = {call, (dg__value *const *)outputs, .count = dg__output_count(call)};
    dg__zone_state state = {dg__zone_of(call)->id, call->eval->frame, .is_first = true};
    if (!can_run(call))
        return DG_OK;
    (void)snprintf(s.prefix, sizeof s.prefix, DG__ANONYMOUS_NAME("%u.%u."), state.id.place, state.id.use);
    /* The modifier looks for anonymous attributes to drop only if some have been counted. */
    dg__node_run_of(call)->program->captured = DG__MAX(dg__node_run_of(call)->program->captured, 1U);
    const dg__nodes_settings *range = dg__nodes_settings_of(call->evaluated);
    const dg__zone_state *last =
        state.frame >= range->simulation_frame_start ? dg__simulation_find(call, state.id) : NULL;
    if (state.frame < range->simulation_frame_start || state.frame > range->simulation_frame_end)
        return last != NULL ? take_state(&s, last->items) : take_inputs(&s, true);
    state.is_first = last == NULL || (last->is_first && last->frame == state.frame);
    DG__TRY(state.is_first ? take_inputs(&s, true) : take_state(&s, last->items));
    if (state.is_first || last->frame < state.frame)
        DG__TRY(advance(&s, state.is_first ? 0 : state.frame - last->frame));
    return store_state(&s, &state);
}

static void declare(DG__SPARE void *user, DG__SPARE const void *settings, dg_reads *reads)
{
    dg_reads_time(reads);
}

#define ITEMS_IN DG__ITEM_SOCKETS(0, OF_ITEM, DG_SOCKET_FIELD)
#define ITEMS_OUT DG__ITEM_SOCKETS(0, OF_ITEM, DG_SOCKET_OUTPUT | DG__SOCKET_PASSED)

const dg__node_spec dg__simulation_nodes[] = {
    {.info.name = "GeometryNodeSimulationInput",
     .sockets = DG__SOCKETS(ITEMS_IN, DG__OUT("Zone", ZONE), DG__OUT("Delta Time", FLOAT), ITEMS_OUT),
     .items = &lists[0],
     .item_lists = 1,
     .trees = DG__GEOMETRY_GROUP},
    {.info = {.name = "GeometryNodeSimulationOutput", .declare = declare},
     .sockets = DG__SOCKETS(DG__IN("Zone", ZONE), DG__IN("Skip", BOOL), ITEMS_IN, ITEMS_OUT),
     .kernel = simulate,
     .items = &lists[1],
     .zone_input = &dg__simulation_nodes[0],
     .item_lists = 1,
     .trees = DG__GEOMETRY_GROUP,
     .keeps_state = true},
    {.info.name = NULL},
};

static uint32_t place_in_tree(const dg__eval *eval, const dg__evaluated *output)
{
    uint32_t place = 0;
    DG__EACH_EVALUATED (node, eval, dg__evaluated_owner(eval, output), output->entry.list) {
        if (node == output)
            break;
        place += node->entry.type == output->entry.type;
    }
    return place;
}

void dg__relate_simulations(dg_reads *reads, dg__program *program)
{
    dg__eval *eval = reads->eval;
    uint32_t places[DG__MAX_SIMULATION_ZONES], count = 0;
    for (uint32_t i = 0; i < program->zone_count; i++) {
        dg__zone *zone = &program->zones[i];
        const dg__tree_step *output = &program->steps[zone->output];
        zone->id = (dg__zone_id){NO_PLACE, 0};
        if (!output->spec->keeps_state || count == DG__LENGTH(places))
            continue;
        zone->id.place = place_in_tree(eval, dg__evaluated_at(eval, output->node));
        for (uint32_t k = 0; k < count; k++)
            zone->id.use += places[k] == zone->id.place;
        places[count++] = zone->id.place;
    }
    /* A state may hold a material that nothing else leads the modifier to. */
    if (count != 0)
        dg__reads_check(
            reads, dg__watch_detail(eval, reads->evaluated, dg__evaluated_at(eval, DG__ROOT), DG__TARGET_REPAINTED));
}
