"""The nodes on curves. Readers get only polylines, so a result's control points are shown as those: see `view`."""

import functools
import math

import bpy

from exporter_case import add_material, add_nodes_modifier, add_object
from node_case import ATTRIBUTE_TYPES, DOMAINS, Tree, add_attributes, carried
from random_case import place

TYPES = ("CATMULL_ROM", "POLY", "BEZIER", "NURBS")
BOTH = ["POINT", "CURVE"]
SIDES = [{"LEFT"}, {"RIGHT"}, {"LEFT", "RIGHT"}]


def fill_layer(data, name, type_, domain, make):
    layer = data.attributes.get(name) or data.attributes.new(name, type_, domain)
    for each in layer.data:
        setattr(each, "vector" if type_ == "FLOAT_VECTOR" else "value", make())


def add_hair(dice, types=TYPES, least=1):
    data = bpy.data.hair_curves.new("Curves")
    data.add_curves([dice.randint(least, 7) for _ in range(dice.randint(1, 3))])
    chosen = [dice.choice(types) for _ in data.curves]
    for index, type_ in enumerate(chosen):
        data.set_types(type=type_, indices=[index])
    layers = [("position", "FLOAT_VECTOR", "POINT", lambda: dice.vector(0, 1))]
    optional = [("cyclic", "BOOLEAN", "CURVE", dice.flag), ("tilt", "FLOAT", "POINT", dice.random),
                ("radius", "FLOAT", "POINT", dice.random), ("normal_mode", "INT8", "CURVE", lambda: dice.randint(0, 1))]
    if set(chosen) != {"POLY"}:
        optional += [("resolution", "INT", "CURVE", lambda: dice.randint(1, 4))]
    if "BEZIER" in chosen:
        for side in "left", "right":
            layers += [(f"handle_{side}", "FLOAT_VECTOR", "POINT", lambda: dice.vector(0, 1)),
                       (f"handle_type_{side}", "INT8", "POINT", lambda: dice.randint(0, 3))]
    if "NURBS" in chosen:
        optional += [("nurbs_weight", "FLOAT", "POINT", lambda: dice.uniform(0.5, 2)),
                     ("nurbs_order", "INT8", "CURVE", lambda: dice.randint(2, 5)),
                     ("knots_mode", "INT8", "CURVE", lambda: dice.randint(0, 3))]
    for layer in layers + [each for each in optional if dice.flag(0.7)]:
        fill_layer(data, *layer)
    # A loop of two points turns straight back, where Blender's tangents are rounding errors.
    if (cyclic := data.attributes.get("cyclic")) is not None:
        for flag, curve in zip(cyclic.data, data.curves):
            flag.value &= curve.points_length > 3
    return add_object("Curves", add_attributes(dice, data, DOMAINS["curves"]))


def curves(tree, types=TYPES, least=1):
    return tree.object_geometry(add_hair(tree.dice, types, least))


def join(tree, *parts):
    node = tree.add("JoinGeometry")
    for part in parts:
        tree.set(node.inputs[0], part)
    return node.outputs[0]


def named(tree, name, type_):
    return tree.add("InputNamedAttribute", name, data_type=type_).outputs[0]


def view(tree, geometry):
    """The control points as polylines, with their handles and types; and the evaluated points as a wire."""
    kept = tree.store(geometry, named(tree, "curve_type", "INT"), "type", "CURVE")
    is_bezier = tree.add("FunctionNodeCompare", named(tree, "curve_type", "INT"), 2, data_type="INT", operation="EQUAL")
    for side in "left", "right":
        for name, type_ in (f"handle_{side}", "FLOAT_VECTOR"), (f"handle_type_{side}", "INT"):
            kept = tree.add("StoreNamedAttribute", kept, is_bezier, f"its {name}", named(tree, name, type_),
                            data_type=type_)
    return join(tree, without_settings(tree, tree.add("CurveSplineType", kept)), tree.add("CurveToMesh", geometry))


def without_settings(tree, geometry):
    """Blender leaves these on some polylines and not on others, and leaves some handles unwritten."""
    for pattern in "handle_*", "nurbs_*", "knots_mode", "resolution":
        geometry = tree.add("RemoveAttribute", geometry, "Wildcard", pattern)
    return geometry


def finish(tree, geometry):
    tree.set(tree.end.inputs[0], view(tree, geometry))


def store_outputs(tree, node, geometry, domains):
    for socket in carried(node, "outputs"):
        if socket.type in ATTRIBUTE_TYPES:
            geometry = tree.store(geometry, socket, f"shown {socket.identifier}", tree.dice.choice(domains))
    return geometry


def build(type_, inputs, types, least, domains, choices, dice):
    """The node gets curves of any type, or is a field that is stored on such."""
    tree = Tree(dice)
    node = tree.random_node(type_, inputs={"Curve": curves(tree, types, least), **(inputs or {})}, **choices)
    made = next((each for each in node.outputs if each.type == "GEOMETRY"), None)
    finish(tree, store_outputs(tree, node, made or curves(tree, types, least), domains))


def case(type_, inputs=None, types=TYPES, least=1, domains=("POINT",), **choices):
    return functools.partial(build, type_, inputs, types, least, domains, choices)


def evaluation(dice):
    tree = Tree(dice)
    finish(tree, curves(tree))


def normals(dice):
    tree = Tree(dice)
    geometry = curves(tree)
    if dice.flag():
        geometry = tree.random_node("SetCurveNormal", inputs={"Curve": geometry, "Selection": ...})
        geometry = tree.add("Transform", geometry, named={"Rotation": dice.vector(0, 1), "Scale": dice.vector(1, 0.5)})
    finish(tree, tree.store(geometry, tree.add("InputNormal").outputs[0], "normal", dice.choice(BOTH)))


def moved(dice):
    """Handles go with their points."""
    tree = Tree(dice)
    geometry = tree.random_node("SetPosition", inputs={"Geometry": join(tree, curves(tree), curves(tree))})
    finish(tree, tree.random_node("Transform", inputs={"Geometry": geometry}).outputs[0])


def realized(dice):
    tree = Tree(dice)
    copies = tree.add("InstanceOnPoints", tree.add("MeshLine", 2), None, curves(tree),
                      named={"Rotation": tree.field("VECTOR"), "Scale": dice.vector(1, 0.5)})
    if dice.flag():
        copies = tree.add("SubdivideCurve", copies)
    finish(tree, tree.add("RealizeInstances", join(tree, copies, curves(tree))).outputs[0])


def second_modifier(dice):
    """It gets the control points that the first one made, even those in instances."""
    tree = Tree(dice)
    tree.set(tree.end.inputs[0],
             join(tree, curves(tree), tree.add("InstanceOnPoints", tree.add("MeshLine", 2), None, curves(tree))))
    tree.group = add_nodes_modifier(tree.owner)
    tree.start, tree.end = (tree.group.nodes.new(type_) for type_ in ("NodeGroupInput", "NodeGroupOutput"))
    finish(tree, tree.add("RealizeInstances", tree.start).outputs[0])


def add_curve_object(dice):
    data = bpy.data.curves.new("Path", "CURVE")
    data.dimensions, data.twist_mode = "3D", dice.choice(["MINIMUM", "Z_UP"])
    for _ in range(dice.randint(1, 3)):
        spline = data.splines.new(dice.choice(TYPES[1:]))
        points = spline.bezier_points if spline.type == "BEZIER" else spline.points
        points.add(dice.randint(4, 6))
        for point in points:
            point.co = dice.vector(0, 1) if spline.type == "BEZIER" else (*dice.vector(0, 1), dice.uniform(0.5, 2))
            point.tilt, point.radius = dice.random(), dice.random()
        for point in spline.bezier_points:
            point.handle_left, point.handle_right = dice.vector(0, 1), dice.vector(0, 1)
            point.handle_left_type = point.handle_right_type = dice.choice(["FREE", "VECTOR", "ALIGNED", "AUTO"])
        spline.use_cyclic_u, spline.use_endpoint_u, spline.resolution_u = dice.flag(), dice.flag(), dice.randint(1, 4)
        spline.order_u = dice.randint(2, 4)
    return place(add_object("Path", data), dice)


def curve_object(dice):
    tree = Tree(dice)
    path = add_curve_object(dice)
    if dice.flag():
        geometry = tree.object_geometry(path, transform_space=dice.choice(["ORIGINAL", "RELATIVE"]))
    else:
        bpy.data.objects.remove(tree.owner)
        path.modifiers.new("Nodes", "NODES").node_group = tree.group
        geometry = tree.start.outputs[0]
    shown = view(tree, tree.store(geometry, tree.add("InputNormal").outputs[0], "normal"))
    # A curve object shows its mesh only if that has faces.
    tree.set(tree.end.inputs[0], join(tree, shown, tree.add("MeshGrid")))


def to_mesh(dice):
    tree = Tree(dice)
    dice.unchecked_details = {"normals"}  # these tubes pass through themselves, and have faces without area
    path = add_hair(dice)
    path.data.materials.append(add_material("Paint"))
    profile = tree.store(curves(tree), tree.field("VALUE"), "of the profile")
    node = tree.random_node("CurveToMesh", inputs={"Curve": tree.object_geometry(path), "Profile Curve": profile})
    tree.set(tree.end.inputs[0], tree.store(node, tree.add("InputIndex").outputs[0], "index", "EDGE"))


def sample(dice):
    tree = Tree(dice)
    tree.show(tree.random_node("SampleCurve", data_type=["FLOAT", "INT", "FLOAT_VECTOR", "FLOAT_COLOR", "QUATERNION"],
                               inputs={"Curves": curves(tree), "Factor": (-0.2, 1.2), "Length": (-1, 6),
                                       "Curve Index": (-1, 3)}))


def from_elements(type_, sort, inputs, dice):
    tree = Tree(dice)
    # Blender does not list a vertex group among the attributes of curves.
    weighted = tree.store(tree.random_node(type_, (sort,), inputs), named(tree, "G", "FLOAT"), "weight")
    finish(tree, tree.add("RemoveAttribute", weighted, None, "G").outputs[0])


def fill(dice):
    """Faces come in another order than Blender's, so only the edges are compared, and the middles of faces by those."""
    tree = Tree(dice)
    rings = []
    for radius in 4, 2, 1:
        angles = [2 * math.pi * (index + dice.random() / 2) / 12 for index in range(12)][::dice.choice([1, -1])]
        rings += [(math.cos(angle) * reach, math.sin(angle) * reach, dice.random())
                  for angle in angles for reach in [radius * dice.uniform(0.7, 1)]]
    data = bpy.data.hair_curves.new("Rings")
    data.add_curves([12] * 3)
    data.set_types(type="POLY")
    fill_layer(data, "position", "FLOAT_VECTOR", "POINT", iter(rings).__next__)
    fill_layer(data, "group", "INT", "CURVE", lambda: dice.choice([5, 5, 5, -2]))
    node = tree.random_node("FillCurve", inputs={"Curve": tree.object_geometry(add_object("Rings", data)),
                                                 "Group ID": named(tree, "group", "INT")})
    middles = tree.store(node, tree.add("InputPosition").outputs[0], "middle", "FACE")
    middles = tree.store(middles, named(tree, "middle", "FLOAT_VECTOR"), "middles", "EDGE")
    tree.set(tree.end.inputs[0], tree.add("DeleteGeometry", middles, domain="FACE", mode="ONLY_FACE"))


BEZIER = ("BEZIER", "BEZIER", "POLY")
ANY_INDEX = (-2, 9)

CASES = {
    "evaluation": evaluation, "normals": normals, "moved": moved, "realized": realized,
    "second_modifier": second_modifier, "curve_object": curve_object, "to_mesh": to_mesh, "sample": sample,
    "fill": fill,
    "mesh_to_curve": functools.partial(from_elements, "MeshToCurve", "mesh", None),
    "points_to_curves": functools.partial(from_elements, "PointsToCurves", "points", {"Curve Group ID": (-2, 3)}),
    "line": case("CurvePrimitiveLine"),
    "quadrilateral": case("CurvePrimitiveQuadrilateral"),
    "circle": case("CurvePrimitiveCircle", {"Resolution": (0, 9)}),
    "arc": case("CurveArc", {"Resolution": (0, 9)}),
    "spiral": case("CurveSpiral", {"Resolution": (0, 9)}),
    "star": case("CurveStar", {"Points": (0, 6)}),
    "quadratic": case("CurveQuadraticBezier", {"Resolution": (0, 6)}),
    "bezier_segment": case("CurvePrimitiveBezierSegment", {"Resolution": (0, 6)}),
    "length": case("CurveLength"),
    "tangent": case("InputTangent", domains=BOTH),
    "spline_length": case("SplineLength", domains=BOTH),
    "parameter": case("SplineParameter", domains=BOTH),
    "endpoints": case("CurveEndpointSelection", {"Start Size": (-1, 3), "End Size": (-1, 3)}, domains=BOTH),
    "curve_of_point": case("CurveOfPoint", {"Point Index": ANY_INDEX}, domains=BOTH),
    "offset_point": case("OffsetPointInCurve", {"Point Index": ANY_INDEX, "Offset": (-9, 9)}, domains=BOTH),
    "points_of_curve": case("PointsOfCurve", {"Curve Index": (-1, 3), "Sort Index": (-9, 9)}, domains=BOTH),
    "cyclic": case("InputSplineCyclic", domains=BOTH),
    "resolution": case("InputSplineResolution", domains=BOTH),
    "tilt": case("InputCurveTilt", domains=BOTH),
    "handles": case("InputCurveHandlePositions", types=BEZIER),
    "handle_selection": case("CurveHandleTypeSelection", domains=BOTH, mode=SIDES),
    "set_radius": case("SetCurveRadius"),
    "set_tilt": case("SetCurveTilt"),
    "set_cyclic": case("SetSplineCyclic"),
    "set_resolution": case("SetSplineResolution", {"Resolution": (-1, 5)}),
    "set_normal": case("SetCurveNormal"),
    "set_handle_type": case("CurveSetHandles", types=BEZIER, mode=SIDES),
    "set_handles": case("SetCurveHandlePositions", types=BEZIER),
    "set_type": case("CurveSplineType", least=2),  # one NURBS point with Bezier knots crashes Blender
    "reverse": case("ReverseCurve"),
    "resample": case("ResampleCurve", {"Count": (-1, 9), "Length": (0.2, 3)}),
    "to_points": case("CurveToPoints", {"Count": (1, 9), "Length": (0.2, 3)}),
    "trim": case("TrimCurve", {"Start": (-0.2, 0.8), "End": (0.2, 1.3)}),
    "subdivide": case("SubdivideCurve", {"Cuts": (-1, 3)}),
    # With a radius below 0, Blender's points between the ends of an arc lie on no arc.
    "fillet": case("FilletCurve", {"Radius": (0, 0.4), "Count": (0, 4)}, least=3),
}
