"""Curve objects: their paths, what follows those, and their surfaces."""

import functools
import math

import bpy
from mathutils import Vector

from exporter_case import add_object
from io_scene_depsgraph.schema import KINDS, plain_kind
from random_case import add_rig, place

TYPES = ("POLY", "BEZIER", "NURBS")
HANDLES = ("FREE", "VECTOR", "ALIGNED", "AUTO")
NO_SURFACE = dict.fromkeys(("extrude", "bevel_depth", "offset", "fill_mode", "bevel_mode"))


def freeze(dice, *keys):
    """For settings that are animated, or after an edit of which Blender does not evaluate all that it should."""
    dice.settings = [setting for setting in dice.settings if setting[1] not in keys]


def add_spline(dice, curve, type_=None, size=2.0, middle=(0, 0, 0), **choices):
    """Points round most of an uneven ring, so that it has no cusp, where Blender's frames are ill-conditioned."""
    spline = curve.splines.new(type_ or dice.choice(TYPES))
    points = spline.bezier_points if spline.type == "BEZIER" else spline.points
    points.add(dice.randint(3, 6))
    way = dice.choice([-1, 1])
    for index, point in enumerate(points):
        angle = way * 2 * math.pi * index / len(points) + 0.3
        out, ahead = Vector((math.cos(angle), math.sin(angle), 0)), Vector((-math.sin(angle), math.cos(angle), 0)) * way

        def near(spot, reach):
            noise = Vector([dice.uniform(-reach, reach) for _ in range(3)])
            return Vector(middle) + size * (spot + noise * Vector((1, 1, 3 * (curve.dimensions == "3D"))))

        if spline.type == "BEZIER":
            point.co = near(out, 0.12)
            point.handle_left, point.handle_right = (near((point.co - Vector(middle)) / size + ahead * step, 0.04)
                                                     for step in (-0.25, 0.25))
        else:
            point.co = (*near(out, 0.12), dice.number(0.6, 1.6))
        point.tilt, point.radius = dice.number(-0.6, 0.6), dice.number(0.6, 1.4)
        dice.settings += [(point, "tilt", lambda: dice.number(-0.6, 0.6)),
                          (point, "radius", lambda: dice.number(0.6, 1.4))]
    if spline.type == "BEZIER" and dice.flag(0.3):
        points[1].handle_right_type = points[2].handle_left_type = "VECTOR"
    fixed = dict.fromkeys(("order_v", "resolution_v", "use_cyclic_v", "use_endpoint_v", "use_bezier_v", "hide"))
    dice.shake(spline, plain_kind("spline"), **{**fixed, "resolution_u": [1, 2, 3, 7], "order_u": [2, 3, 4],
                                                "use_bezier_u": lambda: dice.flag(0.2), **choices})
    freeze(dice, "tilt_interpolation", "radius_interpolation")
    return spline


def add_curve(dice, name="Curve", dimensions=None, type_=None, size=2.0):
    """An object with one spline, whose curve's own settings are left as they are."""
    curve = bpy.data.curves.new(name, "CURVE")
    curve.dimensions = dimensions or dice.choice(["2D", "3D", "3D"])
    add_spline(dice, curve, type_, size)
    return place(add_object(name, curve), dice)


def shake_curve(dice, curve, **choices):
    has_bezier = any(spline.type == "BEZIER" for spline in curve.splines)
    mappings = ["RESOLUTION", *["SEGMENTS", "SPLINE"] * (len(curve.splines) == 1)]
    fixed = dict.fromkeys(("dimensions", "resolution_u", "resolution_v", "use_auto_texspace", "texspace_location",
                           "texspace_size", "render_resolution_u", "render_resolution_v"))
    dice.shake(curve, plain_kind("curve data"), **{
        **fixed, "eval_time": lambda: dice.number(-30, 130), "path_duration": [40, 100],
        "bevel_factor_mapping_start": mappings, "bevel_factor_mapping_end": mappings,
        "twist_mode": ["Z_UP", "MINIMUM", "MINIMUM", *["TANGENT"] * (not has_bezier)], **choices})
    freeze(dice, "use_path")


def add_path(dice):
    road = add_curve(dice)
    if dice.flag(0.3):
        add_spline(dice, road.data, size=dice.choice([0.5, 9]))
    shake_curve(dice, road.data, **NO_SURFACE)
    if dice.flag():
        spline = road.data.splines[0]
        for frame in (1, 60):
            road.data.eval_time = dice.number(-30, 130)
            road.data.keyframe_insert("eval_time", frame=frame)
            point = (spline.bezier_points or spline.points)[0]
            point.co.x += dice.number(-0.1, 0.1)
            point.keyframe_insert("co", index=0, frame=frame)
        bpy.context.scene.frame_set(1)
        freeze(dice, "eval_time")
    return road


def constrained(type_, dice):
    road, rig, owner = add_path(dice), add_rig(dice), place(add_object("Owner"), dice)
    owner.parent = place(add_object("Parent"), dice)
    owner.location *= 4
    constraint = dice.choice([owner, rig.pose.bones["B"]]).constraints.new(type_)
    constraint.target = road
    dice.shake(constraint, KINDS["constraint"][type_], space_object=[add_curve(dice, "Space")],
               offset=lambda: dice.number(-30, 30), forward_axis=None, up_axis=None)
    if type_ == "FOLLOW_PATH":  # Blender holds it invalid if they are one axis
        ahead, up = dice.sample("XYZ", 2)
        constraint.forward_axis, constraint.up_axis = dice.choice(["FORWARD_", "TRACK_NEGATIVE_"]) + ahead, "UP_" + up
    road.data.update_tag()


def child(dice):
    car = place(add_object("Car"), dice)
    car.parent = add_path(dice)
    car.track_axis = dice.choice(["POS_X", "POS_Y", "POS_Z", "NEG_X", "NEG_Y", "NEG_Z"])
    car.up_axis = dice.choice("XYZ")
    car.matrix_parent_inverse = place(add_object("Empty"), dice).matrix_basis


def add_shapes(dice, curve):
    """Gives a curve a bevel object with a hole, and perhaps a taper."""
    bevel = curve.bevel_object = add_curve(dice, "Bevel", "2D", size=0.2)
    if bevel.data.splines[0].use_cyclic_u and dice.flag():
        add_spline(dice, bevel.data, "POLY", size=0.03, use_cyclic_u=[True])
    freeze(dice, "use_cyclic_u")
    dice.settings.append((bevel, "scale", lambda: dice.vector(1, 0.3)))
    if dice.flag():
        curve.taper_object = add_object("Taper", bpy.data.curves.new("Taper", "CURVE"))
        spline = curve.taper_object.data.splines.new(dice.choice(["POLY", "NURBS"]))
        spline.points.add(4)
        for index, point in enumerate(spline.points):
            point.co = index + dice.number(-0.3, 0.3), dice.number(0.3, 1.2), 0, 1


def shake_surface(dice, curve, **choices):
    def maybe(high):
        return lambda: dice.number(0.01, high) * dice.flag(0.6)

    shake_curve(dice, curve, **{
        "extrude": maybe(0.3), "bevel_depth": maybe(0.1), "offset": lambda: maybe(0.06)() * dice.choice([-1, 1]),
        "bevel_mode": ["ROUND", "ROUND", "OBJECT"], "bevel_resolution": [0, 1, 2],
        "bevel_factor_start": lambda: dice.uniform(0, 1) * dice.flag(),
        "bevel_factor_end": lambda: 1 - dice.uniform(0, 1) * dice.flag(), **choices})


def swept(dice):
    """Quads alone, so vertices have Blender's order."""
    curve = add_curve(dice).data
    add_shapes(dice, curve)
    if dice.flag(0.3):
        add_spline(dice, curve, size=dice.choice([0.3, 12]))
    for name in "ABCD":
        curve.materials.append(bpy.data.materials.new(name))
    is_3d = curve.dimensions == "3D"
    shake_surface(dice, curve, use_fill_caps=[False], fill_mode=["FULL", "BACK", "FRONT", "HALF"] if is_3d else None)
    dice.checks_details, dice.unchecked_details = True, {"normals"}


def capped(dice):
    """Blender can turn a cap inward beside a sharp bend or on a short stretch, so this one is fine and long."""
    curve = add_curve(dice, dimensions="3D", type_=dice.choice(TYPES[1:])).data
    curve.splines[0].resolution_u = 7
    add_shapes(dice, curve)
    freeze(dice, "resolution_u")
    shake_surface(dice, curve, use_fill_caps=[True], twist_mode=["Z_UP", "MINIMUM"],
                  bevel_factor_start=lambda: dice.number(0, 0.3), bevel_factor_end=lambda: dice.number(0.7, 1))
    dice.in_any_triangles = True


def filled(dice):
    """An outline with holes, an island in one of those, and another outline beside it."""
    curve = add_object("Curve", bpy.data.curves.new("Curve", "CURVE")).data
    rings = [(12, (0, 0, 0)), (1.2, (-2, 0, 0)), (0.7, (1.5, 1, 0)), (0.7, (1.5, -1, 0)), (2, (20, 0, 0))]
    for size, middle in dice.sample(rings, dice.randint(1, 5)):
        add_spline(dice, curve, size=size, middle=middle, use_cyclic_u=[True] * 5 + [size != 12], resolution_u=[2, 3],
                   material_index=[0] * 7 + [1], use_endpoint_u=[False], use_bezier_u=[False])
    if dice.flag():
        add_spline(dice, curve, "POLY", size=0.2, middle=(-2, 0, 0), use_cyclic_u=[True], material_index=[0])
    for point in (point for spline in curve.splines for point in (*spline.points, *spline.bezier_points)):
        point.radius = 1  # so that a fill is flat, and its area does not rest on its triangles
    freeze(dice, "use_cyclic_u", "radius")
    for name in "AB":
        curve.materials.append(bpy.data.materials.new(name))
    shake_surface(dice, curve, fill_mode=["BOTH", "BOTH", "FRONT", "BACK"], bevel_mode=None, use_fill_caps=[False],
                  bevel_depth=[0, 0.02], offset=[0, 0, 0.02, -0.02])
    dice.in_any_triangles = True


def modified(dice):
    """Without a bevel, modifiers get loose edges."""
    owner = add_curve(dice, dimensions="3D")
    owner.data.bevel_depth, owner.data.bevel_resolution = dice.choice([0, 0.1]), 1
    dice.settings.append((owner.data, "bevel_depth", lambda: dice.choice([0, 0.1])))
    for type_ in dice.sample(["ARRAY", "MIRROR", "SCREW", "SIMPLE_DEFORM", "CAST", "SUBSURF"], 2):
        modifier = owner.modifiers.new(type_, type_)
        dice.settings.append((modifier, "show_viewport", dice.flag))
    dice.in_any_order = True


def hooked(dice):
    """Hooks on a curve with handles of every type, which has a follower and shares its data with another object."""
    road = add_curve(dice, dimensions="3D", type_=dice.choice(["BEZIER", *TYPES]))
    place(add_object("Twin", road.data), dice)
    road.data.extrude, spline = 0.2, road.data.splines[0]
    for point in spline.bezier_points:
        point.handle_left_type, point.handle_right_type = dice.choice(
            [[sort] * 2 for sort in HANDLES] + [[dice.choice(HANDLES), dice.choice(HANDLES)]])
    freeze(dice, "use_cyclic_u")  # which makes Blender move the handles
    count = len(spline.points) + 3 * len(spline.bezier_points)
    for name in "AB":
        hook = road.modifiers.new(name, "HOOK")
        control = hook.object = add_object(name)
        hook.vertex_indices_set(dice.sample(range(count), count // 2))
        hook.matrix_inverse = road.matrix_basis
        control.location = dice.vector(0, 0.2)
        dice.settings += [(control, "location", lambda: dice.vector(0, 0.2)), (hook, "strength", dice.random),
                          (hook, "show_viewport", dice.flag)]
    if dice.flag():
        road.modifiers.new("Row", "ARRAY")
    follow = add_object("Car").constraints.new("FOLLOW_PATH")
    follow.target, follow.use_curve_follow, follow.offset = road, True, dice.number(-100, 0)


def spine(dice):
    """As in a rig: the curve hangs on an armature, two of whose bones hook it, and a chain of others follows it."""
    rig, road = add_rig(dice), add_curve(dice, dimensions="3D", type_="BEZIER")
    road.parent = rig
    for point in road.data.splines[0].bezier_points:
        point.handle_left_type = point.handle_right_type = "AUTO"
    freeze(dice, "use_cyclic_u")
    bpy.context.view_layer.update()
    for index, bone in enumerate(rig.pose.bones[name] for name in "DE"):
        hook = road.modifiers.new(bone.name, "HOOK")
        hook.object, hook.subtarget = rig, bone.name
        hook.vertex_indices_set(range(3 * index, 3 * index + 3))
        hook.matrix_inverse = (rig.matrix_world @ bone.matrix).inverted() @ road.matrix_world
        dice.settings += [(bone, "location", lambda: dice.vector(0, 0.2))] * 8
    follow = rig.pose.bones["C"].constraints.new("SPLINE_IK")
    follow.target, follow.chain_count = road, 3


CASES = {**{type_: functools.partial(constrained, type_) for type_ in ("FOLLOW_PATH", "CLAMP_TO")},
         **{build.__name__: build for build in (child, swept, capped, filled, modified, hooked, spine)}}
