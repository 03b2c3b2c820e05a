"""The nodes that evaluate a field on other elements or other geometry, and gather its values."""

import functools

from node_case import DOMAINS, Tree

SORTS = [("mesh",), ("mesh",), ("points",), ("curves",), ("instances",), ("mesh", "points", "curves", "instances")]
ANY_DOMAIN = ["POINT", "EDGE", "FACE", "CORNER", "CURVE", "INSTANCE"]
TARGETS = [("other",), ("points",), ("other", "points"), ("curves",)]
GROUPS = {"Group ID": (0, 3), "Sample Group ID": (0, 3)}


def likely_domains(sorts):
    """Mostly those that the geometry has."""
    return ANY_DOMAIN + 6 * [domain for sort in sorts for domain in DOMAINS[sort]]


def show_several(tree, make, on=("mesh",), domains=("POINT",)):
    result = tree.geometry(*on)
    for index in range(4):
        node = make()
        for socket in node.outputs:
            if socket.enabled:
                result = tree.store(result, socket, f"{index} {socket.name} {socket.type.title()}",
                                    tree.dice.choice(domains))
    tree.set(tree.end.inputs[0], result)


def evaluating(type_, inputs, dice, **choices):
    tree, sorts = Tree(dice), dice.choice(SORTS)
    domains = likely_domains(sorts)
    show_several(tree, lambda: tree.random_node(type_, sorts, inputs, domain=domains, **choices), sorts, domains)


def on_one_domain(type_, inputs, domains, dice, **choices):
    tree, sorts, domain = Tree(dice), dice.choice(SORTS), dice.choice(domains)
    show_several(tree, lambda: tree.random_node(type_, sorts, inputs, domain=[domain], **choices), sorts, [domain])


def blur_on_closed_curves(dice):
    tree = Tree(dice)
    closed = tree.add("StoreNamedAttribute", tree.geometry("curves"), None, "cyclic", tree.field("BOOLEAN"),
                      data_type="BOOLEAN", domain="CURVE")
    tree.show(tree.random_node("BlurAttribute", inputs={"Weight": (0, 1)}, data_type=["FLOAT"]), closed.outputs[0])


def searching(type_, targets, inputs, dice, **choices):
    tree = Tree(dice)
    show_several(tree, lambda: tree.random_node(type_, dice.choice(targets), inputs, **choices))


def sample_nearest(dice):
    """Several edges or faces are as near to a point beyond their common vertex, so the points lie near the middles."""
    tree, domain = Tree(dice), dice.choice(DOMAINS["mesh"])
    position = tree.add("ShaderNodeVectorMath", tree.add("InputPosition"), dice.vector(0, 0.02))
    target = dice.choice(TARGETS) if domain == "POINT" else ("mesh",)
    node = tree.random_node("SampleNearest", target, {"Sample Position": position}, domain=[domain])
    tree.show(node, domain="FACE" if domain == "CORNER" else domain)


def sample_surface(dice):
    tree = Tree(dice)
    show_several(tree, lambda: tree.random_node("SampleNearestSurface", ("other",), GROUPS))


def cast_rays(dice):
    """From all round a mesh towards its middle. An index shows which domain the attribute is evaluated on."""
    tree = Tree(dice)
    away = tree.add("ShaderNodeVectorMath", tree.add("InputPosition"), (2, 2, 2), (0, 0, 0.5), operation="MULTIPLY_ADD")
    back = tree.add("ShaderNodeVectorMath", dice.vector(0, 0.4), away, operation="SUBTRACT")
    show_several(tree, lambda: tree.random_node("Raycast", dice.choice([("other",)] * 5 + [("points",)]), {
        "Source Position": away, "Ray Direction": back, "Ray Length": (1, 6)}))


def sampled_domain(dice):
    """An index or an attribute shows which domain a sampled field is evaluated on."""
    tree = Tree(dice)
    above = tree.add("ShaderNodeVectorMath", tree.add("InputPosition"), dice.vector(0, 0.02))
    value = dice.choice([tree.add("InputIndex"), *(tree.add("InputNamedAttribute", f"float on {domain.lower()}")
                                                   for domain in DOMAINS["mesh"])])
    type_ = dice.choice(["Raycast", "SampleNearestSurface"])
    tree.show(tree.add(type_, tree.geometry("mesh"), value, named={
        "Source Position" if type_ == "Raycast" else "Sample Position": above}), domain="FACE")


def sample_uvs(dice):
    """The UV map is the view from above, in which a closed mesh overlaps itself unless half of it is deleted."""
    tree = Tree(dice)
    target = tree.geometry("other")
    if dice.flag(0.7):
        height = tree.add("ShaderNodeSeparateXYZ", tree.add("InputNormal")).outputs["Z"]
        target = tree.add("DeleteGeometry", target, tree.add("FunctionNodeCompare", 0.2, height), domain="FACE")
    show_several(tree, lambda: tree.random_node("SampleUVSurface", inputs={
        "Mesh": target, "UV Map": tree.add("InputPosition"), "Sample UV": tree.add(
            "ShaderNodeVectorMath", tree.field("VECTOR"), named={"Scale": 0.5}, operation="SCALE")}))


CASES = {
    **{type_: functools.partial(evaluating, type_, {**GROUPS, "Index": (-2, 9)}) for type_ in (
        "FieldOnDomain", "FieldAtIndex", "SampleIndex", "FieldAverage", "FieldMinAndMax", "FieldVariance",
        "AttributeStatistic")},
    "AccumulateField": functools.partial(evaluating, "AccumulateField", GROUPS,
                                         data_type=["FLOAT", "INT", "FLOAT_VECTOR"]),
    # A product of transforms shears, and then has no one blend for another domain.
    "accumulated transforms": functools.partial(on_one_domain, "AccumulateField", GROUPS, ["POINT", "FACE"],
                                                data_type=["TRANSFORM"]),
    "BlurAttribute": functools.partial(evaluating, "BlurAttribute", {"Iterations": (-1, 3), "Weight": (0, 1.5)}),
    "blur on closed curves": blur_on_closed_curves,
    # The corners at a vertex are all equally near.
    "IndexOfNearest": functools.partial(on_one_domain, "IndexOfNearest", {**GROUPS, "Position": ...},
                                        ["POINT", "POINT", "EDGE", "FACE"]),
    "Proximity": functools.partial(searching, "Proximity", TARGETS, GROUPS),
    "SampleNearest": sample_nearest,
    "SampleNearestSurface": sample_surface,
    "Raycast": cast_rays,
    "sampled domain": sampled_domain,
    "SampleUVSurface": sample_uvs,
}
