"""What a NODES modifier needs for its simulation zones."""

import os
from typing import Iterator

import bpy

from .dependencies import groups_within
from .schema import Json, Rna
from .state import Export

OUTPUT_NODE = "GeometryNodeSimulationOutput"


def simulates(modifier: Rna) -> bool:
    return any(node.bl_idname == OUTPUT_NODE for group in groups_within(getattr(modifier, "node_group", None), set())
               for node in group.nodes)


def zone_bakes(modifier: Rna) -> list[Rna]:
    """Blender's settings for each use of a zone."""
    return [bake for bake in getattr(modifier, "bakes", ())
            if getattr(getattr(bake, "node", None), "bl_idname", OUTPUT_NODE) == OUTPUT_NODE]


def frame_ranges(scene: Rna, modifier: Rna) -> list[tuple[int, int | None]]:
    """Those that its zones have. The scene's last frame only ends playback, so in a game a simulation goes on."""
    shared = ((scene.simulation_frame_start, scene.simulation_frame_end)
              if getattr(scene, "use_custom_simulation_range", False) else (scene.frame_start, None))
    return list(dict.fromkeys((bake.frame_start, bake.frame_end) if bake.use_custom_simulation_frame_range else shared
                              for bake in zone_bakes(modifier))) or [shared]


def is_baked_on_disk(modifier: Rna, bake: Rna) -> bool:
    folder = bake.directory if bake.use_custom_path else modifier.bake_directory
    path = bpy.path.abspath(folder, library=modifier.id_data.library)
    return bool(folder) and os.path.isdir(os.path.join(path, "" if bake.use_custom_path else str(bake.bake_id), "meta"))


def differences(export: Export, modifier: Rna) -> Iterator[str]:
    if modifier.id_data.use_simulation_cache and len(frame_ranges(export.scene, modifier)) > 1:
        yield "a range of frames for each simulation zone; all get that of the first"
    if any(is_baked_on_disk(modifier, bake) for bake in zone_bakes(modifier) if hasattr(bake, "bake_id")):
        yield "the baked frames of a simulation, which is run anew"


def simulation_settings(export: Export, path: str, modifier: Rna) -> Json:
    if not simulates(modifier):
        return {}
    for difference in differences(export, modifier):
        export.lose(path, difference)
    if not modifier.id_data.use_simulation_cache:  # Blender then ignores the range too
        return {"simulation_cache_frames": 0}
    start, end = frame_ranges(export.scene, modifier)[0]
    return {"simulation_frame_start": start, **({} if end is None else {"simulation_frame_end": end})}
