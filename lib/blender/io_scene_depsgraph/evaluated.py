"""Reads the geometry that Blender has evaluated for an object."""

import math
from typing import Container, Iterator, NamedTuple

import bpy
from mathutils.bvhtree import BVHTree

from .attributes import TYPES, read_attribute
from .columns import column
from .floats import grouped
from .sampler import Sampler
from .schema import Rna

END_OF_ID = 2**31 - 1
TOLERANCE = 1e-4
BAKED_INSTANCE = "Baked Instance"  # data that becomes an object's own is renamed after that
KEPT_DATA = (bpy.types.Mesh, bpy.types.Curves, bpy.types.PointCloud)
# Lists of numbers by name, which are equal if two geometries are.
Fingerprint = dict[str, list[float]]


class Part(NamedTuple):
    """One of the things that an object shows besides its own data. It is valid only until the next is listed."""

    owner: Rna
    shown: Rna  # an evaluated object, which Blender makes up for geometry that has none
    matrix: Rna  # in the owner's space; None for a component of the owner itself
    source: Rna  # the object that it is an instance of, if that accounts for all that lies below


class Surface(NamedTuple):
    tree: Rna
    points: list[list[float]]  # its vertices, and the centres of its triangles


class Geometry(NamedTuple):
    components: list[Rna]
    instances: dict[Rna, list[Rna]]
    left_out: list[str]


def parts(graph: Rna, owners: Container[Rna]) -> Iterator[Part]:
    whole: set[tuple[Rna, tuple[int, ...]]] = set()
    for instance in graph.object_instances:
        if not instance.is_instance or (owner := instance.parent.original) not in owners:
            continue
        # The way down to an instance, from the innermost step.
        place = tuple(step for step in instance.persistent_id if step != END_OF_ID)
        if any((owner, place[depth:]) in whole for depth in range(1, len(place))):
            continue
        original = instance.object.original
        source = original if original != owner and original.instance_type == "NONE" else None
        if source is not None:
            whole.add((owner, place))
        is_component = original == owner and len(place) == 1
        matrix = instance.parent.matrix_world.inverted_safe() @ instance.matrix_world
        yield Part(owner, instance.object, None if is_component else matrix, source)


def has_points(data: Rna) -> bool:
    return len(data.vertices if isinstance(data, bpy.types.Mesh) else data.points) > 0


def add_numbers(found: Fingerprint, data: Rna) -> None:
    if isinstance(data, bpy.types.Mesh):
        found.setdefault("positions", []).extend(column(data.vertices, "co", "f", 3))
        found.setdefault("face sizes", []).extend(column(data.polygons, "loop_total", "i"))
    for layer in data.attributes if isinstance(data, KEPT_DATA) else ():
        if layer.data_type in TYPES and not layer.name.startswith("."):
            found.setdefault(f"attribute {layer.name}", []).extend(read_attribute(layer.name, layer).numbers)


def surface_of(mesh: Rna) -> Surface:
    positions = grouped(column(mesh.vertices, "co", "f", 3), 3)
    mesh.calc_loop_triangles()
    triangles = grouped(column(mesh.loop_triangles, "vertices", "i", 3), 3)
    centres = [[sum(positions[index][axis] for index in corners) / 3 for axis in range(3)] for corners in triangles]
    return Surface(BVHTree.FromPolygons(positions, triangles), positions + centres)


def lies_on(one: Surface, other: Surface) -> bool:
    return all(other.tree.find_nearest(point, TOLERANCE * (1 + math.hypot(*point)))[0] is not None
               for point in one.points)


def has_surface(mesh: Rna, surface: Surface) -> bool:
    """However it is split into faces."""
    own = surface_of(mesh)
    return lies_on(own, surface) and lies_on(surface, own)


def fingerprints(graph: Rna, owners: list[Rna]) -> dict[Rna, Fingerprint]:
    found: dict[Rna, Fingerprint] = {owner: {} for owner in owners}
    for owner in owners:
        data = owner.evaluated_get(graph).data
        add_numbers(found[owner], data)
        if owner.type == "MESH" and owner.vertex_groups:
            found[owner]["weights"] = [member.weight for vertex in data.vertices for member in vertex.groups]
    seen = set()
    for part in parts(graph, found):
        if part.matrix is not None:
            found[part.owner].setdefault("matrices", []).extend(x for row in part.matrix[:3] for x in row)
        if part.source is None and part.shown.data is not None:
            if (key := (part.owner, part.shown.data.as_pointer())) not in seen:
                seen.add(key)
                add_numbers(found[part.owner], part.shown.data)
    return found


def are_alike(ones: list[float], others: list[float]) -> bool:
    """In any order, since that of a modifier's result can rest on rounding."""
    return ones == others or (len(ones) == len(others) and all(
        abs(one - other) <= TOLERANCE * (1 + abs(one)) for one, other in zip(sorted(ones), sorted(others))))


def are_equal(one: Fingerprint, other: Fingerprint) -> bool:
    return one.keys() == other.keys() and all(are_alike(one[key], other[key]) for key in one)


def have_one_shape(one: Fingerprint, other: Fingerprint) -> bool:
    return all(are_alike(one.get(key, []), other.get(key, [])) for key in ("positions", "face sizes", "matrices"))


def copy_data(sampler: Sampler, shown: Rna, graph: Rna = None) -> Rna:
    """With a graph, Blender evaluates it anew, keeping all vertex groups. That takes an object that is not made up."""
    if not isinstance(shown.data, bpy.types.Mesh):
        return sampler.hold(shown.data.copy(), BAKED_INSTANCE)
    return sampler.hold(bpy.data.meshes.new_from_object(shown, preserve_all_data_layers=graph is not None,
                                                        depsgraph=graph), BAKED_INSTANCE)


def copy_geometry(sampler: Sampler, owners: list[Rna]) -> dict[Rna, Geometry]:
    """As new data-blocks. Instanced geometry that belongs to no object gets one, which is in no collection."""
    graph = sampler.graph()
    found = {owner: Geometry([], {}, []) for owner in owners}
    for owner in owners:
        if isinstance((shown := owner.evaluated_get(graph)).data, KEPT_DATA):
            found[owner].components.append(copy_data(sampler, shown, graph if owner.type == "MESH" else None))
    holders: dict[int, Rna] = {}
    for owner, shown, matrix, source in parts(graph, found):
        is_kept = isinstance(shown.data, KEPT_DATA)
        # A curve or a text lists its outline beside its faces.
        is_outline = owner.type != "MESH" and isinstance(shown.data, bpy.types.Curve)
        if source is None and shown.data is not None and not is_kept and not is_outline:
            found[owner].left_out.append(shown.type)
        if matrix is None:
            found[owner].components.extend([copy_data(sampler, shown)] if is_kept else [])
            continue
        if source is None:
            if (key := shown.data.as_pointer() if is_kept else 0) not in holders:
                holders[key] = sampler.hold(bpy.data.objects.new("", copy_data(sampler, shown) if is_kept else None),
                                            BAKED_INSTANCE)
            source = holders[key]
        found[owner].instances.setdefault(source, []).append(matrix)
    return found
