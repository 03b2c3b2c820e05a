"""Builds small scenes with random settings, edits them, and compares: each result is Blender's, or a loss is named.

blender -b --factory-startup -P random_scenes.py -- PROGRAM COUNT [PATTERN [FIRST_SEED]]

Each module of scenes/ has CASES, which maps names to functions that build a scene with a `Dice`. PATTERN picks among
names such as "constraints/FLOOR". With DG_TEST_KEEP set to a folder, failing scenes are saved there.
"""

import fnmatch
import importlib
import math
import os
import sys
from pathlib import Path

import bpy
from mathutils import Vector, kdtree

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent))

import rig_compare  # noqa: E402
from exporter_case import flat  # noqa: E402
import mesh_details  # noqa: E402
from io_scene_depsgraph.scene import write_scene  # noqa: E402
from io_scene_depsgraph.settings import convert  # noqa: E402
from io_scene_depsgraph.state import Export  # noqa: E402
from random_case import Dice, try_setting  # noqa: E402

STEPS = 3
EDITS_IN_A_STEP = 3
END_OF_ID = 2**31 - 1
SURFACES = ("CURVE", "FONT", "SURFACE", "META")


def export():
    bpy.context.view_layer.update()
    state = Export(bpy.context.scene)
    try:
        return state, write_scene(state, bpy.context.view_layer)
    finally:
        state.remove_scratch()


def mesh_result(positions, faces):
    return {"positions": [list(position) for position in positions], "faces": [list(face) for face in faces]}


def blender_results(dice):
    graph = bpy.context.evaluated_depsgraph_get()
    results = {}
    for shown in (each.evaluated_get(graph) for each in bpy.context.view_layer.objects if each.visible_get()):
        result = results[shown.name] = {"matrix": flat(shown.matrix_world[:3])}
        for bone in shown.pose.bones if shown.pose else ():
            result[f"bone {bone.name}"] = flat(bone.matrix[:3])
        if shown.type in ("MESH", *SURFACES):
            mesh = shown.to_mesh()
            if mesh is not None and len(mesh.vertices if shown.type == "MESH" else mesh.polygons) > 0:
                result["mesh"] = mesh_result((each.co for each in mesh.vertices),
                                             (each.vertices for each in mesh.polygons))
                if dice.checks_details:
                    result["details"] = mesh_details.of_blender(shown, shown.data if shown.type == "MESH" else mesh)
            shown.to_mesh_clear()
    for instance in graph.object_instances:
        # Blender lists a curve's faces as an instance of that object.
        depth = sum(step != END_OF_ID for step in instance.persistent_id)
        if instance.is_instance and not (instance.object.original == instance.parent.original and depth == 1
                                         and instance.parent.type in SURFACES):
            results[instance.parent.name].setdefault("instances", []).append(flat(instance.matrix_world[:3]))
    return results


def dumped_results(dump, dice):
    results = {}
    for name, shown in dump["objects"].items():
        result = results[name] = {"matrix": flat(shown["matrix_world"][:3])}
        for bone, pose in shown.get("bones", {}).items():
            result[f"bone {bone}"] = flat(pose["matrix"][:3])
        if shown.get("mesh", {}).get("positions"):
            result["mesh"] = mesh_result(shown["mesh"]["positions"], shown["mesh"]["faces"])
            if dice.checks_details:
                result["details"] = mesh_details.of_dump(shown["mesh"])
        if shown.get("instances"):
            result["instances"] = [flat(instance["matrix_world"][:3]) for instance in shown["instances"]]
    return results


def gap(found, expected):
    if len(found) != len(expected) or not all(map(math.isfinite, found + expected)):
        return math.inf
    return max((abs(a - b) / (1 + abs(b)) for a, b in zip(found, expected)), default=0)


def nearest_gap(found, expected):
    """From each point to the nearest of the other set."""
    tree = kdtree.KDTree(len(expected))
    for index, point in enumerate(expected):
        tree.insert(point, index)
    tree.balance()
    return max((gap(point, expected[tree.find(point)[1]]) for point in found), default=0)


def centres(mesh):
    return [[sum(mesh["positions"][index][axis] for index in face) / len(face) for axis in range(3)]
            for face in mesh["faces"]]


def from_lowest(face):
    start = face.index(min(face))
    return face[start:] + face[:start]


def areas(mesh):
    """The whole area, and the sum of the faces' vector areas, which tells their winding."""
    vectors = [sum((Vector(mesh["positions"][a]).cross(mesh["positions"][b])
                    for a, b in zip(face, face[1:] + face[:1])), Vector()) / 2 for face in mesh["faces"]]
    return [sum(each.length for each in vectors), *sum(vectors, Vector())]


def mesh_gap(found, expected, dice):
    if any(len(found[key]) != len(expected[key]) for key in found):
        return math.inf
    if dice.in_any_triangles:
        points = found["positions"], expected["positions"]
        return max(nearest_gap(*points), nearest_gap(*points[::-1]), gap(areas(found), areas(expected)))
    if dice.in_any_order:
        pairs = [(found["positions"], expected["positions"]), (centres(found), centres(expected))]
        return max(max(nearest_gap(a, b), nearest_gap(b, a)) for a, b in pairs)
    if sorted(map(from_lowest, found["faces"])) != sorted(map(from_lowest, expected["faces"])):
        return math.inf
    return gap(flat(found["positions"]), flat(expected["positions"]))


def instances_gap(found, expected):
    if len(found) != len(expected):
        return math.inf
    return max(min(gap(one, other) for other in others)
               for some, others in ((found, expected), (expected, found)) for one in some)


def differences(found, expected, dice):
    for name in sorted(found.keys() | expected.keys()):
        ours, theirs = found.get(name, {}), expected.get(name, {})
        for key in sorted(ours.keys() | theirs.keys()):
            if key not in ours or key not in theirs:
                yield f"{name}: {key} is {'not in Blender' if key in ours else 'missing'}"
                continue
            if key == "details":
                if tables := list(mesh_details.differences(ours[key], theirs[key], dice)):
                    yield f"{name}: the mesh differs in {', '.join(tables)}"
                continue
            size = (mesh_gap(ours[key], theirs[key], dice) if key == "mesh" else
                    instances_gap(ours[key], theirs[key]) if key == "instances" else gap(ours[key], theirs[key]))
            if not size <= dice.tolerance:
                yield f"{name}: {key} is off by {size:.3g}"


def edit(dice, state):
    """Changes a few settings and the frame in Blender, and gives the step that does the same in the library."""
    known = [setting for setting in dice.settings if setting[0] in state.written]
    keys = [(struct, key) for struct, key, _ in known if not state.written[struct].kind.properties[key].fixed]

    def value(struct, key):
        path, kind = state.written[struct]
        return convert(state, path, key, kind.properties[key], getattr(struct, key))

    before = [value(*setting) for setting in keys]
    for struct, key, make in dice.sample(known, min(EDITS_IN_A_STEP, len(known))):
        if (struct, key) in keys:
            try_setting(struct, key, make())
    frame = dice.number(1, 60)
    bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
    # One of Blender's settings may change others.
    return [{"frame": frame}] + [{"set": f"{state.written[struct].path}.{key}", "to": now}
                                 for (struct, key), old in zip(keys, before) if (now := value(struct, key)) != old]


def run_case(program, build, seed):
    """How many frames were compared, and what differs."""
    bpy.ops.wm.read_homefile(use_empty=True)
    dice = Dice(seed)
    build(dice)
    state, scene = export()
    if state.losses:
        return 0, []
    expected, steps = [blender_results(dice)], []
    if folder := os.environ.get("DG_TEST_KEEP"):
        bpy.ops.wm.save_as_mainfile(filepath=f"{folder}/last.blend", copy=True)
    for _ in range(STEPS):
        step = edit(dice, state)
        if export()[0].losses:
            break
        steps.append(step)
        expected.append(blender_results(dice))
    try:
        dumps = rig_compare.run(program, scene, steps, allows_diagnostics=True,
                                options=["--attributes"] * dice.checks_details)
    except SystemExit as failure:
        return 0, [str(failure)]
    for index, (dump, results) in enumerate(zip(dumps, expected)):
        if found := list(differences(dumped_results(dump, dice), results, dice)):
            return index, [f"{found[0]}, after {steps[:index] or 'no edit'}"]
    return len(dumps), []


def main(program, count, pattern="*", first_seed=0):
    failed = ran = 0
    for module in sorted(Path(__file__).with_name("scenes").glob("*.py")):
        for case, build in importlib.import_module(f"scenes.{module.stem}").CASES.items():
            name, frames, named = f"{module.stem}/{case}", 0, 0
            if not fnmatch.fnmatchcase(name, pattern):
                continue
            for seed in range(int(first_seed), int(first_seed) + int(count)):
                compared, faults = run_case(program, build, f"{name} {seed}")
                frames, named, failed = frames + compared, named + (not compared and not faults), failed + bool(faults)
                for fault in faults:
                    print(f"random: FAIL {name} {seed}: {fault}", flush=True)
                    if folder := os.environ.get("DG_TEST_KEEP"):
                        os.replace(f"{folder}/last.blend", f"{folder}/{module.stem}-{case}-{seed}.blend")
            # A case that always loses something would check nothing.
            failed, ran = failed + (frames == 0), ran + 1
            print(f"random: {name}: {frames} frames match; {named} of {count} scenes name a loss", flush=True)
    if failed or not ran:
        raise SystemExit(f"random: {failed} failed, in {ran} cases")


if __name__ == "__main__":
    main(*sys.argv[sys.argv.index("--") + 1:])
