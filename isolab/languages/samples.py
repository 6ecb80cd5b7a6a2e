"""Samples of one size and a like amount of context, however finely a language is cut."""

import warnings
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from isolab.errors import IsolabWarning, TooFewPointsError, check_count, warn
from isolab.languages.tokenizers import check_texts, pieces_of
from isolab.metrics.intervals import GROUPS
from isolab.metrics.moments import Moments
from isolab.metrics.summary import Summary, chosen_metrics
from isolab.models.base import Model
from isolab.models.embeddings import Embeddings
from isolab.models.extraction import extract
from isolab.models.loading import ModelLike, as_model
from isolab.words import word_spans

if TYPE_CHECKING:
    import pandas as pd

#: The most tokens that one text gives to a sample, unless the caller says otherwise.
PER_TEXT = 24
METRICS = ("isoscore", "isoscore_corrected", "average_cosine")


def equal_sample(
    model: ModelLike,
    texts: Sequence[str],
    tokens: int,
    *,
    per_text: int | None = PER_TEXT,
    layers: int | Iterable[int] | None = None,
    special_tokens: str = "hide",
    seed: int = 0,
) -> Embeddings:
    """The vectors of exactly `tokens` tokens, from texts drawn at random without replacement.

    A text of more than `per_text` tokens gives only a random stretch of that length, which the
    model reads alone. So every language has many texts and a like amount of context, however
    finely it is cut. `per_text=None` reads whole texts.
    """
    check_texts(texts)
    check_count("tokens", tokens, 1)
    check_count("seed", seed, 0)
    if per_text is not None:
        check_count("per_text", per_text, 1)
    model, random = as_model(model), np.random.default_rng(seed)
    chosen, found = [], 0
    for index in random.permutation(len(texts)):
        chosen.append(_stretch(model, texts[index], per_text, random.random()))
        found += len(pieces_of(model, chosen[-1]))
        if found >= tokens:
            break
    else:
        limit = f" at about {per_text} each at most" if per_text else ""
        raise TooFewPointsError(
            f"These {len(texts)} texts give {found:,} tokens{limit}, and the sample needs "
            f"{tokens:,}. Add texts, cut long ones into sentences, or ask for fewer tokens."
        )
    with warnings.catch_warnings():  # `tokenization` counts unknown pieces, over all the texts
        warnings.filterwarnings("ignore", ".* words (are unknown|vanished)", IsolabWarning)
        whole = extract(model, chosen, layers=layers, special_tokens=special_tokens)
    vectors = {layer: rows[:tokens] for layer, rows in whole.vectors.items()}
    return Embeddings(vectors, whole.tokens[:tokens], whole.protocol)


def score_sample(
    sample: Embeddings, *, metrics: str | Iterable[str] | None = METRICS
) -> "pd.DataFrame":
    """The table of `isolab.score` for an `equal_sample`, whose texts are in random order.

    That is why they can go into groups in turn, where `score` has to shuffle.
    """
    import pandas as pd

    names, texts = chosen_metrics(metrics), sample.tokens["text"]
    group_of_row = pd.factorize(texts)[0] % GROUPS
    rows, notes = [], []
    for layer, vectors in sample.vectors.items():
        groups = [Moments(vectors.shape[1]) for _ in range(GROUPS)]
        for number, group in enumerate(groups):
            group.add(vectors[group_of_row == number])
        summary = Summary(groups, vectors, names)
        rows.append({"layer": layer, "texts": texts.nunique(), **summary.values})
        notes += [note for note in summary.notes if "NaN" in note]
    for note in dict.fromkeys(notes):
        warn(note)
    table = pd.DataFrame(rows)
    table.attrs = dict(sample.protocol)
    return table


def _stretch(model: Model, text: str, length: int | None, place: float) -> str:
    """About `length` pieces from the start of a word. `place`, from 0 to 1, says which word."""
    pieces = pieces_of(model, text)
    if length is None or len(pieces) <= length:
        return text
    word_starts = {start for start, _ in word_spans(text)}
    room = range(len(pieces) - length + 1)
    firsts = [i for i in room if i == 0 or pieces[i].start in word_starts]
    first = firsts[int(place * len(firsts))]
    return text[pieces[first].start : pieces[first + length - 1].end]
