#!/bin/sh
# Gives the preprocessed headers to LuaJIT's FFI, and drives a scene through the shared libraries.
set -eu
here=$(dirname "$0")
[ -n "${FFI_LUAJIT:-}" ] || exit 77

# The FFI has the standard types built in, and does not need the C library's declarations.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
touch "$scratch/stdbool.h" "$scratch/stddef.h" "$scratch/stdint.h"
# shellcheck disable=SC2086 # the preprocessor's command has arguments
printf '#include <depsgraph/%s.h>\n' depsgraph io import save |
    ${FFI_CPP:-cc -E} -P -I"$scratch" -I"$here/../../include" - >"$scratch/declarations"
LD_LIBRARY_PATH="$PWD/.libs" "$FFI_LUAJIT" "$here/ffi.lua" "$scratch/declarations" "$PWD/.libs"
