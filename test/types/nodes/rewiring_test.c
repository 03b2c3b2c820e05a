/* Random edits that stay inside node groups, so that their trees grow deep and their kept results are put to use. */
#include "random/random.h"
#include "types/nodes/trees.h"

#include <stdio.h>

/* From those that start a tree to those that end one. A node's type is from the stretch that goes with its place. */
static const char *const types[] = {"GeometryNodeInputPosition",    "GeometryNodeInputIndex",
                                    "GeometryNodeInputNormal",      "GeometryNodeInputSceneTime",
                                    "GeometryNodeInputPosition",    "GeometryNodeObjectInfo",
                                    "ShaderNodeSeparateXYZ",        "ShaderNodeMath",
                                    "ShaderNodeVectorMath",         "ShaderNodeMix",
                                    "ShaderNodeMapRange",           "ShaderNodeValToRGB",
                                    "FunctionNodeCompare",          "GeometryNodeProximity",
                                    "GeometryNodeMeshGrid",         "GeometryNodeMeshCube",
                                    "GeometryNodeMeshLine",         "GeometryNodeCollectionInfo",
                                    "GeometryNodeSetPosition",      "GeometryNodeBoundBox",
                                    "GeometryNodeSwitch",           "GeometryNodeGroup",
                                    "GeometryNodeInstanceOnPoints", "GeometryNodeDeleteGeometry",
                                    "GeometryNodeTransform",        "GeometryNodeJoinGeometry",
                                    "GeometryNodeRealizeInstances", "GeometryNodeSetPosition"};

enum { NODES = 14, STRETCH = 6 };

/* Links mostly lead from a node to a later one, and the last is the group's output. */
typedef struct rewirer {
    dg_scene *scene;
    uint64_t state;
    dg_item groups[2], nodes[2][NODES];
} rewirer;

static uint32_t roll(rewirer *r, uint32_t bound)
{
    return random_below(&r->state, bound);
}

static dg_item pick(rewirer *r, dg_item owner, const char *list, const char **name)
{
    dg_item picked = SCENE, item = SCENE;
    dg_item_info info = {.size = sizeof info};
    for (uint32_t count = 0; dg_item_next(r->scene, owner, list, item, &item) == DG_OK && item.index != 0;)
        if (roll(r, ++count) == 0)
            picked = item;
    OK(dg_item_get_info(r->scene, picked, &info));
    *name = info.name != NULL ? info.name : "";
    return picked;
}

static void relink(rewirer *r, const dg_item *nodes, uint32_t to)
{
    const char *input, *output;
    for (int tries = 0; tries < 8; tries++) {
        dg_item from = nodes[roll(r, 30) == 0 ? roll(r, NODES) : to - 1 - roll(r, 1 + roll(r, to))];
        (void)pick(r, from, "outputs", &output);
        (void)pick(r, nodes[to], "inputs", &input);
        if (dg_tree_link(r->scene, from, output, nodes[to], input) == DG_OK)
            return;
    }
}

static void set_anything(rewirer *r, dg_item item, const dg_property_info *property)
{
    const char *name;
    float floats[4];
    uint32_t options = 0;
    if (property == NULL)
        return;
    for (int i = 0; i < 4; i++)
        floats[i] = roll(r, 60) == 0 ? 3e38F : 0.25F * (float)roll(r, 12) - 1;
    while (property->options != NULL && property->options[options] != NULL)
        options++;
    if (property->type == DG_FLOAT)
        OK(dg_item_set_floats(r->scene, item, property->name, floats, property->width));
    else if (property->type == DG_INT || property->type == DG_BOOL)
        (void)dg_item_set_int(r->scene, item, property->name, (int32_t)roll(r, property->type == DG_INT ? 5 : 2));
    else if (property->type == DG_ENUM && options != 0)
        OK(dg_item_set_text(r->scene, item, property->name, property->options[roll(r, options)]));
    else if (property->type == DG_REFERENCE && options != 0)
        (void)dg_item_set_reference(r->scene, item, property->name, pick(r, SCENE, property->options[0], &name));
}

static void set_input(rewirer *r, dg_item node)
{
    const char *name;
    dg_item socket = pick(r, node, "inputs", &name);
    if (socket.index != 0)
        set_anything(r, socket, dg_item_property(r->scene, socket, roll(r, 8) != 0));
}

static void replace_node(rewirer *r, uint32_t group, uint32_t place)
{
    dg_item *node = &r->nodes[group][place];
    if (node->index != 0)
        OK(dg_item_remove(r->scene, *node));
    OK(dg_tree_add_node(r->scene, r->groups[group], types[2 * (place - 1) + roll(r, STRETCH)], NULL, node));
    set_anything(r, *node, dg_item_property(r->scene, *node, 0));
    for (int i = 0; i < 4; i++) {
        set_input(r, *node);
        relink(r, r->nodes[group], place);
    }
    /* Without geometry that flows on, little of a tree would reach its output. */
    for (uint32_t from = place; from-- > 0;)
        if (dg_tree_link(r->scene, r->nodes[group][from], "Geometry", *node, "Geometry") == DG_OK)
            break;
}

static void edit_tree(rewirer *r)
{
    uint32_t group = roll(r, 2), place = 1 + roll(r, NODES - 1), choice = roll(r, 20);
    dg_item node = r->nodes[group][place];
    if (choice < 8)
        relink(r, r->nodes[group], choice == 0 ? NODES - 1 : place);
    else if (choice < 15)
        set_input(r, node);
    else if (choice < 17)
        set_anything(r, node, dg_item_property(r->scene, node, roll(r, 2)));
    else if (choice < 18 && place < NODES - 1)
        replace_node(r, group, place);
    else if (choice < 19)
        OK(dg_scene_set_frame(r->scene, roll(r, 4)));
    else
        OK(dg_item_set_float(r->scene, SCENE, roll(r, 2) ? "objects['S'].location[1]" : "objects['O'].scale[0]",
                             (float)roll(r, 3)));
}

/* Gives G a fellow, H, which the object P runs. */
static void grow_groups(rewirer *r, stage *s)
{
    edit(s,
         ADD("node_groups",
             "{`name`: `H`, `type`: `GeometryNodeTree`,"
             "`inputs`: [{`name`: `Geometry`, `type`: `NodeSocketGeometry`}, {`name`: `X`, `type`: `NodeSocketFloat`}],"
             "`outputs`: [{`name`: `Geometry`, `type`: `NodeSocketGeometry`}, {`name`: `Y`, `type`: "
             "`NodeSocketVector`}],"
             "`nodes`: [" NODE("In", "NodeGroupInput", "") "," NODE("Out", "NodeGroupOutput", "") "]}"));
    edit(s, ADD("objects", "{`name`: `P`, `data`: `Triangle`, `modifiers`: [{`type`: `NODES`, `node_group`: `H`},"
                           "{`type`: `NODES`, `node_group`: `G`}]}"));
    for (uint32_t group = 0; group < 2; group++) {
        r->groups[group] = item_at(s, group == 0 ? "node_groups['G']" : "node_groups['H']");
        OK(dg_item_find(s->scene, r->groups[group], "nodes", "In", &r->nodes[group][0]));
        OK(dg_item_find(s->scene, r->groups[group], "nodes", "Out", &r->nodes[group][NODES - 1]));
        for (uint32_t place = 1; place < NODES - 1; place++)
            replace_node(r, group, place);
        relink(r, r->nodes[group], NODES - 1);
        for (uint32_t from = 0; from < NODES - 1; from++)
            (void)dg_tree_link(r->scene, r->nodes[group][from], "Geometry", r->nodes[group][NODES - 1], "Geometry");
    }
}

static void refuse_a_few_allocations(rewirer *r, counter *count)
{
    for (int i = 0; i < 3; i++) {
        OK(dg_scene_trim(r->scene));
        count->refuse_at = count->calls + 1 + roll(r, 30);
        dg_status status = dg_scene_evaluate(r->scene);
        count->refuse_at = 0;
        cr_assert(status == DG_OK || status == DG_ENOMEM);
    }
}

static void play(uint32_t seed)
{
    counter count = {0};
    dg_scene_options options = {sizeof options, 1, counting(&count), 0, 200};
    stage s = open_stage(GEOMETRY_SCENE("", "", ""), &options);
    rewirer r = {.scene = s.scene, .state = seed};
    char context[64];
    grow_groups(&r, &s);
    options.allocator = NULL;
    for (int frame = 0; frame < 30; frame++) {
        for (uint32_t edits = 1 + roll(&r, 6); edits > 0; edits--)
            edit_tree(&r);
        if (roll(&r, 3) == 0) {
            refuse_a_few_allocations(&r, &count);
            edit_tree(&r);
        }
        step(&s);
        stage fresh = open_stage(NULL, &options);
        clone_scene(s.scene, fresh.scene);
        step(&fresh);
        snprintf(context, sizeof context, "seed %u, frame %d", seed, frame);
        expect_same_results(&s, &fresh, context);
        close_stage(&fresh);
    }
    close_stage(&s);
    cr_assert_eq(count.bytes, 0, "seed %u leaked", seed);
}

Test(rewired_trees, equal_a_fresh_scene)
{
    uint32_t seed, end;
    for (seed_range(12, &seed, &end); seed < end; seed++)
        play(seed);
}
