"""A uniform random sample of fixed size from a stream of rows."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np


class Reservoir:
    """Gives each row a random key and keeps the rows with the smallest keys.

    Several arrays (a model's layers) are sampled at the same rows. The sample depends on the seed
    and on the order of the rows, but not on how the stream is cut into pieces.
    """

    def __init__(self, size: int, seed: Any, join: Callable[..., Any] = np.concatenate) -> None:
        """For tensors, `join` is `torch.cat`."""
        self.size, self._join = size, join
        self.rows: dict[int, Any] = {}
        self.keys = np.empty(0)
        self._random = np.random.default_rng(seed)

    def add(self, arrays: Mapping[int, Any], keys: np.ndarray | None = None) -> None:
        """Offer some rows. To merge another reservoir, give its `rows` and its `keys`."""
        if keys is None:
            keys = self._random.random(len(next(iter(arrays.values()))))
        keys = np.concatenate([self.keys, keys])
        kept = np.sort(np.argsort(keys)[: self.size])
        old, new = kept[kept < len(self.keys)], kept[kept >= len(self.keys)] - len(self.keys)
        for name, array in arrays.items():
            rows = self._join([self.rows.get(name, array)[old], array[new]])
            if len(self.keys) == self.size:  # a new array each time would fragment the heap
                self.rows[name][:] = rows
            else:
                self.rows[name] = rows
        self.keys = keys[kept]
