"""Write a file whole or not at all, and keep a copy of one that is in the way."""

import hashlib
import shutil
from itertools import count
from pathlib import Path

from isolab.storage import atomic_path


def save(path: Path, data: bytes) -> None:
    with atomic_path(path) as scratch:
        scratch.write_bytes(data)


def digest(data: bytes) -> str:
    """Kept for each file that we write, to tell later whether someone has edited it."""
    return hashlib.sha256(data).hexdigest()


def keep_copy(path: Path, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    names = (folder / f"{path.stem}.{number}{path.suffix}" for number in count(1))
    copy = next(name for name in names if not name.exists())
    shutil.copy2(path, copy)
    return copy
