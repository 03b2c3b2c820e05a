"""Actions, as clips. A game can play each by name, and NLA strips and ACTION constraints share their keys."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Iterator

import bpy

from . import versions
from .channels import has_stack, name_lacking_float, playing_slots
from .idle import all_strips, is_idle_curve
from .keys import write_curve
from .paths import default_value, float_path, unescaped
from .schema import Json, Rna, plain_kind
from .settings import put
from .state import Export, list_of, prefixes, subscript

TRANSFORM = re.compile(r'(?:pose\.bones\["((?:[^"\\]|\\.)*)"\]\.)?'
                       r"((?:delta_)?(?:location|scale|rotation_(?:euler|quaternion|axis_angle)))", re.DOTALL)
# How many of an unused slot's curves are tried on each data-block, to find one that it fits.
TRIED_CURVES = 8


@dataclass
class Uses:
    """Those of one slot."""

    blocks: dict[Rna, str] = field(default_factory=dict)  # with their paths
    playing: set[Rna] = field(default_factory=set)  # the blocks that Blender animates with it
    constraints: dict[str, list[str]] = field(default_factory=dict)  # by the path of the bone or object that they read


def action_use(user: Rna) -> Json:
    """The settings by which a strip or a constraint names its clip."""
    slot = versions.slot_used_by(user)
    return {} if slot is None else put({"action": user.action.name_full}, action_slot=versions.slot_role(slot))


def find_uses(export: Export) -> defaultdict[Rna, Uses]:
    uses: defaultdict[Rna, Uses] = defaultdict(Uses)
    for block, path in export.animated:
        if (data := getattr(block, "animation_data", None)) is not None:
            for user in data, *(strip for track in data.nla_tracks for strip in all_strips(track.strips)):
                uses[versions.slot_used_by(user)].blocks[block] = path
            for slot in playing_slots(data):
                uses[slot].playing.add(block)
    for constraint, (path, _) in export.written.items():
        if isinstance(constraint, bpy.types.ActionConstraint):
            found, steps = uses[versions.slot_used_by(constraint)], prefixes(path)
            found.blocks[constraint.id_data] = steps[0]
            if not constraint.mute:
                found.constraints.setdefault(steps[0 if constraint.use_bone_object_action else -2], []).append(path)
    return uses


def best_fit(export: Export, curves: list[Rna]) -> dict[Rna, str]:
    """The data-block that has most of what an unused slot animates, with its path; or none."""
    tried = curves[::len(curves) // TRIED_CURVES + 1]
    is_pose = all(curve.data_path.startswith("pose.") for curve in tried)
    best, most = {}, 0
    for block, path in export.animated:
        if most < len(tried) and (not is_pose or getattr(block, "pose", None) is not None):
            count = sum(float_path(export, block, curve.data_path, curve.array_index) is not None for curve in tried)
            if count > most:
                best, most = {block: path}, count
    return best


def transform_path(curve: Rna) -> str | None:
    """A track's path, if the curve is on a transform. That needs no data-block to be worked out."""
    found = TRANSFORM.fullmatch(curve.data_path)
    if found is None:
        return None
    bone = "" if found[1] is None else f"pose.bones{subscript(unescaped(found[1]))}."
    return f"{bone}{found[2]}[{curve.array_index}]"


def track_path(export: Export, block: Rna, block_path: str, curve: Rna) -> tuple[str | None, str | None]:
    """The path of the curve's float in the scene, and from the item that holds the block."""
    path, start = float_path(export, block, curve.data_path, curve.array_index), prefixes(block_path)[0]
    return path, path.removeprefix(start).removeprefix(".") if path and path.startswith(start) else None


class SlotWriter:
    """Writes the tracks of one slot. A loss goes by the float that it changes, or else by the clip."""

    def __init__(self, export: Export, clip_path: str, slot: Rna, uses: Uses) -> None:
        self.export, self.clip_path, self.uses = export, clip_path, uses
        self.curves = [curve for curve in versions.slot_curves(slot) if not is_idle_curve(None, curve)]
        self.is_used = bool(uses.blocks)
        self.blocks = uses.blocks or best_fit(export, self.curves)
        self.stacks = {block for block in uses.playing if has_stack(block)}  # write_channels names the others' losses
        self.role = versions.slot_role(slot)

    def lose(self, path: str, floats: dict[Rna, str], what: str) -> None:
        played = [floats[block] for block in self.stacks & floats.keys()]
        played += [user for each in floats.values() for user in self.uses.constraints.get(each.rpartition(".")[0], ())]
        for changed in played:
            self.export.lose(changed, what)
        if not played and self.uses.playing.isdisjoint(floats):
            with self.export.changing(""):
                self.export.lose(f'{self.clip_path}.tracks["{path}"]', what)

    def write_track(self, path: str, curve: Rna, floats: dict[Rna, str]) -> Json:
        export, kept = self.export, self.export.losses
        export.losses = {}
        track = write_curve(export, path, curve, not export.whole.isdisjoint(floats.values()), is_brief=True)
        lost, export.losses = export.losses, kept
        for loss in lost:
            self.lose(path, floats, loss.what)
        if floats and not TRANSFORM.fullmatch(curve.data_path):
            defaults = {block: default_value(block, curve.data_path, curve.array_index) for block in floats}
            first = next(iter(defaults.values()))
            track["default_value"] = export.floats(self.clip_path, "a default", [first])
            for block in (block for block in self.stacks & floats.keys() if defaults[block] != first):
                export.lose(floats[block], "its default, from which its NLA strips start")
        return {**put({}, role=self.role), "path": path, **track}

    def find_floats(self, curve: Rna) -> dict[str, dict[Rna, str]]:
        """For each path that the curve needs as a track, the float that this leads to from each block."""
        found: dict[str, dict[Rna, str]] = {}
        for block, block_path in self.blocks.items():
            whole, path = track_path(self.export, block, block_path, curve)
            if whole is not None and path is not None:
                found.setdefault(path, {})[block] = whole
            elif whole is not None and block in self.stacks:
                self.export.lose(whole, "its NLA strips, which are another data-block's")
            elif block in self.stacks and not is_idle_curve(block, curve):
                name_lacking_float(self.export, block, block_path, "curve", curve)
        if not found and not self.is_used and (path := transform_path(curve)):
            found[path] = {}
        is_lacking = not self.is_used or not all(is_idle_curve(block, curve) for block in self.blocks)
        if not found and not self.uses.playing and is_lacking:
            name_lacking_float(self.export, None, self.clip_path, "curve", curve)
        return found

    def tracks(self) -> Iterator[Json]:
        """The floats of a property follow one another, so that a player samples them together."""
        for curve in sorted(self.curves, key=lambda curve: (curve.data_path, curve.array_index)):
            for path, floats in self.find_floats(curve).items():
                yield self.write_track(path, curve, floats)


def shown_by(items: dict[Rna, Json]) -> defaultdict[Rna, list[Rna]]:
    """The objects that have each data-block as their data or as a material. An object has itself."""
    found = defaultdict(list)
    for owner in sorted((block for block in items if isinstance(block, bpy.types.Object)), key=attrgetter("name")):
        for block in dict.fromkeys((owner, owner.data, *(slot.material for slot in owner.material_slots))):
            found[block].append(owner)
    return found


def give_roles(export: Export, items: dict[Rna, Json], cast: dict[str, list[Rna]], shown: dict[Rna, list[Rna]]) -> None:
    """Lets the objects that use a clip play all of it. `cast` has the data-blocks that use each of its roles."""
    everyone = [block for blocks in cast.values() for block in blocks]
    objects = sorted((block for block in everyone if isinstance(block, bpy.types.Object)), key=export.name)
    players = [block for block in cast.get("", ()) if isinstance(block, bpy.types.Object)] or objects[:1] or [
        owner for block in everyone for owner in shown[block]]
    lists = plain_kind("role").properties["target"].options
    for role, blocks in cast.items():
        blocks = [block for block in blocks if role and list_of(block) in lists]
        own = {owner: block for block in blocks for owner in shown[block]}
        for player in players if blocks else ():
            target = own.get(player, blocks[0])
            items[player].setdefault("roles", {}).setdefault(role, {list_of(target): export.name(target)})


def write_markers(export: Export, clip_path: str, action: Rna, fps: float) -> list[Json]:
    """The action's pose markers, in order of time. Those outside its range are kept, and never fire."""
    markers = sorted(action.pose_markers, key=attrgetter("frame"))
    times = export.floats(clip_path, "its markers", ((each.frame - action.frame_range[0]) / fps for each in markers))
    return [{"label": marker.name, "time": time} for marker, time in zip(markers, times)]


def write_clips(export: Export, items: dict[Rna, Json], fps: float) -> list[Json]:
    """The list "clips", once all the data-blocks in `items` are written."""
    actions = [action for action in bpy.data.actions if action != export.scratch.get("action")]
    if not actions:
        return []
    uses, shown, blocks = find_uses(export), shown_by(items), {export.path(block): block for block in items}
    clips = []
    for action in sorted(actions, key=attrgetter("name_full")):
        path = f"clips{subscript(action.name_full)}"
        writers = [SlotWriter(export, path, slot, uses[slot]) for slot in versions.slots_of(action)]
        first, last = action.frame_range
        start, duration = export.floats(path, "its range", [first, max(last - first, 0) / fps])
        clips.append(put({"name": action.name_full, "duration": duration, "frame_start": start, "fps": fps},
                         tracks=[track for writer in writers for track in writer.tracks()],
                         markers=write_markers(export, path, action, fps)))
        cast = {writer.role: [blocks[owner] for each in writer.blocks.values()
                              if (owner := prefixes(each)[0]) in blocks] for writer in writers}
        give_roles(export, items, cast, shown)
    return clips
