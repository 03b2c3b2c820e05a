"""Bones, at rest and posed."""

from itertools import permutations

import bpy

from . import versions
from .channels import is_animated
from .properties import custom_properties
from .schema import Json, Rna, plain_kind
from .settings import carry, name_changed, put
from .stacks import constraints
from .state import Export, subscript


def write_bone(export: Export, path: str, bone: Rna) -> Json:
    kind = plain_kind("bone")
    # A bone's own "head" and "tail" are in its parent's space, and outside edit mode it has no roll.
    _, roll = bpy.types.Bone.AxisRollFromMatrix(bone.matrix_local.to_3x3())
    result = {"name": bone.name, "head": export.floats(path, "head", bone.head_local),
              "tail": export.floats(path, "tail", bone.tail_local)}
    put(result, roll=export.floats(path, "roll", [roll])[0], properties=custom_properties(export, path, bone, kind))
    result.update(carry(export, path, bone, kind, ("head", "tail", "roll")))
    if bone.bbone_segments > 1:
        name_changed(export, path, bone, {"bbone_mapping_mode": "STRAIGHT"}, kind)
    return result


def write_armature(export: Export, path: str, armature: Rna) -> Json:
    kind = plain_kind("armature")
    return put(carry(export, path, armature, kind), properties=custom_properties(export, path, armature, kind),
               bones=[write_bone(export, f"{path}.bones{subscript(bone.name)}", bone) for bone in armature.bones])


def write_pose_bone(export: Export, path: str, bone: Rna) -> Json:
    kind = plain_kind("pose bone")
    # Old files have limits in degrees, which are out of range and harmless while they are off.
    unused = [key for axis in "xyz" for key in (f"ik_min_{axis}", f"ik_max_{axis}")
              if not getattr(bone, f"use_ik_limit_{axis}") and abs(getattr(bone, key)) > 3.1416]
    result = put({"name": bone.name, **carry(export, path, bone, kind, unused)},
                 properties=custom_properties(export, path, bone, kind),
                 constraints=constraints(export, path, bone, is_bone=True))
    for constraint in result.get("constraints", ()):
        if constraint["type"] == "IK":
            constraint["solver"] = "SDLS"
    return result


def ik_chain(bone: Rna, constraint: Rna) -> list[Rna]:
    """From the tip up."""
    return [bone, *bone.parent_recursive][not constraint.use_tail:][:constraint.chain_count or None]


def may_be_off(constraint: Rna) -> bool:
    return constraint.mute or constraint.influence == 0 or any(
        is_animated(constraint, key) for key in ("mute", "enabled", "influence"))


def unmatched_ik(bone: Rna, constraint: Rna, chain: list[Rna], chains: list[tuple[Rna, list[Rna]]]) -> str | None:
    """An arrangement of chains for which Blender's result follows no rule that the library has."""
    if any(owner == bone and other != chain for owner, other in chains):
        return "IK constraints of one bone whose chains differ"
    shared = {owner: other for owner, other in chains if owner != bone and not set(other).isdisjoint(chain)}
    if any(other[-1] != chain[-1] for other in shared.values()):
        return "IK chains that share a bone but not their root"
    if shared and not versions.idle_ik_holds_tip() and may_be_off(constraint):
        return "an IK chain that shares a bone with another, while it is off"
    if chain[0] != bone and any(chain[0] in other for other in shared.values()):
        return "an IK chain that, without use_tail, ends inside another"
    if len(shared) > 1 and any(one[0] in other for one, other in permutations([chain, *shared.values()], 2)):
        return "three or more IK chains from one root, of which one continues another"
    return None


def name_unmatched_ik(export: Export, path: str, bones: Rna) -> None:
    found = [(bone, constraint, chain) for bone in bones for constraint in bone.constraints
             if constraint.type == "IK" and constraint.is_valid and (chain := ik_chain(bone, constraint))]
    chains = [(bone, chain) for bone, _, chain in found]
    for bone, constraint, chain in found:
        if arrangement := unmatched_ik(bone, constraint, chain, chains):
            export.lose(f"{path}.bones{subscript(bone.name)}.constraints{subscript(constraint.name)}",
                        f"Blender's result for {arrangement}")


def pose(export: Export, path: str, source: Rna) -> Json:
    if source.pose is None:
        return {}
    if any(constraint.type == "IK" for bone in source.pose.bones for constraint in bone.constraints):
        name_changed(export, f"{path}.pose", source.pose, {"ik_solver": "LEGACY"})
        name_unmatched_ik(export, f"{path}.pose", source.pose.bones)
    bones = [write_pose_bone(export, f"{path}.pose.bones{subscript(bone.name)}", bone)
             for bone in source.pose.bones if bone.name in source.data.bones]
    return put({}, bones=[bone for bone in bones if len(bone) > 1])
