"""Bones, bendy bones, what hangs on them, and IK."""

import functools
import math

import bpy
from mathutils import Vector

from exporter_case import add_object
from io_scene_depsgraph.schema import KINDS, plain_kind
from random_case import add_rig, add_shape, place

# Only edit mode sets these.
FIXED = dict.fromkeys(("head", "tail", "use_connect"))
BEND = {f"bbone_{key}": None for end in ("in", "out")
        for key in (f"curve{end}x", f"curve{end}z", f"roll{end}", f"ease{end}", f"scale{end}")}
FREEDOM = {key: None for key in plain_kind("pose bone").properties if "ik_" in key}
TRANSFORM = dict.fromkeys(("location", "scale", "rotation_mode", "rotation_euler", "rotation_quaternion",
                           "rotation_axis_angle"))


def bend(dice):
    def values(key):
        return (lambda: dice.vector(1, 0.4)) if "scale" in key else lambda: dice.number(-0.3, 0.6)

    return {key: values(key) for key in BEND}


def shake_bones(dice, rig, is_bendy):
    dice.shake(rig.data, plain_kind("armature"), pose_position=["POSE"] * 3 + ["REST"])
    for bone in rig.data.bones:
        handles = [None, *(other for other in rig.data.bones if other != bone)]
        # To Blender, bones that start at each other are a cycle.
        earlier = [other for other in handles if other is None or other.name < bone.name]
        dice.shake(bone, plain_kind("bone"), **FIXED, **bend(dice), hide=None,
                   bbone_segments=[1, 2, 3, 8, 32] if is_bendy else None,
                   bbone_custom_handle_start=earlier, bbone_custom_handle_end=handles)
    for bone in rig.pose.bones:
        dice.shake(bone, plain_kind("pose bone"), **bend(dice), **FREEDOM, location=lambda: dice.vector(0, 0.5),
                   scale=lambda: dice.vector(1, 0.3))


def add_skin(dice, rig):
    add_shape(dice, groups="ABCD").modifiers.new("Armature", "ARMATURE").object = rig


def bones(dice):
    rig = add_rig(dice)
    for name in "BCD":
        child = place(add_object(f"On {name}"), dice)
        child.parent, child.parent_type, child.parent_bone = rig, "BONE", name
    rig.pose.bones["E"].constraints.new("DAMPED_TRACK").target = place(add_object("Empty"), dice)
    add_skin(dice, rig)
    shake_bones(dice, rig, False)


def bendy_bones(dice):
    rig = add_rig(dice)
    add_skin(dice, rig)
    shake_bones(dice, rig, True)


def add_tree(dice, parents):
    """Bones named by their numbers, each of which leans away from its parent."""
    rig = place(add_object("Rig", bpy.data.armatures.new("Arm")), dice)
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    made = []
    for index, parent in enumerate(parents):
        bone = rig.data.edit_bones.new(str(index))
        bone.parent = None if parent is None else made[parent]
        bone.head = Vector(dice.vector(0, 0.1)) + (bone.parent.tail if bone.parent else Vector())
        bone.tail = bone.head + Vector(dice.vector(0, 0.2)) + Vector((0, 0.8, 0.5 * (-1)**index))
        bone.roll, bone.use_connect = dice.number(-1, 1), parent is not None and dice.flag()
        made.append(bone)
    bpy.ops.object.mode_set(mode="OBJECT")
    is_scaled = dice.flag(0.3)
    for bone in rig.pose.bones:
        bone.rotation_mode, bone.rotation_euler = "XYZ", dice.vector(0, 0.25)
        bone.scale = dice.vector(1, 0.15) if is_scaled else [dice.number(0.9, 1.1)] * 3
    bpy.context.view_layer.update()
    return rig, [rig.pose.bones[str(index)] for index in range(len(parents))]


def add_goal(dice, bone, **choices):
    """An IK constraint whose target is near the bone's tail."""
    rig, target, pole = bone.id_data, add_object("Target"), add_object("Pole")
    target.matrix_world = rig.matrix_world @ bone.matrix
    target.location = rig.matrix_world @ (bone.tail * 0.9 + Vector(dice.vector(0, 0.3)))
    target.rotation_euler = Vector(target.rotation_euler) + Vector(dice.vector(0, 0.3))
    pole.location = rig.matrix_world @ Vector(dice.vector(2, 1))
    constraint = bone.constraints.new("IK")
    if dice.flag(0.3):  # the same places, as bones of another rig
        controls = add_rig(dice, "Controls")
        for name, empty in ("D", target), ("E", pole):
            copy = controls.pose.bones[name].constraints.new("COPY_TRANSFORMS")
            copy.target = empty
        target = pole = controls
        choices = {"subtarget": ["D"], "pole_subtarget": ["E"], **choices}
    return dice.shake(constraint, KINDS["constraint"]["IK"], **{
        "target": [target] * 9 + [None], "pole_target": [None, pole], "use_bbone_shape": None, "owner_space": None,
        "target_space": None, "chain_count": [0, 0, 1, 2, 3], "iterations": [0, 1, 2, 3, 5],
        "influence": lambda: dice.choice([0, *[1, dice.number(0, 1)] * 4]), "weight": lambda: dice.number(0.1, 1),
        "orient_weight": lambda: dice.number(0.1, 1), "use_location": [True] * 4 + [False], **choices})


def shake_freedom(dice, bone):
    choices = {"ik_stretch": lambda: dice.choice([0, 0, 0.05, dice.number(0, 1)])}
    for axis in "xyz":
        choices |= {f"lock_ik_{axis}": lambda: dice.flag(0.25), f"use_ik_limit_{axis}": dice.flag,
                    f"ik_min_{axis}": lambda: dice.choice([-math.pi, *[-dice.number(0.05, 1)] * 4]),
                    f"ik_max_{axis}": lambda: dice.choice([math.pi, *[dice.number(0.05, 1)] * 4]),
                    f"ik_stiffness_{axis}": lambda: dice.choice([0, dice.number(0, 0.99)])}
    # Only a knee gets a limit of 0. For a ball joint that rests on one, rounding decides when Blender holds it there.
    if dice.flag(0.2):
        choices |= {"lock_ik_z": [True], "use_ik_limit_x": [True], "ik_min_x": [0]}
    dice.shake(bone, plain_kind("pose bone"), **TRANSFORM, **BEND, **choices)


def ik_steps(parents, tips, dice):
    """Every setting, for a few iterations. Over many, a chain that cannot reach its goals may never settle, and then
    magnifies any rounding."""
    rig, members = add_tree(dice, parents)
    for tip in tips:
        # The exporter names some arrangements of several chains.
        choices = {"use_tail": [True] * 15 + [False]} if len(tips) > 1 else {}
        # One bone that seeks a rotation has equal singular values, so rounding picks the vectors that are damped.
        choices |= dice.choice([{"use_rotation": None}, {"use_tail": None, "chain_count": [0, 2, 3]}])
        add_goal(dice, members[tip], **choices | ({"chain_count": None} if len(tips) > 1 else {}))
    for bone in members:
        shake_freedom(dice, bone)
    dice.shake(rig.data, plain_kind("armature"), pose_position=["POSE"] * 9 + ["REST"])


def ik_settled(parents, tips, dice):
    """All the iterations, towards places that are within reach."""
    _, members = add_tree(dice, parents)
    for tip in tips:
        add_goal(dice, members[tip], chain_count=None, iterations=[500], use_tail=None, use_rotation=None)
    is_stretchy = dice.flag(0.3)
    for bone in members:
        bone.ik_stretch = dice.choice([0.1, 0.3]) * is_stretchy
        bone.ik_stiffness_x, bone.ik_stiffness_z = (dice.choice([0, 0, 0, 0.5]) for _ in "xz")


# No branch is a single bone, whose singular values would be equal.
CASES = {"bones": bones, "bendy bones": bendy_bones,
         "IK chain": functools.partial(ik_steps, [None, 0, 1, 2, 3], [3]),
         "IK twice on a bone": functools.partial(ik_steps, [None, 0, 1, 0, 3], [2, 2, 4]),
         "IK branches": functools.partial(ik_steps, [None, 0, 1, 2, 1, 4, 0, 6], [3, 5, 7]),
         "IK within IK": functools.partial(ik_steps, [None, 0, 1, 2, 3], [2, 4]),
         "IK settled limb": functools.partial(ik_settled, [None, 0], [1]),
         "IK settled chain": functools.partial(ik_settled, [None, 0, 1, 2], [3]),
         "IK settled tree": functools.partial(ik_settled, [None, 0, 1, 2, 0, 4, 5], [3, 6])}
