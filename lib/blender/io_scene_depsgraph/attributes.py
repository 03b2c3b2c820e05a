"""The named attributes of meshes, hair curves and point clouds."""

from typing import Any, Container, NamedTuple, Sequence

from .columns import column, switches
from .floats import grouped
from .schema import Json, Rna
from .state import Export, unique

# For each of Blender's types: the library's, the property that holds a value, and the numbers in a value.
TYPES = {"BOOLEAN": ("BOOLEAN", "value", 1), "INT": ("INT", "value", 1), "INT8": ("INT", "value", 1),
         "FLOAT": ("FLOAT", "value", 1), "FLOAT2": ("FLOAT2", "vector", 2),
         "FLOAT_VECTOR": ("FLOAT_VECTOR", "vector", 3), "FLOAT4": ("FLOAT4", "vector", 4),
         "FLOAT_COLOR": ("FLOAT_COLOR", "color", 4), "BYTE_COLOR": ("FLOAT_COLOR", "color", 4),
         "QUATERNION": ("QUATERNION", "value", 4), "FLOAT4X4": ("FLOAT4X4", "value", 16)}
WIDTHS = {type_: width for type_, _, width in TYPES.values()}
# These have a meaning in the library. A user's attribute must not take it on by accident.
RESERVED = {"shade_smooth", "sharp_face", "sharp_edge", "crease_edge", "crease_vert", "custom_normal", "tangent"}


class Attribute(NamedTuple):
    name: str
    type: str
    domain: str
    numbers: list[Any]  # flat; none stand for zeros


def read_attribute(name: str, layer: Rna) -> Attribute:
    type_, key, width = TYPES[layer.data_type]
    numbers = switches(layer.data, key) if type_ == "BOOLEAN" else column(layer.data, key,
                                                                          "i" if type_ == "INT" else "f", width)
    return Attribute(name, type_, layer.domain, numbers)


def free_name(export: Export, path: str, name: str, taken: set[str]) -> str:
    """Adds the result to `taken`."""
    taken |= RESERVED
    chosen = unique(name or "Attribute", taken)
    if chosen != name:
        export.lose(path, f"the name of the attribute '{name}', which becomes '{chosen}'")
    return chosen


def named_attributes(export: Export, path: str, data: Rna, skip: Container[str], taken: set[str]) -> list[Attribute]:
    """All but Blender's internal ones, whose names start with a dot. The active colour comes first."""
    active = getattr(data.color_attributes, "active_color", None)
    results = []
    for layer in sorted(data.attributes, key=lambda layer: active is None or layer.name != active.name):
        if not layer.name or layer.name.startswith(".") or layer.name in skip:
            continue
        if layer.data_type in TYPES:
            results.append(read_attribute(free_name(export, path, layer.name, taken), layer))
        else:
            export.lose(path, f"the attribute '{layer.name}', of type {layer.data_type}")
    return results


def write_attribute(export: Export, path: str, attribute: Attribute, kept: Sequence[int] | None = None) -> Json:
    """`kept` has the elements of its domain that are written, unless all are."""
    result: Json = {"name": attribute.name, "type": attribute.type, "domain": attribute.domain}
    values, width = attribute.numbers, WIDTHS[attribute.type]
    if any(values):
        if attribute.type not in ("BOOLEAN", "INT"):
            values = export.floats(path, f"the attribute '{attribute.name}'", values)
        values = grouped(values, width) if width > 1 else values
        if values := values if kept is None else [values[index] for index in kept]:
            result["values"] = values
    return result
