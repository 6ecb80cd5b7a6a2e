"""What word2vec, fastText and GloVe learn, and the arrays that stand for it in the cache."""

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from isolab.static.counts import keyed_vectors

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


@dataclass(frozen=True, eq=False)
class Trained:
    """Two tables with the same keys, most frequent first, and a "count" for each key."""

    #: The input vectors: skip-gram's centre vectors, and what is usually meant by word vectors.
    words: "KeyedVectors"
    #: The output vectors, of the word being predicted: skip-gram's context vectors.
    contexts: "KeyedVectors"

    def average(self) -> "KeyedVectors":
        """The mean of each word's two vectors."""
        mean = (self.words.vectors + self.contexts.vectors) / 2
        table = keyed_vectors(self.words.index_to_key, mean)
        table.expandos.update({name: values.copy() for name, values in self.words.expandos.items()})
        return table


def pack(
    keys: list[str], counts: np.ndarray, words: np.ndarray, contexts: np.ndarray
) -> dict[str, np.ndarray]:
    # An array of strings would pad every word to the length of the longest.
    text = np.frombuffer(json.dumps(keys).encode(), np.uint8)
    return {"keys": text, "counts": counts, "words": words, "contexts": contexts}


def unpack(arrays: dict[str, np.ndarray], words: "KeyedVectors | None" = None) -> Trained:
    """The reverse of `pack`. `words` is an empty table to fill, if a plain one will not do."""
    keys = json.loads(arrays["keys"].tobytes())
    if words is None:
        words = keyed_vectors(keys, arrays["words"])
    else:
        words.add_vectors(keys, arrays["words"])
    contexts = keyed_vectors(keys, arrays["contexts"])
    for table in (words, contexts):
        table.expandos["count"] = arrays["counts"].copy()
    return Trained(words, contexts)
