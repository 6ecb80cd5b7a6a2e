"""Keep the arrays of trained models, so that later lessons need not train them again."""

import hashlib
import json
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from isolab.errors import first_line, warn
from isolab.static.counts import Sentences, word_lists
from isolab.storage import atomic_path, cache_folder

#: Raise this when the same settings and text would give different arrays.
FORMAT = 2


def cached_arrays(
    kind: str,
    settings: Mapping[str, Any],
    sentences: Sentences,
    build: Callable[[], dict[str, np.ndarray]],
) -> dict[str, np.ndarray]:
    """What `build` returns, from the cache if it has run with this kind, settings and text.

    Settings are strings, numbers and lists of them. Arrays hold numbers or strings, never objects.
    A damaged entry is rebuilt, and a cache that cannot be written to is done without; both warn.
    """
    if not re.fullmatch(r"[\w-]+", kind):
        raise ValueError(f"kind must be a plain name such as 'glove', but got {kind!r}.")
    key = _key(kind, settings, sentences)
    path = cache_folder() / "static" / f"{kind}-{key[:32]}.npz"
    arrays = _read(path, key)
    if arrays is None:
        arrays = build()
        _write(path, key, arrays)
    return arrays


def _key(kind: str, settings: Mapping[str, Any], sentences: Sentences) -> str:
    described = [FORMAT, kind, dict(settings), word_lists(sentences)]
    text = json.dumps(described, sort_keys=True, default=lambda value: value.tolist())
    return hashlib.sha256(text.encode()).hexdigest()


def _checksum(key: str, arrays: dict[str, np.ndarray]) -> str:
    digest = hashlib.sha256(key.encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype.str} {array.shape}".encode())
        digest.update(array.tobytes())
    return digest.hexdigest()


def _read(path: Path, key: str) -> dict[str, np.ndarray] | None:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as stored:
            arrays = dict(stored)
        if str(arrays.pop("_checksum")) == _checksum(key, arrays):
            return arrays
    except (FileNotFoundError, NotADirectoryError):
        return None
    except Exception:  # damaged archives fail in too many ways to list, and all have one cure
        pass
    warn(f"The cached model {path.name} is damaged or unreadable, so it is being rebuilt.")
    return None


def _write(path: Path, key: str, arrays: dict[str, np.ndarray]) -> None:
    if objects := [name for name, array in arrays.items() if array.dtype.hasobject]:
        raise ValueError(f"Cannot cache the Python objects in {objects}. Use numbers or strings.")
    contents: dict[str, Any] = {**arrays, "_checksum": _checksum(key, arrays)}
    try:
        with atomic_path(path) as scratch, scratch.open("wb") as file:
            np.savez(file, **contents)
    except (OSError, ValueError) as error:
        warn(
            f"Could not cache the model ({first_line(error)}), so it will be trained again next "
            "time. Set ISOLAB_CACHE to a folder that you can write to."
        )
