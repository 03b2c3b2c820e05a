"""Meshes, with their vertex groups and shape keys."""

from array import array
from typing import Any

import bpy

from .floats import grouped
from .schema import Json, Rna, plain_kind
from .settings import carry, custom_properties, name_changed, put
from .state import Export, subscript, unique

LACKING = {"use_auto_smooth": False, "has_custom_normals": False}
CARRIED_ATTRIBUTES = {"position", "material_index"}


def column(items: Rna, key: str, code: str, width: int = 1) -> list[Any]:
    values = array(code, [0]) * (len(items) * width)
    items.foreach_get(key, values)
    return values.tolist()


def switches(items: Rna, key: str) -> list[bool]:
    values = [False] * len(items)
    items.foreach_get(key, values)
    return values


def points(export: Export, path: str, items: Rna) -> list[list[float]]:
    return grouped(export.floats(path, "positions", column(items, "co", "f", 3)), 3)


def faces(export: Export, path: str, mesh: Rna) -> Json:
    """The faces, and all that there is one of for each face or corner."""
    corners = column(mesh.loops, "vertex_index", "i")
    starts, sizes = column(mesh.polygons, "loop_start", "i"), column(mesh.polygons, "loop_total", "i")
    every = [corners[start:start + size] for start, size in zip(starts, sizes)]
    count = len(mesh.vertices)
    kept = [index for index, face in enumerate(every)
            if len(face) == sizes[index] >= 3 and min(face) >= 0 and max(face) < count]
    if len(kept) < len(every):
        export.lose(path, f"faces that are not valid ({len(every) - len(kept)})")
    result = put({}, faces=[every[index] for index in kept])
    if kept and mesh.uv_layers.active is not None:
        uvs = grouped(export.floats(path, "uvs", column(mesh.uv_layers.active.data, "uv", "f", 2)), 2)
        result["uvs"] = [uv for index in kept for uv in uvs[starts[index]:starts[index] + sizes[index]]]
    last_slot = max(len(mesh.materials) - 1, 0)  # which Blender also uses for an index past it
    indices = [max(0, min(index, last_slot)) for index in column(mesh.polygons, "material_index", "i")]
    for key, values in (("material_indices", indices), ("smooth", switches(mesh.polygons, "use_smooth"))):
        if any(values):
            result[key] = [values[index] for index in kept]
    return result


def group_names(export: Export, mesh: Rna) -> list[str]:
    """Only an object of the mesh tells them."""
    if mesh in export.users:
        return [group.name for group in export.users[mesh].vertex_groups]
    holder = bpy.data.objects.new(".depsgraph", mesh)
    try:
        return [group.name for group in holder.vertex_groups]
    finally:
        bpy.data.objects.remove(holder)


def vertex_groups(export: Export, path: str, mesh: Rna) -> list[Json]:
    names = group_names(export, mesh)
    weights = [[0.0] * len(mesh.vertices) for _ in names]
    for vertex in mesh.vertices if names else ():
        for member in vertex.groups:
            if member.group < len(names):
                weights[member.group][vertex.index] = max(0.0, min(member.weight, 1.0))
    taken: set[str] = set()
    return [{"name": unique(name or "Group", taken), "weights": [x or 0 for x in export.floats(path, name, values)]}
            for name, values in zip(names, weights)]


def shape_keys(export: Export, mesh_path: str, keys: Rna) -> list[Json]:
    export.animated.append((keys, f"{mesh_path}.shape_keys"))
    if not keys.use_relative:
        export.lose(mesh_path, "absolute shape keys")
        return []
    blocks = [block for block in keys.key_blocks if block != keys.reference_key]
    taken: set[str] = set()
    names = {block: unique(block.name or "Key", taken) for block in blocks}
    results = []
    for block, name in names.items():
        path = f"{mesh_path}.shape_keys.key_blocks{subscript(name)}"
        result = {"name": name, **carry(export, path, block, plain_kind("shape key"), ("relative_key",))}
        results.append(put(result, relative_key=names.get(block.relative_key),
                           positions=points(export, path, block.data)))
    return results


def name_lacking_layers(export: Export, path: str, mesh: Rna) -> None:
    name_changed(export, path, mesh, LACKING)
    if loose := len(mesh.edges) - len(set(column(mesh.loops, "edge_index", "i"))):
        export.lose(path, f"loose edges ({loose})")
    if any(column(mesh.edges, "crease", "f")) or any(item.value for layer in mesh.vertex_creases
                                                     for item in layer.data):
        export.lose(path, "creases")
    for layer in mesh.uv_layers:
        if layer != mesh.uv_layers.active:
            export.lose(path, f"the UV map '{layer.name}', which is not the active one")
    for attribute in mesh.attributes:
        name = attribute.name
        if name and not name.startswith(".") and name not in CARRIED_ATTRIBUTES and name not in mesh.uv_layers:
            export.lose(path, f"the attribute '{name}'")


def write_mesh(export: Export, path: str, mesh: Rna) -> Json:
    keys = mesh.shape_keys
    result = put({}, positions=points(export, path, keys.reference_key.data if keys else mesh.vertices),
                 properties=custom_properties(export, path, mesh, plain_kind("mesh")))
    result.update(faces(export, path, mesh))
    name_lacking_layers(export, path, mesh)
    return put(result, materials=[material and export.name(material) for material in mesh.materials],
               vertex_groups=vertex_groups(export, path, mesh), shape_keys=keys and shape_keys(export, path, keys))
