"""From one of Blender's data paths to the library's path of one float."""

import re

import bpy

from .schema import Rna
from .state import Export, subscript

LAST_STEP = re.compile(r'(.*?)(?:\.?(\w+)|\["((?:[^"\\]|\\.)*)"\])', re.DOTALL)
MODIFIER = re.compile(r'modifiers\["((?:[^"\\]|\\.)*)"\]', re.DOTALL)
OF_POSE = re.compile(r'pose\.bones\["((?:[^"\\]|\\.)*)"\]\.(?:constraints|rotation_mode|(?:use_|lock_)?ik_)', re.DOTALL)
ELEMENT = re.compile(r"(.+?)(?:\[(\d+)\]|\.([wxyz]))", re.DOTALL)


def unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: {"n": "\n", "t": "\t", "r": "\r"}.get(found[1], found[1]), text)


def split_path(block: Rna, data_path: str) -> tuple[Rna, str | None, str | None]:
    """The struct that it leads to, and the name of either a property or a custom one. It may raise ValueError."""
    found = LAST_STEP.fullmatch(data_path)
    if found is None:
        raise ValueError(data_path)
    return block.path_resolve(found[1]) if found[1] else block, found[2], found[3] and unescaped(found[3])


def default_value(block: Rna, data_path: str, index: int) -> float:
    """What Blender's NLA starts from, for a path that float_path takes."""
    owner, key, custom = split_path(block, data_path)
    if key is None:
        value = owner.id_properties_ui(custom).as_dict().get("default", 0)
    else:
        row = owner.bl_rna.properties[key]
        value = row.default_array if getattr(row, "is_array", False) else row.default
    return float(value[index] if hasattr(value, "__len__") else value)


def float_path(export: Export, block: Rna, data_path: str, index: int | str | None) -> str | None:
    """None if the library has no such float. `index` may be the letter of an axis."""
    try:
        owner, name, custom = split_path(block, data_path)
        moved = export.values.get((owner, name or f"[{custom}]"))
        written = moved or (export.written.get(owner) if name else None)
    except (ValueError, TypeError):  # it leads nowhere, or to no struct
        return None
    key = "" if moved else str(name)
    row = written and written.kind.properties.get(key)
    if written is None or not row or not row.can_be_driven:
        return None
    path, width = f"{written.path}.{key}" if key else written.path, len(row.default)
    if width == 1:
        return path
    if isinstance(index, str):
        index = ("wxyz" if key.endswith("quaternion") else "xyzw").index(index)
    return f"{path}[{index}]" if index is not None and 0 <= index < width else None


def source_path(export: Export, block: Rna, data_path: str) -> str | None:
    """The same for what a driver's variable reads, whose path holds any index."""
    if found := ELEMENT.fullmatch(data_path):
        return float_path(export, block, found[1], found[3] or int(found[2]))
    return float_path(export, block, data_path, None)


def changed_path(block: Rna, block_path: str, data_path: str) -> str:
    """What is changed by a curve or a driver on something that is no float of the library."""
    if not isinstance(block, bpy.types.Object):
        return block_path
    if modifier := MODIFIER.match(data_path):
        return f"{block_path}.modifiers{subscript(unescaped(modifier[1]))}"
    if bone := OF_POSE.match(data_path):
        return f"{block_path}.pose.bones{subscript(unescaped(bone[1]))}"
    if data_path.startswith(("constraints[", "rotation_mode", "parent", "matrix_", "rigid_body.")):
        return f"{block_path}.matrix_world"
    return "" if data_path.startswith(("[", "color", "pass_index", "field.")) else block_path
