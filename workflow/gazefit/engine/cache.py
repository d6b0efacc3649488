"""A per-user cache of built files: made under a lock, published by rename, checked on use."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path


def cache_folder() -> Path:
    return Path(os.environ.get("GAZEFIT_CACHE") or user_cache_path("gazefit")).absolute()


def cached(key_parts: list[str], suffix: str, build: Callable[[Path], Path]) -> Path:
    """The file for this key. If it is absent or damaged, `build` makes it in a scratch folder.

    An entry's name ends in the checksum of its content, so damage cannot pass unnoticed.
    """
    key = _digest("\0".join(key_parts).encode())
    folder = cache_folder()
    folder.mkdir(parents=True, exist_ok=True)

    def name_for(content: Path) -> Path:
        return folder / f"{key}-{_digest(content.read_bytes())}{suffix}"

    with FileLock(folder / f"{key}.lock"):
        for entry in folder.glob(f"{key}-*{suffix}"):
            if entry == name_for(entry):
                return entry
            entry.unlink()
        with tempfile.TemporaryDirectory(prefix=".building-", dir=folder) as scratch:
            built = build(Path(scratch))
            return built.replace(name_for(built))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:20]
