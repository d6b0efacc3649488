"""Finding CmdStan and a C++ compiler, with or without an activated environment."""

import os
import shutil
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from gazefit.errors import GazefitError


@dataclass(frozen=True)
class Toolchain:
    cmdstan: Path
    compiler: Path
    tbb_include: Path
    tbb_lib: Path
    tbb_is_new: bool


@cache
def find_toolchain() -> Toolchain | None:
    """CmdStan from $CMDSTAN, this environment, or the newest under ~/.cmdstan."""
    candidates = [
        *([Path(os.environ["CMDSTAN"])] if os.environ.get("CMDSTAN") else []),
        Path(sys.prefix) / "bin" / "cmdstan",
        *sorted(Path.home().glob(".cmdstan/cmdstan-*"), reverse=True),
    ]
    cmdstan = next((folder for folder in candidates if (folder / "bin/stanc").is_file()), None)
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


def require_toolchain(setting: str) -> Toolchain:
    toolchain = find_toolchain()
    if toolchain is None:
        raise GazefitError(
            f"`{setting}` needs CmdStan and a C++ compiler, and they were not found. Install "
            "cmdstan and cxx-compiler from conda-forge, or set CMDSTAN; or remove that setting."
        )
    return toolchain


def resolve_engine(engine: str) -> str:
    """`compiled` or `stanli`, for a study's `engine` setting."""
    if engine == "auto":
        return "compiled" if find_toolchain() else "stanli"
    if engine == "compiled":
        require_toolchain("engine: compiled")
    return engine
