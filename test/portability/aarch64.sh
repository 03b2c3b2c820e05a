#!/bin/bash
# aarch64.sh PROGRAM FOLDER: cross-builds in build-aarch64/, and under qemu-user runs the unit tests and replays what
# PROGRAM, this machine's build, records of the conformance cases in FOLDER.
# Needs Debian, with gcc-aarch64-linux-gnu, libc6-dev-arm64-cross and qemu-user.
set -euo pipefail
[ $# = 2 ] || { echo "usage: $0 PROGRAM FOLDER" >&2 && exit 2; }
native=$(realpath -e "$1")
cases=$(realpath -e "$2")
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$root/build-aarch64
host=aarch64-linux-gnu
sysroot=$build/sysroot
jobs=$(nproc)
stride=${DG_TEST_STRIDE:-5} # replays one case in so many
export PKG_CONFIG_SYSROOT_DIR=$sysroot
export QEMU_LD_PREFIX=/usr/$host QEMU_SET_ENV=LD_LIBRARY_PATH=$sysroot/usr/lib/$host
export QEMU_CPU=cortex-a72 # the default has pointer authentication, which is slow to emulate

# With lists of its own, so that the machine needs no second architecture.
fetch_sysroot() (
    state=$(mktemp -d)
    trap 'rm -rf "$state"' EXIT
    apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Acquire::Languages=none
        -o Dir::State::Lists="$state/lists" -o Dir::State::status="$state/status" -o Dir::Cache="$state/cache")
    cd "$state"
    mkdir -p lists/partial cache
    touch status
    [ "$(id -u)" != 0 ] || chown _apt . # who downloads for root
    "${apt[@]}" update
    "${apt[@]}" download libuv1 libuv1-dev libjansson4 libjansson-dev
    for package in *.deb; do dpkg -x "$package" unpacked; done
    mv unpacked "$sysroot"
)

# The core gets -O2, below which GCC would never fuse a multiply and an add. The rest builds sooner without.
cross_build() {
    [ -f "$root/configure" ] || autoreconf --install "$root"
    [ -f Makefile ] || "$root/configure" --quiet --enable-werror --disable-shared --without-lua --without-viewer \
        --without-meshoptimizer --without-draco \
        --build="$("$root/build-aux/config.guess")" --host=$host CFLAGS=-O2 CPPFLAGS="-isystem $sysroot/usr/include" \
        PKG_CONFIG="$(command -v pkg-config)" PKG_CONFIG_PATH= PKG_CONFIG_LIBDIR="$sysroot/usr/lib/$host/pkgconfig"
    make -s -j"$jobs" libdepsgraph.la
    make -s -j"$jobs" CFLAGS=-O0 depsgraph test/unit.test
}

# replay_across NAME [NATIVE_PRELOAD ARM_PRELOAD]: through a program that records here and replays there.
replay_across() {
    cat >"$1" <<END
#!/bin/bash
[ "\$1" != run ] || LD_PRELOAD=${2:-} exec ${native@Q} "\$@"
exec qemu-aarch64 -E LD_PRELOAD=${3:-} ./depsgraph "\$@"
END
    chmod +x "$1"
    "$root/test/recording/replay_cases.sh" "./$1" sample
}

compare_hashes() {
    local flags=(-std=c11 -Wall -Wextra -Werror -fno-builtin -shared -fPIC "$root/test/portability/same_math.c" -lm)
    cc "${flags[@]}" -o native-math.so
    "$host-gcc" "${flags[@]}" -o arm-math.so
    rm -rf sample
    mkdir sample
    (cd "$cases" && find . -name '*.json' | LC_ALL=C sort | sed -n "1~${stride}p" |
        xargs -d '\n' cp --parents --no-preserve=mode -t "$build/sample")
    replay_across own-libm >own-libm.txt 2>own-libm.log &
    local status=0
    echo -n "aarch64, with the same libm: "
    replay_across same-libm ./native-math.so ./arm-math.so || status=$?
    wait
    echo "aarch64, each with its own libm: $(cat own-libm.txt)"
    # That is no fault, but any other complaint is.
    if grep -v 'the results differ' own-libm.log; then status=1; fi
    return $status
}

mkdir -p "$build"
cd "$build"
[ -d "$sysroot" ] || fetch_sysroot
cross_build
DG_TEST_JOBS=$jobs qemu-aarch64 test/unit.test
compare_hashes
