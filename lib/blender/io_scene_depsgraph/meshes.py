"""Meshes, with their vertex groups and shape keys."""

from typing import Sequence

import bpy

from . import versions
from .attributes import WIDTHS, Attribute, free_name, named_attributes, write_attribute
from .columns import column, switches
from .floats import grouped
from .modifier_details import IDLE_GROUP, names_idle_group, tells_members_from_zeros
from .normals import normal_attributes
from .properties import custom_properties
from .schema import Json, Rna, plain_kind
from .settings import carry, put
from .state import Export, subscript, unique

# For each domain that has invalid or unlisted elements, the ones that are written.
Kept = dict[str, Sequence[int]]


def points(export: Export, path: str, items: Rna, key: str = "co") -> list[list[float]]:
    return grouped(export.floats(path, "positions", column(items, key, "f", 3)), 3)


def faces(export: Export, path: str, mesh: Rna, kept_of: Kept) -> Json:
    """The valid faces, with their materials and smooth flags. Notes them and their corners in `kept_of`."""
    corners = column(mesh.loops, "vertex_index", "i")
    starts, sizes = column(mesh.polygons, "loop_start", "i"), column(mesh.polygons, "loop_total", "i")
    every = [corners[start:start + size] for start, size in zip(starts, sizes)]
    count = len(mesh.vertices)
    kept = [index for index, face in enumerate(every)
            if len(face) == sizes[index] >= 3 and min(face) >= 0 and max(face) < count]
    if len(kept) < len(every):
        export.lose(path, f"faces that are not valid ({len(every) - len(kept)})")
    result = put({}, faces=[every[index] for index in kept])
    kept_of["FACE"] = kept
    kept_of["CORNER"] = [corner for index in kept for corner in range(starts[index], starts[index] + sizes[index])]
    last_slot = max(len(mesh.materials) - 1, 0)  # which Blender also uses for an index past it
    indices = [max(0, min(index, last_slot)) for index in column(mesh.polygons, "material_index", "i")]
    for key, values in (("material_indices", indices), ("smooth", switches(mesh.polygons, "use_smooth"))):
        if any(values):
            result[key] = [values[index] for index in kept]
    return result


def group_names(export: Export, mesh: Rna) -> list[str]:
    """Only an object of the mesh tells them."""
    if mesh in export.users:
        return [group.name for group in export.users[mesh][0].vertex_groups]
    holder = bpy.data.objects.new(".depsgraph", mesh)
    try:
        return [group.name for group in holder.vertex_groups]
    finally:
        bpy.data.objects.remove(holder)


def users_of(export: Export, mesh: Rna) -> list[Rna]:
    return export.users.get(mesh) or [owner for owner, applied in export.applied.items() if applied.data == mesh]


def bones_with_envelopes(export: Export, mesh: Rna) -> set[str]:
    """The names of those that deform a user of the mesh by their envelopes too."""
    return {name for user in users_of(export, mesh) for modifier in user.modifiers
            if modifier.type == "ARMATURE" and modifier.use_bone_envelopes and modifier.object is not None
            for name in getattr(modifier.object.data, "bones", {}).keys()}


def vertex_groups(export: Export, path: str, mesh: Rna, vertices: Rna) -> list[Json]:
    """Those of a mesh or a lattice."""
    names, bones = group_names(export, mesh), bones_with_envelopes(export, mesh)
    # A member is kept from envelopes even if it has no weight. In the library only a weight makes it a member.
    least = [1e-30 if name in bones else 0.0 for name in names]
    members: list[dict[int, float]] = [{} for _ in names]
    zero = -0.0 if any(map(tells_members_from_zeros, users_of(export, mesh))) else 0
    for place, vertex in enumerate(vertices) if names else ():
        for member in vertex.groups:
            if member.group < len(names):
                members[member.group][place] = max(least[member.group], min(member.weight, 1.0))
    taken: set[str] = set()
    results = []
    for name, weights in zip(names, members):
        result: Json = {"name": unique(name or "Group", taken)}
        is_sparse = len(weights) <= len(vertices) // 2
        indices = list(weights if is_sparse else range(len(vertices)))
        values = export.floats(path, name, (weights.get(index, 0) for index in indices))
        results.append(put(result, indices=is_sparse and indices, weights=[
            value or (zero if index in weights else 0) for index, value in zip(indices, values)]))
    return results


def shape_keys(export: Export, mesh_path: str, keys: Rna) -> list[Json]:
    export.animated.append((keys, f"{mesh_path}.shape_keys"))
    if not keys.use_relative:
        with export.changing(f"{mesh_path}.shape_keys"):
            export.lose(mesh_path, "absolute shape keys")
        return []
    blocks = [block for block in keys.key_blocks if block != keys.reference_key]
    taken: set[str] = set()
    names = {block: unique(block.name or "Key", taken) for block in blocks}
    results = []
    for block, name in names.items():
        path = f"{mesh_path}.shape_keys.key_blocks{subscript(name)}"
        result = {"name": name, **carry(export, path, block, plain_kind("shape key"), ("relative_key",))}
        if any(names_idle_group(user, block.vertex_group) for user in export.users.get(keys.user, ())[:1]):
            export.lose(path, IDLE_GROUP)
        results.append(put(result, relative_key=names.get(block.relative_key),
                           positions=points(export, path, block.data)))
    return results


def mesh_attributes(export: Export, path: str, mesh: Rna) -> list[Attribute]:
    """The active UV map comes first, which makes it the library's main one."""
    taken: set[str] = set()
    results = [Attribute(free_name(export, path, layer.name, taken), "FLOAT2", "CORNER",
                         column(layer.data, "uv", "f", 2))
               for layer in sorted(mesh.uv_layers, key=lambda layer: bool(layer != mesh.uv_layers.active))]
    results += normal_attributes(export, path, mesh, export.users.get(mesh, []))
    for name, domain in ("crease_edge", "EDGE"), ("crease_vert", "POINT"):
        if any(creases := versions.creases(mesh, domain)):
            results.append(Attribute(name, "FLOAT", domain, creases))
    return results + named_attributes(export, path, mesh, versions.BUILT_IN_MESH_ATTRIBUTES.union(
        mesh.uv_layers.keys()), taken)


def edges(export: Export, path: str, mesh: Rna, attributes: list[Attribute], kept_of: Kept) -> list[list[int]]:
    """The loose edges, and those with a value that is not zero. Faces imply the rest. Notes them in `kept_of`.

    Geometry nodes can tell the order and the direction of edges, so a mesh that they see has them all.
    """
    ends = grouped(column(mesh.edges, "vertices", "i", 2), 2)
    needed = set(range(len(ends)))
    if export.seen_by_nodes.isdisjoint(users_of(export, mesh)):
        needed.difference_update(column(mesh.loops, "edge_index", "i"))
    for attribute in attributes:
        if attribute.domain == "EDGE":
            needed.update(index // WIDTHS[attribute.type] for index, number in enumerate(attribute.numbers) if number)
    count = len(mesh.vertices)
    kept = kept_of["EDGE"] = [index for index in sorted(needed) if 0 <= min(ends[index]) < max(ends[index]) < count]
    if len(kept) < len(needed):
        export.lose(path, f"edges that are not valid ({len(needed) - len(kept)})")
    return [ends[index] for index in kept]


def write_geometry(export: Export, path: str, mesh: Rna) -> Json:
    """All but the positions and shape keys."""
    kept: Kept = {}
    attributes = mesh_attributes(export, path, mesh)
    result = put(faces(export, path, mesh, kept), edges=edges(export, path, mesh, attributes, kept))
    written = [write_attribute(export, path, attribute, kept.get(attribute.domain)) for attribute in attributes]
    # The library calls the map in "uvs" UVMap, and release 1.0 knows no other.
    if mesh.uv_layers and written[0]["name"] == "UVMap" and "values" in written[0]:
        result["uvs"] = written.pop(0)["values"]
    return put(result, attributes=written, vertex_groups=vertex_groups(export, path, mesh, mesh.vertices),
               materials=[material and export.name(material) for material in mesh.materials])


def write_mesh(export: Export, path: str, mesh: Rna) -> Json:
    keys = mesh.shape_keys
    result = put({}, positions=points(export, path, keys.reference_key.data if keys else mesh.vertices),
                 properties=custom_properties(export, path, mesh, plain_kind("mesh")))
    result.update(write_geometry(export, path, mesh))
    return put(result, shape_keys=keys and shape_keys(export, path, keys))
