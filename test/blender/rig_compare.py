"""Compares what Blender and the program make of the open file."""

import json
import math
import os
import subprocess
import sys
import tempfile

import bpy

sys.dont_write_bytecode = True
sys.path.insert(0, os.path.join(os.path.dirname(os.path.abspath(__file__)), "..", "..", "lib", "blender"))
from io_scene_depsgraph.output import export_scene  # noqa: E402


def export():
    """The scene as the exporter writes it, and what that could not carry."""
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "scene.json")
        losses = export_scene(bpy.context, path, bakes=False).lost
        with open(path, encoding="utf-8") as file:
            return json.load(file), losses


def run(program, scene, steps=(), allows_diagnostics=False, options=()):
    """The program's dumps: one for the scene, and one for each step."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [os.path.join(folder, name) for name in ("scene.json", "steps.json")]
        for path, content in zip(paths, (scene, list(steps))):
            with open(path, "w", encoding="utf-8") as file:
                json.dump(content, file)
        done = subprocess.run([program, "run", paths[0], "--script", paths[1], "--dump", *options],
                              capture_output=True, text=True, check=False)
    dumps = [json.loads(line) for line in done.stdout.splitlines()]
    if done.returncode != 0 or (done.stderr and not allows_diagnostics) or len(dumps) != len(steps) + 1:
        raise SystemExit(f"FAIL: the program gave {done.returncode} and {len(dumps)} dumps\n{done.stderr}")
    return dumps


def flat(rows):
    return [value for row in rows for value in row]


def blender_results():
    """Lists of numbers, by (object, bone). The bone is "" for the object's matrix, and None for its vertices."""
    graph = bpy.context.evaluated_depsgraph_get()
    results = {}
    for member in (each.evaluated_get(graph) for each in bpy.context.scene.objects):
        results[member.name, ""] = flat(member.matrix_world[:3])
        for bone in member.pose.bones if member.pose else ():
            results[member.name, bone.name] = flat(bone.matrix[:3])
        if member.type == "MESH":
            results[member.name, None] = flat(vertex.co for vertex in member.data.vertices)
    return results


def dumped_results(dump):
    """The same from a dump."""
    results = {}
    for name, member in dump["objects"].items():
        results[name, ""] = flat(member["matrix_world"][:3])
        for bone, pose in member.get("bones", {}).items():
            results[name, bone] = flat(pose["matrix"][:3])
        if "mesh" in member:
            results[name, None] = flat(member["mesh"]["positions"])
    return results


def gap(found, expected):
    """The largest difference."""
    if len(found) != len(expected) or not all(map(math.isfinite, found + expected)):
        return math.inf
    return max(abs(a - b) for a, b in zip(found, expected))
