#!/usr/bin/env python3
"""Checks the includes of lib/ against the table of layers in doc/architecture.md. Usage: layers.py [ROOT]"""
import re
import sys
from pathlib import Path
from typing import Iterator

# A folder may include those in earlier rows. Folders of one row do not include each other.
ROWS = [
    ['base'], ['graph', 'geometry'], ['eval'], ['scene'], ['pose'],
    ['types/animation'], ['types/constraints'], ['types/armature'], ['types/character'], ['types/instances'],
    ['types/modifiers'], ['types/shading'], ['types/nodes'], ['snapshot'], ['evaluator'], ['runtime'],
    ['editor', 'profile', 'recording'], ['builtin.c'],
]
RANKS = {layer: rank for rank, row in enumerate(ROWS) for layer in row}
# These are linked apart from the core, and see only its public calls. Of base/, they share a few small helpers.
OUTSIDE = ('io', 'bindings')
# These show that the public headers are enough to write a type.
PUBLIC_ONLY = ('types/constraints/copy_location.c', 'types/modifiers/smooth.c', 'types/nodes/shader/clamp_node.c')


def layer_of(name: str) -> str:
    return '/'.join(name.split('/')[:2 if name.startswith('types/') else 1])


def may_include(layer: str, other: str) -> bool:
    if other == layer:
        return True
    if layer in OUTSIDE:
        return other == 'base'
    return other in RANKS and RANKS[other] < RANKS[layer]


def faults(lib: Path) -> Iterator[str]:
    yield from (f'lib/{name}: is missing' for name in PUBLIC_ONLY if not (lib / name).exists())
    for path in sorted([*lib.rglob('*.[ch]'), *lib.rglob('*.cpp')]):
        name = path.relative_to(lib).as_posix()
        layer = layer_of(name)
        if layer not in RANKS and layer not in OUTSIDE:
            yield f'lib/{name}: {layer} is in no layer'
            continue
        for number, line in enumerate(path.read_text(encoding='utf-8').splitlines(), 1):
            found = re.match(r'\s*#\s*include\s*["<](.*)[">]', line)
            if found is None or not ((lib / found[1]).is_file() or (path.parent / found[1]).is_file()):
                continue
            target = lib / found[1] if (lib / found[1]).is_file() else path.parent / found[1]
            other = layer_of(target.resolve().relative_to(lib).as_posix())
            if name in PUBLIC_ONLY:
                yield f'lib/{name}:{number}: must include public headers only'
            elif not may_include(layer, other):
                yield f'lib/{name}:{number}: {layer} must not include {other}'


def main() -> int:
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[2]
    found = list(faults((root / 'lib').resolve()))
    for fault in found:
        print(fault, file=sys.stderr)
    return 1 if found else 0


if __name__ == '__main__':
    sys.exit(main())
