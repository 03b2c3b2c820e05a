#!/bin/sh
# Installs from a git clone of HEAD, and runs installed.sh on that. make distcheck does the same for the tarball.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
log=$scratch/log

quietly() {
    "$@" >"$log" 2>&1 || { tail -n 60 "$log" >&2 && exit 1; }
}

git clone --quiet --shared "$root" "$scratch/clone" -c advice.detachedHead=false
cd "$scratch/clone"
quietly autoreconf --install
# Other builds test the optimised code.
quietly ./configure --prefix="$scratch/prefix" --disable-dependency-tracking --without-viewer CFLAGS=-O0
quietly make -j"$(getconf _NPROCESSORS_ONLN)"
quietly make install
make -s installcheck
