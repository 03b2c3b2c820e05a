"""Puts random meshes through Blender's MIRROR, with random settings.

blender -b --factory-startup -P mirror_cases.py                      writes mirror_cases.h
blender -b --factory-startup -P mirror_cases.py -- PROGRAM FIRST END  compares `depsgraph` on those seeds
"""

import json
import math
import random
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import bpy
import numpy

TOLERANCE = 3e-4
NORMAL_TOLERANCE = 1e-2
TABLE_SEEDS = [*range(12), 88]
# The field that holds a value in Blender, and its width.
TYPES = {"BOOLEAN": ("value", 1), "INT": ("value", 1), "FLOAT": ("value", 1), "FLOAT2": ("vector", 2),
         "FLOAT_VECTOR": ("vector", 3), "FLOAT_COLOR": ("color", 4)}
NAMED = [("UVMap", "FLOAT2", "CORNER"), ("Second", "FLOAT2", "CORNER"), ("sharp_edge", "BOOLEAN", "EDGE"),
         ("sharp_face", "BOOLEAN", "FACE"), ("crease_edge", "FLOAT", "EDGE"), ("crease_vert", "FLOAT", "POINT"),
         ("custom_normal", "FLOAT_VECTOR", "CORNER")]
SIDES = [("L", "R"), ("l", "r"), ("Left", "Right"), ("left", "right"), ("LEFT", "RIGHT"), ("L", "r"), ("Left", "right")]
PATTERNS = ["Arm.%s", "a_%s", "b-%s", "c %s", "%s.d", "%s_e", "%s-f", "%sg", "h%s", "%s", ".%s", "%s_", "i+%s", "j%sk",
            "%s.m.L", "left%s", "n.%s."]
NUMBERS = ["", "", "", ".001", ".1x", ".1x2", "_001", ".001.002"]


def number(rng, low, high):
    return round(rng.uniform(low, high), 3)


def grid(rng):
    """Quads and triangles, with columns on, near and across x = 0."""
    xs = sorted(rng.sample([-1.5, -0.7, 0, 0.6, 1.3, 2], 3))
    ys = sorted(rng.sample([-1.2, -0.5, 0, 0.8, 1.7], 3))
    points = [[x + (number(rng, -0.2, 0.2) if x else rng.choice([0, 0, 0.0003, -0.0002, 0.02])),
               y and y + number(rng, -0.15, 0.15), number(rng, -0.2, 0.3)] for y in ys for x in xs]
    faces = []
    for a in rng.sample([0, 1, 3, 4], rng.randint(2, 4)):
        faces += [[a, a + 1, a + 4, a + 3]] if rng.random() < 0.7 else [[a, a + 1, a + 4], [a, a + 4, a + 3]]
    return points, faces


def star(rng):
    """One flat, concave face."""
    size, x, y = rng.randint(6, 14), number(rng, -0.9, 0.9), number(rng, -0.9, 0.9)
    radii = [rng.uniform(0.3, 0.8) if i % 2 else rng.uniform(1.5, 3) for i in range(size)]
    turn = rng.uniform(0, 7)
    points = [[round(x + r * math.cos(turn + i * math.tau / size), 2),
               round(y + r * math.sin(turn + i * math.tau / size), 2), 0.25] for i, r in enumerate(radii)]
    return points, [list(range(size))[::rng.choice([1, -1])]]


def comb(rng):
    """One face whose teeth cross x = 0, touch it and lie along it."""
    side = rng.choice([1, -1])
    teeth = [[side * rng.choice([-1, -0.5, 0, 0, 0.75, 1.25]), 0.5 + i * 0.375, 1] for i in range(rng.randint(3, 8))]
    points = teeth + [[-2 * side, teeth[-1][1], 1], [-2 * side, 0.5, 1]]
    start = rng.randrange(len(points))
    return points, [[(start + i) % len(points) for i in range(len(points))][::rng.choice([1, -1])]]


def box(rng):
    """Closed, and perhaps with a face on x = 0."""
    low = rng.choice([0, -0.625, 0.5])
    points = [[x, y, z] for z in (-0.25, 1) for y in (0.375, 1.5) for x in (low, 1.25)]
    return points, [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [1, 3, 7, 5], [3, 2, 6, 7], [2, 0, 4, 6]]


def random_value(rng, name, kind):
    if kind == "BOOLEAN":
        return rng.random() < 0.4
    if kind == "INT":
        return rng.randint(-20, 20)
    if kind == "FLOAT":
        return number(rng, 0, 1)
    if name == "custom_normal":
        x, y = number(rng, -0.5, 0.5), number(rng, -0.5, 0.5)
        return [x, y, round(math.sqrt(1 - x * x - y * y), 5)]
    return [number(rng, 0 if kind == "FLOAT_COLOR" else -1.5, 2.5) for _ in range(TYPES[kind][1])]


def random_mesh(rng):
    points, faces = rng.choice([grid, grid, star, comb, box])(rng)
    edges = {tuple(sorted((face[i - 1], face[i]))) for face in faces for i in range(len(face))}
    for _ in range(rng.randint(0, 3)):
        points.append([rng.choice([0, number(rng, -2, 2)]), number(rng, 3, 4), number(rng, -2, 2)])
        if rng.random() < 0.7:
            edges.add((rng.randrange(len(points) - 1), len(points) - 1))
    sizes = {"POINT": len(points), "EDGE": len(edges), "FACE": len(faces), "CORNER": sum(map(len, faces))}
    kinds = rng.sample(NAMED, 3) + [(f"A{i}", rng.choice(list(TYPES)), rng.choice(list(sizes))) for i in range(2)]
    names = [kind[0] for kind in kinds]
    if "sharp_face" in names and "sharp_edge" not in names:
        # Without that attribute, the library's smooth normals take in the flat faces beside them.
        kinds.append(("sharp_edge", "BOOLEAN", "EDGE"))
    groups = []
    for pattern in rng.sample(PATTERNS, 2):
        suffix = rng.choice(NUMBERS)
        groups += [pattern % side + suffix for side in rng.choice(SIDES) if rng.random() < 0.9]
    rng.shuffle(groups)
    members = [sorted(rng.sample(range(len(points)), rng.randint(0, len(points)))) for _ in groups]
    return {"positions": points, "faces": faces, "edges": sorted(edges),
            "attributes": [{"name": name, "type": kind, "domain": domain,
                            "values": [random_value(rng, name, kind) for _ in range(sizes[domain])]}
                           for name, kind, domain in kinds],
            "vertex_groups": [{"name": name, "indices": indices, "weights": [number(rng, 0.1, 1) for _ in indices]}
                              for name, indices in zip(groups, members)]}


def random_scene(rng, most_axes):
    axes = rng.sample(range(3), rng.randint(1, most_axes)) if rng.random() < 0.5 else [0]
    choices = {"use_bisect_flip_axis": [rng.random() < 0.5 for _ in range(3)], "mirror_object": "E",
               "use_mirror_merge": False, "use_mirror_vertex_groups": False, "use_mirror_udim": True,
               "use_mirror_u": True, "use_mirror_v": True, "bisect_threshold": 0.0713, "merge_threshold": 0.0517,
               "mirror_offset_u": number(rng, -1, 1), "mirror_offset_v": number(rng, -1, 1),
               "offset_u": number(rng, -3, 3), "offset_v": number(rng, -3, 3)}
    modifier = {"type": "MIRROR", "use_axis": [axis in axes for axis in range(3)],
                "use_bisect_axis": [rng.random() < 0.7 for _ in range(3)],
                **{key: value for key, value in choices.items() if rng.random() < 0.25}}
    objects = [{"name": "O", "data": "M", "modifiers": [modifier]}, {"name": "E"}]
    for each in objects if "mirror_object" in modifier else []:
        each.update(location=[number(rng, -0.4, 0.4) for _ in range(3)],
                    rotation_euler=[number(rng, -1, 1) for _ in range(3)],
                    scale=[rng.choice([1, 1, 1, 0.75, 1.5, -1]) for _ in range(3)])
    mesh = random_mesh(rng)
    if any(each["name"] == "custom_normal" for each in mesh["attributes"]):
        # Blender stores custom normals relative to their fans, so they swing when a fan is skewed.
        objects[0]["scale"] = [1.5] * 3
    return {"meshes": [{"name": "M", **mesh}], "objects": objects}


def make_object(given, data):
    made = bpy.data.objects.new(given["name"], data)
    bpy.context.scene.collection.objects.link(made)
    for key in given.keys() & {"location", "rotation_euler", "scale"}:
        setattr(made, key, given[key])
    return made


def plain(value):
    if isinstance(value, float):
        return round(value, 4) + 0 if value % 1 else int(value)
    return value if isinstance(value, int) else [plain(each) for each in value]


def set_normals(mesh, given, normals):
    """Blender marks edges sharp to hold custom normals, and rounds them. The scene gets what it made of them."""
    mesh.shade_smooth()
    mesh.normals_split_custom_set(normals["values"])
    normals["values"] = [plain(normal.vector) for normal in mesh.corner_normals]
    sharp = {tuple(sorted(edge.vertices)) for edge in mesh.edges if edge.use_edge_sharp}
    given["attributes"] = [each for each in given["attributes"] if not each["name"].startswith("sharp_")] + [
        {"name": "sharp_edge", "type": "BOOLEAN", "domain": "EDGE",
         "values": [edge in sharp for edge in given["edges"]]}]
    given["smooth"] = [True] * len(given["faces"])


def in_blender(scene):
    """Gives the mesh of O, spelt as in a scene file, with normals as in a dump."""
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes])
    given = scene["meshes"][0]
    mesh = bpy.data.meshes.new("M")
    mesh.from_pydata(given["positions"], given["edges"], given["faces"])
    edge_order = [given["edges"].index(tuple(sorted(edge.vertices))) for edge in mesh.edges]
    for each in sorted(given["attributes"], key=lambda each: each["name"] == "custom_normal"):
        if each["name"] == "custom_normal":
            set_normals(mesh, given, each)
            continue
        made = mesh.attributes.get(each["name"]) or mesh.attributes.new(each["name"], each["type"], each["domain"])
        for i, element in enumerate(made.data):
            setattr(element, TYPES[each["type"]][0], each["values"][edge_order[i] if each["domain"] == "EDGE" else i])
    owner, empty = make_object(scene["objects"][0], mesh), make_object(scene["objects"][1], None)
    for each in given["vertex_groups"]:
        group = owner.vertex_groups.new(name=each["name"])
        for vertex, weight in zip(each["indices"], each["weights"]):
            group.add([vertex], weight, "REPLACE")
    modifier = owner.modifiers.new("Mirror", "MIRROR")
    for key, value in scene["objects"][0]["modifiers"][0].items():
        if key != "type":
            setattr(modifier, key, empty if key == "mirror_object" else value)
    mesh = owner.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    attributes = [dict(each, values=[plain(getattr(element, TYPES[each["type"]][0]))
                                     for element in mesh.attributes[each["name"]].data])
                  for each in given["attributes"]
                  if each["name"] != "custom_normal" and each["name"] in mesh.attributes]
    groups = [{"name": group.name,
               "weights": [plain(sum(each.weight for each in vertex.groups if each.group == group.index))
                           for vertex in mesh.vertices]} for group in owner.vertex_groups]
    return {"positions": [plain(vertex.co) for vertex in mesh.vertices],
            "faces": [list(face.vertices) for face in mesh.polygons],
            "edges": [list(edge.vertices) for edge in mesh.edges],
            "normals": [plain(normal.vector) for normal in mesh.corner_normals],
            "attributes": attributes,
            "vertex_groups": groups}


def in_program(program, scene):
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump({"depsgraph": 1, **scene}, file)
        file.flush()
        text = subprocess.check_output([program, "run", file.name, "--dump", "--attributes"])
    return json.loads(text.splitlines()[0])["objects"]["O"]["mesh"]


def columns(mesh):
    """Gives the domain and the values of everything that is compared, by name."""
    found = {"the shape of " + domain: (domain, None) for domain in ("POINT", "EDGE", "FACE")}
    found["normals"] = ("CORNER", mesh.get("normals", []))
    for each in mesh.get("attributes", []):
        found[each["name"]] = (each["domain"], each["values"])
        if each["name"] == "shade_smooth":
            found["sharp_face"] = ("FACE", [not value for value in each["values"]])
    for each in mesh.get("vertex_groups", []):
        weights = dict(zip(each.get("indices", range(len(each["weights"]))), each["weights"]))
        found[each["name"]] = ("POINT", [weights.get(i, 0) for i in range(len(mesh["positions"]))])
    return found


def elements(mesh, domain, values):
    """Gives each vertex, edge or face as rows of numbers: one row for each vertex at which it may start."""
    points = [[i] for i in range(len(mesh["positions"]))]
    runs = {"POINT": points, "EDGE": mesh.get("edges", [])}.get(domain, mesh["faces"])
    found, corner = [], 0
    for index, run in enumerate(runs):
        rows = [numpy.append(mesh["positions"][vertex],
                             values[corner + i if domain == "CORNER" else index] if values else [])
                for i, vertex in enumerate(run)]
        found.append(numpy.array([numpy.concatenate(rows[i:] + rows[:i]) for i in range(len(rows))]))
        corner += len(run)
    return found


def are_same(ours, theirs, tolerance):
    for wanted in theirs:
        match = next((i for i, each in enumerate(ours) if each.shape == wanted.shape
                      and abs(each - wanted[0]).max(axis=1).min() < tolerance), None)
        if match is None:
            return False
        del ours[match]
    return not ours


def differences(ours, theirs):
    found = columns(ours)
    for name, (domain, values) in columns(theirs).items():
        if not are_same(elements(ours, domain, found.get(name, (domain, None))[1]), elements(theirs, domain, values),
                        NORMAL_TOLERANCE if name == "normals" else TOLERANCE):
            yield name


def compare(program, seeds):
    failures = 0
    for seed in seeds:
        scene = random_scene(random.Random(seed), 3)
        expected = in_blender(scene)
        names = list(differences(in_program(program, scene), expected))
        if names:
            failures += 1
            print(f"seed {seed} differs in {', '.join(names)}")
    print(f"{len(seeds) - failures} of {len(seeds)} agree")
    return failures


def c_string(value):
    lines = textwrap.wrap(json.dumps(value)[1:-1].replace('"', "`"), 110, drop_whitespace=False)
    return "\n".join(f'     "{line}"' for line in lines)


def write_table():
    cases = []
    for seed in TABLE_SEEDS:
        scene = random_scene(random.Random(seed), 2)
        mesh = in_blender(scene)
        mesh["attributes"].append({"name": "custom_normal", "type": "FLOAT_VECTOR", "domain": "CORNER",
                                   "values": mesh.pop("normals")})
        expected = {"meshes": [{"name": "M", **mesh}], "objects": [{"name": "O", "data": "M"}]}
        cases.append(f"    {{{c_string(scene).lstrip()},\n{c_string(expected)}}},\n")
    Path(__file__).with_suffix(".h").write_text(
        f"/* Written by mirror_cases.py, from Blender {bpy.app.version_string}. */\n/* clang-format off */\n"
        "static const struct mirror_case {\n    const char *scene, *expected;\n} mirror_cases[] = {\n"
        + "".join(cases) + "};\n")


if __name__ == "__main__":
    if "--" in sys.argv:
        program, first, end = sys.argv[sys.argv.index("--") + 1:]
        sys.exit(compare(program, range(int(first), int(end))) != 0)
    write_table()
