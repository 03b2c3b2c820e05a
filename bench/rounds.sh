# What the scripts that time Blender and the library in turn share. They set `blender` and `rounds`, and source this.
# shellcheck shell=sh disable=SC2154
command -v "$blender" >/dev/null || { echo "${0##*/}: needs Blender" >&2 && exit 77; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

in_blender() {
    PYTHONDONTWRITEBYTECODE=1 "$blender" -b --factory-startup -Y --python-exit-code 1 "$@" >"$work/log" 2>&1 ||
        { cat "$work/log" >&2 && exit 1; }
}

# The median of a field over one peer's lines.
median() {
    sed -n "/\"peer\": \"$1\"/s/.*\"$2\": \([0-9.]*\).*/\1/p" "$work/lines" | sort -n | sed -n "$((rounds / 2 + 1))p"
}

# Notes the line that Blender printed last, and then that of the command.
end_round() {
    grep '^{"peer"' "$work/log" >"$work/round"
    "$@" >>"$work/round"
    tee -a "$work/lines" <"$work/round"
}

# Prints the ratio of the medians, and fails if the checksums differ.
compare_rounds() {
    awk -v theirs="$(median blender update_ns)" -v ours="$(median depsgraph median_ns)" \
        -v expected="$(median blender checksum)" -v found="$(median depsgraph checksum)" 'BEGIN {
        printf "Blender updates in %.2f ms; depsgraph edits and evaluates in %.2f ms: %.1fx\n",
            theirs / 1e6, ours / 1e6, theirs / ours
        if (found < expected * 0.9999 || found > expected * 1.0001) {
            print "the checksums differ: " expected " and " found
            exit 1
        }
    }'
}
