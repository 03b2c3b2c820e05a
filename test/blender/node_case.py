"""What the random scenes of geometry nodes are built with: a tree, inputs for a node, and a way to see its outputs."""

import functools

import bpy

from exporter_case import add_collection, add_material, add_nodes_modifier, add_object
from io_scene_depsgraph.schema import KINDS
from io_scene_depsgraph.sockets import NUMERIC, item_key, socket_kind, socket_names
from io_scene_depsgraph.trees import EDITOR_KEYS, IDLE_KEYS
from random_case import add_shape, place

ATTRIBUTE_TYPES = {"VALUE": "FLOAT", "INT": "INT", "BOOLEAN": "BOOLEAN", "VECTOR": "FLOAT_VECTOR",
                   "RGBA": "FLOAT_COLOR", "ROTATION": "QUATERNION", "MATRIX": "FLOAT4X4"}
DOMAINS = {"mesh": ("POINT", "EDGE", "FACE", "CORNER"), "curves": ("POINT", "CURVE"), "points": ("POINT",),
           "instances": ("INSTANCE",)}


def carried(node, side):
    known = getattr(KINDS["node"][node.bl_idname], side)
    return [socket for socket, name in socket_names(getattr(node, side)).items() if name in known or item_key(socket)]


def menu_choices(socket, key="default_value"):
    """Blender tells them only when it refuses one."""
    try:
        setattr(socket, key, "?")
    except TypeError as refusal:
        return str(refusal).split("not found in")[-1].split("'")[1::2]
    return []


def add_attributes(dice, data, domains):
    """A number on each domain, and a few of the other types."""
    for domain in domains:
        other = dice.choice([("FLOAT_VECTOR", "vector", 3), ("INT", "value", 1), ("BOOLEAN", "value", 1)])
        for type_, key, width in ("FLOAT", "value", 1), other:
            layer = data.attributes.new(f"{type_} on {domain}".lower(), type_, domain)
            make = {"INT": lambda: dice.randint(-5, 5) * 720720, "BOOLEAN": dice.flag}.get(type_, dice.random)
            layer.data.foreach_set(key, [make() for _ in range(len(layer.data) * width)])
    return data


class Tree:
    """A group that runs on a mesh with attributes. Its result is compared in all its components and attributes."""

    def __init__(self, dice):
        self.dice = dice
        dice.checks_geometry = True
        self.owner = self.mesh_object("Shape")
        self.group = add_nodes_modifier(self.owner)
        self.start, self.end = (self.group.nodes.new(type_) for type_ in ("NodeGroupInput", "NodeGroupOutput"))

    def mesh_object(self, name):
        shape = add_shape(self.dice, name, groups=("G",))
        add_attributes(self.dice, shape.data, DOMAINS["mesh"])
        return shape

    def set(self, socket, value):
        """`value` is an output to link, a node whose first output to link, or a default."""
        if isinstance(value, bpy.types.Node):
            value = next(output for output in value.outputs if output.enabled)
        if isinstance(value, bpy.types.NodeSocket):
            self.group.links.new(value, socket)
        else:
            socket.default_value = value

    def add(self, type_, *inputs, named=None, **settings):
        """A type without a prefix is a GeometryNode. `inputs` go by place, where None skips one; `named` by name."""
        node = self.group.nodes.new(type_ if "Node" in type_ else f"GeometryNode{type_}")
        for key, value in settings.items():
            setattr(node, key, value)
        for socket, value in zip([each for each in node.inputs if each.enabled], inputs):
            if value is not None:
                self.set(socket, value)
        for name, value in (named or {}).items():
            self.set(next(each for each in node.inputs if each.enabled and each.name == name), value)
        return node

    def object_geometry(self, source, **settings):
        return self.add("ObjectInfo", source, **settings).outputs["Geometry"]

    def geometry(self, *sorts):
        """One of "mesh" (the modifier's), "other" (another mesh), "points", "curves" and "instances"; or a join."""
        dice = self.dice
        if len(sorts) > 1:
            join = self.add("JoinGeometry")
            for sort in sorts:
                self.set(join.inputs[0], self.geometry(sort))
            return join.outputs[0]
        if sorts[0] == "mesh":
            return self.start.outputs[0]
        if sorts[0] == "other":
            return self.object_geometry(self.mesh_object("Other"))
        if sorts[0] == "instances":
            return self.add("InstanceOnPoints", self.geometry("points"), None, self.geometry("other"),
                            named={"Rotation": self.field("VECTOR"), "Scale": dice.vector(1, 0.5)}).outputs[0]
        if sorts[0] == "points":
            data = bpy.data.pointclouds.new("Points")
            data.resize(dice.randint(3, 7))
        else:
            data = bpy.data.hair_curves.new("Curves")
            data.add_curves([dice.randint(2, 5) for _ in range(dice.randint(1, 3))])
            data.set_types(type="POLY")
        if dice.flag():
            radii = data.attributes.new("radius", "FLOAT", "POINT").data
            radii.foreach_set("value", [dice.random() for _ in data.points])
        positions = data.attributes["position"].data
        positions.foreach_set("vector", [dice.uniform(-1, 1) for _ in range(3 * len(positions))])
        return self.object_geometry(place(add_object(data.name, add_attributes(dice, data, DOMAINS[sorts[0]])), dice))

    def field(self, type_, low=-2, high=2):
        """One that varies from element to element, and rests on the position alone."""
        dice, position = self.dice, self.add("InputPosition")
        if type_ in ("VECTOR", "RGBA", "ROTATION", "MATRIX"):
            vector = self.add("ShaderNodeVectorMath", position, dice.vector(1, 1), dice.vector(0, 1),
                              operation="MULTIPLY_ADD")
            if type_ != "MATRIX":
                return vector.outputs[0]
            return self.add("FunctionNodeCombineTransform", position, vector, dice.vector(1, 0.5)).outputs[0]
        along = self.add("ShaderNodeVectorMath", position, dice.vector(0, 3), operation="DOT_PRODUCT")
        wave = self.add("ShaderNodeMath", self.add("ShaderNodeMath", along, dice.uniform(0, 6)), operation="SINE")
        if type_ == "BOOLEAN":
            return wave.outputs[0]
        return self.add("ShaderNodeMath", wave, (high - low) / 2, (high + low) / 2, operation="MULTIPLY_ADD").outputs[0]

    def give_value(self, socket, choice=None):
        """A random value, which later edits change. `choice` is a function, a list, or a range as a tuple."""
        dice = self.dice
        low, high = choice if isinstance(choice, tuple) else (1, 4) if socket.type == "INT" else (-2, 2)
        makers = {"VALUE": lambda: dice.uniform(low, high), "INT": lambda: dice.randint(low, high),
                  "BOOLEAN": lambda: dice.flag(0.85 if socket.name == "Selection" else 0.5),
                  "RGBA": lambda: [dice.random() for _ in range(4)], "MENU": lambda: dice.choice(menu_choices(socket))}
        make = makers.get(socket.type, lambda: [dice.uniform(low, high) for _ in socket.default_value])
        dice.shake(socket, socket_kind(socket), **{**dict.fromkeys(socket.bl_rna.properties.keys()),
                   "default_value": make if choice is None or isinstance(choice, tuple) else choice})

    def feed(self, socket, choice, sorts):
        dice = self.dice
        if isinstance(choice, (bpy.types.Node, bpy.types.NodeSocket, bpy.types.ID, str, bool, int, float)):
            self.set(socket, choice)
        elif socket.type == "GEOMETRY":
            for _ in range(2 if socket.is_multi_input else 1):
                self.set(socket, self.geometry(*(choice or sorts)))
        elif socket.type == "OBJECT":
            socket.default_value = self.mesh_object("Source")
        elif socket.type == "MATERIAL":
            socket.default_value = add_material("Paint")
        elif socket.type == "COLLECTION":
            socket.default_value = parts = add_collection("Parts")
            parts.instance_offset = dice.vector(0, 1)
            for name in "One", "Two":
                parts.objects.link(self.mesh_object(name))
        elif socket.type == "MATRIX" and not (takes_field(socket) and dice.flag()):
            self.set(socket, self.add("FunctionNodeCombineTransform", dice.vector(0, 1), dice.vector(0, 2),
                                      dice.vector(1, 0.5)))
        elif socket.type == "MATRIX" or (socket.type in NUMERIC and takes_field(socket) and dice.flag()
                                         and isinstance(choice, (tuple, type(None)))):
            self.set(socket, self.field(socket.type, *(choice or ((0, 5) if socket.type == "INT" else (-2, 2)))))
        elif socket.type in (*NUMERIC, "MENU") or choice is not None:
            self.give_value(socket, choice)

    def random_node(self, type_, sorts=("mesh",), inputs=None, **choices):
        """A node with random settings and inputs. `choices` are for its settings, as for Dice.shake.

        `inputs` has choices by name: as for give_value; an output or a value to keep; the sorts of a geometry; or `...`
        to leave it alone.
        """
        node = self.add(type_)
        kind, count = KINDS["node"][node.bl_idname], len(self.dice.settings)
        options = {key: [option for option in row.options if takes(node, key, option)]
                   for key, row in kind.properties.items() if row.type == "ENUM" and hasattr(node, key)}
        self.dice.shake(node, kind, **{**dict.fromkeys(EDITOR_KEYS + IDLE_KEYS), **options, **choices})
        del self.dice.settings[count:]  # another choice would bring other sockets
        return self.feed_all(node, sorts, inputs)

    def feed_all(self, node, sorts=("mesh",), inputs=None):
        # Menus come first, since they hide other inputs.
        for are_menus in True, False:
            for socket in carried(node, "inputs"):
                choice = (inputs or {}).get(socket.name)
                if (socket.type == "MENU") == are_menus and choice is not ...:
                    count = len(self.dice.settings)
                    self.feed(socket, choice, sorts)
                    if are_menus:
                        del self.dice.settings[count:]
        return node

    def show(self, node, on=("mesh",), domain=None):
        """Ends the tree with one of the node's geometries, or else with `on`; and stores its other outputs on that.

        `domain` is one, a list to choose from, or a dict of those by the output's name.
        """
        outputs = carried(node, "outputs")
        shapes = [socket for socket in outputs if socket.type == "GEOMETRY"]
        result = self.dice.choice(shapes) if shapes else self.geometry(*on) if isinstance(on, tuple) else on
        for socket in outputs:
            if socket.type in ATTRIBUTE_TYPES:
                choice = domain.get(socket.name) if isinstance(domain, dict) else domain
                result = self.store(result, socket, f"shown {socket.identifier}",
                                    self.dice.choice(choice) if isinstance(choice, list) else choice or "POINT")
        self.set(self.end.inputs[0], result)

    def store(self, geometry, value, name, domain="POINT"):
        return self.add("StoreNamedAttribute", geometry, None, name, value, data_type=ATTRIBUTE_TYPES[value.type],
                        domain=domain).outputs[0]


def takes(node, key, option):
    before = getattr(node, key)
    try:
        setattr(node, key, option)
    except TypeError:
        return False
    setattr(node, key, before)
    return True


def takes_field(socket):
    return socket.inferred_structure_type in ("FIELD", "DYNAMIC") or not socket.node.bl_idname.startswith("Geometry")


def build(type_, sorts, inputs, domain, flags, choices, dice):
    tree = Tree(dice)
    vars(dice).update(flags or {})
    sorts = dice.choice(sorts) if isinstance(sorts, list) else sorts
    tree.show(tree.random_node(type_, sorts, inputs, **choices), sorts, domain)


def case(type_, sorts=("mesh",), inputs=None, domain=None, flags=None, **choices):
    """For CASES: one node, as Tree.random_node and Tree.show have it. `sorts` may be a list to choose from."""
    return functools.partial(build, type_, sorts, inputs, domain, flags, choices)
