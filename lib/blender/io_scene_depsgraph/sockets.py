"""Sockets and ports: their names, types and values in the library."""

import re

import bpy

from . import versions
from .schema import KINDS, Json, Kind, Rna
from .settings import convert, name_changed, plain, put
from .state import Export, Written, subscript, unique
from .versions import socket_type

# Those that a shader group can have, and that convert to each other.
PLAIN = {"VALUE": "NodeSocketFloat", "INT": "NodeSocketInt", "BOOLEAN": "NodeSocketBool", "VECTOR": "NodeSocketVector",
         "RGBA": "NodeSocketColor"}
NUMERIC = {**PLAIN, "ROTATION": "NodeSocketRotation", "MATRIX": "NodeSocketMatrix"}
SOCKET_TYPES = {**NUMERIC, **{type_: f"NodeSocket{type_.title()}" for type_ in (
    "GEOMETRY", "OBJECT", "COLLECTION", "SHADER", "MATERIAL", "STRING", "MENU", "IMAGE", "BUNDLE")}}
ITEM_IDENTIFIER = re.compile(r"(Item|Input|Main|Generation)_\d+|(Value|Attribute)(_\d+)?")
PORT_DEFAULTS = {"dimensions": 3}


def item_key(socket: Rna) -> str | None:
    """What the input and the output for one item of a node have in common. None for any other socket."""
    node = getattr(socket, "node", None)
    match = ITEM_IDENTIFIER.fullmatch(socket.identifier) if node is not None and item_lists(node) else None
    return None if match is None else match[0].replace("Attribute", "Value")


def item_lists(node: Rna) -> list[str]:
    kind = KINDS["node"].get(node.bl_idname)
    return [name for name in (kind.lists if kind else ()) if name.endswith("_items")]


def is_shown(socket: Rna) -> bool:
    return bool(getattr(socket, "enabled", True) and not socket.identifier.startswith("__extend__"))


def item_names(node: Rna) -> dict[str | None, str]:
    """An item has one name for its input and its output, which no other socket of the node has."""
    kind = KINDS["node"][node.bl_idname]
    taken = {name for side in ("inputs", "outputs") if any(map(item_key, getattr(node, side)))
             for name in getattr(kind, side)}
    names: dict[str | None, str] = {}
    for socket in (*node.inputs, *node.outputs):
        if (key := item_key(socket)) is not None and key not in names:
            names[key] = unique(socket.name or "Item", taken, "{}_{:03}")
    return names


def socket_names(sockets: Rna) -> dict[Rna, str]:
    """By the names that the editor shows, with a number for the second and later of one name."""
    taken: set[str] = set()
    sockets = [socket for socket in sockets if is_shown(socket)]
    items: dict[str | None, str] = next((item_names(socket.node) for socket in sockets if item_key(socket)), {})
    return {socket: items.get(item_key(socket)) or unique(versions.socket_name(socket) or "Socket", taken, "{}_{:03}")
            for socket in sockets}


def is_port(socket: Rna) -> bool:
    """Whether a group of its tree's sort can have a socket of this type."""
    is_geometric = socket.id_data.bl_idname == "GeometryNodeTree"
    type_ = socket_type(socket)
    return SOCKET_TYPES.get(type_) in KINDS["group socket"] and (is_geometric or type_ in PLAIN)


def socket_kind(socket: Rna) -> Kind:
    return KINDS["socket"][SOCKET_TYPES[socket_type(socket)]]


def has_value(socket: Rna) -> bool:
    return hasattr(socket, "default_value") and socket_type(socket) in SOCKET_TYPES and (
        "default_value" in socket_kind(socket).properties)


def socket_value(export: Export, path: str, socket: Rna, value: Rna) -> Json:
    if socket_type(socket) == "VECTOR":  # which can have two or four numbers from Blender 4.5 on
        value = [*value, 0][:3]
    return convert(export, path, "default_value", socket_kind(socket).properties["default_value"], value)


def name_image(export: Export, path: str, socket: Rna, value: Rna) -> None:
    if socket_type(socket) == "IMAGE" and isinstance(value, bpy.types.Image):
        export.lose(path, f"the pixels of the image '{value.name}'")


def item_domain(item: Rna) -> str | None:
    return getattr(item, "domain", getattr(item, "attribute_domain", None))


def node_items(node: Rna) -> Json:
    """The lists of items that give a node its sockets. Both nodes of a zone have those that they show."""
    names = socket_names(node.inputs if any(map(item_key, node.inputs)) else node.outputs)
    sockets = [socket for socket in names if item_key(socket)]
    holder, result = getattr(node, "paired_output", None) or node, {}
    for key in item_lists(node):
        items = list(getattr(holder, key, ()))
        own, sockets = sockets[:len(items)], sockets[len(items):]
        is_typed = KINDS["node"][node.bl_idname].lists[key] == "group socket"
        result[key] = [put({"name": names[socket]}, type=is_typed and SOCKET_TYPES[socket.type],
                           attribute_domain=item_domain(item)) for socket, item in zip(own, items)]
    return put({}, **result)


def ports(export: Export, group_path: str, group: Rna, side: str) -> list[Json]:
    results = []
    for socket, name in socket_names(versions.group_sockets(group, side)).items():
        path = f"{group_path}.{side}{subscript(name)}"
        if not is_port(socket):
            export.lose(path, f"a socket of type {socket_type(socket)}")
            continue
        results.append({"name": name, "type": SOCKET_TYPES[socket_type(socket)]})
        if group.bl_idname != "GeometryNodeTree":  # whose vectors have three numbers, however many they show
            name_changed(export, path, socket, PORT_DEFAULTS)
        key = "default_input" if side == "inputs" else "attribute_domain"
        row = KINDS["group socket"][results[-1]["type"]].properties[key]
        if (choice := getattr(socket, key, None)) not in (None, "", row.default[0]):
            put(results[-1], **{key: convert(export, path, key, row, choice)})
        if has_value(socket):
            results[-1]["default_value"] = socket_value(export, path, socket, socket.default_value)
    return results


def modifier_sockets(export: Export, modifier_path: str, modifier: Rna) -> Json:
    """The values of a NODES modifier's inputs, and the attributes that stand for its inputs and outputs."""
    values, read = {}, {}
    for socket, name in socket_names(versions.group_sockets(modifier.node_group, "inputs")).items():
        path = modifier_path + subscript(name)
        if not is_port(socket) or (given := versions.modifier_input(modifier, socket)) is None:
            continue
        name_image(export, path, socket, given.value)
        if given.attribute is not None:
            read[name] = given.attribute
        if has_value(socket) and is_value_of(socket, value := plain(given.value)):
            row = socket_kind(socket).properties["default_value"]
            export.values[given.holder, given.step] = Written(path, Kind({"": row}))
            values[name] = socket_value(export, path, socket, value)
    outputs = socket_names(versions.group_sockets(modifier.node_group, "outputs"))
    written = {name: attribute for socket, name in outputs.items() if socket_type(socket) in NUMERIC
               and (attribute := versions.modifier_output(modifier, socket.identifier))}
    return put({}, inputs=values, input_attributes=read, output_attributes=written)


def is_value_of(socket: Rna, value: Json) -> bool:
    """A script can store anything under an input's key. Blender then uses the group's default too."""
    type_ = socket_type(socket)
    if type_ in ("OBJECT", "COLLECTION", "MATERIAL"):
        return value is None or isinstance(value, bpy.types.ID)
    if type_ in ("VECTOR", "ROTATION", "RGBA"):
        return (isinstance(value, list) and len(value) == len(socket.default_value)
                and all(isinstance(item, (int, float)) for item in value))
    return isinstance(value, str if type_ in ("STRING", "MENU") else (int, float) if type_ == "VALUE" else int)
