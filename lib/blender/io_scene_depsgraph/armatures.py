"""Bones, at rest and posed."""

import bpy

from .properties import custom_properties
from .schema import Json, Rna, plain_kind
from .settings import carry, name_changed, put
from .stacks import constraints
from .state import Export, subscript

# Those that the library has are carried; the rest are named when they are not at these values.
BONE_DEFAULTS = {"bbone_segments": 1, "use_relative_parent": False}
BENDY_BONE_DEFAULTS = {
    "bbone_curveinx": 0, "bbone_curveinz": 0, "bbone_curveoutx": 0, "bbone_curveoutz": 0, "bbone_rollin": 0,
    "bbone_rollout": 0, "bbone_scalein": [1, 1, 1], "bbone_scaleout": [1, 1, 1], "use_scale_easing": False,
    "use_endroll_as_inroll": False, "bbone_handle_type_start": "AUTO", "bbone_handle_type_end": "AUTO",
    "bbone_handle_use_scale_start": [False] * 3, "bbone_handle_use_scale_end": [False] * 3,
    "bbone_handle_use_ease_start": False, "bbone_handle_use_ease_end": False, "bbone_mapping_mode": "STRAIGHT"}
POSE_BONE_DEFAULTS = {"ik_stretch": 0, "use_ik_rotation_control": False, "use_ik_linear_control": False,
                      **{pattern.format(axis): 0 for pattern in ("lock_ik_{}", "use_ik_limit_{}", "ik_stiffness_{}")
                         for axis in "xyz"}}


def write_bone(export: Export, path: str, bone: Rna) -> Json:
    kind = plain_kind("bone")
    # A bone's own "head" and "tail" are in its parent's space, and outside edit mode it has no roll.
    _, roll = bpy.types.Bone.AxisRollFromMatrix(bone.matrix_local.to_3x3())
    result = {"name": bone.name, "head": export.floats(path, "head", bone.head_local),
              "tail": export.floats(path, "tail", bone.tail_local)}
    put(result, roll=export.floats(path, "roll", [roll])[0], properties=custom_properties(export, path, bone, kind))
    result.update(carry(export, path, bone, kind, ("head", "tail", "roll")))
    name_changed(export, path, bone, BONE_DEFAULTS, kind)
    if bone.bbone_segments > 1:
        name_changed(export, path, bone, BENDY_BONE_DEFAULTS, kind)
    return result


def write_armature(export: Export, path: str, armature: Rna) -> Json:
    kind = plain_kind("armature")
    name_changed(export, path, armature, {"pose_position": "POSE"}, kind)
    return put(carry(export, path, armature, kind), properties=custom_properties(export, path, armature, kind),
               bones=[write_bone(export, f"{path}.bones{subscript(bone.name)}", bone) for bone in armature.bones])


def write_pose_bone(export: Export, path: str, bone: Rna) -> Json:
    kind = plain_kind("pose bone")
    name_changed(export, path, bone, POSE_BONE_DEFAULTS, kind)
    # Old files have limits in degrees, which are out of range and harmless while they are off.
    unused = [key for axis in "xyz" for key in (f"ik_min_{axis}", f"ik_max_{axis}")
              if not getattr(bone, f"use_ik_limit_{axis}") and abs(getattr(bone, key)) > 3.1416]
    return put({"name": bone.name, **carry(export, path, bone, kind, unused)},
               properties=custom_properties(export, path, bone, kind),
               constraints=constraints(export, path, bone, is_bone=True))


def pose(export: Export, path: str, source: Rna) -> Json:
    if source.pose is None:
        return {}
    name_changed(export, f"{path}.pose", source.pose, {"ik_solver": "LEGACY"})
    bones = [write_pose_bone(export, f"{path}.pose.bones{subscript(bone.name)}", bone)
             for bone in source.pose.bones if bone.name in source.data.bones]
    return put({}, bones=[bone for bone in bones if len(bone) > 1])
