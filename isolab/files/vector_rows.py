"""The lines of a table of vectors, split into cells."""

import csv
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from isolab.files.numerals import is_number
from isolab.files.rows import Row
from isolab.files.word_vectors import Line, fields


def find_delimiter(sample: list[Line]) -> str:
    """The one that gives most numbers. The comma loses ties, since it can be a decimal mark."""

    def numbers(delimiter: str) -> int:
        return sum(is_number(cell) for _, line in sample for cell in _cells(line, delimiter))

    used = [d for d in "\t; ,|" if any(d in line.strip() for _, line in sample)]
    return max(used, key=numbers, default=",")


def split_rows(lines: Iterable[Line], delimiter: str) -> Iterator[Row]:
    """Line by line, so that a bare quote, which is a common key, swallows nothing."""
    lines = iter(lines)
    for number, line in lines:
        if '"' in line and line.count('"') % 2 and _opens_quoted_key(line, delimiter):
            for _, following in islice(lines, 10):
                line += following
                if '"' in following:
                    break
        cells = _cells(line, delimiter)
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            yield Row(number, cells)


def _opens_quoted_key(line: str, delimiter: str) -> bool:
    last = line.rstrip().rstrip(delimiter).rpartition(delimiter)[2]
    return last.startswith('"') or (line.startswith('"') and not is_number(last))


def _cells(line: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        return fields(line.removeprefix("# "))  # np.savetxt puts this before a header
    if '"' in line:
        with suppress(csv.Error):
            return next(csv.reader([line], delimiter=delimiter, strict=True))
    return line.rstrip("\r\n").split(delimiter)
