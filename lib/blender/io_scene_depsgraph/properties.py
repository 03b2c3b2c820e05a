"""Custom properties."""

import json

import bpy

from . import versions
from .channels import is_animated
from .schema import Json, Kind, Property, Rna
from .state import Export, Written, subscript

NUMBER = Kind({"": Property("FLOAT", default=[0])})
UNLIMITED = 2**31 - 1


def unwrapped(value: Rna) -> Json:
    """Turns Blender's groups and arrays into Python's, for the json module."""
    if hasattr(value, "to_dict"):
        return value.to_dict()
    if hasattr(value, "to_list"):
        return value.to_list()
    raise TypeError("JSON has no such value")


def write_value(export: Export, path: str, key: str, value: Rna) -> Json:
    """None for what a file cannot hold: a data-block, bytes, or a group with one of those."""
    if isinstance(value, bool):
        return {"value_type": "BOOLEAN", "value": float(value)}
    if isinstance(value, str):
        return {"value_type": "TEXT", "text": value} if "\0" not in value else None
    numbers = [value] if isinstance(value, (int, float)) else value.to_list() if hasattr(value, "to_list") else []
    if numbers:
        floats = export.floats(path, key, numbers)
        result: Json = {"value_type": "NUMBERS", "values": floats} if hasattr(value, "to_list") else {
            "value": floats[0]}
        # As for a glTF model's extras, the text keeps whole numbers that a float would round.
        if any(isinstance(number, int) and abs(number) > 2**24 for number in numbers):
            result["text"] = json.dumps(value, default=unwrapped)
        return result
    try:
        return {"value_type": "JSON", "text": json.dumps(value, default=unwrapped, ensure_ascii=False, allow_nan=False)}
    except (TypeError, ValueError):
        return None


def limits(export: Export, path: str, source: Rna, key: str) -> Json:
    """Blender keeps an animated number in its range, and an integer whole."""
    low, high = versions.value_range(source, key)
    found: Json = {name: export.floats(path, key, [bound])[0] for name, bound in (("min", low), ("max", high))
                   if abs(bound) < UNLIMITED}
    if isinstance(low, int):
        found["is_whole"] = True
        if not isinstance(source[key], bool):
            export.whole.add(path + subscript(key))
    return found if found and is_animated(source, f'["{bpy.utils.escape_identifier(key)}"]') else {}


def custom_properties(export: Export, path: str, source: Rna, kind: Kind) -> Json:
    """A map from names to numbers if that is enough, and otherwise a list of entries."""
    entries, lost = {}, []
    for key, value in source.items():
        if key == "_RNA_UI" or key in source.bl_rna.properties or key.startswith("cycles"):
            continue  # the settings of add-ons
        if isinstance(source, bpy.types.Scene) and hasattr(value, "to_dict"):
            continue  # those of add-ons that are not enabled, which most files have
        if isinstance(value, bpy.types.Text):
            continue  # such as the script of Rigify's panels
        entry = write_value(export, path, key, value) if key and "properties" in kind.lists else None
        if entry is None:
            lost.append(repr(key))
            continue
        entries[key] = entry
        if "value" in entry:
            export.values[source, f"[{key}]"] = Written(path + subscript(key), NUMBER)
            entry.update(limits(export, path, source, key))
    if lost:
        with export.changing(""):
            export.lose(path, f"the custom propert{'y' if len(lost) == 1 else 'ies'} {', '.join(lost)}")
    if all(entry.keys() == {"value"} for entry in entries.values()):
        return {key: entry["value"] for key, entry in entries.items()}
    return [{"name": key, **entry} for key, entry in entries.items()]
