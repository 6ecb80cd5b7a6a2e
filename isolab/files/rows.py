"""What tables of texts and tables of vectors have in common."""

from typing import NamedTuple

from isolab.files.source import Source, excerpt


class Row(NamedTuple):
    line: int
    cells: list[str]


def warn_of_titles(source: Source, titles: list[Row], start: Row) -> None:
    message = f"skipped {len(titles)} title row(s), from {excerpt(titles[0].cells[0])}."
    source.warn(f"{message} The table starts on line {start.line}.", titles[0].line)
