"""The whole file: the scene's objects, all that they refer to, and data-blocks with a fake user."""

import os
from operator import itemgetter

import bpy

from . import versions
from .actions import write_clips
from .armatures import write_armature
from .cameras import write_camera, write_light
from .channels import blocks_read_by, write_channels
from .components import write_hair_curves, write_point_cloud
from .curves import write_curve
from .lattices import write_lattice
from .materials import write_material
from .meshes import write_mesh
from .nla import write_stacks
from .objects import write_object
from .properties import custom_properties
from .schema import KINDS, Json, Rna, plain_kind
from .settings import carry, put
from .state import LISTS, Export, list_of, subscript
from .trees import write_node_group
from .visibility import arrange


def write_collection(export: Export, path: str, collection: Rna) -> Json:
    kind = plain_kind("collection")
    return put(carry(export, path, collection, kind), properties=custom_properties(export, path, collection, kind),
               objects=[export.name(member) for member in collection.objects],
               children=[export.name(child) for child in collection.children])


WRITERS = {"meshes": write_mesh, "armatures": write_armature, "hair_curves": write_hair_curves,
           "pointclouds": write_point_cloud, "cameras": write_camera, "lights": write_light,
           "node_groups": write_node_group, "materials": write_material, "collections": write_collection,
           "objects": write_object, "curves": write_curve, "lattices": write_lattice}


def roots(scene: Rna) -> list[Rna]:
    kept = [block for key in LISTS for block in getattr(bpy.data, key)
            if block.use_fake_user and block.library is None and list_of(block) == key
            and (key != "node_groups" or block.bl_idname in KINDS["node group"])]
    return [*scene.collection.objects, *scene.collection.children, *kept]


def is_missing(library: Rna) -> bool:
    return library.packed_file is None and not os.path.exists(bpy.path.abspath(library.filepath))


def write_blocks(export: Export) -> dict[Rna, Json]:
    for block in roots(export.scene):
        export.name(block)
    items = {}
    while export.waiting:
        block, known = export.waiting.popleft(), len(export.animated)
        path = export.path(block)
        if block.library is not None and is_missing(block.library):
            export.lose(path, f"all of it, since the library '{block.library.filepath}' is missing")
        export.animated.append((block, path))
        items[block] = {"name": export.name(block), **WRITERS[str(list_of(block))](export, path, block)}
        for animated, _ in export.animated[known:]:
            for source in blocks_read_by(animated):
                export.name(source)
    return items


def scene_settings(export: Export, path: str) -> Json:
    scene = export.scene
    frame = scene.frame_current + scene.frame_subframe
    result = {"depsgraph": 1, "fps": export.floats(path, "fps", [scene.render.fps / scene.render.fps_base])[0],
              "frame": frame}
    if newer := versions.newer_file_version():
        export.lose(path, f"whatever this Blender cannot read, since the newer Blender {newer} saved the file")
    if scene.render.frame_map_old != scene.render.frame_map_new:
        export.lose(path, "time stretching")
    if scene.background_set is not None:
        export.lose(path, f"the background scene '{scene.background_set.name}'")
    for other in bpy.data.scenes:
        if other != scene:
            export.lose(f"scenes{subscript(other.name)}", "a scene that is not the active one")
    custom_properties(export, path, scene, plain_kind("scene"))
    return put(result, use_negative_frames=frame < 0)


def write_scene(export: Export, view_layer: Rna) -> Json:
    path = f"scenes{subscript(export.scene.name)}"
    result = scene_settings(export, path)
    export.animated.append((export.scene, path))
    items = write_blocks(export)
    wrappers = arrange(export, view_layer, items)
    for key, sort in LISTS.items():
        listed = [item for block, item in items.items() if isinstance(block, sort)]
        listed += wrappers if key == "collections" else []
        put(result, **{key: sorted(listed, key=itemgetter("name"))})
    strip_curves = write_stacks(export, items)
    return put(result, clips=write_clips(export, items, result["fps"]),
               animation=write_channels(export, "animation") + strip_curves, drivers=write_channels(export, "drivers"))
