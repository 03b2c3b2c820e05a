"""Each node that a geometry group can have, with random settings and inputs. Numbers show as vertices' offsets."""

import functools

import bpy

from exporter_case import add_chain, add_collection, add_nodes_modifier
from io_scene_depsgraph.schema import KINDS
from io_scene_depsgraph.trees import EDITOR_KEYS, NUMERIC, socket_kind, socket_names
from random_case import add_shape

# Those that only lead values on, and those that Blender has only for shaders.
LEFT_OUT = ("GeometryNodeGroup", "NodeGroupInput", "NodeGroupOutput", "UNREGISTERED", "ShaderNodeRGB",
            "ShaderNodeCombineColor", "ShaderNodeSeparateColor")
TYPES = [name for name, kind in KINDS["node"].items() if "GeometryNodeTree" in kind.trees and name not in LEFT_OUT]


def carried(node, side):
    known = getattr(KINDS["node"][node.bl_idname], side)
    return [socket for socket, name in socket_names(getattr(node, side)).items() if name in known]


def give_value(dice, socket):
    makers = {"VALUE": lambda: dice.uniform(-2, 2), "INT": lambda: dice.randint(1, 4), "BOOLEAN": dice.flag,
              "RGBA": lambda: [dice.random() for _ in range(4)]}
    dice.shake(socket, socket_kind(socket), **{**dict.fromkeys(socket.bl_rna.properties.keys()), "default_value":
               makers.get(socket.type, lambda: [dice.uniform(-2, 2) for _ in range(3)])})


def feed(dice, tree, node, start):
    parts = add_collection("Parts")
    others = [add_shape(dice, name) for name in ("One", "Other")]
    for other in others:
        parts.objects.link(other)
    parts.instance_offset = dice.vector(0, 1)
    geometry = [start, tree.nodes.new("GeometryNodeObjectInfo")]
    geometry[1].inputs[0].default_value = others[0]
    for index, socket in enumerate(carried(node, "inputs")):
        takes_field = socket.name in ("Selection", "Offset") and node.type != "MESH_PRIMITIVE_LINE" or (
            not node.bl_idname.startswith("Geometry") and dice.flag(0.4))
        if socket.type == "GEOMETRY":
            for origin in geometry if socket.is_multi_input else [geometry[index > 0 and socket.name != "False"]]:
                tree.links.new(origin.outputs["Geometry"], socket)
        elif socket.type in ("OBJECT", "COLLECTION"):
            socket.default_value = parts if socket.type == "COLLECTION" else others[1]
        elif takes_field and socket.type in NUMERIC and socket.type != "ROTATION":
            field = tree.nodes.new("ShaderNodeSeparateXYZ")
            position = tree.nodes.new("GeometryNodeInputPosition")
            tree.links.new(position.outputs[0], field.inputs[0])
            tree.links.new(position.outputs[0] if socket.type in ("VECTOR", "RGBA") else field.outputs[0], socket)
        elif socket.type in NUMERIC:
            give_value(dice, socket)


def build(type_, dice):
    dice.in_any_order = True
    tree = add_nodes_modifier(add_shape(dice))
    start, move, end = add_chain(tree, "GeometryNodeSetPosition")
    kind = KINDS["node"][type_]
    types = {key: kind.properties[key].options for key in ("data_type", "input_type", "domain")
             if key in kind.properties}
    node = dice.shake(tree.nodes.new(type_), kind, **dict.fromkeys(EDITOR_KEYS), **types)
    dice.settings.clear()  # another choice would bring other sockets
    feed(dice, tree, node, start)
    output = dice.choice(carried(node, "outputs"))
    tree.links.new(output, end.inputs[0] if output.type == "GEOMETRY" else move.inputs["Offset"])


CASES = {type_: functools.partial(build, type_) for type_ in TYPES if hasattr(bpy.types, type_)}
