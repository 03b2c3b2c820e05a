"""Modifiers alone and in short stacks, and shape keys. Edges, normals, attributes and weights are compared too."""

import functools

import bmesh
import bpy

from exporter_case import add_object
from io_scene_depsgraph.schema import KINDS
from random_case import add_shape, place

GROUPS = ["", "G", "H"]


def roughen(mesh, dice):
    """Adds loose parts, a third face on an edge, and a face that touches the rest at one vertex."""
    made = bmesh.new()
    made.from_mesh(mesh)
    vertices, edges = list(made.verts), list(made.edges)

    def new_vertex():
        return made.verts.new([dice.uniform(-1.5, 1.5) for _ in range(3)])

    for add in (new_vertex, lambda: made.edges.new((dice.choice(vertices), new_vertex())),
                lambda: made.faces.new((*dice.choice(edges).verts, new_vertex())),
                lambda: made.faces.new((dice.choice(vertices), new_vertex(), new_vertex()))):
        if dice.flag():
            add()
    made.to_mesh(mesh)
    made.free()


def paint(mesh, dice):
    """Gives it attributes on every domain, materials, smooth faces and sharp edges."""
    for name in "AB"[:dice.randint(0, 2)]:
        mesh.materials.append(bpy.data.materials.new(name))
    smooth_chance = dice.choice([0, 0.7, 1, 1])
    for face in mesh.polygons:
        face.use_smooth, face.material_index = dice.flag(smooth_chance), dice.randrange(max(len(mesh.materials), 1))
    for edge in mesh.edges if dice.flag() else ():
        edge.use_edge_sharp = dice.flag(0.3)
    for corner in mesh.uv_layers.new().data if dice.flag(0.8) and mesh.loops else ():
        corner.uv = dice.random(), dice.random()
    for domain in "POINT", "EDGE", "FACE", "CORNER":
        for element in mesh.attributes.new(domain.lower(), "FLOAT", domain).data:
            element.value = dice.random()


def add_subject(dice, is_rough=True, has_custom_normals=True):
    shape = add_shape(dice)
    if is_rough and dice.flag(0.4):
        roughen(shape.data, dice)
    paint(shape.data, dice)
    if has_custom_normals and dice.flag(0.2):
        shape.data.normals_split_custom_set_from_vertices(
            [[x + dice.uniform(-0.3, 0.3) for x in vertex.normal] for vertex in shape.data.vertices])
    dice.checks_details = True
    return shape


def add_control(dice):
    return place(add_object("Control"), dice)


def edge_split(dice):
    dice.in_any_order = True
    return {"split_angle": lambda: dice.choice([0, 4, *(dice.number(0, 2) for _ in range(6))])}


# For each type: a function that adds what it refers to, and gives the choices for its settings.
TYPES = {"EDGE_SPLIT": edge_split}


def add_modifier(dice, shape, type_):
    choices = {"vertex_group": GROUPS, **TYPES[type_](dice)}
    return dice.shake(shape.modifiers.new(type_, type_), KINDS["modifier"][type_], **choices)


def alone(type_, dice):
    add_modifier(dice, add_subject(dice), type_)


CASES = {type_: functools.partial(alone, type_) for type_ in TYPES}
