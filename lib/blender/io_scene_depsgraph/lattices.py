"""Lattices, with their vertex groups and shape keys."""

from .meshes import points, shape_keys, vertex_groups
from .properties import custom_properties
from .schema import Json, Rna, plain_kind
from .settings import carry, put
from .state import Export


def write_lattice(export: Export, path: str, lattice: Rna) -> Json:
    kind, keys = plain_kind("lattice"), lattice.shape_keys
    result = carry(export, path, lattice, kind)
    # The grid at rest is a unit cube, unless the lattice was resized while it had no object, or in an old Blender.
    size = export.floats(path, "size", [-2 * corner or 1 for corner in lattice.points[0].co])
    return put(result, size=size != [1, 1, 1] and size, properties=custom_properties(export, path, lattice, kind),
               positions=points(export, path, keys.reference_key.data) if keys else
               points(export, path, lattice.points, "co_deform"),
               vertex_groups=vertex_groups(export, path, lattice, lattice.points),
               shape_keys=keys and shape_keys(export, path, keys))
