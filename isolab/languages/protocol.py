"""The atlas's protocol for one language: its text, its sample, and whether it can be read."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import regex

from isolab.corpora import Corpus, udhr
from isolab.errors import warn
from isolab.files import read_texts
from isolab.languages.samples import equal_sample, score_sample
from isolab.languages.tokenizers import tokenization
from isolab.models.loading import ModelLike, as_model
from isolab.storage import PathLike

if TYPE_CHECKING:
    import pandas as pd

#: A tokenizer cannot read a text in which more than this share of the pieces is unknown.
UNKNOWN_LIMIT = 0.05
#: The size of the atlas's samples.
TOKENS = 600


def score_language(
    model: ModelLike,
    language: PathLike,
    *,
    tokens: int = TOKENS,
    layers: int | Iterable[int] | None = -1,
    seed: int = 0,
) -> "pd.DataFrame":
    """Score a language by the atlas's protocol, with one row for each of the `layers`.

    `language` is a UDHR code such as "fra", or a file with one sentence or paragraph to a line.
    """
    name = str(language)
    is_code = isinstance(language, str) and regex.fullmatch(r"\w+", name)
    is_file = not is_code or Path(name).is_file()
    texts = _composed(read_texts(language)) if is_file else declaration(name)
    model = as_model(model)
    reading = tokenization(model, texts)
    readable = reading["unknown_share"] <= UNKNOWN_LIMIT
    if not readable:
        warn(
            f"{model.name} cannot read {Path(name).name}: {reading['unknown_share']:.0%} of "
            "the pieces are unknown. The scores describe its unknown token, so do not rank them."
        )
    table = score_sample(equal_sample(model, texts, tokens, layers=layers, seed=seed))
    table.insert(0, "code", Path(name).name)
    return table.assign(script=script_of(texts), **reading, readable=readable)


def declaration(code: str) -> Corpus:
    """The paragraphs of a UDHR translation: the lines of at least a quarter of the mean length.

    That leaves out headings such as "Article 5", in any script. Accents are composed (NFC).
    """
    lines = udhr(code)
    if lines.stand_in or not lines:
        return lines
    least = np.mean([len(line) for line in lines]) / 4
    return Corpus(_composed(line for line in lines if len(line) >= least), lines.name)


def script_of(texts: Iterable[str]) -> str:
    """The script of most of the letters, from the first word of their Unicode names."""
    letters = Counter(letter for text in texts for letter in text if letter.isalpha())
    scripts: Counter[str] = Counter()
    for letter, count in letters.items():
        scripts[unicodedata.name(letter, "unnamed").split()[0]] += count
    name = scripts.most_common(1)[0][0] if scripts else "none"
    return "Han" if name == "CJK" else name.capitalize()


def _composed(texts: Iterable[str]) -> list[str]:
    """Cased mBERT cannot read a sixth of the Vietnamese UDHR while its accents stand apart."""
    return [unicodedata.normalize("NFC", text) for text in texts]
