/* Finds the objects between an owner and its joints, and what each depends on. */
#include "eval/object.h"
#include "pose/skeleton_layout.h"

/* An object on the way up from the owner or from a joint. Links count from 1. */
typedef struct visit {
    uint32_t object, parent;
    uint32_t junction; /* where its way up meets the owner's, or 0 if only the world is above both */
    uint32_t step;     /* among the joints' steps, once it has one */
    uint32_t depth;
    uint32_t first_at_depth, next; /* the steps of one depth, as a list: that of depth n starts in visit n */
    bool is_needed;
} visit;

typedef struct search {
    dg__eval *eval;
    visit *visits; /* a buffer: each after its parent, and first the owner's way from the top down */
    uint32_t count, owner, ancestor;
} search;

/* 0 if it has not been visited. The marks are left over from other work, so each is checked. */
static uint32_t visit_of(const search *s, uint32_t object)
{
    uint32_t mark = s->eval->graph->marks[s->eval->object_nodes[object]];
    return object != 0 && mark - 1 < s->count && s->visits[mark - 1].object == object ? mark : 0;
}

/* Visits the object, and those of its ancestors that are new. */
static dg_status visit_upward(search *s, uint32_t object)
{
    uint32_t length = 0, above = object;
    for (; above != 0 && visit_of(s, above) == 0; above = dg__parent_of(s->eval, above))
        length++;
    DG__TRY(DG__BUFFER_RESERVE(s->eval->heap, s->visits, s->count + length));
    uint32_t top = visit_of(s, above), junction = top != 0 ? s->visits[top - 1].junction : 0;
    for (uint32_t place = s->count + length; place > s->count; place--, object = dg__parent_of(s->eval, object)) {
        s->visits[place - 1] = (visit){.object = object,
                                       .parent = place == s->count + 1 ? top : place - 1,
                                       .junction = s->owner == 0 ? place : junction};
        s->eval->graph->marks[s->eval->object_nodes[object]] = place;
    }
    s->count += length;
    return DG_OK;
}

static uint32_t source_of(const dg__eval *eval, uint32_t object)
{
    const dg__evaluated *evaluated = dg__evaluated_of_object(eval, object);
    if (evaluated == NULL)
        return DG__STEP_LOCAL;
    if (!dg__object_hangs_plainly(eval, evaluated) || dg__has_stack(eval, evaluated, DG__CONSTRAINT_STACK))
        return DG__STEP_WORLD;
    return evaluated->channels != NULL && !evaluated->is_solved ? DG__STEP_ANIMATED : DG__STEP_LOCAL;
}

/* Marks the steps that lead to the joints, and gives their number. */
static uint32_t mark_needed(search *s, const dg__model_joint *joints, uint32_t count)
{
    uint32_t needed = 0;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t at = visit_of(s, joints[i].object);
             at != s->ancestor && at != 0 && !s->visits[at - 1].is_needed;) {
            visit *each = &s->visits[at - 1];
            each->is_needed = true;
            needed++;
            at = source_of(s->eval, each->object) == DG__STEP_WORLD ? 0 : each->parent;
        }
    }
    return needed;
}

/* The first visit of the owner's steps, which end with the owner. */
static uint32_t first_of_owner(const search *s)
{
    for (uint32_t at = s->owner; at > s->ancestor; at--)
        if (source_of(s->eval, s->visits[at - 1].object) == DG__STEP_WORLD)
            return at;
    return s->ancestor + 1;
}

static void add_step(const search *s, dg__model_space *space, dg__skeleton_layout *layout, uint32_t step,
                     uint32_t object, uint32_t parent, uint32_t top)
{
    uint32_t source = source_of(s->eval, object);
    space->objects[step] = object;
    dg__layout_sources(layout)[step] = source;
    dg__layout_parents(layout)[step] = source == DG__STEP_WORLD ? top : parent;
    layout->unusual_count += source != DG__STEP_LOCAL;
}

static void lay_out(search *s, const dg__model_joint *joints, dg__model_space *space, dg__skeleton_layout *layout)
{
    uint32_t step = 1, top = layout->owner_end;
    space->objects[0] = space->objects[top] = s->ancestor != 0 ? s->visits[s->ancestor - 1].object : 0;
    for (uint32_t at = first_of_owner(s); at <= s->owner; at++, step++)
        add_step(s, space, layout, step, s->visits[at - 1].object, step - 1, 0);
    /* Level by level, so that a step seldom waits for the one just before it. */
    for (visit *each = s->visits; each < s->visits + s->count; each++)
        each->depth = each->parent != 0 ? s->visits[each->parent - 1].depth + 1 : 0;
    for (uint32_t at = s->count; at > 0; at--) {
        visit *each = &s->visits[at - 1];
        if (each->is_needed) {
            each->next = s->visits[each->depth].first_at_depth;
            s->visits[each->depth].first_at_depth = at;
        }
    }
    for (uint32_t depth = 0; depth < s->count; depth++) {
        for (uint32_t at = s->visits[depth].first_at_depth; at != 0; at = s->visits[at - 1].next) {
            visit *each = &s->visits[at - 1];
            each->step = ++step;
            add_step(s, space, layout, step, each->object,
                     each->parent == s->ancestor ? top : s->visits[each->parent - 1].step, top);
        }
    }
    for (uint32_t i = 0; i < layout->joint_count; i++) {
        uint32_t at = visit_of(s, joints[i].object);
        dg__layout_joint_steps(layout)[i] = at == 0 ? 0 : at == s->ancestor ? top : s->visits[at - 1].step;
        dg__layout_inverse_binds(layout)[i] = at != 0 ? *joints[i].inverse_bind : dg__identity;
    }
}

static void finish_space(void *data)
{
    dg__buffer_release(((dg__model_space *)data)->layout);
}

static dg_status make_space(search *s, const dg__model_joint *joints, uint32_t count, const dg__model_space **result)
{
    dg__heap *heap = s->eval->heap;
    uint32_t owner_end = 2 + s->owner - first_of_owner(s), steps = owner_end + 1 + mark_needed(s, joints, count);
    dg__model_space *space = dg__buffer_new_record(heap, sizeof *space + steps * sizeof *space->objects, finish_space);
    size_t bytes = sizeof *space->layout + count * sizeof(dg_matrix) + (count + 2 * (size_t)steps) * sizeof(uint32_t);
    dg__skeleton_layout *layout = space != NULL ? dg__interned_new(heap, bytes, NULL) : NULL;
    if (layout != NULL) {
        layout->joint_count = count;
        layout->step_count = steps;
        layout->owner_end = owner_end;
        lay_out(s, joints, space, layout);
        space->layout = dg__intern(heap, &s->eval->interned, layout);
    }
    bool is_made = space != NULL && space->layout != NULL;
    if (is_made)
        dg__buffer_assign(result, space);
    dg__buffer_release(space);
    return is_made ? DG_OK : DG_ENOMEM;
}

static dg_status find_ancestor(search *s, uint32_t owner, const dg__model_joint *joints, uint32_t count)
{
    s->eval->graph->pulls_current = false;
    DG__TRY(visit_upward(s, owner));
    s->ancestor = s->owner = s->count;
    for (uint32_t i = 0; i < count; i++) {
        if (joints[i].object == 0)
            continue;
        DG__TRY(visit_upward(s, joints[i].object));
        s->ancestor = DG__MIN(s->ancestor, s->visits[visit_of(s, joints[i].object) - 1].junction);
    }
    return DG_OK;
}

static void declare_steps(dg_reads *reads, const dg__model_space *space)
{
    const dg__eval *eval = reads->eval;
    const dg__skeleton_layout *layout = space->layout;
    for (uint32_t step = 1; step < layout->step_count; step++) {
        uint32_t object = space->objects[step];
        const dg__evaluated *evaluated = dg__evaluated_of_object(eval, object);
        if (step == layout->owner_end)
            continue;
        if (dg__layout_sources(layout)[step] == DG__STEP_WORLD) {
            /* The owner's own matrix never rests on its geometry, and the ancestor's comes before the owner's. */
            (step < layout->owner_end ? dg__reads_firm : dg__reads_node)(reads, eval->object_nodes[object]);
            dg__reads_firm(reads, eval->object_nodes[space->objects[0]]);
            continue;
        }
        dg__reads_check(reads, dg__watch_object(reads->eval, reads->evaluated, object, reads->node));
        if (evaluated != NULL)
            dg__reads_channels(reads, evaluated);
    }
}

void dg__model_space_bind(dg_reads *reads, uint32_t owner, const dg__model_joint *joints, uint32_t count,
                          const dg__model_space **space)
{
    search s = {.eval = reads->eval};
    dg_status status = find_ancestor(&s, owner, joints, count);
    if (status == DG_OK)
        status = make_space(&s, joints, count, space);
    /* A new parent for any of these, needed or not, can give another ancestor. */
    uint32_t first = status == DG_OK ? first_of_owner(&s) : 0;
    for (uint32_t at = DG__MAX(s.ancestor, 1U); status == DG_OK && at <= s.count; at++) {
        const visit *each = &s.visits[at - 1];
        bool is_step = each->is_needed || (at >= first && at <= s.owner);
        if (!is_step || source_of(s.eval, each->object) == DG__STEP_WORLD)
            status = dg__watch_object(s.eval, reads->evaluated, each->object, 0);
    }
    dg__buffer_release(s.visits);
    dg__reads_check(reads, status);
    if (status == DG_OK)
        declare_steps(reads, *space);
}
