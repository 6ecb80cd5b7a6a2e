"""read_vectors: find the format, and put what its reader gives into KeyedVectors."""

import os
from collections.abc import Iterator
from itertools import chain, dropwhile, islice
from statistics import mode
from typing import TYPE_CHECKING

import numpy as np

from isolab.errors import check_count
from isolab.files import binary
from isolab.files.lines import read_lines
from isolab.files.numerals import is_number
from isolab.files.source import TABLE_SUFFIXES, Source, excerpt
from isolab.files.vector_rows import find_delimiter, split_rows
from isolab.files.vector_tables import read_vector_table
from isolab.files.word_vectors import Line, count_values, declared_size, fields, read_word_vectors

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


def read_vectors(
    path: str | os.PathLike[str], *, limit: int | None = None, encoding: str | None = None
) -> "KeyedVectors":
    """Read word2vec (text or binary), GloVe, fastText (.vec or .bin), CSV or .npy, gzipped or not.

    Rows with no keys get "0", "1", ... Of a repeated key the first vector is kept, with a warning.
    A last row that holds the sums or means of the others is kept too, with a warning.
    Word-vector formats give float32; tables and float64 .npy files give float64.

    `limit` reads only that many rows from the top. Without `encoding`, a text file that is not
    Unicode is read in a guessed Windows code page, with a warning.
    """
    if limit is not None:
        check_count("limit", limit, 1)
    source = Source(path, encoding)
    keys, vectors = _read_format(source, limit)
    finite = np.isfinite(vectors.min(axis=1)) & np.isfinite(vectors.max(axis=1))
    if not finite.all():
        row = int(finite.argmin())
        raise source.error(f"row {row} (from 0) holds NaN or infinity. Mend or remove it.")
    keys = keys or [str(row) for row in range(len(vectors))]
    if summary := _summary_in_last_row(vectors):
        source.warn(
            f"the last row, {excerpt(keys[-1])}, holds the column {summary} of the others, and was "
            "kept as a vector. If it is a spreadsheet's total, delete it from the file."
        )
    return _keyed(source, keys, vectors)


def _read_format(source: Source, limit: int | None) -> tuple[list[str] | None, np.ndarray]:
    with source.open() as stream:
        if source.head.startswith(binary.NPY_MAGIC):
            return binary.read_npy(source, stream, limit)
        if source.head.startswith(binary.FASTTEXT_MAGIC):
            return binary.read_fasttext(source, stream, limit)
        if binary.looks_like_word2vec_binary(source.head):
            return binary.read_word2vec(source, stream, limit)
    top, lines = _peek(dropwhile(lambda pair: pair[1].isspace(), enumerate(read_lines(source), 1)))
    sample = [(number, line) for number, line in top if line.strip()]
    delimiter = find_delimiter(sample)
    if delimiter in " \t" and _holds_word_vectors(source, sample, delimiter):
        return read_word_vectors(source, sample, (pair for pair in lines if pair[1].strip()), limit)
    rows = list(split_rows(top, delimiter))
    if not any(is_number(cell) for row in rows for cell in row.cells):
        raise source.error("there are no vectors in it. Is it empty, or does it hold text?")
    return read_vector_table(source, rows, split_rows(lines, delimiter), limit)


def _peek(lines: Iterator[Line]) -> tuple[list[Line], Iterator[Line]]:
    """The first lines, and all lines. A fault among the first waits, as it may be past `limit`."""
    sample: list[Line] = []
    size = 0
    try:
        for line in islice(lines, 100):
            sample.append(line)
            if (size := size + len(line[1])) > 300_000 and len(sample) >= 5:
                break
    except ValueError as fault:
        if len(sample) < 2:
            raise
        return sample, _then_raise(sample, fault)
    return sample, chain(sample, lines)


def _then_raise(lines: list[Line], fault: ValueError) -> Iterator[Line]:
    yield from lines
    raise fault


def _holds_word_vectors(source: Source, sample: list[Line], delimiter: str) -> bool:
    """As opposed to a table, with spaces or tabs, that has a header or no keys."""
    if declared_size(sample):
        return True
    if delimiter == "\t" and source.suffix in TABLE_SUFFIXES:
        return False
    first = fields(sample[0][1])[1:]
    counts = [count_values(line) for _, line in sample]
    if not counts[0] or not mode(counts) or sample[0][1].startswith("\t"):
        return False
    if delimiter == "\t" and len(first) > 2 and first == [str(i) for i in range(len(first))]:
        return False
    return not all(is_number(fields(line)[0]) for _, line in sample)


def _summary_in_last_row(vectors: np.ndarray) -> str | None:
    """Whether it holds "sums" or "means", with room for the rounding of a spreadsheet's export."""
    others, last = vectors[:-1], vectors[-1].astype(float)
    if len(others) < 2 or not last.any():
        return None
    with np.errstate(over="ignore", invalid="ignore"):  # a sum that overflows matches nothing
        sums = others.sum(axis=0, dtype=float)
        if np.abs(last - sums).max() < 0.01 * np.abs(sums).max():
            return "sums"
        ranges, means = others.max(axis=0).astype(float) - others.min(axis=0), sums / len(others)
        near = np.abs(last - means) <= 0.005 * ranges + 1e-14 * np.abs(last)
    return "means" if 0 < ranges.max() < np.inf and near.all() else None


def _keyed(source: Source, keys: list[str], vectors: np.ndarray) -> "KeyedVectors":
    from gensim.models import KeyedVectors

    first_rows: dict[str, int] = {}
    repeated = [key for row, key in enumerate(keys) if first_rows.setdefault(key, row) != row]
    if repeated:
        shown = ", ".join(map(excerpt, list(dict.fromkeys(repeated))[:5]))
        source.warn(f"left out {len(repeated):,} duplicate key(s), keeping the first of: {shown}.")
        vectors = vectors[list(first_rows.values())]
    keyed = KeyedVectors(vectors.shape[1], dtype=vectors.dtype)
    keyed.vectors = vectors
    keyed.index_to_key = list(first_rows)
    keyed.key_to_index = {key: row for row, key in enumerate(first_rows)}
    keyed.next_index = len(first_rows)
    return keyed
