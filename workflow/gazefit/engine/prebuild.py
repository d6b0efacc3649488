"""Compiling ahead of the fits, so that none of them holds cores while it waits."""

from pathlib import Path

from gazefit.engine.cmdstan import compile_executable
from gazefit.engine.program import Program
from gazefit.files import write_text
from gazefit.layout import Layout


def prebuild(layout: Layout, spec: dict, threads: int) -> None:
    """Job: fills the cache. A fit on a machine with another CPU compiles again by itself."""
    program = Program(Path(spec["path"]), spec["engine"])
    program.prepare()
    if spec["sampler"] == "cmdstan":
        compile_executable(program.code)
    write_text(program.engine, layout.work(f"built-{spec['name']}"))
