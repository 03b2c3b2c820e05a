"""The data of curve objects."""

from .properties import custom_properties
from .schema import Json, Rna, plain_kind
from .settings import carry, put
from .state import Export


def write_spline(export: Export, path: str, spline: Rna) -> Json:
    key, noun = ("bezier_points", "Bezier point") if spline.type == "BEZIER" else ("points", "spline point")
    points = [carry(export, f"{path}.{key}[{index}]", point, plain_kind(noun))
              for index, point in enumerate(getattr(spline, key))]
    return put(carry(export, path, spline, plain_kind("spline")), **{key: points})


def write_curve(export: Export, path: str, curve: Rna) -> Json:
    kind = plain_kind("curve data")
    if curve.shape_keys is not None:
        export.lose(path, "its shape keys")
    if curve.dimensions == "3D" and curve.twist_mode == "TANGENT" and any(
            spline.type == "BEZIER" for spline in curve.splines):
        export.lose(path, "the places where twist_mode = 'TANGENT' turns a Bezier spline over")
    if curve.extrude or curve.bevel_depth or curve.bevel_object or (
            curve.dimensions == "2D" and curve.fill_mode != "NONE"):
        export.lose(path, "its surface")
    return put(carry(export, path, curve, kind), properties=custom_properties(export, path, curve, kind),
               materials=[material and export.name(material) for material in curve.materials],
               splines=[write_spline(export, f"{path}.splines[{index}]", spline)
                        for index, spline in enumerate(curve.splines)])
