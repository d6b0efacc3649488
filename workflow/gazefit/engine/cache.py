"""A per-user cache of built files: made under a lock, published by rename, checked on use."""

import hashlib
import os
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from platformdirs import user_cache_path

from gazefit.errors import GazefitError


def cache_folder() -> Path:
    return Path(os.environ.get("GAZEFIT_CACHE") or user_cache_path("gazefit")).absolute()


def cached(key_parts: list[str], suffix: str, build: Callable[[Path], Path]) -> Path:
    """The file for this key. If it is absent or damaged, `build` makes it in a scratch folder.

    An entry's name ends in the checksum of its content, so damage cannot pass unnoticed.
    """
    key = _digest("\0".join(key_parts).encode())
    folder = cache_folder()

    def name_for(content: Path) -> Path:
        return folder / f"{key}-{_digest(content.read_bytes())}{suffix}"

    def intact() -> Path | None:
        with suppress(OSError):
            return next((e for e in folder.glob(f"{key}-*{suffix}") if e == name_for(e)), None)
        return None

    if entry := intact():  # without the lock, so that a read-only cache serves what it has
        return entry
    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder / f"{key}.lock"))
            scratch = stack.enter_context(TemporaryDirectory(prefix=".building-", dir=folder))
        except OSError as error:
            raise GazefitError(
                f"Cannot write to the cache of Stan programs, {folder} ({error.strerror}). Set "
                "the environment variable GAZEFIT_CACHE to a folder that you can write to."
            ) from None
        if entry := intact():
            return entry
        built = build(Path(scratch))
        return built.replace(name_for(built))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:20]
