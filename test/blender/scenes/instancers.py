"""Instancing on vertices and faces."""

import functools

import bpy

from exporter_case import add_collection, add_object, square
from random_case import add_shape, place

TRACK_AXES = ["POS_X", "POS_Y", "POS_Z", "NEG_X", "NEG_Y", "NEG_Z"]


def choose(dice, struct, **makers):
    for key, make in makers.items():
        setattr(struct, key, make())
        dice.settings.append((struct, key, make))


def make_instancer(dice, owner):
    choose(dice, owner, instance_type=lambda: dice.choice(["VERTS", "FACES"] * 3 + ["NONE"]),
           use_instance_vertices_rotation=lambda: dice.flag(0.7), use_instance_faces_scale=dice.flag,
           instance_faces_scale=lambda: dice.number(0.2, 2), show_instancer_for_viewport=dice.flag,
           location=lambda: dice.vector(0, 1))
    return owner


def add_source(dice, name, parent, collection=None):
    source = place(add_object(name, dice.choice([None, square(name)]), collection), dice)
    source.parent = parent
    if dice.flag():
        source.matrix_parent_inverse = parent.matrix_basis.inverted()
    choose(dice, source, track_axis=lambda: dice.choice(TRACK_AXES), up_axis=lambda: dice.choice("XYZ"),
           scale=lambda: dice.vector(1, 0.3))
    return source


def family(dice):
    field = make_instancer(dice, add_shape(dice))
    if dice.flag(0.3):
        field.modifiers.new("Wave", "WAVE")
    child = add_source(dice, "Child", field)
    choose(dice, child, hide_viewport=lambda: dice.flag(0.1))
    if dice.flag(0.3):
        child.constraints.new("COPY_ROTATION").target = place(add_object("Target"), dice)
    if dice.flag():
        add_source(dice, "Grandchild", child)
        if child.data is not None:
            make_instancer(dice, child)


def level(dice):
    """Normals along the axes, where the rule for the rotation has its special cases."""
    mesh = bpy.data.meshes.new("Field")
    mesh.from_pydata([(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)], [], [])
    field = place(add_object("Field", mesh), dice)
    field.instance_type, field.use_instance_vertices_rotation = "VERTS", True
    add_source(dice, "Child", field)


def collections(dice):
    kit, parts = add_collection("Kit"), add_collection("Parts")
    field = make_instancer(dice, add_shape(dice))
    kit.objects.link(field)
    add_source(dice, "Grandchild", add_source(dice, "Child", field, kit), kit)
    place(add_object("Part", square("Part"), parts), dice)
    for name, collection, holder in ("Spot", kit, None), ("Bunch", parts, kit):
        user = place(add_object(name, None, holder), dice)
        user.instance_type, user.instance_collection = "COLLECTION", collection
        user.parent = holder and field
        choose(dice, user, show_instancer_for_viewport=dice.flag)


def hidden(dice):
    field, box = make_instancer(dice, add_shape(dice)), add_collection("Box")
    field.instance_type = "VERTS"
    dice.settings = [setting for setting in dice.settings if setting[1] != "instance_type"]
    child = add_source(dice, "Child", field, dice.choice([box, box, None]))
    layer = bpy.context.view_layer.layer_collection.children["Box"]
    dice.choice([functools.partial(child.hide_set, True), *(functools.partial(setattr, *switch, True) for switch in [
        (box, "hide_viewport"), (layer, "exclude"), (layer, "hide_viewport")])])()


CASES = {"family": family, "level": level, "collections": collections, "hidden": hidden}
