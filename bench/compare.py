#!/usr/bin/env python3
"""Prints the manual's tables: each workload beside its peer, and beside itself at another size.

Usage: compare.py PROGRAM [PEERS_RUN [ROUNDS]]. The two sides of a row take turns, and each figure is the median of its
rounds. Without the peers' runner, or without a peer's packages, that side is left empty. If NEWER_BLENDER names a
second Blender, both are timed and the faster counts.
"""
import json
import os
import statistics
import subprocess
import sys
from typing import NamedTuple, Optional

Result = dict[str, float]


class Row(NamedTuple):
    name: str
    size: int
    peer: str
    peer_workload: str = ""  # if it differs from ours
    has_same_content: bool = True  # so that the checksums must agree


BESIDE_PEERS = [
    Row("move-all", 100000, "flat"),
    Row("scattered", 100000, "flat", "move-all"),
    Row("keyed", 100000, "flat", "move-all"),
    Row("level", 100000, "flat", "move-all", False),
    Row("move-1pct", 100000, "flat"),
    Row("move-one", 100000, "osg"),
    Row("spawn", 100000, "osg"),
    Row("reparent", 100000, "osg"),
    Row("characters", 1000, "skeletal"),
    Row("armatures", 1000, "skeletal", "characters", False),
    Row("constraints", 10000, "blender"),
    Row("deform", 1, "blender"),
    Row("skin", 1, "blender"),
    Row("material", 10000, "blender"),
    Row("subdivide", 1, "opensubdiv"),
    Row("dag", 100000, "tbb"),
]
MODELS = ["Fox", "CesiumMan", "RobotExpressive"]
SKELETAL_JOINTS = 64
AT_TWO_SIZES = [(name, 1000, 1000000, ["--same-objects"]) for name in ("idle", "move-one", "spawn", "reparent")] + [
    ("pool", 1000, 1000000, []),
    ("timers", 100, 100000, []),
]


def run(command: list[str], is_optional: bool = False) -> Optional[Result]:
    settings = {"PEER_SECONDS": "0.5", **os.environ}
    done = subprocess.run(command, capture_output=True, text=True, env=settings, check=False)
    lines = [line for line in done.stdout.splitlines() if line.startswith("{")]
    if done.returncode == 0 and lines:
        result: Result = json.loads(lines[-1])
        return result
    print(f"{' '.join(command)} failed: {done.stderr.strip()}", file=sys.stderr)
    if not is_optional:
        sys.exit(1)
    return None


def take_turns(rounds: int, commands: list[list[str]], others_are_optional: bool) -> list[list[Result]]:
    """The results of each command. An optional one that fails is not tried again."""
    sides: list[list[Result]] = [[] for _ in commands]
    for turn in range(rounds):
        for place, (command, side) in enumerate(zip(commands, sides)):
            result = run(command, others_are_optional and place > 0) if len(side) == turn else None
            side.extend([result] if result else [])
    return sides


def median(results: list[Result]) -> float:
    return statistics.median(result.get("update_ns", result["median_ns"]) for result in results)


def spell(nanoseconds: float) -> str:
    unit, scale = ("ms", 1e6) if nanoseconds >= 1e6 else ("µs", 1e3) if nanoseconds >= 1e3 else ("ns", 1.0)
    return f"{float(f'{nanoseconds / scale:.3g}'):g} {unit}"


def times(ratio: float) -> str:
    return f"{float(f'{ratio:.3g}'):,g}x"


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_heading(*cells: str) -> None:
    print_row(*cells)
    print("|---" * len(cells) + "|")


def peer_commands(peers: Optional[str], row: Row) -> list[list[str]]:
    if peers is None:
        return []
    command = [peers, row.peer, row.peer_workload or row.name, str(row.size)]
    newer = os.environ.get("NEWER_BLENDER")
    if row.peer != "blender" or not newer:
        return [command]
    return [command, ["env", f"PATH={os.path.dirname(newer)}{os.pathsep}{os.environ['PATH']}", *command]]


def compare_with_peers(bench: list[str], peers: Optional[str], rounds: int) -> bool:
    agree = True
    print_heading("Workload", "N", "Ours", "Bytes each", "Peer", "Its time", "Faster by")
    for row in BESIDE_PEERS:
        own, *others = take_turns(rounds, [[*bench, row.name, str(row.size)], *peer_commands(peers, row)], True)
        other = min(filter(None, others), key=median, default=None)
        beside = [spell(median(other)), times(median(other) / median(own))] if other else ["", ""]
        each = f"{own[0]['bytes'] / row.size:,.0f}" if row.size > 1 else ""
        print_row(row.name, f"{row.size:,}", spell(median(own)), each, row.peer, *beside)
        found, expected = own[0]["checksum"], other[0]["checksum"] if other else own[0]["checksum"]
        if row.has_same_content and abs(found - expected) > 1e-6 * abs(expected):
            print(f"{row.name}: checksum {found}, but {row.peer} has {expected}", file=sys.stderr)
            agree = False
    return agree


def compare_models(bench: list[str], peers: str, rounds: int) -> None:
    print_heading("Model", "Joints", "A frame of 1,000", "A joint", "A joint of `skeletal`", "Slower by")
    for name in MODELS:
        model = os.path.join(os.path.dirname(peers), "..", "gltf", "models", "samples", name, f"{name}.glb")
        commands = [[*bench, "crowd", model, "1000"], [peers, "skeletal", "characters", "1000"]]
        own, other = take_turns(rounds, commands, True)
        joint = median(own) / own[0]["joints"]
        theirs = median(other) / (1000 * SKELETAL_JOINTS) if other else None
        beside = [spell(theirs), times(joint / theirs)] if theirs else ["", ""]
        print_row(name, f"{own[0]['joints'] / 1000:g}", spell(median(own)), spell(joint), *beside)


def compare_sizes(bench: list[str], rounds: int) -> None:
    print_heading("Workload", "N", "Time", "Larger N", "Time", "Ratio")
    for name, small, large, flags in AT_TWO_SIZES:
        few, many = take_turns(rounds, [[*bench, name, str(size), *flags] for size in (small, large)], False)
        ratio = times(median(many) / median(few))
        print_row(name, f"{small:,}", spell(median(few)), f"{large:,}", spell(median(many)), ratio)
    few, many = take_turns(1, [[*bench, "lifetime", "100000"], [*bench, "lifetime", "1000000"]], False)
    for phase in ("build", "destroy", "save", "load"):
        short, long = few[0][f"{phase}_ns"], many[0][f"{phase}_ns"]
        print_row(f"lifetime: {phase}", "100,000", spell(short), "1,000,000", spell(long), times(long / short))


def main(arguments: list[str]) -> int:
    if not 1 <= len(arguments) <= 3 or not all(word.isdigit() and int(word) > 0 for word in arguments[2:]):
        print(__doc__, file=sys.stderr)
        return 2
    bench = [os.path.abspath(arguments[0]), "bench", "--json"]
    peers = arguments[1] if len(arguments) > 1 and os.path.exists(arguments[1]) else None
    rounds = int(arguments[2]) if len(arguments) > 2 else 5
    if peers is None:
        print("The peers' runner was not found, so their columns are empty.", file=sys.stderr)
    agree = compare_with_peers(bench, peers, rounds)
    if peers is not None:
        print()
        compare_models(bench, peers, rounds)
    print()
    compare_sizes(bench, rounds)
    return 0 if agree else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
