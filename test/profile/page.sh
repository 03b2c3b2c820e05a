#!/bin/bash
# page.sh PROGRAM [FOLDER]: opens a profile's page in headless Chromium and draws its graph with Graphviz, for a scene
# whose names are full of markup. Leaves the pictures in FOLDER.
set -euo pipefail
program=$(realpath "$1")
examples=$(realpath "$(dirname "$0")/../../doc/examples")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
pictures=$(realpath "${2:-$scratch}")
cd "$scratch"

python3 - "$examples" <<'END'
import json, sys
names = {'Awning': '</script><img src=x onerror=document.title=1>', 'Weather': '<!--<b>&amp; "wind"',
         'Tidy': '<svg onload=document.title=2>${x}\u00e9'}
for file in 'street.json', 'gusts.json':
    text = open(f'{sys.argv[1]}/{file}').read()
    for plain, markup in names.items():
        text = text.replace(plain, json.dumps(markup)[1:-1])
    open(file, 'w').write(text)
END
"$program" profile street.json --script gusts.json --html page.html >/dev/null
"$program" graph street.json --script gusts.json --until 9 >graph.dot
dot -Tsvg graph.dot >graph.svg
dot -Tpng graph.dot >"$pictures/graph.png"

# A copy of the page clicks on two frames, and then reports what the browser holds.
cat page.html - >clicked.html <<'END'
<script>
const shown = number => {
  document.querySelector(`button[title^="Frame ${number}:"]`).click();
  return document.getElementById('frame').textContent;
};
const calm = shown(5), gust = shown(9);
const checks = {
  bars: document.querySelectorAll('#chart button').length == 23,
  calm: calm.includes('Frame 5:') && calm.includes('frame was set') && !calm.includes('SMOOTH'),
  edit: gust.includes('Frame 9:') && gust.includes(`objects['<!--<b>&amp; "wind"']['wind'] was set`),
  node: gust.includes("onerror=document.title=1>'].modifiers['<svg onload=document.title=2>${x}\u00e9'] (SMOOTH)"),
  chain: document.querySelectorAll('.box').length >= 8,
  inert: !document.querySelector('img, svg, b') && document.title == 'Depsgraph profile'};
document.body.dataset.failed = Object.keys(checks).filter(key => !checks[key]).join() || 'none';
</script>
END
browse() {
    # Chromium's sandbox does not start for root, as whom containers run.
    local as_root=()
    [ "$(id -u)" != 0 ] || as_root=(--no-sandbox)
    timeout 120 chromium --headless "${as_root[@]}" --disable-gpu --disable-background-networking --no-first-run \
        --disable-component-update --host-resolver-rules='MAP * ~NOTFOUND' --no-proxy-server \
        --user-data-dir="$scratch/browser" "$@" 2>browser.log || { cat browser.log >&2 && return 1; }
}
browse --window-size=1250,1350 --screenshot="$pictures/page.png" --dump-dom "file://$scratch/clicked.html" >dom.html
grep -q '<body data-failed="none"' dom.html || { echo "the page failed: $(grep -o '<body[^>]*>' dom.html)" >&2 && exit 1; }

python3 - <<'END'
import xml.etree.ElementTree as tree
labels = [text.text for text in tree.parse('graph.svg').iter('{http://www.w3.org/2000/svg}text')]
assert '''objects['<!--<b>&amp; "wind"']''' in labels, labels
END
echo "the page and the graph show names as text"
