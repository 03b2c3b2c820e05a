#!/bin/sh
# Gives the program in $DEPSGRAPH files as people save them, and a small one that asks for much memory.
set -eu
: "${DEPSGRAPH:?set it to the absolute path of the program}"
samples=$(cd "$(dirname "$0")/samples" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "$*" >&2
    cat err >&2
    exit 1
}

scene() { "$DEPSGRAPH" run "$1" --frames 2 --dump; }
script() { "$DEPSGRAPH" run "$samples/scene.json" --script "$1" --dump; }
model() { "$DEPSGRAPH" run "$1" --times 0,0.5 --dump; }
# Times differ from run to run, so only the presence of a comparison can be compared.
result() { "$DEPSGRAPH" timedemo play.dgrec --passes 1 --json --compare "$1" | grep -o '"comparison"'; }

mark() { printf '\357\273\277' && cat; }
crlf() { awk '{ printf "%s\r\n", $0 }'; }
reals() { sed -E 's/((: |, )\[*-?[0-9]+)([],}]|$)/\1.0\3/g'; }
escapes() { sed 's/é/\\u00e9/g; s/家/\\u5bb6/g'; }
all() { reals | escapes | crlf | mark; }

# check READER FILE
check() {
    "$1" "$2" >expected 2>err || fail "$1: the clean file is refused"
    for change in mark crlf reals all; do
        "$change" <"$2" >"$odd_name"
        if cmp -s "$2" "$odd_name"; then fail "$1: $change changes nothing"; fi
        "$1" "$odd_name" 2>err | cmp -s - expected || fail "$1: $change gives another result"
    done
    for encoding in UTF-16 UTF-16LE UTF-16BE; do
        iconv -f UTF-8 -t $encoding "$2" >wide
        if "$1" wide >out 2>err || ! grep -q 'UTF-16.*save it as UTF-8' err; then fail "$1: $encoding is not named"; fi
    done
}

mkdir 'Мои сцены'
odd_name='Мои сцены/Café 家 (1).JSON'
"$DEPSGRAPH" run "$samples/small.json" --frames 2 --record play.dgrec >out
"$DEPSGRAPH" timedemo play.dgrec --passes 1 --json >result.json
check scene "$samples/scene.json"
check script "$samples/script.json"
check result result.json
odd_name='Мои сцены/Café 家 (1).GLTF'
check model "$samples/model.gltf"

# The program never takes a locale, but an application that uses the library may.
unit=$(dirname "$DEPSGRAPH")/test/unit.test
if [ -x "$unit" ] && localedef -i de_DE -f ISO-8859-1 ./comma 2>err; then
    LOCPATH=$scratch LC_ALL=comma DG_TEST_DECIMAL_COMMA=1 "$unit" --filter 'variants/*' >err 2>&1 ||
        fail "a decimal comma changes the result"
fi

cat >greedy.json <<'END'
{"depsgraph": 1, "meshes": [{"name": "M", "positions": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "faces": [[0, 1, 2]]}],
 "objects": [{"data": "M", "modifiers": [{"type": "ARRAY", "count": 200000}]}]}
END
if "$DEPSGRAPH" run greedy.json --frames 1 --memory 4 >out 2>err || ! grep -q 'more than 4 MiB.*--memory' err; then
    fail "--memory does not cap the scene"
fi
"$DEPSGRAPH" run greedy.json --frames 1 >out 2>err || fail "the default cap is too low"
