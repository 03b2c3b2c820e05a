"""The keys and modifiers of a curve, a driver or a clip's track."""

from typing import Iterator

import bpy

from . import versions
from .columns import column
from .floats import grouped
from .schema import KINDS, Json, Rna, plain_kind
from .settings import copy_rows, put
from .state import Export

SIDES = ("handle_left", "handle_right")
EASING_SETTINGS = {"BACK": ("back",), "ELASTIC": ("amplitude", "period")}
RANGE = ("frame_start", "frame_end", "blend_in", "blend_out")
# How far a stored handle may lie from where it would be placed, for each unit of its distance from the key.
HANDLE_TOLERANCE = 1e-5


def point_column(points: Rna, key: str) -> list[float]:
    return column(points, key, "f", 2)


def has_placed_handles(export: Export, curve: Rna) -> bool:
    """Whether the library would put the handles where they are.

    Blender plays the stored ones, and places them only after an edit. So they may be an older Blender's, or a script's.
    """
    points = curve.keyframe_points
    if any(key.handle_left_type != "AUTO_CLAMPED" or key.handle_right_type != "AUTO_CLAMPED" for key in points):
        return False
    if "action" not in export.scratch:
        export.scratch["action"] = bpy.data.actions.new(".depsgraph")
        export.fresh["curves", ] = versions.new_curves(export.scratch["action"])
    curves, places = export.fresh["curves", ], point_column(points, "co")
    twin = curves.new("location")
    twin.extrapolation, twin.auto_smoothing = curve.extrapolation, curve.auto_smoothing
    for cycles in (each for each in curve.modifiers[:1] if each.type == "CYCLES" and not each.mute):
        copy = twin.modifiers.new("CYCLES")
        for key in "mode_before", "mode_after", "cycles_before", "cycles_after":
            setattr(copy, key, getattr(cycles, key))
    twin.keyframe_points.add(len(points))
    twin.keyframe_points.foreach_set("co", places)
    twin.update()
    is_same = len(twin.keyframe_points) == len(points) and all(
        abs(stored - placed) <= HANDLE_TOLERANCE * (abs(placed - place) + abs(place) / 16) for side in SIDES
        for stored, placed, place in zip(point_column(points, side), point_column(twin.keyframe_points, side), places))
    curves.remove(twin)
    return is_same


def used_handles(curve: Rna, interpolations: list[str]) -> list[bool]:
    """For each key, whether one of its handles shapes the curve."""
    spans = interpolations[:-1]
    used = ["BEZIER" in pair for pair in zip(["", *spans], [*spans, ""])]
    for end in (0, -1) if curve.extrapolation == "LINEAR" else ():
        used[end] |= interpolations[end] not in ("LINEAR", "CONSTANT")
    return used


def holds_still(curve: Rna, interpolations: list[str], values: list[float]) -> bool:
    return "ELASTIC" not in interpolations and len(curve.modifiers) == 0 and len({
        *values, *(y for side in SIDES for y in point_column(curve.keyframe_points, side)[1::2])}) == 1


def keys(export: Export, path: str, curve: Rna, is_brief: bool) -> Iterator[Json]:
    points = curve.keyframe_points
    places = grouped(export.floats(path, "co", point_column(points, "co")), 2)
    interpolations = [key.interpolation for key in points]
    if is_brief and holds_still(curve, interpolations, point_column(points, "co")[1::2]):
        yield {"co": places[0]}
        return
    used = used_handles(curve, interpolations)
    is_frozen = any(used) and not has_placed_handles(export, curve)
    handles = {side: grouped(export.floats(path, side, point_column(points, side)), 2) for side in SIDES if is_frozen}
    for index, (key, interpolation) in enumerate(zip(points, interpolations)):
        result: Json = {"co": places[index]}
        if interpolation != "BEZIER":
            result["interpolation"] = interpolation
        if interpolation not in ("BEZIER", "LINEAR", "CONSTANT"):
            fields = plain_kind("curve").properties["keys"].fields
            result.update(copy_rows(export, path, key, {
                name: fields[name] for name in ("easing", *EASING_SETTINGS.get(interpolation, ()))}))
        for side in handles if used[index] else ():
            result.update({f"{side}_type": "FREE", side: handles[side][index]})
        yield result


def samples(export: Export, path: str, curve: Rna) -> list[Json]:
    """A baked curve has a sample at each frame."""
    places = grouped(export.floats(path, "co", point_column(curve.sampled_points, "co")), 2)
    return [{"co": place, "interpolation": "LINEAR"} for place in places]


def modifiers(export: Export, path: str, owner: Rna) -> list[Json]:
    """Those of a curve or a strip."""
    types = KINDS["curve modifier"]
    results: list[Json] = []
    for modifier in owner.modifiers:
        # Blender too heeds CYCLES only when it comes first.
        if modifier.mute or (modifier.type == "CYCLES" and modifier != owner.modifiers[0]):
            continue
        if modifier.type not in types:
            export.lose(path, f"a modifier of type {modifier.type}")
            continue
        unused = [] if modifier.use_influence else ["influence"]
        if not modifier.use_restricted_range:
            unused += RANGE[2:] if modifier.type == "STEPPED" else RANGE
        results.append({"type": modifier.type,
                        **copy_rows(export, path, modifier, types[modifier.type].properties, unused)})
    return results


def gives_whole_numbers(curve: Rna) -> bool:
    """Blender rounds a curve that it has made for an integer. No setting tells that, but the values between keys do."""
    frames = [key.co.x for key in curve.keyframe_points]
    return all(curve.evaluate(start + share * (end - start)).is_integer()
               for start, end in zip(frames, frames[1:]) for share in (0.29, 0.61))


def write_curve(export: Export, path: str, curve: Rna, is_whole: bool = False, is_brief: bool = False) -> Json:
    """`is_whole` is for one that animates an integer. With `is_brief`, one that holds still keeps a single key."""
    result = copy_rows(export, path, curve, plain_kind("curve").properties, ("keys",))
    if len(curve.sampled_points) > 0:
        result = {"keys": samples(export, path, curve)}
    elif len(curve.keyframe_points) > 0:
        result["keys"] = list(keys(export, path, curve, is_brief))
    return put(result, use_rounding=is_whole and curve.driver is None and gives_whole_numbers(curve),
               modifiers=modifiers(export, path, curve))
