#!/bin/sh
# rig.sh PROGRAM [COUNT]: compares the program with Blender, on Rigify's basic human in COUNT random poses with its limbs
# in FK and as many in IK, and on COUNT small random scenes for each feature of rigs.
set -eu
[ $# = 1 ] || [ $# = 2 ] || { echo "usage: $0 PROGRAM [COUNT]" >&2 && exit 2; }
blender=${DEPSGRAPH_BLENDER:-blender}
command -v "$blender" >/dev/null || { echo "$0 needs Blender" >&2 && exit 77; }
log=$(mktemp)
trap 'rm -f "$log"' EXIT

status=0
for script in rig_poses.py rig_features.py; do
    if "$blender" -b --factory-startup -noaudio -t 1 --python-exit-code 1 -P "$(dirname "$0")/$script" -- \
        "$1" "${2:-20}" >"$log" 2>&1; then
        grep '^rig: ' "$log"
    else
        tail -n 60 "$log"
        status=1
    fi
done
exit $status
