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


def paths(count: int) -> tuple[Edit, Checksum]:
    cube, shape = bpy.data.meshes.new("Cube"), bmesh.new()
    bmesh.ops.create_cube(shape, size=1)
    shape.to_mesh(cube)
    roads = [add_road(index) for index in range((count + 99) // 100)]
    for key in (key for action in bpy.data.actions for layer in action.layers for strip in layer.strips
                for bag in strip.channelbags for curve in bag.fcurves for key in curve.keyframe_points):
        key.interpolation = "LINEAR"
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


WORKLOADS = {"paths": paths}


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
