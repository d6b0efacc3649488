"""Parsing a Stan program without building it."""

import subprocess
import tempfile
from pathlib import Path

from gazefit.engine.source import program_text
from gazefit.engine.toolchain import require_toolchain, resolve_engine
from gazefit.errors import GazefitError


def check_syntax(path: Path, engine: str) -> None:
    """Raises what the parser of the engine that will run the program has against it."""
    parse = _stanc_objection if resolve_engine(engine) == "compiled" else _stanli_objection
    if objection := parse(program_text(path)):
        raise GazefitError(f"{path} is not a valid Stan program. Stan says:\n{objection.strip()}")


def _stanc_objection(code: str) -> str | None:
    stanc = require_toolchain("engine: compiled").cmdstan / "bin/stanc"
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "program.stan").write_text(code, encoding="utf-8")
        done = subprocess.run([stanc, "program.stan"], cwd=folder, capture_output=True)
    return done.stderr.decode(errors="replace") if done.returncode else None


def _stanli_objection(code: str) -> str | None:
    import stanli

    try:
        stanli.stan_to_mir(code)
    except (RuntimeError, ValueError) as error:
        return str(error)
    return None
