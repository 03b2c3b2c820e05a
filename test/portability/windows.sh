#!/bin/bash
# Builds the core as a DLL for 64-bit Windows, in build-windows/, and checks what it imports and exports. Nothing is run.
# Needs gcc-mingw-w64-x86-64, and this machine's own headers of libuv.
set -euo pipefail
export LC_ALL=C
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$root/build-windows
host=x86_64-w64-mingw32
dll=.libs/libdepsgraph-0.dll

fail() {
    echo "windows: $*" >&2
    exit 1
}

# Debian has no libuv for Windows. Its headers serve every system, and they name all that an import library holds.
make_sysroot() {
    local uv
    uv=$(pkg-config --variable=includedir libuv)
    mkdir -p sysroot/include sysroot/lib
    ln -sfn -t sysroot/include "$uv/uv.h" "$uv/uv"
    {
        echo EXPORTS
        "$host-gcc" -E -P -Isysroot/include -DUSING_UV_SHARED sysroot/include/uv.h | tr '\n;' ' \n' |
            sed -n 's/.*dllimport[^;]*[ *]\(uv_[a-z0-9_]*\)(.*/\1/p'
    } >uv.def
    "$host-dlltool" --input-def uv.def --dllname libuv-1.dll --output-lib sysroot/lib/libuv.dll.a
}

# Only the depsgraph program uses jansson, and that is not built. A blank stops configure from looking for a package.
build_dll() {
    [ -f "$root/configure" ] || autoreconf --install "$root"
    [ -f Makefile ] || "$root/configure" --quiet --enable-werror --disable-static --without-lua --without-viewer \
        --build="$("$root/build-aux/config.guess")" --host=$host CXX=no CFLAGS=-O0 PKG_CONFIG=/bin/false \
        UV_CFLAGS="-isystem $build/sysroot/include" UV_LIBS="-L$build/sysroot/lib -luv" \
        JANSSON_CFLAGS=' ' JANSSON_LIBS=' '
    make -s -j"$(nproc)" libdepsgraph.la
    [ -f $dll ] || fail "libtool made no DLL"
}

# A DLL links only if nothing is left undefined, so it remains to see whom it asks.
check_imports() {
    local others
    others=$("$host-objdump" -p $dll | sed -n 's/.*DLL Name: //p' |
        grep -vixE '(libuv-1|libgcc_s_seh-1|msvcrt|kernel32)\.dll') &&
        fail "the DLL also needs $others"
    others=$("$host-objdump" -p $dll | grep -owE '_?(fopen|open|stat(64)?|rename|remove|unlink)$') &&
        fail "paths are UTF-8, so they must go to libuv, not to $others"
    return 0
}

check_exports() {
    "$host-objdump" -p $dll | sed -n '/Ordinal\/Name Pointer/,/^$/s/.*\[ *[0-9]*\] //p' | sort >exported.txt
    "$host-nm" --defined-only --extern-only $dll | sed -n 's/.* T \(dg_[a-z]\)/\1/p' | sort >public.txt
    [ -s public.txt ] || fail "the DLL has no public function"
    diff public.txt exported.txt || fail "the exports are not the public functions"
}

# The stack is aligned to 16 bytes there, and an aligned move of 32 would crash every other time.
check_avx() {
    "$host-objdump" -d $dll | grep '%ymm' >avx.txt || fail "the DLL has no AVX2 kernels"
    if grep -m 3 -E 'vmov(aps|apd|dqa) .*\(' avx.txt; then fail "AVX2 kernels assume an aligned stack"; fi
}

mkdir -p "$build"
cd "$build"
[ -f sysroot/lib/libuv.dll.a ] || make_sysroot
build_dll
check_imports
check_exports
check_avx
"$host-gcc" -std=c11 -Wall -Wextra -Werror -I"$root/include" "$root/doc/examples/first.c" -L.libs -ldepsgraph -o first.exe
echo "windows: built, not run: a DLL with $(wc -l <exported.txt) exports, and a program that links to it"
