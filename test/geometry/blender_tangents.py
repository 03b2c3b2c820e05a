"""Prints blender_tangents.h, among Blender's own lines. Run it with `blender -b --factory-startup -P`."""

import random

import bpy

SIDE = 4
CASES = {
    "plain": {},
    "mirrored UVs": {"mirror": True},
    "seams and flat faces": {"seams": 0.3, "flat": 0.3},
    "split but equal vertices": {"split": True},
    "folded UVs": {"uv_noise": 1.2},
    "UVs without area": {"same_uvs": 0.4},
    "collapsed edges": {"same_positions": 0.3},
    "reversed and doubled faces": {"odd_faces": 0.25},
}


def make(rng, mirror=False, seams=0.0, flat=0.0, split=False, uv_noise=0.2, same_uvs=0.0, same_positions=0.0,
         odd_faces=0.0):
    def near(value, noise):
        return round(value + rng.uniform(-noise, noise), 2)

    cells = [(x, y) for y in range(SIDE) for x in range(SIDE)]
    positions = [(near(x, 0.3), near(y, 0.3), near(0, 0 if split else 0.4)) for x, y in cells]
    uvs = [(near(abs(x - 1) if mirror else x, uv_noise), near(y, uv_noise)) for x, y in cells]
    faces = []
    for i in (y * SIDE + x for x, y in cells if max(x, y) < SIDE - 1):
        quad, start = [i, i + 1, i + SIDE + 1, i + SIDE], rng.randrange(4)
        if rng.random() < same_uvs:
            uvs[i] = uvs[rng.choice(quad[1:])]
        if rng.random() < same_positions:
            positions[i] = positions[rng.choice(quad[1:])]
        quad = (quad[start:] + quad[:start])[::-1 if rng.random() < odd_faces else 1]
        faces += [quad[:3], [quad[0]] + quad[2:]] if rng.random() < 0.3 else [quad]
    faces += [face for face in faces if rng.random() < odd_faces]
    shifts = [5 * (rng.random() < seams) for _ in faces]
    corner_uvs = [value + shift for face, shift in zip(faces, shifts) for vertex in face for value in uvs[vertex]]
    if split:
        positions = [positions[vertex] for face in faces for vertex in face]
        numbers = iter(range(len(positions)))
        faces = [[next(numbers) for _ in face] for face in faces]
    mesh = bpy.data.meshes.new("Mesh")
    mesh.from_pydata(positions, [], faces)
    mesh.polygons.foreach_set("use_smooth", [rng.random() >= flat for _ in faces])
    mesh.uv_layers.new().data.foreach_set("uv", corner_uvs)
    mesh.calc_tangents()
    return mesh


def array(kind, values):
    texts = (f"{round(value, 5) + 0.0:g}" for value in values)
    return f"(const {kind}[]){{{', '.join(text + 'F' * ('.' in text) for text in texts)}}}"


print(f"/* Meshes, and their tangents in Blender {bpy.app.version_string}. Written by blender_tangents.py. */")
print("static const tangent_case blender_cases[] = {")
for name, options in CASES.items():
    made = make(random.Random(name), **options)
    arrays = (array("uint32_t", [face.loop_start for face in made.polygons] + [len(made.loops)]),
              array("uint32_t", (corner.vertex_index for corner in made.loops)),
              array("float", (value for vertex in made.vertices for value in vertex.co)),
              array("float", (value for corner in made.loops for value in corner.normal)),
              array("float", (value for corner in made.uv_layers[0].data for value in corner.uv)),
              array("float", (value for corner in made.loops for value in (*corner.tangent, corner.bitangent_sign))))
    print(f'{{"{name}", {len(made.vertices)}, {len(made.polygons)}, {", ".join(arrays)}}},')
print("};")
