#!/bin/sh
# Shows that check.sh passes a sound page, and names each sort of fault.
# shellcheck disable=SC2016 # the backquotes are Markdown's
set -eu
check=$(cd "$(dirname "$0")" && pwd)/check.sh
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

echo 'int answer = 42;' >"$work/example.c"
cat >"$work/sound.md" <<'END'
# A heading
[Here](sound.md#a-heading) is `dg_scene_tick`, with `DG_EBUSY`.
```c
dg_scene_evaluate(scene);
```
```c example.c
int answer = 42;
```
```lua
local answer = 42
```
```json scene
{"depsgraph": 1, "objects": [{"name": "Car"}]}
```
```json script
[[{"remove": "objects['Car']"}]]
```
END
"$check" "$work/sound.md"

# expect SED_COMMAND MESSAGE
expect() {
    sed "$1" "$work/sound.md" >"$work/page.md"
    if "$check" "$work/page.md" >"$work/said" || ! grep -qF "$2" "$work/said"; then
        echo "after $1, check.sh did not fail with \"$2\":" && cat "$work/said" && exit 1
    fi
}

expect 's/sound.md#/gone.md#/' 'page.md:2: the link gone.md#a-heading leads to no file'
expect 's/#a-heading/#gone/' 'leads to no heading'
expect 's/dg_scene_tick/dg_scene_tic/' 'there is no dg_scene_tic'
expect 's/DG_EBUSY/DG_EIDLE/' 'there is no DG_EIDLE'
expect 's/(scene)/(reader)/' 'page.md:4:'
expect 's/int answer = 42/int answer = 4/' 'is no excerpt of example.c'
expect 's/"name"/"nmae"/' 'page.md:12: this block does not play'
expect "s/\\['Car'\\]/['Bus']/" 'page.md:15: this block does not play'
if command -v lua5.4 >/dev/null || command -v luajit >/dev/null; then
    expect 's/local answer =/local answer ==/' 'a Lua block does not parse'
fi
