"""The checks behind abi.sh: exports, needed libraries, constants, first sizes, and abidiff."""
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import abi_corpus

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
BASELINE, CONSTANTS, FIRST_LAYOUTS = HERE / 'baseline.abi', HERE / 'constants.txt', HERE / 'first_layouts.txt'
HEADERS = {path.name: re.sub(r'/\*.*?\*/', '', path.read_text(), flags=re.S)
           for path in sorted((ROOT / 'include/depsgraph').glob('*.h'))}
IO_HEADERS, LUA_HEADERS = {'io.h', 'import.h', 'save.h'}, {'lua.h'}
CORE = 'libdepsgraph.so'
LIBRARIES = {CORE: set(HEADERS) - IO_HEADERS - LUA_HEADERS, 'libdepsgraph-io.so': IO_HEADERS,
             'libdepsgraph-lua5.4.so': LUA_HEADERS, 'libdepsgraph-luajit.so': LUA_HEADERS}
# No call names these structs: the library makes them, and hands them out behind a pointer to void.
HANDED_OUT = {'dg_clip_event'}


def run(*command: object) -> str:
    return subprocess.check_output([str(word) for word in command], text=True, env={**os.environ, 'LC_ALL': 'C'})


def declared(library: str) -> set[str]:
    return {name for header in LIBRARIES[library]
            for name in re.findall(r'^DG_API\s[^(;]*?(\w+)\(', HEADERS[header], flags=re.M)}


def dynamic_entries(path: Path, tag: str) -> list[str]:
    return re.findall(rf'\({tag}\).*\[(.*)\]', run('readelf', '-d', path))


def check_linkage(folder: Path) -> list[str]:
    faults = []
    for library in LIBRARIES:
        exported = {line.split()[-1] for line in run('nm', '-D', '--defined-only', folder / library).splitlines()}
        faults += [f'{library} exports {name}, which its headers lack' for name in sorted(exported - declared(library))]
        faults += [f'{library} does not export {name}' for name in sorted(declared(library) - exported)]
    return faults + [f'{CORE} needs {name}' for name in dynamic_entries(folder / CORE, 'NEEDED')
                     if name.split('.')[0] not in ('libuv', 'libm', 'libc')]


def read_constants(folder: Path, scratch: Path) -> dict[str, str]:
    """Enumerators as the compiler numbers them, macros as they are spelled, and each library's soname."""
    text = '\n'.join(HEADERS.values())
    names = [name for body in re.findall(r'\benum\b[^{;]*\{(.*?)\}', text, flags=re.S)
             for name in re.findall(r'(?:^|,)\s*(\w+)', body)]
    lines = ['#include <stdio.h>', *(f'#include <depsgraph/{header}>' for header in HEADERS), 'int main(void) {',
             *(f'printf("{name} %lld\\n", (long long){name});' for name in names), '}']
    (scratch / 'constants.c').write_text('\n'.join(lines))
    run('cc', '-I', ROOT / 'include', scratch / 'constants.c', '-o', scratch / 'constants')
    values = parse_table(run(scratch / 'constants'))
    values.update(re.findall(r'^#define (DG_(?!API\b)\w+) +(.*\S)', text, flags=re.M))
    values.update((library, dynamic_entries(folder / library, 'SONAME')[0]) for library in LIBRARIES)
    return values


def parse_table(text: str) -> dict[str, str]:
    return dict(re.findall(r'^(\S+) (.*)', text, flags=re.M))


def write_table(table: dict[str, str], path: Path) -> None:
    path.write_text(''.join(f'{name} {table[name]}\n' for name in sorted(table)))


def add_handed_out(corpus: abi_corpus.Corpus, scratch: Path) -> None:
    """abidiff compares only the types that a function reaches, so each of these gets a function."""
    lines = [f'void takes_{name}(const {name} *one) {{}}' for name in sorted(HANDED_OUT)]
    (scratch / 'handed.c').write_text('\n'.join(['#include <depsgraph/depsgraph.h>', *lines]))
    run('cc', '-g', '-shared', '-fPIC', '-I', ROOT / 'include', scratch / 'handed.c', '-o', scratch / 'handed.so')
    corpus.add(scratch / 'handed.so', {f'takes_{name}' for name in HANDED_OUT})


def read_corpus(folder: Path, scratch: Path) -> tuple[Element, list[str]]:
    corpus = abi_corpus.Corpus(set(re.findall(r'\bstruct (\w+) \{', '\n'.join(HEADERS.values()))))
    for library in LIBRARIES:
        if not declared(library) <= set(corpus.functions):
            corpus.add(folder / library, declared(library))
    add_handed_out(corpus, scratch)
    root = corpus.finish()
    unseen = set().union(*map(declared, LIBRARIES)) - set(corpus.functions)
    unseen |= corpus.public_structs - set(abi_corpus.structs(root))
    return root, [f'the debug information does not describe {name}' for name in sorted(unseen)]


def first_layouts(current: Element) -> dict[str, str]:
    """The field with which each sized struct that callers make ended when it was first released."""
    every = {name: abi_corpus.fields(struct) for name, struct in abi_corpus.structs(current).items()}
    last = {name: fields[-1] for name, fields in every.items() if fields[0] == 'size' and name not in HANDED_OUT}
    return {**last, **parse_table(FIRST_LAYOUTS.read_text())}


def check_first_sizes(layouts: dict[str, str]) -> list[str]:
    uses = {use for path in (ROOT / 'lib').rglob('*.[ch]')
            for use in re.findall(r'DG__FIRST_SIZE\((dg_\w+),\s*(\w+)\)', path.read_text())}
    return [f'a size of 0 must take {name} up to {field}: see DG__FIRST_SIZE' for name, field in sorted(layouts.items())
            if {last for struct, last in uses if struct == name} != {field}]


def compare(current: Element, constants: dict[str, str], scratch: Path) -> list[str]:
    faults = [f'{name} was {value}, and is {constants.get(name, "gone")}'
              for name, value in parse_table(CONSTANTS.read_text()).items() if constants.get(name) != value]
    faults += abi_corpus.drop_appended_fields(ElementTree.parse(BASELINE).getroot(), current)
    abi_corpus.write(current, scratch / 'current.abi')
    # What abidiff calls harmless, such as a renamed field or another handle type, stops programs from compiling.
    result = subprocess.run(['abidiff', '--no-default-suppression', '--no-added-syms', '--harmless', '--no-show-locs',
                             str(BASELINE), str(scratch / 'current.abi')], stdout=subprocess.PIPE, text=True)
    return faults + ([f'abidiff exits with {result.returncode}:\n{result.stdout}'] if result.returncode != 0 else [])


def check(folder: Path, is_update: bool, scratch: Path) -> list[str]:
    missing = [f'{folder / library} is not built' for library in LIBRARIES if not (folder / library).exists()]
    if missing:
        return missing
    current, unseen = read_corpus(folder, scratch)
    constants, layouts = read_constants(folder, scratch), first_layouts(current)
    faults = check_linkage(folder) + unseen + check_first_sizes(layouts)
    if not is_update:
        return faults + compare(current, constants, scratch)
    if not faults:
        abi_corpus.write(current, BASELINE)
        write_table(constants, CONSTANTS)
        write_table(layouts, FIRST_LAYOUTS)
    return faults


def main() -> int:
    is_update = sys.argv[2:] == ['--update']
    with tempfile.TemporaryDirectory() as scratch:
        faults = check(Path(sys.argv[1]) / '.libs', is_update, Path(scratch))
    for fault in faults:
        print(f'abi: {fault}', file=sys.stderr)
    if not faults:
        print('abi: the baseline is rewritten' if is_update else 'abi: compatible with the baseline')
    return 1 if faults else 0


if __name__ == '__main__':
    sys.exit(main())
