"""Gives the rig of the crowd a skinned body: blender -b RIG.blend -P crowd_body.py

Each deforming bone has a tube, whose first ring the bone shares with the one before it.
"""

import math
from typing import Any

import bpy
from mathutils import Vector

RINGS, SIDES, RADIUS = 8, 8, 0.04


def add_tube(bone: Any, vertices: list[Any], faces: list[tuple[int, ...]]) -> None:
    first = len(vertices)
    for ring in range(RINGS):
        for side in range(SIDES):
            angle = 2 * math.pi * side / SIDES
            point = RADIUS * math.cos(angle), bone.length * ring / (RINGS - 1), RADIUS * math.sin(angle)
            vertices.append(bone.matrix_local @ Vector(point))
            here, beside = first + ring * SIDES + side, first + ring * SIDES + (side + 1) % SIDES
            if ring > 0:
                faces.append((here - SIDES, here, beside, beside - SIDES))


def main() -> None:
    rig = bpy.data.objects["rig"]
    bones = [bone for bone in rig.data.bones if bone.use_deform]
    vertices: list[Any] = []
    faces: list[tuple[int, ...]] = []
    for bone in bones:
        add_tube(bone, vertices, faces)
    body = bpy.data.objects.new("body", bpy.data.meshes.new("body"))
    body.data.from_pydata(vertices, [], faces)
    groups = [body.vertex_groups.new(name=bone.name) for bone in bones]
    for i, bone in enumerate(bones):
        tube = range(i * RINGS * SIDES, (i + 1) * RINGS * SIDES)
        groups[i].add(list(tube), 1, "REPLACE")
        if bone.parent in bones:
            groups[bones.index(bone.parent)].add(list(tube[:SIDES]), 1, "REPLACE")
    body.parent = rig
    body.modifiers.new("Armature", "ARMATURE").object = rig
    bpy.context.scene.collection.objects.link(body)
    bpy.ops.wm.save_mainfile()


main()
