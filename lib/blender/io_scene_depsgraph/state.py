"""One export: the names that it has given, the items that it has written, and what it has left behind."""

import contextlib
import math
import re
from collections import defaultdict, deque
from typing import Iterable, Iterator, NamedTuple

import bpy

from . import versions
from .floats import FLOAT_MAX, shortened
from .schema import Json, Kind, Rna

# The scene file's lists, which have the names of Blender's. An object's "data" is an item of one of the first.
DATA_LISTS = {"meshes": bpy.types.Mesh, "armatures": bpy.types.Armature, "hair_curves": bpy.types.Curves,
              "pointclouds": bpy.types.PointCloud, "cameras": bpy.types.Camera, "lights": bpy.types.Light,
              "curves": bpy.types.Curve, "lattices": bpy.types.Lattice}
LISTS = {**DATA_LISTS, "node_groups": bpy.types.NodeTree, "materials": bpy.types.Material,
         "collections": bpy.types.Collection, "objects": bpy.types.Object}


class Written(NamedTuple):
    path: str
    kind: Kind


class Loss(NamedTuple):
    path: str
    what: str
    changes: str  # the path of the item or the float whose result it changes; empty if there is none


class Applied(NamedTuple):
    """What stands for the start of an object's stack, once Blender has applied it."""

    modifiers: list[Rna]  # those that it replaces
    data: Rna
    instances: dict[Rna, list[Rna]]  # for each object that is instanced, its matrices
    causes: list[Loss]
    left_out: list[str]  # the sorts of geometry that it made and that are not kept


# One step of a path of the library, such as "objects['Door']" or ".location[1]" without its index.
STEP = re.compile(r"\.?\w+(?:\['(?:[^'\\]|\\.)*'\])?|\[(?:\d+|'(?:[^'\\]|\\.)*')\]", re.DOTALL)
CHANNEL = re.compile(r'(?:animation|drivers)\["(.*)"\].*', re.DOTALL)


def prefixes(path: str) -> list[str]:
    """The paths that lead to this one, from its data-block's up to itself."""
    return [path[:step.end()] for step in STEP.finditer(path)]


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
    if isinstance(block, (bpy.types.TextCurve, bpy.types.SurfaceCurve)):
        return None
    return next((key for key, sort in LISTS.items() if isinstance(block, sort)), None)


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def objects_seen_by_nodes() -> set[Rna]:
    """Those whose geometry can come into a geometry node group: its users, what it names, and what those instance."""
    pending = [getattr(each, key, None) for group in bpy.data.node_groups if group.bl_idname == "GeometryNodeTree"
               for node in group.nodes for each in (node, *node.inputs)
               for key in ("default_value", "object", "collection")]
    for user in bpy.data.objects:
        for modifier in user.modifiers:
            if (group := getattr(modifier, "node_group", None)) is not None:
                inputs = (versions.modifier_input(modifier, each) for each in versions.group_sockets(group, "inputs"))
                pending += [user, *(given.value for given in inputs if given is not None)]
    found: set[Rna] = set()
    while pending:
        block = pending.pop()
        if isinstance(block, (bpy.types.Object, bpy.types.Collection)) and block not in found:
            found.add(block)
            pending += block.all_objects if isinstance(block, bpy.types.Collection) else [block.instance_collection]
    return found


class Export:
    def __init__(self, scene: Rna, applied: dict[Rna, Applied] | None = None) -> None:
        self.scene = scene
        self.applied = applied or {}
        self.losses: dict[Loss, None] = {}
        self.baked: list[tuple[str, str]] = []  # a path, and what was done for it
        self.sampled: set[Rna] = set()  # the objects and pose bones whose transforms are baked
        self.changed: str | None = None
        self.names: dict[Rna, str] = {}
        self.waiting: deque[Rna] = deque()  # data-blocks that have a name and are still to be written
        self.written: dict[Rna, Written] = {}
        # Values that are items of their own here, or are kept elsewhere: custom properties and modifiers' inputs. By
        # Blender's struct and the last step of its path, which for a custom property is "[name]".
        self.values: dict[tuple[Rna, str], Written] = {}
        self.whole: set[str] = set()  # the paths of custom properties that are integers
        self.animated: list[tuple[Rna, str]] = []  # data-blocks that may have curves and drivers, with their paths
        self.instanced: set[Rna] = set()  # collections that an object, a node or a modifier refers to
        self.users: dict[Rna, list[Rna]] = {}  # the objects of each mesh that has any
        for user in bpy.data.objects:
            self.users.setdefault(user.data, []).append(user)
        self.seen_by_nodes = objects_seen_by_nodes()
        self.scratch: dict[str, Rna] = {}
        self.fresh: dict[tuple[str, ...], Rna] = {}
        self.taken = {key: {block.name for block in getattr(bpy.data, key) if block.library is None} for key in LISTS}
        self.data_names = {key: set(getattr(bpy.data, key).keys()) for key in DATA_LISTS}

    def lose(self, path: str, what: str) -> None:
        channel = CHANNEL.fullmatch(path)
        changes = self.changed if self.changed is not None else channel[1] if channel else path
        self.losses[Loss(path, what, changes)] = None

    @contextlib.contextmanager
    def changing(self, path: str) -> Iterator[None]:
        """Says what the losses within change, where their own paths do not. Empty is for no result at all."""
        outer, self.changed = self.changed, path
        try:
            yield
        finally:
            self.changed = outer

    def losses_by_path(self) -> defaultdict[str, list[Loss]]:
        """For each path, the losses that change it or something in it."""
        found = defaultdict(list)
        for loss in self.losses:
            for path in prefixes(loss.changes):
                found[path].append(loss)
        return found

    def forget(self, losses: Iterable[Loss]) -> None:
        for loss in losses:
            self.losses.pop(loss, None)

    def note_baked(self, path: str, how: str, causes: Iterable[Loss]) -> None:
        first, *others = dict.fromkeys(loss.what.partition(", which ")[0] for loss in causes)
        self.baked.append((path, f"{how}, for {first}" + (f" and {len(others)} more" if others else "")))

    @contextlib.contextmanager
    def unreported(self, is_idle: bool) -> Iterator[None]:
        """Leaves out of the report what is lost of an item that changes no result."""
        losses = self.losses
        self.losses = {} if is_idle else losses
        try:
            yield
        finally:
            self.losses = losses

    def name(self, block: Rna) -> str:
        """The data-block's name in the file. Asking for it has the block written."""
        if block not in self.names:
            key, name = str(list_of(block)), block.name
            if block.library is not None and name in self.taken[key]:
                name = unique(f"{name} [{block.library.name}]", self.taken[key])
            self.taken[key].add(name)
            self.names[block] = name
            self.waiting.append(block)
            if name != block.name:
                with self.changing(""):
                    self.lose(key + subscript(name), f"its name '{block.name}', which something else has")
        return self.names[block]

    def reference(self, block: Rna) -> Json:
        """Its name, or for an object's data that shares its name with data of another sort, its list too."""
        key, name = str(list_of(block)), self.name(block)
        is_shared = key in DATA_LISTS and (name != block.name or any(
            name in self.data_names[other] for other in DATA_LISTS if other != key))
        return {key: name} if is_shared else name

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
            getattr(bpy.data, list_of(block) or "actions").remove(block)
        self.scratch.clear()
