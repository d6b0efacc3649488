"""Running the workflow on given studies, from any folder."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from gazefit.bundle import ROOT
from gazefit.engine.cache import cache_folder
from gazefit.errors import RESUMING, GazefitError
from gazefit.files import write_text
from gazefit.pipeline.board import Board
from gazefit.pipeline.events import FOLDER_VARIABLE, EventReader
from gazefit.pipeline.terminal import follow
from gazefit.reading.config import data_folder
from gazefit.tasks import StudyFile
from gazefit.wording import listing

LOG_TAIL = 15  # lines


def run_workflow(
    studies: Sequence[StudyFile],
    out: Path,
    cores: str,
    snakemake_arguments: Sequence[str] = (),
    *,
    own_output: bool = False,
) -> None:
    """Snakemake works inside `out`, so no path of the user's passes through its patterns.

    With `own_output`, Snakemake prints for itself; otherwise what it prints goes to a log.
    """
    out = out.absolute()
    state = out / ".snakemake"
    if not _is_writable(state):
        raise GazefitError(f"Cannot write to {out}. Choose another folder with --out.")
    environment = os.environ | {
        "GAZEFIT_DATA": str(data_folder()),
        "GAZEFIT_CACHE": str(cache_folder()),
    }
    if not _is_writable(user_cache_path("snakemake")):  # Matplotlib and Numba write beside it
        environment |= dict.fromkeys(("XDG_CACHE_HOME", "MPLCONFIGDIR"), str(state / "cache"))
    command = [
        *[sys.executable, "-P", "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile")],
        *["--workflow-profile", str(ROOT / "workflow/profiles/default")],
        *["--configfile", ".snakemake/studies.json", "--cores", cores],
        "--nolock",  # Snakemake's lock outlives a killed run; the one below does not
        *snakemake_arguments,
    ]
    try:
        with FileLock(state / "gazefit.lock", timeout=0):
            config = {
                "studies": [str(study.path) for study in studies],
                "results": ".",
                "launched": True,
            }
            write_text(json.dumps(config), state / "studies.json")
            (_run_aloud if own_output else _run_with_progress)(command, out, environment)
    except Timeout:
        raise GazefitError(
            f"Another run is writing to {out}. Wait for it, or choose another --out."
        ) from None


def _run_aloud(command: list[str], out: Path, environment: dict[str, str]) -> None:
    with _started(command, cwd=out, env=environment) as snakemake:
        if snakemake.wait():
            raise GazefitError(
                f"The run failed: see the messages above, or the logs folders under {out}. "
                + RESUMING
            )


def _run_with_progress(command: list[str], out: Path, environment: dict[str, str]) -> None:
    log = out / ".snakemake" / "log" / f"{datetime.now():%Y-%m-%dT%H%M%S.%f}.gazefit.log"
    log.parent.mkdir(exist_ok=True)
    print(f"Full log: {log}", flush=True)
    with (
        log.open("wb") as file,
        tempfile.TemporaryDirectory(dir=log.parent, ignore_cleanup_errors=True) as events,
        _started(
            command, cwd=out, env=environment | {FOLDER_VARIABLE: events}, stdout=file, stderr=file
        ) as snakemake,
    ):
        board = follow(EventReader(Path(events)), lambda: snakemake.poll() is None)
    if snakemake.returncode:
        raise GazefitError(_failure(board, log))
    if not board.lines:
        print("Nothing to be done: the results are up to date.")


def _failure(board: Board, log: Path) -> str:
    printed = log.read_text(encoding="utf-8", errors="replace")
    if not board.lines and (refusal := re.search(r"^Error: (.*)", printed, re.M | re.S)):
        return refusal[1].strip()
    if killed := [line.label for line in board.lines if line.having("running")]:
        return (
            f"The work on {listing(killed)} ended without a word, as it does when memory or time "
            f"runs out. Try fewer --cores, and see {log}. {RESUMING}"
        )
    if board.errors:
        return f"Some jobs failed: see the messages above, or {log}. {RESUMING}"
    return "\n".join([f"Snakemake failed. {log} ends:", *printed.splitlines()[-LOG_TAIL:]])


def slurm_profile() -> list[str]:
    """Snakemake's arguments for the bundled Slurm profile."""
    if not find_spec("snakemake_executor_plugin_slurm"):
        raise GazefitError("--slurm needs: pip install snakemake-executor-plugin-slurm")
    return ["--profile", str(ROOT / "workflow/profiles/slurm")]


def _is_writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True


@contextmanager
def _started(command: list[str], **options: Any) -> Iterator[subprocess.Popen]:
    snakemake = subprocess.Popen(command, stdin=subprocess.PIPE, **options)
    try:
        yield snakemake
    finally:
        snakemake.communicate()  # closes its input, which stops it: see lifeline.py
