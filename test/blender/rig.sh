#!/bin/sh
# rig.sh PROGRAM [COUNT [METARIG...]]: compares the program with Blender on COUNT small random scenes for each feature of
# rigs, and on Rigify's rigs: COUNT random poses each with the limbs in FK, in IK and in between. The default is the
# basic human; "human horse cat bird wolf shark" are the others.
set -eu
[ $# -ge 1 ] || { echo "usage: $0 PROGRAM [COUNT [METARIG...]]" >&2 && exit 2; }
blender=${DEPSGRAPH_BLENDER:-blender} program=$1 count=${2:-20}
shift $(($# > 1 ? 2 : 1))
command -v "$blender" >/dev/null || { echo "$0 needs Blender" >&2 && exit 77; }
log=$(mktemp)
trap 'rm -f "$log"' EXIT

status=0
compare() {
    script=$1
    shift
    if "$blender" -b --factory-startup -noaudio -t 1 --python-exit-code 1 -P "$(dirname "$0")/$script" -- \
        "$program" "$count" "$@" >"$log" 2>&1; then
        grep '^rig: ' "$log"
    else
        tail -n 60 "$log"
        status=1
    fi
}

compare rig_poses.py "$@"
compare rig_features.py
exit $status
