"""A study's trials: read from its table, or simulated and then read in the same way."""

from pathlib import Path
from typing import Any

from gazefit.bandit.data.config import TrialSettings
from gazefit.bandit.data.read import read_trials
from gazefit.bandit.trials import Trials


def prepare_trials(spec: dict[str, Any], folder: Path) -> Trials:
    """`spec` is `BanditStudy.trial_spec()`. Simulated files are written to `folder`."""
    if "design" not in spec:
        return read_trials(TrialSettings(**spec["trials"]))

    from gazefit.bandit.models.catalogue import Model
    from gazefit.bandit.models.settings import ModelSettings
    from gazefit.bandit.replica import simulate_experiment, write_experiment
    from gazefit.bandit.simulated_config import Design
    from gazefit.seeds import derive_seed

    settings, study = ModelSettings(**spec["settings"]), spec["trials"]
    models = {family: Model(**model) for family, model in spec["generating"].items()}
    seed = derive_seed(settings.seed, "simulate")
    trials = simulate_experiment(Design(**spec["design"]), models, study, settings, seed)
    return read_trials(
        write_experiment(trials, study, settings.feedback_gaze_bound, folder, seed + 1)
    )
