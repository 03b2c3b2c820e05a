#!/bin/sh
# Times the crowd that doc/performance.md defines in Blender and in the library, in turn.
# Usage: crowd.sh DEPSGRAPH [RIGS [ROUNDS]]. PEER_SECONDS is the length of each run; BLENDER names the program,
# and NEWER_BLENDER one to time in its place.
set -eu
depsgraph=${1:?usage: crowd.sh DEPSGRAPH [RIGS [ROUNDS]]} rigs=${2:-100} rounds=${3:-3}
blender=${BLENDER:-blender} top=$(dirname "$0")/..
case $rigs.$rounds in
*[!0-9.]* | *.*.* | 0* | *.0*) echo "crowd.sh: RIGS and ROUNDS must be whole numbers from 1" >&2 && exit 2 ;;
esac
command -v "$blender" >/dev/null || { echo "crowd.sh: needs Blender, with its Rigify add-on" >&2 && exit 77; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

in_blender() {
    PYTHONDONTWRITEBYTECODE=1 "$blender" -b --factory-startup -Y --python-exit-code 1 "$@" >"$work/log" 2>&1 ||
        { cat "$work/log" >&2 && exit 1; }
}

# The median of a field over one peer's lines.
median() {
    sed -n "/\"peer\": \"$1\"/s/.*\"$2\": \([0-9.]*\).*/\1/p" "$work/lines" | sort -n | sed -n "$((rounds / 2 + 1))p"
}

in_blender -P "$top/test/blender/rigify_human.py" -- "$work/rig.blend"
in_blender "$work/rig.blend" -P "$top/bench/crowd_body.py"
in_blender "$work/rig.blend" -P "$top/lib/blender/export_depsgraph.py" -- "$work/rig.json"
blender=${NEWER_BLENDER:-$blender}
for _ in $(seq "$rounds"); do
    in_blender "$work/rig.blend" -P "$top/bench/crowd.py" -- "$rigs"
    grep '^{"peer"' "$work/log" >"$work/round"
    "$depsgraph" bench crowd "$rigs" "$work/rig.json" --json >>"$work/round"
    tee -a "$work/lines" <"$work/round"
done

awk -v theirs="$(median blender update_ns)" -v ours="$(median depsgraph median_ns)" \
    -v expected="$(median blender checksum)" -v found="$(median depsgraph checksum)" 'BEGIN {
    printf "Blender updates in %.2f ms; depsgraph edits and evaluates in %.2f ms: %.1fx\n",
        theirs / 1e6, ours / 1e6, theirs / ours
    if (found < expected * 0.9999 || found > expected * 1.0001) {
        print "the checksums differ: " expected " and " found
        exit 1
    }
}'
