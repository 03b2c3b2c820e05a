"""Compares whole geometry sets, element by element in their order: components, instances and all attributes.

A component becomes columns of numbers, by name. Edges alone may come in any order, and either way round.
"""

import bpy
from mathutils import Matrix

from exporter_case import flat
from io_scene_depsgraph import versions
from io_scene_depsgraph.attributes import TYPES, read_attribute
from io_scene_depsgraph.floats import grouped

# What Blender stores otherwise, or what only says how the points of a curve were made.
LEFT_OUT = {"position", "sharp_face", "custom_normal", "instance_transform", "curve_type"}
NORMAL_TOLERANCE = 0.02


def layers_of(data):
    return {layer.name: (layer.domain, grouped(read_attribute(layer.name, layer).numbers, TYPES[layer.data_type][2]))
            for layer in data.attributes if layer.name[0] != "." and layer.name not in LEFT_OUT}


def material_columns(slots, layers, count):
    """For each material's name, which of `count` faces or curves have it. An index past the slots means the last."""
    indices = layers.get("material_index", (None, None))[1] or [0] * count
    names = [slots[min(index[0] if isinstance(index, list) else index, len(slots) - 1)] for index in indices if slots]
    return {f"material {name}": [each == name for each in names] for name in set(names) - {None}}


def slot_names(data):
    return [material and material.name for material in data.materials]


def columns(positions, layers, slots, edges=(), **runs):
    order = sorted(range(len(edges)), key=lambda index: sorted(edges[index]))
    result = {"positions": flat(positions), "edges": flat(sorted(edges[index]) for index in order),
              **{name: [x for run in each for x in (*run, -1)] for name, each in runs.items()},
              **material_columns(slots, layers, len(next(iter(runs.values()), ["a point cloud"])))}
    for name, (domain, values) in layers.items():
        values = [values[index] for index in order] if domain == "EDGE" and values else values
        result[f"{name} on {domain}"] = flat(value if isinstance(value, list) else [value] for value in values)
    return result


def blender_mesh(mesh, groups):
    layers = {**layers_of(mesh), "shade_smooth": ("FACE", [face.use_smooth for face in mesh.polygons]),
              "normals": ("CORNER", grouped(versions.corner_normals(mesh), 3))}
    for name in groups:
        if name not in layers and (layer := mesh.attributes.get(name)) is not None:
            layers[name] = "POINT", [each.value for each in layer.data]
    return columns([each.co for each in mesh.vertices], layers, slot_names(mesh),
                   [list(each.vertices) for each in mesh.edges], faces=[each.vertices for each in mesh.polygons])


def blender_components(geometry):
    found = {}
    if geometry.mesh is not None and len(geometry.mesh.vertices) > 0:
        found["mesh"] = blender_mesh(geometry.mesh, ())
    for key, data in ("curves", geometry.curves), ("points", geometry.pointcloud):
        if data is not None and len(data.points) > 0:
            runs = {"curves": [range(each.first_point_index, each.first_point_index + each.points_length)
                               for each in data.curves]} if key == "curves" else {}
            found[key] = columns([each.vector for each in data.attributes["position"].data], layers_of(data),
                                 slot_names(data), **runs)
    return found


def blender_instances(geometry, matrix, outer, graph):
    """Flat, as the library lists them: one for each component, with the attributes of all levels above it."""
    cloud = geometry.instances_pointcloud()
    if cloud is None or len(cloud.points) == 0:
        return
    references, layers = geometry.instance_references(), layers_of(cloud)
    for index, (own, shown) in enumerate(zip(cloud.attributes["instance_transform"].data,
                                             cloud.attributes[".reference_index"].data)):
        values = {**outer, **{name: each[index] for name, (_, each) in layers.items()}}
        yield from blender_reference(references[shown.value], matrix @ own.value, values, graph)


def blender_reference(reference, matrix, values, graph):
    if isinstance(reference, bpy.types.Collection):
        for member in reference.all_objects:
            moved = Matrix.Translation(-reference.instance_offset) @ member.evaluated_get(graph).matrix_world
            yield from blender_reference(member, matrix @ moved, values, graph)
    elif isinstance(reference, bpy.types.Object):
        yield instance_columns(matrix, values, {})
    elif reference is not None:
        for key, component in blender_components(reference).items():
            yield instance_columns(matrix, values, {f"{key}'s {name}": each for name, each in component.items()})
        yield from blender_instances(reference, matrix, values, graph)


def instance_columns(matrix, values, shown):
    return {"matrix": flat(list(row) for row in matrix[:3]), **shown,
            **{name: value if isinstance(value, list) else [value] for name, value in values.items()}}


def of_blender(shown, graph):
    geometry = shown.evaluated_geometry()
    found = blender_components(geometry)
    if shown.type == "CURVE" and not found.get("mesh", {}).get("faces"):
        found.pop("mesh", None)  # a curve object's mesh is its faces
    for index, instance in enumerate(blender_instances(geometry, shown.matrix_world, {}, graph)):
        found[f"instance {index}"] = instance
    return found


def dumped_components(shown):
    found = {}
    for key in "mesh", "curves", "points":
        if not (data := shown.get(key, {})).get("positions"):
            continue
        layers = {each["name"]: (each["domain"], each["values"]) for each in data.get("attributes", ())
                  if each["name"] not in LEFT_OUT}
        if "normals" in data:
            layers["normals"] = "CORNER", data["normals"]
        found[key] = columns(data["positions"], layers, data.get("materials", ()), data.get("edges", ()),
                             **{name: data[name] for name in ("faces", "curves") if name in data})
    return found


def of_dump(shown):
    found = dumped_components(shown)
    for index, instance in enumerate(shown.get("instances", ())):
        found[f"instance {index}"] = instance_columns(
            instance["matrix_world"], instance.get("attributes", {}),
            {f"{key}'s {name}": each for key, component in dumped_components(instance).items()
             for name, each in component.items()})
    return found


def column_gap(name, ours, theirs):
    """A column that is missing counts as all zeros. A quaternion is the same rotation as its opposite."""
    ours, theirs = ours or [0] * len(theirs or ()), theirs or [0] * len(ours or ())
    if len(ours) != len(theirs):
        return f"has {len(ours)} numbers, not {len(theirs)}"
    gaps = [abs(a - b) / (1 + abs(b)) for a, b in zip(ours, theirs)]
    if "Rotation" in name and len(ours) % 4 == 0:
        flipped = grouped([abs(a + b) for a, b in zip(ours, theirs)], 4)
        gaps = [min(max(one), max(other)) for one, other in zip(grouped(gaps, 4), flipped)]
    return max(gaps, default=0)


def differences(found, expected, dice):
    if found.keys() != expected.keys():
        odd = sorted(found.keys() ^ expected.keys())[:4]
        yield f"has {len(found)} components and instances, not {len(expected)}: {odd}"
        return
    for key, ours in found.items():
        theirs = expected[key]
        for name in sorted(ours.keys() | theirs.keys(), key=lambda name: (" on " in name, name)):
            attribute = name.split("'s ")[-1].partition(" on ")[0] if name.count(" on ") < 2 else ""
            # An instance of an object shows no geometry of its own in a dump.
            if attribute in dice.unchecked_details or ("'s " in name and not any("'s " in each for each in ours)):
                continue
            gap = column_gap(name, ours.get(name), theirs.get(name))
            if isinstance(gap, str) or not gap <= (NORMAL_TOLERANCE if attribute == "normals" else dice.tolerance):
                yield f"{key}: {name} {gap if isinstance(gap, str) else f'is off by {gap:.3g}'}"
