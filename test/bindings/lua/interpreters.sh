#!/bin/sh
# Runs each script under each interpreter that was found, with the module as built.
set -eu
result=77 # skipped
for pair in $LUA_INTERPRETERS; do
    program=${pair#*=}
    [ -n "$program" ] || continue
    for script in "$LUA_SCRIPTS"/*_test.lua; do
        echo "$program $script"
        LD_LIBRARY_PATH="$PWD/.libs" LUA_CPATH="$PWD/${pair%%=*}/.libs/?.so" LUA_PATH="$LUA_SCRIPTS/?.lua" \
            "$program" "$script"
    done
    result=0
done
exit $result
