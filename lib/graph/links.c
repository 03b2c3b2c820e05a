/* Links. Each is stored at both ends with its place at the other, so that removing one takes constant time. */
#include "graph/islands.h"

/* How far a node may come down and leave its dependents where they are. Unbounded, levels would drift up for ever. */
enum { LEVEL_SLACK = 16 };

static uint32_t dependent_capacity(const dg__node *node)
{
    return node->flags & DG__NODE_SPILLED_DEPENDENTS ? node->dependents[0] : DG__INLINE_DEPENDENTS;
}

/* For each dependent, the link's place among that dependent's inputs. */
static uint32_t *backs_of(const dg_graph *graph, uint32_t index)
{
    const dg__node *node = &graph->nodes[index];
    if (dg__node_flags(node) & DG__NODE_SPILLED_DEPENDENTS)
        return dg__node_dependents(node) + node->dependents[0];
    return graph->wiring[index].backs;
}

static dg_status make_room_for_dependent(dg_graph *graph, uint32_t index)
{
    dg__node *node = &graph->nodes[index];
    uint32_t count = node->dependent_count;
    if (DG__LIKELY(count < dependent_capacity(node)))
        return DG_OK;
    uint32_t capacity = DG__MAX(8U, count * 2);
    uint32_t *larger = dg__buffer_new(graph->heap, 2 * (size_t)capacity * sizeof *larger);
    if (larger == NULL)
        return DG_ENOMEM;
    memcpy(larger, dg__node_dependents(node), count * sizeof *larger);
    memcpy(larger + capacity, backs_of(graph, index), count * sizeof *larger);
    if (node->flags & DG__NODE_SPILLED_DEPENDENTS)
        dg__buffer_release(dg__node_dependents(node));
    node->flags |= DG__NODE_SPILLED_DEPENDENTS;
    node->dependents[0] = capacity;
    memcpy(&node->dependents[1], &larger, sizeof larger);
    return DG_OK;
}

static dg_status make_room_for_input(dg_graph *graph, uint32_t index)
{
    dg__wiring *wiring = &graph->wiring[index];
    bool spilled = graph->nodes[index].flags & DG__NODE_SPILLED_INPUTS;
    uint32_t count = wiring->input_count;
    if (DG__LIKELY(count < (spilled ? DG__BUFFER_COUNT(wiring->inputs) : 1)))
        return DG_OK;
    dg__input *larger = dg__buffer_new(graph->heap, 2 * (size_t)count * sizeof *larger);
    if (larger == NULL)
        return DG_ENOMEM;
    memcpy(larger, dg__node_inputs(graph, index), count * sizeof *larger);
    if (spilled)
        dg__buffer_release(wiring->inputs);
    graph->nodes[index].flags |= DG__NODE_SPILLED_INPUTS;
    wiring->inputs = larger;
    return DG_OK;
}

/* Keeps the reader above its new input at once where that is enough, and otherwise leaves it to the next repair. */
static void place_above(dg_graph *graph, uint32_t input, uint32_t reader)
{
    const dg__node *from = &graph->nodes[input];
    dg__node *to = &graph->nodes[reader];
    uint32_t lowest = from->level + 1;
    bool sole = graph->wiring[reader].input_count == 1;
    bool misplaced = to->level < lowest || (sole && to->level > lowest + LEVEL_SLACK);

    if (misplaced || sole)
        to->level = lowest;
    /* A link from below a cycle can widen that cycle without upsetting any level. */
    if ((misplaced && to->dependent_count != 0) || (from->flags & DG__NODE_BELOW_CYCLE)) {
        to->flags |= from->flags & DG__NODE_BELOW_CYCLE;
        dg__node_relevel(graph, reader);
    }
}

dg_status dg__node_link(dg_graph *graph, uint32_t input, uint32_t reader, uint32_t bits)
{
    dg__node *from = &graph->nodes[input];
    if (DG__UNLIKELY(from->level + 1 >= graph->level_capacity))
        DG__TRY(dg__graph_reserve_levels(graph, from->level + 1));
    DG__TRY(make_room_for_dependent(graph, input));
    DG__TRY(make_room_for_input(graph, reader));

    uint32_t out = from->dependent_count++, in = graph->wiring[reader].input_count++;
    bool is_swept = (graph->nodes[reader].flags & DG__NODE_SWEPT) != 0;
    dg__node_dependents(from)[out] = reader | (is_swept ? DG__LINK_SWEPT : 0);
    backs_of(graph, input)[out] = in;
    dg__node_inputs(graph, reader)[in] = (dg__input){input | bits, out};
    graph->link_count++;

    if (graph->nodes[reader].flags & DG__NODE_ASLEEP)
        graph->wiring[input].idle_dependents++;
    if (!is_swept && (from->flags & DG__NODE_SWEPT))
        dg__node_resweep(graph, input);
    dg__node_review_sleep(graph, input);
    dg__node_update_eager(graph, reader);
    place_above(graph, input, reader);
    dg__islands_note_change(graph, reader);
    dg__node_tag(graph, reader);
    return DG_OK;
}

void dg__node_unlink_at(dg_graph *graph, uint32_t reader, uint32_t place)
{
    dg__input *inputs = dg__node_inputs(graph, reader), link = inputs[place];
    uint32_t input = link.node & DG__LINK_NODE;
    dg__node *from = &graph->nodes[input], *to = &graph->nodes[reader];

    uint32_t *dependents = dg__node_dependents(from), *backs = backs_of(graph, input);
    uint32_t last = --from->dependent_count;
    if (link.back != last) {
        dependents[link.back] = dependents[last];
        backs[link.back] = backs[last];
        dg__node_inputs(graph, dependents[last] & DG__LINK_NODE)[backs[last]].back = link.back;
    }
    last = --graph->wiring[reader].input_count;
    if (place != last) {
        inputs[place] = inputs[last];
        backs_of(graph, inputs[place].node & DG__LINK_NODE)[inputs[place].back] = place;
    }
    graph->link_count--;
    dg__islands_note_change(graph, reader);

    if ((link.node & DG__LINK_CUT) || (to->flags & DG__NODE_ASLEEP))
        graph->wiring[input].idle_dependents--;
    if (from->kind == graph->sweeper.kind && !((from->flags | to->flags) & DG__NODE_SWEPT))
        dg__node_resweep(graph, input);
    dg__node_review_sleep(graph, input);
    dg__node_update_eager(graph, reader);
    if ((from->flags & to->flags & DG__NODE_ON_CYCLE) || (last == 0 && to->level > LEVEL_SLACK))
        dg__node_relevel(graph, reader);
    dg__node_tag(graph, reader);
}

void dg__node_clear_inputs(dg_graph *graph, uint32_t node)
{
    while (graph->wiring[node].input_count != 0)
        dg__node_unlink_at(graph, node, graph->wiring[node].input_count - 1);
}

void dg__node_drop_links(dg_graph *graph, uint32_t node)
{
    const dg__node *record = &graph->nodes[node];
    while (record->dependent_count != 0) {
        uint32_t last = record->dependent_count - 1;
        dg__node_unlink_at(graph, dg__node_dependents(record)[last] & DG__LINK_NODE, backs_of(graph, node)[last]);
    }
    dg__node_clear_inputs(graph, node);
}

void dg__link_set_cut(dg_graph *graph, uint32_t reader, uint32_t place, bool cut)
{
    dg__input *link = &dg__node_inputs(graph, reader)[place];
    uint32_t input = link->node & DG__LINK_NODE;
    if (cut == ((link->node & DG__LINK_CUT) != 0))
        return;
    dg__islands_note_change(graph, reader);
    link->node ^= DG__LINK_CUT;
    dg__node_dependents(&graph->nodes[input])[link->back] ^= DG__LINK_CUT;
    if (!(graph->nodes[reader].flags & DG__NODE_ASLEEP))
        graph->wiring[input].idle_dependents += cut ? 1 : UINT32_MAX;
    if (cut)
        graph->nodes[reader].flags |= DG__NODE_HAS_CUT_INPUT;
    dg__node_review_sleep(graph, input);
    dg__node_tag(graph, reader);
}

/* Searches whichever end has fewer links. */
bool dg__node_find_input(const dg_graph *graph, uint32_t input, uint32_t reader, uint32_t *place)
{
    const dg__node *from = &graph->nodes[input];
    uint32_t input_count = graph->wiring[reader].input_count;
    if (input_count <= from->dependent_count) {
        const dg__input *inputs = dg__node_inputs(graph, reader);
        for (*place = 0; *place < input_count; ++*place)
            if ((inputs[*place].node & DG__LINK_NODE) == input)
                return true;
        return false;
    }
    const uint32_t *dependents = dg__node_dependents(from);
    for (uint32_t i = 0; i < from->dependent_count; i++) {
        if ((dependents[i] & DG__LINK_NODE) == reader) {
            *place = backs_of(graph, input)[i];
            return true;
        }
    }
    return false;
}

dg_status dg__node_set_inputs(dg_graph *graph, uint32_t reader, const uint32_t *inputs, uint32_t count)
{
    /* Marks say which links are wanted and still missing, which keeps this linear for a node of many inputs. */
    const uint32_t wanted = 1;
    uint32_t *marks = graph->marks;
    graph->pulls_current = false;
    for (uint32_t i = 0; i < graph->wiring[reader].input_count; i++)
        marks[dg__node_inputs(graph, reader)[i].node & DG__LINK_NODE] = 0;
    for (uint32_t i = 0; i < count; i++)
        marks[inputs[i] & DG__LINK_NODE] = 0;
    for (uint32_t i = 0; i < count; i++)
        marks[inputs[i] & DG__LINK_NODE] |= wanted | (inputs[i] & DG__LINK_FIRM);

    for (uint32_t place = graph->wiring[reader].input_count; place-- > 0;) {
        uint32_t link = dg__node_inputs(graph, reader)[place].node;
        if (marks[link & DG__LINK_NODE] == (wanted | (link & DG__LINK_FIRM)))
            marks[link & DG__LINK_NODE] = 0;
        else
            dg__node_unlink_at(graph, reader, place);
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t input = inputs[i] & DG__LINK_NODE, mark = marks[input];
        marks[input] = 0;
        if (mark != 0)
            DG__TRY(dg__node_link(graph, input, reader, mark & DG__LINK_FIRM));
    }
    return DG_OK;
}

dg_status dg__node_set_input(dg_graph *graph, uint32_t reader, uint32_t input)
{
    const dg__wiring *wiring = &graph->wiring[reader];
    if (wiring->input_count == 1 && dg__node_inputs(graph, reader)->node == (input | DG__LINK_FIRM))
        return DG_OK;
    dg__node_clear_inputs(graph, reader);
    if (input != 0)
        return dg__node_link(graph, input, reader, DG__LINK_FIRM);
    graph->nodes[reader].level = 0;
    return DG_OK;
}

dg_status dg_node_link(dg_graph *graph, dg_node input, dg_node reader)
{
    uint32_t place;
    DG__TRY(dg__check_edit(graph, input));
    DG__TRY(dg__check_edit(graph, reader));
    if (dg__node_find_input(graph, input.index, reader.index, &place))
        return DG_EEXIST;
    return dg__node_link(graph, input.index, reader.index, 0);
}

dg_status dg_node_unlink(dg_graph *graph, dg_node input, dg_node reader)
{
    uint32_t place;
    DG__TRY(dg__check_edit(graph, input));
    DG__TRY(dg__check_edit(graph, reader));
    if (!dg__node_find_input(graph, input.index, reader.index, &place))
        return DG_ENOTFOUND;
    dg__node_unlink_at(graph, reader.index, place);
    return DG_OK;
}

bool dg_node_link_is_cut(const dg_graph *graph, dg_node input, dg_node reader)
{
    return graph != NULL && dg__node_is_live(graph, input) && dg__node_is_live(graph, reader) &&
           dg__link_is_cut(graph, input.index, reader.index);
}
