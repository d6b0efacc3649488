"""A study's trials: read from its table, or simulated and then read in the same way."""

from pathlib import Path
from typing import Any

from gazefit.bandit.data.config import TrialSettings
from gazefit.bandit.data.read import read_trials
from gazefit.bandit.trials import Trials
from gazefit.seeds import derive_seed


def prepare_trials(spec: dict[str, Any], folder: Path) -> Trials:
    """`spec` is `BanditStudy.trial_spec()`. Simulated files are written to `folder`."""
    if "design" not in spec:
        return read_trials(TrialSettings(**spec["trials"]))

    from gazefit.bandit.replica import simulate_spec, write_experiment  # a slow import

    seed = derive_seed(spec["settings"]["seed"], "simulate")
    trials, bound = simulate_spec(spec, seed), spec["settings"]["feedback_gaze_bound"]
    return read_trials(write_experiment(trials, spec["trials"], bound, folder, seed + 1))
