"""Constraints whose target is an object, a bone or a vertex group, on an object and on a bone."""

import functools

from mathutils import Euler, Matrix

from exporter_case import add_object
from io_scene_depsgraph.schema import KINDS
from random_case import add_rig, add_shape, place

TYPES = """CHILD_OF COPY_LOCATION COPY_ROTATION COPY_SCALE COPY_TRANSFORMS DAMPED_TRACK FLOOR LIMIT_DISTANCE
    LIMIT_LOCATION LIMIT_ROTATION LIMIT_SCALE LOCKED_TRACK MAINTAIN_VOLUME PIVOT SHRINKWRAP STRETCH_TO TRACK_TO
    TRANSFORM""".split()


def choices(type_, dice):
    """Scales stay above zero: an axis of no length has no direction, and a flipped one has two arcs to blend along."""
    def size():
        return dice.number(0.3, 2)

    if type_ == "CHILD_OF":  # for which Blender shows no choice of spaces
        return {"owner_space": None, "target_space": None, "inverse_matrix": lambda: Matrix.LocRotScale(
            dice.vector(0, 1), Euler(dice.vector(0, 1)), dice.vector(1, 0.3))}
    if type_ == "LIMIT_SCALE":
        return {f"{end}_{axis}": size for end in ("min", "max") for axis in "xyz"}
    if type_ == "TRANSFORM":  # which can extrapolate to any scale
        return dice.choice([{"influence": None}, {"map_to": ["LOCATION", "ROTATION"]}])
    if type_ in ("COPY_LOCATION", "COPY_SCALE"):  # for COPY_ROTATION it only repeats a mode
        return {"use_offset": [False, True]}
    return {"distance": size, "rest_length": size} if type_ in ("LIMIT_DISTANCE", "STRETCH_TO") else {}


def build(type_, dice):
    rig, other = add_rig(dice), add_rig(dice, "Other")
    empty, shape = place(add_object("Empty"), dice), add_shape(dice, groups="BC")
    shape.modifiers.new("Wave", "WAVE")
    owner = place(add_object("Owner"), dice)
    owner.parent = place(add_object("Parent"), dice)
    holder = dice.choice([owner, rig.pose.bones["B"]])
    holder.rotation_mode = dice.choice(["XYZ", "ZXY", "YXZ", "QUATERNION"])
    holder.rotation_quaternion = holder.rotation_euler.to_quaternion()
    constraint = holder.constraints.new(type_)
    if hasattr(constraint, "target"):
        constraint.target = shape if type_ == "SHRINKWRAP" else dice.choice(
            [empty, other, other, shape, *[None] * 2 * (type_ == "PIVOT")])
    if type_ == "CHILD_OF":
        constraint.set_inverse_pending = False
    # In its own space a target is not turned at all, which leaves angles on the verge of two answers.
    spaces = [each for each in (empty, other, shape) if each != getattr(constraint, "target", None)]
    dice.shake(constraint, KINDS["constraint"][type_], subtarget=["", "B", "C"], space_object=spaces,
               space_subtarget=["", "C"], **choices(type_, dice))


CASES = {type_: functools.partial(build, type_) for type_ in TYPES}
