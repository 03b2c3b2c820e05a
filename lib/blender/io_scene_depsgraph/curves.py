"""The data of curve objects."""

from typing import Iterator

import bpy
from mathutils import geometry

from . import versions
from .modifier_details import later_than
from .properties import custom_properties
from .schema import Json, Rna, plain_kind
from .settings import carry, put
from .state import Export

CAN_APPLY_ON_SPLINE = ("ARMATURE", "CAST", "CURVE", "LATTICE", "SHRINKWRAP", "SIMPLE_DEFORM", "SMOOTH", "WAVE")


def why_not_live_on_curve(modifier: Rna) -> str | None:
    """The library runs hooks on the control points, and all else on the surface."""
    if modifier.type in CAN_APPLY_ON_SPLINE and modifier.use_apply_on_spline:
        return f"a modifier of type {modifier.type} that moves control points"
    if modifier.type != "HOOK" and any(each.type == "HOOK" for each in later_than(modifier)):
        return f"a modifier of type {modifier.type} before a curve's hook"
    if modifier.type == "HOOK" and versions.has_older_curves() and any(
            "ALIGNED" in (point.handle_left_type, point.handle_right_type)
            for spline in modifier.id_data.data.splines for point in spline.bezier_points):
        return "a modifier of type HOOK, after which this Blender aligns handles"
    if modifier.type == "NODES" and becomes_wire(modifier.id_data):
        return "a modifier of type NODES, to which Blender gives the curve as a mesh without faces"
    return versions.OLDER_NURBS if modifier.type == "NODES" and versions.gives_older_nurbs(modifier.id_data) else None


def becomes_wire(owner: Rna) -> bool:
    """Whether Blender makes a mesh of the curve before its modifiers, where the library has no faces to make one of."""
    curve = owner.data
    is_filled = curve.dimensions == "2D" and curve.fill_mode != "NONE"
    if curve.extrude or curve.bevel_depth or curve.bevel_object:
        return False
    if is_filled:
        return not any(spline.use_cyclic_u for spline in curve.splines)
    surface = [each for each in owner.modifiers if each.show_viewport and each.type != "HOOK"]
    return bool(surface) and surface[0].type == "NODES" and any(each.type != "NODES" for each in surface)


def can_be_evaluated(spline: Rna) -> bool:
    """As dg__spline_fits_knots, for one that has two points."""
    count, order = int(spline.point_count_u), int(spline.order_u)
    if spline.type != "NURBS" or count < order or not spline.use_bezier_u:
        return count >= (order if spline.type == "NURBS" else 2)
    return count % (order - 1) == 0 if spline.use_cyclic_u else bool(spline.use_endpoint_u) or count > order


def lacking_on_path(constraint: Rna) -> Iterator[str]:
    """Where Blender does not give a constraint the path that the library does."""
    target = getattr(constraint, "target", None)
    if constraint.type not in ("FOLLOW_PATH", "CLAMP_TO") or target is None or target.type != "CURVE":
        return
    curve = target.data
    if not curve.use_path:
        yield "having no path, since its target's use_path is off"
    elif constraint.type == "CLAMP_TO" and not (curve.splines and can_be_evaluated(curve.splines[0])):
        yield "going to the origin, since its target has no path"
    elif constraint.type == "CLAMP_TO" and versions.has_older_curves():
        yield "the box that this Blender takes for the curve"
    elif getattr(constraint, "use_curve_radius", False) and curve.dimensions == "2D" and not (
            curve.use_radius or curve.extrude or curve.bevel_depth or curve.bevel_object):
        yield "the radius of 0 that a 2D curve can give while its use_radius is off"


def has_crossing_outlines(curve: Rna) -> bool:
    """A constrained Delaunay triangulation of them has a vertex of its own at each crossing."""
    copy = curve.copy()
    holder = bpy.data.objects.new(".depsgraph", copy)
    try:
        copy.fill_mode, copy.bevel_mode, copy.extrude, copy.bevel_depth = "NONE", "ROUND", 0, 0
        for spline in [each for each in copy.splines if not each.use_cyclic_u]:
            copy.splines.remove(spline)
        wire = holder.to_mesh()
        if wire is None or not wire.edges:
            return False
        points, edges = [vertex.co.xy for vertex in wire.vertices], [tuple(edge.vertices) for edge in wire.edges]
        return not all(geometry.delaunay_2d_cdt(points, edges, [], 0, 1e-6)[3])
    finally:
        bpy.data.objects.remove(holder)
        bpy.data.curves.remove(copy)


def is_level(spline: Rna) -> bool:
    heights = {place.z for point in spline.bezier_points for place in (point.handle_left, point.co, point.handle_right)}
    return len(heights | {point.co.z for point in spline.points}) == 1


def lacking(curve: Rna) -> Iterator[str]:
    cyclic = {spline.use_cyclic_u for spline in curve.splines}
    if curve.shape_keys is not None:
        yield "its shape keys"
    if curve.dimensions == "3D" and curve.twist_mode == "TANGENT" and any(
            spline.type == "BEZIER" for spline in curve.splines):
        yield "the places where twist_mode = 'TANGENT' turns a Bezier spline over"
    if versions.has_older_curves() and curve.dimensions == "3D" and curve.twist_mode == "MINIMUM" and any(
            spline.use_cyclic_u and not is_level(spline) for spline in curve.splines):
        yield "the twist that this Blender gives a cyclic spline"
    if len(cyclic) == 2 and {curve.bevel_factor_mapping_start, curve.bevel_factor_mapping_end} != {"RESOLUTION"}:
        yield "the points that cyclic splines lose when open ones have a bevel factor mapped by length"
    if curve.dimensions == "2D" and curve.fill_mode != "NONE" and True in cyclic:
        if getattr(curve, "fill_solver", "SWEEP_LINE") != "SWEEP_LINE":
            yield f"fill_solver = {curve.fill_solver!r}"
        elif has_crossing_outlines(curve):
            yield "the filling of outlines that cross"


def write_spline(export: Export, path: str, spline: Rna) -> Json:
    key, noun = ("bezier_points", "Bezier point") if spline.type == "BEZIER" else ("points", "spline point")
    points = [carry(export, f"{path}.{key}[{index}]", point, plain_kind(noun))
              for index, point in enumerate(getattr(spline, key))]
    # Only a NURBS spline has an order. Blender's own Bezier primitives have 0 there.
    unused = () if spline.type == "NURBS" else ("order_u",)
    return put(carry(export, path, spline, plain_kind("spline"), unused), **{key: points})


def write_curve(export: Export, path: str, curve: Rna) -> Json:
    kind = plain_kind("curve data")
    for what in lacking(curve):
        export.lose(path, what)
    return put(carry(export, path, curve, kind), properties=custom_properties(export, path, curve, kind),
               materials=[material and export.name(material) for material in curve.materials],
               splines=[write_spline(export, f"{path}.splines[{index}]", spline)
                        for index, spline in enumerate(curve.splines)])
