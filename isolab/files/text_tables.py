"""Texts from a CSV or TSV table: title rows, the header, and the column."""

import re

from isolab.files.columns import (
    choose_column,
    count_words,
    mean_words,
    named_columns,
    running_columns,
)
from isolab.files.numerals import is_number
from isolab.files.rows import Row, warn_of_titles
from isolab.files.source import Source, excerpt
from isolab.files.text_rows import NO_DELIMITER, TOP, find_delimiter, split_rows


def looks_like_table(lines: list[str]) -> bool:
    """For a file with no table's extension. Commas alone are not enough: prose has them."""
    filled = [line.rstrip("\r\n") for line in lines[:1000] if line.strip()]
    if len(filled) < 2:
        return False
    for delimiter in "\t;,":
        names = [name.strip('"') for name in filled[0].split(delimiter)]
        plain_names = len(names) > 1 and all(re.fullmatch(r"\w*", n, re.ASCII) for n in names)
        if plain_names and named_columns(names, None) and delimiter in filled[1]:
            return True
    same_tabs = len({line.count("\t") for line in filled}) == 1
    return same_tabs and all("\t" in line.strip() for line in filled[:2])


def read_table(source: Source, lines: list[str], column: str | int | None) -> list[str]:
    delimiter = find_delimiter(source, lines, column)
    if column is None and _is_punctuation(delimiter, lines):
        source.warn(f"{delimiter!r} looks like punctuation here, so each line is one text.")
        delimiter = NO_DELIMITER
    rows = split_rows(source, lines, delimiter)
    while rows and not lines[rows[-1].line - 1].strip():
        rows.pop()
    if not any(map(_filled, rows)):
        return []
    rows = _without_titles(source, rows, column)
    first = next(row for row in rows if _filled(row))
    table = [_padded(source, row, first) for row in rows]
    names = first.cells if _has_header(source, first, table, column) else []
    columns = _transposed(table[rows.index(first) + 1 :] if names else table, len(first.cells))
    return columns[choose_column(source, names, columns, column)]


def _is_punctuation(delimiter: str, lines: list[str]) -> bool:
    """Whether this is a list of sentences that was given the name .csv."""
    top = [line.split(delimiter) for line in lines[:1000] if delimiter in line]
    return (
        delimiter in ",;"
        and all(cell.startswith(" ") for cells in top for cell in cells[1:])
        and not any(named_columns(cells, None) for cells in top[:TOP])
        and not any(cells[0].startswith('"') or is_number(cells[0]) for cells in top)
    )


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row.cells)


def _transposed(table: list[list[str]], width: int) -> list[list[str]]:
    return [[cells[index] for cells in table] for index in range(width)]


def _without_titles(source: Source, rows: list[Row], column: str | int | None) -> list[Row]:
    start = _table_start(rows[:TOP], column)
    if titles := [row for row in rows[:start] if _filled(row)]:
        warn_of_titles(source, titles, rows[start])
        return rows[start:]
    return rows


def _table_start(top: list[Row], column: str | int | None) -> int:
    widest = max(len(row.cells) for row in top)
    for index, row in enumerate(top):
        if named_columns(row.cells, column) and not any(map(is_number, row.cells)):
            narrower = all(_filled(above) < max(_filled(row), 2) for above in top[:index])
            set_apart = index > 0 and not _filled(top[index - 1])
            if (narrower and len(row.cells) > 1) or (set_apart and (widest > 1 or index <= 3)):
                return index
    # With no known header, a title is a row that fills only its first cell, and is either
    # narrower than the table or above a row of short names.
    start = next((i for i, row in enumerate(top) if "".join(row.cells[1:]).strip()), 0)
    narrower = all(len(row.cells) <= 1 for row in top[:start])
    names = all(count_words(cell) <= 2 and not is_number(cell) for cell in top[start].cells)
    return start if narrower or names else 0


def _padded(source: Source, row: Row, first: Row) -> list[str]:
    width = len(first.cells)
    if not _filled(row):
        return row.cells if len(row.cells) == width else [""] * width
    unnamed_tail = not "".join(first.cells[len(row.cells) :]).strip()
    if not unnamed_tail or "".join(row.cells[width:]).strip():
        message = f"{len(row.cells)} cell(s), but line {first.line} has {width}. Complete the row,"
        raise source.error(f"{message} or quote any text that holds the delimiter.", row.line)
    return (row.cells + [""] * width)[:width]


def _has_header(
    source: Source, first: Row, table: list[list[str]], column: str | int | None
) -> bool:
    names = first.cells
    if isinstance(column, str) or named_columns(names, None):
        return True
    below = _transposed(table[table.index(names) + 1 :][:1000], len(names))
    numeric = [any(cells) and all(map(is_number, filter(None, cells))) for cells in below]
    numbered = [str(index) for index in range(len(names))]
    if names in (numbered, ["", *numbered[:-1]]):
        return True  # pandas, with unnamed columns
    if any(map(is_number, names)):
        return False
    running = running_columns(below)
    short = all(
        count_words(names[i]) <= min(3, mean_words(below[i]) / 2) and names[i][-1:] not in ".!?"
        for i in running
    )
    if any(numeric[i] and name for i, name in enumerate(names)):
        return True
    if short and numeric[0] and not names[0]:
        return True  # an index column
    if not (running and short) or any(name in below[i] for i, name in enumerate(names)):
        return False
    if len(running) > 1 and column is None:
        return True  # so that the coming error lists the names
    # One short line above longer ones may be either. In a list, keeping it does less harm.
    outcome = "taken as the header" if len(names) > 1 else "kept as a text"
    message = f"{excerpt(', '.join(names))} may be a header or a text, and was {outcome}."
    source.warn(f"{message} If it is a header, name the column with column=.", first.line)
    return len(names) > 1
