/*
 * The order in which objects are shown and removed. A hidden object runs nothing, so evaluation is paid for when it is
 * shown. Each is shown after all that it reads, so that showing it runs little else, and so that an instancer never
 * lacks an instance. Objects that read each other are shown together: they are the strongly connected components, found
 * by an iterative form of Tarjan's algorithm.
 */
#include "io/streaming/import_planner.h"

#include <depsgraph/snapshot.h>

#include <stdlib.h>

enum { INSTANCES_A_UNIT = 4 };

/* The state of Tarjan's search for one top item: an item in one of the scene's own lists. */
typedef struct vertex {
    size_t first_need, need_count; /* those not yet followed */
    uint32_t entered, lowest;      /* counted from 1 */
    uint32_t caller, below;        /* the next on the path, and on the stack of open components */
    bool is_open;
} vertex;

typedef struct search {
    dg__planner *planner;
    vertex *vertices;
    uint32_t *used;
    uint32_t clock, stack;
} search;

static bool instances_on_elements(dg_scene *scene, dg_item item)
{
    const char *type;
    return dg__io_is_object(item) && dg_item_get_text(scene, item, "instance_type", &type) == DG_OK &&
           (strcmp(type, "VERTS") == 0 || strcmp(type, "FACES") == 0);
}

static dg_status need_children(dg__planner *self, uint32_t user, uint32_t parent)
{
    for (dg_object child = {0};;) {
        DG__TRY(dg_object_next_child(self->scene, dg_item_object(self->originals.at[parent].item), child, &child));
        if (child.index == 0)
            return DG_OK;
        DG__TRY(DG__VECTOR_RESERVE(self->needs, self->needs.count + 1));
        self->needs.at[self->needs.count++] = (dg__need){user, dg__planner_number(self, dg_object_item(child))};
    }
}

/* An instancer on vertices or faces reads all the objects below it, though it has no reference to them. */
static dg_status need_descendants(dg__planner *self, uint32_t instancer)
{
    size_t next = self->needs.count;
    DG__TRY(need_children(self, instancer, instancer));
    for (; next < self->needs.count; next++)
        if (!instances_on_elements(self->scene, self->originals.at[self->needs.at[next].used].item))
            DG__TRY(need_children(self, instancer, self->needs.at[next].used));
    return DG_OK;
}

static bool generates(dg_scene *scene, dg_item object)
{
    dg_item collection;
    return dg__io_count(scene, object, "modifiers") != 0 || instances_on_elements(scene, object) ||
           (dg_item_get_reference(scene, object, "instance_collection", &collection) == DG_OK && collection.index != 0);
}

static void weigh_results(dg_scene *scene, const dg_snapshot *snapshot, dg__original *original)
{
    dg_object object = dg_item_object(original->item);
    dg_mesh_view view = {.size = sizeof view};
    dg_instance instance = {.size = sizeof instance};
    uint32_t instances = 0;
    if (dg_snapshot_get_mesh(snapshot, object, &view) == DG_OK)
        original->weight +=
            (uint64_t)view.vertex_count * 3 * dg__io_count(scene, original->item, "modifiers") / DG__VALUES_A_UNIT;
    while (dg_snapshot_get_instance(snapshot, object, instances, &instance, &view) == DG_OK)
        instances++;
    original->weight += instances / INSTANCES_A_UNIT;
}

/* Only evaluation can tell how much a modifier or an instancer makes. If it fails, the weights stay as they are. */
static dg_status weigh_generators(dg__planner *self)
{
    dg_reader *reader = NULL;
    const dg_snapshot *snapshot = NULL;
    for (uint32_t number = 1; number < self->top_end; number++) {
        dg__original *original = &self->originals.at[number];
        if (!dg__io_is_object(original->item) || !generates(self->scene, original->item))
            continue;
        if (reader == NULL) {
            DG__TRY(dg_reader_create(self->scene, &reader));
            if (dg_scene_evaluate(self->scene) != DG_OK)
                break;
            snapshot = dg_reader_acquire(reader);
        }
        weigh_results(self->scene, snapshot, original);
    }
    dg_reader_destroy(reader);
    return DG_OK;
}

static bool is_visible(const dg__planner *self, uint32_t number)
{
    const dg__original *original = &self->originals.at[number];
    bool visible = false;
    return dg__io_is_object(original->item) &&
           dg_object_is_visible(self->scene, dg_item_object(original->item), &visible) == DG_OK && visible;
}

static void append_removal(dg__plan *plan, dg__removal removal)
{
    plan->removals[plan->removal_count++] = removal;
    plan->removing_work += removal.work;
}

/* Pops the component of `root` and shows its objects. It also lists their hiding, which plan_removals reverses. */
static dg_status close_component(search *s, uint32_t root)
{
    dg__planner *self = s->planner;
    uint32_t end = s->vertices[root].below, objects = 0;
    uint64_t weight = 0;
    bool is_seen = false, is_first = true;
    for (uint32_t number = s->stack; number != end; number = s->vertices[number].below) {
        weight += self->originals.at[number].weight;
        is_seen |= is_visible(self, number);
    }
    /* A hidden component is evaluated when its first reader is shown, so that reader is charged for it. */
    if (!is_seen)
        self->originals.at[s->vertices[root].caller].weight += weight;
    for (; s->stack != end; s->stack = s->vertices[s->stack].below) {
        const dg__original *original = &self->originals.at[s->stack];
        int32_t is_hidden;
        s->vertices[s->stack].is_open = false;
        if (!dg__io_is_object(original->item))
            continue;
        objects++;
        append_removal(self->plan, (dg__removal){.item = s->stack, .only_hides = true});
        DG__TRY(dg_item_get_ints(self->scene, original->item, "hide_viewport", &is_hidden, 1));
        if (is_hidden)
            continue;
        dg__op op = {.kind = DG__OP_SHOW, .item = s->stack};
        op.work = is_first && is_seen ? (uint32_t)DG__MIN(weight + 1, UINT32_MAX) : 1;
        DG__TRY(dg__planner_emit(self, is_first, op, NULL, 0));
        is_first = false;
    }
    if (objects != 0)
        self->plan->removals[self->plan->removal_count - 1].work = objects;
    self->plan->removing_work += objects;
    return DG_OK;
}

static uint32_t enter(search *s, uint32_t number, uint32_t caller)
{
    vertex *v = &s->vertices[number];
    v->entered = v->lowest = ++s->clock;
    v->caller = caller;
    v->below = s->stack;
    v->is_open = true;
    return s->stack = number;
}

static dg_status search_from(search *s, uint32_t start)
{
    for (uint32_t number = enter(s, start, 0); number != 0;) {
        vertex *v = &s->vertices[number];
        if (v->need_count == 0) {
            if (v->lowest == v->entered)
                DG__TRY(close_component(s, number));
            number = v->caller;
            s->vertices[number].lowest = DG__MIN(s->vertices[number].lowest, v->lowest);
            continue;
        }
        uint32_t used = s->used[v->first_need + --v->need_count];
        if (s->vertices[used].entered == 0)
            number = enter(s, used, number);
        else if (s->vertices[used].is_open)
            v->lowest = DG__MIN(v->lowest, s->vertices[used].entered);
    }
    return DG_OK;
}

static dg_status search_all(search *s)
{
    const dg__planner *self = s->planner;
    const dg__need *needs = self->needs.at;
    for (size_t i = 0; i < self->needs.count; i++)
        s->vertices[needs[i].user].first_need++;
    for (uint32_t number = 1; number < self->top_end; number++)
        s->vertices[number].first_need += s->vertices[number - 1].first_need;
    for (size_t i = 0; i < self->needs.count; i++) {
        s->used[--s->vertices[needs[i].user].first_need] = needs[i].used;
        s->vertices[needs[i].user].need_count++;
    }
    /* Visible objects go first, so that a hidden one's weight is added to a visible one that makes it run. */
    for (uint32_t number = 1; number < self->top_end; number++)
        if (s->vertices[number].entered == 0 && is_visible(self, number))
            DG__TRY(search_from(s, number));
    for (uint32_t number = 1; number < self->top_end; number++)
        if (s->vertices[number].entered == 0)
            DG__TRY(search_from(s, number));
    return DG_OK;
}

static void remove_item(const dg__planner *self, uint32_t number)
{
    const dg__original *original = &self->originals.at[number];
    if (!(original->list->flags & DG_LIST_MANAGED))
        append_removal(self->plan, (dg__removal){.item = number, .work = 1 + original->managed});
}

/* Whether the item is best removed before the objects, because an object or a collection owns it. */
static bool goes_early(const dg__planner *self, uint32_t number)
{
    const dg__original *top = &self->originals.at[self->originals.at[number].top];
    return number >= self->top_end && (dg__io_is_object(top->item) || dg__original_is_in(top, "collections"));
}

/* Users go before what they use and items before their owners, so no removal sets off many others. */
static void plan_removals(const dg__planner *self)
{
    dg__removal *removals = self->plan->removals;
    size_t objects = self->plan->removal_count;
    uint32_t last = (uint32_t)self->originals.count - 1;
    for (size_t i = 0; i < objects / 2; i++) {
        dg__removal early = removals[i];
        removals[i] = removals[objects - 1 - i];
        removals[objects - 1 - i] = early;
    }
    for (uint32_t number = last; number > 0; number--)
        if (goes_early(self, number))
            remove_item(self, number);
    for (size_t i = 0; i < objects; i++)
        remove_item(self, removals[i].item);
    for (uint32_t number = last; number > 0; number--)
        if (!goes_early(self, number) && !dg__io_is_object(self->originals.at[number].item))
            remove_item(self, number);
}

dg_status dg__planner_order(dg__planner *self)
{
    DG__TRY(weigh_generators(self));
    for (uint32_t number = 1; number < self->top_end; number++)
        if (instances_on_elements(self->scene, self->originals.at[number].item))
            DG__TRY(need_descendants(self, number));
    search s = {.planner = self,
                .vertices = calloc(self->top_end, sizeof *s.vertices),
                .used = calloc(self->needs.count + 1, sizeof *s.used)};
    self->plan->removals = calloc(self->originals.count + self->top_end, sizeof *self->plan->removals);
    dg_status status =
        s.vertices != NULL && s.used != NULL && self->plan->removals != NULL ? search_all(&s) : DG_ENOMEM;
    if (status == DG_OK)
        plan_removals(self);
    free(s.vertices);
    free(s.used);
    return status;
}
