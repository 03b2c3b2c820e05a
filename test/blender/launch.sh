#!/bin/sh
# Tests how the program in $DEPSGRAPH starts Blender and cleans up after it, with scripts that stand in for Blender.
set -eu
: "${DEPSGRAPH:?set it to the absolute path of the program}"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
scratch=$(pwd -P)
mkdir temporary
export TMPDIR="$scratch/temporary" DEPSGRAPH_BLENDER="$scratch/stand-in"

fail() {
    echo "$*" >&2
    cat out err >&2
    exit 1
}

# stand_in COMMANDS: they find the file to write in $out.
stand_in() {
    # shellcheck disable=SC2016
    printf '#!/bin/sh\nprintf "%%s\\n" "$@" >words\nfor out; do :; done\n%s\n' "$1" >stand-in
    chmod +x stand-in
}

# expect STATUS WORDS ARGUMENT...: standard error holds the words, and no temporary file is left.
expect() {
    wanted=$1 words=$2 status=0
    shift 2
    "$DEPSGRAPH" "$@" >out 2>err || status=$?
    [ "$status" = "$wanted" ] || fail "depsgraph $*: exits with $status, not $wanted"
    grep -qF -e "$words" err || fail "depsgraph $*: does not say '$words'"
    [ -z "$(ls -A temporary)" ] || fail "depsgraph $*: leaves temporary files"
}

printf 'BLENDER-v304' >plain.blend
printf '\037\213\010 and more' >gzip.blend
printf '\050\265\057\375 and more' >zstd
cp plain.blend "./-a; \$b 'c'.blend"

expect 1 'Install Blender' run plain.blend

# shellcheck disable=SC2016
stand_in 'echo "{\"depsgraph\": 1, \"objects\": [{\"name\": \"Car\"}]}" >"$out"
mkdir "$TMPDIR/own" && ln -s "$PWD" "$TMPDIR/own/link"
echo "Read blend" && echo "export_depsgraph: not carried: a lamp" >&2'
for file in plain.blend gzip.blend zstd "./-a; \$b 'c'.blend"; do
    expect 0 "warning: $file: not carried: a lamp" run "$file" --dump
    grep -q '^{.*"Car"' out || fail "$file: is not what was played"
    [ "$(cat out err | wc -l)" = 2 ] || fail "$file: Blender's own lines are passed on"
    [ "$(grep -Fx -e --disable-autoexec -e "$scratch/${file#./}" words | head -n 1)" = --disable-autoexec ] ||
        fail "$file: is opened before scripts are off"
    grep -qFx "$scratch/${file#./}" words || fail "$file: is not given by its whole path"
done
grep -qFx -e --no-bake words && fail "it does not bake by default"
expect 0 'not carried: a lamp' convert plain.blend plain.json --no-bake
grep -qFx -e --no-bake words || fail "--no-bake does not reach the exporter"
for command in explain profile graph; do
    if [ $command = explain ]; then set -- "objects['Car']"; else set --; fi
    expect 0 'not carried: a lamp' $command plain.blend "$@"
done

# An installation works wherever it is moved to.
mkdir -p moved/bin moved/share/libdepsgraph
cp "$DEPSGRAPH" moved/bin/depsgraph
: >moved/share/libdepsgraph/export_depsgraph.py
moved/bin/depsgraph run plain.blend >out 2>err || fail "a moved installation fails"
grep -qFx "$scratch/moved/bin/../share/libdepsgraph/export_depsgraph.py" words || fail "it uses another's exporter"

stand_in 'echo "Error: File format is not supported"; exit 3'
expect 1 'Blender says: Error: File format is not supported' run plain.blend
expect 1 'exited with 3' run plain.blend
# shellcheck disable=SC2016
stand_in 'echo "check_version: it is newer" >&2; echo "Writing: crash.txt"; kill -KILL $$'
expect 1 'it is newer. Set DEPSGRAPH_BLENDER' run plain.blend
[ "$(cat out err | wc -l)" = 1 ] || fail "a newer file gets a crash report"
stand_in 'exit 0'
expect 1 'cannot read what Blender exported' run plain.blend
# shellcheck disable=SC2016
stand_in 'kill -KILL $$'
expect 1 'ended by signal 9' run plain.blend
# shellcheck disable=SC2016
stand_in 'echo "export_depsgraph: started" >&2; kill -TERM $PPID; exec sleep 60'
status=0
"$DEPSGRAPH" run plain.blend >out 2>err || status=$?
[ $status = 143 ] || fail "when told to stop, it exits with $status"
[ -z "$(ls -A temporary)" ] || fail "when told to stop, it leaves temporary files"

TMPDIR=$scratch/absent
expect 1 'cannot make a temporary folder' run plain.blend
