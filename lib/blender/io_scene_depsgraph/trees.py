"""Node trees, node groups, and the inputs of a modifier that runs one."""

from typing import Iterator

import bpy

from . import versions
from .idle import is_idle_input
from .properties import custom_properties
from .schema import KINDS, Json, Kind, Rna
from .settings import carry, convert, name_changed, name_lacking, plain, put, shown
from .state import Export, Written, subscript, unique
from .versions import socket_type

# A rotation is carried as its Euler angles, as it was in Blender 3.4.
NUMERIC = {"VALUE": "NodeSocketFloat", "INT": "NodeSocketInt", "BOOLEAN": "NodeSocketBool",
           "VECTOR": "NodeSocketVector", "ROTATION": "NodeSocketVector", "RGBA": "NodeSocketColor"}
SOCKET_TYPES = {**NUMERIC, "GEOMETRY": "NodeSocketGeometry", "OBJECT": "NodeSocketObject",
                "COLLECTION": "NodeSocketCollection", "SHADER": "NodeSocketShader"}
# The library has no such nodes, and needs none: links are led through them.
WIRING = ("REROUTE", "FRAME")
EDITOR_KEYS = [row.identifier for row in bpy.types.Node.bl_rna.properties]
# The first two choose among output nodes. The others matter only beside nodes that the library lacks.
IDLE_KEYS = ["is_active_output", "target", "legacy_corner_normals", "realize_to_point_domain"]
PORT_DEFAULTS = {"default_input": "VALUE", "dimensions": 3}
RAMP_DEFAULTS = {"color_mode": "RGB"}


def socket_names(sockets: Rna) -> dict[Rna, str]:
    """By the names that the editor shows, with a number for the second and later of one name."""
    taken: set[str] = set()
    return {socket: unique(versions.socket_name(socket) or "Socket", taken, "{}_{:03}") for socket in sockets
            if getattr(socket, "enabled", True) and socket.identifier != "__extend__"}


def is_port(socket: Rna) -> bool:
    """Whether a group of its tree's sort can have a socket of this type."""
    is_geometric = socket.id_data.bl_idname == "GeometryNodeTree"
    type_ = socket_type(socket)
    return SOCKET_TYPES.get(type_) in KINDS["group socket"] and (is_geometric or type_ in NUMERIC)


def socket_kind(socket: Rna) -> Kind:
    return KINDS["socket"][SOCKET_TYPES[socket_type(socket)]]


def socket_value(export: Export, path: str, socket: Rna, value: Rna) -> Json:
    if socket_type(socket) == "VECTOR":  # which can have two or four numbers from Blender 4.5 on
        value = [*value, 0][:3]
    return convert(export, path, "default_value", socket_kind(socket).properties["default_value"], value)


def has_value(socket: Rna) -> bool:
    return hasattr(socket, "default_value")


def picks_rotations(node: Rna) -> bool:
    """Such a Switch is carried as one of vectors."""
    return getattr(node, "input_type", None) == "ROTATION"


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
        self.links = [link for link in versions.links_in_order(source) if not link.is_muted and link.is_valid]
        self.incoming: dict[Rna, list[Rna]] = {}
        for link in self.links:
            self.incoming.setdefault(link.to_socket, []).append(link.from_socket)
        self.lacking: set[Rna] = set()  # the nodes that the library cannot run
        outputs = [node for node in source.nodes
                   if node.type in ("OUTPUT_MATERIAL", "GROUP_OUTPUT") and not self.is_spare_output(node)]
        self.surface = self.find_surface(outputs) if sort == "material" else None
        self.used = self.upstream([*outputs, self.surface] if self.surface is not None else outputs)

    def find_surface(self, outputs: list[Rna]) -> Rna:
        """The Principled BSDF whose inputs the library takes: the one that the output shows, or else the first."""
        with self.export.unreported(True):
            nodes = [origin.node for output in outputs if output.type == "OUTPUT_MATERIAL"
                     for socket in self.incoming.get(output.inputs["Surface"], ()) for origin in self.origins(socket)]
        return next((node for node in (*nodes, *self.source.nodes)
                     if node.type == "BSDF_PRINCIPLED" and not node.mute), None)

    def upstream(self, pending: list[Rna]) -> set[Rna]:
        """These nodes and all that feed them. No other changes a result."""
        found = set(pending)
        while pending:
            earlier = {output.node for socket in pending.pop().inputs if socket.enabled
                       for output in self.incoming.get(socket, ())}
            pending += earlier - found
            found |= earlier
        return found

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
                self.export.written[socket] = Written(path, socket_kind(socket))
                values[name] = socket_value(self.export, path, socket, socket.default_value)
        return values

    def name_lacking_input(self, path: str, node: Rna, socket: Rna) -> None:
        if is_idle_input(socket) or versions.has_former_default(socket):
            return
        if node == self.surface and socket.name == "Emission Strength":
            return  # the strength becomes a property of the material
        fresh: Rna = next((other for other in fresh_node(self.export, self.sort, node.bl_idname).inputs
                           if other.identifier == socket.identifier), None)
        if has_value(socket) and socket not in self.incoming and has_value(fresh):
            name_changed(self.export, path, socket, {"default_value": plain(fresh.default_value)})

    def why_not_live(self, node: Rna) -> str | None:
        """What keeps the library from running a node at all."""
        kind = KINDS["node"].get(node.bl_idname)
        if kind is None or self.sort not in kind.trees:
            return f"a node of type {node.bl_idname}"
        if node.type == "GROUP" and node.node_tree is not None and node.node_tree.bl_idname != self.source.bl_idname:
            return f"a node that runs a {node.node_tree.bl_idname}"
        for key in "data_type", "input_type":  # with another of these, it would have other sockets
            choice = getattr(node, key, None)
            if key in kind.properties and choice not in kind.properties[key].options and not picks_rotations(node):
                return f"a node of type {node.bl_idname} with {key} = {choice!r}"
        return None

    def node(self, node: Rna) -> Json:
        if node.type in WIRING or node.mute or self.is_spare_output(node):
            return None
        path = self.node_path(node)
        if (reason := self.why_not_live(node)) is not None:
            if not node.bl_idname.startswith("GeometryNodeGizmo"):  # which only the editor shows
                self.export.lose(path, reason)
            self.lacking.add(node)
            return None
        kind = KINDS["node"][node.bl_idname]
        result = {"name": node.name, "type": node.bl_idname,
                  **carry(self.export, path, node, kind, ("input_type",) if picks_rotations(node) else ())}
        put(result, input_type=picks_rotations(node) and "VECTOR")
        name_lacking(self.export, path, node, fresh_node(self.export, self.sort, node.bl_idname), kind,
                     EDITOR_KEYS + IDLE_KEYS)
        if node.type == "VALTORGB":
            name_changed(self.export, f"{path}.color_ramp", node.color_ramp, RAMP_DEFAULTS)
        return put(result, inputs=self.sockets(node, kind, "inputs"), outputs=self.sockets(node, kind, "outputs"))

    def origins(self, output: Rna) -> Iterator[Rna]:
        """The outputs that stand behind this one, past reroutes and muted nodes. Geometry passes lacking nodes too."""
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
            elif node in self.lacking and socket.type == "GEOMETRY":
                pending += self.passed_geometry(socket)
            else:
                yield socket

    def passed_geometry(self, output: Rna) -> list[Rna]:
        """What a lacking node gives in place of its first geometry: that which comes into its first."""
        inputs, outputs = ([socket for socket in side if socket.enabled and socket.type == "GEOMETRY"]
                           for side in (output.node.inputs, output.node.outputs))
        return self.incoming.get(inputs[0], [])[:1] if inputs and outputs[:1] == [output] else []

    def link(self, origin: Rna, end: Rna) -> Json:
        converts = origin.type == end.type or (origin.type in NUMERIC and end.type in NUMERIC)
        if origin in self.ends and end in self.ends and converts:
            if origin.type == "ROTATION" and end.type != "ROTATION" and origin.node.type != "OBJECT_INFO":
                self.export.lose(f"{self.node_path(end.node)}.inputs{subscript(end.name)}",
                                 "bringing a rotation's angles within half a turn")
            return dict(zip(("from_node", "from_socket", "to_node", "to_socket"), self.ends[origin] + self.ends[end]))
        if origin.node in self.export.written and origin.enabled:  # a node that is left out has been named
            self.export.lose(f"{self.node_path(end.node)}.inputs{subscript(end.name)}",
                             f"the link from '{origin.name}' of '{origin.node.name}'")
        return None

    def write(self) -> Json:
        nodes, links = [], []
        for node in self.source.nodes:
            with self.export.unreported(node not in self.used):
                nodes.append(self.node(node))
        for link in self.links:
            if link.to_node in self.export.written and link.to_socket.enabled:
                with self.export.unreported(link.to_node not in self.used):
                    links += [self.link(origin, link.to_socket) for origin in self.origins(link.from_socket)]
        return put({}, nodes=[node for node in nodes if node], links=[link for link in links if link])


def ports(export: Export, group_path: str, group: Rna, side: str) -> list[Json]:
    results = []
    for socket, name in socket_names(versions.group_sockets(group, side)).items():
        path = f"{group_path}.{side}{subscript(name)}"
        if not is_port(socket):
            export.lose(path, f"a socket of type {socket_type(socket)}")
            continue
        results.append({"name": name, "type": SOCKET_TYPES[socket_type(socket)]})
        name_changed(export, path, socket, PORT_DEFAULTS)
        if has_value(socket):
            results[-1]["default_value"] = socket_value(export, path, socket, socket.default_value)
    return results


def write_node_group(export: Export, path: str, group: Rna) -> Json:
    return put({"type": group.bl_idname},
               properties=custom_properties(export, path, group, KINDS["node group"][group.bl_idname]),
               inputs=ports(export, path, group, "inputs"), outputs=ports(export, path, group, "outputs"),
               **Tree(export, path, group, group.bl_idname).write())


def modifier_inputs(export: Export, modifier_path: str, modifier: Rna) -> Json:
    values = {}
    for socket, name in socket_names(versions.group_sockets(modifier.node_group, "inputs")).items():
        path = modifier_path + subscript(name)
        if not is_port(socket) or not has_value(socket):
            continue
        if (given := versions.modifier_input(modifier, socket.identifier)) is None:
            continue
        if given.attribute is not None:
            export.lose(path, f"reading the attribute {shown(given.attribute)}")
        if is_value_of(socket, value := plain(given.value)):
            row = socket_kind(socket).properties["default_value"]
            export.values[given.holder, given.step] = Written(path, Kind({"": row}))
            values[name] = socket_value(export, path, socket, value)
    for socket in versions.group_sockets(modifier.node_group, "outputs"):
        if attribute := versions.modifier_output(modifier, socket.identifier):
            export.lose(modifier_path, f"writing the attribute {shown(attribute)}")
    return values


def is_value_of(socket: Rna, value: Json) -> bool:
    """A script can store anything under an input's key. Blender then uses the group's default too."""
    type_ = socket_type(socket)
    if type_ in ("OBJECT", "COLLECTION"):
        return value is None or isinstance(value, bpy.types.ID)
    if type_ in ("VECTOR", "ROTATION", "RGBA"):
        return (isinstance(value, list) and len(value) == len(socket.default_value)
                and all(isinstance(item, (int, float)) for item in value))
    return isinstance(value, (int, float) if type_ == "VALUE" else int)
