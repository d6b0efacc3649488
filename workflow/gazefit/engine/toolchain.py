"""Finding CmdStan and a C++ compiler, with or without an activated environment."""

import os
import re
import shutil
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from gazefit.errors import GazefitError

Version = tuple[int, int]
TESTED = (2, 39)  # `engine: auto` passes over anything older
OLDEST = (2, 35)  # adapter.cpp needs its random number generator


@dataclass(frozen=True)
class Toolchain:
    cmdstan: Path
    compiler: Path
    tbb_include: Path
    tbb_lib: Path
    tbb_is_new: bool


@cache
def find_toolchain(oldest: Version = TESTED) -> Toolchain | None:
    """CmdStan from $CMDSTAN, this environment, or the newest under ~/.cmdstan."""
    candidates = [
        *([Path(os.environ["CMDSTAN"])] if os.environ.get("CMDSTAN") else []),
        Path(sys.prefix) / "bin" / "cmdstan",
        *sorted(Path.home().glob(".cmdstan/cmdstan-*"), key=_version, reverse=True),
    ]
    built = (folder for folder in candidates if os.access(folder / "bin/stanc", os.X_OK))
    cmdstan = next((folder for folder in built if _version(folder) >= oldest), None)
    if cmdstan is None:
        return None
    search_path = os.pathsep.join([str(cmdstan.parent), os.environ.get("PATH", "")])
    compiler = shutil.which("c++", path=search_path)
    if compiler is None:
        return None
    prefix = cmdstan.parent.parent
    if (prefix / "conda-meta").is_dir():
        return Toolchain(cmdstan, Path(compiler), prefix / "include", prefix / "lib", True)
    libraries = cmdstan / "stan/lib/stan_math/lib"
    tbb_source = max(libraries.glob("tbb_*"))
    return Toolchain(cmdstan, Path(compiler), tbb_source / "include", libraries / "tbb", False)


def _version(cmdstan: Path) -> Version:
    try:
        found = re.search(rb"CMDSTAN_VERSION := (\d+)\.(\d+)", (cmdstan / "makefile").read_bytes())
    except OSError:
        found = None
    return (int(found[1]), int(found[2])) if found else (0, 0)


def require_toolchain(setting: str) -> Toolchain:
    toolchain = find_toolchain() or find_toolchain(OLDEST)
    if toolchain is None:
        raise GazefitError(
            f"`{setting}` needs CmdStan {OLDEST[0]}.{OLDEST[1]} or later and a C++ compiler, and "
            "they were not found. Install cmdstan and cxx-compiler from conda-forge, or set "
            "CMDSTAN; or remove that setting."
        )
    return toolchain


def resolve_engine(engine: str) -> str:
    """`compiled` or `stanli`, for a study's `engine` setting."""
    if engine == "auto":
        return "compiled" if find_toolchain() else "stanli"
    if engine == "compiled":
        require_toolchain("engine: compiled")
    return engine
