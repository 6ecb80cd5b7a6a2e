"""Numbers as people write them, and the limits on how many a file may declare."""

import math
import re
from collections.abc import Iterable, Sequence

from isolab.files.source import Source, excerpt

MAX_ROWS = 100_000_000
MAX_DIMENSIONS = 100_000
MAX_NUMBERS = 10_000_000_000  # 40 GB in float32; fastText's largest models hold an eighth of it

_NUMBER = re.compile(r"[-+−]?((\d++[.,]?\d*+|[.,]\d++)(e[-+−]?\d++)?|nan|inf|infinity)", re.I)


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.strip()))


def is_integer(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+]?\d+", cell.strip()))


def to_float(number: str) -> float:
    return float(number.replace(",", ".").replace("−", "-"))


def check_size(source: Source, rows: int, dimensions: int, line: int | None = None) -> None:
    size = f"{rows:,} vectors of {dimensions:,} dimensions"
    if rows <= 0 or dimensions <= 0:
        raise source.error(f"it declares {size}, so it is empty or damaged. Save it again.", line)
    if rows > MAX_ROWS or dimensions > MAX_DIMENSIONS or rows * dimensions > MAX_NUMBERS:
        limits = f"{MAX_ROWS:,} vectors, {MAX_DIMENSIONS:,} dimensions, {MAX_NUMBERS:,} numbers"
        raise source.error(f"{size} is past the limits ({limits}). Check the header.", line)


def uses_decimal_comma(source: Source, cells: Iterable[str]) -> bool:
    """Only if no number has a point: in a file with both, commas may group thousands."""
    numbers = [cell.strip() for cell in cells if is_number(cell)]
    commas = [number for number in numbers if "," in number]
    if not commas or any("." in number for number in numbers):
        return False
    if all(re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", number) for number in commas):
        message = f"the comma in {commas[0]!r} was read as a decimal mark."
        source.warn(f"{message} If it groups thousands, save the numbers without it.")
    return True


def parse_vector(source: Source, cells: Sequence[str], comma: bool, line: int) -> list[float]:
    try:
        vector = list(map(float, cells))
        if not comma and math.isfinite(sum(vector)):
            return vector
    except ValueError:
        pass  # the slower way below also finds the cell to blame
    return [_parse_number(source, cell, comma, line) for cell in cells]


def _parse_number(source: Source, cell: str, comma: bool, line: int) -> float:
    if not is_number(cell) or ("." if comma else ",") in cell:
        found = f"{excerpt(cell)} is not a plain number" if cell.strip() else "a value is missing"
        example = "-1234,5" if comma else "-1234.5"
        raise source.error(f"{found}. Write it like {example}, or remove the row.", line)
    value = to_float(cell)
    if not math.isfinite(value):
        raise source.error(f"{excerpt(cell)} is not a finite number. Mend or remove the row.", line)
    return value
