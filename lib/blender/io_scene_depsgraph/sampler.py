"""Has Blender evaluate the scene at other frames, with objects that are there only for a while."""

import contextlib
from types import TracebackType
from typing import Iterable, Iterator

import bpy

from .schema import Rna

MAX_FRAMES = 10_000
SPREAD_FRAMES = 12


class Sampler:
    """On leaving, it removes the data-blocks that it was given."""

    def __init__(self, context: Rna) -> None:
        self.context, self.scene = context, context.scene
        self.temporary: set[Rna] = set()
        world = self.scene.rigidbody_world
        # A simulation must be stepped from its own first frame.
        first = min(self.scene.frame_start, world.point_cache.frame_start) if world else self.scene.frame_start
        self.frames = range(first, min(self.scene.frame_end + 1, first + MAX_FRAMES))
        self.spread_frames = [*self.frames[::len(self.frames) // SPREAD_FRAMES + 1], self.frames[-1]]

    def __enter__(self) -> "Sampler":
        return self

    def __exit__(self, _sort: type | None, _error: BaseException | None, _trace: TracebackType | None) -> None:
        if self.temporary:
            bpy.data.batch_remove(self.temporary)

    def graph(self) -> Rna:
        return self.context.evaluated_depsgraph_get()

    def hold(self, block: Rna, name: str = ".depsgraph") -> Rna:
        block.name = name  # a copy of linked data would otherwise take that data's name
        self.temporary.add(block)
        return block

    def copy(self, source: Rna, modifiers: Iterable[Rna]) -> Rna:
        """A copy of an object that has only these of its modifiers, and is in no collection."""
        copy, names = self.hold(source.copy()), {modifier.name for modifier in modifiers}
        for collection in copy.users_collection:  # Blender enters the copy of a rigid body in the simulation
            collection.objects.unlink(copy)
        for name in [modifier.name for modifier in copy.modifiers if modifier.name not in names]:
            copy.modifiers.remove(copy.modifiers[name])
        copy.hide_viewport, copy.instance_type = False, "NONE"
        return copy

    @contextlib.contextmanager
    def showing(self, objects: Iterable[Rna]) -> Iterator[None]:
        """Has those that are in no collection evaluated, and afterwards returns to the scene's frame."""
        members = self.scene.collection.objects
        guests = [each for each in objects if each in self.temporary]
        frame, subframe = self.scene.frame_current, self.scene.frame_subframe
        for guest in guests:
            members.link(guest)
        try:
            self.scene.frame_set(frame, subframe=subframe)
            yield
        finally:
            self.scene.frame_set(frame, subframe=subframe)
            for guest in guests:
                members.unlink(guest)

    def at(self, frames: Iterable[int]) -> Iterator[Rna]:
        """The evaluated graph at each. Use it while `showing`."""
        for frame in frames:
            self.scene.frame_set(frame)
            yield self.graph()

    def geometry_on_time(self) -> set[Rna]:
        """The objects whose geometry Blender evaluates again when the frame changes. Only a handler is told."""
        found: set[Rna] = set()

        def note(_scene: Rna, graph: Rna) -> None:
            found.update(update.id.original for update in graph.updates if update.is_updated_geometry)

        self.graph()
        bpy.app.handlers.frame_change_post.append(note)
        try:
            self.scene.frame_set(self.scene.frame_current, subframe=self.scene.frame_subframe)
        finally:
            bpy.app.handlers.frame_change_post.remove(note)
        return found
