"""Mesh primitives, and the nodes that change a mesh's topology."""

import functools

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


def operation(type_, inputs, dice, sorts=MESHES, is_odd=None, **choices):
    tree = Tree(dice)
    mesh = tree.owner.data
    if dice.flag() if is_odd is None else is_odd:
        add_oddities(dice, mesh)
    uvs = mesh.uv_layers.new()
    for corner in mesh.loops:
        uvs.data[corner.index].uv = mesh.vertices[corner.vertex_index].co.xy * (2 if corner.index < 8 else 1)
    for face in mesh.polygons:
        face.use_smooth = dice.flag()
    node = tree.random_node(type_, dice.choice(sorts), inputs, **choices)
    tree.show(node, domain=MESH_DOMAINS)
    show_edge_order(tree)


def bound_box(dice):
    tree = Tree(dice)
    geometry = tree.geometry(*dice.choice([("mesh",), ("points",), ("curves",), ("mesh", "points", "instances")]))
    if dice.flag():
        geometry = tree.store(geometry, tree.field("VALUE", 0.1, 1), "radius")
    tree.show(tree.random_node("BoundBox", inputs={"Geometry": geometry}))


def merge_points(dice):
    tree = Tree(dice)
    points = tree.store(tree.geometry("points", "points", "points", "mesh"), tree.field("INT", 0, 99), "float id")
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
        "ScaleElements": {}, "SubdivideMesh": {"Level": (0, 3)},
        "SubdivisionSurface": {"Level": (0, 2), "Quality": (3, 5), "Edge Crease": (-1, 1), "Vertex Crease": (-1, 1)},
    }.items()},
    **{f"Extrude {mode.lower()}": functools.partial(operation, "ExtrudeMesh", {}, mode=[mode])
       for mode in ("VERTICES", "EDGES", "FACES")},
    "MergePoints": merge_points,
}
