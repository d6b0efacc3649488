"""A user's own Stan program of the choices: the data that it gets, and what it may not do."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from gazefit.data.trials import Trials
from gazefit.engine.program import Array
from gazefit.engine.source import program_text
from gazefit.engine.syntax import check_syntax
from gazefit.errors import GazefitError
from gazefit.model.inputs import standard_noise, standard_rewards

_COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|"[^"\n]*"', re.DOTALL)
_AXES = {"chain", "draw", "statistic"}  # of a stored fit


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
        "scored": trials.scored.astype(int),
    }
    if not np.isnan(trials.reward_variance).any():
        data["noise"] = standard_noise(trials)
    return data if trials.gaze is None else data | {"gaze": trials.gaze}


def check_own(path: Path, engine: str) -> None:
    """Refuses, before any sampling, a program that cannot be fitted or stored."""
    check_syntax(path, engine)
    bare = _COMMENT_OR_STRING.sub(" ", program_text(path))
    if block := re.search(r"(?:^|\})\s*parameters\s*\{([^}]*)\}", bare):
        names = re.findall(r"(\w+)\s*[;,]", re.sub(r"\[.*?\]|<.*?>", " ", block[1]))
        _refuse_axes(names, _AXES)


def _refuse_axes(names: Iterable[str], axes: set[str]) -> None:
    if taken := sorted(axes.intersection(names)):
        raise GazefitError(
            f"The Stan program has a parameter named `{taken[0]}`, which is the name of an axis "
            f"in stored fits. Rename it, for example to `{taken[0]}_value`."
        )


def without_evidence(code: str, name: str, trials: Trials) -> str | None:
    """Why the program's density cannot give an evidence, and the remedy; None if it can."""
    bare = _COMMENT_OR_STRING.sub(lambda found: "\n" * found[0].count("\n"), code)
    if (trials.scored != trials.responded).any() and not re.search(r"\bscored\b", bare):
        return (
            f"The other models leave choices without gaze unscored, and {name} does not. Declare "
            "`array[n_trials] int scored;`, and score a choice only where it is 1."
        )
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
    labelled = {
        name: (["chain", "draw", *(f"{name}_dim_{i}" for i in range(draws.ndim - 2))], draws)
        for name, draws in variables.items()
        if name in declared
    }
    _refuse_axes(labelled, _AXES.union(*(axes for axes, _ in labelled.values())))
    return xr.Dataset(labelled)
