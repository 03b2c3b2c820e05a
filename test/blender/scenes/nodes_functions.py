"""The nodes that work on numbers, rotations, matrices and strings, element by element."""

import functools

from node_case import Tree, case

# Along the axes and their diagonals, where a rotation that follows from directions needs a rule of its own.
PLAIN_DIRECTIONS = [(0, 0, 0), (1, 0, 0), (-1, 0, 0), (0, 2, 0), (0, -1, 0), (0, 0, 1), (0, 0, -2), (1, 1, 0),
                    (1, -1, 0), (-1, 1, 1)]
BLEND_TYPES = ("MIX DARKEN MULTIPLY BURN LIGHTEN SCREEN DODGE ADD OVERLAY SOFT_LIGHT LINEAR_LIGHT DIFFERENCE EXCLUSION "
               "SUBTRACT DIVIDE HUE SATURATION COLOR VALUE").split()


def show_all(tree, nodes):
    """Stores the outputs of several nodes, so that one scene covers all of a node's choices."""
    result = tree.geometry("mesh")
    for index, node in enumerate(nodes):
        for socket in node.outputs:
            if socket.enabled:
                label = getattr(node, "operation", None) or getattr(node, "blend_type", "")
                result = tree.store(result, socket, f"{index} {label} {socket.name} {socket.type.title()}")
    tree.set(tree.end.inputs[0], result)


def each_choice(type_, key, options=None, inputs=None, **choices):
    def build(dice):
        tree = Tree(dice)
        listed = options or [item.identifier for item in tree.add(type_).bl_rna.properties[key].enum_items]
        show_all(tree, [tree.random_node(type_, inputs=inputs, **{**choices, key: [option]}) for option in listed])
    return build


def several(type_, inputs=None, **choices):
    def build(dice):
        tree = Tree(dice)
        show_all(tree, [tree.random_node(type_, inputs=inputs, **choices) for _ in range(8)])
    return build


def on_any_matrix(type_, dice):
    """One that shears, mirrors and projects."""
    tree = Tree(dice)
    node = tree.random_node(type_)
    for socket in node.inputs:
        if socket.type == "MATRIX" and dice.flag(0.7):
            # A large diagonal keeps the matrix far from singular.
            ranges = {f"Column {k} Row {k}": dice.choice([(7, 9), (-9, -7)]) for k in range(1, 5)}
            tree.set(socket, tree.random_node("FunctionNodeCombineMatrix", inputs=ranges))
    tree.show(node)


def quaternion_signs(dice):
    """A quaternion and its opposite are one rotation, but a tree can tell them apart."""
    tree = Tree(dice)
    makers = [tree.random_node("FunctionNode" + type_) for type_ in (
        "EulerToRotation", "AxisAngleToRotation", "RotateRotation", "InvertRotation", "AlignRotationToVector",
        "AxesToRotation", "SeparateTransform")] + [tree.random_node("ShaderNodeMix", data_type=["ROTATION"])]
    show_all(tree, [tree.add("FunctionNodeRotationToQuaternion", next(
        socket for socket in node.outputs if socket.type == "ROTATION")) for node in makers])


def compare(dice):
    tree, nodes = Tree(dice), []
    inputs = {"Epsilon": (0, 2), "Angle": (0, 3)}
    for type_, mode in [("FLOAT", "ELEMENT"), ("INT", "ELEMENT"), ("RGBA", "ELEMENT"), ("STRING", "ELEMENT"),
                        *(("VECTOR", mode) for mode in ("ELEMENT", "LENGTH", "AVERAGE", "DOT_PRODUCT", "DIRECTION"))]:
        operations = {"RGBA": ["BRIGHTER", "DARKER"], "STRING": []}.get(
            type_, ["LESS_THAN", "LESS_EQUAL", "GREATER_THAN", "GREATER_EQUAL"])
        node = tree.add("FunctionNodeCompare", data_type=type_, mode=mode)
        node.operation = dice.choice(operations + ["EQUAL", "NOT_EQUAL"])
        nodes.append(tree.feed_all(node, inputs=dict.fromkeys("AB", ["", "a", "b"]) if type_ == "STRING" else inputs))
    show_all(tree, nodes)


def strings(dice):
    """The string shows as the name of an attribute."""
    tree = Tree(dice)
    join = tree.add("StringJoin", dice.choice(["", "é", ", "]))
    for type_ in "FLOAT", "INT", dice.choice(["FLOAT", "INT"]):
        tree.set(join.inputs[1], tree.random_node("FunctionNodeValueToString", data_type=[type_], inputs={
            "Value": [-20.5, -3, 0, 0.125, 2.5, 1234.567] if type_ == "FLOAT" else [-255, -1, 0, 7, 1234],
            "Decimals": [-1, 0, 1, 2, 5], "Base": [0, 2, 10, 10, 16, 36, 37], "Padding": [-1, 0, 2, 6]}))
    name = tree.add("StringJoin", "", join)
    tree.set(name.inputs[1], tree.add("FunctionNodeInputString", string="n"))
    length = tree.add("FunctionNodeStringLength", join).outputs[0]
    tree.set(tree.end.inputs[0], tree.store(tree.geometry("mesh"), length, name))


def color_ramp(dice):
    tree, nodes = Tree(dice), []
    for interpolation in "LINEAR", "EASE", "CONSTANT", "CARDINAL", "B_SPLINE":
        nodes.append(tree.add("ShaderNodeValToRGB", tree.field("VALUE", -0.2, 1.2)))
        ramp = nodes[-1].color_ramp
        ramp.color_mode = dice.choice(["RGB", "RGB", "RGB", "HSV", "HSL"])
        ramp.interpolation, ramp.hue_interpolation = interpolation, dice.choice(["NEAR", "FAR", "CW", "CCW"])
        for _ in range(dice.randint(0, 3)):
            ramp.elements.new(dice.random())
        if dice.flag():
            ramp.elements.remove(dice.choice(ramp.elements))
        for stop in ramp.elements:
            stop.color = [dice.random() for _ in range(4)]
    show_all(tree, nodes)


def mapping_curves(dice):
    tree = Tree(dice)
    nodes = [tree.random_node(f"ShaderNode{sort}Curve") for sort in ("Float", "Vector", "RGB")]
    for mapping in (node.mapping for node in nodes):
        mapping.use_clip, mapping.extend = dice.flag(), dice.choice(["HORIZONTAL", "EXTRAPOLATED"])
        for curve in mapping.curves:
            for x in dice.sample([0.2, 0.5, 0.7, 0.9 if mapping.use_clip else 1.3], dice.randint(0, 3)):
                curve.points.new(x, dice.random()).handle_type = dice.choice(["AUTO", "AUTO_CLAMPED", "VECTOR"])
        mapping.update()
    show_all(tree, nodes)


CASES = {
    **{type_: case("FunctionNode" + type_) for type_ in (
        "CombineTransform", "CombineMatrix", "EulerToRotation", "RotationToEuler", "AxisAngleToRotation",
        "RotationToAxisAngle", "QuaternionToRotation", "InvertRotation", "RotateRotation", "RotateEuler")},
    **{type_: functools.partial(on_any_matrix, "FunctionNode" + type_) for type_ in (
        "SeparateTransform", "SeparateMatrix", "MatrixMultiply", "TransposeMatrix", "MatrixDeterminant", "InvertMatrix",
        "TransformPoint", "TransformDirection", "ProjectPoint")},
    **{type_: several("FunctionNode" + type_) for type_ in ("AlignRotationToVector", "AlignEulerToVector",
                                                            "AxesToRotation", "FloatToInt")},
    "plain alignments": several("FunctionNodeAlignRotationToVector", {"Rotation": ..., "Vector": PLAIN_DIRECTIONS}),
    "plain axes": several("FunctionNodeAxesToRotation",
                          dict.fromkeys(("Primary Axis", "Secondary Axis"), PLAIN_DIRECTIONS)),
    "quaternion signs": quaternion_signs,
    "BooleanMath": each_choice("FunctionNodeBooleanMath", "operation"),
    "IntegerMath": each_choice("FunctionNodeIntegerMath", "operation", "ADD SUBTRACT MULTIPLY DIVIDE MULTIPLY_ADD "
                               "ABSOLUTE NEGATE MINIMUM MAXIMUM SIGN DIVIDE_ROUND DIVIDE_FLOOR DIVIDE_CEIL "
                               "FLOORED_MODULO MODULO GCD LCM".split(), {"Value": (-9, 9)}),
    # What Blender makes of 0 to a negative power depends on the processor.
    "integer powers": several("FunctionNodeIntegerMath", {"Value": [-3, -2, -1, 1, 2, 5]}, operation=["POWER"]),
    "BitMath": each_choice("FunctionNodeBitMath", "operation", inputs=dict.fromkeys(("A", "B", "Shift"), (-40, 40))),
    "Compare": compare,
    "CombineColor": each_choice("FunctionNodeCombineColor", "mode", inputs={"Red": (0, 1)}),
    "SeparateColor": each_choice("FunctionNodeSeparateColor", "mode"),
    "VectorRotate": each_choice("ShaderNodeVectorRotate", "rotation_type"),
    "VectorMath": each_choice("ShaderNodeVectorMath", "operation", "REFRACT FACEFORWARD SIGN ROUND WRAP FLOOR CEIL "
                              "FRACTION SNAP SCALE DOT_PRODUCT DIVIDE MINIMUM".split()),
    "Math": each_choice("ShaderNodeMath", "operation", "FLOORED_MODULO WRAP SNAP PINGPONG SIGN ROUND CEIL".split()),
    "MapRange": each_choice("ShaderNodeMapRange", "interpolation_type"),
    "MapRange without width": each_choice("ShaderNodeMapRange", "interpolation_type", data_type=["FLOAT"],
                                          inputs={"From Min": 0.5, "From Max": 0.5}),
    "Mix": each_choice("ShaderNodeMix", "data_type"),
    "Mix colours": each_choice("ShaderNodeMix", "blend_type", BLEND_TYPES, data_type=["RGBA"]),
    "MixRGB": each_choice("ShaderNodeMixRGB", "blend_type", BLEND_TYPES),
    "ValToRGB": color_ramp,
    "mapping curves": mapping_curves,
    "strings": strings,
}
