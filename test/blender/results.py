"""Blender's results and the program's in one form, and their differences."""

import math

import bpy
from mathutils import Vector, kdtree

import geometry_sets
import mesh_details
from exporter_case import flat

END_OF_ID = 2**31 - 1
SURFACES = ("CURVE", "FONT", "SURFACE", "META")


def mesh_result(positions, faces):
    return {"positions": [list(position) for position in positions], "faces": [list(face) for face in faces]}


def blender_results(dice):
    graph = bpy.context.evaluated_depsgraph_get()
    results = {}
    for shown in (each.evaluated_get(graph) for each in bpy.context.view_layer.objects if each.visible_get()):
        result = results[shown.name] = {"matrix": flat(shown.matrix_world[:3])}
        for bone in shown.pose.bones if shown.pose else ():
            result[f"bone {bone.name}"] = flat(bone.matrix[:3])
        if dice.checks_geometry and any(each.type == "NODES" for each in shown.modifiers):
            result["geometry"] = geometry_sets.of_blender(shown, graph)
        elif shown.type in ("MESH", *SURFACES) and not dice.checks_geometry:
            mesh = shown.to_mesh()
            if mesh is not None and len(mesh.vertices if shown.type == "MESH" else mesh.polygons) > 0:
                result["mesh"] = mesh_result((each.co for each in mesh.vertices),
                                             (each.vertices for each in mesh.polygons))
                if dice.checks_details:
                    result["details"] = mesh_details.of_blender(shown, shown.data if shown.type == "MESH" else mesh)
            shown.to_mesh_clear()
    for instance in () if dice.checks_geometry else graph.object_instances:
        # Blender lists a curve's faces as an instance of that object.
        depth = sum(step != END_OF_ID for step in instance.persistent_id)
        if instance.is_instance and not (instance.object.original == instance.parent.original and depth == 1
                                         and instance.parent.type in SURFACES):
            results[instance.parent.name].setdefault("instances", []).append(flat(instance.matrix_world[:3]))
    return results


def dumped_results(dump, dice):
    results = {}
    for name, shown in dump["objects"].items():
        result = results[name] = {"matrix": flat(shown["matrix_world"][:3])}
        for bone, pose in shown.get("bones", {}).items():
            result[f"bone {bone}"] = flat(pose["matrix"][:3])
        if dice.checks_geometry:
            if any(each.type == "NODES" for each in bpy.data.objects[name].modifiers):
                result["geometry"] = geometry_sets.of_dump(shown)
            continue
        if shown.get("mesh", {}).get("positions"):
            result["mesh"] = mesh_result(shown["mesh"]["positions"], shown["mesh"]["faces"])
            if dice.checks_details:
                result["details"] = mesh_details.of_dump(shown["mesh"])
        if shown.get("instances"):
            result["instances"] = [flat(instance["matrix_world"][:3]) for instance in shown["instances"]]
    return results


def gap(found, expected):
    if len(found) != len(expected) or not all(map(math.isfinite, found + expected)):
        return math.inf
    return max((abs(a - b) / (1 + abs(b)) for a, b in zip(found, expected)), default=0)


def nearest_gap(found, expected):
    """From each point to the nearest of the other set."""
    tree = kdtree.KDTree(len(expected))
    for index, point in enumerate(expected):
        tree.insert(point, index)
    tree.balance()
    return max((gap(point, expected[tree.find(point)[1]]) for point in found), default=0)


def centres(mesh):
    return [[sum(mesh["positions"][index][axis] for index in face) / len(face) for axis in range(3)]
            for face in mesh["faces"]]


def from_lowest(face):
    start = face.index(min(face))
    return face[start:] + face[:start]


def areas(mesh):
    """The whole area, and the sum of the faces' vector areas, which tells their winding."""
    vectors = [sum((Vector(mesh["positions"][a]).cross(mesh["positions"][b])
                    for a, b in zip(face, face[1:] + face[:1])), Vector()) / 2 for face in mesh["faces"]]
    return [sum(each.length for each in vectors), *sum(vectors, Vector())]


def mesh_gap(found, expected, dice):
    if any(len(found[key]) != len(expected[key]) for key in found):
        return math.inf
    if dice.in_any_triangles:
        points = found["positions"], expected["positions"]
        return max(nearest_gap(*points), nearest_gap(*points[::-1]), gap(areas(found), areas(expected)))
    if dice.in_any_order:
        pairs = [(found["positions"], expected["positions"]), (centres(found), centres(expected))]
        return max(max(nearest_gap(a, b), nearest_gap(b, a)) for a, b in pairs)
    if sorted(map(from_lowest, found["faces"])) != sorted(map(from_lowest, expected["faces"])):
        return math.inf
    return gap(flat(found["positions"]), flat(expected["positions"]))


def instances_gap(found, expected):
    if len(found) != len(expected):
        return math.inf
    return max(min(gap(one, other) for other in others)
               for some, others in ((found, expected), (expected, found)) for one in some)


def differences(found, expected, dice):
    for name in sorted(found.keys() | expected.keys()):
        ours, theirs = found.get(name, {}), expected.get(name, {})
        for key in sorted(ours.keys() | theirs.keys()):
            if key not in ours or key not in theirs:
                yield f"{name}: {key} is {'not in Blender' if key in ours else 'missing'}"
                continue
            if key == "geometry":
                yield from (f"{name}: {each}" for each in geometry_sets.differences(ours[key], theirs[key], dice))
                continue
            if key == "details":
                if tables := list(mesh_details.differences(ours[key], theirs[key], dice)):
                    yield f"{name}: the mesh differs in {', '.join(tables)}"
                continue
            size = (mesh_gap(ours[key], theirs[key], dice) if key == "mesh" else
                    instances_gap(ours[key], theirs[key]) if key == "instances" else gap(ours[key], theirs[key]))
            if not size <= dice.tolerance:
                yield f"{name}: {key} is off by {size:.3g}"
