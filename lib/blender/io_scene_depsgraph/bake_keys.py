"""Samples into keys the transforms and values that rest on something the library lacks."""

import math
import re
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Container, Iterator

import bpy
from mathutils import Matrix

from .channels import curves_of, has_stack
from .dependencies import affected, geometry_that_places, holders, written_objects
from .paths import float_path
from .sampler import Sampler
from .schema import Json, Rna, plain_kind
from .settings import put
from .state import Export, Loss, subscript

CHANNELS = ("location", "rotation_quaternion", "scale")
DELTAS = ("delta_location", "delta_rotation_euler", "delta_rotation_quaternion", "delta_scale")
PARENTING = ("parent", "parent_type", "parent_bone", "parent_vertices", "matrix_parent_inverse")
# How far a sample may lie from the line between two keys, and a matrix from one without shear.
KEY_TOLERANCE = 1e-6
SHEAR_TOLERANCE = 2e-4


@dataclass
class Motion:
    """The samples of an object or a pose bone."""

    path: str
    causes: list[Loss]
    frame_probe: Rna = None  # for an object: an empty that has its parent, and shows the space that this gives
    local: list[Rna] = field(default_factory=list)
    world: list[Rna] = field(default_factory=list)


def floats_with_channels(export: Export) -> dict[str, tuple[Rna, Rna]]:
    """The data-block and the curve or driver of each float that has one, by its path in the library."""
    return {path: (block, curve) for block, _ in export.animated for key in ("animation", "drivers")
            for curve in curves_of(block, key)
            if (path := float_path(export, block, curve.data_path, curve.array_index)) is not None}


def lost_floats(export: Export) -> dict[str, tuple[Rna, Rna]]:
    changed = {loss.changes for loss in export.losses}
    stacks = {block for block, path in export.animated if f"{path}.animation_data" in changed}
    return {path: (block, curve) for path, (block, curve) in floats_with_channels(export).items()
            if path in changed or (block in stacks and curve.driver is None)} if changed else {}


def chains(rig: Rna) -> Iterator[list[Rna]]:
    """The bones that each IK or SPLINE_IK constraint places together."""
    for bone in rig.pose.bones:
        for constraint in bone.constraints:
            if constraint.type in ("IK", "SPLINE_IK") and not constraint.mute:
                length = constraint.chain_count + (not getattr(constraint, "use_tail", True))
                yield [bone, *bone.parent_recursive][:length if constraint.chain_count else None]


def lost_motions(export: Export, floats: Container[str]) -> dict[Rna, Motion]:
    losses, wrong = export.losses_by_path(), affected(export, floats)
    causes: dict[Rna, list[Loss]] = {}
    for owner in written_objects(export):
        for holder in (each for each in holders(owner) if each in export.written):
            path = export.written[holder].path
            found = losses[path] if holder != owner else losses[f"{path}.matrix_world"] + [
                loss for loss in losses[path] if loss.changes.startswith(f"{path}.constraints[")]
            causes[holder] = [loss for loss in found if loss.changes not in floats]
            for target in geometry_that_places(holder):
                # Applying numbers the vertices anew.
                if target in wrong or (target in export.applied and target == holder.parent):
                    causes[holder].append(Loss(path, f"the geometry of '{target.name}'", path))
        if owner.pose is not None:
            pose = f"{export.path(owner)}.pose"
            spread_over_chains(list(chains(owner)), causes, [loss for loss in losses[pose] if loss.changes == pose])
    return {holder: Motion(export.written[holder].path, found) for holder, found in causes.items() if found}


def spread_over_chains(pending: list[list[Rna]], causes: dict[Rna, list[Loss]], of_solver: list[Loss]) -> None:
    """A solver would move a sampled bone again, so a chain is sampled as a whole."""
    while chain := next((chain for chain in pending if of_solver or any(map(causes.get, chain))), None):
        pending.remove(chain)
        found = of_solver or [loss for bone in chain for loss in causes.get(bone, ())]
        causes.update({bone: causes.get(bone) or found for bone in chain if bone in causes})


def is_replaced(path: str, motions: Container[str]) -> bool:
    """Whether sampling a transform takes this float's place."""
    found = re.fullmatch(r"(.*)\.(\w+)\[\d\]|(.*)\.constraints\['(?:[^'\\]|\\.)*'\]\.mute", path, re.DOTALL)
    return found is not None and (found[3] in motions or (found[1] in motions and found[2] in CHANNELS + DELTAS))


def reads_replaced(variable: Json, motions: Container[str]) -> bool:
    if "path" in variable:
        return is_replaced(variable["path"], motions)
    return any(target.get("transform_space") == "TRANSFORM_SPACE" and f"objects{subscript(target['id'])}" + (
        f".pose.bones{subscript(target['bone_target'])}" if "bone_target" in target else "") in motions
        for target in variable["targets"])


def add_probes(sampler: Sampler, export: Export, motions: dict[Rna, Motion], blocks: set[Rna]) -> list[Rna]:
    """Empties that show parents' spaces, and one that makes Blender evaluate even hidden objects."""
    anchor = sampler.hold(bpy.data.objects.new(".depsgraph", None))
    for block in [block for block in blocks | {holder.id_data for holder in motions}
                  if isinstance(block, bpy.types.Object) and not block.visible_get()]:
        anchor.constraints.new("COPY_LOCATION").target = block
    losses = export.losses_by_path()
    for holder, motion in motions.items():
        if isinstance(holder, bpy.types.Object) and holder.parent is not None and not (
                losses[f"{motion.path}.matrix_world"] or holder.parent in geometry_that_places(holder)):
            motion.frame_probe = sampler.hold(bpy.data.objects.new(".depsgraph", None))
            for key in PARENTING:
                setattr(motion.frame_probe, key, getattr(holder, key))
    return [anchor, *(motion.frame_probe for motion in motions.values() if motion.frame_probe is not None)]


def sample_motion(graph: Rna, holder: Rna, motion: Motion) -> None:
    shown = holder.id_data.evaluated_get(graph)
    if isinstance(holder, bpy.types.PoseBone):
        bone = shown.pose.bones[holder.name]
        motion.local.append(shown.convert_space(pose_bone=bone, matrix=bone.matrix, from_space="POSE",
                                                to_space="LOCAL"))
        return
    motion.world.append(shown.matrix_world.copy())
    if motion.frame_probe is not None:
        motion.local.append(motion.frame_probe.evaluated_get(graph).matrix_world.inverted_safe() @ shown.matrix_world)


def sample_float(graph: Rna, block: Rna, curve: Rna) -> Rna:
    """None where Blender does not evaluate it."""
    shown = block.evaluated_get(graph)
    if not shown.is_evaluated or (curve.driver is not None and not curve.driver.is_valid):
        return None
    value = shown.path_resolve(curve.data_path)
    return value[curve.array_index] if hasattr(value, "__len__") else value


def key_indices(frames: list[int], values: list[float]) -> list[int]:
    """The fewest samples, chosen greedily, whose straight lines pass through all the others."""
    kept, low, high = [0], -math.inf, math.inf  # the slopes that a line from the last key may have
    for index in range(1, len(values)):
        value, frame = values[index], frames[index]
        if not low <= (value - values[kept[-1]]) / (frame - frames[kept[-1]]) <= high:
            kept.append(index - 1)
            low, high = -math.inf, math.inf
        rise, run, slack = value - values[kept[-1]], frame - frames[kept[-1]], KEY_TOLERANCE * (1 + abs(value))
        low, high = max(low, (rise - slack) / run), min(high, (rise + slack) / run)
    is_flat = len(kept) == 1 and low <= 0 <= high
    return kept if is_flat else [*kept, len(values) - 1]


def write_keys(export: Export, path: str, frames: list[int], samples: list[Rna]) -> Json:
    values = export.floats(path, "its samples", map(float, samples))
    if isinstance(samples[0], float):
        interpolation, kept = "LINEAR", key_indices(frames, values)
    else:
        interpolation, kept = "CONSTANT", [i for i, value in enumerate(values) if i == 0 or value != values[i - 1]]
    return {"path": path, "keys": [{"co": [frames[i], values[i]], "interpolation": interpolation} for i in kept]}


def has_shear(matrices: list[Rna]) -> bool:
    return any(abs(a - b) > SHEAR_TOLERANCE * (1 + abs(a)) for matrix in matrices
               for row, other in zip(matrix, Matrix.LocRotScale(*matrix.decompose())) for a, b in zip(row, other))


def item_of(objects: dict[str, Json], export: Export, holder: Rna) -> Json:
    item = objects[export.name(holder.id_data)]
    if holder == holder.id_data:
        return item
    bones = item.setdefault("pose", {}).setdefault("bones", [])
    if not any(bone["name"] == holder.name for bone in bones):
        bones.append({"name": holder.name})
    return next(bone for bone in bones if bone["name"] == holder.name)


def write_motion(export: Export, item: Json, frames: list[int], motion: Motion) -> Iterator[Json]:
    """Edits the item, and gives its curves. Its constraints stay, muted, so that paths into them still hold."""
    matrices = motion.local
    if motion.world and (not matrices or (has_shear(matrices) and not has_shear(motion.world))):
        matrices = motion.world
        put(item, world_space="parent" in item)
        item.pop("parent_type", None)
    if has_shear(matrices):
        export.lose(motion.path, "the shear in its sampled transform")
    for constraint in item.get("constraints", ()):
        constraint["mute"] = True
    for key in DELTAS:
        item.pop(key, None)
    item["rotation_mode"] = "QUATERNION"
    locations, rotations, scales = zip(*(matrix.decompose() for matrix in matrices))
    for before, after in zip(rotations, rotations[1:]):
        if before.dot(after) < 0:
            after.negate()
    for key, samples in zip(CHANNELS, (locations, rotations, scales)):
        item[key] = export.floats(motion.path, key, samples[0])
        for index, values in enumerate(zip(*samples)):
            if len((curve := write_keys(export, f"{motion.path}.{key}[{index}]", frames, list(values)))["keys"]) > 1:
                yield curve


def held_against_strips(item: Json, holder: Rna, path: str) -> Iterator[Json]:
    """A curve overrides NLA strips and a plain value does not, so what sampling has set needs curves that hold it."""
    rows = plain_kind("object").properties
    values = {f"{key}[{index}]": value for key in CHANNELS + DELTAS * (holder == holder.id_data)
              for index, value in enumerate(item.get(key, rows[key].default))}
    values.update({f"constraints{subscript(each['name'])}.mute": 1 for each in item.get("constraints", ())})
    return ({"path": f"{path}.{key}", "keys": [{"co": [0, value]}]} for key, value in values.items())


def sample_keys(export: Export, sampler: Sampler, scene: Json) -> None:
    """Edits `scene`, which `export` has written."""
    floats, losses = lost_floats(export), export.losses_by_path()
    motions = lost_motions(export, floats)
    if not floats and not motions:
        return
    moved, channels = {motion.path for motion in motions.values()}, floats_with_channels(export)
    for driver in scene.get("drivers", ()):
        if any(reads_replaced(variable, moved) for variable in driver.get("variables", ())):
            floats[driver["path"]] = channels[driver["path"]]
            losses[driver["path"]].append(Loss(driver["path"], "reading a transform that is sampled", ""))
    frames = sorted({*sampler.frames, export.scene.frame_current})
    samples: dict[str, list[Rna]] = {path: [] for path in floats}
    with sampler.showing(add_probes(sampler, export, motions, {block for block, _ in floats.values()})):
        for graph in sampler.at(frames):
            for holder, motion in motions.items():
                sample_motion(graph, holder, motion)
            for path, channel in floats.items():
                samples[path].append(sample_float(graph, *channel))
    how = f"sampled from frame {frames[0]} to {frames[-1]}"
    curves, block_paths = {}, dict(export.animated)
    for path in (path for path in floats if None not in samples[path]):
        causes = losses[path] + losses[f"{block_paths[floats[path][0]]}.animation_data"]
        export.forget(causes)
        export.note_baked(path, how, causes)
        curves[path] = write_keys(export, path, frames, samples[path])
    kept = {key: [each for each in scene.pop(key, ()) if each["path"] not in curves]
            for key in ("animation", "drivers")}
    kept["animation"] += curves.values()
    kept = {key: [each for each in listed if not is_replaced(each["path"], moved)] for key, listed in kept.items()}
    objects = {item["name"]: item for item in scene.get("objects", ())}
    for holder, motion in motions.items():
        export.forget(motion.causes)
        export.note_baked(motion.path, how, motion.causes)
        export.sampled.add(holder)
        item = item_of(objects, export, holder)
        moving = list(write_motion(export, item, frames, motion))
        held = held_against_strips(item, holder, motion.path) if has_stack(holder.id_data) else ()
        kept["animation"] += {curve["path"]: curve for curve in (*held, *moving)}.values()
    put(scene, animation=sorted(kept["animation"], key=itemgetter("path")), drivers=kept["drivers"])
    if sampler.frames[-1] < export.scene.frame_end:
        export.lose(f"scenes{subscript(export.scene.name)}", f"samples after frame {sampler.frames[-1]}")
