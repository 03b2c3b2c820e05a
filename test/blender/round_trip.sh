#!/bin/sh
# round_trip.sh PROGRAM SHARED: takes each conformance scene through a .blend file and the exporter. Nothing may be
# listed as not carried, and the export must then pass the case, with its script.
set -eu
[ $# = 2 ] || { echo "usage: $0 PROGRAM SHARED" >&2 && exit 2; }
blender=${DEPSGRAPH_BLENDER:-blender}
command -v "$blender" >/dev/null || { echo "$0 needs Blender" >&2 && exit 1; }
program=$1 conformance=$2/conformance
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

start() {
    "$blender" -b --factory-startup -noaudio -t 1 --python-exit-code 1 -P "$(dirname "$0")/round_trip.py" -- \
        "$conformance" "$scratch" "$1" 2 >"$scratch/$1.log" 2>&1 || { tail -n 20 "$scratch/$1.log" >&2 && return 1; }
}

status=0
start 0 &
start 1 || status=1
wait $! || status=1
[ $status = 0 ] || exit 1

count() { find "$1/cases" -name '*.json' | wc -l; }
[ "$(count "$scratch")" = "$(count "$conformance")" ] || { echo "FAIL: not every case was exported" && status=1; }
if grep -h . "$scratch"/*.losses; then status=1; fi
"$conformance/check" "$program" "$scratch/cases" || status=1
exit $status
