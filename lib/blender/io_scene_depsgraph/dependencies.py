"""Which results rest on which, as far as the report and baking need to know."""

from collections import defaultdict
from typing import Container, Iterator

import bpy

from . import versions
from .channels import blocks_read_by
from .schema import Rna
from .state import Export, prefixes

ON_A_PATH = ("FOLLOW_PATH", "CLAMP_TO", "SPLINE_IK")
# The steps after an object's path that lead to what changes its geometry alone.
OF_GEOMETRY = (".modifiers", ".data")


def written_objects(export: Export) -> list[Rna]:
    return [block for block in export.names if isinstance(block, bpy.types.Object)]


def holders(owner: Rna) -> list[Rna]:
    """All in an object that has constraints."""
    return [owner, *(owner.pose.bones if owner.pose else ())]


def groups_within(group: Rna, found: set[Rna]) -> set[Rna]:
    if group is not None and group not in found:
        found.add(group)
        for node in group.nodes:
            groups_within(getattr(node, "node_tree", None), found)
    return found


def references(struct: Rna) -> Iterator[Rna]:
    for row in struct.bl_rna.properties:
        if row.type == "POINTER" and not row.is_readonly and isinstance(getattr(struct, row.identifier), bpy.types.ID):
            yield getattr(struct, row.identifier)


def geometry_that_places(holder: Rna) -> Iterator[Rna]:
    """The objects on whose geometry the transform of an object or a pose bone rests."""
    parent = holder.parent if isinstance(holder, bpy.types.Object) else None
    if parent is not None and (holder.parent_type.startswith("VERTEX") or getattr(parent.data, "use_path", False)):
        yield parent
    for constraint in holder.constraints:
        target = None if constraint.mute else getattr(constraint, "target", None)
        if target is not None and (constraint.type in ("SHRINKWRAP", *ON_A_PATH) or (
                target.type in ("MESH", "LATTICE") and getattr(constraint, "subtarget", "") != "")):
            yield target


def objects_used_as_curves(export: Export) -> set[Rna]:
    """Those that a mesh could not stand for: paths, bevels and tapers."""
    found: set[Rna] = set()
    for owner in written_objects(export):
        found.update(target for holder in holders(owner) for target in geometry_that_places(holder))
        found.update(modifier.object for modifier in owner.modifiers if modifier.type == "CURVE")
        found.update(references(owner.data) if owner.type == "CURVE" else ())
    return {block for block in found if isinstance(block, bpy.types.Object) and block.type == "CURVE"}


def targets(holder: Rna) -> Iterator[Rna]:
    for constraint in (each for each in holder.constraints if not each.mute):
        for struct in constraint, *getattr(constraint, "targets", ()):
            yield from references(struct)


def shaped_by(export: Export, owner: Rna) -> Iterator[Rna]:
    applied = export.applied.get(owner)
    yield from (applied.data, *applied.instances) if applied else (owner.data,)
    yield owner.instance_collection if owner.instance_type == "COLLECTION" else None
    yield from owner.children_recursive if owner.instance_type in ("VERTS", "FACES") else ()
    for modifier in owner.modifiers:
        if modifier.show_viewport and not (applied and modifier in applied.modifiers):
            yield from references(modifier)
            group = getattr(modifier, "node_group", None)
            for socket in versions.group_sockets(group, "inputs") if group else ():
                if (given := versions.modifier_input(modifier, socket)) is not None:
                    yield given.value if isinstance(given.value, bpy.types.ID) else None


def readers(export: Export) -> defaultdict[tuple[Rna, bool], list[tuple[Rna, bool]]]:
    """For each result, those that rest on it. A result is a data-block, and whether it is only its geometry."""
    found = defaultdict(list)
    for owner in written_objects(export):
        live = [holder for holder in holders(owner) if holder not in export.sampled]
        for block in (owner.parent, *(target for holder in live for target in targets(holder))):
            found[block, False].append((owner, False))
        for block in (target for holder in live for target in geometry_that_places(holder)):
            found[block, True].append((owner, False))
        for block in shaped_by(export, owner):
            found[block, True].append((owner, not isinstance(block, bpy.types.Armature)))
    for block, users in bpy.data.user_map(subset=list(export.names)).items():
        for user in users if not isinstance(block, bpy.types.Material) else ():
            if not isinstance(user, bpy.types.Object):
                found[block, True].append((user, True))
    for block in export.names:
        found[block, False].append((block, True))
        for source in blocks_read_by(block):
            found[source, not isinstance(source, bpy.types.Object)].append((block, False))
    return found


def affected(export: Export, skip: Container[str] = ()) -> set[Rna]:
    """The data-blocks whose results rest on a loss, but for losses that change the paths in `skip`."""
    blocks = {export.path(block): block for block in export.names}
    pending = []
    for loss in export.losses:
        if loss.changes and loss.changes not in skip and (start := prefixes(loss.changes)[0]) in blocks:
            pending.append((blocks[start], loss.changes[len(start):].startswith(OF_GEOMETRY)))
    if not pending:
        return set()
    found, reading = set(pending), readers(export)
    while pending:
        new = set(reading[pending.pop()]) - found
        found |= new
        pending += new
    return {block for block, _ in found}
