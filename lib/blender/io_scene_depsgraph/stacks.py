"""Constraints and modifiers."""

from .schema import KINDS, Json, Kind, Rna, plain_kind
from .settings import carry, name_lacking, put, scratch_object
from .state import Export, subscript, unique
from .trees import modifier_inputs


def fresh(export: Export, stack: str, type_: str) -> Rna:
    if (stack, type_) not in export.fresh:
        items = getattr(scratch_object(export), stack)
        export.fresh[stack, type_] = items.new(type_) if stack == "constraints" else items.new(type_, type_)
    return export.fresh[stack, type_]


def constraint_details(export: Export, path: str, constraint: Rna, kind: Kind, result: Json) -> None:
    if "targets" in kind.lists:
        put(result, targets=[carry(export, f"{path}.targets[{index}]", target, plain_kind(kind.lists["targets"]))
                             for index, target in enumerate(constraint.targets)])
    target = getattr(constraint, "target", None)
    if result.get("subtarget") and target is not None and target.type != "ARMATURE":
        del result["subtarget"]
        if target.type in ("MESH", "LATTICE"):
            export.lose(path, f"the vertex group '{constraint.subtarget}' as its target")
    if constraint.type == "IK" and target is None:
        export.lose(path, "IK without a target, which does nothing here")


def constraints(export: Export, owner_path: str, owner: Rna, is_bone: bool) -> list[Json]:
    results = []
    names: set[str] = set()
    for constraint in owner.constraints:
        name = unique(constraint.name or constraint.type, names)
        path = f"{owner_path}.constraints{subscript(name)}"
        kind = KINDS["constraint"].get(constraint.type)
        if kind is None or (constraint.type == "IK" and not is_bone):
            export.lose(path, f"a constraint of type {constraint.type}")
            continue
        result = {"name": name, "type": constraint.type, **carry(export, path, constraint, kind)}
        constraint_details(export, path, constraint, kind, result)
        # "enabled" is another name for "mute".
        name_lacking(export, path, constraint, fresh(export, "constraints", constraint.type), kind,
                     ("enabled", "set_inverse_pending"))
        results.append(result)
    return results


def modifiers(export: Export, owner_path: str, owner: Rna) -> list[Json]:
    results = []
    names: set[str] = set()
    for modifier in owner.modifiers:
        name = unique(modifier.name or modifier.type, names)
        path = f"{owner_path}.modifiers{subscript(name)}"
        # The library's SKIN is glTF's, which shares only its name with Blender's.
        kind = KINDS["modifier"].get(modifier.type) if owner.type == "MESH" and modifier.type != "SKIN" else None
        if kind is None:
            export.lose(path, f"a modifier of type {modifier.type}")
            continue
        result = {"name": name, "type": modifier.type, **carry(export, path, modifier, kind)}
        if modifier.type == "NODES" and modifier.node_group is not None:
            put(result, inputs=modifier_inputs(export, path, modifier))
        # The library gives what the viewport shows.
        name_lacking(export, path, modifier, fresh(export, "modifiers", modifier.type), kind,
                     ("show_render", "render_levels"))
        results.append(result)
    return results
