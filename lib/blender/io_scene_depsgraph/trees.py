"""Materials, node groups, and the inputs of a modifier that runs one."""

from typing import Iterator

import bpy

from .schema import KINDS, Json, Kind, Rna, plain_kind
from .settings import carry, convert, custom_properties, name_changed, name_lacking, plain, put, shown
from .state import Export, Written, subscript, unique

NUMERIC = {"VALUE": "NodeSocketFloat", "INT": "NodeSocketInt", "BOOLEAN": "NodeSocketBool",
           "VECTOR": "NodeSocketVector", "RGBA": "NodeSocketColor"}
SOCKET_TYPES = {**NUMERIC, "GEOMETRY": "NodeSocketGeometry", "OBJECT": "NodeSocketObject",
                "COLLECTION": "NodeSocketCollection", "SHADER": "NodeSocketShader"}
# The library has no such nodes, and needs none: links are led through them.
WIRING = ("REROUTE", "FRAME")
EDITOR_KEYS = [row.identifier for row in bpy.types.Node.bl_rna.properties]
RAMP_DEFAULTS = {"color_mode": "RGB"}


def socket_names(sockets: Rna) -> dict[Rna, str]:
    """By the names that the editor shows, with a number for the second and later of one name."""
    taken: set[str] = set()
    return {socket: unique(socket.name or "Socket", taken, "{}_{:03}") for socket in sockets
            if getattr(socket, "enabled", True) and socket.identifier != "__extend__"}


def is_port(socket: Rna) -> bool:
    """Whether a group of its tree's sort can have a socket of this type."""
    is_geometric = socket.id_data.bl_idname == "GeometryNodeTree"
    return SOCKET_TYPES.get(socket.type) in KINDS["group socket"] and (is_geometric or socket.type in NUMERIC)


def socket_value(export: Export, path: str, socket: Rna, value: Rna) -> Json:
    return convert(export, path, "default_value",
                   KINDS["socket"][SOCKET_TYPES[socket.type]].properties["default_value"], value)


def has_value(socket: Rna) -> bool:
    return socket.type not in ("GEOMETRY", "SHADER")


def fresh_node(export: Export, sort: str, type_: str) -> Rna:
    sort = "ShaderNodeTree" if sort == "material" else sort
    if sort not in export.scratch:
        export.scratch[sort] = bpy.data.node_groups.new(".depsgraph", sort)
    if (sort, type_) not in export.fresh:
        export.fresh[sort, type_] = export.scratch[sort].nodes.new(type_)
    return export.fresh[sort, type_]


class Tree:
    def __init__(self, export: Export, path: str, source: Rna, sort: str) -> None:
        self.export, self.path, self.source, self.sort = export, path, source, sort
        self.ends: dict[Rna, tuple[str, str]] = {}  # the node's and the socket's name, for each socket that is carried
        self.links = [link for link in source.links if not link.is_muted and link.is_valid]
        self.incoming: dict[Rna, list[Rna]] = {}
        for link in self.links:
            self.incoming.setdefault(link.to_socket, []).append(link.from_socket)

    def node_path(self, node: Rna) -> str:
        return f"{self.path}.nodes{subscript(node.name)}"

    def is_spare_output(self, node: Rna) -> bool:
        if node.type == "OUTPUT_MATERIAL" and self.sort == "material":
            return bool(node != (self.source.get_output_node("ALL") or self.source.get_output_node("EEVEE") or node))
        return node.type == "GROUP_OUTPUT" and not node.is_active_output and any(
            other.type == "GROUP_OUTPUT" and other.is_active_output for other in self.source.nodes)

    def sockets(self, node: Rna, kind: Kind, side: str) -> Json:
        values = {}
        takes_ports = node.type in ("GROUP", "GROUP_INPUT", "GROUP_OUTPUT")
        for socket, name in socket_names(getattr(node, side)).items():
            path = f"{self.node_path(node)}.{side}{subscript(name)}"
            types = getattr(kind, side).get(name, ())
            if not (is_port(socket) if takes_ports else SOCKET_TYPES.get(socket.type) in types):
                if side == "inputs" and not takes_ports:
                    self.name_lacking_input(path, node, socket)
                continue
            self.ends[socket] = (node.name, name)
            if has_value(socket) and (side == "inputs" or node.type in ("VALUE", "RGB")):
                self.export.written[socket] = Written(path, KINDS["socket"][SOCKET_TYPES[socket.type]])
                values[name] = socket_value(self.export, path, socket, socket.default_value)
        return values

    def name_lacking_input(self, path: str, node: Rna, socket: Rna) -> None:
        fresh = next((other for other in fresh_node(self.export, self.sort, node.bl_idname).inputs
                      if other.identifier == socket.identifier), None)
        if has_value(socket) and socket not in self.incoming and fresh is not None:
            name_changed(self.export, path, socket, {"default_value": plain(fresh.default_value)})

    def node(self, node: Rna) -> Json:
        path, kind = self.node_path(node), KINDS["node"].get(node.bl_idname)
        if node.type in WIRING or node.mute or self.is_spare_output(node):
            return None
        if kind is None or self.sort not in kind.trees:
            self.export.lose(path, f"a node of type {node.bl_idname}")
            return None
        if node.type == "GROUP" and node.node_tree is not None and node.node_tree.bl_idname != self.source.bl_idname:
            self.export.lose(path, f"a node that runs a {node.node_tree.bl_idname}")
            return None
        result = {"name": node.name, "type": node.bl_idname, **carry(self.export, path, node, kind)}
        name_lacking(self.export, path, node, fresh_node(self.export, self.sort, node.bl_idname), kind,
                     [*EDITOR_KEYS, "is_active_output", "target"])
        if node.type == "VALTORGB":
            name_changed(self.export, f"{path}.color_ramp", node.color_ramp, RAMP_DEFAULTS)
        return put(result, inputs=self.sockets(node, kind, "inputs"), outputs=self.sockets(node, kind, "outputs"))

    def origins(self, output: Rna) -> Iterator[Rna]:
        """The outputs that stand behind this one, past reroutes and muted nodes."""
        pending, seen = [output], set()
        while pending:
            socket = pending.pop()
            node = socket.node
            if socket in seen:
                continue
            seen.add(socket)
            if node.type == "REROUTE":
                pending += self.incoming.get(node.inputs[0], [])
            elif node.mute:
                passed = [earlier for link in node.internal_links if link.to_socket == socket
                          for earlier in self.incoming.get(link.from_socket, [])[:1]]
                if not passed and has_value(socket):
                    self.export.lose(self.node_path(node), f"the value of '{socket.name}' while the node is muted")
                pending += passed
            else:
                yield socket

    def link(self, origin: Rna, end: Rna) -> Json:
        converts = origin.type == end.type or (origin.type in NUMERIC and end.type in NUMERIC)
        if origin in self.ends and end in self.ends and converts:
            return dict(zip(("from_node", "from_socket", "to_node", "to_socket"), self.ends[origin] + self.ends[end]))
        if origin.node in self.export.written and origin.enabled:  # a node that is left out has been named
            self.export.lose(f"{self.node_path(end.node)}.inputs{subscript(end.name)}",
                             f"the link from '{origin.name}' of '{origin.node.name}'")
        return None

    def write(self) -> Json:
        nodes = [self.node(node) for node in self.source.nodes]
        links = [self.link(origin, link.to_socket) for link in self.links
                 if link.to_node in self.export.written and link.to_socket.enabled
                 for origin in self.origins(link.from_socket)]
        return put({}, nodes=[node for node in nodes if node], links=[link for link in links if link])


def ports(export: Export, group_path: str, group: Rna, side: str) -> list[Json]:
    results = []
    for socket, name in socket_names(getattr(group, side)).items():
        path = f"{group_path}.{side}{subscript(name)}"
        if not is_port(socket):
            export.lose(path, f"a socket of type {socket.type}")
            continue
        results.append({"name": name, "type": SOCKET_TYPES[socket.type]})
        if has_value(socket):
            results[-1]["default_value"] = socket_value(export, path, socket, socket.default_value)
    return results


def write_node_group(export: Export, path: str, group: Rna) -> Json:
    custom_properties(export, path, group, KINDS["node group"][group.bl_idname])
    return put({"type": group.bl_idname}, inputs=ports(export, path, group, "inputs"),
               outputs=ports(export, path, group, "outputs"), **Tree(export, path, group, group.bl_idname).write())


def write_material(export: Export, path: str, material: Rna) -> Json:
    custom_properties(export, path, material, plain_kind("material"))
    if material.use_nodes and material.node_tree is not None:
        export.animated.append((material.node_tree, f"{path}.node_tree"))
        return Tree(export, f"{path}.node_tree", material.node_tree, "material").write()
    *color, alpha = export.floats(path, "diffuse_color", material.diffuse_color)
    metallic, roughness = export.floats(path, "metallic or roughness", [material.metallic, material.roughness])
    return {"nodes": [{"name": "Principled BSDF", "type": "ShaderNodeBsdfPrincipled",
                       "inputs": {"Base Color": [*color, 1], "Metallic": metallic, "Roughness": roughness,
                                  "Alpha": alpha}}]}


def modifier_inputs(export: Export, modifier_path: str, modifier: Rna) -> Json:
    values = {}
    for socket, name in socket_names(modifier.node_group.inputs).items():
        path, key = modifier_path + subscript(name), socket.identifier
        if not is_port(socket) or not has_value(socket) or key not in modifier:
            continue
        if modifier.get(f"{key}_use_attribute"):
            export.lose(path, f"reading the attribute {shown(modifier.get(f'{key}_attribute_name'))}")
        value = plain(modifier[key])
        row = KINDS["socket"][SOCKET_TYPES[socket.type]].properties["default_value"]
        if is_value_of(socket, value):
            export.values[modifier, key] = Written(path, Kind({"": row}))
            values[name] = socket_value(export, path, socket, value)
    for socket in modifier.node_group.outputs:
        if attribute := modifier.get(f"{socket.identifier}_attribute_name"):
            export.lose(modifier_path, f"writing the attribute {shown(attribute)}")
    return values


def is_value_of(socket: Rna, value: Json) -> bool:
    """A script can store anything under an input's key. Blender then uses the group's default too."""
    if socket.type in ("OBJECT", "COLLECTION"):
        return value is None or isinstance(value, bpy.types.ID)
    if socket.type in ("VECTOR", "RGBA"):
        return (isinstance(value, list) and len(value) == len(socket.default_value)
                and all(isinstance(item, (int, float)) for item in value))
    return isinstance(value, (int, float) if socket.type == "VALUE" else int)
