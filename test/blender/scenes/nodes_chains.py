"""Whole trees as tutorials build them, in which each node gets what other nodes made, and so rests on their order."""

from exporter_case import add_material
from node_case import Tree


def join(tree, *parts):
    node = tree.add("JoinGeometry")
    for part in parts:
        tree.set(node.inputs[0], part)
    return node


def random_value(tree, low, high, type_="FLOAT"):
    node = tree.add("FunctionNodeRandomValue", low, high, data_type=type_)
    tree.give_value(node.inputs["Seed"], (0, 99))
    return node


def city(tree):
    """Extruded and shrunk faces of a grid, painted by the captured selection of their tops."""
    grid = tree.add("MeshGrid", 4, 4, tree.dice.randint(2, 4), tree.dice.randint(2, 4))
    plots = tree.add("ScaleElements", tree.add("SplitEdges", grid), None, 0.8)
    towers = tree.add("ExtrudeMesh", plots, named={"Offset Scale": random_value(tree, 0.5, 2)})
    roofs = tree.add("ScaleElements", towers, towers.outputs["Top"], random_value(tree, 0.3, 1))
    return tree.add("SetMaterial", roofs, towers.outputs["Top"], add_material("Roof"))


def forest(tree):
    """Cones on noisy ground that sway with time, and are then realized."""
    ground = tree.add("SubdivideMesh", tree.add("MeshGrid", 3, 3), 1)
    height = tree.add("ShaderNodeCombineXYZ", None, None, tree.add("ShaderNodeTexNoise", named={"Scale": 0.7}))
    ground = tree.add("SetPosition", ground, named={"Offset": height})
    points = tree.add("DistributePointsOnFaces", ground, distribute_method="POISSON",
                      named={"Distance Min": 0.6, "Density Max": 3})
    trees = tree.add("InstanceOnPoints", points, None, tree.add("MeshCone", 5),
                     named={"Rotation": points.outputs["Rotation"], "Scale": random_value(tree, 0.1, 0.4)})
    sway = tree.add("ShaderNodeMath", tree.add("InputSceneTime"), operation="SINE")
    trees = tree.add("RotateInstances", trees, None, tree.add("ShaderNodeCombineXYZ", sway))
    return join(tree, ground, tree.add("RealizeInstances", trees) if tree.dice.flag() else trees)


def fence(tree):
    """Posts along a trimmed curve, and a rail that is swept along it."""
    path = tree.add("TrimCurve", tree.add("CurvePrimitiveBezierSegment", 6, tree.dice.vector(-2, 0.5)))
    tree.give_value(path.inputs["End"], (0.5, 1))
    points = tree.add("CurveToPoints", path, tree.dice.randint(2, 6))
    posts = tree.add("InstanceOnPoints", points, None, tree.add("MeshCylinder", 4),
                     named={"Rotation": points.outputs["Rotation"], "Scale": (0.1, 0.1, 0.1)})
    rail = tree.add("CurveToMesh", tree.add("ResampleCurve", path), tree.add("CurvePrimitiveCircle", 5, 0.05))
    return join(tree, tree.add("SetShadeSmooth", rail), posts)


def wireframe(tree):
    """Tubes along some edges of the modifier's own mesh, with a ball on each vertex."""
    kept = tree.add("DeleteGeometry", tree.start, random_value(tree, 0.3, None, "BOOLEAN"), domain="FACE")
    tubes = tree.add("CurveToMesh", tree.add("MeshToCurve", kept), tree.add("CurvePrimitiveCircle", 3, 0.05))
    balls = tree.add("InstanceOnPoints", kept, None, tree.add("MeshIcoSphere", 0.1, 1))
    return tree.add("RealizeInstances", join(tree, tubes, balls))


def draped(tree):
    """A grid that is dropped on the modifier's mesh, loses what misses it, and is blurred."""
    sheet = tree.add("Transform", tree.add("MeshGrid", 2.1, 2.3, 6, 6), named={"Translation": (0.013, 0.027, 3)})
    ray = tree.add("Raycast", tree.start)
    sheet = tree.add("SeparateGeometry", sheet, ray.outputs["Is Hit"])
    sheet = tree.add("SetPosition", sheet, None, ray.outputs["Hit Position"])
    blur = tree.add("BlurAttribute", tree.add("InputPosition"), 2, data_type="FLOAT_VECTOR")
    return tree.add("SetPosition", sheet, None, blur)


def greebles(tree):
    """A repeat zone extrudes random faces of what the pass before made."""
    start, end = tree.add("RepeatInput", 3), tree.add("RepeatOutput")
    start.pair_with_output(end)
    tree.set(start.inputs["Geometry"], tree.start)
    chosen = tree.add("FunctionNodeRandomValue", 0.3, named={"Seed": start.outputs["Iteration"]}, data_type="BOOLEAN")
    grown = tree.add("ExtrudeMesh", start.outputs["Geometry"], chosen, named={"Offset Scale": 0.2})
    tree.set(end.inputs[0], tree.add("ScaleElements", grown, grown.outputs["Top"], 0.7))
    return end


def ending_with(make):
    def build(dice):
        tree = Tree(dice)
        tree.set(tree.end.inputs[0], make(tree))
    return build


CASES = {make.__name__: ending_with(make) for make in (city, forest, fence, wireframe, draped, greebles)}
