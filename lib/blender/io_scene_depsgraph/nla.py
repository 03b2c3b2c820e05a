"""NLA tracks and strips."""

from collections import defaultdict

from . import versions
from .actions import action_use
from .channels import has_stack
from .floats import FLOAT_MAX
from .idle import is_idle_curve, playing_tracks
from .keys import modifiers, write_curve
from .schema import Json, Rna, plain_kind
from .settings import carry, put
from .state import Export, prefixes, subscript, unique

# The settings that a strip's own curves can animate, with their switches.
CONTROLS = {"influence": "use_animated_influence", "strip_time": "use_animated_time"}


def reach_of(curve: Rna) -> list[float]:
    """Frames that span its keys, and whatever its last modifier adds to them."""
    frames = list(curve.range()) if len(curve.keyframe_points) + len(curve.sampled_points) > 0 else []
    for modifier in curve.modifiers[-1:]:
        for bound, mode, endless in ("min_x", "mode_before", -FLOAT_MAX), ("max_x", "mode_after", FLOAT_MAX):
            if modifier.type == "LIMITS":
                frames += [getattr(modifier, bound)] * getattr(modifier, f"use_{bound}")
            elif modifier.type != "CYCLES" or getattr(modifier, mode) != "NONE":
                frames.append(endless)
    return frames


def active_range(action: Rna) -> list[float]:
    """Where an active action plays over the tracks without being extrapolated. A manual frame range does not count."""
    frames = [frame for slot in versions.slots_of(action) for curve in versions.slot_curves(slot)
              for frame in reach_of(curve)] or [0]
    return [min(frames), max(frames) + (min(frames) == max(frames))]


class Stack:
    """That of one item. A mesh's also has the tracks of its shape keys, and a material's those of its nodes."""

    def __init__(self, export: Export, owner_path: str) -> None:
        self.export, self.path = export, f"{owner_path}.nla[0]"
        self.tracks: list[Json] = []
        self.curves: list[Json] = []  # for the list "animation"
        self.names: set[str] = set()

    def add_controls(self, path: str, strip: Rna) -> None:
        """Blender holds these curves at the strip's ends."""
        first, last = self.export.floats(path, "its frames", [strip.frame_start, strip.frame_end])
        for curve in strip.fcurves:
            if curve.data_path in CONTROLS and not is_idle_curve(strip, curve) and getattr(
                    strip, CONTROLS[curve.data_path]):
                result: Json = {"path": f"{path}.{curve.data_path}", **write_curve(self.export, path, curve)}
                result.setdefault("modifiers", []).append(
                    {"type": "LIMITS", "use_min_x": True, "min_x": first, "use_max_x": True, "max_x": last})
                self.curves.append(result)

    def write_strips(self, owner_path: str, strips: Rna, meta: Rna = None) -> list[Json]:
        export, results = self.export, []
        names: set[str] = set()
        for strip in strips:
            name = unique(strip.name or "Strip", names)
            path = f"{owner_path}.strips{subscript(name)}"
            kind = plain_kind("strip" if meta is None else "inner strip")
            if strip.type not in kind.properties["type"].options:
                if strip.type != "SOUND":
                    export.lose(path, "a meta strip inside another")
                continue
            # Blender keeps in these what it last worked out.
            unused = [key for key, switch in CONTROLS.items() if not getattr(strip, switch)]
            result = {"name": name, **action_use(strip),
                      **carry(export, path, strip, kind, ("action", "action_slot", *unused))}
            known = len(self.curves)
            self.add_controls(path, strip)
            if meta is not None and len(self.curves) > known and (meta.use_reverse or meta.use_animated_time):
                export.lose(path, "its curves' following the time of its meta strip")
            if strip.type != "CLIP" and any(not modifier.mute for modifier in strip.modifiers):
                export.lose(path, "the modifiers of a transition or a meta strip")
            results.append(put(result, modifiers=modifiers(export, path, strip),
                               strips=self.write_strips(path, strip.strips, strip)))
        return results

    def write_active_action(self, data: Rna) -> Json:
        first, last, influence = self.export.floats(self.path, "its action",
                                                    [*active_range(data.action), data.action_influence])
        return {"name": unique("Action", self.names), "strips": [{
            "name": data.action.name, **action_use(data), "use_scene_frame": True, "frame_start": first,
            "frame_end": last, "blend_type": data.action_blend_type, "extrapolation": data.action_extrapolation,
            "use_animated_influence": True, "influence": influence}]}

    def add(self, path: str, data: Rna, is_alone: bool) -> None:
        """A solo track must not silence another block's, so in a shared stack its own others are muted instead."""
        export, playing = self.export, playing_tracks(data)
        if data.use_tweak_mode:
            export.lose(path, "tweak mode, so it plays as it would outside of it")
        for track in data.nla_tracks:
            name = unique(track.name or "Track", self.names)
            track_path = f"{self.path}.tracks{subscript(name)}"
            settings = carry(export, track_path, track, plain_kind("NLA track"))
            with export.changing(path), export.unreported(track not in playing):
                self.tracks.append(put({"name": name, **(settings if is_alone else {"mute": track not in playing})},
                                       strips=self.write_strips(track_path, track.strips)))
        if data.action is not None and not data.use_tweak_mode:
            self.tracks.append(put(self.write_active_action(data), mute=not is_alone and playing[0].is_solo))


def write_stacks(export: Export, items: dict[Rna, Json]) -> list[Json]:
    """Gives the items their lists "nla", and returns the curves that animate strips."""
    blocks = defaultdict(list)
    for block, path in export.animated:
        if has_stack(block):
            blocks[prefixes(path)[0]].append((f"{path}.animation_data", block.animation_data))
    curves = []
    for owner, item in items.items() if blocks else ():
        stack, members = Stack(export, export.path(owner)), blocks.get(export.path(owner), [])
        for path, data in members:
            stack.add(path, data, len(members) == 1)
        if members:
            item["nla"] = [{"tracks": stack.tracks}]
            curves += stack.curves
    return curves
