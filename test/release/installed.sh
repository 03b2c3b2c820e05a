#!/bin/sh
# Uses an installation as a program outside the tree would. For make installcheck, which sets the variables.
# LIBRARIES has shared, static or both. LUAS has PACKAGE:VERSION:INTERPRETER for each Lua that was found.
set -eu
: "${BINDIR:?} ${LIBDIR:?} ${PKGCONFIGDIR:?} ${PKGDATADIR:?} ${LIBRARIES:?} ${CC:?} ${PKG_CONFIG:?}"
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$root/doc/examples/first.c" "$root/test/release/installed.c" "$scratch"
cd "$scratch"
export PKG_CONFIG_PATH="$PKGCONFIGDIR${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}"

fail() {
    echo "installed.sh: $*" >&2
    exit 1
}

# prints WORDS COMMAND...
prints() {
    words=$1
    shift
    "$@" >log 2>&1 && grep -qF -e "$words" log && return
    cat log >&2
    fail "$*: should succeed and print '$words'"
}

# builds_and_prints WORDS PACKAGES ARGUMENT...
builds_and_prints() {
    expected=$1 packages=$2
    shift 2
    for sort in $LIBRARIES; do
        # shellcheck disable=SC2086 # lists of words
        if [ "$sort" = shared ]; then
            flags=$($PKG_CONFIG --cflags --libs $packages) path=$LIBDIR
        else
            flags=$($PKG_CONFIG --cflags --libs --static $packages | sed 's/-l\(depsgraph[^ ]*\)/-l:lib\1.a/g') path=
        fi
        # shellcheck disable=SC2086
        $CC "$@" -o program $flags
        if readelf -d program | grep -q 'NEEDED.*libdepsgraph'; then linked=shared; else linked=static; fi
        [ $linked = "$sort" ] || fail "$packages: a $sort link came out $linked"
        prints "$expected" env LD_LIBRARY_PATH="$path" ./program
        echo "installed: $packages, $sort"
    done
}

version=$($PKG_CONFIG --modversion depsgraph)
builds_and_prints 'is at 5 0 2' depsgraph first.c
builds_and_prints "$version: 1 2 3" depsgraph-io installed.c

for lua in $LUAS; do
    package=depsgraph-${lua%%:*} lua=${lua#*:}
    builds_and_prints 'lent: 1 2 3' "$package depsgraph-io" -DWITH_LUA installed.c
    case $LIBRARIES:${lua#*:} in *shared*:?*)
        prints 'at 4' env LD_LIBRARY_PATH="$LIBDIR" LUA_CPATH="$LIBDIR/lua/${lua%%:*}/?.so" "${lua#*:}" -e '
            local car = require("depsgraph").scene():create("Car")
            car:set_location(4, 0, 0)
            print("at " .. car:world_location())'
        echo "installed: the module for ${lua#*:}"
        ;;
    esac
done

prints threaded "$BINDIR/depsgraph" demo --frames 2
echo "installed: depsgraph demo"

for file in "$root"/lib/blender/*.py "$root"/lib/blender/io_scene_depsgraph/*.*; do
    cmp "$file" "$PKGDATADIR/${file#"$root"/lib/blender/}"
done
if command -v blender >/dev/null; then
    export PYTHONDONTWRITEBYTECODE=1
    prints cube.blend blender -b --factory-startup \
        --python-expr "import bpy, os; bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath('cube.blend'))"
    prints '"Cube"' "$BINDIR/depsgraph" run cube.blend --frames 1 --dump
    echo "installed: the exporter, run in Blender"
else
    echo "installed: the exporter's files; there is no Blender to run it"
fi
