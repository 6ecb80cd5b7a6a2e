"""Bytes to lines of text. Only LF, CRLF and CR end a line, unlike in str.splitlines."""

import codecs
import io
from collections.abc import Iterator
from itertools import islice
from typing import cast

from isolab.files.source import Source, excerpt

MAX_LINE = 10_000_000  # characters: three copies of War and Peace

# UTF-32 comes first, because its mark begins with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_CODE_PAGES = [f"cp{page}" for page in (*range(1250, 1258), 874, 932, 949, 950)] + ["gbk"]

# Decoders work ahead in blocks, so we mark bad bytes and complain on reaching their line.
_BAD = "\udfff"
codecs.register_error("isolab.mark", lambda error: (_BAD, cast(UnicodeDecodeError, error).end))


def read_lines(source: Source) -> Iterator[str]:
    """The lines, with their line ends, read only as they are needed."""
    encoding = _known_encoding(source)
    for number, line in enumerate(_decode(source, encoding or "utf-8"), 1):
        if _BAD in line and encoding is None:
            source.encoding = _guess_code_page(source, number)
            yield from islice(read_lines(source), number - 1, None)
            return
        if _BAD in line:
            raise _undecodable(source, encoding or "utf-8", number)
        if not line.isascii():
            encoding = encoding or "utf-8"  # from here on, a bad byte is damage
        yield line


def _decode(source: Source, encoding: str) -> Iterator[str]:
    with source.open() as raw, io.TextIOWrapper(raw, encoding, "isolab.mark", newline="") as text:
        number, previous = 0, ""
        while line := text.readline(MAX_LINE + 2):
            # CR CR LF is one line end: Python's csv module writes it on Windows.
            doubled, previous = line == "\r\n" and previous.endswith("\r"), line
            if doubled:
                continue
            number += 1
            if "\0" in line:
                message = "a zero byte: this is damaged, or a binary format that we do not read."
                raise source.error(f"{message} Save it again as text.", number)
            if len(line.rstrip("\r\n")) > MAX_LINE:
                message = f"longer than the limit of {MAX_LINE:,} characters. Split the line."
                raise source.error(message, number)
            yield line.removeprefix("\ufeff") if number == 1 else line


def _known_encoding(source: Source) -> str | None:
    for mark, encoding in _MARKS.items():
        if source.head.startswith(mark):
            return encoding
    if source.encoding not in (None, "utf-16"):
        return source.encoding
    # In UTF-16, spaces, digits and Latin letters put a zero in every other byte.
    even, odd = source.head[::2].count(0), source.head[1::2].count(0)
    if source.encoding or max(even, odd) > 10 * min(even, odd) + 1 + len(source.head) / 50:
        encoding = "utf-16-be" if even > odd else "utf-16-le"
        source.warn(f"no byte-order mark; read as {encoding}. Pass encoding= to confirm that.")
        return encoding
    return None


def _guess_code_page(source: Source, number: int) -> str:
    from charset_normalizer import from_bytes

    nearby = islice(_decode(source, "latin-1"), number - 1, number + 1000)
    lines = [line.encode("latin-1")[:10_000] for line in nearby if not line.isascii()]
    sample = b"".join(lines)
    as_utf8 = sample.decode("utf-8", "isolab.mark")
    bad = as_utf8.count(_BAD)
    if sum(not character.isascii() for character in as_utf8) >= 2 * bad:
        raise _undecodable(source, "utf-8", number)
    best = from_bytes(sample, cp_isolation=_CODE_PAGES).best()
    # The detector is unreliable on a few accents among ASCII; there, take the commonest page.
    encoding = best.encoding if best and not _looks_western(sample) else "cp1252"
    shown = excerpt(lines[0].decode(encoding, "replace").strip())
    advice = "If that is wrong, pass encoding=."
    source.warn(f"not UTF-8, so read as {encoding}, which gives {shown}. {advice}", number)
    return encoding


def _looks_western(sample: bytes) -> bool:
    letters = [c for c in sample.decode("cp1252", "replace") if c.isalpha() or c == "\ufffd"]
    foreign = sum(
        not c.isascii() and c.lower() not in "àáâãäåæçèéêëíîïñóôõöøúùûüßœ" for c in letters
    )
    accents = sum(not letter.isascii() for letter in letters)
    return foreign <= accents / 10 and (accents <= len(letters) / 2 or accents < 5)


def _undecodable(source: Source, encoding: str, number: int) -> ValueError:
    message = f"bytes that are not valid {encoding}. The file is damaged or cut here, or it needs"
    return source.error(f"{message} another encoding=, such as 'cp1252'.", number)
