"""The ARMATURE modifier and constraint, with envelopes, bendy bones and preserved volume."""

from exporter_case import add_object
from io_scene_depsgraph.schema import KINDS
from random_case import add_rig, add_shape, place

RANGES = {"head_radius": (0, 0.6), "tail_radius": (0, 0.6), "envelope_distance": (0, 1.5), "envelope_weight": (0, 2)}


def add_enveloped_rig(dice):
    rig = add_rig(dice)
    for bone in rig.data.bones:
        for key, (low, high) in RANGES.items():
            setattr(bone, key, dice.number(low, high))
        bone.use_envelope_multiply, bone.use_deform = dice.flag(0.3), dice.flag(0.9)
        bone.bbone_segments = dice.choice([1, 1, 3])
        dice.settings.append((bone, "use_envelope_multiply", dice.flag))
        dice.settings.append((rig.pose.bones[bone.name], "scale", lambda: dice.vector(1, 0.4)))
    dice.settings.append((rig, "location", lambda: dice.vector(0, 0.5)))
    return rig


def modifier(dice):
    rig, shape = add_enveloped_rig(dice), add_shape(dice, groups=("B", "G", "A"))
    if dice.flag(0.3):
        shape.modifiers.new("Wave", "WAVE")
    skin = shape.modifiers.new("Skin", "ARMATURE")
    skin.object = rig
    dice.shake(skin, KINDS["modifier"]["ARMATURE"], vertex_group=["", "G"], use_bone_envelopes=dice.flag)
    if skin.use_bone_envelopes:
        shape.vertex_groups["B"].add([0, 1], 0, "REPLACE")


def constraint(dice):
    rig, other = add_enveloped_rig(dice), add_rig(dice, "Other")
    made = dice.choice([place(add_object("Owner"), dice), other.pose.bones["B"]]).constraints.new("ARMATURE")
    for name in dice.sample("ABCDE", 3):
        target = made.targets.new()
        target.target, target.subtarget, target.weight = rig, name, dice.number(0.1, 1)
    dice.shake(made, KINDS["constraint"]["ARMATURE"], owner_space=None, target_space=None,
               use_deform_preserve_volume=dice.flag, use_bone_envelopes=dice.flag)


CASES = {"modifier": modifier, "constraint": constraint}
