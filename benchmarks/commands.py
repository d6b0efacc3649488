"""The Python API against `gazefit run` on one study: new processes, with nothing to compile."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import gazefit
from benchmarks.cases import CORES
from gazefit.engine.program import Program

NOTEBOOK = """
import sys, gazefit
study = gazefit.load(sys.argv[1])
fits = [gazefit.fit(study, name, int(sys.argv[2])) for name in study.file.config.fitted]
gazefit.compare(fits), [gazefit.summarise(study, fit) for fit in fits]
"""


def time_commands(study="quickstart"):
    for model in gazefit.load(study).file.config.fitted.values():
        if model.program:
            Program(model.program).prepare()
    program = Path(sys.executable).with_name("gazefit")
    with tempfile.TemporaryDirectory() as out:
        run = [program, "run", study, "--out", out, "--cores", str(CORES)]
        commands = {
            "Python API: fits and tables": [sys.executable, "-c", NOTEBOOK, study, str(CORES)],
            "gazefit run: also figures and a report": run,
            "gazefit run, with nothing to do": run,
            "gazefit check": [program, "check", study],
        }
        for name, command in commands.items():
            started = time.perf_counter()
            done = subprocess.run(command, capture_output=True, text=True)
            failure = f", FAILED\n{done.stderr}" if done.returncode else ""
            print(f"{study}, {name}: {time.perf_counter() - started:.1f} s{failure}")
