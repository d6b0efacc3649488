"""Hashes of the code behind a job. Snakemake itself sees no change in imports or Stan includes."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from gazefit.bundle import PACKAGE
from gazefit.engine.source import program_text

_IMPORT = re.compile(r"^\s*from gazefit((?:\.\w+)*) import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def _imports(module: Path) -> set[Path]:
    found = set()
    for dotted, names in _IMPORT.findall(module.read_text(encoding="utf-8")):
        parent = PACKAGE.joinpath(*dotted.split("."))
        found |= {
            parent.with_suffix(".py"),
            *(parent / f"{n}.py" for n in re.findall(r"\w+", names)),
        }
    return {path for path in found if path.is_file()}


@cache
def modules_behind(module: str) -> frozenset[Path]:
    """The module's file and those of all that it imports from the package, at any depth."""
    seen: set[Path] = set()
    waiting = {PACKAGE.joinpath(*module.split(".")).with_suffix(".py")}
    while waiting:
        seen |= waiting
        waiting = {imported for path in waiting for imported in _imports(path)} - seen
    return frozenset(seen)


@cache
def _digest(path: Path) -> bytes:
    content = program_text(path).encode() if path.suffix == ".stan" else path.read_bytes()
    return hashlib.sha256(content).digest()


def without_folders(spec: Any, key: str = "") -> Any:
    """Data and programs count by their checksums, so moving them changes no result."""
    if isinstance(spec, dict):
        return {name: without_folders(value, name) for name, value in spec.items()}
    if isinstance(spec, list):
        return [without_folders(value, key) for value in spec]
    if key in ("path", "stan") and isinstance(spec, str) and Path(spec).is_absolute():
        return Path(spec).name
    return spec


def code_hash(module: str, files: Iterable[Path] = ()) -> str:
    paths = [*sorted(modules_behind(module)), *files]
    return hashlib.sha256(b"".join(map(_digest, paths))).hexdigest()[:16]
