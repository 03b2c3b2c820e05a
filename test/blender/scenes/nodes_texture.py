"""Random values, scattering and textures."""

import functools
import math

import bmesh
import bpy

from node_case import DOMAINS, Tree, add_attributes, case

ANY = [("mesh",), ("points",), ("instances",)]
SEEDS = (-1000, 1000)
# Fine octaves magnify the rounding of inputs that are computed, so these stay coarse.
OCTAVES = {"Scale": (-4, 4), "Detail": (-0.5, 4), "Roughness": (-0.2, 1.2), "Lacunarity": (0.5, 2.5)}
DENSITIES = {"Density": (-2, 12), "Density Max": (0, 25), "Density Factor": (-0.2, 1.5), "Distance Min": (-0.1, 0.5),
             "Seed": SEEDS}


def stored(tree, name, data_type="FLOAT"):
    """A hash needs the same bits as Blender's, which a stored number has and a computed one may not."""
    return tree.add("InputNamedAttribute", name, data_type=data_type).outputs[0]


def hash_value(dice):
    tree = Tree(dice)
    dice.tolerance = 1e-6
    type_ = dice.choice(["FLOAT", "INT", "VECTOR", "RGBA", "STRING"])
    position = tree.add("InputPosition")
    value = {"FLOAT": stored(tree, "float on point"), "INT": SEEDS, "VECTOR": position, "RGBA": position,
             "STRING": ["", "a", "Forêt"]}[type_]
    tree.show(tree.feed_all(tree.add("FunctionNodeHashValue", data_type=type_), inputs={"Value": value}))


def white_noise(dice):
    tree = Tree(dice)
    tree.show(tree.random_node("ShaderNodeTexWhiteNoise", inputs={"Vector": ..., "W": stored(tree, "float on point")}))


def random_on_scatter(dice):
    """Random Value takes the points' ids."""
    tree = Tree(dice)
    points = tree.random_node("DistributePointsOnFaces", inputs=DENSITIES).outputs[0]
    tree.show(tree.random_node("FunctionNodeRandomValue", inputs={"ID": ...}), points)


def scatter_on_polygon(dice):
    """A concave face, and a smooth one beside it."""
    tree = Tree(dice)
    size = dice.randint(4, 14)
    star = [(radius * math.cos(angle), radius * math.sin(angle)) for index in range(size)
            for angle, radius in [(math.tau * (index + dice.uniform(0, 0.8)) / size, dice.uniform(0.3, 1.5))]]
    mesh = bpy.data.meshes.new("Star")
    mesh.from_pydata([(x, y, 0.4 * x + dice.uniform(0, 0.02)) for x, y in star] + [(2, 1, 2)], [],
                     [range(size), (1, 0, size)], shade_flat=dice.flag())
    tree.owner.vertex_groups.clear()
    tree.owner.data = add_attributes(dice, mesh, DOMAINS["mesh"])
    tree.show(tree.random_node("DistributePointsOnFaces", inputs=DENSITIES))


def scatter_without_faces(dice):
    tree = Tree(dice)
    join = tree.add("JoinGeometry", tree.add("MeshLine"))
    tree.set(join.inputs[0], tree.geometry("points"))
    tree.show(tree.random_node("DistributePointsOnFaces", inputs={**DENSITIES, "Mesh": join}))


def scatter_on_level_faces(dice):
    """Where the normal is vertical, nothing but Blender's habit decides the rotation."""
    tree = Tree(dice)
    made = bmesh.new()
    dice.choice([lambda: bmesh.ops.create_cube(made, size=1.5),
                 lambda: bmesh.ops.create_grid(made, x_segments=3, y_segments=2, size=1),
                 lambda: bmesh.ops.create_circle(made, cap_ends=True, cap_tris=dice.flag(), segments=7, radius=1)])()
    made.to_mesh(tree.owner.data)
    made.free()
    tree.show(tree.random_node("DistributePointsOnFaces", inputs=DENSITIES))


def texture(type_, inputs, dice):
    """Samples at the position, or at another vector."""
    tree = Tree(dice)
    tree.show(tree.random_node(type_, inputs={**inputs, "Vector": ... if dice.flag() else tree.field("VECTOR")}))


CASES = {
    "RandomValue": case("FunctionNodeRandomValue", ANY, {"ID": ..., "Seed": SEEDS, "Min": (-50, 20), "Max": (-20, 50),
                                                         "Probability": (0, 1)}, ["POINT", "FACE", "INSTANCE"]),
    "RandomValue on a scatter": random_on_scatter,
    "HashValue": hash_value,
    "DistributePointsOnFaces": case("DistributePointsOnFaces",
                                    [("mesh",), ("mesh",), ("mesh", "points", "curves"), ("points", "instances")],
                                    DENSITIES),
    "scatter on a polygon": scatter_on_polygon,
    "scatter without faces": scatter_without_faces,
    "scatter on level faces": scatter_on_level_faces,
    "TexWhiteNoise": white_noise,
    **{type_: functools.partial(texture, f"ShaderNode{type_}", inputs) for type_, inputs in {
        "TexNoise": OCTAVES,
        "TexVoronoi": {**OCTAVES, "Smoothness": (-0.2, 1.2), "Exponent": (0.7, 4), "Randomness": (0.1, 1.2)},
        "TexWave": {"Distortion": (-5, 5), "Detail": (-0.5, 4), "Detail Roughness": (-0.2, 1.2)},
        "TexChecker": {}, "TexGradient": {}}.items()},
    **{type_: case(type_) for type_ in ("ImageTexture", "ImageInfo")},
}
