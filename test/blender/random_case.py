"""What the random scenes of scenes/ are built with."""

import math
import random

import bmesh
import bpy

from exporter_case import add_object
from io_scene_depsgraph.idle import is_cosmetic

# Settings that are only another view of others, or would take an item out of the comparison.
LEFT_ALONE = ("name", "type", "enabled", "use_offset", "set_inverse_pending", "is_override_data")
LACKING_CHANCE = 0.01


class Dice(random.Random):
    """Also keeps the settings that it was asked to shake, so that they can be edited later."""

    def __init__(self, seed):
        super().__init__(seed)
        self.settings = []  # the struct, the key, and a function that gives a value
        self.tolerance = 1e-3  # times one more than the size of the number that is compared
        self.in_any_order = False  # for a type that numbers vertices otherwise than Blender
        self.in_any_triangles = False  # likewise, for one that also splits a flat area into other triangles
        self.checks_details = False  # of meshes: see mesh_details.py
        self.checks_geometry = False  # of all objects with nodes, in its order: see geometry_sets.py
        self.unchecked_details = set()
        self.steps = 3  # each makes a few edits, and goes to the frame that the next one gives for the present frame
        self.next_frame = lambda _frame: self.number(1, 60)

    def number(self, low, high):
        return round(self.uniform(low, high), 2)

    def vector(self, middle, reach):
        return [self.number(middle - reach, middle + reach) for _ in range(3)]

    def flag(self, chance=0.5):
        return self.random() < chance

    def any_value(self, struct, row):
        if row.type == "ENUM":
            names = [item.identifier for item in row.enum_items]
            return {name for name in names if self.flag()} if row.is_enum_flag else self.choice(names)
        defaults = list(row.default_array) if row.is_array else [row.default]
        if row.type == "BOOLEAN":
            values = [self.flag() for _ in defaults]
        elif row.type == "INT":
            values = [self.randint(max(row.hard_min, min(x, 0)), min(row.hard_max, max(x, 3))) for x in defaults]
        else:
            reach = math.pi if row.unit == "ROTATION" else 1.5
            values = [self.number(max(row.soft_min, min(x - 0.5, -reach)), min(row.soft_max, max(x + 0.5, reach)))
                      for x in defaults]
        return values if row.is_array else values[0]

    def shake(self, struct, kind, **choices):
        """Gives random values to the settings of a struct, whose sort in the library is `kind`.

        A choice is a list to choose from, a function that gives a value, or None to leave that setting alone.
        References, texts and matrices change only if they have one. A setting that the library lacks seldom changes,
        since the scene is then only checked for naming it.
        """
        for row in struct.bl_rna.properties:
            key, choice = row.identifier, choices.get(row.identifier, ())
            if choice is None or row.is_readonly or row.type == "COLLECTION":
                continue
            if choice != ():
                make = choice if callable(choice) else lambda options=choice: self.choice(options)
            elif (key in LEFT_ALONE or is_cosmetic(key) or row.type in ("POINTER", "STRING") or row.subtype == "MATRIX"
                  or (row.type == "ENUM" and not row.enum_items)):
                continue
            elif key in ("mute", "show_viewport"):
                def make(is_off=key == "mute"):
                    return self.flag(0.05) == is_off
            else:
                def make(row=row):
                    return self.any_value(struct, row)
            is_carried = key in kind.properties
            if is_carried:
                self.settings.append((struct, key, make))
            if choice != () or self.flag(0.7 if is_carried else LACKING_CHANCE):
                try_setting(struct, key, make())
        return struct


def try_setting(struct, key, value):
    """Blender lists choices that it refuses in some places, such as a bone's spaces for an object."""
    try:
        setattr(struct, key, value)
    except (TypeError, AttributeError):
        return False
    return True


def place(thing, dice):
    thing.rotation_mode = "XYZ"
    thing.location, thing.rotation_euler = dice.vector(0, 0.5), dice.vector(0, 0.7)
    thing.scale = dice.vector(1, 0.3) if dice.flag(0.7) else [dice.number(0.7, 1.3)] * 3
    return thing


def add_rig(dice, name="Rig"):
    """The chain A B C, and the roots D and E."""
    rig = add_object(name, bpy.data.armatures.new("Arm"))
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for index, letter in enumerate("ABCDE"):
        bone = rig.data.edit_bones.new(letter)
        bone.head, bone.tail, bone.roll = dice.vector(0, 0.4), dice.vector(0, 0.4), dice.number(-1, 1)
        bone.head.y += index % 3
        bone.tail.y += index % 3 + 1.2
        if letter in "BC":
            bone.parent, bone.use_connect = rig.data.edit_bones[index - 1], dice.flag(0.8)
    bpy.ops.object.mode_set(mode="OBJECT")
    for thing in (rig, *rig.pose.bones):
        place(thing, dice)
    return rig


def add_shape(dice, name="Shape", groups=("G", "H"), is_box=False):
    """A small, uneven mesh, open or closed, whose vertex groups each lack some vertices."""
    made = bmesh.new()
    forms = [lambda: bmesh.ops.create_cube(made, size=1.5),
             lambda: bmesh.ops.create_grid(made, x_segments=4, y_segments=3, size=1),
             lambda: bmesh.ops.create_icosphere(made, subdivisions=1, radius=1),
             lambda: bmesh.ops.create_cone(made, cap_ends=True, segments=5, radius1=1, radius2=0.6, depth=1.5)]
    (forms[0] if is_box else dice.choice(forms))()
    for vertex in made.verts:
        vertex.co = [x + dice.uniform(-0.1, 0.1) for x in vertex.co]
    mesh = bpy.data.meshes.new(name)
    made.to_mesh(mesh)
    made.free()
    shape = place(add_object(name, mesh), dice)
    for group in groups:
        weights = shape.vertex_groups.new(name=group)
        for index in range(len(mesh.vertices)):
            if dice.flag(0.7):
                weights.add([index], dice.number(0.05, 1), "REPLACE")
    return shape
