"""Count-based language models, which a neural one must beat.

Both take sentences as `LanguageModel.ids` gives them, and predict all but the first id of each.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

Sentences = Sequence[Sequence[int]]
DISCOUNT = 0.75


def unigram_perplexity(train: Sentences, test: Sentences, size: int) -> float:
    """Each of `size` words has its frequency, with one added to every count."""
    counts = np.bincount([word for ids in train for word in ids[1:]], minlength=size) + 1
    probabilities = counts[[word for ids in test for word in ids[1:]]] / counts.sum()
    return float(np.exp(-np.log(probabilities).mean()))


def bigram_perplexity(train: Sentences, test: Sentences, size: int) -> float:
    """Interpolated Kneser-Ney smoothing.

    Each pair that was seen gives up `DISCOUNT` of its count. That mass is shared among all words,
    in proportion to how many different words each was seen after (plus one).
    """
    pairs = Counter(pair for ids in train for pair in pairwise(ids))
    first, second = np.array(list(pairs)).T
    totals = np.bincount(first, weights=list(pairs.values()), minlength=size)
    followers = np.bincount(first, minlength=size)
    fallback = (np.bincount(second, minlength=size) + 1) / (len(pairs) + size)
    probabilities = [
        (max(pairs[a, b] - DISCOUNT, 0) + DISCOUNT * followers[a] * fallback[b]) / totals[a]
        if totals[a]
        else fallback[b]
        for ids in test
        for a, b in pairwise(ids)
    ]
    return float(np.exp(-np.log(probabilities).mean()))
