#!/bin/sh
# replay_cases.sh PROGRAM FOLDER: records each conformance case inline, and replays it threaded with every hash checked.
set -eu
[ $# = 2 ] || { echo "usage: $0 PROGRAM FOLDER" >&2 && exit 2; }
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# A case holds a scene and its steps.
python3 - "$2" "$scratch" <<'END'
import json, pathlib, sys
folder, scratch = map(pathlib.Path, sys.argv[1:])
for path in folder.rglob("*.json"):
    case = json.loads(path.read_text(encoding="utf-8"))
    name = "-".join(path.relative_to(folder).with_suffix("").parts)
    for part in "scene", "steps":
        (scratch / f"{name}.{part}").write_text(json.dumps(case[part]), encoding="utf-8")
END

passed=0 failed=0
for scene in "$scratch"/*.scene; do
    if "$1" run "$scene" --script "${scene%.scene}.steps" --workers 1 --record "$scratch/tape" >"$scratch/log" 2>&1 &&
        "$1" timedemo "$scratch/tape" --threaded --workers 4 --passes 1 --json >"$scratch/log" 2>&1 &&
        grep -q '"cut_off": false' "$scratch/log"; then
        passed=$((passed + 1))
    else
        failed=$((failed + 1))
        echo "$(basename "$scene" .scene): $(tail -n 1 "$scratch/log")" >&2
    fi
done
echo "$passed cases replay with equal hashes, $failed do not"
[ $failed = 0 ]
