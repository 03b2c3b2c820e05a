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


def later_than(modifier: Rna) -> list[Rna]:
    stack = list(modifier.id_data.modifiers)
    return [each for each in stack[stack.index(modifier) + 1:] if each.show_viewport]


def changes_weights(modifier: Rna) -> bool:
    return bool(modifier.type.startswith("VERTEX_WEIGHT_"))


def goes_by_membership(modifier: Rna) -> bool:
    return changes_weights(modifier) or bool(modifier.type == "WEIGHTED_NORMAL" and modifier.vertex_group)


def merges(modifier: Rna) -> bool:
    return modifier.type == "WELD" or any(getattr(modifier, key, False)
                                          for key in ("use_mirror_merge", "use_merge_vertices"))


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
    return (cuts_faces(modifier) or (merges(modifier) and modifier.merge_threshold > SLIGHT_MERGE)
            or (modifier.type == "MIRROR" and is_sheared(modifier)))


def may_have_ngons(export: Export, modifier: Rna) -> bool:
    """Whether its input may have a face of five or more corners."""
    applied = export.applied.get(modifier.id_data)
    faces = getattr(applied.data if applied and applied.data else modifier.id_data.data, "polygons", None)
    has_them = faces is not None and max(column(faces, "loop_total", "i"), default=0) > 4
    for each in earlier_than(modifier):
        if applied and each in applied.modifiers:
            continue
        if each.type in ("SCREW", "TRIANGULATE") or (each.type == "SUBSURF" and each.levels > 0):
            has_them = False
        has_them |= cuts_faces(each)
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
    return any(changes_weights(each) or each.type == "WEIGHTED_NORMAL" for each in user.modifiers)


def splits_sharp_edges(user: Rna) -> bool:
    return any(modifier.type == "EDGE_SPLIT" and modifier.use_edge_sharp for modifier in user.modifiers)


def names_idle_group(user: Rna, name: str) -> bool:
    """Blender may take a group for none while no vertex of the mesh is in any, and does not tell when it does."""
    return (user.type == "MESH" and name in user.vertex_groups
            and not any(vertex.groups for vertex in user.data.vertices))


def most_shared(items: Rna, key: str, width: int = 1) -> int:
    """How often the commonest index comes up."""
    return max(Counter(column(items, key, "i", width)).values(), default=0)


def loses_zero_members(earlier: list[Rna], mesh: Rna) -> bool:
    """Whether a stage blends vertices that may be members of a group with no weight in it."""
    blending = [place for place, each in enumerate(earlier) if each.type == "SUBSURF" or cuts_faces(each)
                or (merges(each) and each.type != "ARRAY")]
    return bool(blending) and (any(map(changes_weights, earlier[:blending[-1]]))
                               or any(member.weight == 0 for vertex in mesh.vertices for member in vertex.groups))


def differences_on_mesh(modifier: Rna, earlier: list[Rna], mesh: Rna) -> Iterator[str]:
    if (not any(map(changes_weights, (*earlier, modifier)))
            and names_idle_group(modifier.id_data, getattr(modifier, "vertex_group", ""))):
        yield IDLE_GROUP
    if goes_by_membership(modifier) and loses_zero_members(earlier, mesh):
        yield "the members with no weight that a group keeps through the modifiers before it"
    if modifier.type == "SCREW" and modifier.use_normal_calculate and most_shared(mesh.edges, "vertices", 2) > 2:
        yield "use_normal_calculate where more than two edges meet"
    if modifier.type == "SCREW" and mesh.polygons and any(each.type in MAKE_FACES for each in earlier):
        yield "Blender's order of the faces before it, which decides the winding of its own"
    if modifier.type == "WEIGHTED_NORMAL" and modifier.vertex_group and most_shared(mesh.loops, "edge_index") > 2:
        yield "the normals outside its vertex group, at edges of more than two faces"
    if modifier.type == "EDGE_SPLIT" and modifier.use_edge_sharp:
        angle = versions.auto_smooth_angle(mesh)
        if angle is not None and angle < (modifier.split_angle if modifier.use_edge_angle else 3.1415):
            yield "telling marked edges from those that auto smooth makes sharp"


def differences(export: Export, modifier: Rna) -> Iterator[str]:
    owner, earlier = modifier.id_data, earlier_than(modifier)
    yield from versions.former_quirks(modifier)
    if owner.type == "MESH":
        yield from differences_on_mesh(modifier, earlier, owner.data)
    if modifier.type == "HOOK" and len(modifier.vertex_indices) > 0 and any(
            each.type in (*MAKE_FACES, "WEIGHTED_NORMAL") or changes_weights(each) or may_make_anything(each)
            for each in earlier):
        yield "which vertices it holds after a modifier that does more than move them; a vertex group would say"
    if modifier.type == "TRIANGULATE" and may_have_ngons(export, modifier):
        yield "Blender's cuts through faces of five or more corners"
    if modifier.type == "TRIANGULATE" and later_than(modifier) and (
            modifier.keep_custom_normals or has_custom_normals(modifier)):
        yield "Blender's order of triangles, by which later modifiers turn custom normals"
    if disturbs_custom_normals(modifier) and has_custom_normals(modifier):
        yield "Blender's custom normals where it cuts, merges or shears faces"
    if modifier.type != "SUBSURF":
        return
    if modifier.use_limit_surface and modifier.quality < min(modifier.levels, 3):
        yield "Blender's rough estimate of the surface at so low a quality"
    if modifier.use_custom_normals and later_than(modifier):
        yield "the normals and sharp edges that use_custom_normals leaves for later modifiers"
