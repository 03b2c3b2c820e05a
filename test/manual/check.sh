#!/bin/sh
# Checks that the manual's code compiles, and that its links and names lead somewhere: check.sh [PAGE...]
# A block that opens with "```c FILE" must be an excerpt of that file. Any other C block is compiled as the body of a
# function, after context.h. Lua blocks must parse, and JSON blocks marked "scene" and "script" must play.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export LC_ALL=C

# Each check prints what is wrong, and nothing else.
check_c() {
    # shellcheck disable=SC2086 # CC may hold several words
    ${CC:-cc} -std=c11 -pedantic-errors -Werror=format -fsyntax-only -I"$root/include" -include "$here/context.h" \
        "$work/blocks.c" >"$work/cc" 2>&1 || { cat "$work/cc" && echo "a C block does not compile"; }
}

check_lua() {
    lua=$(command -v lua5.4 || command -v luajit) || { echo "no Lua was found, so its blocks are not checked" >&2 && return; }
    for block in "$work"/*.lua; do
        [ ! -f "$block" ] || echo 'assert(loadfile(os.getenv("BLOCK")))' | BLOCK=$block "$lua" - 2>&1 ||
            echo "a Lua block does not parse"
    done
}

# A script plays on the scene before it.
check_json() {
    [ -f "$work/plays" ] || return 0
    while read -r place scene script; do
        { "${DEPSGRAPH:?names the program}" run "$work/$scene" ${script:+--script "$work/$script"} >/dev/null; } 2>&1 ||
            echo "$place: this block does not play"
    done <"$work/plays"
}

sources() {
    (cd "$root" && find "$@" -type f \( -name '*.[ch]' -o -name '*.cpp' -o -name '*.sh' -o -name '*.py' -o -name '*.1' \) \
        ! -path 'test/manual/*' -exec cat {} +)
}

check_pointers_to_pages() {
    sources include lib bench doc test | grep -Eo 'doc/[a-z/-]+\.md' | sort -u | while read -r page; do
        [ -f "$root/$page" ] || echo "a comment or the man page names $page, which is not there"
    done
}

check_headers() {
    for header in "$root"/include/depsgraph/*.h; do
        grep -qF "\`${header##*/}\`" "$root/doc/reference.md" || echo "doc/reference.md lacks ${header##*/}"
    done
    awk '/^DG_API/ && before !~ /\*\/$/ { print FILENAME ":" FNR ": this call has no comment" } { before = $0 }' \
        "$root"/include/depsgraph/*.h
}

{
    if [ $# -eq 0 ]; then
        set -- "$root"/README.md "$root"/doc/*.md "$root"/doc/types/*.md
        check_pointers_to_pages
        check_headers
    fi
    # Public functions and types are looked for in the headers; all other names anywhere.
    {
        sources include | grep -Eo 'dg_[a-z0-9_]+'
        sources include lib test | grep -Eo '(dg__|DG_)[A-Za-z0-9_]+'
    } | sort -u >"$work/names"
    echo 'void no_blocks(void);' >"$work/blocks.c"
    awk -v work="$work" -f "$here/pages.awk" "$@"
    check_c
    check_lua
    check_json
} >"$work/faults"
cat "$work/faults"
[ ! -s "$work/faults" ]
