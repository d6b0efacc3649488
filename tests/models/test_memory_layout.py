import re
import subprocess

import pytest

from gazefit.bundle import STAN
from gazefit.engine.source import program_text
from gazefit.engine.toolchain import find_toolchain
from made_up import bound_to, needs_cmdstan, random_trials


@needs_cmdstan
@pytest.mark.parametrize(
    "name",
    ["aKFL-aUCB", "KF-UCB-decay", "Delta-GainLoss", "relative_fixation", "absolute_fixation"],
)
def test_stanc_keeps_the_fast_memory_layout(name, tmp_path):
    """Only the few group parameters may be arrays of structs."""
    if name.endswith("fixation"):
        code = program_text(STAN / f"{name}.stan")
    else:
        code = bound_to(name, random_trials()).stan.program.code
    (tmp_path / "program.stan").write_text(code, encoding="utf-8")
    command = [
        find_toolchain().cmdstan / "bin/stanc",
        "--O1",
        "--debug-mem-patterns",
        "program.stan",
    ]
    listing = subprocess.run(
        command, capture_output=True, text=True, check=True, cwd=tmp_path
    ).stdout
    assert set(re.findall(r"(\w+): AoS$", listing, re.MULTILINE)) == {"group", "group_raw", "felt"}
