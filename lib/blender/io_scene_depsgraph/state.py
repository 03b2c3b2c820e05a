"""One export: the names that it has given, the items that it has written, and what it has left behind."""

import math
from collections import deque
from typing import Iterable, NamedTuple

import bpy

from .floats import FLOAT_MAX, shortened
from .schema import Kind, Rna

LISTS = {"meshes": bpy.types.Mesh, "armatures": bpy.types.Armature, "node_groups": bpy.types.NodeTree,
         "materials": bpy.types.Material, "collections": bpy.types.Collection, "objects": bpy.types.Object}


class Written(NamedTuple):
    path: str
    kind: Kind


def subscript(name: str) -> str:
    escaped = name.replace("\\", "\\\\").replace("'", "\\'")
    return f"['{escaped}']"


def unique(name: str, taken: set[str], pattern: str = "{}.{:03}") -> str:
    """Adds to `taken` a name that it lacks."""
    chosen, number = name, 0
    while chosen in taken:
        number += 1
        chosen = pattern.format(name, number)
    taken.add(chosen)
    return chosen


def list_of(block: Rna) -> str | None:
    return next((key for key, sort in LISTS.items() if isinstance(block, sort)), None)


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


class Export:
    def __init__(self, scene: Rna) -> None:
        self.scene = scene
        self.losses: dict[str, None] = {}
        self.names: dict[Rna, str] = {}
        self.waiting: deque[Rna] = deque()  # data-blocks that have a name and are still to be written
        self.written: dict[Rna, Written] = {}
        self.values: dict[tuple[Rna, str], Written] = {}  # custom properties and modifiers' inputs, by Blender's key
        self.limits: dict[str, tuple[float, float]] = {}  # of custom properties, by path; ints for a whole number
        self.animated: list[tuple[Rna, str]] = []  # data-blocks that may have curves and drivers, with their paths
        self.instanced: set[Rna] = set()  # collections that an object, a node or a modifier refers to
        self.users = {user.data: user for user in bpy.data.objects}  # one for each mesh that has any
        self.scratch: dict[str, Rna] = {}
        self.fresh: dict[tuple[str, ...], Rna] = {}
        self.taken = {key: {block.name for block in getattr(bpy.data, key) if block.library is None} for key in LISTS}
        # An object's "data" is a name in either list.
        self.taken["meshes"] = self.taken["armatures"] = self.taken["meshes"] | self.taken["armatures"]

    def lose(self, path: str, what: str) -> None:
        self.losses[printable(f"{path}: {what}")] = None

    def name(self, block: Rna) -> str:
        """The data-block's name in the file. Asking for it has the block written."""
        if block not in self.names:
            key, name = str(list_of(block)), block.name
            if block.library is not None and name in self.taken[key]:
                name = unique(f"{name} [{block.library.name}]", self.taken[key])
            elif block.library is None and key == "armatures" and (name, None) in bpy.data.meshes:
                name = unique(f"{name} (armature)", self.taken[key])
            self.taken[key].add(name)
            self.names[block] = name
            self.waiting.append(block)
            if name != block.name:
                self.lose(key + subscript(name), f"its name '{block.name}', which something else has")
        return self.names[block]

    def path(self, block: Rna) -> str:
        return f"{list_of(block)}{subscript(self.name(block))}"

    def floats(self, path: str, key: str, values: Iterable[float]) -> list[float]:
        values = list(values)
        if not all(abs(value) <= FLOAT_MAX for value in values):
            self.lose(path, f"a number in {key} that is not a finite float")
            values = [0 if math.isnan(value) else max(-FLOAT_MAX, min(value, FLOAT_MAX)) for value in values]
        return shortened(values)

    def remove_scratch(self) -> None:
        for block in reversed(self.scratch.values()):
            getattr(bpy.data, str(list_of(block))).remove(block)
        self.scratch.clear()
