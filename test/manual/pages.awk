# For check.sh: prints the pages' broken links, unknown names and stale excerpts, and puts their other blocks in `work`.

BEGIN {
    while ((getline name < (work "/names")) > 0)
        names[name] = 1
}

function fault(text) {
    print FILENAME ":" FNR ": " text
}

function beside(path,    folder) {
    folder = FILENAME
    sub(/[^\/]*$/, "", folder)
    return folder path
}

function squeezed(text) {
    gsub(/[ \t\n]+/, " ", text)
    return text
}

# As forges make one of a heading.
function anchor_of(heading) {
    sub(/^#+ /, "", heading)
    gsub(/[^A-Za-z0-9 _-]/, "", heading)
    gsub(/ /, "-", heading)
    return tolower(heading)
}

function has_anchor(page, anchor,    line, is_code, found) {
    while ((getline line < page) > 0) {
        if (line ~ /^```/)
            is_code = !is_code
        else if (!is_code && line ~ /^#+ / && anchor_of(line) == anchor)
            found = 1
    }
    close(page)
    return found
}

function check_link(target,    parts, path) {
    if (target ~ /^[a-z]+:/)
        return
    split(target, parts, "#")
    path = parts[1] == "" ? FILENAME : beside(parts[1])
    gsub(/'/, "'\\''", path)
    if (system("test -e '" path "'") != 0)
        fault("the link " target " leads to no file")
    else if (parts[2] != "" && !has_anchor(parts[1] == "" ? FILENAME : beside(parts[1]), parts[2]))
        fault("the link " target " leads to no heading")
}

function check_links(line,    target) {
    gsub(/`[^`]*`/, "", line)
    while (match(line, /\]\([^)]*\)/)) {
        target = substr(line, RSTART + 2, RLENGTH - 3)
        line = substr(line, RSTART + RLENGTH)
        check_link(target)
    }
}

# One that ends with an underscore stands for a family.
function exists(name,    known) {
    if (name in names)
        return 1
    if (name ~ /_$/)
        for (known in names)
            if (index(known, name) == 1)
                return 1
    return 0
}

function check_names(line,    words, count, i) {
    count = split(line, words, /[^A-Za-z0-9_]+/)
    for (i = 1; i <= count; i++)
        if (words[i] ~ /^(dg|DG)_/ && !exists(words[i]))
            fault("there is no " words[i])
}

function check_excerpt(path,    line, whole) {
    while ((getline line < path) > 0)
        whole = whole " " line
    close(path)
    if (index(squeezed(" " whole " "), squeezed(" " block)) == 0)
        fault("the block that ends here is no excerpt of " argument)
}

function end_block(    file) {
    file = ++blocks "." language
    if (language == "c" && argument != "") {
        check_excerpt(beside(argument))
    } else if (language == "c") {
        printf "void block_%d(void) {\n#line %d \"%s\"\n%s}\n", blocks, start + 1, FILENAME, block >> (work "/blocks.c")
    } else if (language == "lua") {
        printf "%s", block > (work "/" file)
    } else if (language == "json" && (argument == "scene" || argument == "script")) {
        printf "%s", block > (work "/" file)
        if (argument == "scene")
            scene = file
        page = FILENAME
        sub(/.*\//, "", page)
        print page ":" start, scene, (argument == "script" ? file : "") > (work "/plays")
    }
}

{ check_names($0) }

/^ *```/ {
    if (is_in_block) {
        end_block()
    } else {
        language = substr($1, 4)
        argument = $2
        start = FNR
        block = ""
    }
    is_in_block = !is_in_block
    next
}

is_in_block { block = block $0 "\n" }
!is_in_block { check_links($0) }

END {
    if (is_in_block)
        fault("a block is never closed")
}
