"""The language of geometry nodes, and the nodes that every tree uses. Each other family has a module of its own."""

from node_case import ATTRIBUTE_TYPES, DOMAINS, Tree, case

ALL = ("mesh", "points", "curves", "instances")
ANY = [("mesh",), ("points",), ("curves",), ("instances",), ALL]
ANY_DOMAIN = ["POINT", "EDGE", "FACE", "CORNER", "CURVE", "INSTANCE"]
NAMES = ["float on point", "float on edge", "float on face", "float on corner", "float on curve", "int on face",
         "boolean on edge", "boolean on point", "float_vector on corner", "position", "sharp_face", "new"]
SWITCHED = ["FLOAT", "INT", "BOOLEAN", "VECTOR", "RGBA", "ROTATION", "GEOMETRY"]


def capture(dice):
    """A captured field keeps its values when the geometry then moves."""
    tree = Tree(dice)
    node = tree.add("CaptureAttribute", domain=dice.choice(ANY_DOMAIN))
    for index in range(dice.randint(1, 3)):
        node.capture_items.new(dice.choice(["FLOAT", "BOOLEAN", "VECTOR", "RGBA"]), dice.choice(["Geometry", f"N{index}"]))
    result = tree.add("SetPosition", tree.feed_all(node, dice.choice(ANY)), named={"Offset": tree.field("VECTOR")})
    for socket in node.outputs:
        if socket.type in ATTRIBUTE_TYPES:
            result = tree.store(result, socket, socket.identifier, dice.choice(ANY_DOMAIN))
    tree.set(tree.end.inputs[0], result)


def index_switch(dice):
    tree = Tree(dice)
    node = tree.add("IndexSwitch", data_type=dice.choice(SWITCHED))
    for _ in range(dice.randint(0, 3)):
        node.index_switch_items.new()
    tree.show(tree.feed_all(node, ("other",), {"Index": [-1, 0, 1, 2, 3] if node.data_type == "GEOMETRY" else (-1, 5)}))


def menu_switch(dice):
    tree = Tree(dice)
    node = tree.add("MenuSwitch", data_type=dice.choice(SWITCHED))
    node.enum_items.new("Third's")
    tree.feed_all(node, ("other",), {"Menu": ...})
    tree.give_value(node.inputs[0], ["A", "B", "Third's"])
    tree.show(node)


def repeat_zone(tree, geometry, depth):
    """It carries geometry, a number and a field, reads a value from outside, and may hold another zone."""
    dice = tree.dice
    start, end = tree.add("RepeatInput"), tree.add("RepeatOutput")
    start.pair_with_output(end)
    end.repeat_items.new("FLOAT", "Iteration")
    end.repeat_items.new("VECTOR", "Way")
    tree.give_value(start.inputs[0], (-1, 3))
    tree.give_value(start.inputs[2])
    tree.set(start.inputs[1], geometry)
    tree.set(start.inputs[3], tree.field("VECTOR"))
    number = tree.add("ShaderNodeMath", start.outputs[2], None, start.outputs[0], operation="MULTIPLY_ADD")
    tree.give_value(number.inputs[1], (-1, 1))
    way = tree.add("ShaderNodeVectorMath", start.outputs[3], named={"Scale": 0.5}, operation="SCALE")
    moved = tree.add("SetPosition", start.outputs[1], tree.field("BOOLEAN"), None, way)
    moved = tree.add("Transform", moved, named={"Translation": number})
    if dice.flag():
        join = tree.add("JoinGeometry", moved)
        tree.set(join.inputs[0], tree.geometry(dice.choice(["points", "instances"])))
        moved = join
    for socket, value in zip(end.inputs, (repeat_zone(tree, moved, depth - 1) if depth else moved, number, way)):
        tree.set(socket, value)
    return end


def repeat(dice):
    tree = Tree(dice)
    tree.show(repeat_zone(tree, tree.geometry("mesh"), dice.randint(0, 1)))


def modifier_attributes(dice):
    """A modifier reads an input from an attribute, and writes an output to one. A port has a default field."""
    tree = Tree(dice)
    given, implicit, stored = (tree.group.interface.new_socket(name, in_out=side, socket_type="NodeSocketVector")
                               for name, side in (("Given", "INPUT"), ("Implicit", "INPUT"), ("Stored", "OUTPUT")))
    implicit.default_input = dice.choice(["POSITION", "NORMAL"])
    stored.attribute_domain = dice.choice(DOMAINS["mesh"])
    tree.set(tree.end.inputs[0], tree.add("SetPosition", tree.start, named={"Offset": tree.start.outputs["Implicit"]}))
    tree.set(tree.end.inputs[1], tree.start.outputs["Given"])
    held = tree.owner.modifiers[0].properties
    getattr(held.inputs, given.identifier).type = "ATTRIBUTE"
    getattr(held.inputs, given.identifier).attribute_name = dice.choice(NAMES + ["G"])
    getattr(held.outputs, stored.identifier).attribute_name = dice.choice(["made", "float on point"])


CASES = {
    **{type_: case(type_) for type_ in (
        "ShaderNodeValue", "ShaderNodeMath", "ShaderNodeVectorMath", "ShaderNodeMix", "ShaderNodeValToRGB",
        "ShaderNodeMapRange", "ShaderNodeClamp", "ShaderNodeSeparateXYZ", "ShaderNodeCombineXYZ", "FunctionNodeCompare",
        "FunctionNodeRotateVector", "InputSceneTime", "IsViewport", "ObjectInfo", "CollectionInfo")},
    **{type_: case(type_, ANY, domain=ANY_DOMAIN) for type_ in ("InputPosition", "InputIndex", "InputID")},
    **{type_: case(type_, ANY) for type_ in ("JoinGeometry", "SetPosition")},
    "Transform": case("Transform", ANY, {"Transform": ..., "Mode": "Components"}),
    "Switch": case("Switch", ("other",), {"Switch": [False, True]}, input_type=SWITCHED),
    "SwitchByField": case("Switch", input_type=SWITCHED[:-1]),
    "IndexSwitch": index_switch,
    "MenuSwitch": menu_switch,
    "InputNamedAttribute": case("InputNamedAttribute", ANY, {"Name": NAMES + ["G"]}, ANY_DOMAIN),
    "StoreNamedAttribute": case("StoreNamedAttribute", ANY, {"Name": NAMES}),
    "RemoveAttribute": case("RemoveAttribute", ANY, {"Name": NAMES[:-3] + ["float*", "* on point", "f*e"]}),
    "CaptureAttribute": capture,
    "Repeat": repeat,
    "modifier attributes": modifier_attributes,
    "InstanceOnPoints": case("InstanceOnPoints", ANY, {"Instance": ("other", "instances")}),
    "RealizeInstances": case("RealizeInstances", ANY),
}
