#!/bin/sh
# Tests run --record and timedemo, with the program in $DEPSGRAPH.
set -eu
: "${DEPSGRAPH:?set it to the absolute path of the program}"
kept=$(cd "$(dirname "$0")" && pwd)/version1.dgrec
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# gives STATUS WORDS ARGUMENT...
gives() {
    wanted=$1 words=$2 status=0
    shift 2
    "$DEPSGRAPH" "$@" >log 2>&1 || status=$?
    [ "$status" = "$wanted" ] && grep -qF -e "$words" log && return
    echo "depsgraph $*: should exit with $wanted and print '$words', but gave $status:" | cat - log >&2
    exit 1
}

cat >scene.json <<'END'
{"depsgraph": 1, "objects": [{"name": "Car"}],
 "drivers": [{"path": "objects['Car'].location[0]", "expression": "frame / 2"}]}
END

gives 0 'frames       6' run scene.json --frames 6 --record tape
gives 0 'frames per second, noise' timedemo tape
gives 0 'threaded, with every hash equal' timedemo tape --threaded --workers 2
gives 0 'frames       6, inline' run tape
gives 0 'frames       2, inline' run tape --frames 2
"$DEPSGRAPH" run scene.json --frames 6 --dump >first
"$DEPSGRAPH" run tape --dump | cmp - first

# Progress is for terminals alone.
"$DEPSGRAPH" timedemo tape --json >old.json 2>log
[ ! -s log ]
gives 0 'time a frame against old.json, noise' timedemo tape --compare old.json
gives 0 'no verdict from one pass' timedemo tape --compare old.json --passes 1
sed 's/"mean_ms": [^,]*/"mean_ms": 1e-9/' old.json >quick.json
gives 0 '"verdict": "slower"' timedemo tape --compare quick.json --json
gives 1 'not a result of timedemo' timedemo tape --compare scene.json

head -c $(($(wc -c <tape) - 40)) tape >short
gives 0 'cut off after frame 5' timedemo short
gives 0 'cut off after frame 5' run short
gives 1 'another recording' timedemo short --compare old.json
head -c 50 tape >short
gives 1 'cut off before its first frame' timedemo short

# The first frame of another scene, without its end mark, and then the later frames of this one.
sed 's|/ 2|/ 3|' scene.json >other.json
gives 0 'frames       1' run other.json --frames 1 --record other
first_frame=$(($(wc -c <other) - 32))
{ head -c $first_frame other && tail -c +$((first_frame + 1)) tape; } >spliced
gives 1 'spliced: frame 2: the results differ' timedemo spliced
gives 0 'warning: spliced: frame 2: the results differ' run spliced

gives 1 'scene.json: it is not a recording' timedemo scene.json
gives 1 'missing: cannot read it' timedemo missing
gives 1 'takes no --script' run tape --times 1
gives 1 'would overwrite' run scene.json --record scene.json
if [ -w /dev/full ]; then
    gives 1 'no space left' run scene.json --record /dev/full
    grep -q 'frames       48' log
fi

# Written by the first release, and never to be made again: every later one must play it.
gives 0 'its hashes cannot be checked' timedemo "$kept"
gives 0 'frames       4' run "$kept" --record renewed
gives 0 'every hash equal' timedemo renewed
