#!/bin/sh
# Tests the explain, profile and graph commands of the program in $DEPSGRAPH, on the manual's example.
set -eu
: "${DEPSGRAPH:?set it to the absolute path of the program}"
examples=$(cd "$(dirname "$0")/../../doc/examples" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# says STATUS WORDS COMMAND ARGUMENT...
says() {
    wanted=$1 words=$2 command=$3 status=0
    shift 3
    "$DEPSGRAPH" "$command" "$examples/street.json" --script "$examples/gusts.json" "$@" >said 2>&1 || status=$?
    [ "$status" = "$wanted" ] && grep -qF -e "$words" said && return
    echo "depsgraph $command $*: wanted status $wanted and '$words', and got $status and:" >&2
    cat said >&2
    exit 1
}

tidy="objects['Awning'].modifiers['Tidy']"
says 0 "objects['Weather']['wind'] was set" explain "$tidy" --until 9 --threaded
says 0 'in frame 24: cut off' explain "$tidy"
says 0 "$tidy (SMOOTH)" explain "objects['Weather']['wind']" --affects
says 0 'Frames 2 to 24' profile --trace trace.json --html page.html
grep -qF '"name":"SMOOTH"' trace.json
grep -qF '</html>' page.html
says 0 'Frames 1 to 1' profile --until 1
says 0 '"depsgraph_profile":1' profile --json
says 0 'TRACK_TO, ran' graph "objects['Car']" --depth 1

"$DEPSGRAPH" run "$examples/street.json" --script "$examples/gusts.json" --record gusts.rec >said
"$DEPSGRAPH" explain gusts.rec "$tidy" --until 16 | grep -qF "objects['Weather']['wind'] was set"
"$DEPSGRAPH" profile gusts.rec | grep -qF 'Frames 2 to 24'

says 1 "there is no object named 'Bus'" explain "objects['Bus']"
says 1 'past the last frame, which is 24' explain frame --until 25
says 1 'missing/page.html: cannot write' profile --html missing/page.html
says 2 'explain needs FILE PATH' explain
says 2 '--depth needs a PATH' graph --depth 2
