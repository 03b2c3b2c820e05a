#!/bin/sh
# Checks a default build (./bootstrap build, with Lua found) against the released ABI: see doc/compatibility.md.
set -eu
if [ $# -eq 2 ] && [ "$1" = --update ]; then
    set -- "$2" --update
fi
if [ $# -ne 1 ] && [ "$#${2:-}" != 2--update ]; then
    echo "Usage: $0 [--update] BUILD_FOLDER" >&2
    exit 2
fi
exec python3 -B "$(dirname "$0")/abi.py" "$@"
