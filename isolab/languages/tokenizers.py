"""What a tokenizer makes of a language."""

from collections.abc import Sequence

import regex

from isolab.errors import TooFewPointsError
from isolab.models.base import Model, Piece
from isolab.models.loading import ModelLike, as_model
from isolab.words import word_spans


def tokenization(model: ModelLike, texts: Sequence[str]) -> dict[str, float]:
    """How many `pieces` the texts are cut into, `pieces_per_word`, and the `unknown_share`.

    Words are those of `isolab.split_words`, less punctuation. Pieces per word means little for a
    script without spaces, such as Thai: compare `pieces` on translations of one text instead.
    """
    check_texts(texts)
    model = as_model(model)
    pieces = unknown = words = word_pieces = 0
    for text in texts:
        cut = pieces_of(model, text)
        pieces += len(cut)
        unknown += sum(piece.unknown for piece in cut)
        words += sum(_has_letter(text[start:end]) for start, end in word_spans(text))
        word_pieces += sum(_has_letter(text[piece.start : piece.end]) for piece in cut)
    if not pieces or not words:
        raise TooFewPointsError("There are no words in these texts. Pass some text.")
    return {
        "pieces": pieces,
        "pieces_per_word": word_pieces / words,
        "unknown_share": unknown / pieces,
    }


def check_texts(texts: Sequence[str]) -> None:
    listed = isinstance(texts, Sequence) and not isinstance(texts, str)
    if not listed or not all(isinstance(text, str) for text in texts):
        raise ValueError("texts must be a list of strings. Read a file with isolab.read_texts.")


def pieces_of(model: Model, text: str) -> list[Piece]:
    return model.pieces(text, word_spans(text)) if text.strip() else []


def _has_letter(text: str) -> bool:
    return bool(regex.search(r"[\p{L}\p{M}\p{N}]", text))
