"""The attributes that give a mesh the normals that Blender shows."""

from . import versions
from .attributes import Attribute
from .columns import column, switches
from .floats import grouped
from .modifier_details import splits_sharp_edges
from .schema import Rna
from .state import Export


def split_edges(mesh: Rna, smooth: list[bool]) -> set[int]:
    """The edges between smooth faces across which Blender's normals differ."""
    normals = grouped(versions.corner_normals(mesh), 3)
    vertices, edges = column(mesh.loops, "vertex_index", "i"), column(mesh.loops, "edge_index", "i")
    seen: dict[tuple[int, int], list[float]] = {}
    split = set()
    for start, size, is_smooth in zip(column(mesh.polygons, "loop_start", "i"),
                                      column(mesh.polygons, "loop_total", "i"), smooth):
        for step in range(size if is_smooth else 0):
            edge = edges[start + step]
            for corner in start + step, start + (step + 1) % size:
                if seen.setdefault((edge, vertices[corner]), normals[corner]) != normals[corner]:
                    split.add(edge)
    return split


def is_rounded(user: Rna) -> bool:
    return any(modifier.type == "SUBSURF" and modifier.show_viewport and modifier.levels > 0
               and modifier.subdivision_type == "CATMULL_CLARK" for modifier in user.modifiers)


def auto_smooth_edges(mesh: Rna, users: list[Rna], smooth: list[bool]) -> set[int]:
    """Blender measures angles after the modifiers. Subdivision has by then rounded all edges but full creases."""
    edges = split_edges(mesh, smooth)
    if users and all(map(is_rounded, users)):
        creases = versions.creases(mesh, "EDGE")
        return {edge for edge in edges if creases and creases[edge] >= 1}
    return edges


def normal_attributes(export: Export, path: str, mesh: Rna, users: list[Rna]) -> list[Attribute]:
    if not mesh.polygons:
        return []
    smooth, sharp = switches(mesh.polygons, "use_smooth"), versions.marked_sharp_edges(mesh)
    if not versions.splits_normals(mesh):
        is_split = any(sharp) and any(map(splits_sharp_edges, users))
        return [Attribute("sharp_edge", "BOOLEAN", "EDGE", sharp)] if is_split else []
    is_changed = mesh.shape_keys is not None or any(each.show_viewport for user in users for each in user.modifiers)
    if any(smooth) and (angle := versions.auto_smooth_angle(mesh)) is not None:
        # Even at half a turn, auto smooth splits an edge of three faces.
        for edge in auto_smooth_edges(mesh, users, smooth):
            sharp[edge] = True
        if is_changed and angle < 3.1415:
            export.lose(path, "measuring auto smooth's angle after modifiers and shape keys; the sharp edges are fixed")
    results = []
    # Without this attribute, even an empty one, the library does not split normals where a flat face meets others.
    if any(sharp) or (any(smooth) and not all(smooth)):
        results.append(Attribute("sharp_edge", "BOOLEAN", "EDGE", sharp))
    if mesh.has_custom_normals:
        results.append(Attribute("custom_normal", "FLOAT_VECTOR", "CORNER", versions.corner_normals(mesh)))
        if is_changed and versions.has_fixed_normals(mesh):
            export.lose(path, "custom normals that stay as they are when faces turn")
    return results
