"""Objects."""

from .armatures import pose
from .schema import Json, Rna, plain_kind
from .settings import carry, custom_properties, name_changed, put
from .stacks import constraints, modifiers
from .state import Export

LACKING = {"rigid_body": None, "rigid_body_constraint": None, "show_only_shape_key": False}


def material_slots(export: Export, source: Rna) -> list[str | None]:
    names = [export.name(slot.material) if slot.link == "OBJECT" and slot.material else None
             for slot in source.material_slots]
    return names if any(names) else []


def write_object(export: Export, path: str, source: Rna) -> Json:
    kind = plain_kind("object")
    has_data = source.type in ("MESH", "ARMATURE")
    result = carry(export, path, source, kind, () if has_data else ("data",))
    if not has_data and source.type != "EMPTY":
        export.lose(path, f"an object of type {source.type}, which becomes an empty")
    if source.parent is not None and source.parent.type == "CURVE" and source.parent.data.use_path:
        export.lose(path, "following the path of its parent")
    if source.field is not None and source.field.type != "NONE":
        export.lose(path, "its force field")
    name_changed(export, path, source, LACKING, kind)
    put(result, properties=custom_properties(export, path, source, kind),
        constraints=constraints(export, path, source, is_bone=False), modifiers=modifiers(export, path, source))
    if source.type == "MESH":
        put(result, material_slots=material_slots(export, source))
    if source.type == "ARMATURE":
        put(result, pose=pose(export, path, source))
    return result
