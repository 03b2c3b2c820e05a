/* The workloads of geometry nodes. bench/beside_blender.py builds the same scenes. */
#include "workload.h"

#include "base/common.h"

#include <math.h>

/* A node group in the making. After a failure, which it keeps, the calls below do nothing. */
typedef struct tree {
    dg_scene *scene;
    dg_item group, input, output;
    dg_status status;
} tree;

#define STEP(t, call) ((t)->status = (t)->status == DG_OK ? (call) : (t)->status)

/* `key` is NULL, or a property to set to `option`. */
static dg_item add(tree *t, const char *type, const char *key, const char *option)
{
    dg_item node = {0};
    STEP(t, dg_tree_add_node(t->scene, t->group, type, NULL, &node));
    if (key != NULL)
        STEP(t, dg_item_set_text(t->scene, node, key, option));
    return node;
}

static void join(tree *t, dg_item from, const char *output, dg_item to, const char *input)
{
    STEP(t, dg_tree_link(t->scene, from, output, to, input));
}

static void set(tree *t, dg_item node, const char *input, float value)
{
    STEP(t, dg_tree_set_input(t->scene, node, input, &value, 1));
}

static void set_vector(tree *t, dg_item node, const char *input, dg_vec3 value)
{
    STEP(t, dg_tree_set_input(t->scene, node, input, (const float[]){value.x, value.y, value.z}, 3));
}

static dg_item input_of(tree *t, dg_item node, const char *input)
{
    dg_item socket = {0};
    STEP(t, dg_item_find(t->scene, node, "inputs", input, &socket));
    return socket;
}

static void add_port(tree *t, dg_item owner, const char *list, const char *type, const char *name)
{
    dg_item port;
    STEP(t, dg_item_add(t->scene, owner, list, type, name, &port));
}

static tree begin_tree(bench *self)
{
    tree t = {.scene = self->scene};
    STEP(&t, dg_item_add(t.scene, (dg_item){0}, "node_groups", "GeometryNodeTree", NULL, &t.group));
    add_port(&t, t.group, "inputs", "NodeSocketGeometry", "Geometry");
    add_port(&t, t.group, "outputs", "NodeSocketGeometry", "Geometry");
    t.input = add(&t, "NodeGroupInput", NULL, NULL);
    t.output = add(&t, "NodeGroupOutput", NULL, NULL);
    return t;
}

static dg_item run_on(tree *t, dg_object object)
{
    dg_item modifier = {0};
    STEP(t, dg_item_add(t->scene, dg_object_item(object), "modifiers", "NODES", NULL, &modifier));
    STEP(t, dg_item_set_reference(t->scene, modifier, "node_group", t->group));
    return modifier;
}

static dg_status run_on_grid(tree *t, uint32_t side)
{
    dg_mesh mesh;
    dg_object grid = {0};
    STEP(t, make_grid(t->scene, side, side, (dg_vec3){0, 0, 0}, &mesh, &grid));
    (void)run_on(t, grid);
    return t->status;
}

/* The sine of the seconds plus another node's output. */
static dg_item add_wave(tree *t, dg_item phase, const char *output)
{
    dg_item sum = add(t, "ShaderNodeMath", NULL, NULL), sine = add(t, "ShaderNodeMath", "operation", "SINE");
    join(t, add(t, "GeometryNodeInputSceneTime", NULL, NULL), "Seconds", sum, "Value");
    join(t, phase, output, sum, "Value_001");
    join(t, sum, "Value", sine, "Value");
    return sine;
}

static dg_status build_noise(bench *self)
{
    tree t = begin_tree(self);
    dg_item drift = add(&t, "ShaderNodeVectorMath", NULL, NULL), noise = add(&t, "ShaderNodeTexNoise", NULL, NULL);
    dg_item lift = add(&t, "ShaderNodeCombineXYZ", NULL, NULL), move = add(&t, "GeometryNodeSetPosition", NULL, NULL);
    self->lasting_frames = 1;
    join(&t, add(&t, "GeometryNodeInputPosition", NULL, NULL), "Position", drift, "Vector");
    join(&t, add(&t, "GeometryNodeInputSceneTime", NULL, NULL), "Seconds", drift, "Vector_001");
    join(&t, drift, "Vector", noise, "Vector");
    join(&t, noise, "Factor", lift, "Z");
    join(&t, lift, "Vector", move, "Offset");
    join(&t, t.input, "Geometry", move, "Geometry");
    join(&t, move, "Geometry", t.output, "Geometry");
    return run_on_grid(&t, (uint32_t)sqrt(self->size));
}

/* The grid has an area of 1. */
static dg_status build_scatter(bench *self)
{
    tree t = begin_tree(self);
    dg_item points = add(&t, "GeometryNodeDistributePointsOnFaces", NULL, NULL);
    dg_item place = add(&t, "GeometryNodeInstanceOnPoints", NULL, NULL);
    dg_item phase = add(&t, "FunctionNodeRandomValue", NULL, NULL);
    self->lasting_frames = 1;
    set(&t, points, "Density", (float)self->size);
    set(&t, phase, "Max", 6);
    join(&t, t.input, "Geometry", points, "Mesh");
    join(&t, points, "Points", place, "Points");
    join(&t, points, "Rotation", place, "Rotation");
    join(&t, add(&t, "GeometryNodeMeshCube", NULL, NULL), "Mesh", place, "Instance");
    join(&t, add_wave(&t, phase, "Value"), "Value", place, "Scale");
    join(&t, place, "Instances", t.output, "Geometry");
    return run_on_grid(&t, 101);
}

static dg_item add_velocity(tree *t, const char *type)
{
    dg_item node = add(t, type, "data_type", "FLOAT_VECTOR");
    dg_item name = input_of(t, node, "Name");
    STEP(t, dg_item_set_text(t->scene, name, "", "velocity"));
    return node;
}

/* Each point hangs on a spring from the origin. */
static dg_status build_simulation(bench *self)
{
    tree t = begin_tree(self);
    dg_item points = add(&t, "GeometryNodePoints", NULL, NULL), count = input_of(&t, points, "Count");
    dg_item start = add(&t, "GeometryNodeSimulationInput", NULL, NULL);
    dg_item end = add(&t, "GeometryNodeSimulationOutput", NULL, NULL);
    dg_item pull = add(&t, "ShaderNodeVectorMath", "operation", "SCALE");
    dg_item slowed = add(&t, "ShaderNodeVectorMath", "operation", "SUBTRACT");
    dg_item way = add(&t, "ShaderNodeVectorMath", "operation", "SCALE");
    dg_item store = add_velocity(&t, "GeometryNodeStoreNamedAttribute");
    dg_item velocity = add_velocity(&t, "GeometryNodeInputNamedAttribute");
    dg_item move = add(&t, "GeometryNodeSetPosition", NULL, NULL);
    add_port(&t, start, "state_items", "NodeSocketGeometry", "Geometry");
    add_port(&t, end, "state_items", "NodeSocketGeometry", "Geometry");
    STEP(&t, dg_item_set_int(t.scene, count, "", (int32_t)self->size));
    join(&t, add(&t, "FunctionNodeRandomValue", "data_type", "FLOAT_VECTOR"), "Value", points, "Position");
    join(&t, points, "Points", start, "Geometry");
    join(&t, start, "Zone", end, "Zone");
    join(&t, add(&t, "GeometryNodeInputPosition", NULL, NULL), "Position", pull, "Vector");
    join(&t, start, "Delta Time", pull, "Scale");
    join(&t, velocity, "Attribute", slowed, "Vector");
    join(&t, pull, "Vector", slowed, "Vector_001");
    join(&t, slowed, "Vector", store, "Value");
    join(&t, velocity, "Attribute", way, "Vector");
    join(&t, start, "Delta Time", way, "Scale");
    join(&t, way, "Vector", move, "Offset");
    join(&t, start, "Geometry", store, "Geometry");
    join(&t, store, "Geometry", move, "Geometry");
    join(&t, move, "Geometry", end, "Geometry");
    join(&t, end, "Geometry", t.output, "Geometry");
    dg_mesh mesh;
    dg_object grid = {0};
    STEP(&t, make_grid(t.scene, 2, 2, (dg_vec3){0, 0, 0}, &mesh, &grid));
    dg_item modifier = run_on(&t, grid);
    STEP(&t, dg_item_set_int(t.scene, modifier, "simulation_cache_frames", 0)); /* as Blender has it */
    return t.status;
}

/* Cubes that sway, each with a phase of its own. */
static dg_status build_trees(bench *self)
{
    tree t = begin_tree(self);
    dg_mesh cube = {0};
    dg_item lean = add(&t, "ShaderNodeVectorMath", "operation", "SCALE");
    dg_item move = add(&t, "GeometryNodeSetPosition", NULL, NULL), turn = add(&t, "GeometryNodeTransform", NULL, NULL);
    add_port(&t, t.group, "inputs", "NodeSocketFloat", "Phase");
    dg_item wave = add_wave(&t, t.input, "Phase");
    self->lasting_frames = 1;
    set_vector(&t, turn, "Rotation", (dg_vec3){0.1F, 0.2F, 0.3F});
    join(&t, add(&t, "GeometryNodeInputPosition", NULL, NULL), "Position", lean, "Vector");
    join(&t, wave, "Value", lean, "Scale");
    join(&t, lean, "Vector", move, "Offset");
    join(&t, t.input, "Geometry", move, "Geometry");
    join(&t, move, "Geometry", turn, "Geometry");
    join(&t, wave, "Value", turn, "Translation");
    join(&t, turn, "Geometry", t.output, "Geometry");
    STEP(&t, make_cube(t.scene, NULL, &cube));
    for (uint32_t i = 0; i < self->size; i++) {
        dg_object object = {0};
        STEP(&t, dg_object_create(t.scene, NULL, &object));
        STEP(&t, dg_object_set_mesh(t.scene, object, cube));
        set(&t, run_on(&t, object), "Phase", (float)i);
    }
    return t.status;
}

#define WORKLOAD(label, size, ...)                                                                                     \
    const workload label##_workload = {.name = #label,                                                                 \
                                       .default_size = (size),                                                         \
                                       .smallest_size = 4,                                                             \
                                       .has_no_passenger = true,                                                       \
                                       .build = build_##label,                                                         \
                                       .edit = next_frame,                                                             \
                                       .checksum = __VA_ARGS__}

WORKLOAD(noise, 250000, vertex_checksum);
WORKLOAD(scatter, 100000, instance_checksum);
WORKLOAD(simulation, 100000, point_checksum, .is_simulated = true);
WORKLOAD(trees, 1000, vertex_checksum);
