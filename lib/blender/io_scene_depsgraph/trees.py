"""Node trees and node groups."""

from typing import Iterator

import bpy

from . import versions
from .idle import is_idle_input
from .properties import custom_properties
from .schema import KINDS, Json, Kind, Rna
from .settings import carry, name_changed, name_lacking, plain, put
from .sockets import (NUMERIC, SOCKET_TYPES, has_value, is_port, item_key, name_image, node_items, ports, socket_kind,
                      socket_names, socket_value)
from .state import Export, Written, subscript

# The library has no such nodes, and needs none: links are led through them.
WIRING = ("REROUTE", "FRAME")
EDITOR_KEYS = [row.identifier for row in bpy.types.Node.bl_rna.properties]
# These choose among output nodes, or only change what the editor shows.
IDLE_KEYS = ["is_active_output", "target", "active_index", "active_item", "active_input_index", "active_main_index",
             "active_generation_index", "inspection_index", "define_signature", "warning_type", "use_alpha"]
# For each node with a curve mapping, what the library's settings for its curves start with.
CURVE_PREFIXES = {"CURVE_FLOAT": [""], "CURVE_VEC": ["x_", "y_", "z_"],
                  "CURVE_RGB": ["red_", "green_", "blue_", "combined_"]}
CURVE_STEPS = 256  # as many as Blender's own table of a curve has
MAPPING_DEFAULTS = {"tone": "STANDARD", "black_level": [0, 0, 0], "white_level": [1, 1, 1]}
ANGLES = ("NodeSocketVector", "NodeSocketRotation")
# For each node that is a constant, the setting that the library keeps as the value of its output.
CONSTANTS = {"FunctionNodeInputBool": "boolean", "FunctionNodeInputInt": "integer", "FunctionNodeInputVector": "vector",
             "FunctionNodeInputColor": "value", "FunctionNodeInputRotation": "rotation_euler",
             "FunctionNodeInputString": "string", "GeometryNodeInputMaterial": "material",
             "GeometryNodeInputObject": "object", "GeometryNodeInputCollection": "collection"}
# Only the editor shows what these do.
EDITOR_NODES = ("GeometryNodeGizmo", "GeometryNodeViewer")


def constant_key(node: Rna) -> str | None:
    key = CONSTANTS.get(node.bl_idname)
    return key if key is None or hasattr(node, key) else "color"


def fresh_node(export: Export, sort: str, type_: str) -> Rna:
    sort = "ShaderNodeTree" if sort == "material" else sort
    if sort not in export.scratch:
        export.scratch[sort] = bpy.data.node_groups.new(".depsgraph", sort)
    if (sort, type_) not in export.fresh:
        export.fresh[sort, type_] = export.scratch[sort].nodes.new(type_)
    return export.fresh[sort, type_]


def curve_settings(export: Export, path: str, node: Rna) -> Json:
    """Samples of each curve but the diagonal. Two more past each end give the slope at which it goes on."""
    mapping, result = node.mapping, {}
    name_changed(export, path, mapping, MAPPING_DEFAULTS)
    mapping.initialize()
    for prefix, curve in zip(CURVE_PREFIXES[node.type], mapping.curves):
        xs, ys = zip(*(point.location for point in curve.points))
        low, high = min(mapping.clip_min_x, *xs), max(mapping.clip_max_x, *xs)
        if xs != ys or mapping.extend != "EXTRAPOLATED" or (xs[0], xs[-1]) != (low, high):
            places = [low + (high - low) * step / CURVE_STEPS for step in range(-2, CURVE_STEPS + 3)]
            result[f"{prefix}range"] = export.floats(path, "its range", (places[0], places[-1]))
            result[f"{prefix}samples"] = export.floats(path, "its curve", (mapping.evaluate(curve, x) for x in places))
    if node.type != "CURVE_FLOAT":
        return result
    return {**result, "use_clip": mapping.use_clip,
            "limits": export.floats(path, "its limits", (mapping.clip_min_y, mapping.clip_max_y))}


class Tree:
    def __init__(self, export: Export, path: str, source: Rna, sort: str) -> None:
        self.export, self.path, self.source, self.sort = export, path, source, sort
        self.ends: dict[Rna, tuple[str, str]] = {}  # the node's and the socket's name, for each socket that is carried
        self.links = [link for link in versions.links_in_order(source) if not link.is_muted and link.is_valid]
        self.incoming: dict[Rna, list[Rna]] = {}
        for link in self.links:
            self.incoming.setdefault(link.to_socket, []).append(link.from_socket)
        self.lacking: set[Rna] = set()  # the nodes that the library cannot run
        self.zone_inputs = {node.paired_output: node for node in source.nodes if getattr(node, "paired_output", None)}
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
            node = pending.pop()
            earlier = {output.node for socket in node.inputs if socket.enabled
                       for output in self.incoming.get(socket, ())}
            earlier |= {self.zone_inputs[node]} if node in self.zone_inputs else set()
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
            # A socket that Blender 3.4 had as a vector has that type in the library, and carries a rotation.
            is_known = SOCKET_TYPES.get(socket.type) in types or (
                socket.type in ("ROTATION", "VECTOR") and any(each in types for each in ANGLES))
            if not (is_port(socket) if takes_ports or item_key(socket) else is_known):
                if side == "inputs" and not takes_ports:
                    self.name_lacking_input(path, node, socket)
                continue
            self.ends[socket] = (node.name, name)
            if side == "inputs" and socket not in self.incoming:
                name_image(self.export, path, socket, getattr(socket, "default_value", None))
            if has_value(socket) and (side == "inputs" or node.type in ("VALUE", "RGB")):
                self.export.written[socket] = Written(path, socket_kind(socket))
                values[name] = socket_value(self.export, path, socket, socket.default_value)
            elif (key := constant_key(node)) is not None:
                row = socket_kind(socket).properties["default_value"]
                self.export.values[node, key] = Written(path, Kind({"": row}))
                values[name] = socket_value(self.export, path, socket, getattr(node, key))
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
        if any(item_key(socket) and not is_port(socket) for socket in (*node.inputs, *node.outputs)):
            return f"a node of type {node.bl_idname} with an item of a type that no socket has"
        if node.type == "MENU_SWITCH" and any(name != each.name for each, name in socket_names(node.inputs).items()):
            return "a Menu Switch with a choice that is named as one of its sockets is"
        if (reason := versions.why_node_differs(node)) is not None:
            return reason
        for key in "data_type", "input_type", "socket_type":  # with another of these, it would have other sockets
            choice = getattr(node, key, None)
            if key in kind.properties and choice not in kind.properties[key].options:
                return f"a node of type {node.bl_idname} with {key} = {choice!r}"
        return None

    def node(self, node: Rna) -> Json:
        if node.type in WIRING or node.mute or self.is_spare_output(node):
            return None
        path = self.node_path(node)
        if (reason := self.why_not_live(node)) is not None:
            if not node.bl_idname.startswith(EDITOR_NODES):
                self.export.lose(path, reason)
            self.lacking.add(node)
            return None
        kind = KINDS["node"][node.bl_idname]
        result = {"name": node.name, "type": node.bl_idname, **carry(self.export, path, node, kind), **node_items(node)}
        result.update(versions.node_behavior(node))
        settings, former = versions.inputs_of_settings(node, kind)
        name_lacking(self.export, path, node, fresh_node(self.export, self.sort, node.bl_idname), kind,
                     [*EDITOR_KEYS, *IDLE_KEYS, *former, constant_key(node) or ""])
        if node.type in CURVE_PREFIXES:
            result.update(curve_settings(self.export, f"{path}.mapping", node))
        return put(result, inputs={**settings, **self.sockets(node, kind, "inputs")},
                   outputs=self.sockets(node, kind, "outputs"))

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
        links += [{"from_node": start.name, "from_socket": "Zone", "to_node": end.name, "to_socket": "Zone"}
                  for end, start in self.zone_inputs.items() if {start, end} <= self.export.written.keys()]
        return put({}, nodes=[node for node in nodes if node], links=[link for link in links if link])


def write_node_group(export: Export, path: str, group: Rna) -> Json:
    return put({"type": group.bl_idname},
               properties=custom_properties(export, path, group, KINDS["node group"][group.bl_idname]),
               inputs=ports(export, path, group, "inputs"), outputs=ports(export, path, group, "outputs"),
               **Tree(export, path, group, group.bl_idname).write())
