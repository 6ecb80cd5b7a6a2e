"""Sentence vectors, as means of token vectors."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from isolab.models.embeddings import Embeddings
from isolab.models.extraction import extract
from isolab.models.loading import ModelLike


def read_sentences(
    model: ModelLike, texts: Sequence[str], *, special_tokens: str = "hide"
) -> Embeddings:
    """The last layer's token vectors, for `sentence_vectors`. Every text must have a token."""
    embeddings = extract(model, texts, layers=-1, special_tokens=special_tokens)
    _check_none_missing(embeddings, len(texts))
    return embeddings


def sentence_vectors(
    embeddings: Embeddings, transform: Callable[[np.ndarray], np.ndarray] | None = None
) -> np.ndarray:
    """One row per text: the mean of its token vectors in the highest layer that was extracted.

    `transform` is applied to the tokens first. For a map that treats clusters separately, that is
    not the same as applying it to the means.
    """
    owners = embeddings.tokens["text"].to_numpy(int)
    counts = np.bincount(owners, minlength=1)
    _check_none_missing(embeddings, len(counts))
    tokens = embeddings[embeddings.layers[-1]]
    if transform is not None:
        tokens = transform(tokens)
    starts = np.cumsum(counts) - counts
    return np.add.reduceat(tokens, starts, dtype=np.float64) / counts[:, None]


def select_texts(embeddings: Embeddings, numbers: Iterable[int]) -> Embeddings:
    """The tokens of the texts with these numbers, as if only they had been read, in this order."""
    rows_of = embeddings.tokens.groupby("text").indices
    numbers = list(numbers)
    if not numbers or any(number not in rows_of for number in numbers):
        raise ValueError(
            f"Choose at least one text, by the numbers of the {len(rows_of)} that have tokens."
        )
    chosen = [rows_of[number] for number in numbers]
    rows = np.concatenate(chosen)
    tokens = embeddings.tokens.iloc[rows].reset_index(drop=True)
    tokens["text"] = np.repeat(np.arange(len(chosen)), [len(part) for part in chosen])
    vectors = {layer: embeddings[layer][rows] for layer in embeddings.layers}
    return Embeddings(vectors, tokens, embeddings.protocol)


def _check_none_missing(embeddings: Embeddings, count: int) -> None:
    if missing := set(range(count)) - set(embeddings.tokens["text"]):
        raise ValueError(
            f"Text {min(missing)} (counting from 0) has no tokens, and so no vector. Remove blank "
            "texts together with their partners."
        )
