"""The CURVE modifier and the SPLINE_IK constraint."""

from mathutils import Vector

from io_scene_depsgraph.schema import KINDS
from random_case import add_rig, add_shape

from .curves import NO_SURFACE, add_curve, add_path, shake_curve


def modifier(dice):
    road, shape = add_path(dice), add_shape(dice)
    shape.scale *= dice.choice([1, 5])
    made = shape.modifiers.new("Curve", "CURVE")
    made.object = road
    dice.shake(made, KINDS["modifier"]["CURVE"], vertex_group=["", "", "G"])
    dice.settings.append((shape, "location", lambda: dice.vector(0, 5)))


def add_short_path(dice):
    """An open curve with little bend, which a chain can outrun."""
    road = add_curve(dice, type_="POLY")
    spline = road.data.splines[0]
    spline.use_cyclic_u = False
    dice.settings = [setting for setting in dice.settings if setting[1] != "use_cyclic_u"]
    for index, point in enumerate(spline.points):
        point.co.xyz = Vector(dice.vector(0, 0.08)) + Vector((0.45 * index, 0, 0))
    shake_curve(dice, road.data, **NO_SURFACE)
    return road


def spline_ik(dice):
    """Left out: a bone that spans a U-turn, where Blender's tail leaves the path; and the radii of a flat curve without
    use_radius, which Blender leaves unset."""
    road, rig = add_short_path(dice) if dice.flag(0.4) else add_curve(dice, size=3), add_rig(dice)
    road.data.use_radius = True
    dice.settings = [setting for setting in dice.settings if setting[1] != "use_radius"]
    made = rig.pose.bones[dice.choice("BCCC")].constraints.new("SPLINE_IK")
    made.target = road
    dice.shake(made, KINDS["constraint"]["SPLINE_IK"], chain_count=[1, 2, 3, 3, 9], joint_bindings=None,
               space_object=[road], use_even_divisions=lambda: dice.flag(0.2), bulge=lambda: dice.number(0, 2),
               influence=lambda: dice.choice([1, 1, dice.number(0, 1)]), bulge_max=lambda: dice.number(1, 2))
    dice.settings.append((road, "location", lambda: dice.vector(0, 1)))


CASES = {"CURVE": modifier, "SPLINE_IK": spline_ik}
