"""Objects."""

from .armatures import pose
from .idle import is_idle_body
from .properties import custom_properties
from .schema import Json, Rna, plain_kind
from .settings import carry, name_changed, put
from .stacks import constraints, modifiers
from .state import DATA_LISTS, Export, list_of

DEFORMING_PARENTS = ("ARMATURE", "LATTICE")
# Settings that count for one type of parent.
LACKING_FOR_PARENT = {"BONE": {"parent_bone_head_tail_factor": 1}, "VERTEX": {"use_parent_final_indices": False},
                      "VERTEX_3": {"use_parent_final_indices": False}}


def material_slots(export: Export, source: Rna) -> list[str | None]:
    names = [export.name(slot.material) if slot.link == "OBJECT" and slot.material else None
             for slot in source.material_slots]
    return names if any(names) else []


def name_lacking_motion(export: Export, path: str, source: Rna) -> None:
    kind = plain_kind("object")
    with export.changing(f"{path}.matrix_world"):
        if source.rigid_body is not None and not is_idle_body(source.rigid_body):
            export.lose(path, "being moved as a rigid body")
        if source.parent is not None:
            name_changed(export, path, source, LACKING_FOR_PARENT.get(source.parent_type, {}), kind)


def write_data(export: Export, path: str, source: Rna) -> Json:
    if source in export.applied:
        return export.applied[source].data and export.reference(export.applied[source].data)
    with export.changing(f"{path}.data"):
        name_changed(export, path, source, {"show_only_shape_key": False}, plain_kind("object"))
        if source.parent is not None and source.parent_type in DEFORMING_PARENTS:
            export.lose(path, f"being deformed by its parent, with parent_type = {source.parent_type!r}")
        if list_of(source.data) in DATA_LISTS:
            return export.reference(source.data)
        if source.type != "EMPTY":
            export.lose(path, f"an object of type {source.type}, which becomes an empty")
    return None


def write_object(export: Export, path: str, source: Rna) -> Json:
    kind = plain_kind("object")
    skip = ("data", "parent_type") if source.parent_type in DEFORMING_PARENTS else ("data",)
    result = put({}, data=write_data(export, path, source)) | carry(export, path, source, kind, skip)
    if source.parent is not None and source.parent.type == "CURVE" and source.parent_type == "OBJECT":
        result["parent_type"] = "PATH"
    name_lacking_motion(export, path, source)
    if source.field is not None and source.field.type != "NONE":
        with export.changing(""):  # what it would move is named itself
            export.lose(path, "its force field")
    put(result, properties=custom_properties(export, path, source, kind),
        constraints=constraints(export, path, source, is_bone=False), modifiers=modifiers(export, path, source))
    if source.type in ("MESH", "CURVE", "CURVES", "POINTCLOUD"):
        put(result, material_slots=material_slots(export, source))
    if source.type == "ARMATURE":
        put(result, pose=pose(export, path, source))
    return result
