"""Constraints and modifiers."""

import dataclasses

from . import modifier_details, versions
from .actions import action_use
from .curves import lacking_on_path, why_not_live_on_curve
from .floats import grouped
from .idle import is_idle_modifier
from .schema import KINDS, Json, Kind, Rna, plain_kind
from .settings import carry, name_changed, name_lacking, put, scratch_object
from .simulations import simulation_settings
from .sockets import modifier_sockets
from .spline_ik import spline_ik_losses
from .state import Export, Written, subscript, unique

# Settings of constraints that only repeat "mute" and COPY_ROTATION's "mix_mode".
SECOND_NAMES = ("enabled", "use_offset")
# The ways in which an ACTION constraint names its slot, all of which action_use stands for.
ACTION_KEYS = ("action", "action_slot", "action_slot_handle", "last_slot_identifier")


def fresh(export: Export, stack: str, type_: str) -> Rna:
    if (stack, type_) not in export.fresh:
        items = getattr(scratch_object(export), stack)
        export.fresh[stack, type_] = items.new(type_) if stack == "constraints" else items.new(type_, type_)
    return export.fresh[stack, type_]


def is_idle_in_library(constraint: Rna) -> bool:
    """Blender skips a constraint that it has marked as invalid. For these causes, the library does so by itself."""
    if constraint.type in ("TRACK_TO", "LOCKED_TRACK"):
        other = constraint.up_axis if constraint.type == "TRACK_TO" else constraint.lock_axis
        if other[-1] == constraint.track_axis[-1]:
            return True
    return constraint.type not in ("ACTION", "PIVOT") and getattr(constraint, "target", True) is None


def constraint_details(export: Export, path: str, constraint: Rna, kind: Kind, result: Json) -> None:
    if "targets" in kind.lists:
        put(result, targets=[carry(export, f"{path}.targets[{index}]", target, plain_kind(kind.lists["targets"]))
                             for index, target in enumerate(constraint.targets)])
    target = getattr(constraint, "target", None)
    if result.get("subtarget") and target is not None and target.type != "ARMATURE":
        is_followed = target.type == "MESH" and constraint.type != "IK"
        if not is_followed or constraint.subtarget not in target.vertex_groups:
            del result["subtarget"]
        if not is_followed and constraint.subtarget in target.vertex_groups:
            export.lose(path, f"the vertex group '{constraint.subtarget}' as its target")
    if not constraint.is_valid and constraint.type == "IK":
        result.pop("target", None)  # a muted one would still hold its tip against other chains
    elif not constraint.is_valid and not is_idle_in_library(constraint):
        result["mute"] = True
        # No curve or driver may turn it on.
        rows = {key: row for key, row in kind.properties.items() if key != "mute"}
        export.written[constraint] = Written(path, dataclasses.replace(kind, properties=rows))
    result.update(versions.constraint_behavior(constraint))
    for what in lacking_on_path(constraint):
        export.lose(path, what)
    result.update(versions.skin_behavior(constraint))


def constraints(export: Export, owner_path: str, owner: Rna, is_bone: bool) -> list[Json]:
    results = []
    names: set[str] = set()
    for constraint in owner.constraints:
        name = unique(constraint.name or constraint.type, names)
        path = f"{owner_path}.constraints{subscript(name)}"
        kind = KINDS["constraint"].get(constraint.type)
        if kind is None or (constraint.type in ("IK", "SPLINE_IK") and not is_bone):
            if not constraint.mute:
                export.lose(path, f"a constraint of type {constraint.type}")
            continue
        result = {"name": name, "type": constraint.type, **carry(export, path, constraint, kind, ACTION_KEYS)}
        if constraint.type == "ACTION":
            result.update(action_use(constraint))
        constraint_details(export, path, constraint, kind, result)
        for loss in spline_ik_losses(owner, constraint) if constraint.type == "SPLINE_IK" else ():
            export.lose(path, loss)
        if constraint.type == "CHILD_OF" and is_bone:
            # Blender gives it this space for its own ends, and shows no choice. The library's default does the same.
            name_changed(export, path, constraint, {"owner_space": "POSE"})
            result.pop("owner_space", None)
        name_lacking(export, path, constraint, fresh(export, "constraints", constraint.type), kind,
                     (*SECOND_NAMES, *ACTION_KEYS, "set_inverse_pending", "joint_bindings"))
        name_changed(export, path, constraint, {"set_inverse_pending": False})  # which a fresh one has on
        results.append(result)
    return results


def why_not_live(owner_type: str, modifier: Rna) -> str | None:
    """What keeps the library from running a modifier at all."""
    takes_it = owner_type in ("MESH", "CURVE", "FONT", "LATTICE") or (
        owner_type in ("CURVES", "POINTCLOUD") and modifier.type == "NODES")
    if owner_type == "CURVE" and (reason := why_not_live_on_curve(modifier)):
        return reason
    # The library's SKIN is glTF's, which shares only its name with Blender's.
    if not takes_it or modifier.type not in KINDS["modifier"] or modifier.type == "SKIN":
        return f"a modifier of type {modifier.type}"
    group = getattr(modifier, "node_group", None)
    if group is not None and group.bl_idname != "GeometryNodeTree":
        return f"a modifier that runs a {group.bl_idname}"
    return None


def write_modifier(export: Export, path: str, modifier: Rna) -> Json:
    kind = KINDS["modifier"][modifier.type]
    result = {"type": modifier.type, **carry(export, path, modifier, kind)}
    result.update(versions.skin_behavior(modifier))
    if getattr(modifier, "node_group", None) is not None:
        result.update(modifier_sockets(export, path, modifier), **simulation_settings(export, path, modifier))
    result.update(modifier_details.implied_settings(export, path, modifier))
    for difference in modifier_details.differences(export, modifier):
        export.lose(path, difference)
    name_lacking(export, path, modifier, fresh(export, "modifiers", modifier.type), kind)
    return result


def modifier_names(owner: Rna) -> dict[Rna, str]:
    taken: set[str] = set()
    return {modifier: unique(modifier.name or modifier.type, taken) for modifier in owner.modifiers}


def baked_instances(export: Export, path: str, owner: Rna) -> list[Json]:
    taken = set(modifier_names(owner).values())
    return [{"name": unique("Instances", taken), "type": "INSTANCE", "source": "OBJECT", "object": export.name(source),
             "matrices": grouped(export.floats(path, "an instance's matrix",
                                               (x for matrix in matrices for row in matrix[:3] for x in row)), 12)}
            for source, matrices in export.applied[owner].instances.items()]


def modifiers(export: Export, owner_path: str, owner: Rna) -> list[Json]:
    applied = export.applied.get(owner)
    results = baked_instances(export, owner_path, owner) if applied else []
    for modifier, name in modifier_names(owner).items():
        path = f"{owner_path}.modifiers{subscript(name)}"
        if applied and modifier in applied.modifiers:
            continue
        if (reason := why_not_live("MESH" if applied and applied.data else owner.type, modifier)) is None:
            with export.unreported(not modifier.show_viewport):
                results.append({"name": name, **write_modifier(export, path, modifier)})
        elif not is_idle_modifier(modifier):  # a curve that would turn it on is listed itself
            export.lose(path, reason)
    return results
