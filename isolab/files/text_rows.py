"""The lines of a table of texts, split into rows and cells."""

import csv
import re
from collections import Counter

from isolab.files.columns import named_columns
from isolab.files.lines import MAX_LINE
from isolab.files.rows import Row
from isolab.files.source import Source

NO_DELIMITER = "\0"  # for a table of one column; no line can hold it
TOP = 20  # the header is looked for in this many rows


def find_delimiter(source: Source, lines: list[str], column: str | int | None) -> str:
    """The delimiter that reveals a known header, or else splits most rows alike."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    sample = [line[:10_000] for line in lines[:1000] if line.strip()]
    scores = {}
    for delimiter in "\t" if source.suffix in (".tsv", ".tab") and "\t" in sample[0] else "\t;,|":
        quote = None if delimiter == "\t" else '"'
        rows = list(csv.reader(sample, delimiter=delimiter, quotechar=quote))
        top = [[cell.strip('"') for cell in row] for row in rows[:TOP] if len(row) > 1]
        named = any(named_columns(row, column) for row in top)
        width, count = Counter(map(len, rows)).most_common(1)[0]
        if named or width > 1 or (len(rows[0]) > 1 and delimiter != "|"):
            scores[delimiter] = (named, width > 1, count / len(rows))
    best = max(scores, key=scores.__getitem__, default=NO_DELIMITER)
    lone_header = named_columns([sample[0].strip().strip('"')], column)
    return NO_DELIMITER if lone_header and not scores.get(best, [False])[0] else best


def split_rows(source: Source, lines: list[str], delimiter: str) -> list[Row]:
    """CSV's quoting rules hold, except in the many TSV files that were written without any."""
    may_be_unquoted = delimiter in ("\t", NO_DELIMITER)
    reader = csv.reader(lines, delimiter=delimiter, strict=True)
    rows, start = [], 1
    try:
        for cells in reader:
            rows.append(Row(start, cells))
            start = reader.line_num + 1
    except csv.Error:
        if delimiter == NO_DELIMITER:
            source.warn("a quote is not closed, so every line is read as typed.", start)
        if may_be_unquoted:
            return _split_plainly(lines, delimiter)
        cure = 'Put quotes round the whole cell, and double those inside it ("").'
        raise source.error(f"a quoted cell is cut or not properly closed. {cure}", start) from None
    if delimiter == "\t" and _quotes_are_text(plain := _split_plainly(lines, delimiter)):
        return plain
    return rows


def _split_plainly(lines: list[str], delimiter: str) -> list[Row]:
    return [Row(n, line.rstrip("\r\n").split(delimiter)) for n, line in enumerate(lines, 1)]


def _quotes_are_text(plain: list[Row]) -> bool:
    """Whether no CSV writer would have put the quotes of this TSV where they are."""
    rows = [row.cells for row in plain if any(row.cells)]
    widths = [len(cells) for cells in rows]
    if not rows or any(width != widths[-1] for width in widths[widths.index(widths[-1]) :]):
        return False  # quoted cells hold tabs or line ends
    cells = [cell for row in rows for cell in row]
    quoted = [cell for cell in cells if '"' in cell]
    if not all(re.fullmatch(r'"(?:[^"]|"")*+"', cell) for cell in quoted):
        return widths[-1] >= max(widths)
    # Writers quote where they must, or the header and all text, or (Excel) wherever a comma is.
    commas = [cell for cell in cells if "," in cell]
    return not (
        any('""' in cell for cell in quoted)
        or any(all(cell.startswith('"') for cell in column) for column in zip(*rows, strict=False))
        or all(cell.startswith('"') for cell in rows[0] if cell)
        or (commas == quoted)
    )
