"""Constraints with a plain target, on an object and on a bone."""

import functools

from exporter_case import add_object
from io_scene_depsgraph.schema import KINDS
from random_case import add_rig, add_shape, place

TYPES = """CHILD_OF COPY_LOCATION COPY_ROTATION COPY_SCALE COPY_TRANSFORMS DAMPED_TRACK FLOOR LIMIT_DISTANCE
    LIMIT_LOCATION LIMIT_ROTATION LIMIT_SCALE LOCKED_TRACK MAINTAIN_VOLUME SHRINKWRAP STRETCH_TO TRACK_TO
    TRANSFORM""".split()
WITH_SPACES = [type_ for type_ in TYPES if type_ != "CHILD_OF"]


def build(type_, dice):
    rig, other = add_rig(dice), add_rig(dice, "Other")
    empty, shape = place(add_object("Empty"), dice), add_shape(dice)
    owner = place(add_object("Owner"), dice)
    owner.parent = place(add_object("Parent"), dice)
    constraint = dice.choice([owner, rig.pose.bones["B"]]).constraints.new(type_)
    if hasattr(constraint, "target"):
        constraint.target = shape if type_ == "SHRINKWRAP" else dice.choice([empty, other])
    # Blender shows no choice of spaces for the others.
    spaces = {} if type_ in WITH_SPACES else {"owner_space": None, "target_space": None}
    dice.shake(constraint, KINDS["constraint"][type_], subtarget=["", "B", "D"], space_object=[empty, other],
               space_subtarget=["", "C"], **spaces)


CASES = {type_: functools.partial(build, type_) for type_ in TYPES}
