"""Has Blender apply the stages of a stack up to the last one that the library lacks."""

import itertools
import json
from dataclasses import dataclass
from typing import Iterable

import bpy

from .bake_keys import lost_floats
from .dependencies import groups_within, objects_used_as_curves, references, written_objects
from .evaluated import (Geometry, are_equal, copy_geometry, fingerprints, has_points, has_surface, have_one_shape,
                        surface_of)
from .meshes import write_mesh
from .sampler import Sampler
from .schema import Rna
from .simulations import simulates
from .stacks import modifier_names
from .state import Applied, Export, Loss, subscript

WITH_GEOMETRY = ("MESH", "CURVE", "SURFACE", "FONT", "META", "CURVES", "POINTCLOUD")
# What these make is no part of the evaluated geometry, or is not there until a simulation has been run.
NEVER_APPLIED = ("PARTICLE_SYSTEM", "FLUID")
DEFORMERS = ("ARMATURE", "CAST", "CORRECTIVE_SMOOTH", "CURVE", "HOOK", "LATTICE", "SHRINKWRAP", "SIMPLE_DEFORM", "WAVE")


@dataclass(eq=False)
class Stack:
    """The stages that are to be applied: the object's data, and these modifiers."""

    owner: Rna
    modifiers: list[Rna]
    causes: dict[Rna, list[Loss]]  # by modifier; None is for the data

    def lacking(self) -> list[Rna]:
        return [stage for stage in (None, *self.modifiers) if self.causes[stage]]

    def up_to(self, stage: Rna) -> "Stack":
        return Stack(self.owner, self.modifiers[:0 if stage is None else self.modifiers.index(stage) + 1], self.causes)

    def without(self, left_out: list[Rna]) -> "Stack":
        return Stack(self.owner, [modifier for modifier in self.modifiers if modifier not in left_out], self.causes)

    def is_posable(self) -> bool:
        """Whether a game may well deform it, even if nothing in the file does."""
        return getattr(self.owner.data, "shape_keys", None) is not None or any(
            modifier.type == "ARMATURE" and modifier.show_viewport for modifier in self.modifiers)

    def deformers(self) -> list[Rna]:
        """Those that could stay live, and run after the applied stages."""
        live = [modifier for modifier in self.modifiers if modifier.type in DEFORMERS and not self.causes[modifier]]
        return live[next((index for index, modifier in enumerate(live) if modifier.type == "ARMATURE"), 0):]


def lacking_stacks(export: Export) -> list[Stack]:
    losses, sampled, as_curves = export.losses_by_path(), lost_floats(export), objects_used_as_curves(export)

    def losses_in(paths: Iterable[str]) -> list[Loss]:
        return [loss for path in paths for loss in losses.get(path, ()) if loss.changes not in sampled]

    def path_of(blocks: Iterable[Rna]) -> list[str]:
        return sorted(export.path(block) for block in blocks if block in export.names)

    kept = {owner for owner in written_objects(export) if owner.type == "LATTICE"} | as_curves
    # These cannot become meshes, so what they lose is baked into the stacks that read them.
    wrong = {owner for owner in kept if losses_in([f"{export.path(owner)}.data", *path_of([owner.data]), *(
        f"{export.path(owner)}.modifiers{subscript(name)}" for name in modifier_names(owner).values())])}
    stacks = []
    for owner in written_objects(export):
        if owner.type not in WITH_GEOMETRY or owner in kept:
            continue
        path = export.path(owner)
        # What a mesh loses, its copy would lose too. Absolute shape keys are the exception.
        of_data = ([f"{each}.shape_keys" for each in path_of([owner.data])] if owner.type == "MESH" else
                   path_of([owner.data]) if owner.type == "CURVE" else [])
        causes = {None: losses_in([f"{path}.data", *of_data])}
        for modifier, name in modifier_names(owner).items():
            groups = groups_within(getattr(modifier, "node_group", None), set())
            is_applied = modifier.show_viewport and modifier.type not in NEVER_APPLIED
            causes[modifier] = losses_in([f"{path}.modifiers{subscript(name)}", *path_of(groups)] if is_applied else [])
            causes[modifier] += [Loss(path, f"the geometry of '{block.name}'", "")
                                 for block in (references(modifier) if is_applied and wrong else ()) if block in wrong]
        stack = Stack(owner, [modifier for modifier in owner.modifiers if modifier.type not in NEVER_APPLIED], causes)
        if lacking := stack.lacking():
            stacks.append(stack.up_to(lacking[-1]))
    return stacks


def stand_ins(sampler: Sampler, stacks: Iterable[Stack]) -> dict[Stack, Rna]:
    # The copy of a metaball would melt into it.
    return {stack: stack.owner if stack.owner.type == "META" else sampler.copy(stack.owner, stack.modifiers)
            for stack in stacks}


def evaluate(sampler: Sampler, stacks: list[Stack]) -> dict[Stack, Geometry]:
    """The results of those that stay the same through the scene's frames."""
    if not stacks:
        return {}
    copies = stand_ins(sampler, stacks)
    with sampler.showing(copies.values()):
        on_time = sampler.geometry_on_time()
        steady = suspects = [copy for copy in copies.values() if copy in on_time]
        first = fingerprints(sampler.graph(), suspects)
        # While a cutter moves along with what it cuts, rounding gives the same surface other faces.
        cut = {copy: surface_of(copy.evaluated_get(sampler.graph()).data) for copy in suspects
               if copy.type == "MESH" and any(modifier.type == "BOOLEAN" for modifier in copy.modifiers)}
        # Most that change show it within a few frames, but a simulation does only if it is stepped.
        # A simulation zone would keep the frames that were jumped to, and not step between them.
        jumps = [] if any(simulates(each) for copy in suspects for each in copy.modifiers) else sampler.spread_frames
        for graph in sampler.at([*jumps, *sampler.frames] if suspects else []):
            now = fingerprints(graph, steady)
            steady = [copy for copy in steady if are_equal(now[copy], first[copy])
                      or (copy in cut and has_surface(copy.evaluated_get(graph).data, cut[copy]))]
            if not steady:
                break
    changing = set(suspects).difference(steady)
    copies = {stack: copy for stack, copy in copies.items() if copy not in changing}
    with sampler.showing(copies.values()):
        geometry = copy_geometry(sampler, list(copies.values()))
    return {stack: geometry[copy] for stack, copy in copies.items()}


def alike(sampler: Sampler, pairs: dict[Stack, tuple[Rna, Rna]], frames: list[int]) -> set[Stack]:
    """Those whose two objects have one shape, now and at these frames."""
    if not pairs:
        return set()
    with sampler.showing(each for pair in pairs.values() for each in pair):
        for graph in itertools.chain([sampler.graph()], sampler.at(frames)):
            now = fingerprints(graph, [each for pair in pairs.values() for each in pair])
            pairs = {stack: (one, other) for stack, (one, other) in pairs.items()
                     if have_one_shape(now[one], now[other])}
            if not pairs:
                break
    return set(pairs)


def apply_before_deformers(sampler: Sampler, stacks: list[Stack]) -> list[tuple[Stack, Geometry]]:
    """Where the order makes no difference, as for smoothing by angle or a rig at rest, the deformers stay live."""
    wholes = {stack.without(stack.deformers()): stack for stack in stacks
              if stack.owner.type == "MESH" and stack.owner.data.shape_keys is None and stack.deformers()}
    results, pairs = evaluate(sampler, list(wholes)), {}
    for stack, geometry in results.items():
        reordered = sampler.copy(stack.owner, wholes[stack].deformers())
        reordered.data = geometry.components[0]
        pairs[stack] = reordered, sampler.copy(stack.owner, wholes[stack].modifiers)
    same = alike(sampler, pairs, sampler.spread_frames)
    return [(stack, geometry) for stack, geometry in results.items() if stack in same]


def keeping_their_shape(sampler: Sampler, stacks: list[Stack]) -> set[Stack]:
    """Those whose lacking stages change only attributes."""
    return alike(sampler, {stack: (sampler.copy(stack.owner, stack.modifiers),
                                   sampler.copy(stack.owner, stack.without(stack.lacking()).modifiers))
                           for stack in stacks if not stack.causes[None]}, [])


def apply_once(sampler: Sampler, stacks: list[Stack]) -> list[tuple[Stack, Geometry]]:
    steady = evaluate(sampler, stacks)
    results = apply_before_deformers(sampler, [stack for stack in stacks if stack not in steady or stack.is_posable()])
    done = {stack.owner for stack, _ in results}
    steady = {stack: geometry for stack, geometry in steady.items() if stack.owner not in done}
    # Attributes are not worth freezing a character for.
    spared = keeping_their_shape(sampler, [stack for stack in steady if stack.is_posable()])
    return results + [(stack, geometry) for stack, geometry in steady.items() if stack not in spared]


def as_applied(stack: Stack, geometry: Geometry) -> Applied:
    # An outline with no faces is not shown, though later modifiers may give it some.
    is_outline = stack.owner.type != "MESH" and len(stack.modifiers) == len(stack.owner.modifiers)
    components = [data for data in geometry.components
                  if not (is_outline and isinstance(data, bpy.types.Mesh) and not data.polygons)]
    data, *others = list(filter(has_points, components)) or components[:1] or [None]
    if data is not None:
        data.name = f"{stack.owner.name} (baked)"
    return Applied(stack.modifiers, data, geometry.instances,
                   [loss for stage in reversed(stack.lacking()) for loss in stack.causes[stage]],
                   sorted({*geometry.left_out, *(other.bl_rna.identifier.upper() for other in others)}))


def share_meshes(export: Export, applied: dict[Rna, Applied]) -> None:
    """Objects that shared a mesh still do, if their results are the same."""
    trial = Export(export.scene)
    known: dict[str, Rna] = {}
    for owner, result in applied.items():
        if owner.type == "MESH" and len(export.users[owner.data]) > 1 and isinstance(result.data, bpy.types.Mesh):
            content = json.dumps(write_mesh(trial, "", result.data))
            applied[owner] = result._replace(data=known.setdefault(content, result.data))


def apply_stacks(export: Export, sampler: Sampler) -> dict[Rna, Applied]:
    """A stage that cannot be applied leaves the lacking one before it to be tried."""
    applied: dict[Rna, Applied] = {}
    stacks = lacking_stacks(export)
    while stacks:
        applied.update({stack.owner: as_applied(stack, geometry) for stack, geometry in apply_once(sampler, stacks)})
        stacks = [stack.up_to(stack.lacking()[-2]) for stack in stacks
                  if stack.owner not in applied and len(stack.lacking()) > 1]
    share_meshes(export, applied)
    return applied


def report_applied(export: Export, first: Export) -> None:
    """`first` is the export that was made before anything was applied."""
    losses = export.losses_by_path()
    for owner, applied in export.applied.items():
        if owner not in export.names:  # only other applied modifiers used it
            continue
        path, names = export.path(owner), modifier_names(owner)
        for modifier in applied.modifiers:  # their curves lead nowhere now
            export.forget(losses[f"{path}.modifiers{subscript(names[modifier])}"])
        stages = ", ".join(repr(names[modifier]) for modifier in applied.modifiers if modifier.show_viewport)
        export.note_baked(path, f"applied {stages}" if stages else "made a mesh", applied.causes)
        for sort in applied.left_out:
            export.lose(path, f"the geometry of type {sort} that its modifiers make")
        for modifier, name in names.items():
            if modifier.type == "HOOK" and len(modifier.vertex_indices) > 0 and modifier not in applied.modifiers:
                export.lose(f"{path}.modifiers{subscript(name)}", "its vertices, which applying may have numbered anew")
    # What Blender does not run, it has not applied either.
    losses = first.losses_by_path()
    for path, (_, curve) in lost_floats(first).items():
        if curve.driver is not None and not curve.driver.is_valid:
            export.losses.update(dict.fromkeys(losses[path]))
