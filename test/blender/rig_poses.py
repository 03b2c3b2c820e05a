"""Poses Rigify's basic human at random, in Blender and in the program. See rig.sh."""

import os
import random
import sys

import bpy
from mathutils import Euler, Vector

sys.dont_write_bytecode = True
sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))
import rig_compare  # noqa: E402
import rigify_human  # noqa: E402

TOLERANCE = 1e-3
ENDS = [f"{kind}-{end}.{side}" for kind in ("ORG", "DEF") for end in ("hand", "foot") for side in "LR"]


def chain_bones(rig):
    """The bones that IK solves."""
    return {member.name for bone in rig.pose.bones for constraint in bone.constraints if constraint.type == "IK"
            for member in [bone, *bone.parent_recursive][:constraint.chain_count]}


def add_skin(rig):
    """A vertex beside each deforming bone, so that the segments of the bendy ones count."""
    bones = [bone for bone in rig.data.bones if bone.use_deform]
    skin = bpy.data.objects.new("skin", bpy.data.meshes.new("skin"))
    skin.data.from_pydata([bone.matrix_local @ Vector((0.05, bone.length * 0.43, 0.05)) for bone in bones], [], [])
    for index, bone in enumerate(bones):
        skin.vertex_groups.new(name=bone.name).add([index], 1, "REPLACE")
    skin.modifiers.new("Armature", "ARMATURE").object = rig
    bpy.context.scene.collection.objects.link(skin)


def wakes_little(program, scene):
    """Whether moving a hand or a toe runs only a small part of what moving the root does."""
    names = ["root", "hand_ik.L", "toe_ik.R"]
    steps = [[{"set": f"objects['rig'].pose.bones['{name}'].scale", "to": [1.1] * 3}] for name in names]
    root, hand, toe = (dump["evaluated"] for dump in rig_compare.run(program, scene, steps)[1:])
    print(f"rig: nodes run: {root} for the root, {hand} for a hand, {toe} for a toe")
    return 0 < hand < root / 5 and 0 < toe < root / 20


def vary_properties(bone, dice, in_fk):
    for key in [key for key in bone.keys() if isinstance(bone[key], (int, float))]:
        limits = bone.id_properties_ui(key).as_dict()
        if key == "IK_FK":
            bone[key] = float(in_fk)
        elif isinstance(bone[key], int):
            bone[key] = dice.randint(limits["min"], limits["max"])
        else:
            low, high = limits["soft_min"], limits["soft_max"]
            bone[key] = float(dice.choice([low, high, dice.uniform(low, high)]))
        yield f"['{key}']", bone[key]


def vary_transform(bone, dice, in_fk):
    """Moves what an animator can: the channels that are not locked."""
    def values(locks, middle, reach):
        return [middle + (0 if lock else dice.uniform(-reach, reach)) for lock in locks]

    bone.location = values(bone.lock_location, 0, 0.02 if "tweak" in bone.name else 0.08)
    bone.scale = values(bone.lock_scale, 1, 0.1)
    if not in_fk:
        # Under an uneven scale Blender's IK misses its own target by centimetres, and the library's does not.
        bone.scale = [1 if any(bone.lock_scale) else bone.scale.x] * 3
    angles = values(bone.lock_rotation, 0, 0.6)
    bone.rotation_euler = angles
    bone.rotation_quaternion = Euler(angles).to_quaternion()
    for key in ("location", "scale", "rotation_euler", "rotation_quaternion"):
        yield f".{key}", list(getattr(bone, key))


def pose(rig, dice, in_fk):
    """Gives the step that does the same in the program."""
    step = []
    for bone in rig.pose.bones:
        if not bone.name.startswith(("ORG-", "MCH-", "DEF-", "VIS_")):
            for path, value in [*vary_properties(bone, dice, in_fk), *vary_transform(bone, dice, in_fk)]:
                step.append({"set": f"objects['rig'].pose.bones['{bone.name}']{path}", "to": value})
    rig.update_tag()
    return step


def measure(rig, results, name, in_fk):
    """The bone's matrix. In IK a DEF-foot is aimed from the ankle, so its axes would magnify the 2e-4 by which
    Blender's solver stops short: it gives its head and tail instead."""
    matrix = results["rig", name]
    if in_fk or not name.startswith("DEF-foot"):
        return matrix
    return matrix[3::4] + [head + y * rig.data.bones[name].length for head, y in zip(matrix[3::4], matrix[1::4])]


def main(program, count="20"):
    rig = rigify_human.generate()
    add_skin(rig)
    scene, losses = rig_compare.export()
    bones = next(each for each in scene["objects"] if each["name"] == "rig")["pose"]["bones"]
    sizes = (len(scene["armatures"][0]["bones"]), sum(len(bone.get("constraints", ())) for bone in bones),
             len(scene["drivers"]))
    print("rig: %d bones, %d constraints and %d drivers exported" % sizes)
    for loss in losses:
        print("rig: not carried:", loss)
    failed = sizes != (222, 209, 81 + 32)  # drivers: the object's and the armature's
    failed |= not wakes_little(program, scene)

    modes = [True] * int(count) + [False] * int(count)
    steps, expected = [], []
    for seed, in_fk in enumerate(modes):
        steps.append(pose(rig, random.Random(seed), in_fk))
        expected.append(rig_compare.blender_results())
    found = [rig_compare.dumped_results(dump) for dump in rig_compare.run(program, scene, steps)[1:]]

    outside = sorted({bone.name for bone in rig.pose.bones} - chain_bones(rig))
    for label, mode, names in (("FK", True, outside), ("IK", False, ENDS)):
        gaps = sorted(((rig_compare.gap(*(measure(rig, side[seed], name, mode) for side in (found, expected))),
                        name, seed)
                       for seed, in_fk in enumerate(modes) if in_fk == mode for name in names), reverse=True)
        print(f"rig: {label}: {len(names)} bones in {count} poses, largest difference {gaps[0][0]:.1e} ({gaps[0][1]})")
        for size, name, seed in [each for each in gaps if each[0] > TOLERANCE][:20]:
            print(f"rig: FAIL: {name} is off by {size:.1e} in pose {seed}")
            failed = True
    skin = max(rig_compare.gap(found[seed]["skin", None], expected[seed]["skin", None]) for seed in range(int(count)))
    print(f"rig: FK: the skin's largest difference is {skin:.1e}")
    sys.exit(int(failed or skin > TOLERANCE))


main(*sys.argv[sys.argv.index("--") + 1:])
