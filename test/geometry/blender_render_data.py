"""Prints blender_render_data.h, among Blender's own lines. Run it with `blender -b --factory-startup -P`."""

import bpy

POSITIONS = [(0, 0, 0), (1, 0, 0.2), (1.1, 1, 0), (0, 1, 0.3), (2, 0.5, 0.6), (0.4, -0.2, 0.1), (0.5, -1, 0.2),
             (1.3, 1.8, 0.4), (0.5, 2.3, 0.5), (-0.3, 1.7, 0.6)]
FACES = [(0, 1, 2, 3), (1, 4, 2), (0, 6, 1, 5), (3, 2, 7, 8, 9)]
SMOOTH = [True, True, False, True]


def show(kind, name, values):
    print(f"static const {kind} {name}[] = {{{', '.join(values)}}};")


def vectors(rows):
    return ("{" + ", ".join(f"{value:.6f}F" for value in row) + "}" for row in rows)


mesh = bpy.data.meshes.new("Mesh")
mesh.from_pydata(POSITIONS, [], FACES)
mesh.polygons.foreach_set("use_smooth", SMOOTH)
mesh.calc_loop_triangles()
mesh.calc_normals_split()
print("/* A mesh, and what Blender 3.4 makes of it. Written by blender_render_data.py. */")
show("dg_vec3", "sample_positions", vectors(POSITIONS))
show("uint32_t", "sample_sizes", (str(len(face)) for face in FACES))
show("uint32_t", "sample_corners", (str(vertex) for face in FACES for vertex in face))
show("int32_t", "sample_smooth", (str(int(flag)) for flag in SMOOTH))
show("uint32_t", "blender_triangles", (str(corner) for each in mesh.loop_triangles for corner in each.loops))
show("dg_vec3", "blender_normals", vectors(corner.normal for corner in mesh.loops))
