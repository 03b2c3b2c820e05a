"""Copies the settings that the library has, and names those that it lacks."""

from typing import Container

import bpy

from .floats import bits, grouped
from .idle import is_idle_setting
from .schema import Json, Kind, Property, Rna
from .state import Export, Written, list_of


def plain(value: Rna) -> Json:
    if isinstance(value, (str, set, bpy.types.bpy_struct)) or not hasattr(value, "__len__"):
        return value
    return [plain(item) for item in value]


def shown(value: Json) -> str:
    if isinstance(value, list):
        return "[" + ", ".join(map(shown, value)) + "]"
    if isinstance(value, bpy.types.bpy_struct):
        return repr(getattr(value, "name", value.bl_rna.name))
    return f"{value:.6g}" if isinstance(value, float) else repr(value)


def numbers(export: Export, path: str, key: str, row: Property, values: list[Json]) -> list[Json]:
    if row.type == "BOOL":
        return [bool(value) for value in values]
    values = [int(value) for value in values] if row.type == "INT" else export.floats(path, key, values)
    if row.range:
        low, high = row.range
        if any(value < low and bits([value]) != bits([low]) or value > high and bits([value]) != bits([high])
               for value in values):
            export.lose(path, f"{key} = {shown(values[0] if len(values) == 1 else values)}, which is brought within "
                              f"{low:g} to {high:g}")
            values = [max(low, min(value, high)) for value in values]
            return numbers(export, path, key, row, values)
    return values


def reference(export: Export, path: str, key: str, row: Property, target: Rna) -> Json:
    if target is None:
        return None
    if list_of(target) not in row.options:
        export.lose(path, f"{key} = {shown(target)}")
        return None
    if isinstance(target, bpy.types.Collection):
        export.instanced.add(target)
    return export.reference(target)


def convert(export: Export, path: str, key: str, row: Property, value: Rna) -> Json:
    """The value as a file gives it. None for no reference, and for a choice that the library lacks."""
    if row.type == "REFERENCE":
        return reference(export, path, key, row, value)
    if row.type == "TEXT":
        return value if isinstance(value, str) else "" if value is None else value.name
    if row.type == "ENUM":
        if value in row.options:
            return value
        export.lose(path, f"{key} = {value!r}, which becomes {row.default[0]!r}")
        return None
    if row.type == "RECORD":
        return [copy_rows(export, path, item, row.fields) for item in value]
    value = [option in value for option in row.options] if isinstance(value, set) else plain(value)
    if row.type == "MATRIX":
        return grouped(export.floats(path, key, [x for line in value[:3] for x in line]) + [0, 0, 0, 1], 4)
    if isinstance(value, list):
        return numbers(export, path, key, row, value)
    return numbers(export, path, key, row, [value])[0]


def is_default(row: Property, value: Json) -> bool:
    if row.array or row.type in ("TEXT", "REFERENCE"):
        return not value
    values = value if isinstance(value, list) else [value]
    if row.type == "MATRIX":
        values = [x for line in values[:3] for x in line]
    return bits(values) == bits(row.default) if row.type in ("FLOAT", "MATRIX") else values == row.default


def copy_rows(export: Export, path: str, source: Rna, rows: dict[str, Property], skip: Container[str] = ()) -> Json:
    """Every row that `source` has too, unless it is at the library's default."""
    result: Json = {}
    for key, row in rows.items():
        *outer, last = key.split(".")
        holder, target = source, result
        for step in outer:
            holder = getattr(holder, step, None)
        if key in skip or row.alias or holder is None or last not in holder.bl_rna.properties:
            continue
        value = convert(export, path, key, row, getattr(holder, last))
        if value is not None and (row.required or not is_default(row, value)):
            for step in outer:
                target = target.setdefault(step, {})
            target[last] = value
    return result


def carry(export: Export, path: str, source: Rna, kind: Kind, skip: Container[str] = ()) -> Json:
    """The same for an item, which curves, drivers and variables can then find."""
    export.written[source] = Written(path, kind)
    return copy_rows(export, path, source, kind.properties, skip)


def put(result: Json, **values: Json) -> Json:
    """Adds the values that are not empty."""
    result.update({key: value for key, value in values.items() if value})
    return result


def name_changed(export: Export, path: str, source: Rna, defaults: Json, kind: Kind | None = None) -> None:
    """Names each setting in `defaults` that has another value, unless `kind` has it."""
    for key, default in defaults.items():
        if (kind is None or key not in kind.properties) and hasattr(source, key):
            value = plain(getattr(source, key))
            if value != default:
                export.lose(path, f"{key} = {shown(value)}")


def name_lacking(export: Export, path: str, source: Rna, fresh: Rna, kind: Kind, skip: Container[str] = ()) -> None:
    """The same for all of an item's settings, against a `fresh` item of its type."""
    keys = [row.identifier for row in source.bl_rna.properties
            if not row.is_readonly and row.identifier not in skip and not is_idle_setting(source, row.identifier)]
    name_changed(export, path, source, {key: plain(getattr(fresh, key)) for key in keys}, kind)


def scratch_object(export: Export) -> Rna:
    """An object in no scene, on which to make fresh items. Only they have Blender's true defaults."""
    if "object" not in export.scratch:
        export.scratch["mesh"] = bpy.data.meshes.new(".depsgraph")
        export.scratch["object"] = bpy.data.objects.new(".depsgraph", export.scratch["mesh"])
    return export.scratch["object"]
