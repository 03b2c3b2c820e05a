"""Numbers that read back with the same bits."""

from array import array
from typing import Iterable, TypeVar

Item = TypeVar("Item")

FLOAT_MAX = 3.4028234663852886e38


def bits(values: Iterable[float]) -> bytes:
    return array("f", values).tobytes()


def shortened(values: Iterable[float]) -> list[float]:
    """Finite values as single floats, each with few digits: 0.1 rather than 0.10000000149011612."""
    singles = array("f", values)
    brief = [float(f"{value:.7g}") for value in singles]
    return [short if again == value else value if abs(value) == FLOAT_MAX else float(f"{value:.9g}")
            for value, short, again in zip(singles, brief, array("f", brief))]


def grouped(values: list[Item], width: int) -> list[list[Item]]:
    return [values[start:start + width] for start in range(0, len(values), width)]
