#!/bin/sh
# round_trip.sh PROGRAM SHARED: every conformance scene and every glTF model gives the same dumps once saved and loaded.
set -eu
[ $# = 2 ] || { echo "usage: $0 PROGRAM SHARED" >&2 && exit 2; }
exec python3 "$(dirname "$0")/round_trip.py" "$@"
