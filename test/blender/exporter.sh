#!/bin/sh
# Tests the exporter against the program in $DEPSGRAPH, in $DEPSGRAPH_BLENDER or else "blender". Skips without that.
set -eu
: "${DEPSGRAPH:?set it to the absolute path of the program}"
blender=${DEPSGRAPH_BLENDER:-blender}
command -v "$blender" >/dev/null || { echo "Blender is not installed" && exit 77; }
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# The add-on is installed here, and not among the user's.
export TMPDIR="$scratch" BLENDER_USER_SCRIPTS="$scratch/scripts" BLENDER_USER_CONFIG="$scratch/config"
mkdir "$BLENDER_USER_SCRIPTS" "$BLENDER_USER_CONFIG"
export BLENDER_USER_EXTENSIONS="$scratch/extensions"

in_blender() {
    "$blender" -b --factory-startup --disable-autoexec -noaudio --python-exit-code 1 -P "$@"
}

in_blender "$here/exporter_test.py"
in_blender "$here/content_test.py"
in_blender "$here/bake_test.py"
in_blender "$here/clips_test.py"

seeds=${DG_TEST_SEEDS:-4}
in_blender "$here/every_setting.py" -- "$scratch" "$seeds" >"$scratch/log" 2>&1 || { tail "$scratch/log" && exit 1; }
for seed in $(seq 0 $((seeds - 1))); do
    "$DEPSGRAPH" run "$scratch/$seed.json" --frames 1 >"$scratch/log" 2>&1 || { tail "$scratch/log" && exit 1; }
done
