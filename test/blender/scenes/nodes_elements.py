"""The geometry nodes that read and set what elements have, and that select, reorder and copy them."""

import functools

import bmesh

from exporter_case import add_material
from node_case import DOMAINS, Tree, case

ALL = ("mesh", "points", "curves", "instances")
ANY = [("mesh",), ("mesh",), ("points",), ("curves",), ("instances",), ALL]
MOSTLY_MESHES = [("mesh",)] * 4 + [ALL]
MESH_DOMAINS = list(DOMAINS["mesh"])
INDEX_RANGE = (-3, 30)


class Ragged(Tree):
    """Its meshes have loose parts, an edge of three faces, smooth faces, sharp edges and materials."""

    def __init__(self, dice):
        self.materials = [None, *(add_material(name) for name in "ABC")]
        super().__init__(dice)

    def mesh_object(self, name):
        dice, shape = self.dice, super().mesh_object(name)
        made = bmesh.new()
        made.from_mesh(shape.data)
        old = list(made.verts)
        fin = dice.choice(list(made.edges)).verts
        new = [made.verts.new(dice.vector(0, 2)) for _ in range(dice.choice([0, 5]))]
        if new:
            made.faces.new([*fin, new[0]])
            made.edges.new([new[1], dice.choice(old)])
            made.edges.new([new[3], new[2]])
        smoothness, sharpness = dice.choice([0, 0.7, 1]), dice.choice([0, 0.2])
        for _ in range(dice.randint(0, 3)):
            shape.data.materials.append(dice.choice(self.materials))
        for face in made.faces:
            face.smooth = dice.flag(smoothness)
            face.material_index = dice.randrange(max(len(shape.data.materials), 1))
        for edge in made.edges:
            edge.smooth = not dice.flag(sharpness)
        made.to_mesh(shape.data)
        made.free()
        return shape

    def feed(self, socket, choice, sorts):
        if socket.type == "MATERIAL":
            socket.default_value = self.dice.choice(self.materials)
        elif (socket.hide_value and socket.type != "GEOMETRY" and isinstance(choice or (), tuple)
              and self.dice.flag(0.7)):
            self.set(socket, self.field(socket.type, *(choice or ())))
        else:
            super().feed(socket, choice, sorts)

    def with_edge_order(self, geometry):
        """Edges are compared in any order, so attributes must tell their indices and their directions."""
        geometry = self.store(geometry, self.add("InputIndex").outputs[0], "edge index", "EDGE")
        return self.store(geometry, self.add("InputMeshEdgeVertices").outputs[0], "first end", "EDGE")

    def with_custom_normals(self, geometry):
        leaning = self.add("ShaderNodeVectorMath", self.add("InputNormal"), self.dice.vector(0, 0.3))
        return self.add("SetMeshNormal", geometry, leaning, mode="TANGENT_SPACE").outputs[0]


def read(type_, inputs, domains, dice):
    tree = Ragged(dice)
    tree.show(tree.random_node(type_, inputs=inputs), dice.choice(MOSTLY_MESHES), domains)


def reading(type_, inputs=None, domains=MESH_DOMAINS):
    return functools.partial(read, type_, inputs, domains)


def change(type_, sorts, inputs, choices, dice):
    """The input has ids, and a field that the node gives is stored on the domain that it works on."""
    tree = Ragged(dice)
    geometry = tree.geometry(*dice.choice(sorts))
    if dice.flag():
        geometry = tree.add("SetID", geometry, None, tree.field("INT", -50, 50)).outputs[0]
    node = tree.random_node(type_, inputs={"Geometry": geometry, "Mesh": geometry, "Points": geometry, **inputs},
                            **choices)
    result = dice.choice([each for each in node.outputs if each.type == "GEOMETRY"])
    if node.outputs[-1].type == "INT":
        domain = "INSTANCE" if type_ == "SplitToInstances" else node.domain.replace("SPLINE", "CURVE")
        result = tree.store(result, node.outputs[-1], "shown", domain)
    result = tree.store(result, tree.add("InputNamedAttribute", "G").outputs[0], "weights")
    tree.set(tree.end.inputs[0], tree.with_edge_order(result))


def changing(type_, sorts=ANY, inputs=None, **choices):
    return functools.partial(change, type_, sorts, inputs or {}, choices)


def normals(dice):
    """Curves are left out, since their normals have cases of their own."""
    tree = Ragged(dice)
    geometry = tree.geometry("mesh", "points")
    tree.show(tree.random_node("InputNormal"), tree.with_custom_normals(geometry) if dice.flag() else geometry,
              MESH_DOMAINS)


def set_normals(dice):
    tree = Ragged(dice)
    unit = tree.add("ShaderNodeVectorMath", tree.field("VECTOR"), operation="NORMALIZE")
    node = tree.random_node("SetMeshNormal", dice.choice(MOSTLY_MESHES), {"Custom Normal": dice.choice([unit, ...])})
    tree.set(tree.end.inputs[0], node)


def change_under_custom_normals(dice):
    """Free normals stay as they are. The others keep their angles to their fans, which lose faces or are moved."""
    tree = Ragged(dice)
    geometry = tree.with_custom_normals(tree.start)
    if dice.flag():
        unit = tree.add("ShaderNodeVectorMath", tree.field("VECTOR"), operation="NORMALIZE")
        geometry = tree.add("SetMeshNormal", geometry, unit, mode="FREE",
                            domain=dice.choice(["POINT", "FACE", "CORNER"]))
    type_ = dice.choice(["SetPosition", "DeleteGeometry", "DuplicateElements", "SetShadeSmooth", "SortElements"])
    inputs = {"Geometry": geometry, "Mesh": geometry, "Position": ..., "Offset": (-0.1, 0.1)}
    tree.set(tree.end.inputs[0], tree.random_node(type_, inputs=inputs))


def smooth_by_angle(dice):
    tree = Ragged(dice)
    is_gentle = tree.add("FunctionNodeCompare", tree.add("InputMeshEdgeAngle"), operation="LESS_EQUAL")
    tree.give_value(is_gentle.inputs[1], (0.1, 2))
    edges = tree.add("SetShadeSmooth", tree.start, tree.add("InputEdgeSmooth"), is_gentle, domain="EDGE")
    tree.set(tree.end.inputs[0], tree.add("SetShadeSmooth", edges))


def domain_size(dice):
    tree = Ragged(dice)
    tree.show(tree.random_node("AttributeDomainSize", ALL))


LIST_INPUTS = {**dict.fromkeys(["Face Index", "Edge Index", "Vertex Index"], INDEX_RANGE), "Sort Index": (-6, 6)}
CORNER_INPUTS = {"Corner Index": INDEX_RANGE, "Offset": (-9, 9)}

CASES = {
    **{type_: reading(type_) for type_ in (
        "InputShadeSmooth", "InputEdgeSmooth", "InputMeshEdgeAngle", "InputMeshEdgeVertices", "InputMeshFaceArea",
        "InputMeshEdgeNeighbors", "InputMeshVertexNeighbors", "InputMeshFaceNeighbors", "InputMeshIsland",
        "InputMaterialIndex", "MaterialSelection")},
    **{type_: reading(type_, LIST_INPUTS)
       for type_ in ("CornersOfFace", "CornersOfEdge", "CornersOfVertex", "EdgesOfVertex")},
    **{type_: reading(type_, CORNER_INPUTS)
       for type_ in ("OffsetCornerInFace", "FaceOfCorner", "VertexOfCorner", "EdgesOfCorner")},
    "InputMeshFaceIsPlanar": reading("InputMeshFaceIsPlanar", {"Threshold": (0, 0.2)}),
    "InputNormal": normals,
    "SetMeshNormal": set_normals,
    "custom normals": change_under_custom_normals,
    "smooth by angle": smooth_by_angle,
    "AttributeDomainSize": domain_size,
    "InputRadius": case("InputRadius", ANY),
    "Points": case("Points", inputs={"Count": (-1, 5)}),
    **{type_: changing(type_) for type_ in (
        "DeleteGeometry", "SeparateGeometry", "SeparateComponents", "SetID", "SetMaterial")},
    **{type_: changing(type_, MOSTLY_MESHES) for type_ in ("SetShadeSmooth", "ReplaceMaterial", "MeshToPoints")},
    **{type_: changing(type_, [("points",), ALL]) for type_ in ("SetPointRadius", "PointsToVertices")},
    "SetMaterialIndex": changing("SetMaterialIndex", MOSTLY_MESHES, {"Material Index": (-2, 4)}),
    "DuplicateElements": changing("DuplicateElements", [ALL], {"Amount": (-1, 4)}),
    "SortElements": changing("SortElements", [ALL], {"Group ID": (-9, 9)}),
    "SplitToInstances": changing("SplitToInstances", [("mesh",), ALL], {"Group ID": (-9, 20)}),
}
