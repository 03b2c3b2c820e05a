"""Modifiers alone and in short stacks, and shape keys. Edges, normals, attributes and weights are compared too."""

import functools
import math

import bmesh
import bpy
from mathutils import Euler, Matrix

from exporter_case import add_object
from io_scene_depsgraph.modifier_details import MAKE_FACES
from io_scene_depsgraph.schema import KINDS
from random_case import add_rig, add_shape, place

GROUPS = ["", "G", "G", "H", "Missing"]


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
    for edge in mesh.edges if dice.flag() and mesh.polygons else ():
        edge.use_edge_sharp = dice.flag(0.3)
    for corner in mesh.uv_layers.new().data if dice.flag(0.8) and mesh.loops else ():
        corner.uv = dice.random(), dice.random()
    for domain in "POINT", "EDGE", "FACE", "CORNER":
        for element in mesh.attributes.new(domain.lower(), "FLOAT", domain).data:
            element.value = dice.random()


def add_subject(dice):
    shape = add_shape(dice)
    if dice.flag(0.4):
        roughen(shape.data, dice)
    paint(shape.data, dice)
    for group in shape.vertex_groups if dice.flag(0.3) else ():
        group.add(dice.sample(range(8), 2), 0, "REPLACE")
    if dice.flag(0.3):
        shape.data.normals_split_custom_set_from_vertices(
            [[x + dice.uniform(-0.3, 0.3) for x in vertex.normal] for vertex in shape.data.vertices])
    if dice.flag(0.05):
        shape.vertex_groups.clear()
        for name in "GH":
            shape.vertex_groups.new(name=name)
    dice.checks_details = True
    return shape


def add_profile(dice):
    """Chains of loose edges for a lathe, in any order and direction. Half have their vertices on a grid."""
    points = dice.sample([(x / 2, 0, z / 2) for x in range(4) for z in range(4)], dice.randint(3, 8))
    if dice.flag():
        points = [[x + dice.uniform(-0.1, 0.1) for x in point] for point in points]
    chain = dice.sample(range(len(points)), len(points))
    edges = [dice.sample(pair, 2) for pair in zip(chain, chain[1:] + chain[:dice.flag(0.3)]) if dice.flag(0.9)]
    mesh = bpy.data.meshes.new("Profile")
    mesh.from_pydata(points, dice.sample(edges, len(edges)), [])
    paint(mesh, dice)
    if dice.flag():
        mesh.uv_layers.new()
    dice.checks_details = True
    return place(add_object("Shape", mesh), dice)


def controls(dice):
    return [None, place(add_object("Control"), dice)]


def between(dice, low, high):
    return lambda: dice.number(low, high)


def off_the_weights(dice):
    """A threshold that no weight equals, since rounding decides those."""
    return lambda: dice.number(0, 0.9) + 0.00317


def bend_curve(dice, mapping):
    points = mapping.curves[0].points
    points[0].location.y, points[1].location.y = dice.random(), dice.random()
    for x in dice.sample([0.2, 0.5, 0.8], dice.randint(0, 2)):
        points.new(x, dice.random()).handle_type = dice.choice(["AUTO", "AUTO_CLAMPED", "VECTOR"])
    mapping.update()


# Each of these adds what a modifier refers to, and gives the choices for its settings.

def array(dice, _):
    return {"offset_object": controls(dice), "fit_type": ["FIXED_COUNT", "FIT_LENGTH"],
            "fit_length": between(dice, 0, 4), "merge_threshold": between(dice, 0, 0.2)}


def cast(dice, _):
    return {"object": controls(dice)}


def corrective_smooth(dice, _):
    return {"factor": between(dice, 0, 1)}


def displace(dice, _):
    return {"direction": ["X", "Y", "Z", "NORMAL", "CUSTOM_NORMAL"]}


def edge_split(dice, _):
    return {"split_angle": lambda: dice.choice([0, 4, *(dice.number(0, 2) for _ in range(6))])}


def hook(dice, modifier):
    bend_curve(dice, modifier.falloff_curve)
    modifier.object = add_rig(dice) if dice.flag() else controls(dice)[1]
    if dice.flag(0.3):
        modifier.vertex_indices_set(dice.sample(range(8), 4))
    return {"subtarget": ["", "B", "D", "Missing"], "falloff_radius": lambda: dice.flag(0.8) * dice.number(0.5, 3),
            "matrix_inverse": lambda: Matrix.LocRotScale(dice.vector(0, 1), Euler(dice.vector(0, 1)),
                                                         dice.vector(1, 0.3))}


def mask(dice, _):
    return {"threshold": off_the_weights(dice)}


def mirror(dice, _):
    # With no threshold, rounding decides on which side the vertices of a cut lie. With a wide one, faces lie almost
    # in the plane, and Blender may cut the same surface into other pieces.
    return {"mirror_object": controls(dice), "merge_threshold": between(dice, 0, 0.3),
            "bisect_threshold": [0.0001, 0.001]}


def screw(dice, modifier):
    # A full turn in one or two steps folds its faces onto each other.
    return {"object": controls(dice), "steps": [3, 4, 5], "iterations": [1, 1, 2],
            "angle": lambda: dice.choice([math.tau, -math.tau, dice.number(-4, 4)]),
            "screw_offset": lambda: dice.flag(0.4) * dice.number(-1, 1), "merge_threshold": off_the_weights(dice),
            "use_normal_calculate": [False, not modifier.id_data.data.polygons]}


def shrinkwrap(dice, _):
    target = add_shape(dice, "Target")
    # Beside a sharp edge, what is inside depends on which of two equally near faces is found. An icosphere has none.
    modes = KINDS["modifier"]["SHRINKWRAP"].properties["wrap_mode"].options
    is_round = all(len(face.vertices) == 3 for face in target.data.polygons)
    return {"target": [target], "offset": between(dice, -0.3, 0.3),
            "wrap_method": ["NEAREST_SURFACEPOINT", "NEAREST_VERTEX", "PROJECT", "PROJECT"],
            "wrap_mode": modes if is_round else modes[:1]}


def simple_deform(dice, _):
    # Limits that meet leave no length to spread the angle over.
    return {"origin": controls(dice), "limits": lambda: [dice.number(0, 0.35), dice.number(0.65, 1)]}


def solidify(_, modifier):
    # The exporter counts the material slots only if there is an offset, so no edit may bring the first.
    # An even offset grows without bound where an earlier stage has folded faces.
    return {"material_offset_rim": [-1, 1, 2], "use_even_offset": [False, len(modifier.id_data.modifiers) == 1]}


def subsurf(dice, _):
    # Blender marks edges as sharp where its custom normals differ. The normals themselves are compared.
    dice.unchecked_details.add("sharp_edge")
    return {"levels": [0, 1, 1, 2]}


def triangulate(_, modifier):
    # The diagonals of a swept quad are equally long.
    is_swept = "SCREW" in modifier.id_data.modifiers
    return {"quad_method": ["FIXED", "FIXED_ALTERNATE"]} if is_swept else {}


def weight_influence(dice):
    return {"mask_vertex_group": GROUPS, "mask_constant": lambda: dice.choice([0, 1, 1, dice.number(-1, 1)])}


def weight_falloff(dice, modifier):
    bend_curve(dice, modifier.map_curve)
    return {"falloff_type": KINDS["modifier"][modifier.type].properties["falloff_type"].options}


def vertex_weight_edit(dice, modifier):
    return {**weight_influence(dice), **weight_falloff(dice, modifier), "vertex_group": ["G"] * 6 + GROUPS,
            "add_threshold": off_the_weights(dice), "remove_threshold": off_the_weights(dice)}


def vertex_weight_mix(dice, _):
    return {**weight_influence(dice), "vertex_group_a": ["G"] * 6 + GROUPS, "vertex_group_b": ["H"] * 3 + GROUPS}


def vertex_weight_proximity(dice, modifier):
    return {**weight_influence(dice), **weight_falloff(dice, modifier), "vertex_group": ["G"] * 6 + GROUPS,
            "target": controls(dice) + [add_shape(dice, "Target")] * 4}


def wave(dice, _):
    return {"start_position_object": controls(dice)}


def weighted_normal(dice, modifier):
    if dice.flag():
        for face in modifier.id_data.data.attributes.new("__mod_weightednormals_faceweight", "INT", "FACE").data:
            face.value = dice.choice([-16384, 0, 16384])
    return {"weight": lambda: dice.choice([1, 50, 51, 53, 100, dice.randint(1, 100), dice.randint(1, 100)]),
            "thresh": between(dice, 0, 0.2)}


def weld(dice, _):
    return {"merge_threshold": between(dice, 0, 0.6)}


def smooth(*_):
    return {}


TYPES = {each.__name__.upper(): each for each in (
    array, cast, corrective_smooth, displace, edge_split, hook, mask, mirror, screw, shrinkwrap, simple_deform, smooth,
    solidify, subsurf, triangulate, vertex_weight_edit, vertex_weight_mix, vertex_weight_proximity, wave,
    weighted_normal, weld)}
WEIGHT_TYPES = [type_ for type_ in TYPES if type_.startswith("VERTEX_WEIGHT")]


def add_modifier(dice, shape, type_):
    modifier = shape.modifiers.new(type_, type_)
    if modifier != shape.modifiers[-1]:  # Blender 5.2 adds a hook before the modifiers that make faces
        shape.modifiers.move(shape.modifiers.find(modifier.name), len(shape.modifiers) - 1)
    dice.in_any_order |= type_ in MAKE_FACES
    choices = {"vertex_group": GROUPS, **TYPES[type_](dice, modifier)}
    return dice.shake(modifier, KINDS["modifier"][type_], **choices)


def add_shape_keys(dice, shape):
    keys = [shape.shape_key_add(name=name, from_mix=False) for name in ("Basis", "K", "L", "M")]
    for key in keys[1:]:
        for point in key.data:
            point.co = [x + dice.uniform(-0.2, 0.2) for x in point.co]
        key.relative_key, key.slider_min, key.slider_max = dice.choice(keys), -1, 2
        dice.shake(key, KINDS["shape key"][""], vertex_group=GROUPS, relative_key=None, interpolation=None,
                   slider_min=between(dice, -1, 0), slider_max=between(dice, 0.5, 2), value=between(dice, -1, 2))


def alone(type_, dice):
    shape = add_subject(dice)
    if type_ == "CORRECTIVE_SMOOTH":
        add_shape_keys(dice, shape)
    add_modifier(dice, shape, type_)


def lathe(dice):
    profile = add_profile(dice)
    if dice.flag(0.3):
        add_modifier(dice, profile, dice.choice(["ARRAY", "MIRROR", "SUBSURF"]))
    add_modifier(dice, profile, "SCREW")


def weights_into_armature(dice):
    shape, rig = add_subject(dice), add_rig(dice)
    rig.data.bones["A"].name, rig.data.bones["D"].name = "G", "H"
    for type_ in dice.choices(WEIGHT_TYPES, k=3):
        add_modifier(dice, shape, type_)
    shape.modifiers.new("Armature", "ARMATURE").object = rig


def stack(dice):
    shape = add_subject(dice)
    for type_ in dice.sample(sorted(TYPES), dice.randint(2, 3)):
        add_modifier(dice, shape, type_)
    # Blender rounds a weighted normal that is near the automatic one, and a strong deformation magnifies that.
    if "WEIGHTED_NORMAL" in shape.modifiers.keys()[:-1]:
        dice.unchecked_details.add("normals")


CASES = {**{type_: functools.partial(alone, type_) for type_ in TYPES}, "lathe": lathe, "stack": stack,
         "shape_keys": lambda dice: add_shape_keys(dice, add_subject(dice)), "weights": weights_into_armature}
