"""Writes generator_attributes.h: what Blender 3.4 makes of a few meshes.

blender -b --factory-startup -P generator_attributes.py
"""

import json
import textwrap
from pathlib import Path

import bpy

# Three quads round one vertex, and a triangle on a UV island of its own.
# Vertices 0 and 1 lie on x = 0, and line up with 4 and 3.
PATCH = {
    "positions": [[0, 0, 0], [0, 1, 0.25], [1, 1.75, 0], [2, 1, 0.25],
                  [2, 0, 0], [1, -0.5, 0.125], [1.125, 0.5, 0.5],
                  [1.875, -1, 0]],
    "faces": [[0, 6, 2, 1], [6, 4, 3, 2], [0, 5, 4, 6], [5, 7, 4]],
    "uvs": [[0, 0.25], [0.375, 0.5], [0.5, 1], [0, 0.75],
            [0.375, 0.5], [1, 0.25], [1, 0.75], [0.5, 1],
            [0, 0.25], [0.5, 0], [1, 0.25], [0.375, 0.5],
            [2, 2], [3, 2], [3, 3]],
    "material_indices": [0, 1, 2, 3],
    "smooth": [True, False, False, True],
    "vertex_groups": [{"name": "G",
                       "weights": [1, 0.5, 0, 0.25, 1, 0.75, 0.5, 0.125]}],
}


def moved(vertex, position):
    positions = list(PATCH["positions"])
    positions[vertex] = position
    return dict(PATCH, positions=positions)


CASES = [
    (PATCH, "ARRAY", {}),
    (PATCH, "ARRAY", {"use_merge_vertices": True}),
    (PATCH, "MIRROR", {"use_axis": [True, False, True]}),
    (PATCH, "TRIANGULATE", {}),
    (PATCH, "TRIANGULATE", {"quad_method": "FIXED"}),
    (PATCH, "SOLIDIFY", {"thickness": 0.25, "vertex_group": "G",
                         "use_even_offset": True}),
    (PATCH, "SOLIDIFY", {"thickness": -0.25, "offset": 0.5}),
    (PATCH, "SOLIDIFY", {"thickness": -0.25, "use_flip_normals": True,
                         "use_rim": False}),
    (PATCH, "SUBSURF", {"boundary_smooth": "PRESERVE_CORNERS"}),
    (PATCH, "SUBSURF", {"use_limit_surface": False}),
    (PATCH, "SUBSURF", {"subdivision_type": "SIMPLE", "levels": 2}),
    (moved(7, [2, 1.0625, 0.25]), "WELD", {"merge_threshold": 0.125}),
]


def evaluate(source, kind, settings):
    mesh = bpy.data.meshes.new("M")
    mesh.from_pydata(source["positions"], [], source["faces"])
    mesh.uv_layers.new().data.foreach_set("uv", sum(source["uvs"], []))
    for _ in source["material_indices"]:
        mesh.materials.append(None)
    mesh.polygons.foreach_set("material_index", source["material_indices"])
    mesh.polygons.foreach_set("use_smooth", source["smooth"])
    owner = bpy.data.objects.new("O", mesh)
    bpy.context.scene.collection.objects.link(owner)
    group = owner.vertex_groups.new(name="G")
    for vertex, weight in enumerate(source["vertex_groups"][0]["weights"]):
        if weight:
            group.add([vertex], weight, "REPLACE")
    modifier = owner.modifiers.new("Made", kind)
    for key, value in settings.items():
        setattr(modifier, key, value)
    return owner.evaluated_get(bpy.context.evaluated_depsgraph_get()).data


def face_numbers(mesh, face):
    numbers = [face.loop_total, face.material_index, face.use_smooth]
    for corner in face.loop_indices:
        vertex = mesh.vertices[mesh.loops[corner].vertex_index]
        weight = sum(member.weight for member in vertex.groups)
        numbers += [*vertex.co, *mesh.uv_layers[0].data[corner].uv, weight]
    return numbers


def c_string(value):
    text = json.dumps(value).replace('"', "`")
    lines = textwrap.wrap(text, 110, drop_whitespace=False)
    return "\n".join(f'     "{line}"' for line in lines)


def c_case(source, kind, settings):
    mesh = evaluate(source, kind, settings)
    numbers = ", ".join(f"{round(number, 4) + 0:g}" for face in mesh.polygons
                        for number in face_numbers(mesh, face))
    rows = textwrap.indent(textwrap.fill(numbers, 110), " " * 8)
    return (f"    {{{c_string({'type': kind, **settings}).lstrip()},\n"
            f"{c_string(source['positions'])},\n"
            f"     {len(mesh.vertices)}, {len(mesh.polygons)}, "
            f"(const double[]){{\n{rows}}}}},\n")


def main():
    shared = {key: PATCH[key] for key in PATCH if key != "positions"}
    Path(__file__).with_suffix(".h").write_text(
        "/* Written by generator_attributes.py, from Blender "
        f"{bpy.app.version_string}. */\n/* clang-format off */\n"
        "static const char blender_mesh[] =\n"
        f"{c_string({'name': 'M', **shared})};\n\n"
        "static const struct blender_case {\n"
        "    const char *modifier, *positions;\n"
        "    unsigned vertex_count, face_count;\n"
        "    /* Each face's size, material and smoothing, and then x, y, z, "
        "u, v and weight for each of its corners. */\n"
        "    const double *faces;\n"
        "} blender_cases[] = {\n"
        + "".join(c_case(*case) for case in CASES) + "};\n")


main()
