"""A plain `pip install` of the wheel, with no CmdStan and no compiler in reach."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd

from small_study import small_table

ROOT = Path(__file__).parents[2]


def test_init_check_and_run_from_a_new_virtual_environment(tmp_path):
    def call(*command, **options):
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    binaries = tmp_path / "new env é" / "bin"
    call(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
    call(sys.executable, "-m", "venv", binaries.parent)
    call(binaries / "python", "-m", "pip", "install", "--no-compile", *tmp_path.glob("*.whl"))

    folder = tmp_path / "mon étude"
    folder.mkdir()
    small_table().to_csv(folder / "my trials.csv", index=False)
    env = {"HOME": str(tmp_path), "PATH": os.defpath, "LANG": "C.UTF-8"}
    call(binaries / "gazefit", "init", "my trials.csv", cwd=folder, env=env)
    assert "180" in call(binaries / "gazefit", "check", "my_trials.yaml", cwd=folder, env=env)
    study = folder / "my_trials.yaml"
    two = re.sub(r"(?m)^models: .*", "models: [Repeat, Delta-SM]", study.read_text("utf-8"))
    study.write_text(two, "utf-8")
    call(binaries / "gazefit", "run", "my_trials.yaml", cwd=folder, env=env)

    results = folder / "results/my_trials"
    assert pd.read_csv(results / "tables/evidence.csv")["reliable"].tolist() == [True] * 2
    assert "stanli" in (results / "report.html").read_text()
