#!/usr/bin/env python3
"""Runs the suite of real .blend files: enough of them must play as in Blender, and the report must explain the rest.

real_files.py PROGRAM SUITE BLENDER, where BLENDER is 5.2. The `blender` on the PATH must be 3.4.
"""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

program, suite, newest = sys.argv[1], Path(sys.argv[2]), sys.argv[3]

# The Blender, the folder of expectations, the program's flags, and the fewest files that must pass.
RUNS = [(newest, "expected", [], 54), (newest, "expected", ["--threaded"], 54), (newest, "expected", ["--no-bake"], 49),
        ("blender", "expected-3.4", [], 35)]


def is_explained(blender, flags, file, path):
    done = subprocess.run([program, "run", next(suite.rglob(file)), *flags], capture_output=True, text=True,
                          env={**os.environ, "DEPSGRAPH_BLENDER": blender})
    affects = done.stderr.partition(": affects: ")[2].partition("\n")[0]
    return ": not carried: " in done.stderr and (path in affects or affects.endswith(" more"))


def judge(run):
    blender, expected, flags, least = run
    said = subprocess.run([suite / "check", program, "--blender", blender, "--expected", suite / expected, *flags],
                          capture_output=True, text=True).stdout
    faults = [line for line in said.splitlines() if ".blend: " in line and not (
        (found := re.match(r"(.*\.blend): frame \d+: (objects\[.*?\])", line))
        and is_explained(blender, flags, found[1], found[2]))]
    tally = re.search(r"^(\d+) passed, \d+ failed$", said, re.MULTILINE)
    print(f"real files, {' '.join([expected, *flags])}: {tally[0] if tally else said}", flush=True)
    for line in faults:
        print(f"FAIL: the report does not explain {line}", flush=True)
    return tally is not None and int(tally[1]) >= least and not faults


with ThreadPoolExecutor(2) as pool:
    sys.exit(not all(list(pool.map(judge, RUNS))))
