#!/bin/bash
# test/fuzz/run.sh SECONDS [TARGET...]: builds everything with clang, ASan and UBSan in build-fuzz/, and fuzzes each
# target for that long; with 0, it only runs the inputs that it has. It fails on any finding, whose input it leaves in
# build-fuzz/findings/. The corpus grows in $DG_FUZZ_CORPUS, by default build-fuzz/corpus/.
# To run one input: DG_FUZZ_TARGET=scene build-fuzz/test/fuzz/fuzzer FILE
set -euo pipefail
all=(scene script gltf glb recording path expression budget)
usage() {
    echo "usage: $0 SECONDS [TARGET...]; the targets are ${all[*]}" >&2
    exit 2
}
[[ ${1:-} =~ ^[0-9]+$ ]] || usage
seconds=$1
shift
[ $# -gt 0 ] || set -- "${all[@]}"
for target in "$@"; do
    [[ " ${all[*]} " == *" $target "* ]] || usage
done

root=$(cd "$(dirname "$0")/../.." && pwd)
build=$root/build-fuzz
corpus=$(realpath -m "${DG_FUZZ_CORPUS:-$build/corpus}")
[ -f "$root/configure" ] || (cd "$root" && autoreconf --install)
mkdir -p "$build/findings" "$build/seeds"
cd "$build"
flags='-O1 -gline-tables-only -fsanitize=fuzzer-no-link'
[ -f Makefile ] || ../configure --quiet --enable-werror --disable-shared --enable-sanitizer=address \
    CC=clang CXX=clang++ CFLAGS="$flags" CXXFLAGS="$flags"
make -s -j"$(nproc)" all test/fuzz/fuzzer

# clang 14's ASan cannot start where the kernel scatters mappings widely.
fuzzer=(test/fuzz/fuzzer)
if setarch -R true 2>/dev/null; then fuzzer=(setarch -R "${fuzzer[@]}"); fi
export DG_FUZZ_SAMPLES=$root/test/fuzz/samples UBSAN_OPTIONS=print_stacktrace=1
DG_FUZZ_SEEDS=seeds "${fuzzer[@]}"

length=-max_total_time=$seconds
[ "$seconds" -gt 0 ] || length=-runs=0
status=0
for target in "$@"; do
    mkdir -p "$corpus/$target"
    if DG_FUZZ_TARGET=$target "${fuzzer[@]}" "$length" -dict=seeds/dictionary -max_len=16384 -timeout=30 -print_funcs=0 \
        -malloc_limit_mb=256 -artifact_prefix="findings/$target-" "$corpus/$target" "seeds/$target" 2>"$target.log"; then
        echo "$target: $(grep DONE "$target.log")"
    else
        echo "$target: a finding; all of its report is in $build/$target.log" >&2
        grep -v '^#[0-9]' "$target.log" | tail -n 60 >&2
        status=1
    fi
done
exit $status
