"""Runs in Blender: exports objects, constraints, modifiers and nodes of all types, with random settings, links, curves
and drivers. Whatever is lost, each file must load.

blender -b -P every_setting.py -- FOLDER COUNT
"""

import contextlib
import random
import sys
from pathlib import Path

import bpy

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent))

from exporter_case import action_curves, add_material, add_port  # noqa: E402
from io_scene_depsgraph.output import export_scene  # noqa: E402
from io_scene_depsgraph.schema import KINDS  # noqa: E402

NAMES = ["A", "it's", 'say "so"', "back\\slash", "a.b[0]", "é中", "two\nlines", " ", "Basis", "Value", "Value_001"]
NUMBERS = [0, -0.0, 1, -1, 0.3, 2.5, 1e-40, -7, 40, 1e30, float("inf"), float("nan")]
PATHS = ["location.x", "scale[2]", "scale[5]", "scale", '["A"]', "name", "["]
WORDS = ["v", "w", "frame", "pi", "self", "True", "None", "1", "2.5", "1e3", "0x1", "00", "1_0", "1j", "'a'"]
FORMS = ["{} + {}", "{}*{}", "({})", "-{}", "not {}", "{} if {} else {}", "{} < {} <= {}", "{} and {}", "min({}, {})",
         "sin({})", "log({}, {})", "clamp({}, {})", "round({}, {})", "max({},)", "{} ** {}", "{} % {}",
         "{}if {}else {}", "{} # {}", "{} in {}", "({}).real", "(abs)({})", "{} {}", " {}\n", "({}\n)"]
REFUSED = contextlib.suppress(TypeError, ValueError, RuntimeError, AttributeError, OverflowError)


def choices(struct, key):
    return [item.identifier for item in struct.bl_rna.properties[key].enum_items]


def any_value(row):
    if row.type == "POINTER":
        sort = getattr(bpy.types, row.fixed_type.identifier)
        blocks = [*bpy.data.objects, *bpy.data.collections, *bpy.data.node_groups, *bpy.data.materials]
        return random.choice([None, *(block for block in blocks if isinstance(block, sort))])
    if row.type == "ENUM":
        return random.choice([item.identifier for item in row.enum_items] or [""])
    if row.type == "STRING":
        return random.choice(NAMES)
    pool = {"BOOLEAN": [False, True], "INT": [-1, 0, 1, 2, 3], "FLOAT": NUMBERS}[row.type]
    return [random.choice(pool) for _ in range(row.array_length)] if row.is_array else random.choice(pool)


def expression(depth=3):
    if depth == 0 or random.random() < 0.3:
        return random.choice(WORDS[:4] * 6 + WORDS)
    return random.choice(FORMS[:12] * 3 + FORMS).format(*(expression(depth - 1) for _ in range(3)))


def shake(struct, floats=None):
    for row in struct.bl_rna.properties:
        if row.is_readonly or row.type == "COLLECTION" or row.identifier == "data" or row.identifier.startswith("bl_"):
            continue
        with REFUSED:
            if random.random() < (0.1 if row.identifier == "mute" else 0.4):
                setattr(struct, row.identifier, any_value(row))
        with REFUSED:
            if floats is not None and row.is_animatable:
                floats.append((struct, row.identifier, random.randrange(max(getattr(row, "array_length", 0), 1))))
    return struct


def sockets(tree, side):
    """They must not be kept for long: Blender frees those whose type a link changes."""
    return [socket for node in tree.nodes for socket in getattr(node, side) if socket.name]


def fill_tree(tree, floats):
    types = [name for name in dir(bpy.types) if "Node" in name and issubclass(getattr(bpy.types, name), bpy.types.Node)]
    for name in [*KINDS["node"], *KINDS["node"], *random.sample(types, 10), *["NodeReroute"] * 4]:
        with REFUSED:
            node = tree.nodes.new(name)
            node.name = random.choice(NAMES)
            shake(node, floats)
    for _ in range(40):
        with REFUSED:
            tree.links.new(random.choice(sockets(tree, "outputs")), random.choice(sockets(tree, "inputs")))
    for socket in random.choices(sockets(tree, "inputs"), k=40):
        with REFUSED:
            socket.default_value = any_value(socket.bl_rna.properties.get("default_value"))
            if socket.node.type != "REROUTE":
                floats.append((socket, "default_value", 0))


def make_trees(floats):
    for sort in "ShaderNodeTree", "ShaderNodeTree", "GeometryNodeTree", "GeometryNodeTree":
        group = bpy.data.node_groups.new(random.choice(NAMES), sort)
        group.use_fake_user = True
        for type_ in "Geometry Float FloatFactor Int Bool VectorEuler Color Object Collection String Shader".split() + [
                "Vector", "Rotation", "Matrix", "Menu"]:
            for side in "inputs", "outputs":
                with REFUSED:
                    add_port(group, side, type_, random.choice(NAMES))
        fill_tree(group, floats)
    fill_tree(add_material("A").node_tree, floats)


def make_rig():
    rig = bpy.data.objects.new("Rig", bpy.data.armatures.new("A"))
    bpy.context.scene.collection.objects.link(rig)
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for index, name in enumerate(NAMES):
        bone = rig.data.edit_bones.new(name)
        bone.tail = (1, index, 0)
        bone.parent = rig.data.edit_bones[index // 2] if index else None
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.context.scene.collection.objects.unlink(rig)
    return rig


def make_mesh_object(floats):
    mesh = bpy.data.meshes.new("A")
    mesh.from_pydata([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, float("nan"))], [(0, 3)], [(0, 1, 2)])
    mesh.uv_layers.new()
    mesh.materials.append(None)
    owner = bpy.data.objects.new("it's", mesh)
    for name in random.sample(NAMES, 4):
        owner.vertex_groups.new(name=name).add([0, 2], 0.5, "REPLACE")
        shake(owner.shape_key_add(name=name), floats)
    for type_ in choices(bpy.types.Modifier, "type") + ["NODES"] * 3:
        if type_ in KINDS["modifier"] or random.random() < 0.1:
            with REFUSED:
                shake(owner.modifiers.new(random.choice(NAMES), type_), floats)
    return owner


def animate(floats):
    for struct, key, index in random.sample(floats, 400):
        try:
            curves = [struct.id_data.animation_data_create().drivers, action_curves(struct.id_data)]
            curve = random.choice(curves).new(struct.path_from_id(key), index=index)
        except (ValueError, RuntimeError):  # it has no path, or has a curve already
            continue
        curve.keyframe_points.clear()
        curve.keyframe_points.add(random.choice([0, 0, 1, 3]))
        for point in curve.keyframe_points:
            shake(point)
        for _ in range(random.randrange(3)):
            if modifier := curve.modifiers.new(random.choice(["CYCLES", "GENERATOR", "LIMITS", "STEPPED", "NOISE"])):
                shake(modifier)
        if curve.driver is not None:
            drive(curve)


def drive(curve):
    curve.driver.type = random.choice(["SCRIPTED"] * 6 + ["SUM", "MAX"])
    curve.driver.expression = expression()
    for name in "v", random.choice(["w"] * 9 + ["v", "sin", ""]):
        variable = curve.driver.variables.new()
        variable.name, variable.type = name, random.choice(["SINGLE_PROP", "TRANSFORMS", "LOC_DIFF"])
        for target in variable.targets:
            if random.random() < 0.3:
                shake(target)
            if variable.type == "SINGLE_PROP":
                target.id_type = "OBJECT"
            target.id = random.choice(bpy.data.objects)
            target.data_path = random.choice(PATHS[:2] * 9 + PATHS)


def make_scene():
    bpy.ops.wm.read_homefile(use_empty=True)
    # Blender need not survive evaluating such settings, so the objects are in a collection that is off.
    off = bpy.data.collections.new("Off")
    bpy.context.scene.collection.children.link(off)
    bpy.data.collections.new("A").use_fake_user = True
    floats = []
    rig = make_rig()
    bpy.context.view_layer.layer_collection.children["Off"].exclude = True
    others = [bpy.data.objects.new(name, data) for name, data in {
        "A": None, "Camera": shake(bpy.data.cameras.new("A"), floats), "Hair": bpy.data.hair_curves.new("A"),
        "Light": shake(bpy.data.lights.new("A", "SPOT"), floats), "Curve": bpy.data.curves.new("A", "CURVE")}.items()]
    make_trees(floats)
    owners = [rig, make_mesh_object(floats), *others]
    for owner in owners:
        off.objects.link(owner)
    for bone in rig.data.bones:
        shake(bone, floats)
    for owner in [*owners, *rig.pose.bones]:
        owner[random.choice(NAMES)] = random.choice([1, True, 0.5, 1e300, "text", [1, 2], {}])
        for type_ in random.sample(choices(bpy.types.Constraint, "type"), 8):
            with REFUSED:
                constraint = shake(owner.constraints.new(type_), floats)
                for _ in range(2 if type_ == "ARMATURE" else 0):
                    shake(constraint.targets.new(), floats)
        shake(owner, floats)
    animate(floats)


folder, count = sys.argv[sys.argv.index("--") + 1:]
for seed in range(int(count)):
    random.seed(seed)
    make_scene()
    export_scene(bpy.context, f"{folder}/{seed}.json", bakes=False)
