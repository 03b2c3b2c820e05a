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
        type_ = dice.choice(["FLOAT", "BOOLEAN", "VECTOR", "RGBA"])
        node.capture_items.new(type_, dice.choice(["Geometry", f"N{index}"]))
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
    inner = tree.group.copy()
    inner.links.new(inner.nodes[tree.start.name].outputs["Implicit"], inner.nodes[tree.end.name].inputs["Stored"])
    offset = tree.add("ShaderNodeVectorMath", tree.start.outputs["Implicit"],
                      tree.add("Group", node_tree=inner).outputs["Stored"])
    stored.attribute_domain = dice.choice(DOMAINS["mesh"])
    tree.set(tree.end.inputs[0], tree.add("SetPosition", tree.start, named={"Offset": offset}))
    tree.set(tree.end.inputs[1], tree.start.outputs["Given"])
    held = tree.owner.modifiers[0].properties
    getattr(held.inputs, given.identifier).type = "ATTRIBUTE"
    getattr(held.inputs, given.identifier).attribute_name = dice.choice(NAMES + ["G"])
    getattr(held.outputs, stored.identifier).attribute_name = dice.choice(["made", "float on point"])


def for_each(dice):
    tree = Tree(dice)
    start, end = (tree.add(f"ForeachGeometryElement{side}") for side in ("Input", "Output"))
    start.pair_with_output(end)
    sorts = dice.choice(ANY + [("mesh",)] * 3)
    end.domain = dice.choice(DOMAINS[dice.choice(sorts)])
    end.input_items.new("VECTOR", "Place")
    end.main_items.new("FLOAT", "Main")
    end.generation_items.new("VECTOR", "Made").domain = dice.choice(ANY_DOMAIN)
    tree.set(start.inputs[0], tree.geometry(*sorts))
    tree.set(start.inputs[1], tree.field("BOOLEAN") if dice.flag() else True)
    tree.set(start.inputs[2], tree.field("VECTOR"))
    made = start.outputs["Element"] if end.domain != "CORNER" and dice.flag() else tree.geometry(*dice.choice(ANY[1:]))
    if len(sorts) == 1 or end.domain != "POINT":  # Blender gives a second component the values of the first
        tree.set(end.inputs["Main"], tree.add("ShaderNodeMath", start.outputs["Index"], start.outputs["Place"]))
    tree.set(end.inputs["Geometry"], tree.add("Transform", made, named={"Translation": start.outputs["Place"]}))
    tree.set(end.inputs["Made"], tree.add("ShaderNodeVectorMath", tree.field("VECTOR"), start.outputs["Index"]))
    tree.show(end, domain=ANY_DOMAIN)


def bundles(dice):
    """Values, a field and geometry go into bundles, and come out in another order and with other types."""
    tree = Tree(dice)
    join, separate = tree.add("NodeJoinBundle"), tree.add("NodeSeparateBundle")
    for names in ("Bundle", "B", "Shape"), ("B", "C"):
        combine = tree.add("NodeCombineBundle")
        for name in names:
            combine.bundle_items.new("GEOMETRY" if name == "Shape" else dice.choice(SWITCHED[:5]), name)
        tree.set(join.inputs[0], tree.feed_all(combine))
    for name in "C", "Shape", "B", "Bundle", "Missing":
        separate.bundle_items.new("GEOMETRY" if name == "Shape" else dice.choice(SWITCHED[:5]), name)
    paths = ["B", "C", "Inner/D", "Inner/E/F"]
    store = tree.random_node("NodeStoreBundleItem", inputs={"Bundle": join, "Path": paths}, socket_type=SWITCHED[:5])
    get = tree.random_node("NodeGetBundleItem", inputs={"Bundle": store, "Path": paths}, socket_type=SWITCHED[:5])
    tree.set(separate.inputs[0], get)
    tree.show(separate)
    result = tree.end.inputs[0].links[0].from_socket
    for name in "Item", "Exists":
        result = tree.store(result, get.outputs[name], name)
    tree.set(tree.end.inputs[0], result)


def mirrored_object(dice):
    tree = Tree(dice)
    source = tree.mesh_object("Source")
    source.scale.x *= -1
    chosen = tree.add("Switch", True, None, source, input_type="OBJECT")
    tree.show(tree.random_node("ObjectInfo", inputs={"Object": chosen}))


def nested(tree):
    """Instances of instances, with ids and attributes on each level, of geometry that may have ids of its own."""
    dice = tree.dice
    inner = tree.geometry(*dice.choice(ANY[:3] + [ALL[:3]]))
    for level, domain in enumerate(("POINT", "INSTANCE", "INSTANCE", "INSTANCE")[:dice.randint(2, 4)]):
        if level > 0:
            join = tree.add("JoinGeometry", tree.geometry("other") if dice.flag() else None)
            line = tree.add("MeshLine", dice.randint(1, 3), named={"Offset": dice.vector(0, 1)})
            placed = tree.add("InstanceOnPoints", line, None, inner, named={"Scale": dice.vector(1, 0.5)})
            tree.set(join.inputs[0], placed)
            inner = join
        for name in ("id", "shared", f"level {level}"):
            if dice.flag():
                inner = tree.add("StoreNamedAttribute", inner, None, name, tree.field("INT", 0, 99), data_type="INT",
                                 domain=domain)
    return inner


def realize(dice):
    tree = Tree(dice)
    tree.show(tree.random_node("RealizeInstances", inputs={"Geometry": nested(tree), "Depth": (-1, 3)}))


CASES = {
    **{type_: case(type_) for type_ in (
        "ShaderNodeValue", "ShaderNodeMath", "ShaderNodeVectorMath", "ShaderNodeMix", "ShaderNodeValToRGB",
        "ShaderNodeMapRange", "ShaderNodeClamp", "ShaderNodeSeparateXYZ", "ShaderNodeCombineXYZ", "FunctionNodeCompare",
        "FunctionNodeRotateVector", "InputSceneTime", "IsViewport", "ObjectInfo", "CollectionInfo")},
    **{type_: case(type_, ANY, domain=ANY_DOMAIN) for type_ in ("InputPosition", "InputIndex", "InputID")},
    **{type_: case(type_, ANY) for type_ in ("JoinGeometry", "SetPosition")},
    "Transform": case("Transform", ANY),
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
    "RealizeInstances": realize,
    "ForEach": for_each,
    "bundles": bundles,
    "mirrored object": mirrored_object,
    **{type_: case(type_, [("instances",), ALL], domain="INSTANCE") for type_ in (
        "TranslateInstances", "RotateInstances", "ScaleInstances", "SetInstanceTransform", "InstanceTransform",
        "InputInstanceRotation", "InputInstanceScale", "GeometryToInstance", "InstancesToPoints")},
}
