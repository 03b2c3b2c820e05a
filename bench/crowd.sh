#!/bin/sh
# Times the crowd that doc/performance.md defines in Blender and in the library, in turn.
# Usage: crowd.sh DEPSGRAPH [RIGS [ROUNDS]]. PEER_SECONDS is the length of each run; BLENDER names the program,
# and NEWER_BLENDER one to time in its place. SOLVER is the library's for IK: SDLS, as exported, or FAST.
set -eu
depsgraph=${1:?usage: crowd.sh DEPSGRAPH [RIGS [ROUNDS]]} rigs=${2:-100} rounds=${3:-3}
blender=${BLENDER:-blender} top=$(dirname "$0")/..
case $rigs.$rounds in
*[!0-9.]* | *.*.* | 0* | *.0*) echo "crowd.sh: RIGS and ROUNDS must be whole numbers from 1" >&2 && exit 2 ;;
esac
# shellcheck source=bench/rounds.sh
. "$top/bench/rounds.sh"

in_blender -P "$top/test/blender/rigify_human.py" -- "$work/rig.blend"
in_blender "$work/rig.blend" -P "$top/bench/crowd_body.py"
in_blender "$work/rig.blend" -P "$top/lib/blender/export_depsgraph.py" -- "$work/exported.json"
sed "s/\"SDLS\"/\"${SOLVER:-SDLS}\"/g" "$work/exported.json" >"$work/rig.json"
blender=${NEWER_BLENDER:-$blender}
for _ in $(seq "$rounds"); do
    in_blender "$work/rig.blend" -P "$top/bench/crowd.py" -- "$rigs"
    end_round "$depsgraph" bench crowd "$rigs" "$work/rig.json" --json
done
compare_rounds
