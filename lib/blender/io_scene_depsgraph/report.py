"""What an export tells its user."""

from collections import defaultdict
from typing import Iterable, Iterator, NamedTuple

import bpy

from .dependencies import affected
from .state import Export, printable

# A line stands for several once more than this many say the same.
MOST_ALIKE = 5
MOST_AFFECTED = 20


class Report(NamedTuple):
    baked: list[str]
    lost: list[str]
    affects: list[str]  # the paths of objects and materials

    def lines(self) -> Iterator[str]:
        yield from (f"baked: {line}" for line in self.baked)
        yield from (f"not carried: {line}" for line in self.lost)
        if self.affects:
            yield f"affects: {listed(self.affects, MOST_AFFECTED)}"


def listed(paths: list[str], most: int) -> str:
    return ", ".join(paths[:most]) + (f" and {len(paths) - most} more" if len(paths) > most else "")


def shortened(entries: Iterable[tuple[str, str]]) -> list[str]:
    paths_of = defaultdict(list)
    for path, what in sorted(set(entries)):
        paths_of[what].append(path)
    return sorted(printable(f"{path}: {what}") for what, paths in paths_of.items()
                  for path in (paths if len(paths) <= MOST_ALIKE else [listed(paths, MOST_ALIKE)]))


def make_report(export: Export) -> Report:
    shown = (block for block in affected(export) if isinstance(block, (bpy.types.Object, bpy.types.Material)))
    return Report(shortened(export.baked), shortened((loss.path, loss.what) for loss in export.losses),
                  sorted(printable(export.path(block)) for block in shown if block in export.names))
