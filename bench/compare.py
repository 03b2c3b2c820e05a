#!/usr/bin/env python3
"""Prints the manual's tables: each workload beside its peer, and beside itself at another size.

Usage: compare.py PROGRAM [PEERS_RUN [ROUNDS]]. The two sides of a row take turns, and each figure is the median of its
rounds. Without the peers' runner, or without a peer's packages, that side is left empty.
"""
import json
import os
import statistics
import subprocess
import sys
from typing import Optional

Result = dict[str, float]

# The workload, its size, the peer, the peer's workload if that differs, and how many times faster we aim to be.
BESIDE_PEERS = [
    ("move-all", 100000, "flat", "", 1.0),
    ("scattered", 100000, "flat", "move-all", 1 / 1.5),
    ("move-1pct", 100000, "flat", "", 20.0),
    ("move-one", 100000, "osg", "", 1.5),
    ("spawn", 100000, "osg", "", 1.5),
    ("reparent", 100000, "osg", "", 1.5),
    ("constraints", 10000, "blender", "", 100.0),
    ("deform", 1, "blender", "", 30.0),
    ("skin", 1, "blender", "", 30.0),
    ("material", 10000, "blender", "", 1000.0),
    ("subdivide", 1, "opensubdiv", "", 1.5),
    ("dag", 100000, "tbb", "", 20.0),
]
WITH_READER = ["--reader", "--same-objects"]
AT_TWO_SIZES = [(name, 1000, 1000000, WITH_READER) for name in ("idle", "move-one", "spawn", "reparent")] + [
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


def take_turns(rounds: int, first: list[str], second: Optional[list[str]], is_optional: bool) -> list[list[Result]]:
    sides: list[list[Result]] = [[], []]
    for _ in range(rounds):
        results = [run(first), run(second, is_optional) if second else None]
        second = second if results[1] else None
        for side, result in zip(sides, results):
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


def compare_with_peers(bench: list[str], peers: Optional[str], rounds: int) -> bool:
    agree = True
    print_heading("Workload", "N", "Ours", "Peer", "Its time", "Faster by", "Aim")
    for name, size, peer, peer_name, aim in BESIDE_PEERS:
        theirs = [peers, peer, peer_name or name, str(size)] if peers else None
        own, other = take_turns(rounds, [*bench, name, str(size)], theirs, True)
        beside = [spell(median(other)), times(median(other) / median(own))] if other else ["", ""]
        print_row(name, f"{size:,}", spell(median(own)), peer, *beside, times(aim))
        if other and abs(own[0]["checksum"] - other[0]["checksum"]) > 1e-6 * abs(other[0]["checksum"]):
            print(f"{name}: checksum {own[0]['checksum']}, but {peer} has {other[0]['checksum']}", file=sys.stderr)
            agree = False
    return agree


def compare_sizes(bench: list[str], rounds: int) -> None:
    print_heading("Workload", "N", "Time", "Larger N", "Time", "Ratio")
    for name, small, large, flags in AT_TWO_SIZES:
        few, many = take_turns(rounds, [*bench, name, str(small), *flags], [*bench, name, str(large), *flags], False)
        ratio = times(median(many) / median(few))
        print_row(name, f"{small:,}", spell(median(few)), f"{large:,}", spell(median(many)), ratio)
    few, many = take_turns(1, [*bench, "lifetime", "100000"], [*bench, "lifetime", "1000000"], False)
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
    print()
    compare_sizes(bench, rounds)
    return 0 if agree else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
