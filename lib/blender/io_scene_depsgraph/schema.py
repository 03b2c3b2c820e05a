"""What the library takes. `make blender-schema` writes schema.json from the library's own tables."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Json = Any
Rna = Any  # any struct of Blender's


@dataclass
class Property:
    type: str
    array: bool = False
    alias: bool = False
    fixed: bool = False
    required: bool = False
    switch: bool = False
    default: list[Json] = field(default_factory=list)
    range: list[float] = field(default_factory=list)
    options: list[str] = field(default_factory=list)
    fields: dict[str, "Property"] = field(default_factory=dict)

    @property
    def can_be_driven(self) -> bool:
        return (self.type == "FLOAT" or self.switch) and not self.array and not self.fixed


@dataclass
class Kind:
    """A sort of item, of one type."""

    properties: dict[str, Property]
    lists: dict[str, str] = field(default_factory=dict)  # the noun of each one's items
    # For a node: where it can be, and the types that each socket can have.
    trees: dict[str, bool] = field(default_factory=dict)
    inputs: dict[str, dict[str, bool]] = field(default_factory=dict)
    outputs: dict[str, dict[str, bool]] = field(default_factory=dict)


def read_properties(rows: Json) -> dict[str, Property]:
    for row in rows.values():
        row["fields"] = read_properties(row.get("fields", {}))
    return {name: Property(**row) for name, row in rows.items()}


def read_kind(kind: Json) -> Kind:
    return Kind(read_properties(kind.pop("properties")), **kind)


def read_kinds() -> dict[str, dict[str, Kind]]:
    nouns = json.loads(Path(__file__).with_name("schema.json").read_text(encoding="utf-8"))
    return {noun: {name: read_kind(kind) for name, kind in types.items()} for noun, types in nouns.items()}


# By noun, and then by type.
KINDS = read_kinds()


def plain_kind(noun: str) -> Kind:
    return KINDS[noun][""]
