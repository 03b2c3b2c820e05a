#!/bin/sh
# Tests `convert` of the program in $DEPSGRAPH: how it replaces a file, and that version 1 of the format still loads.
set -eu
: "${DEPSGRAPH:?set it to the absolute path of the program}"
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "$*" >&2
    cat err >&2
    exit 1
}

# expect STATUS WORDS ARGUMENT...: of convert, whose errors hold the words.
expect() {
    wanted=$1 words=$2 status=0
    shift 2
    "$DEPSGRAPH" convert "$@" 2>err || status=$?
    [ "$status" = "$wanted" ] || fail "convert $*: exits with $status, not $wanted"
    [ -z "$words" ] || grep -qF -e "$words" err || fail "convert $*: does not print '$words'"
}

has_mode() {
    [ -n "$(find "$1" -perm "$2")" ] || fail "$1 does not have the mode $2"
}

# Never change these two files: they are what was released. Any later release must read the one to get the other.
old=$here/scene_file/version1.json
"$DEPSGRAPH" run "$old" --frames 3 --dump 2>err | sed 's/,"changed".*/}/' >dump
cmp dump "$here/scene_file/version1.dump" || fail "version 1 gives other results"
grep -qF "unregistered['WOBBLE']: this type is not registered" err || fail "run does not name an unregistered type"
expect 0 "the type 'WOBBLE'" "$old" new.json
"$DEPSGRAPH" run new.json --frames 3 --dump 2>err | sed 's/,"changed".*/}/' | cmp - dump || fail "a save changes results"
cmp "$old" new.json || fail "version 1 is saved in another way"

echo '{"depsgraph": 1, "objects": [{"name": "A", "id": 5}]}' >small.json
echo "[[{\"set\": \"objects['A'].location[0]\", \"to\": 2}], [{\"frame\": 9}]]" >steps.json
expect 0 '' small.json played.json --script steps.json
grep -qF '"location": [2, 0, 0]' played.json || fail "the script is not played"
"$DEPSGRAPH" run small.json --script steps.json --record tape >/dev/null
expect 0 '' tape replayed.json
cmp played.json replayed.json || fail "a recording is not saved as it ends"
expect 0 '' small.json bare.json --no-ids
! grep -qF '"id"' bare.json || fail "--no-ids leaves an id"
"$DEPSGRAPH" convert small.json /dev/stdout | grep -qF '"id": 5' || fail "a pipe is not written to"

mkdir saves links
umask 027
ln -s ../saves/scene.json links/scene.json
expect 0 '' small.json links/scene.json
has_mode saves/scene.json 640
chmod 604 saves/scene.json
expect 0 '' played.json links/scene.json
expect 0 '' links/scene.json links/scene.json
[ -L links/scene.json ] || fail "a link is replaced"
has_mode saves/scene.json 604

# A limit on size fails a write halfway, as a full disk does.
echo '{"depsgraph": 1, "meshes": [{"joint_weights": [' "$(yes 0.125, | head -n 9000)" '0]}]}' >large.json
(ulimit -f 8 && expect 1 'links/scene.json: cannot write the file' large.json links/scene.json)
expect 1 'missing.json: cannot read' missing.json saves/scene.json
if [ "$(id -u)" != 0 ]; then
    chmod 444 saves/scene.json
    expect 1 'cannot write the file' small.json saves/scene.json
fi
cmp played.json saves/scene.json || fail "a failure harms the old file"
[ "$(find saves links ! -type d | grep -c '')" = 2 ] || fail "a failure leaves litter"

ln -s loop loop
expect 1 'loop: cannot write the file' small.json loop
expect 1 'saves: cannot write the file' small.json saves
expect 1 'nowhere/a.json: cannot write the file' small.json nowhere/a.json
expect 1 'cannot write the file' small.json ''
expect 2 'convert needs IN OUT.json' small.json
expect 2 'writes scene files, not .glb' small.json model.GLB
