"""Running the workflow on given studies, from any folder."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock, Timeout

from gazefit.bundle import ROOT
from gazefit.errors import GazefitError
from gazefit.files import write_text
from gazefit.tasks import StudyFile


def run_workflow(
    studies: Sequence[StudyFile], out: Path, cores: str, snakemake_arguments: Sequence[str] = ()
) -> None:
    """Snakemake works inside `out`, so no path of the user's passes through its patterns."""
    out = out.absolute()
    state = out / ".snakemake"
    state.mkdir(parents=True, exist_ok=True)
    data = Path(os.environ.get("GAZEFIT_DATA") or "data/downloads").absolute()
    command = [
        *[sys.executable, "-P", "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile")],
        *["--workflow-profile", str(ROOT / "workflow/profiles/default")],
        *["--configfile", ".snakemake/studies.json", "--cores", cores],
        "--nolock",  # Snakemake's lock outlives a killed run; the one below does not
        *snakemake_arguments,
    ]
    try:
        with FileLock(state / "gazefit.lock", timeout=0):
            config = {"studies": [str(study.path) for study in studies], "results": "."}
            write_text(json.dumps(config), state / "studies.json")
            done = subprocess.run(command, cwd=out, env=os.environ | {"GAZEFIT_DATA": str(data)})
    except Timeout:
        raise GazefitError(
            f"Another run is writing to {out}. Wait for it, or choose another --out."
        ) from None
    if done.returncode:
        raise GazefitError(
            f"Some jobs failed: see the messages above, or the logs folders under {out}. "
            "Finished fits are kept, and the same command resumes."
        )
