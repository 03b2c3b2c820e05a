#!/bin/sh
# Plays the files in version1/. Never change those: they are what was released, and every later release must read them.
# types.json has every built-in type; script.json every edit, and the options of enums; types.dgrec is the two, played.
set -eu
: "${DEPSGRAPH:?set it to the absolute path of the program}"
kept=$(cd "$(dirname "$0")" && pwd)/version1
covers=$(dirname "$DEPSGRAPH")/test/release/covers
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

gives_the_dump() {
    "$DEPSGRAPH" run "$@" --dump >dump
    "$covers" "$kept/types.dump" dump
}

gives_the_dump "$kept/types.json" --script "$kept/script.json" 2>warnings
if [ -s warnings ]; then
    cat warnings >&2
    exit 1
fi
# With another libm this warns that the hashes differ.
gives_the_dump "$kept/types.dgrec"
"$DEPSGRAPH" convert "$kept/types.json" saved.json
gives_the_dump saved.json --script "$kept/script.json"

if gives_the_dump saved.json --times 1,2 >/dev/null; then
    echo "the comparison passes other results" >&2
    exit 1
fi
