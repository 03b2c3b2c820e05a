"""Simulation zones, stepped by whole frames, by parts of one and by jumps, with an edit before each step."""

import bpy

from exporter_case import add_material
from node_case import DOMAINS, Tree

SORTS = [("mesh",), ("points",), ("curves",), ("instances",), ("mesh", "points", "curves", "instances")]


def stepped_tree(dice, goes_back=False):
    """Frames stay within the scene's, past which Blender stops. Its cache is not gone back into: see the manual."""
    tree = Tree(dice)
    tree.owner.use_simulation_cache = not goes_back and dice.flag(0.7)
    dice.steps = 6
    dice.next_frame = lambda frame: frame + dice.choice([1, 1, 1, 0.25, 0.5, 7, *[-2] * goes_back])
    return tree


def add_zone(tree, geometry, **items):
    start, end = tree.add("SimulationInput"), tree.add("SimulationOutput")
    start.pair_with_output(end)
    for name, type_ in items.items():
        end.state_items.new(type_, name)
    tree.set(start.inputs["Geometry"], geometry)
    return start, end


def falling(tree, geometry, inner=lambda tree, geometry: geometry):
    """A velocity that is a field, and a clock that is a single value."""
    start, end = add_zone(tree, geometry, Velocity="VECTOR", Clock="FLOAT")
    tree.set(start.inputs["Velocity"], tree.field("VECTOR"))
    tree.give_value(start.inputs["Clock"])
    pull = tree.add("ShaderNodeVectorMath", None, start.outputs["Delta Time"], start.outputs["Velocity"],
                    operation="MULTIPLY_ADD")
    tree.give_value(pull.inputs[0], (-20, 20))
    moved = tree.add("SetPosition", start.outputs["Geometry"], named={"Offset": pull})
    tree.set(end.inputs["Geometry"], inner(tree, moved.outputs[0]))
    tree.set(end.inputs["Velocity"], pull)
    tree.set(end.inputs["Clock"], tree.add("ShaderNodeMath", start.outputs["Clock"], start.outputs["Delta Time"]))
    tree.give_value(end.inputs["Skip"], lambda: tree.dice.flag(0.2))
    return end


def particles(dice):
    tree = stepped_tree(dice)
    tree.show(falling(tree, tree.geometry(*dice.choice(SORTS))))


def restarting(dice):
    tree = stepped_tree(dice, goes_back=True)
    bpy.context.scene.frame_current = 20  # an edit on or before the first frame makes Blender start again
    tree.show(falling(tree, tree.geometry("mesh")))


def frame_range(dice):
    tree, scene = stepped_tree(dice), bpy.context.scene
    tree.owner.use_simulation_cache = True
    tree.show(falling(tree, tree.geometry("mesh")))
    first = dice.randint(1, 3)
    scene.frame_start, scene.frame_current = first, dice.choice([1, 1, 4])
    if dice.flag():
        scene.use_custom_simulation_range = True
        scene.simulation_frame_start, scene.simulation_frame_end = first + 1, first + dice.randint(2, 9)


def items(dice):
    """A field is stored on the last geometry before it, on its own domain. With none before it, it is lost."""
    tree = stepped_tree(dice)
    sort, type_ = dice.choice(list(DOMAINS)), dice.choice(["FLOAT", "BOOLEAN", "VECTOR", "RGBA", "ROTATION"])
    start, end = add_zone(tree, tree.geometry(sort), Value=type_, Other="GEOMETRY")
    domain = end.state_items["Value"].attribute_domain = dice.choice(DOMAINS[sort])
    # Blender makes a lost rotation all zeros, which is no rotation at all.
    end.state_items.move(1, dice.choice([1, 1, 1, 2, *[0] * (type_ != "ROTATION")]))
    tree.set(start.inputs["Other"], tree.geometry(sort))
    tree.feed(start.inputs["Value"], None, None)
    tree.set(end.inputs["Value"], tree.field(end.inputs["Value"].type))
    for name in "Geometry", "Other":
        kept = tree.store(start.outputs[name], start.outputs["Value"], "earlier", domain)
        tree.set(end.inputs[name], tree.add("Transform", kept, named={"Translation": dice.vector(0, 1)}))
    tree.show(end, domain=domain)


def emitter(dice):
    """Each step adds geometry with a material. What was captured before the zone does not last in it."""
    tree = stepped_tree(dice)
    tree.owner.data.materials.append(add_material("Paint"))
    capture = tree.add("CaptureAttribute", tree.geometry("mesh"))
    capture.capture_items.new("FLOAT", "Mark")
    tree.set(capture.inputs["Mark"], tree.field("VALUE"))
    start, end = add_zone(tree, capture)
    join = tree.add("JoinGeometry", tree.add("Transform", start.outputs["Geometry"], named={"Rotation": (0, 0, 0.3)}))
    tree.set(join.inputs[0], tree.geometry(dice.choice(["other", "points", "instances"])))
    tree.set(end.inputs["Geometry"], join)
    tree.set(tree.end.inputs[0], tree.store(end.outputs[0], capture.outputs["Mark"], "mark"))


def repeated(tree, geometry):
    start, end = tree.add("RepeatInput", 3), tree.add("RepeatOutput")
    start.pair_with_output(end)
    tree.set(start.inputs[1], geometry)
    tree.set(end.inputs[0], tree.add("Transform", start.outputs[1], named={"Rotation": (0.1, 0, 0)}))
    return end


def nested(dice):
    tree = stepped_tree(dice)
    tree.show(falling(tree, tree.geometry("mesh"), dice.choice([falling, repeated])))


def used_twice(dice):
    tree = stepped_tree(dice)
    inner = Tree(dice)
    inner.set(inner.end.inputs[0], falling(inner, inner.start))
    join = tree.add("JoinGeometry")
    for sort in "mesh", "points":
        use = tree.add("Group", node_tree=inner.group)
        tree.set(use.inputs[0], tree.geometry(sort))
        tree.set(join.inputs[0], use)
    tree.set(tree.end.inputs[0], join)


CASES = {build.__name__: build for build in (particles, restarting, frame_range, items, emitter, nested, used_twice)}
