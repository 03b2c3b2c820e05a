"""Curves and drivers."""

from typing import Iterator

import bpy

from . import expressions, versions
from .idle import is_cosmetic, is_idle_curve, playing_tracks
from .paths import changed_path, float_path, source_path
from .schema import KINDS, Json, Rna, plain_kind
from .settings import copy_rows, name_changed, put
from .state import LISTS, Export, list_of, unique

ANIMATION_DEFAULTS = {"action_blend_type": "REPLACE", "action_influence": 1, "use_tweak_mode": False}
MODIFIER_DEFAULTS = {"use_restricted_range": False, "cycles_before": 0, "cycles_after": 0}
SIDES = ("handle_left", "handle_right")
UNLIMITED = 2**31 - 1


class NotCarried(Exception):
    """Why a whole curve or driver is left out."""


def keys(export: Export, path: str, curve: Rna) -> list[Json]:
    fields = plain_kind("curve").properties["keys"].fields
    # Handles that the library would place otherwise are kept where Blender has put them, and so are their neighbours.
    is_frozen = any(key.handle_left_type != key.handle_right_type or key.handle_left_type not in
                    fields["handle_left_type"].options for key in curve.keyframe_points)
    results = []
    for key in curve.keyframe_points:
        result: Json = {"co": export.floats(path, "co", key.co),
                        **copy_rows(export, path, key, {"interpolation": fields["interpolation"]})}
        if is_frozen or key.handle_left_type == "FREE":
            for side in SIDES:
                result.update({f"{side}_type": "FREE", side: export.floats(path, side, getattr(key, side))})
        results.append(result)
    return results


def modifiers(export: Export, path: str, curve: Rna) -> list[Json]:
    types = KINDS["curve modifier"]
    results: list[Json] = []
    for modifier in curve.modifiers:
        if modifier.mute:
            continue
        # Blender too heeds CYCLES only when it comes first.
        if modifier.type not in types or (modifier.type == "CYCLES" and results):
            export.lose(path, f"a modifier of type {modifier.type}")
            continue
        name_changed(export, path, modifier, MODIFIER_DEFAULTS, types[modifier.type])
        if modifier.use_influence:
            name_changed(export, path, modifier, {"influence": 1}, types[modifier.type])
        results.append({"type": modifier.type, **copy_rows(export, path, modifier, types[modifier.type].properties)})
    return results


def write_curve(export: Export, path: str, curve: Rna) -> Json:
    if len(curve.sampled_points) > 0:
        raise NotCarried("it is baked")
    return put(copy_rows(export, path, curve, plain_kind("curve").properties, ("keys",)),
               keys=keys(export, path, curve), modifiers=modifiers(export, path, curve))


def write_variable(export: Export, path: str, variable: Rna) -> Json:
    kind, target_kind = plain_kind("variable"), plain_kind("target")
    if variable.type not in kind.properties["type"].options:
        raise NotCarried(f"its variable '{variable.name}' is of type {variable.type}")
    if any(target.id is None for target in variable.targets):
        raise NotCarried(f"its variable '{variable.name}' has no target")
    if variable.type == "SINGLE_PROP":
        target = variable.targets[0]
        source = source_path(export, target.id, target.data_path)
        if source is None:
            raise NotCarried(f"its variable '{variable.name}' reads {target.data_path} of '{target.id.name}'")
        return {"path": source}
    targets = []
    for target in variable.targets:
        unused = [] if variable.type == "TRANSFORMS" else ["transform_type", "rotation_mode"]
        if not target.transform_type.startswith("ROT_") and target.rotation_mode not in target_kind.properties[
                "rotation_mode"].options:
            unused.append("rotation_mode")
        if getattr(target.id, "type", None) != "ARMATURE":
            unused.append("bone_target")
        for key, row in target_kind.properties.items():
            if row.type == "ENUM" and key not in unused and getattr(target, key) not in row.options:
                raise NotCarried(f"its variable '{variable.name}' has {key} = {getattr(target, key)!r}")
        targets.append(copy_rows(export, path, target, target_kind.properties, unused))
    return {"type": variable.type, "targets": targets}


def passes_value_on(curve: Json) -> bool:
    """As the generator does that Blender gives a new driver."""
    return "keys" not in curve and curve.get("modifiers") in (None, [{"type": "GENERATOR", "coefficients": [0, 1]}])


def write_driver(export: Export, path: str, curve: Rna) -> Json:
    kind, driver = plain_kind("driver"), curve.driver
    fault = expressions.fault(driver.expression, [variable.name for variable in driver.variables])
    if fault is not None and driver.type == "SCRIPTED":
        raise NotCarried(f"its expression {driver.expression!r} needs Python, for {fault}")
    result = copy_rows(export, path, driver, kind.properties, ("expression",) if fault else ())
    if not passes_value_on(mapping := write_curve(export, path, curve)):
        result.update(mapping)
    # Of two variables with one name, the expression reads the later.
    taken = {variable.name for variable in driver.variables} | {""}
    last = {variable.name: variable for variable in driver.variables if variable.name}
    variables = [{"name": variable.name if last.get(variable.name) == variable else unique("unnamed", taken, "{}{}"),
                  **write_variable(export, path, variable)} for variable in driver.variables]
    return put(result, variables=variables)


def name_lacking_limits(export: Export, path: str, curve: Rna) -> None:
    """Blender keeps a custom property whole and in its range. Here it is any float."""
    low, high = export.limits[path]
    is_driven, points = curve.driver is not None, curve.keyframe_points
    if isinstance(low, int) and (is_driven or any(key.interpolation != "CONSTANT" for key in points[:-1])):
        export.lose(path, "being a whole number")
    if min(-low, high) < UNLIMITED and (is_driven or any(not low <= key.co.y <= high for key in points)):
        export.lose(path, f"being kept within {low:g} to {high:g}")


def curves_of(block: Rna, key: str) -> list[Rna]:
    """Those of "animation" or "drivers" that Blender evaluates."""
    data = getattr(block, "animation_data", None)
    curves = () if data is None else data.drivers if key == "drivers" else versions.action_curves(data)
    return [curve for curve in curves if not is_idle_curve(block, curve)]


def is_animated(struct: Rna, key: str) -> bool:
    """Whether a curve or a driver sets this property."""
    curves = [*curves_of(struct.id_data, "animation"), *curves_of(struct.id_data, "drivers")]
    return bool(curves) and struct.path_from_id(key) in {curve.data_path for curve in curves}


def owner_of(block: Rna) -> Rna:
    return block.user if isinstance(block, bpy.types.Key) else block


def blocks_read_by(block: Rna) -> Iterator[Rna]:
    """The data-blocks that its drivers read, which must be written too."""
    for curve in curves_of(block, "drivers"):
        for variable in curve.driver.variables:
            for target in variable.targets:
                owner = owner_of(target.id)
                if list_of(owner) in LISTS and getattr(owner, "bl_idname", "ShaderNodeTree") in KINDS["node group"]:
                    yield owner


def name_lacking_animation(export: Export, path: str, block: Rna) -> None:
    data = getattr(block, "animation_data", None)
    if data is not None:
        if data.action is not None:
            name_changed(export, f"{path}.animation_data", data, ANIMATION_DEFAULTS)
        for track in playing_tracks(data):
            export.lose(path, f"the NLA track '{track.name}'")


def write_channels(export: Export, key: str) -> list[Json]:
    """The list "animation" or "drivers", once all else is written."""
    noun, write = ("driver", write_driver) if key == "drivers" else ("curve", write_curve)
    results: dict[str, Json] = {}
    for block, block_path in export.animated:
        for curve in curves_of(block, key):
            path = float_path(export, block, curve.data_path, curve.array_index)
            if path is None:
                if not is_cosmetic(curve.data_path.rpartition(".")[2]):
                    with export.changing(changed_path(block, block_path, curve.data_path)):
                        export.lose(block_path, f"the {noun} on {curve.data_path}[{curve.array_index}]")
                continue
            try:
                if path in results:
                    raise NotCarried("another has the same path")
                results[path] = {"path": path, **write(export, f'{key}["{path}"]', curve)}
                if path in export.limits:
                    name_lacking_limits(export, path, curve)
            except NotCarried as reason:
                export.lose(path, f"its {noun}, since {reason}")
    return [results[path] for path in sorted(results)]
