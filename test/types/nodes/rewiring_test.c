/* Random edits that stay inside node groups, so that their trees grow deep and their kept results are put to use. */
#include "random/random.h"
#include "scene/scene.h"
#include "types/nodes/tree.h"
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

enum { NODES = 14, STRETCH = 6, LIMIT = 200 };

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

/* One of the options of a built-in menu, or else the name of an item or of an attribute. */
static const char *pick_text(rewirer *r, dg_item socket)
{
    static const char *const names[] = {"A",
                                        "B",
                                        "W",
                                        "UVMap",
                                        "position",
                                        "radius",
                                        "id",
                                        "sharp_edge",
                                        "cyclic",
                                        "curve_type",
                                        "resolution",
                                        "handle_left",
                                        "material_index",
                                        "custom_normal",
                                        "instance_transform",
                                        "*",
                                        "A/B",
                                        ""};
    const dg__entry *entry = dg__entry_of(r->scene, socket.index), *node = dg__entry_of(r->scene, entry->owner);
    const dg__node_spec *spec = dg__node_variant(node->type, node->settings);
    const dg_socket_info *row = spec->sockets + ((const dg__socket_settings *)entry->settings)->row;
    uint32_t count = 0;
    if (spec->menus == NULL || row->type != DG__SOCKET_MENU)
        return names[roll(r, roll(r, 2) ? 2 : LENGTH(names))];
    const char *const *options = dg__menu_of(spec, row);
    while (options[count] != NULL)
        count++;
    return options[roll(r, DG__MAX(count, 1U))];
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
        (void)dg_item_set_floats(r->scene, item, property->name, floats, property->width);
    else if (property->type == DG_INT && roll(r, 20) == 0)
        (void)dg_item_set_int(r->scene, item, property->name, (const int32_t[]){-1, INT32_MIN, INT32_MAX}[roll(r, 3)]);
    else if (property->type == DG_TEXT && dg__class_of(r->scene, item.index) == &dg__socket_class)
        OK(dg_item_set_text(r->scene, item, property->name, pick_text(r, item)));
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

static void play(stage *s, rewirer *r, counter *count, void (*change)(rewirer *), int frames, const char *name)
{
    char context[128];
    for (int frame = 0; frame < frames; frame++) {
        for (uint32_t edits = 1 + roll(r, 6); edits > 0; edits--)
            change(r);
        if (roll(r, 3) == 0) {
            refuse_a_few_allocations(r, count);
            change(r);
        }
        step(s);
        stage fresh = open_stage(NULL, &(dg_scene_options){sizeof(dg_scene_options), 1, NULL, 0, LIMIT});
        clone_scene(s->scene, fresh.scene);
        step(&fresh);
        snprintf(context, sizeof context, "%s, frame %d", name, frame);
        expect_same_results(s, &fresh, context);
        close_stage(&fresh);
    }
    close_stage(s);
    cr_assert_eq(count->bytes, 0, "%s leaked", name);
}

Test(rewired_trees, equal_a_fresh_scene)
{
    uint32_t seed, end;
    char name[32];
    for (seed_range(12, &seed, &end); seed < end; seed++) {
        counter count = {0};
        stage s = open_stage(GEOMETRY_SCENE("", "", ""),
                             &(dg_scene_options){sizeof(dg_scene_options), 1, counting(&count), 0, LIMIT});
        rewirer r = {.scene = s.scene, .state = seed};
        grow_groups(&r, &s);
        snprintf(name, sizeof name, "seed %u", seed);
        play(&s, &r, &count, edit_tree, 30, name);
    }
}

/* clang-format off */
/* Geometry of every sort, and fields and values of every type, for the inputs of one node. */
static const char sources[] = GEOMETRY_SCENE("",
    WITH("Box", "MeshCube", "") WITH("Wire", "MeshLine", ", `inputs`: {`Count`: 3}") WITH("Dots", "MeshToPoints", "")
    WITH("Arc", "CurvePrimitiveBezierSegment", "") WITH("Ring", "CurvePrimitiveCircle", ", `inputs`: {`Resolution`: 4}")
    WITH("Copies", "InstanceOnPoints", "") WITH("All", "JoinGeometry", "") WITH("Where", "InputPosition", "")
    WITH("Index", "InputIndex", "") WITH("Time", "InputSceneTime", "")
    WITH("Other", "ObjectInfo", ", `transform_space`: `RELATIVE`, `inputs`: {`Object`: `S`}") ","
    NODE("Matrix", "FunctionNodeCombineTransform", "") WITH("Shown", "JoinGeometry", ""),
    LINK("In", "Geometry", "Dots", "Mesh") "," LINK("Wire", "Mesh", "Copies", "Points") ","
    LINK("Other", "Geometry", "Copies", "Instance") "," LINK("Where", "Position", "Matrix", "Scale") ","
    PIPE("In", "All") "," LINK("Wire", "Mesh", "All", "Geometry") "," LINK("Dots", "Points", "All", "Geometry") ","
    LINK("Arc", "Curve", "All", "Geometry") "," LINK("Ring", "Curve", "All", "Geometry") ","
    LINK("Copies", "Instances", "All", "Geometry") "," PIPE("Shown", "Out"));
/* clang-format on */

static const char *const source_names[] = {"In",  "Box",   "Wire",  "Dots", "Arc",   "Ring",  "Copies",
                                           "All", "Where", "Index", "Time", "Other", "Matrix"};

/* In this test, the first group's nodes are the sources, and the second has the tested node and its zone's input. */
static void link_source(rewirer *r, dg_item node, const char *input)
{
    const char *output;
    for (int tries = 0; tries < 20; tries++) {
        dg_item from = r->nodes[1][1].index != 0 && roll(r, 2) && node.index == r->nodes[1][0].index
                           ? r->nodes[1][1]
                           : r->nodes[0][roll(r, LENGTH(source_names))];
        (void)pick(r, from, "outputs", &output);
        if (dg_tree_link(r->scene, from, output, node, input) == DG_OK)
            return;
    }
}

#define EACH_SOCKET(socket, info, r, node, side)                                                                       \
    for (dg_item socket = SCENE; dg_item_next((r)->scene, node, side, socket, &(socket)) == DG_OK &&                   \
                                 (socket).index != 0 && dg_item_get_info((r)->scene, socket, &(info)) == DG_OK;)

static void feed(rewirer *r, dg_item node, uint32_t rarity)
{
    dg_item_info info = {.size = sizeof info};
    EACH_SOCKET(socket, info, r, node, "inputs")
    {
        if (strcmp(info.name, "Zone") == 0 || roll(r, rarity) != 0)
            continue;
        if (dg_item_property(r->scene, socket, 1) == NULL || roll(r, 3) == 0) {
            link_source(r, node, info.name);
        } else if (strcmp(info.name, "Selection") != 0) {
            OK(dg_item_set_int(r->scene, socket, "links", 0));
            set_anything(r, socket, dg_item_property(r->scene, socket, 1));
        }
    }
}

/* Joins the node's geometries to a source, and stores each of its other outputs on some domain of that. */
static void show_outputs(rewirer *r)
{
    dg_item_info info = {.size = sizeof info};
    dg_item node = r->nodes[1][0], last, store, end;
    OK(dg_item_find(r->scene, r->groups[0], "nodes", "Shown", &last));
    OK(dg_item_find(r->scene, r->groups[0], "nodes", "Out", &end));
    OK(dg_item_set_int(r->scene, last, "inputs['Geometry'].links", 0));
    link_source(r, last, "Geometry");
    EACH_SOCKET(socket, info, r, node, "outputs")
    (void)dg_tree_link(r->scene, node, info.name, last, "Geometry");
    EACH_SOCKET(socket, info, r, node, "outputs")
    {
        bool is_matrix = strcmp(info.type, "NodeSocketMatrix") == 0;
        OK(dg_tree_add_node(r->scene, r->groups[0], "GeometryNodeStoreNamedAttribute", NULL, &store));
        OK(dg_item_set_text(r->scene, store, "data_type", is_matrix ? "FLOAT4X4" : "FLOAT_VECTOR"));
        OK(dg_item_set_text(r->scene, store, "domain", dg__domain_names[roll(r, 2) * roll(r, DG_DOMAIN_INSTANCE + 1)]));
        OK(dg_item_set_text(r->scene, store, "inputs['Name']", info.name));
        if (dg_tree_link(r->scene, node, info.name, store, "Value") == DG_OK) {
            OK(dg_tree_link(r->scene, last, "Geometry", store, "Geometry"));
            last = store;
        } else {
            OK(dg_item_remove(r->scene, store));
        }
    }
    OK(dg_tree_link(r->scene, last, "Geometry", end, "Geometry"));
}

static void edit_node(rewirer *r)
{
    dg_item node = r->nodes[1][r->nodes[1][1].index != 0 && roll(r, 2)];
    const dg_property_info *property = dg_item_property(r->scene, node, roll(r, 3));
    uint32_t choice = roll(r, 8);
    if (choice < 2 && property != NULL) {
        set_anything(r, node, property);
        feed(r, node, 1);
        show_outputs(r);
    } else if (choice == 2) {
        OK(dg_scene_set_frame(r->scene, roll(r, 4)));
    } else if (choice == 3) {
        OK(dg_item_set_float(r->scene, SCENE,
                             roll(r, 2) ? "objects['S'].location[1]" : "meshes['Quad'].positions[2][2]",
                             (float)roll(r, 3)));
    } else {
        feed(r, node, 3);
    }
}

/* The two nodes of a zone get the same items. */
static bool add_tested_node(rewirer *r, const char *type_name, const dg__node_spec *spec, uint64_t state, dg_item *node)
{
    static const char *const item_types[] = {"NodeSocketGeometry", "NodeSocketVector", "NodeSocketBool",
                                             "NodeSocketMatrix",   "NodeSocketString", "NodeSocketBundle"};
    char name[2] = "A";
    dg_item item;
    if (dg_tree_add_node(r->scene, r->groups[0], type_name, NULL, node) != DG_OK)
        return false;
    for (uint32_t list = 0; list < spec->item_lists; list++)
        for (uint32_t i = 0; i < 3; i++, name[0]++) {
            const char *type = item_types[i < 2 ? i : random_below(&state, LENGTH(item_types))];
            bool is_typed = (spec->items[list].info.flags & DG_LIST_TYPED) != 0;
            (void)dg_item_add(r->scene, *node, spec->items[list].info.name, is_typed ? type : NULL, name, &item);
        }
    return true;
}

static void try_type(const dg__type *type, uint32_t seed)
{
    const dg__node_spec *spec = dg__node_spec_of(type);
    counter count = {0};
    char name[96];
    stage s = open_stage(sources, &(dg_scene_options){sizeof(dg_scene_options), 1, counting(&count), 0, LIMIT});
    rewirer r = {s.scene,
                 (uint64_t)seed << 32 | (uint32_t)dg__hash_string(type->info.name, 0),
                 {item_at(&s, "node_groups['G']")},
                 {{{0, 0}}}};
    for (uint32_t i = 0; i < LENGTH(source_names); i++)
        OK(dg_item_find(s.scene, r.groups[0], "nodes", source_names[i], &r.nodes[0][i]));
    if (!add_tested_node(&r, type->info.name, spec, seed, &r.nodes[1][0])) {
        close_stage(&s);
        return;
    }
    if (spec->zone_input != NULL &&
        add_tested_node(&r, spec->zone_input->info.name, spec->zone_input, seed, &r.nodes[1][1])) {
        OK(dg_tree_link(s.scene, r.nodes[1][1], "Zone", r.nodes[1][0], "Zone"));
        feed(&r, r.nodes[1][1], 1);
    }
    feed(&r, r.nodes[1][0], 1);
    show_outputs(&r);
    snprintf(name, sizeof name, "%s, seed %u", type->info.name, seed);
    play(&s, &r, &count, edit_node, 4, name);
}

Test(rewired_trees, hold_every_type_of_node)
{
    stage registry = open_stage(NULL, NULL);
    uint32_t seed, end, tried = 0;
    for (seed_range(1, &seed, &end); seed < end; seed++)
        for (uint32_t i = 0; i < registry.scene->type_count; i++) {
            const dg__type *type = registry.scene->types[i];
            if (type->class_ == &dg__tree_node_class && dg__node_spec_of(type)->role <= DG__CONSTANT_NODE) {
                try_type(type, seed);
                tried++;
            }
        }
    cr_assert_gt(tried, 150);
    close_stage(&registry);
}
