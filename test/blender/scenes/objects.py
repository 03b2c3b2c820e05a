"""Objects' own transforms under each sort of parent, and instances of collections."""

import functools

from mathutils import Euler, Matrix

from exporter_case import add_collection, add_object
from io_scene_depsgraph.schema import plain_kind
from random_case import add_rig, add_shape, place

TRANSFORM = """location rotation_mode rotation_euler rotation_quaternion rotation_axis_angle scale delta_location
    delta_rotation_euler delta_rotation_quaternion delta_scale""".split()


def shake_object(dice, owner, **choices):
    others = [key for key in owner.bl_rna.properties.keys() if key not in TRANSFORM]
    dice.shake(owner, plain_kind("object"), **{**dict.fromkeys(others), **choices})
    return owner


def parented(parent_type, dice):
    child = add_object("Child")
    child.parent = add_rig(dice) if parent_type == "BONE" else add_shape(dice)
    # The bone is not edited later, since Blender would reset the parent inverse.
    child.parent_type, child.parent_bone = parent_type, dice.choice("ABCDE") if parent_type == "BONE" else ""
    if parent_type.startswith("VERTEX"):
        child.parent.modifiers.new("Wave", "WAVE")
    shake_object(dice, child, parent_vertices=lambda: dice.sample(range(8), 3),
                 matrix_parent_inverse=lambda: Matrix.LocRotScale(dice.vector(0, 1), Euler(dice.vector(0, 1)),
                                                                  dice.vector(1, 0.3)))


def instanced(dice):
    outer, inner = add_collection("Outer"), add_collection("Inner")
    for collection in outer, inner:
        shake_object(dice, add_object("Member", add_shape(dice).data, collection), hide_viewport=[False, False, True])
        dice.shake(collection, plain_kind("collection"), **{
            key: None for key in collection.bl_rna.properties.keys() if key != "instance_offset"})
    for home, collection in (outer, inner), (None, outer):
        user = place(add_object("User", None, home), dice)
        user.instance_collection = collection
        shake_object(dice, user, instance_type=["COLLECTION"] * 4 + ["NONE"])


CASES = {**{name: functools.partial(parented, name) for name in ("OBJECT", "BONE", "VERTEX", "VERTEX_3")},
         "COLLECTION": instanced}
