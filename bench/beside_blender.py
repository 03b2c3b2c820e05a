"""Blender's half of the workloads that beside_blender.sh times: blender -b -P beside_blender.py -- WORKLOAD N

Each builds the scene of its namesake in workloads/, and gives what makes a frame's edits and what sums its results.
"""

import json
import math
import os
import statistics
import sys
import time
from typing import Any, Callable

import bmesh
import bpy
from mathutils import Vector

Edit = Callable[[int], None]
Checksum = Callable[[Any], float]
WARM_UP, MIN_FRAMES = 3, 5


def add_object(data: Any) -> Any:
    made = bpy.data.objects.new(f"Object {len(bpy.data.objects)}", data)
    bpy.context.scene.collection.objects.link(made)
    return made


def next_frame(frame: int) -> None:
    bpy.context.scene.frame_current = 1 + frame % 997


def matrix_checksum(graph: Any) -> float:
    return float(sum(abs(value) for shown in graph.objects for value in shown.matrix_world @ Vector((1, 2, 3))))


def vertex_checksum(graph: Any) -> float:
    return float(sum(abs(value) for shown in graph.objects if shown.type == "MESH"
                     for vertex in shown.data.vertices for value in vertex.co))


def point_checksum(graph: Any) -> float:
    sets = [shown.evaluated_geometry() for shown in graph.objects]
    return float(sum(abs(value) for each in sets for point in each.pointcloud.points for value in point.co))


def instance_checksum(graph: Any) -> float:
    return float(sum(abs(value) for each in graph.object_instances if each.is_instance
                     for value in each.matrix_world @ Vector((1, 2, 3))))


def make_keys_linear() -> None:
    for key in (key for action in bpy.data.actions for layer in action.layers for strip in layer.strips
                for bag in strip.channelbags for curve in bag.fcurves for key in curve.keyframe_points):
        key.interpolation = "LINEAR"


def add_road(index: int) -> Any:
    curve = bpy.data.curves.new("Road", "CURVE")
    curve.dimensions = "3D"
    for frame, curve.eval_time in (0, 0), (1000, 300):
        curve.keyframe_insert("eval_time", frame=frame)
    spline = curve.splines.new("BEZIER")
    spline.use_cyclic_u = True
    spline.bezier_points.add(7)
    for k, point in enumerate(spline.bezier_points):
        sine, cosine, radius = math.sin(k * math.pi / 4), math.cos(k * math.pi / 4), 20 + 3 * math.sin(3 * k + index)
        point.handle_left, point.co, point.handle_right = (
            (radius * cosine - reach * sine, radius * sine + reach * cosine, 2 * math.cos(2 * k + index))
            for reach in (-5, 0, 5))
        point.tilt = 0.2 * math.sin(k + index)
    road = add_object(curve)
    road.location = 50 * (index % 10), 50 * (index // 10), 0
    return road


def make_cube() -> Any:
    cube, shape = bpy.data.meshes.new("Cube"), bmesh.new()
    bmesh.ops.create_cube(shape, size=1)
    shape.to_mesh(cube)
    return cube


def paths(count: int) -> tuple[Edit, Checksum]:
    cube = make_cube()
    roads = [add_road(index) for index in range((count + 99) // 100)]
    make_keys_linear()
    for index in range(count):
        # Setting a constraint's property takes time for each object of the scene, so most cars are copies.
        if index < 100:
            car = add_object(cube)
            car.location = -1 if index % 2 else 1, 0, 0.5
            follow = car.constraints.new("FOLLOW_PATH")
            follow.use_curve_follow, follow.offset = True, index
        else:
            car = bpy.data.objects[f"Object {len(roads) + index % 100}"].copy()
            car.name = f"Car {index}"
            bpy.context.scene.collection.objects.link(car)
        car.constraints[0].target = roads[index // 100]
    return next_frame, matrix_checksum


def add_grid(columns: int, rows: int, x: float = 0, y: float = 0) -> Any:
    mesh = bpy.data.meshes.new("Grid")
    mesh.from_pydata([(0.01 * i + x, 0.01 * j + y, 0) for j in range(rows) for i in range(columns)], [],
                     [(k, k + 1, k + columns + 1, k + columns) for k in range(columns * (rows - 1))
                      if (k + 1) % columns])
    return add_object(mesh)


def add_shaped_grid(count: int, type_: str, shaper: Any) -> Any:
    grid = add_grid(400, count // 400, -2, -1.25)
    grid.modifiers.new(type_, type_).object = shaper
    return grid


def lattice(count: int) -> tuple[Edit, Checksum]:
    cage = add_object(bpy.data.lattices.new("Cage"))
    cage.data.points_u = cage.data.points_v = cage.data.points_w = 4
    cage.rotation_euler, cage.scale = (0.3, 0.2, 0.1), (4.5, 3, 2)
    cage.shape_key_add()
    key = cage.shape_key_add()
    for index, point in enumerate(key.data):
        point.co += Vector([20 * math.sin(3 * index + axis) for axis in range(3)])
    for frame, key.value in (0, 0), (1000, 1):
        key.keyframe_insert("value", frame=frame)
    make_keys_linear()
    add_shaped_grid(count, "LATTICE", cage)
    return next_frame, vertex_checksum


def curve(count: int) -> tuple[Edit, Checksum]:
    rail = add_object(bpy.data.curves.new("Rail", "CURVE"))
    rail.data.dimensions, rail.location.x = "3D", -3
    points = rail.data.splines.new("BEZIER").bezier_points
    points.add(3)
    for k, point in enumerate(points):
        point.handle_left, point.co, point.handle_right = (
            (2 * k + reach, math.sin(2 * k), math.cos(3 * k)) for reach in (-0.7, 0, 0.7))
        point.radius, point.tilt = 1 + 0.1 * k, 0.3 * k
    grid = add_shaped_grid(count, "CURVE", rail)
    for frame, grid.location.x in (0, 0), (1000, 1):
        grid.keyframe_insert("location", index=0, frame=frame)
    make_keys_linear()
    return next_frame, vertex_checksum


class Tree:
    def __init__(self) -> None:
        self.group = bpy.data.node_groups.new("Tree", "GeometryNodeTree")
        for side in "INPUT", "OUTPUT":
            self.group.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
        self.input = self.group.nodes.new("NodeGroupInput")

    def add(self, type_: str, inputs: dict[str | int, Any] | None = None, **settings: str) -> Any:
        """Gives the node's outputs. An input is a value, an output, or outputs of which to take the first."""
        node = self.group.nodes.new(type_)
        for name, option in settings.items():
            setattr(node, name, option)
        return self.feed(node, inputs or {})

    def feed(self, node: Any, inputs: dict[str | int, Any]) -> Any:
        for key, value in inputs.items():
            if isinstance(value, (int, float, str, tuple)):
                node.inputs[key].default_value = value
            else:
                self.group.links.new(value if isinstance(value, bpy.types.NodeSocket) else value[0], node.inputs[key])
        return node.outputs

    def wave(self, phase: Any) -> Any:
        seconds = self.add("GeometryNodeInputSceneTime")
        return self.add("ShaderNodeMath", {0: self.add("ShaderNodeMath", {0: seconds, 1: phase})}, operation="SINE")

    def scaled(self, vector: Any, factor: Any) -> Any:
        return self.add("ShaderNodeVectorMath", {0: vector, "Scale": factor}, operation="SCALE")

    def run_on(self, owner: Any, result: Any) -> Any:
        self.add("NodeGroupOutput", {0: result})
        modifier = owner.modifiers.new("Nodes", "NODES")
        modifier.node_group = self.group
        return modifier


def noise(count: int) -> tuple[Edit, Checksum]:
    tree = Tree()
    drift = tree.add("ShaderNodeVectorMath", {0: tree.add("GeometryNodeInputPosition"),
                                              1: tree.add("GeometryNodeInputSceneTime")})
    lift = tree.add("ShaderNodeCombineXYZ", {"Z": tree.add("ShaderNodeTexNoise", {"Vector": drift})})
    side = math.isqrt(count)
    tree.run_on(add_grid(side, side), tree.add("GeometryNodeSetPosition", {0: tree.input.outputs, "Offset": lift}))
    return next_frame, vertex_checksum


def scatter(count: int) -> tuple[Edit, Checksum]:
    tree = Tree()
    points = tree.add("GeometryNodeDistributePointsOnFaces", {0: tree.input.outputs, "Density": count})
    tree.run_on(add_grid(101, 101), tree.add("GeometryNodeInstanceOnPoints", {
        0: points, "Rotation": points["Rotation"], "Instance": tree.add("GeometryNodeMeshCube"),
        "Scale": tree.wave(tree.add("FunctionNodeRandomValue", {"Max": 6}))}))
    return next_frame, instance_checksum


def simulation(count: int) -> tuple[Edit, Checksum]:
    tree = Tree()
    start, end = (tree.group.nodes.new(f"GeometryNodeSimulation{side}") for side in ("Input", "Output"))
    start.pair_with_output(end)
    state = tree.feed(start, {"Geometry": tree.add("GeometryNodePoints", {
        "Count": count, "Position": tree.add("FunctionNodeRandomValue", data_type="FLOAT_VECTOR")})})
    velocity = tree.add("GeometryNodeInputNamedAttribute", {"Name": "velocity"}, data_type="FLOAT_VECTOR")
    pull = tree.scaled(tree.add("GeometryNodeInputPosition"), state["Delta Time"])
    stored = tree.add("GeometryNodeStoreNamedAttribute", {
        0: state["Geometry"], "Name": "velocity",
        "Value": tree.add("ShaderNodeVectorMath", {0: velocity, 1: pull}, operation="SUBTRACT")},
        data_type="FLOAT_VECTOR")
    moved = tree.add("GeometryNodeSetPosition", {0: stored, "Offset": tree.scaled(velocity, state["Delta Time"])})
    owner = add_grid(2, 2)
    owner.use_simulation_cache = False  # which would only slow Blender down
    bpy.context.scene.frame_end = 1000
    tree.run_on(owner, tree.feed(end, {"Geometry": moved}))
    return next_frame, point_checksum


def trees(count: int) -> tuple[Edit, Checksum]:
    tree = Tree()
    phase = tree.group.interface.new_socket("Phase", socket_type="NodeSocketFloat")
    wave = tree.wave(tree.input.outputs["Phase"])
    moved = tree.add("GeometryNodeSetPosition", {0: tree.input.outputs,
                                                 "Offset": tree.scaled(tree.add("GeometryNodeInputPosition"), wave)})
    first = add_object(make_cube())
    tree.run_on(first, tree.add("GeometryNodeTransform", {0: moved, "Translation": wave, "Rotation": (0.1, 0.2, 0.3)}))
    for index in range(1, count):
        copy = first.copy()
        bpy.context.scene.collection.objects.link(copy)
        getattr(copy.modifiers[0].properties.inputs, phase.identifier).value = index
    return next_frame, vertex_checksum


WORKLOADS = {each.__name__: each for each in (paths, lattice, curve, noise, scatter, simulation, trees)}


def main(name: str, count: int) -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    edit, checksum = WORKLOADS[name](count)

    def timed(frame: int) -> int:
        edit(frame)
        start = time.perf_counter_ns()
        bpy.context.view_layer.update()
        return time.perf_counter_ns() - start

    for frame in range(1, WARM_UP + 1):
        timed(frame)
    total = checksum(bpy.context.evaluated_depsgraph_get())
    updates: list[int] = []
    cpu, deadline = time.process_time_ns(), time.monotonic() + float(os.environ.get("PEER_SECONDS", 2))
    while len(updates) < MIN_FRAMES or time.monotonic() < deadline:
        updates.append(timed(WARM_UP + 1 + len(updates)))
    print(json.dumps({
        "peer": "blender", "workload": name, "objects": count, "update_ns": statistics.median_high(updates),
        "min_ns": min(updates), "cpu_ns": (time.process_time_ns() - cpu) // len(updates), "frames": len(updates),
        "threads": bpy.context.scene.render.threads, "checksum": round(total, 3),
        "version": bpy.app.version_string}), flush=True)


main(sys.argv[-2], int(sys.argv[-1]))
