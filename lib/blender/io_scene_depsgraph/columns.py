"""Reads one property of all the items of a collection at once."""

from array import array
from typing import Any

from .schema import Rna


def column(items: Rna, key: str, code: str, width: int = 1) -> list[Any]:
    """`code` is the array module's: "f" for floats and "i" for ints."""
    values = array(code, [0]) * (len(items) * width)
    items.foreach_get(key, values)
    return values.tolist()


def switches(items: Rna, key: str) -> list[bool]:
    values = [False] * len(items)
    items.foreach_get(key, values)
    return [bool(value) for value in values]
