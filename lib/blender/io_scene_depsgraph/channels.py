"""Curves and drivers."""

from typing import Iterator

import bpy

from . import expressions, versions
from .idle import is_cosmetic, is_idle_curve, playing_strips
from .keys import write_curve
from .paths import changed_path, float_path, source_path
from .schema import KINDS, Json, Rna, plain_kind
from .settings import copy_rows, put
from .state import LISTS, Export, list_of, unique


class NotCarried(Exception):
    """Why a whole curve or driver is left out."""


def write_variable(export: Export, path: str, variable: Rna, is_valid: bool) -> Json:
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
        if getattr(target.id, "type", None) != "ARMATURE":
            if target.bone_target and not is_valid:
                raise NotCarried(f"its variable '{variable.name}' names a bone of '{target.id.name}', which has none")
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
    if "expression" in result and not driver.is_simple_expression:
        result["expression"] = expressions.as_python_runs_it(result["expression"])
    if not passes_value_on(mapping := write_curve(export, path, curve)):
        result.update(mapping)
    # Of two variables with one name, the expression reads the later.
    taken = {variable.name for variable in driver.variables} | {""}
    last = {variable.name: variable for variable in driver.variables if variable.name}
    variables = [{"name": variable.name if last.get(variable.name) == variable else unique("unnamed", taken, "{}{}"),
                  **write_variable(export, path, variable, driver.is_valid)} for variable in driver.variables]
    return put(result, variables=variables)


def playing_slots(data: Rna) -> list[Rna]:
    """Those of the NLA strips that count, and that of the active action unless a solo track silences it."""
    strips = playing_strips(data)
    is_solo = data.use_nla and any(track.is_solo for track in data.nla_tracks)
    return list(dict.fromkeys(map(versions.slot_used_by, strips if is_solo else [*strips, data])))


def all_curves_of(block: Rna, key: str) -> list[Rna]:
    data = getattr(block, "animation_data", None)
    if data is None or key == "drivers":
        return [] if data is None else list(data.drivers)
    return [curve for slot in playing_slots(data) for curve in versions.slot_curves(slot)]


def curves_of(block: Rna, key: str) -> list[Rna]:
    """Those of "animation" or "drivers" that Blender evaluates. The former include those of NLA strips."""
    return [curve for curve in all_curves_of(block, key) if not is_idle_curve(block, curve)]


def is_animated(struct: Rna, key: str) -> bool:
    """Whether a curve, a strip or a driver sets this property. `key` may be that of a custom one, in brackets."""
    block = struct.id_data
    curves = all_curves_of(block, "animation") + all_curves_of(block, "drivers")
    if not curves:
        return False
    path = ("" if struct == block else struct.path_from_id()) + key if key.startswith("[") else struct.path_from_id(key)
    return any(curve.data_path == path and not is_idle_curve(block, curve) for curve in curves)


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


def name_lacking_float(export: Export, block: Rna, path: str, noun: str, curve: Rna) -> None:
    """`block` is None for a curve that nothing plays."""
    if not is_cosmetic(curve.data_path.rpartition(".")[2]):
        with export.changing("" if block is None else changed_path(block, path, curve.data_path)):
            export.lose(path, f"the {noun} on {curve.data_path}[{curve.array_index}]")


def has_stack(block: Rna) -> bool:
    """Whether its NLA tracks count. If so, its active action is the top one."""
    data = getattr(block, "animation_data", None)
    return data is not None and bool(playing_strips(data))


def write_channels(export: Export, key: str) -> list[Json]:
    """The list "animation" or "drivers", once all else is written."""
    noun = "driver" if key == "drivers" else "curve"
    results: dict[str, Json] = {}
    for block, block_path in export.animated:
        for curve in () if key == "animation" and has_stack(block) else curves_of(block, key):
            path = float_path(export, block, curve.data_path, curve.array_index)
            if path is None:
                name_lacking_float(export, block, block_path, noun, curve)
                continue
            try:
                if path in results:
                    raise NotCarried("another has the same path")
                own_path = f'{key}["{path}"]'
                results[path] = {"path": path, **(write_driver(export, own_path, curve) if key == "drivers" else
                                                  write_curve(export, own_path, curve, path in export.whole))}
            except NotCarried as reason:
                export.lose(path, f"its {noun}, since {reason}")
    return [results[path] for path in sorted(results)]
