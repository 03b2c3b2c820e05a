"""Point clouds and hair curves."""

from .attributes import named_attributes, write_attribute
from .columns import column
from .floats import grouped
from .properties import custom_properties
from .schema import Json, Rna, plain_kind
from .settings import put
from .state import Export

CUSTOM_KNOTS = 4


def write_component(export: Export, path: str, data: Rna, noun: str) -> Json:
    layer = data.attributes.get("position")
    positions = column(layer.data, "vector", "f", 3) if layer is not None else []
    return put({}, positions=grouped(export.floats(path, "positions", positions), 3),
               properties=custom_properties(export, path, data, plain_kind(noun)),
               materials=[material and export.name(material) for material in data.materials],
               attributes=[write_attribute(export, path, attribute)
                           for attribute in named_attributes(export, path, data, {"position"}, set())])


def write_point_cloud(export: Export, path: str, cloud: Rna) -> Json:
    return write_component(export, path, cloud, "point cloud")


def write_hair_curves(export: Export, path: str, hair: Rna) -> Json:
    result = write_component(export, path, hair, "set of curves")
    # Without this attribute, Blender's curves are Catmull-Rom splines, whose type is 0, and the library's polylines.
    if hair.curves and "curve_type" not in hair.attributes:
        result["attributes"] = [*result.get("attributes", ()), {"name": "curve_type", "type": "INT", "domain": "CURVE"}]
    if (modes := hair.attributes.get("knots_mode")) is not None and CUSTOM_KNOTS in column(modes.data, "value", "i"):
        export.lose(path, "its custom knots")
    return put(result, curve_sizes=column(hair.curves, "points_length", "i"))
