#!/bin/sh
# Times a workload of beside_blender.py in Blender 5.2 and in the library, in turn, and compares their results.
# Usage: beside_blender.sh DEPSGRAPH WORKLOAD N [ROUNDS]. PEER_SECONDS is the length of each run; BLENDER names the
# program.
set -eu
usage='usage: beside_blender.sh DEPSGRAPH WORKLOAD N [ROUNDS]'
depsgraph=${1:?$usage} workload=${2:?$usage} size=${3:?$usage} rounds=${4:-3}
blender=${BLENDER:-blender} top=$(dirname "$0")/..
case $size.$rounds in
*[!0-9.]* | *.*.* | 0* | *.0*) echo "beside_blender.sh: N and ROUNDS must be whole numbers from 1" >&2 && exit 2 ;;
esac
# shellcheck source=bench/rounds.sh
. "$top/bench/rounds.sh"

for _ in $(seq "$rounds"); do
    in_blender -P "$top/bench/beside_blender.py" -- "$workload" "$size"
    end_round "$depsgraph" bench "$workload" "$size" --json
done
compare_rounds
