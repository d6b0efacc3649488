"""Running the workflow on given studies, from any folder."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from gazefit.bundle import ROOT
from gazefit.engine.cache import cache_folder
from gazefit.errors import GazefitError
from gazefit.files import write_text
from gazefit.reading.config import data_folder
from gazefit.tasks import StudyFile


def run_workflow(
    studies: Sequence[StudyFile], out: Path, cores: str, snakemake_arguments: Sequence[str] = ()
) -> None:
    """Snakemake works inside `out`, so no path of the user's passes through its patterns."""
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
            failed = _wait_for(
                subprocess.Popen(command, cwd=out, env=environment, stdin=subprocess.PIPE)
            )
    except Timeout:
        raise GazefitError(
            f"Another run is writing to {out}. Wait for it, or choose another --out."
        ) from None
    if failed:
        raise GazefitError(
            f"Some jobs failed: see the messages above, or the logs folders under {out}. "
            "Finished fits are kept, and the same command resumes."
        )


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


def _wait_for(snakemake: subprocess.Popen) -> int:
    try:
        return snakemake.wait()
    finally:
        snakemake.communicate()  # closes its input, which stops it: see lifeline.py
