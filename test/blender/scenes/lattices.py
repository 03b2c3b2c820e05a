"""The LATTICE modifier, with lattices that shape keys and modifiers deform."""

import bpy
from mathutils import Vector

from exporter_case import add_object
from io_scene_depsgraph.schema import KINDS, plain_kind
from random_case import add_rig, add_shape, place


def add_lattice(dice, name="Cage"):
    """Its grid at rest depends on whether it has an object when it is resized."""
    lattice = bpy.data.lattices.new(name)
    cage = add_object(name, lattice) if dice.flag(0.7) else None
    lattice.points_u, lattice.points_v, lattice.points_w = (dice.randint(1, 5) for _ in range(3))
    cage = place(cage or add_object(name, lattice), dice)
    cage.scale *= dice.choice([1, 2.5])
    for point in lattice.points:
        point.co_deform = point.co + Vector(dice.vector(0, 0.2))
    for group in (cage.vertex_groups.new(name=name) for name in "ABG"):
        for index in range(len(lattice.points)):
            if dice.flag(0.7):
                group.add([index], dice.number(0.05, 1), "REPLACE")
    dice.shake(lattice, plain_kind("lattice"), points_u=None, points_v=None, points_w=None, use_outside=None,
               vertex_group=["", "", "G", "Missing"])
    lattice.use_outside = dice.flag(0.2)
    dice.settings.append((cage, "location", lambda: dice.vector(0, 0.5)))
    return cage


def deform(dice, owner, cage):
    made = owner.modifiers.new("Lattice", "LATTICE")
    made.object = cage
    dice.shake(made, KINDS["modifier"]["LATTICE"], vertex_group=["", "G"])


def plain(dice):
    deform(dice, add_shape(dice), add_lattice(dice))


def keyed(dice):
    cage = add_lattice(dice)
    cage.shape_key_add()
    for key in (cage.shape_key_add(), cage.shape_key_add()):
        for point in key.data:
            point.co += Vector(dice.vector(0, 0.2))
        key.vertex_group = dice.choice(["", "A"])
        for frame in (1, 60):
            key.value = dice.number(0, 1)
            key.keyframe_insert("value", frame=frame)
    bpy.context.scene.frame_set(1)
    deform(dice, add_shape(dice), cage)


def modified(dice):
    cage = add_lattice(dice)
    for type_ in dice.sample(["ARMATURE", "HOOK", "LATTICE", "CAST", "SIMPLE_DEFORM", "WAVE"], 2):
        if type_ == "LATTICE":
            deform(dice, cage, add_lattice(dice, "Outer"))
            continue
        made = cage.modifiers.new(type_, type_)
        made.vertex_group = dice.choice(["", "G"])
        if type_ in ("ARMATURE", "HOOK"):
            made.object = add_rig(dice) if type_ == "ARMATURE" else place(add_object("Handle"), dice)
        if type_ == "HOOK" and not made.vertex_group:
            made.vertex_indices_set([0, len(cage.data.points) - 1])
    deform(dice, add_shape(dice), cage)


CASES = {"plain": plain, "keyed": keyed, "modified": modified}
