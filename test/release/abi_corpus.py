"""The public part of what abidw reads from the libraries, as one corpus that does not depend on their insides."""
import subprocess
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

KEPT = ('name', 'size-in-bits', 'layout-offset-in-bits', 'is-struct', 'const', 'volatile', 'restrict', 'length',
        'dimensions')
# Growable without a `size`: the library alone makes them, or the caller states a stride.
ALSO_GROWABLE = {'dg_batch', 'dg_constraint_batch', 'dg_key', 'dg_list_info', 'dg_model', 'dg_property_info'}


class Corpus:
    """Types go by their spelling rather than a number, so that a baseline's diff shows only what changed."""

    def __init__(self, public_structs: set[str]) -> None:
        self.public_structs = public_structs
        self.types: dict[str, Element] = {}
        self.functions: dict[str, Element] = {}
        self.found: dict[str, Element] = {}
        self.root = Element('abi-corpus')

    def add(self, library: Path, names: set[str]) -> None:
        read = ElementTree.fromstring(subprocess.check_output(['abidw', '--no-show-locs', str(library)]))
        self.root.attrib = {key: read.attrib[key] for key in ('version', 'architecture')}
        self.found = {node.attrib['id']: node for node in read.iter() if 'id' in node.attrib}
        # lua.h says `struct lua_State`, and the definitions use Lua's typedef of it.
        self.found.update((node.attrib['id'], self.found[node.attrib['type-id']])
                          for node in read.iter('typedef-decl') if node.attrib['name'] == 'lua_State')
        for function in read.iter('function-decl'):
            name = function.attrib['name']
            if name in names and name not in self.functions:
                self.functions[name] = Element('function-decl', {'name': name, 'elf-symbol-id': name})
                self.functions[name].extend(self.copy(child) for child in function)

    def spell(self, node: Element) -> str:
        parts = [self.spell(self.found[part.attrib['type-id']]) for part in node.iter()
                 if 'type-id' in part.attrib and 'name' not in node.attrib]
        if node.tag == 'pointer-type-def':
            return parts[0] + '*'
        if node.tag == 'qualified-type-def':
            return ' '.join(parts + [word for word in ('const', 'volatile', 'restrict') if word in node.attrib])
        if node.tag == 'array-type-def':
            return parts[0] + ''.join(f'[{part.attrib["length"]}]' for part in node)
        if node.tag == 'function-type':
            return f'{parts[-1]}({",".join(parts[:-1])})'
        return ('struct ' if node.tag == 'class-decl' else '') + node.attrib['name']

    def copy(self, node: Element) -> Element:
        made = Element(node.tag, {key: node.attrib[key] for key in KEPT if key in node.attrib})
        if node.tag == 'parameter':
            made.attrib.pop('name', None)
        if 'type-id' in node.attrib:
            made.set('type-id', self.keep(self.found[node.attrib['type-id']]))
        made.extend(self.copy(child) for child in node)
        return made

    def keep(self, node: Element) -> str:
        key = self.spell(node)
        if key not in self.types or self.types[key].get('is-declaration-only') == 'yes':
            if node.tag == 'class-decl':
                self.types[key] = Element(node.tag, {'name': node.attrib['name'], 'is-struct': 'yes'})
                if node.attrib['name'] in self.public_structs and len(node) != 0:
                    self.types[key] = self.copy(node)
                else:
                    self.types[key].set('is-declaration-only', 'yes')
            else:
                self.types[key] = self.copy(node)
            self.types[key].set('id', key)
        return key

    def finish(self) -> Element:
        symbols = SubElement(self.root, 'elf-function-symbols')
        for name in sorted(self.functions):
            SubElement(symbols, 'elf-symbol', {'name': name, 'type': 'func-type', 'is-defined': 'yes'})
        unit = SubElement(self.root, 'abi-instr', {'address-size': '64', 'language': 'LANG_C11'})
        unit.extend(table[key] for table in (self.types, self.functions) for key in sorted(table))
        return self.root


def write(root: Element, path: Path) -> None:
    """A line for each symbol, type, field and function."""
    text = ElementTree.tostring(root, encoding='unicode').replace(' />', '/>').replace('\n', '')
    for tag in ('elf-', 'abi-instr', 'data-member', 'class-decl', 'function-', 'type', 'pointer-', 'qual', 'array-'):
        text = text.replace('<' + tag, '\n<' + tag)
    path.write_text(text + '\n')


def structs(root: Element) -> dict[str, Element]:
    return {node.attrib['name']: node for node in root.iter('class-decl') if len(node) != 0}


def fields(struct: Element) -> list[str]:
    return [node.attrib['name'] for node in struct.iter('var-decl')]


def drop_appended_fields(released: Element, current: Element) -> list[str]:
    """Cuts growable structs back to their released length, so that abidiff needs no rule that could hide a break."""
    faults = []
    now = structs(current)
    for name, old in structs(released).items():
        new = now.get(name)
        if new is None or len(new) <= len(old) or not (fields(old)[0] == 'size' or name in ALSO_GROWABLE):
            continue
        if fields(new)[:len(old)] != fields(old):
            continue
        if int(new[len(old)].attrib['layout-offset-in-bits']) < int(old.attrib['size-in-bits']):
            faults.append(f'{name}.{fields(new)[len(old)]} lies in the padding of the released struct')
        del new[len(old):]
        new.set('size-in-bits', old.attrib['size-in-bits'])
    return faults
