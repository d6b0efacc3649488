"""A study small enough to run whole in a test, and the command line to run it with."""

import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import yaml

REFERENCE = Path(__file__).parent / "reference"
GAZEFIT = str(Path(sys.executable).with_name("gazefit"))


def small_table():
    table = pd.read_csv(REFERENCE / "kfl_ucb.csv")
    return table[(table["participant"] <= "p06") & (table["trial"] <= 30)]


def write_study(folder, table=None, name="small", **changes):
    folder.mkdir(parents=True, exist_ok=True)
    if table is not None or not (folder / "trials.csv").exists():
        (small_table() if table is None else table).to_csv(folder / "trials.csv", index=False)
    columns = {key: key for key in ("participant", "trial", "choice", "reward")}
    study = {
        "data": {"path": "trials.csv", "columns": columns, "decimal": "."},
        "options": [1, 2, 3, 4, 5, 6],
        "models": ["Delta-SM", "WSLS"],
    }
    path = folder / f"{name}.yaml"
    path.write_text(yaml.safe_dump(study | changes), encoding="utf-8")
    return path


def gazefit(*arguments, cwd, succeeds=True, env=None, **options):
    """Runs the command, and returns all that it printed."""
    done = subprocess.run(
        [GAZEFIT, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | (env or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        **options,
    )
    assert (done.returncode == 0) == succeeds, done.stdout
    assert "Traceback" not in done.stdout, done.stdout
    return done.stdout


def tables_in(folder):
    """Every table, timings aside."""
    return {
        path.name: pd.read_csv(path).drop(columns="seconds", errors="ignore").to_csv()
        for path in sorted((folder / "tables").glob("*.csv"))
    }
