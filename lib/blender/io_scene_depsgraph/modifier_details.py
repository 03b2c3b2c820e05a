"""What some types of modifier need besides their plain settings, and where the library's results are not Blender's."""

from collections import Counter
from typing import Iterator

from . import versions
from .columns import column
from .schema import KINDS, Json, Rna
from .state import Export

# Blender itself evaluates a custom curve by a table of this many steps.
FALLOFF_STEPS = 256
IDLE_GROUP = "what its vertex group does in a mesh that has no weights at all"
SLIGHT_MERGE = 0.011  # ARRAY's and SCREW's default thresholds are within it
MAKE_FACES = {"ARRAY", "EDGE_SPLIT", "MASK", "MIRROR", "SCREW", "SOLIDIFY", "SUBSURF", "TRIANGULATE", "WELD"}


def earlier_than(modifier: Rna) -> list[Rna]:
    stack = list(modifier.id_data.modifiers)
    return [each for each in stack[:stack.index(modifier)] if each.show_viewport]


def may_make_anything(modifier: Rna) -> bool:
    return modifier.type == "NODES" or modifier.type not in KINDS["modifier"]


def has_custom_normals(modifier: Rna) -> bool:
    """Whether its input has them."""
    has_them = getattr(modifier.id_data.data, "has_custom_normals", False)
    for each in earlier_than(modifier):
        if each.type == "SUBSURF" and each.levels > 0:
            has_them = each.use_custom_normals
        has_them |= each.type == "WEIGHTED_NORMAL" or getattr(each, "keep_custom_normals", False)
    return bool(has_them)


def cuts_faces(modifier: Rna) -> bool:
    if modifier.type == "MIRROR":
        return any(map(all, zip(modifier.use_axis, modifier.use_bisect_axis)))
    return bool(modifier.type == "MASK" and modifier.use_smooth)


def is_sheared(modifier: Rna) -> bool:
    """Whether a MIRROR's object is scaled unevenly in the mesh's space."""
    if modifier.mirror_object is None:
        return False
    axes = (modifier.id_data.matrix_world.inverted_safe() @ modifier.mirror_object.matrix_world).to_3x3()
    return not axes.transposed().normalized().is_orthogonal or not axes.normalized().is_orthogonal


def disturbs_custom_normals(modifier: Rna) -> bool:
    """Blender keeps them as angles from each fan's edges, which the library follows only where those hardly move."""
    merges = getattr(modifier, "use_mirror_merge", False) or getattr(modifier, "use_merge_vertices", False)
    return (cuts_faces(modifier) or (merges and modifier.merge_threshold > SLIGHT_MERGE)
            or (modifier.type == "MIRROR" and is_sheared(modifier)))


def may_have_ngons(modifier: Rna) -> bool:
    """Whether its input may have a face of five or more corners."""
    faces = getattr(modifier.id_data.data, "polygons", None)
    has_them = faces is not None and max(column(faces, "loop_total", "i"), default=0) > 4
    for each in earlier_than(modifier):
        if each.type in ("SCREW", "TRIANGULATE") or (each.type == "SUBSURF" and each.levels > 0):
            has_them = False
        has_them |= cuts_faces(each) or may_make_anything(each)
    return has_them


def falloff_samples(export: Export, path: str, modifier: Rna) -> Json:
    """Those of its custom curve. There are none for the diagonal, which is the library's default too."""
    mapping = getattr(modifier, "map_curve", None) or getattr(modifier, "falloff_curve", None)
    if mapping is None or [tuple(point.location) for point in mapping.curves[0].points] == [(0, 0), (1, 1)]:
        return []
    mapping.initialize()
    return export.floats(path, "its curve", (mapping.evaluate(mapping.curves[0], step / FALLOFF_STEPS)
                                             for step in range(FALLOFF_STEPS + 1)))


def implied_settings(export: Export, path: str, modifier: Rna) -> Json:
    """The library's settings for what Blender has none for."""
    result: Json = {}
    if samples := falloff_samples(export, path, modifier):
        result["falloff_samples"] = samples
    if modifier.type in ("SHRINKWRAP", "WAVE") and versions.deforms_along_custom_normals():
        result["use_custom_normals"] = True
    if modifier.id_data.type == "MESH" and not versions.splits_normals(modifier.id_data.data):
        # Without auto smooth, Blender then had no custom normals to set.
        result.update({"WEIGHTED_NORMAL": {"show_viewport": False},
                       "TRIANGULATE": {"keep_custom_normals": False}}.get(modifier.type, {}))
    if modifier.type == "SUBSURF":
        result["use_exact_corners"] = False
    if modifier.type == "WELD" and versions.welds_in_order():
        result["use_first_cluster"] = True
    if modifier.type == "SOLIDIFY" and (modifier.material_offset or modifier.material_offset_rim):
        result["last_material_index"] = max(len(modifier.id_data.material_slots) - 1, 0)
    return result


def tells_members_from_zeros(user: Rna) -> bool:
    """Whether a member of a vertex group whose weight is 0 counts for more than any other vertex."""
    return any(each.type.startswith("VERTEX_WEIGHT_") or (each.type == "WEIGHTED_NORMAL" and each.vertex_group)
               for each in user.modifiers)


def splits_sharp_edges(user: Rna) -> bool:
    return any(modifier.type == "EDGE_SPLIT" and modifier.use_edge_sharp for modifier in user.modifiers)


def names_idle_group(user: Rna, name: str) -> bool:
    """Blender may take a group for none while no vertex of the mesh is in any, and does not tell when it does."""
    return (user.type == "MESH" and name in user.vertex_groups
            and not any(vertex.groups for vertex in user.data.vertices))


def has_branches(mesh: Rna) -> bool:
    return max(Counter(column(mesh.edges, "vertices", "i", 2)).values(), default=0) > 2


def differences(modifier: Rna) -> Iterator[str]:
    owner = modifier.id_data
    earlier = earlier_than(modifier)
    is_remade = any(each.type in MAKE_FACES or may_make_anything(each) for each in earlier)
    if (not any(each.type.startswith("VERTEX_WEIGHT_") for each in (*earlier, modifier))
            and names_idle_group(owner, getattr(modifier, "vertex_group", ""))):
        yield IDLE_GROUP
    if modifier.type == "HOOK" and len(modifier.vertex_indices) > 0 and is_remade:
        yield "which vertices it holds after a modifier that makes faces; a vertex group would say"
    if modifier.type == "SCREW" and modifier.use_normal_calculate and owner.type == "MESH" and has_branches(owner.data):
        yield "use_normal_calculate where more than two edges meet"
    if modifier.type == "TRIANGULATE" and may_have_ngons(modifier):
        yield "Blender's cuts through faces of five or more corners"
    if disturbs_custom_normals(modifier) and has_custom_normals(modifier):
        yield "Blender's custom normals where it cuts, merges or shears faces"
    if modifier.type == "EDGE_SPLIT" and modifier.use_edge_sharp and owner.type == "MESH":
        angle = versions.auto_smooth_angle(owner.data)
        if angle is not None and angle < (modifier.split_angle if modifier.use_edge_angle else 3.1415):
            yield "telling marked edges from those that auto smooth makes sharp"
    if modifier.type in ("EDGE_SPLIT", "WEIGHTED_NORMAL") and any(
            each.type == "SUBSURF" and each.use_custom_normals for each in earlier):
        yield "the edges that SUBSURF marks sharp for its custom normals"
