"""What a SPLINE_IK constraint can do in Blender and not in the library."""

import math
from itertools import accumulate
from typing import Iterator

from .schema import Rna


def spline_ik_losses(bone: Rna, constraint: Rna) -> Iterator[str]:
    lengths = [each.bone.length for each in (bone, *bone.parent_recursive)][:constraint.chain_count]
    total = sum(lengths)
    if constraint.mute or constraint.target is None or total == 0:
        return
    if constraint.use_even_divisions:
        if constraint.y_scale_mode != "FIT_CURVE" and min(lengths) < 0.999 * max(lengths):
            yield "use_even_divisions for bones that keep unequal lengths, which makes them leave the curve"
        lengths = [total / len(lengths)] * len(lengths)
    # Old files keep the places of the joints, from the tip to the root. Mostly they are what the lengths give.
    places = [1 - length / total for length in accumulate(lengths, initial=0)]
    kept = list(constraint.joint_bindings)
    if kept and (len(kept) != len(places) or not all(math.isclose(a, b, abs_tol=1e-4) for a, b in zip(kept, places))):
        yield "its joint_bindings, which are not those of its bones' lengths"
