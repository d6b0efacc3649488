"""Compiling a Stan program to a library that exports BridgeStan's C API."""

import logging
import platform
import shutil
import subprocess
from importlib.metadata import version
from pathlib import Path

from gazefit.engine.cache import cached
from gazefit.engine.toolchain import Toolchain, require_toolchain
from gazefit.errors import GazefitError

log = logging.getLogger(__name__)

ADAPTER = Path(__file__).with_name("adapter.cpp")
NATIVE = "-march=native" if platform.machine() == "x86_64" else "-mcpu=native"
# None of these lets the compiler reorder arithmetic, or assume that numbers are finite.
OPTIMISE = ["-O3", NATIVE, "-fno-math-errno", "-fno-trapping-math", "-ffp-contract=fast"]


def compile_library(code: str, name: str, bundled: bool) -> Path:
    """The cached library for `code`. Only bundled programs are trusted without range checks."""
    toolchain = require_toolchain("engine: compiled")
    stanc = [str(toolchain.cmdstan / "bin/stanc"), *(["--O1"] if bundled else [])]
    compiler = _compiler_command(toolchain) + (["-DSTAN_NO_RANGE_CHECKS"] if bundled else [])
    # The predefined macros spell out the compiler's version and this CPU's features.
    macros = _run([str(toolchain.compiler), NATIVE, "-dM", "-E", "-x", "c++", "-"], name)

    def build(folder: Path) -> Path:
        log.info("Compiling %s. This takes about a minute, once on each kind of machine.", name)
        shutil.copy(ADAPTER, folder)
        (folder / "program.stan").write_text(code, encoding="utf-8")
        _run([*stanc, "program.stan", "--o=program.hpp"], name, folder)
        _run([*compiler, "-I.", "-o", "program.so"], name, folder)
        return folder / "program.so"

    key = [code, ADAPTER.read_text(), macros, _run([stanc[0], "--version"], name)]
    return cached([*key, *stanc, *compiler], ".so", build)


def _compiler_command(toolchain: Toolchain) -> list[str]:
    stan = toolchain.cmdstan / "stan"
    libraries = stan / "lib/stan_math/lib"
    sundials = max(libraries.glob("sundials_*"))
    includes = [
        stan / "src",
        stan / "lib/stan_math",
        max(stan.glob("lib/rapidjson_*")),
        max(libraries.glob("eigen_*")),
        max(libraries.glob("boost_*")),
        sundials / "include",
        sundials / "src/sundials",
        toolchain.tbb_include,
    ]
    api = zip(("MAJOR", "MINOR", "PATCH"), version("bridgestan").split("."), strict=False)
    return [
        str(toolchain.compiler),
        "adapter.cpp",
        *["-std=c++17", *OPTIMISE, "-w", "-pthread"],
        "--param=ggc-min-expand=20",  # saves GCC a fifth of its memory
        *["-shared", "-fPIC", "-fvisibility=hidden"],
        *["-D_REENTRANT", "-DSTAN_THREADS", "-DBOOST_DISABLE_ASSERTS", "-DNDEBUG"],
        *(["-DTBB_INTERFACE_NEW"] if toolchain.tbb_is_new else []),
        *(f"-DBRIDGESTAN_{part}={number}" for part, number in api),
        *(f"-I{folder}" for folder in includes),
        *[f"-L{toolchain.tbb_lib}", f"-Wl,-rpath,{toolchain.tbb_lib}", "-ltbb"],
    ]


def _run(command: list[str], name: str, folder: Path | None = None) -> str:
    done = subprocess.run(command, cwd=folder, input="", capture_output=True, text=True)
    if done.returncode:
        raise GazefitError(f"Could not compile {name}:\n{done.stderr[-3000:]}")
    return done.stdout
