"""Compares the edges, normals, attributes and vertex groups of two meshes, whatever the order of their elements.

A mesh becomes tables, by name. A row has a place, which tells its element from others, and that element's values.
"""

from mathutils import Vector, kdtree

from io_scene_depsgraph import versions
from io_scene_depsgraph.attributes import TYPES, read_attribute
from io_scene_depsgraph.floats import grouped

# Blender takes a custom normal within 0.014 radians of the automatic one for that one.
NORMAL_TOLERANCE = 0.02


def collapsed_vertices(points, faces):
    """Where a face or a corner has hardly any area, or faces lie back to back. Rounding decides the normals there."""
    found, normals = set(), {}
    for face in faces:
        spokes = [points[b] - points[a] for a, b in zip(face, face[1:] + face[:1])]
        area = sum((points[a].cross(spoke) for a, spoke in zip(face, spokes)), Vector())
        if min(area.length, *(a.cross(b).length for a, b in zip(spokes, spokes[1:] + spokes[:1]))) < 1e-4:
            found.update(face)
        for index in face:
            if any(area.normalized().dot(other) < -0.9999 for other in normals.setdefault(index, [])):
                found.add(index)
            normals[index].append(area.normalized())
    return found


def tables(positions, edges, faces, layers):
    """`layers` has a domain and a list of values for each name."""
    points = [Vector(each) for each in positions]
    centres = [sum((points[index] for index in face), Vector()) / len(face) for face in faces]
    # A corner's place leans towards the next corner, so it also tells the face's winding.
    places = {"POINT": points, "EDGE": [(points[a] + points[b]) / 2 for a, b in edges], "FACE": centres,
              "CORNER": [0.5 * points[index] + 0.2 * points[following] + 0.3 * centre
                         for face, centre in zip(faces, centres)
                         for index, following in zip(face, face[1:] + face[:1])]}
    layers = {**layers, "edges": ("EDGE", [1] * len(edges)), "corners": ("CORNER", [1] * len(places["CORNER"]))}
    if unsure := collapsed_vertices(points, faces):
        vertices = (index for face in faces for index in face)
        layers["normals"] = "CORNER", [[] if index in unsure else normal
                                       for index, normal in zip(vertices, layers["normals"][1])]
    return {name: [(place, value if isinstance(value, list) else [value])
                   for place, value in zip(places[domain], values)] for name, (domain, values) in layers.items()}


def of_blender(shown, mesh):
    layers = {"normals": ("CORNER", grouped(versions.corner_normals(mesh), 3)),
              "shade_smooth": ("FACE", [face.use_smooth for face in mesh.polygons])}
    for layer in mesh.attributes:
        if layer.name[0] != "." and layer.name not in ("position", "sharp_face", "custom_normal"):
            numbers = read_attribute(layer.name, layer).numbers
            layers[layer.name] = layer.domain, grouped(numbers, TYPES[layer.data_type][2])
    for group in shown.vertex_groups:
        layers[group.name] = "POINT", [sum(each.weight for each in vertex.groups if each.group == group.index)
                                       for vertex in mesh.vertices]
    return tables([each.co for each in mesh.vertices], [each.vertices for each in mesh.edges],
                  [list(each.vertices) for each in mesh.polygons], layers)


def of_dump(mesh):
    layers = {layer["name"]: (layer["domain"], layer["values"]) for layer in mesh.get("attributes", ())
              if layer["name"] != "custom_normal"}
    for group in mesh.get("vertex_groups", ()):
        weights = dict(zip(group.get("indices", range(len(mesh["positions"]))), group["weights"]))
        layers[group["name"]] = "POINT", [weights.get(index, 0) for index in range(len(mesh["positions"]))]
    layers["normals"] = "CORNER", mesh.get("normals", [])
    return tables(mesh["positions"], mesh.get("edges", []), mesh["faces"], layers)


def has_rows(table, rows, reach, tolerance):
    """A table that is missing counts as all zeros."""
    if not table:
        return not any(abs(number) > tolerance for _, values in rows for number in values)
    tree = kdtree.KDTree(len(table))
    for index, (place, _) in enumerate(table):
        tree.insert(place, index)
    tree.balance()
    return all(any(all(abs(a - b) <= tolerance * (1 + abs(b)) for a, b in zip(table[index][1], values))
                   for _, index, _ in tree.find_range(place, reach * (1 + place.length))) for place, values in rows)


def differences(found, expected, dice):
    """The names of the tables that differ."""
    for name in sorted((found.keys() | expected.keys()) - dice.unchecked_details):
        ours, theirs = found.get(name, []), expected.get(name, [])
        tolerance = NORMAL_TOLERANCE if name == "normals" else dice.tolerance
        if not all(has_rows(a, b, dice.tolerance, tolerance) for a, b in ((ours, theirs), (theirs, ours))):
            yield name
