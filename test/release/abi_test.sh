#!/bin/sh
# Shows that abi.sh passes additions and fails breaks. It edits a copy of the headers, and builds empty libraries of it.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir -p test build/.libs
cp -R "$root/test/release" test
ln -s "$root/lib" lib

# stub NAME 'HEADERS' [ARGUMENT...]
stub() {
    name=$1 headers=$2
    shift 2
    # shellcheck disable=SC2086 # one word a header
    (cd include/depsgraph && printf '#include <depsgraph/%s>\n' $headers && sed -n '/^DG_API/{:a;/;$/!{N;ba};s/;$/{}/p}' $headers) >stub.c
    cc -g -w -shared -fPIC -fvisibility=hidden -Iinclude stub.c "$@" -Wl,-soname,"$name.so.0" -o "build/.libs/$name.so"
}

# gives WORDS SED_SCRIPT [ARGUMENT_FOR_THE_CORE...]
gives() {
    words=$1 script=$2 wanted=1 status=0
    shift 2
    rm -rf include && cp -R "$root/include" . && chmod -R u+w include
    sed -i "$script" include/depsgraph/*.h
    stub libdepsgraph "base.h $(sed -n 's|#include <depsgraph/\(.*\)>|\1|p' include/depsgraph/depsgraph.h | grep -vx base.h)" "$@"
    stub libdepsgraph-io 'io.h import.h save.h'
    stub libdepsgraph-lua5.4 lua.h
    stub libdepsgraph-luajit lua.h
    [ "$words" != 'compatible with' ] || wanted=0
    test/release/abi.sh build >log 2>&1 || status=$?
    [ $status = $wanted ] && grep -qF -e "$words" log && return
    echo "abi.sh should print '$words' after $script $*, but exits with $status:" | cat - log >&2
    exit 1
}

gives 'compatible with' 's/^} dg_evaluator_options;/uint64_t more; &/; s/^} dg_kind_info;/void *more; &/
    s/^} dg_batch;/void *more; &/; s/DG_SCENE_PORTABLE = /DG_SCENE_NEW = 1 << 30, &/
    s/^DG_API const char \*dg_version.*/&\nDG_API void dg_new(int one);/'
gives 'dg_kind_info.more lies in the padding' 's/^} dg_kind_info;/uint32_t more; &/'
gives "'struct dg_event'" 's/^} dg_event;/uint64_t more; &/'
gives "'struct dg_clock'" 's/^} dg_clock;/uint64_t more; &/; s/uint64_t ticks;/double ticks;/'
gives "'struct dg_mesh_data'" 's/uint32_t vertex_count, face_count;/uint32_t face_count, vertex_count;/'
gives 'dg_scene_set_frame' 's/\(dg_scene_set_frame(.*\)double/\1float/'
gives 'dg_mesh_item' 's/dg_mesh_item(dg_mesh/dg_mesh_item(dg_material/'
gives '1 Removed' '/^DG_API .*dg_scene_trim/d'
gives 'DG_KEY_LINEAR was 1, and is 2' 's/^ *DG_KEY_BEZIER,/& DG_KEY_NEW,/'
gives 'DG_BUDGET_GRAPH was "graph"' 's/"graph"/"scene"/'
echo '__attribute__((visibility("default"))) int dg__slip;' >slip.c
gives 'exports dg__slip' '' slip.c
gives 'needs libjansson' '' -Wl,--no-as-needed -ljansson
gives 'compatible with' ''
test/release/abi.sh --update build >log
gives 'compatible with' 's/^} dg_clip_event;/uint64_t more; &/'
gives "'struct dg_clip_event'" 's/uint32_t laps;/float laps;/'
echo 'dg_clock ticks' >>test/release/first_layouts.txt
gives 'must take dg_clock up to ticks' ''
