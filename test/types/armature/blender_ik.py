"""Prints blender_ik.h, among Blender's own lines. Run it with `blender -b --factory-startup -P`."""

import json

import bpy
from mathutils import Vector

ONE = [(0, 0, 0), (0, 1, 0)]
LIMB = [(0, 0, 0), (0, 1, 0.2), (0, 2, 0)]
THREE = [(0, 0, 0), (0, 1, 0.2), (0, 2, 0.2), (0, 3, 0)]
HINGE = {"lock_ik_y": True, "lock_ik_z": True}
STRETCH = {"ik_stretch": 0.1}
CONE = {"use_ik_limit_x": True, "ik_min_x": -0.3, "ik_max_x": 0.5,
        "use_ik_limit_z": True, "ik_min_z": -0.2, "ik_max_z": 0.9}
POSED = {"rotation_mode": "XYZ", "rotation_euler": (0.2, 0.3, 0.4)}
POLE = {"pole_target": "Pole", "pole_angle": 1.5707964}
KNEE = {**HINGE, "use_ik_limit_x": True, "ik_min_x": -1.2, "ik_max_x": 0}

# A name, the joints, the goal, each bone's settings, the constraint's, and how near the tip and the rest must be.
CASES = [
    ("hinge", LIMB, (0.2, 1.4, 0.1), [{}, HINGE], {}, 1e-3, 0.07),
    ("hinge far off", LIMB, (1, 1, 1), [{}, HINGE], {}, 1e-3, 0.2),
    ("hinge out of reach", LIMB, (1, 3, 1), [{}, HINGE], {}, 1e-3, 0.06),
    ("hinge with a pole", LIMB, (1, 1, 0.5), [{}, HINGE], POLE, 1e-3, 1e-3),
    ("hinge about Z", [(0, 0, 0), (0.2, 1, 0), (0, 2, 0)], (0, 1.2, 0), [{}, {"lock_ik_x": True, "lock_ik_y": True}],
     {}, 1e-3, 1e-3),
    ("hinge out of its plane", [(0, 0, 0), (0.3, 1, 0.2), (0, 2, 0)], (0, 1.5, 0), [{}, HINGE], {}, 1e-3, 0.08),
    ("locks drop the pose", ONE, (1, 1, 1), [{**POSED, **HINGE}], {}, 1e-3, 1e-3),
    ("a twist stays", ONE, (1, 1, 1), [{**POSED, "lock_ik_x": True}], {}, 1e-3, 1e-3),
    ("no twist", ONE, (1, 1, 1), [{**POSED, "lock_ik_y": True}], {}, 1e-3, 1e-3),
    ("twist limit", ONE, (0, 2, 0.1), [{**POSED, "rotation_euler": (0, 1, 0), "use_ik_limit_y": True, "ik_max_y": 0.5}],
     {}, 1e-3, 1e-3),
    ("highest X", ONE, (0, 0, 1), [CONE], {}, 1e-3, 1e-3),
    ("lowest Z", ONE, (1, 0, 0), [CONE], {}, 1e-3, 1e-3),
    ("within limits", ONE, (-0.3, 1, 0.2), [{**CONE, "lock_ik_y": True}], {}, 1e-3, 1e-3),
    ("round limits", ONE, (-1, 1, -1), [{**CONE, "ik_max_z": 0.3}], {}, 1e-3, 1e-3),
    ("knee at its limit", LIMB, (0, 0.5, 0), [{}, KNEE], {}, 0.01, 0.01),
    ("limits in a long chain", THREE, (-1, 2, 1), [CONE, {}, KNEE], {}, 1e-3, 0.2),
    ("a pole beats limits", LIMB, (1.5, 0, 0), [{**CONE, "ik_min_x": -2, "ik_max_x": 2}, HINGE], POLE, 1e-3, 1e-3),
    ("stiffness", THREE, (0.3, 2.8, 0), [{"ik_stiffness_z": 0.9}, {}, {}], {}, 1e-3, 0.03),
    ("stretch out of reach", LIMB, (1, 4, 1), [STRETCH, {**STRETCH, **HINGE}], {}, 1e-3, 0.07),
    ("stretch just out of reach", LIMB, (0, 2.1, 0), [STRETCH, {**STRETCH, **HINGE}], {}, 1e-3, 0.01),
    ("stretch in reach", LIMB, (0, 1.2, 0), [STRETCH, {**STRETCH, **HINGE}], {}, 1e-3, 0.01),
    ("stretch with a pole", LIMB, (3, 1, 0), [STRETCH, {**STRETCH, **HINGE}], POLE, 1e-3, 1e-3),
    ("stretch in shares", LIMB, (0, 4, 0), [{"ik_stretch": 0.1}, {"ik_stretch": 0.2}], {}, 1e-3, 0.01),
    ("much stretch", LIMB, (0, 1.5, 0), [{"ik_stretch": 0.3}, {"ik_stretch": 0.3}], {}, 1e-3, 0.02),
    ("stretch of one bone", ONE, (0.3, 0.3, 0), [STRETCH], {}, 1e-3, 1e-3),
    ("stretch of scaled bones", LIMB, (0, 9, 0), [{**STRETCH, "scale": (2, 2, 2)}, STRETCH], {}, 1e-3, 1e-3),
    ("stretch past a limit", LIMB, (0, 0.9, 0), [STRETCH, {**STRETCH, **KNEE}], {}, 1e-3, 0.01),
    ("stretch switched off", LIMB, (0, 4, 0), [STRETCH, STRETCH], {"use_stretch": False}, 1e-3, 0.01),
    ("half a stretch with a pole", LIMB, (0, 4, 0), [STRETCH, STRETCH], {**POLE, "influence": 0.5}, 1e-3, 1e-3),
    ("without the tail", THREE, (1, 1, 0), [{}, {}, {}], {"use_tail": False, "chain_count": 1}, 1e-3, 1e-3),
    ("rotation", THREE, (0.3, 2.4, 0.4), [{}, {}, {}], {"use_rotation": True}, 1e-3, 0.1),
    ("half a rotation", THREE, (0, 2, 0), [{}, {}, {}], {"use_rotation": True, "influence": 0.5}, 1e-3, 0.01),
    ("rotation alone", THREE, (1, 1, 1), [{}, {}, {}], {"use_rotation": True, "use_location": False}, 1e-3, 1e-3),
]
GOAL_ROTATION, POLE_PLACE = (-0.4, 0.2, 0.3), (0, 1, 5)


def add_object(name, data=None, location=(0, 0, 0)):
    made = bpy.data.objects.new(name, data)
    made.location = location
    bpy.context.scene.collection.objects.link(made)
    return made


def solve(joints, goal, settings, constraint):
    bpy.data.batch_remove(list(bpy.data.objects))
    rig, target = add_object("Rig", bpy.data.armatures.new("Arm")), add_object("Goal", location=goal)
    target.rotation_euler = GOAL_ROTATION
    add_object("Pole", location=POLE_PLACE)
    bpy.context.view_layer.update()
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    parent = None
    for i, (head, tail) in enumerate(zip(joints, joints[1:])):
        bone = rig.data.edit_bones.new(str(i))
        bone.head, bone.tail, bone.parent = head, tail, parent
        parent = bone
    bpy.ops.object.mode_set(mode="OBJECT")
    ik = rig.pose.bones[-1].constraints.new("IK")
    for holder, keys in [*zip(rig.pose.bones, settings), (ik, {"target": "Goal", **constraint})]:
        for key, value in keys.items():
            setattr(holder, key, bpy.data.objects[value] if key.endswith("target") else value)
    bpy.context.view_layer.update()
    return rig.pose.bones


def describe(joints, goal, settings, constraint):
    bones = [{"name": str(i), "head": head, "tail": tail, "parent": str(i - 1) if i else ""}
             for i, (head, tail) in enumerate(zip(joints, joints[1:]))]
    posed = [{"name": str(i), **keys} for i, keys in enumerate(settings)]
    posed[-1]["constraints"] = [{"type": "IK", "target": "Goal", **constraint}]
    objects = [{"name": "Rig", "data": "Arm", "pose": {"bones": posed}}, {"name": "Pole", "location": POLE_PLACE},
               {"name": "Goal", "location": goal, "rotation_euler": GOAL_ROTATION}]
    scene = {"armatures": [{"name": "Arm", "bones": bones}], "objects": objects}
    return json.dumps(scene, separators=(",", ":"))[1:-1].replace('"', "`")


def vector(values):
    return "{" + ", ".join(f"{value:.5f}F" for value in values) + "}"


print("/* Chains, and where Blender 3.4 puts each bone's tail and the end of its X axis. Written by blender_ik.py. */")
print("/* clang-format off */")
for name, *case, tip, rest in CASES:
    places = ", ".join(f"{{{vector(bone.tail)}, {vector(bone.matrix @ Vector((1, 0, 0)))}}}" for bone in solve(*case))
    print(f'{{"{name}", {float(tip)}F, {float(rest)}F, {len(case[2])},\n "{describe(*case)}",\n {{{places}}}}},')
