"""Compares SUBSURF with Blender's, over random meshes, settings and attributes. It needs Blender 5.2.

blender -b --factory-startup --python-exit-code 1 -P subsurf_cases.py -- PROGRAM [FIRST_SEED COUNT] [KEY=JSON ...]

A KEY fixes a setting of the modifier, or one of TRAITS. With --table in place of PROGRAM, it writes subsurf_cases.h.
"""

import json
import random
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import bpy
import numpy as np
from mathutils import Euler, Matrix
from mathutils.kdtree import KDTree

TOLERANCE = 2e-4
CORNER_TOLERANCE = 1e-2
NORMAL_TOLERANCE = 2e-2  # Blender stores a normal in 32 bits, and makes those that are nearly the same equal
SETTINGS = {
    "subdivision_type": ["CATMULL_CLARK"] * 7 + ["SIMPLE"],
    "levels": [1, 2, 3],
    "quality": [3, 3, 3, 4, 6],
    "use_limit_surface": [True, True, False],
    "boundary_smooth": ["ALL", "PRESERVE_CORNERS"],
    "uv_smooth": ["NONE", "PRESERVE_CORNERS", "PRESERVE_CORNERS_AND_JUNCTIONS",
                  "PRESERVE_CORNERS_JUNCTIONS_AND_CONCAVE", "PRESERVE_BOUNDARIES", "SMOOTH_ALL"],
    "use_creases": [True] * 7 + [False],
    "use_custom_normals": [False, False, True],
}
TRAITS = {
    "shape": ["grid", "grid", "cube"],
    "size": [3],
    "creases": ["none", "full", "any", "any"],
    "flaw": ["none"] * 4 + ["flip", "fin", "wall", "pinch", "wire"],
}
FIELDS = {"BOOLEAN": ("value", 1), "INT": ("value", 1), "FLOAT": ("value", 1), "FLOAT2": ("vector", 2),
          "FLOAT_VECTOR": ("vector", 3), "FLOAT_COLOR": ("color", 4), "QUATERNION": ("value", 4),
          "FLOAT4X4": ("value", 16)}

# The table's cases: a seed, what differs from PLAIN, and the arrays to list. PLAIN has the modifier's defaults.
PLAIN = {key: options[0] for key, options in {**SETTINGS, **TRAITS}.items()} | {
    "uv_smooth": "PRESERVE_BOUNDARIES", "size": 2, "creases": "any"}
TABLE = [
    *[(1, fixed, ["positions"]) for fixed in (
        {}, {"levels": 2, "use_limit_surface": False}, {"levels": 3, "quality": 6}, {"creases": "full", "levels": 2},
        {"use_creases": False, "boundary_smooth": "PRESERVE_CORNERS"})],
    (2, {"shape": "cube", "levels": 2}, ["positions", "crease_edge", "crease_vert"]),
    (3, {"shape": "cube", "levels": 2, "creases": "none", "flaw": "flip"}, ["positions"]),
    *[(4, {"flaw": flaw}, ["positions"]) for flaw in ("flip", "fin", "pinch")],
    (5, {"flaw": "wire", "levels": 2, "use_limit_surface": False}, ["positions", "POINT_FLOAT", "EDGE_INT", "G"]),
    *[(34, {"uv_smooth": mode, "size": 3}, ["UVMap"]) for mode in SETTINGS["uv_smooth"]],
    (6, {"levels": 2}, ["UVMap", "Second", "CORNER_FLOAT_COLOR", "POINT_INT", "POINT_BOOLEAN", "FACE_INT"]),
    (7, {"levels": 2, "size": 1}, ["POINT_QUATERNION", "EDGE_QUATERNION", "POINT_FLOAT4X4", "sharp_edge"]),
    *[(seed, {"use_custom_normals": True}, ["normals"]) for seed in (8, 9)],
]
SMOOTHED = {"positions", "UVMap"}
NORMAL_INPUTS = {"custom_normal", "sharp_edge", "sharp_face"}
FIRST_ROWS, SPREAD_ROWS = 20, 12


def cage(rng, shape, size):
    """Quads, some of which are cut into triangles or given a fifth corner."""
    if shape == "cube":
        points = [[x, y, z] for x in (0, 2) for y in (0, 2) for z in (0, 2)]
        quads = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
    else:
        row = size + 1
        points = [[x, y, 0] for y in range(row) for x in range(row)]
        quads = [[i, i + 1, i + row + 1, i + row] for i in range(size * row) if i % row < size]
    faces = []
    for a, b, c, d in quads:
        kind = rng.randrange(8)
        if kind == 1:
            points.append(list(np.mean([points[i] for i in (a, b, b, c, d)], axis=0)))
        faces += [[[a, b, c], [a, c, d]], [[a, b, c, len(points) - 1], [c, d, a, len(points) - 1]],
                  [[a, b, c, d]]][min(kind, 2)]
    a, b = rng.choice(faces)[:2]
    points.append(list(np.mean([points[a], points[b]], axis=0)))
    for face in faces:
        for i in range(len(face)):
            if {face[i - 1], face[i]} == {a, b}:
                face.insert(i, len(points) - 1)
                break
    return points, faces


def spoil(rng, flaw, points, faces):
    """Makes the mesh non-manifold, and returns its loose edges."""
    def above(vertex, shift=0):
        points.append([points[vertex][0] + shift, points[vertex][1] - shift, points[vertex][2] + 1])
        return len(points) - 1

    a, b, c = rng.choice(faces)[:3]
    if flaw == "flip":
        for face in rng.sample(faces, rng.randint(1, 3)):
            face.reverse()
    elif flaw in ("fin", "wall"):
        top = above(b)
        faces.append([a, b, top, above(a)])
        if flaw == "wall":
            faces.append([b, c, above(c), top])
    elif flaw == "pinch":
        p, q, r = above(a), above(a, 1), above(a, -0.5)
        faces += [[a, p, q], [a, q, r], [a, r, p]][:rng.randint(1, 3)]
    elif flaw == "wire":
        p, q, r, s, t, _ = (above(a, i) for i in range(6))
        return [[a, p], [q, p], [q, r], [r, s], [t, rng.choice([r, s])]]
    return []


def uv_map(rng, points, faces):
    """Islands of faces that lie near each other, and a few corners that are torn off."""
    seeds = [np.array(rng.choice(points)) for _ in range(rng.randint(1, 4))]
    uvs = []
    for face in faces:
        middle = np.mean([points[i] for i in face], axis=0)
        island = int(np.argmin([np.linalg.norm(middle - seed) for seed in seeds]))
        uvs += [[round(points[i][0] / 4 + points[i][2] / 8 + island, 3), round(points[i][1] / 4, 3)] for i in face]
    for _ in range(rng.randrange(3)):
        rng.choice(uvs)[1] += 0.05
    return uvs


def short(numbers):
    return [round(float(x), 5) for x in numbers]


def random_value(rng, kind):
    if kind in ("BOOLEAN", "INT"):
        return rng.random() < 0.3 if kind == "BOOLEAN" else rng.randint(-9, 9)
    numbers = [rng.randint(0, 100) / 100 for _ in range(FIELDS[kind][1])]
    # Blender's blends of turns far apart depend on the order of the faces, and a matrix's scale skews its turn.
    if kind == "QUATERNION":
        return short(Euler([x - 0.5 for x in numbers[:3]]).to_quaternion())
    if kind == "FLOAT4X4":
        matrix = Matrix.LocRotScale(numbers[:3], Euler([x - 0.5 for x in numbers[3:6]]), None)
        return short(x for column in matrix.col for x in column)
    return numbers if len(numbers) > 1 else numbers[0]


def make_case(seed, fixed):
    rng = random.Random(seed)
    chosen = {key: rng.choice(options) for key, options in {**SETTINGS, **TRAITS}.items()} | fixed
    points, faces = cage(rng, chosen["shape"], chosen["size"])
    edges = spoil(rng, chosen["flaw"], points, faces)
    points = [[round(float(x) + rng.uniform(-0.2, 0.2), 2) for x in point] for point in points]
    edges += [list(pair) for pair in sorted({tuple(sorted((f[i - 1], f[i]))) for f in faces for i in range(len(f))})]
    rng.shuffle(edges)
    counts = {"POINT": len(points), "EDGE": len(edges), "FACE": len(faces), "CORNER": sum(map(len, faces))}
    attributes = []

    def add(name, kind, domain, values):
        attributes.append({"name": name, "type": kind, "domain": domain, "values": values})

    def creases(count, share):
        return [0 if rng.random() > share else 1 if chosen["creases"] == "full" or rng.random() < 0.2
                else rng.randint(5, 75) / 100 for _ in range(count)]

    if chosen["creases"] != "none":
        add("crease_edge", "FLOAT", "EDGE", creases(len(edges), 0.4))
        add("crease_vert", "FLOAT", "POINT", creases(len(points), 0.2))
    for name in ("UVMap", "Second"):
        add(name, "FLOAT2", "CORNER", uv_map(rng, points, faces))
    # The two results number their vertices differently. This attribute pairs them.
    add("key", "FLOAT_VECTOR", "POINT", [[rng.uniform(0, 9) for _ in range(3)] for _ in points])
    for domain, count in counts.items():
        for kind in FIELDS:
            if (kind, domain) != ("FLOAT2", "CORNER"):
                add(f"{domain}_{kind}", kind, domain, [random_value(rng, kind) for _ in range(count)])
    add("sharp_face", "BOOLEAN", "FACE", [i == 0 or rng.random() < 0.2 for i in range(len(faces))])
    add("sharp_edge", "BOOLEAN", "EDGE", [rng.random() < 0.2 for _ in edges])
    if rng.random() < 0.5:
        add("custom_normal", "FLOAT_VECTOR", "CORNER",
            [short(np.add(points[i], 3) / np.linalg.norm(np.add(points[i], 3))) for face in faces for i in face])
    members = sorted(rng.sample(range(len(points)), 3))
    mesh = {"name": "M", "positions": points, "faces": faces, "edges": edges, "attributes": attributes,
            "vertex_groups": [{"name": "G", "indices": members, "weights": [1, 0.5, 0.25]}]}
    return mesh, {key: chosen[key] for key in SETTINGS}, chosen


def read(collection, field, width, kind=np.float32):
    values = np.zeros(len(collection) * width, kind)
    collection.foreach_get(field, values)
    return values.reshape(-1, width).astype(float)


def from_blender(source, settings):
    """Gives faces, edges, and each named array with its domain."""
    mesh = bpy.data.meshes.new("M")
    mesh.from_pydata(source["positions"], source["edges"], source["faces"], shade_flat=False)
    order = {frozenset(edge): i for i, edge in enumerate(source["edges"])}
    for each in source["attributes"]:
        values = each["values"]
        if each["domain"] == "EDGE":
            values = [values[order[frozenset(edge.vertices)]] for edge in mesh.edges]
        made = mesh.attributes.new(each["name"], each["type"], each["domain"])
        made.data.foreach_set(FIELDS[each["type"]][0], np.ravel(values).tolist())
    owner = bpy.data.objects.new("O", mesh)
    bpy.context.scene.collection.objects.link(owner)
    group = owner.vertex_groups.new(name="G")
    for vertex, weight in zip(source["vertex_groups"][0]["indices"], source["vertex_groups"][0]["weights"]):
        group.add([vertex], weight, "REPLACE")
    modifier = owner.modifiers.new("Made", "SUBSURF")
    for key, value in settings.items():
        setattr(modifier, key, value)
    made = owner.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    arrays = {"positions": ("POINT", read(made.vertices, "co", 3)),
              "G": ("POINT", np.array([[sum(member.weight for member in v.groups)] for v in made.vertices]))}
    if settings["use_custom_normals"]:
        arrays["normals"] = ("CORNER", read(made.corner_normals, "vector", 3))
    for each in source["attributes"]:
        # To store the normals, Blender makes more edges sharp.
        if each["name"] not in (NORMAL_INPUTS if "normals" in arrays else NORMAL_INPUTS - {"sharp_edge"}):
            kind = {"BOOLEAN": bool, "INT": np.int32}.get(each["type"], np.float32)
            arrays[each["name"]] = (each["domain"],
                                    read(made.attributes[each["name"]].data, *FIELDS[each["type"]], kind))
    result = [list(face.vertices) for face in made.polygons], [list(edge.vertices) for edge in made.edges], arrays
    bpy.data.objects.remove(owner)
    return result


def from_program(program, source, settings):
    scene = {"depsgraph": 1, "meshes": [source],
             "objects": [{"name": "O", "data": "M", "modifiers": [{"type": "SUBSURF", **settings}]}]}
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(scene, file)
        file.flush()
        dump = subprocess.run([program, "run", file.name, "--dump", "--attributes"], stdout=subprocess.PIPE, check=True)
    mesh = json.loads(dump.stdout)["objects"]["O"]["mesh"]
    group = mesh["vertex_groups"][0]
    weights = np.zeros(len(mesh["positions"]))
    weights[group.get("indices", slice(len(group["weights"])))] = group["weights"]
    arrays = {"positions": mesh["positions"], "normals": mesh["normals"], "G": weights}
    arrays.update((each["name"], each["values"]) for each in mesh["attributes"])
    return mesh["faces"], mesh["edges"], {key: np.array(a, float).reshape(len(a), -1) for key, a in arrays.items()}


def elements(faces, edges, vertices):
    """For each domain, names its elements by their vertices."""
    faces = [[vertices[i] for i in face] for face in faces]
    return {"POINT": list(vertices), "EDGE": [frozenset(vertices[i] for i in edge) for edge in edges],
            "FACE": [frozenset(face) for face in faces],
            "CORNER": [(frozenset(face), face[i]) for face in faces for i in range(len(face))]}


def smooth_corners(source, settings):
    """The vertices at which the library gives the exact limit, and Blender stops short of it."""
    if settings["use_creases"] and any(each["name"] == "crease_edge" for each in source["attributes"]):
        return []
    return np.flatnonzero(np.bincount(np.concatenate(source["faces"])) == 1)


def differences(expected, found, exempt):
    """The largest error in each array that is past the tolerance."""
    keys = found[2]["key"]
    tree = KDTree(len(keys))
    for i, key in enumerate(keys):
        tree.insert(key, i)
    tree.balance()
    theirs = elements(*expected[:2], [tree.find(key)[1] for key in expected[2]["key"][1]])
    ours = {domain: {name: i for i, name in enumerate(names)}
            for domain, names in elements(*found[:2], range(len(keys))).items()}
    if any(set(theirs[domain]) != set(ours[domain]) for domain in ours):
        return {"topology": 1}
    orders = {domain: [ours[domain][each] for each in theirs[domain]] for domain in ours}
    errors = {}
    for name, (domain, values) in expected[2].items():
        error = abs(found[2][name][orders[domain]] - values) / (1 + abs(values))
        if name == "positions":
            error[exempt] -= CORNER_TOLERANCE
        if not error.max() <= (NORMAL_TOLERANCE if name == "normals" else TOLERANCE):
            errors[name] = round(float(error.max()), 5)
    return errors


def compare(program, first, count, fixed):
    failures = 0
    for seed in range(first, first + count):
        source, settings, chosen = make_case(seed, fixed)
        errors = differences(from_blender(source, settings), from_program(program, source, settings),
                             smooth_corners(source, settings))
        if errors:
            failures += 1
            print(seed, *chosen.values(), errors)
    print(f"{count - failures} of {count} cases match Blender {bpy.app.version_string}")
    return failures


def rows(result, name):
    """Each element's place, as subsurf_cases_test.c finds it, and its values. The cage's vertices come first."""
    faces, edges, arrays = result
    domain, values = arrays[name]
    at = arrays["positions"][1]
    groups = {"POINT": [[i] for i in range(len(at))], "EDGE": edges, "FACE": faces,
              "CORNER": [[i] * len(face) + face for face in faces for i in face]}[domain]
    # Of the corners that share a vertex and a value, one is enough.
    kept = {(group[0] if domain == "CORNER" else i, *np.round(values[i], 4)): i for i, group in enumerate(groups)}
    order = [kept[key] for key in sorted(kept)]
    if domain in ("POINT", "CORNER") and name in SMOOTHED:
        order = order[:FIRST_ROWS] + order[FIRST_ROWS::len(order) // SPREAD_ROWS + 1]
    else:
        order = order[::len(order) // SPREAD_ROWS + 1]
    return domain, [[*at[groups[i]].mean(axis=0), *([] if name == "positions" else values[i])] for i in order]


def c_string(value):
    text = json.dumps(value, separators=(",", ":")).replace('"', "`")[1:-1]
    return "\n    ".join(f'"{text[i:i + 112]}"' for i in range(0, len(text), 112))


def c_case(seed, fixed, names, meshes):
    source, settings, _ = make_case(seed, {**PLAIN, **fixed})
    wanted = {"crease_edge", "crease_vert", *names} | (NORMAL_INPUTS if "normals" in names else set())
    source["attributes"] = [each for each in source["attributes"] if each["name"] in wanted]
    result = from_blender(source, settings)
    mesh = c_string({key: source[key] for key in source if key != "name" and (key != "vertex_groups" or "G" in names)})
    changed = {key: value for key, value in settings.items() if value != PLAIN[key]}
    text = (f"    {{mesh_{meshes.setdefault(mesh, len(meshes))}, {c_string({'type': 'SUBSURF', **changed})},\n"
            f"     {len(result[2]['positions'][1])}, {len(result[1])}, (const blender_array[]){{\n")
    for name in names:
        domain, found = rows(result, name)
        numbers = textwrap.fill(", ".join(f"{round(x, 4) + 0:g}" for row in found for x in row), 112)
        text += (f'     {{"{name}", DG_DOMAIN_{domain}, {len(found[0]) - 3}, {len(found)}, (const double[]){{\n'
                 f"{textwrap.indent(numbers, ' ' * 8)}}}}},\n")
    return text + "     {0}}},\n"


def write_table():
    meshes = {}
    cases = "".join(c_case(*case, meshes) for case in TABLE)
    Path(__file__).with_suffix(".h").write_text(
        f"/* Written by subsurf_cases.py, from Blender {bpy.app.version_string}. */\n/* clang-format off */\n"
        + "".join(f"static const char mesh_{i}[] =\n    {text};\n" for text, i in meshes.items())
        + f"\nstatic const blender_case blender_cases[] = {{\n{cases}}};\n")


def main():
    program, *rest = sys.argv[sys.argv.index("--") + 1:]
    if program == "--table":
        write_table()
        return
    fixed = {key: json.loads(value) for key, value in (each.split("=") for each in rest if "=" in each)}
    first, count = [int(each) for each in rest if "=" not in each] or [0, 200]
    if compare(program, first, count, fixed):
        sys.exit(1)


if __name__ == "__main__":
    main()
