"""Mesh primitives, and the nodes that change a mesh's topology."""

import functools
import math

from exporter_case import add_material
from node_case import DOMAINS, Tree, add_attributes

MESH_DOMAINS = list(DOMAINS["mesh"])
MESHES = [("mesh",), ("mesh",), ("mesh", "points", "instances")]
RADII = [0.0, 0.4, 1.0, 1.7]
COUNTS = {"Vertices": (2, 8), "Side Segments": [0, *[1, 2, 3] * 5], "Fill Segments": [0, *[1, 2, 3] * 5]}


def show_edge_order(tree):
    """Edges are compared in any order, so each takes its index along."""
    link = tree.end.inputs[0].links[0]
    tree.set(link.to_socket, tree.store(link.from_socket, tree.add("InputIndex").outputs[0], "edge index", "EDGE"))


def primitive(type_, inputs, dice):
    tree = Tree(dice)
    tree.show(tree.random_node(type_, inputs=inputs), domain={
        "UV Map": "CORNER", **dict.fromkeys(("Top", "Side", "Bottom"), MESH_DOMAINS)})
    show_edge_order(tree)


def add_oddities(dice, mesh):
    """A fin on an edge, loose edges and a lone vertex."""
    positions = [each.co[:] for each in mesh.vertices] + [dice.vector(0, 1.5) for _ in range(4)]
    faces, new = [each.vertices[:] for each in mesh.polygons], len(mesh.vertices)
    faces.append((*dice.choice(mesh.edges).vertices, new))
    mesh.clear_geometry()
    mesh.from_pydata(positions, [(1, new + 1), (new + 2, new + 1), (new + 2, 1)], faces)
    add_attributes(dice, mesh, MESH_DOMAINS)


def operation(type_, inputs, dice, **choices):
    tree = Tree(dice)
    mesh = tree.owner.data
    if dice.flag():
        add_oddities(dice, mesh)
    uvs = mesh.uv_layers.new()
    for corner in mesh.loops:
        uvs.data[corner.index].uv = mesh.vertices[corner.vertex_index].co.xy * (2 if corner.index < 8 else 1)
    for name in "One", "Two":
        mesh.materials.append(add_material(name))
    for face in mesh.polygons:
        face.material_index = dice.flag()
        face.use_smooth = dice.flag()
    node = tree.random_node(type_, dice.choice(MESHES), inputs, **choices)
    tree.show(node, domain=MESH_DOMAINS)
    show_edge_order(tree)


def polygons(dice):
    """Faces of many corners, which are concave or not, and not quite flat."""
    tree = Tree(dice)
    count, dent = dice.randint(5, 14), dice.choice([0, 0.6])
    angles = [(index + dice.uniform(-0.4, 0.4)) * math.tau / count for index in range(count)]
    radii = [1 - dice.uniform(0, dent) for _ in angles]
    tree.owner.data.clear_geometry()
    tree.owner.data.from_pydata([(2 * radius * math.cos(angle), radius * math.sin(angle), dice.uniform(0, 0.1))
                                 for angle, radius in zip(angles, radii)], [], [range(count)])
    tree.show(tree.random_node("Triangulate", inputs={"Selection": True}))
    show_edge_order(tree)


def chain(dice):
    """Each operation starts from the order of edges that the one before left, and carries a captured UV map."""
    tree = Tree(dice)
    source = tree.add(dice.choice(["MeshCube", "MeshGrid", "MeshIcoSphere"]))
    result = tree.add("SetPosition", source, named={"Offset": tree.field("VECTOR")})
    for _ in range(2):
        type_ = dice.choice(["ExtrudeMesh", "SubdivideMesh", "SubdivisionSurface", "SplitEdges", "FlipFaces"])
        result = tree.add(type_, result, named={"Selection": tree.field("BOOLEAN")} if "Subdiv" not in type_ else {})
    tree.set(tree.end.inputs[0], tree.store(result, source.outputs["UV Map"], "uv", "CORNER"))
    show_edge_order(tree)


def bound_box(dice):
    tree = Tree(dice)
    geometry = tree.geometry(*dice.choice([("points",), ("curves",), ("curves",), *MESHES[1:]]))
    if dice.flag():
        geometry = tree.store(geometry, tree.field("VALUE", 0.1, 1), "radius")
    if dice.flag():
        geometry = tree.add("CurveSplineType", geometry, spline_type=dice.choice(["CATMULL_ROM", "NURBS"])).outputs[0]
    tree.show(tree.random_node("BoundBox", inputs={"Geometry": geometry}))


def merge_points(dice):
    tree = Tree(dice)
    points = tree.geometry("points", "points", "points", "mesh")
    points = tree.add("StoreNamedAttribute", points, None, "id", tree.field("INT", 0, 99), data_type="INT")
    tree.show(tree.random_node("MergeByDistance", inputs={"Geometry": points, "Distance": (0, 1.2)}))


CASES = {
    **{type_: functools.partial(primitive, type_, inputs) for type_, inputs in {
        "MeshGrid": {}, "MeshCube": {}, "MeshLine": {"Count": (0, 6), "Resolution": (0.2, 2)},
        "MeshCircle": {"Vertices": (2, 8)}, "MeshUVSphere": {"Segments": (2, 8), "Rings": (1, 6)},
        "MeshIcoSphere": {"Subdivisions": (0, 4)}, "MeshCylinder": {**COUNTS, "Radius": RADII},
        "MeshCone": {**COUNTS, "Radius Top": RADII, "Radius Bottom": RADII}}.items()},
    "BoundBox": bound_box,
    **{type_: functools.partial(operation, type_, inputs) for type_, inputs in {
        "MergeByDistance": {"Distance": (0, 1.2)}, "SplitEdges": {}, "FlipFaces": {}, "Triangulate": {},
        "ScaleElements": {}, "DualMesh": {}, "SubdivideMesh": {"Level": (0, 3)},
        "SubdivisionSurface": {"Level": (0, 2), "Quality": (3, 5), "Edge Crease": (-1, 1), "Vertex Crease": (-1, 1)},
    }.items()},
    **{f"Extrude {mode.lower()}": functools.partial(operation, "ExtrudeMesh", {}, mode=[mode])
       for mode in ("VERTICES", "EDGES", "FACES")},
    "Triangulate polygons": polygons,
    "Chain": chain,
    "MergePoints": merge_points,
}
