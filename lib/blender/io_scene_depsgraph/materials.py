"""Materials: their node trees, and how they blend, cull and emit."""

from . import versions
from .channels import is_animated
from .properties import custom_properties
from .schema import Json, Kind, Rna, plain_kind
from .settings import convert, copy_rows, is_default
from .state import Export, Written
from .trees import Tree

KIND = plain_kind("material")


def put_setting(export: Export, path: str, result: Json, key: str, value: Json) -> None:
    value = convert(export, path, key, KIND.properties[key], value)
    if not is_default(KIND.properties[key], value):
        result[key] = value


def varies(tree: Tree, socket: Rna) -> bool:
    return socket in tree.incoming or is_animated(socket, "default_value")


def alpha_mode(tree: Tree, alpha: Rna) -> tuple[str, float]:
    """The mode and threshold that the surface's alpha implies. Blender clips with a Math node just before it."""
    for node in (origin.node for output in tree.incoming.get(alpha, ()) for origin in tree.origins(output)):
        if node.type == "MATH" and node.operation == "ROUND":
            return "CLIP", 0.5
        if node.type == "MATH" and node.operation == "GREATER_THAN" and not varies(tree, node.inputs[1]):
            return "CLIP", max(node.inputs[1].default_value, 0)
    return "BLEND" if varies(tree, alpha) or alpha.default_value < 1 else "OPAQUE", 0.5


def put_emission(export: Export, path: str, tree: Tree, result: Json) -> None:
    """The surface's Emission Strength is a property of the library's material."""
    strength = tree.surface.inputs["Emission Strength"]
    color = next(socket for socket in tree.surface.inputs if versions.socket_name(socket) == "Emission")
    if strength.default_value == 0 and not varies(tree, strength) and not varies(tree, color):
        # Blender's default from 4.0 is white with no strength, which would glow for a reader of the colour alone.
        next(node for node in result["nodes"] if node["name"] == tree.surface.name)["inputs"]["Emission"] = [0, 0, 0, 1]
        return
    put_setting(export, path, result, "emission_strength", strength.default_value)
    export.values[strength, "default_value"] = Written(f"{path}.emission_strength",
                                                       Kind({"": KIND.properties["emission_strength"]}))


def surface_without_nodes(export: Export, path: str, material: Rna) -> Json:
    *color, alpha = export.floats(path, "diffuse_color", material.diffuse_color)
    metallic, roughness = export.floats(path, "metallic or roughness", [material.metallic, material.roughness])
    return {"name": "Principled BSDF", "type": "ShaderNodeBsdfPrincipled",
            "inputs": {"Base Color": [*color, 1], "Metallic": metallic, "Roughness": roughness, "Alpha": alpha}}


def write_material(export: Export, path: str, material: Rna) -> Json:
    result = copy_rows(export, path, material, KIND.properties, ("blend_method", "alpha_threshold"))
    if properties := custom_properties(export, path, material, KIND):
        result["properties"] = properties
    implied = "OPAQUE", 0.5
    if (source := versions.node_tree_of(material)) is None:
        result["nodes"] = [surface_without_nodes(export, path, material)]
        implied = "BLEND" if material.diffuse_color[3] < 1 else "OPAQUE", 0.5
    else:
        export.animated.append((source, f"{path}.node_tree"))
        tree = Tree(export, f"{path}.node_tree", source, "material")
        result.update(tree.write())
        if tree.surface is not None:
            put_emission(export, path, tree, result)
            implied = alpha_mode(tree, tree.surface.inputs["Alpha"])
    mode, threshold = versions.chosen_alpha_mode(material) or implied
    put_setting(export, path, result, "blend_method", mode)
    if mode == "CLIP":
        put_setting(export, path, result, "alpha_threshold", threshold)
    return result
