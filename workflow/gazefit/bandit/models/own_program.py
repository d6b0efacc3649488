"""A user's own Stan program of the choices: the data that it gets, and what it may not do."""

import re
from typing import Any

import numpy as np
import xarray as xr

from gazefit.bandit.models.features import standard_noise, standard_rewards
from gazefit.bandit.trials import Trials
from gazefit.engine.program import Array
from gazefit.errors import GazefitError

_COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|"[^"\n]*"', re.DOTALL)


def own_data(trials: Trials, unit: str) -> dict[str, Any]:
    """The data block of docs/models.md. A program declares only what it uses."""
    participant = trials.ids["participant"].factorize()[0][trials.game_start]
    game_unit = participant if unit == "participant" else np.arange(len(participant))
    data = {
        "n_trials": len(trials),
        "n_options": len(trials.options),
        "n_games": len(game_unit),
        "n_units": int(game_unit.max()) + 1,
        "game_start": np.append(trials.game_start, len(trials)) + 1,
        "game_unit": game_unit + 1,
        "choice": trials.choice + 1,
        "available": trials.available.astype(int),
        "observed": trials.observed.astype(int),
        "reward": np.where(trials.observed, standard_rewards(trials), 0.0),
        "noise": standard_noise(trials),
    }
    return data if trials.gaze is None else data | {"gaze": trials.gaze}


def dropped_constants(code: str, name: str) -> str | None:
    """Why the program's density cannot give an evidence, and the remedy; None if it can."""
    bare = _COMMENT_OR_STRING.sub(lambda found: "\n" * found[0].count("\n"), code)
    found = re.search(r"~|_lup[dm]f\b", bare)
    if not found:
        return None
    line = bare.count("\n", 0, found.start()) + 1
    return (
        f"{name} uses `{found[0]}` on line {line}, which drops constants that the evidence needs. "
        "Write `y ~ normal(a, b);` as `target += normal_lpdf(y | a, b);`, and use only `_lpdf` "
        "and `_lpmf` functions."
    )


def label_own(declared: set[str], variables: dict[str, Array]) -> xr.Dataset:
    """The variables of the program's `parameters` block."""
    if not declared:
        raise GazefitError("The Stan program has no parameters.")
    return xr.Dataset(
        {
            name: (["chain", "draw", *(f"{name}_dim_{i}" for i in range(draws.ndim - 2))], draws)
            for name, draws in variables.items()
            if name in declared
        }
    )
