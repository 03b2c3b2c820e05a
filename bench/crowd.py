"""Blender's half of the crowd that doc/performance.md defines: blender -b RIG.blend -P crowd.py -- RIGS"""

import json
import math
import os
import statistics
import sys
import time
from typing import Any

import bpy

CONTROLS = ("root", "torso", "hips", "chest", "neck", "head",
            "shoulder.L", "shoulder.R", "hand_ik.L", "hand_ik.R", "foot_ik.L", "foot_ik.R")
WARM_UP, MIN_FRAMES = 3, 5


def build(count: int) -> list[Any]:
    rigs = [bpy.data.objects["rig"]]
    for name in CONTROLS:
        rigs[0].pose.bones[name].rotation_mode = "QUATERNION"
    for i in range(1, count):
        rigs.append(rigs[0].copy())
        rigs[i].location = 2 * (i % 10), 2 * (i // 10), 0
        body = bpy.data.objects["body"].copy()
        body.parent = body.modifiers[0].object = rigs[i]
        for made in rigs[i], body:
            bpy.context.scene.collection.objects.link(made)
    bpy.context.view_layer.update()
    return rigs


def sway(controls: list[list[Any]], frame: int) -> None:
    for i, bones in enumerate(controls):
        for k, bone in enumerate(bones):
            phase = 0.1 * (frame % 997) + i + k
            sine, cosine, twice = math.sin(phase), math.cos(phase), math.sin(2 * phase)
            bone.location = 0.08 * sine, 0.08 * cosine, 0.08 * twice
            bone.rotation_quaternion = 1, 0.1 * cosine, 0.1 * twice, 0.1 * sine


def checksum(rigs: list[Any]) -> float:
    graph = bpy.context.view_layer.depsgraph
    return float(sum(abs(value) for rig in rigs for bone in rig.evaluated_get(graph).pose.bones
                     if not any(word in bone.name for word in ("arm", "thigh", "shin")) for value in bone.tail))


def main(count: int) -> None:
    rigs = build(count)
    controls = [[rig.pose.bones[name] for name in CONTROLS] for rig in rigs]
    for frame in range(1, WARM_UP + 1):
        sway(controls, frame)
        bpy.context.view_layer.update()
    total = checksum(rigs)

    edits: list[int] = []
    updates: list[int] = []
    cpu, deadline = time.process_time_ns(), time.monotonic() + float(os.environ.get("PEER_SECONDS", 2))
    while len(edits) < MIN_FRAMES or time.monotonic() < deadline:
        start = time.perf_counter_ns()
        sway(controls, WARM_UP + 1 + len(edits))
        edited = time.perf_counter_ns()
        bpy.context.view_layer.update()
        updates.append(time.perf_counter_ns() - edited)
        edits.append(edited - start)
    cpu = time.process_time_ns() - cpu

    frames = sorted(edit + update for edit, update in zip(edits, updates))
    print(json.dumps({
        "peer": "blender", "workload": "crowd", "objects": count,
        "median_ns": statistics.median_high(frames), "p99_ns": frames[len(frames) * 99 // 100],
        "min_ns": frames[0], "cpu_ns": cpu // len(frames), "frames": len(frames),
        "threads": bpy.context.scene.render.threads, "checksum": round(total, 3),
        "edit_ns": statistics.median_high(edits), "update_ns": statistics.median_high(updates),
        "version": bpy.app.version_string}), flush=True)


main(int(sys.argv[-1]))
