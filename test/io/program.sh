#!/bin/sh
# Tests what the program in $DEPSGRAPH prints, where it prints it, and how it exits.
set -eu
: "${DEPSGRAPH:?set it to the absolute path of the program}"
model=$(cd "$(dirname "$0")/../fuzz/samples" && pwd)/model.gltf
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "$*" >&2
    cat out err >&2
    exit 1
}

# expect STATUS STREAM WORDS ARGUMENT...: the stream, "out" or "err", holds the words, and the other is empty.
expect() {
    wanted=$1 stream=$2 words=$3 status=0
    shift 3
    "$DEPSGRAPH" "$@" >out 2>err || status=$?
    [ "$status" = "$wanted" ] || fail "depsgraph $*: exits with $status, not $wanted"
    grep -qF -e "$words" "$stream" || fail "depsgraph $*: does not print '$words'"
    if [ -s out ] && [ -s err ]; then
        fail "depsgraph $*: prints to both streams"
    fi
}

cat >scene.json <<'END'
{"depsgraph": 1, "objects": [{"name": "Car", "properties": {"speed": 2}}],
 "drivers": [{"path": "objects['Car'].location[0]", "expression": "frame / v",
              "variables": [{"name": "v", "path": "objects['Car']['speed']"}]}]}
END
echo '[[{"frame": 7}], []]' >steps.json
echo "[[{\"set\": \"objects['Car']['speed']\", \"to\": 0}], [{\"frame\": 2}]]" >stall.json
echo "[[{\"remove\": \"objects['Bus']\"}]]" >wrong.json
printf '{"depsgraph": 1,\n"objects": [' >cut.json

expect 0 out 'Usage: depsgraph' --help
expect 0 out 'depsgraph ' --version
expect 0 out '--script STEPS' run --help
expect 0 out 'frames       5, threaded' run scene.json --frames 5 --threaded

expect 2 err 'Usage: depsgraph'
expect 2 err "no command 'walk'" walk
expect 2 err 'run needs FILE' run
expect 2 err "no option '--fast'" run scene.json --fast
expect 2 err '--workers must be a whole number' run scene.json --workers many
expect 2 err 'only one of' run scene.json --script steps.json --frames 2
expect 2 err "no workload 'nap'" bench nap

expect 1 err 'missing.json: cannot read' run missing.json
expect 1 err 'cut.json:2:12: the file is cut off' run cut.json
expect 1 err 'scene.json: this is a scene file, not a script' run scene.json --script scene.json
expect 1 err "wrong.json: step 1, edit 1: " run scene.json --script wrong.json

mkdir models
printf 'AAAABBBBCCCC' >outside.bin
cat >models/far.gltf <<'END'
{"asset": {"version": "2.0"}, "buffers": [{"uri": "../outside.bin", "byteLength": 12}],
 "bufferViews": [{"buffer": 0, "byteLength": 12}],
 "accessors": [{"bufferView": 0, "componentType": 5126, "count": 1, "type": "VEC3"}],
 "meshes": [{"primitives": [{"mode": 0, "attributes": {"POSITION": 0}}]}],
 "nodes": [{"mesh": 0}], "scenes": [{"nodes": [0]}]}
END
expect 1 err 'any-folder' run models/far.gltf
expect 0 out 'objects' run models/far.gltf --any-folder

cat >yard.gltf <<'END'
{"asset": {"version": "2.0"}, "scenes": [{}, {"name": "Yard", "nodes": [0]}], "nodes": [{"translation": [1, 2, 3]}]}
END
expect 0 out '[0,0,-1,-3],[0,1,0,2]' run yard.gltf --scene-name Yard --z-up --defer-skinning --dump
expect 0 out 'objects      6,' run yard.gltf --scene 1 --copies 3
expect 1 err 'there is no scene 2' run yard.gltf --scene 2
expect 1 err 'this is a scene file' run scene.json --scene 0

# A run of bench fails unless its last frame equals a fresh scene's.
export PEER_SECONDS=0
expect 0 out '"warm_allocations": 0}' bench respawn 3 --json --workers 1
expect 0 out '"final_checksum"' bench distant 8 --json
for workload in move-all keyed level constraints material; do
    expect 0 out '"final_checksum"' bench "$workload" 1000 --json
done
expect 0 out '"joints": 640,' bench characters 10 --json --threaded
expect 0 out '"joints": 14,' bench crowd "$model" 7 --json
expect 2 err 'needs a glTF model' bench crowd 7

expect 0 out '[1,0,0,3.5]' run scene.json --script steps.json --dump
[ "$(grep -c '' out)" = 3 ] || fail "a dump has a line for the scene and one for each step"
tail -n 1 out | grep -qF '"changed":[],"evaluated":0' || fail "an empty step runs something"
"$DEPSGRAPH" run scene.json --script steps.json --dump --threaded --workers 3 --portable | cmp -s - out ||
    fail "a threaded run gives another dump"

"$DEPSGRAPH" run scene.json --script stall.json --dump >out 2>err || fail "a diagnostic fails the run"
[ "$(grep -c 'scene.json: drivers.*divides by zero' err)" = 1 ] || fail "a diagnostic is not printed once"
