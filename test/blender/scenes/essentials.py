"""The modifiers that come with Blender as node groups, with random inputs. They are read from its own installation."""

import functools
from pathlib import Path

import bpy

from exporter_case import add_collection, add_object
from io_scene_depsgraph import versions
from io_scene_depsgraph.schema import Kind
from node_case import DOMAINS, add_attributes, menu_choices
from random_case import add_shape, place

LIBRARY = Path(bpy.utils.system_resource("DATAFILES"), "assets", "nodes", "geometry_nodes_essentials.blend")
# By the input's name, for those whose own range would make the scene large or empty.
RANGES = {"Count": (1, 5), "Distance": (0.5, 2), "Angular Distance": (0.6, 2), "Amount": (1, 20), "Density": (1, 4),
          "Minimum Distance": (0, 0.5), "Viewport Visibility": (0.5, 1), "Distribution Mask": (0.5, 1),
          "Mask": (0.5, 1), "Profile Resolution": (3, 6), "Resample Count": (2, 6), "Resample Length": (0.4, 1),
          "Resample Scale": (0.5, 2), "Caps Resolution": (2, 5), "Merge Distance": (0.001, 0.05), "Angle": (0, 2),
          "Sweep Angle": (0.5, 5)}


def add_curve(dice, name):
    curve = bpy.data.curves.new(name, "CURVE")
    curve.dimensions = "3D"
    for _ in range(dice.randint(1, 2)):
        spline = curve.splines.new(dice.choice(["POLY", "BEZIER"]))
        spline.use_cyclic_u, spline.resolution_u = dice.flag(0.3), dice.randint(2, 4)
        points = spline.bezier_points if spline.type == "BEZIER" else spline.points
        points.add(dice.randint(2, 3))
        for index, point in enumerate(points):
            point.co[:3] = index + dice.uniform(-0.3, 0.3), dice.uniform(-1, 1), dice.uniform(-1, 1)
            point.radius, point.tilt = dice.uniform(0.5, 1.5), dice.uniform(-1, 1)
            if spline.type == "BEZIER":
                point.handle_left_type = point.handle_right_type = "AUTO"
    return place(add_object(name, curve), dice)


def add_mesh(dice, name):
    shape = add_shape(dice, name, groups=("G",))
    add_attributes(dice, shape.data, DOMAINS["mesh"])
    for face in shape.data.polygons:
        face.use_smooth = dice.flag()
    return shape


def maker_for(dice, port, held):
    """A function that gives a random value; or None."""
    type_ = versions.socket_type(port)
    low, high = RANGES.get(port.name, (0, 1) if "Flipping" in port.name else (0.3, 1.5) if "Scale" in port.name else (
        max(getattr(port, "min_value", 0), -1.5), min(getattr(port, "max_value", 9), 9 if type_ == "INT" else 1.5)))
    if type_ == "ROTATION":
        low, high = -1.5, 1.5
    return {"VALUE": lambda: dice.uniform(low, high), "INT": lambda: dice.randint(int(low), int(high)),
            "BOOLEAN": lambda: dice.flag(0.9 if port.name == "Selection" else 0.5),
            "MENU": lambda: dice.choice(menu_choices(held, "value")),
            **dict.fromkeys(("VECTOR", "ROTATION"), lambda: [dice.uniform(low, high) for _ in range(3)])}.get(type_)


def add_modifier(dice, owner, name):
    with bpy.data.libraries.load(str(LIBRARY), link=dice.flag()) as (_, loaded):
        loaded.node_groups = [name]
    modifier = owner.modifiers.new(name, "NODES")
    modifier.node_group = loaded.node_groups[0]
    for port in versions.group_sockets(modifier.node_group, "inputs"):
        held, type_ = getattr(modifier.properties.inputs, port.identifier, None), versions.socket_type(port)
        if type_ == "OBJECT":
            held.value = (add_curve if port.name.split()[0] in ("Curve", "Profile") else add_mesh)(dice, port.name)
        elif type_ == "COLLECTION":
            held.value = add_collection(port.name)
            for member in "One", "Two":
                held.value.objects.link(add_mesh(dice, member))
        elif hasattr(held, "value") and (make := maker_for(dice, port, held)) is not None:
            dice.shake(held, Kind({"value": None}), **{**dict.fromkeys(held.bl_rna.properties.keys()), "value": make})
    return modifier


def build(name, dice):
    dice.checks_geometry = True
    owner = (add_curve if name == "Curve to Tube" else add_mesh)(dice, "Owner")
    if name == "Randomize Transforms":
        add_modifier(dice, owner, "Instance on Elements")
    add_modifier(dice, owner, name)


CASES = {name: functools.partial(build, name) for name in (
    "Array", "Scatter on Surface", "Instance on Elements", "Randomize Transforms", "Curve to Tube", "Smooth by Angle")}
