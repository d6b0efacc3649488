import re
import subprocess

import pytest

from gazefit.bundle import STAN
from gazefit.engine.toolchain import find_toolchain
from made_up import needs_cmdstan


@needs_cmdstan
@pytest.mark.parametrize("program", ["choice", "relative_fixation", "absolute_fixation"])
def test_stanc_keeps_the_fast_memory_layout(program, tmp_path):
    """Only the few group parameters may be arrays of structs."""
    options = ["--O1", "--debug-mem-patterns", f"--include-paths={STAN}", f"--o={tmp_path}/out.hpp"]
    command = [find_toolchain().cmdstan / "bin/stanc", *options, STAN / f"{program}.stan"]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert set(re.findall(r"(\w+): AoS$", listing, re.MULTILINE)) == {"group", "group_raw", "felt"}
