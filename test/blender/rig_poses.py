"""Poses Rigify's rigs at random, in Blender and in the program. See rig.sh.

blender -b --factory-startup -P rig_poses.py -- PROGRAM COUNT [METARIG...]
"""

import os
import random
import sys

import bpy
from mathutils import Euler, Vector

sys.dont_write_bytecode = True
sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))
import rig_compare  # noqa: E402
import rigify_human  # noqa: E402

TOLERANCE = 1e-3  # times one more than the size of the number that is compared
# The value of each limb's IK_FK.
MODES = {"FK": lambda dice: 1.0, "IK": lambda dice: 0.0, "mixed": lambda dice: dice.random()}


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


def vary_properties(bone, dice, mode):
    for key in [key for key in bone.keys() if isinstance(bone[key], (int, float))]:
        limits = bone.id_properties_ui(key).as_dict()
        if key == "IK_FK":
            bone[key] = MODES[mode](dice)
        elif isinstance(bone[key], bool):
            bone[key] = dice.random() < 0.5
        elif isinstance(bone[key], int):
            bone[key] = dice.randint(limits["min"], limits["max"])
        else:
            low, high = limits["soft_min"], limits["soft_max"]
            bone[key] = float(dice.choice([low, high, dice.uniform(low, high)]))
        yield f"['{key}']", float(bone[key])


def vary_transform(bone, dice):
    """Moves what an animator can: the channels that are not locked."""
    def values(locks, middle, reach):
        return [middle + (0 if lock else dice.uniform(-reach, reach)) for lock in locks]

    bone.location = values(bone.lock_location, 0, min(bone.bone.length / 3, 0.02 if "tweak" in bone.name else 0.08))
    bone.scale = values(bone.lock_scale, 1, 0.1)
    angles = values(bone.lock_rotation, 0, 0.6)
    bone.rotation_euler = angles
    bone.rotation_quaternion = Euler(angles).to_quaternion()
    for key in ("location", "scale", "rotation_euler", "rotation_quaternion"):
        yield f".{key}", list(getattr(bone, key))


def pose(rig, dice, mode):
    """Gives the step that does the same in the program."""
    step = []
    for bone in rig.pose.bones:
        if not bone.name.startswith(("ORG-", "MCH-", "DEF-", "VIS_")):
            for path, value in [*vary_properties(bone, dice, mode), *vary_transform(bone, dice)]:
                step.append({"set": f"objects['rig'].pose.bones['{bone.name}']{path}", "to": value})
    rig.update_tag()
    return step


def gap(found, expected):
    return rig_compare.gap([a / (1 + abs(b)) for a, b in zip(found, expected, strict=True)],
                           [b / (1 + abs(b)) for b in expected])


def matches(program, metarig, count):
    rig = rigify_human.generate(metarig)
    add_skin(rig)
    scene, losses = rig_compare.export()
    bones = next(each for each in scene["objects"] if each["name"] == "rig")["pose"]["bones"]
    print(f"rig: {metarig}: {len(scene['armatures'][0]['bones'])} bones, "
          f"{sum(len(bone.get('constraints', ())) for bone in bones)} constraints and {len(scene['drivers'])} drivers")
    faults = [f"not carried: {loss}" for loss in losses]
    if metarig == "basic_human" and not wakes_little(program, scene):
        faults.append("a small edit runs too much")

    poses = [(mode, seed) for mode in MODES for seed in range(count)]
    steps, expected = [], []
    for mode, seed in poses:
        steps.append(pose(rig, random.Random(f"{mode} {seed}"), mode))
        expected.append(rig_compare.blender_results())
    found = [rig_compare.dumped_results(dump) for dump in rig_compare.run(program, scene, steps)[1:]]
    gaps = sorted(((gap(ours[key], theirs[key]), key[1] or key[0], *name)
                   for name, ours, theirs in zip(poses, found, expected) for key in theirs), reverse=True)
    print(f"rig: {metarig}: largest difference in {len(poses)} poses {gaps[0][0]:.1e} ({gaps[0][1]})")
    faults += ["%.1e off: %s, in the %s pose %d" % each for each in gaps if each[0] > TOLERANCE]
    for fault in faults[:20]:
        print(f"rig: FAIL: {metarig}: {fault}")
    return not faults


def main(program, count, *metarigs):
    sys.exit(int(not all([matches(program, metarig, int(count)) for metarig in metarigs or ["basic_human"]])))


main(*sys.argv[sys.argv.index("--") + 1:])
