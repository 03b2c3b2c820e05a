"""Cameras and lights."""

from . import versions
from .properties import custom_properties
from .schema import Json, Rna, plain_kind
from .settings import carry, name_changed, plain, put
from .state import Export

LIGHT_DEFAULTS = {"use_temperature": False, "normalize": True, "use_square": False, "diffuse_factor": 1,
                  "specular_factor": 1}


def write_camera(export: Export, path: str, camera: Rna) -> Json:
    kind = plain_kind("camera")
    return put(carry(export, path, camera, kind), properties=custom_properties(export, path, camera, kind))


def is_neutral(node: Rna) -> bool:
    """Whether a node of a light is as Blender adds it, and so leaves the light as it is."""
    if node.type == "EMISSION":
        return [plain(node.inputs[name].default_value) for name in ("Color", "Strength")] == [[1, 1, 1, 1], 1]
    return node.type in ("OUTPUT_LIGHT", "FRAME", "REROUTE")


def write_light(export: Export, path: str, light: Rna) -> Json:
    kind, tree = plain_kind("light"), versions.node_tree_of(light)
    name_changed(export, path, light, LIGHT_DEFAULTS, kind)
    if light.type == "AREA" and light.spread < 3.1415:
        export.lose(path, f"spread = {light.spread:.6g}")
    if tree is not None:
        export.animated.append((tree, f"{path}.node_tree"))
        if not all(map(is_neutral, tree.nodes)):
            export.lose(path, "its nodes")
    return put(carry(export, path, light, kind), properties=custom_properties(export, path, light, kind))
