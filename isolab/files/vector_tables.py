"""Vectors from a table: title rows, the header, and which columns are keys or coordinates."""

import re
from array import array
from collections.abc import Iterable
from itertools import islice, takewhile
from statistics import mode

import numpy as np

from isolab.files.columns import mean_words
from isolab.files.numerals import (
    check_size,
    is_integer,
    is_number,
    parse_vector,
    to_float,
    uses_decimal_comma,
)
from isolab.files.rows import Row, warn_of_titles
from isolab.files.source import Source, excerpt

_INDEX_NAME = re.compile(r"|unnamed: \d+|index|idx|#", re.I)
_KEY_NAME = re.compile(r"(word|token|key|term|name|vocab)s?|(\w+[_ ])?id", re.I)
_CLASS_NAME = re.compile(r"label|class|target|cluster", re.I)


def read_vector_table(
    source: Source, sample: list[Row], rows: Iterable[Row], limit: int | None
) -> tuple[list[str] | None, np.ndarray]:
    width = mode(len(row.cells) for row in sample if any(map(is_number, row.cells)))
    start, names = _find_header(source, sample, width)
    body = [row.cells for row in sample[start:] if len(row.cells) == width]
    if not body:
        raise source.error("there are no vectors below the header. Check the file.")
    key, kept = _find_columns(source, names, [list(cells) for cells in zip(*body, strict=True)])
    check_size(source, 1, len(kept))
    comma = uses_decimal_comma(source, (cells[index] for cells in body for index in kept))
    keys, values = [], array("d")
    for line, cells in islice(islice(rows, start, None), limit):
        if key == 0 and cells[:2] == ["", ""] and len(cells) == width + 1:
            cells = [",", *cells[2:]]  # the key is a comma that nobody quoted
        if len(cells) != max(width, len(names)):
            expected = f"the table has {max(width, len(names))} columns"
            raise source.error(f"{len(cells)} cell(s), but {expected}. Mend or remove it.", line)
        values.fromlist(parse_vector(source, [cells[index] for index in kept], comma, line))
        if key is not None:
            keys.append(cells[key])
    return keys or None, np.frombuffer(values, np.float64).reshape(-1, len(kept))


def _find_header(source: Source, sample: list[Row], width: int) -> tuple[int, list[str]]:
    """How many rows come before the vectors, and the column names if there are any."""
    top = [row.cells for row in sample]
    start = next(i for i, row in enumerate(top) if len(row) == width and any(map(is_number, row)))
    below = [cell for cells in top[start + 1 :] for cell in cells if is_number(cell)]
    header = next((i for i in reversed(range(start)) if _is_named_header(top[i], top[start])), None)
    if _is_numbered_header(source, sample[start], below):
        header = start
    if header is None:
        # A row as wide as the table, or with values in it, is no title but a damaged vector.
        titles = list(takewhile(lambda row: _is_title(row.cells, width), sample))
    else:
        titles = sample[:header]
    if titles:
        warn_of_titles(source, titles, sample[len(titles)])
    if header is None:
        return len(titles), []
    return header + 1, [""] * (width - len(top[header])) + [name.strip() for name in top[header]]


def _is_title(cells: list[str], width: int) -> bool:
    return len(cells) != width and not any(map(is_number, cells[1:] or cells))


def _is_named_header(cells: list[str], first_vector: list[str]) -> bool:
    names = [cell for cell in cells if cell]
    # R gives the column of row names no header cell.
    row_names = len(cells) > 1 and (is_integer(first_vector[0]) or not is_number(first_vector[0]))
    fits = len(cells) + row_names >= len(first_vector)
    return fits and len(set(names)) == len(names) and not any(map(is_number, cells))


def _is_numbered_header(source: Source, row: Row, below: list[str]) -> bool:
    """Whether this is the 0,1,2,... that pandas writes. It could also be a vector."""
    numbers = [cell.strip() for cell in row.cells if is_number(cell)]
    names = [cell.strip() for cell in row.cells if not is_number(cell)]
    if any(_INDEX_NAME.fullmatch(name) or _KEY_NAME.fullmatch(name) for name in names):
        values = list(map(to_float, numbers))
        return values in (list(range(len(values))), list(range(1, len(values) + 1)))
    from_zero = numbers == [str(index) for index in range(len(numbers))]
    decimals_below = not all(map(is_integer, below))
    if not from_zero or (names and (len(numbers) < 3 or not decimals_below)):
        return False
    if names or len(numbers) < 3 or not decimals_below:
        outcome = "skipped" if decimals_below else "kept as a vector"
        message = f"this may be a header of column numbers or a vector, and was {outcome}."
        source.warn(f"{message} A header of names settles it.", row.line)
    return decimals_below


def _find_columns(
    source: Source, names: list[str], columns: list[list[str]]
) -> tuple[int | None, list[int]]:
    """The column of keys, if there is one, and the columns of coordinates."""

    def headed(pattern: re.Pattern[str]) -> list[int]:
        return [i for i in used if names and pattern.fullmatch(names[i])]

    margin = next(i for i, cells in enumerate(columns) if any(cells) or (names and names[i]))
    used = range(margin, len(columns))
    words = [i for i in used if _holds_words(columns[i], first=i == margin)]
    indexes = [i for i in headed(_INDEX_NAME) if names[i] or i == used[0]]
    labels = list(dict.fromkeys(words + headed(_KEY_NAME) + indexes + headed(_CLASS_NAME)))
    kept = [i for i in used if i not in labels]
    if len(kept) > 1 and kept[0] == used[0] and _is_id(source, [columns[i] for i in kept]):
        labels.append(kept.pop(0))
    if not kept:
        raise source.error("no column holds only numbers. Does the file hold text, not vectors?")
    # Repeated classes or empty cells, as keys, would make most rows duplicates.
    unfit = [i for i in headed(_CLASS_NAME) if len(set(columns[i])) < len(columns[i])]
    unfit += [i for i in labels if not "".join(columns[i]).strip()]
    key = next((i for i in headed(_KEY_NAME) if i in words and i not in unfit), None)
    key = next((i for i in labels if i not in unfit), None) if key is None else key
    if left_out := [i for i in labels if i != key and (i not in indexes or i in words)]:
        listed = ", ".join(excerpt(names[i] if names else columns[i][0]) for i in left_out[:10])
        source.warn(f"left out columns that are neither the keys nor coordinates: {listed}.")
    if names and len(kept) < 10 and any(mean_words(columns[i]) >= 3 for i in words):
        listed = ", ".join(excerpt(names[i]) for i in kept)
        source.warn(f"this looks like a table of texts. Its vectors were taken from {listed}.")
    return key, kept


def _holds_words(cells: list[str], *, first: bool) -> bool:
    """A column of numbers with a few bad cells is not one of words: it gets an error later."""
    missing = r"|na|n/a|nan|null|none|-|\?|#.+[!?a]"
    words = [cell for cell in cells if not is_number(cell)]
    known = [word for word in words if not re.fullmatch(missing, word.strip(), re.I)]
    decimals = sum(is_number(cell) and not is_integer(cell) and cell != "nan" for cell in cells)
    mostly_words = any(words) and len(words) > len(cells) / 2
    if first:  # where keys belong, so that many of them may be numbers, or "null"
        return len(known) > decimals or (mostly_words and not decimals)
    return mostly_words and bool(known)


def _is_id(source: Source, columns: list[list[str]]) -> bool:
    """Whether a first column of distinct whole numbers names the rows. Only its owner knows."""
    first = [cell.strip() for cell in columns[0]]
    if len(first) < 2 or len(set(first)) < len(first) or not all(map(str.isdecimal, first)):
        return False
    counting = any(first == [str(i + start) for i in range(len(first))] for start in (0, 1))
    decimals = not all(is_integer(cell) for cells in columns[1:] for cell in cells)
    is_id = decimals and (counting or len(first) > 2 or len(first[0]) > 2)
    if is_id or (counting and len(first) > 2):
        outcome = "ids, not a coordinate" if is_id else "a coordinate, not ids"
        cure = "Head it 'id' if it holds ids; write 1.0 for 1 if it is a coordinate."
        source.warn(f"the first column ({first[0]}, {first[1]}, ...) was read as {outcome}. {cure}")
    return is_id
