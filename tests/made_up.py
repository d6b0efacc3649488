"""Small random trials and models for tests."""

import numpy as np
import pandas as pd
import pytest

from gazefit.data.trials import MISSED, Trials
from gazefit.engine.toolchain import find_toolchain
from gazefit.model.bound import bind
from gazefit.model.catalogue import resolve_model
from gazefit.model.entries import ModelEntry, catalogue
from gazefit.model.settings import ModelSettings

needs_cmdstan = pytest.mark.skipif(find_toolchain() is None, reason="CmdStan is not installed")
SLOW_ENGINES = ["stanli", pytest.param("compiled", marks=[needs_cmdstan, pytest.mark.slow])]
"""Each program takes over a minute to compile, so `make test` compiles only two."""
NAMED_RULES = [
    name for name in catalogue() if (m := resolve_model(name)).equations and not m.written
]
"""The choice models that plain_loop.py knows."""


def random_trials(
    seed=0, options=3, people=3, missed=0.15, complete=False, ragged=False, longest=9
):
    """One or two games for each person, of unequal length."""
    rng = np.random.default_rng(seed)
    rows = [
        (f"p{person}", str(game), str(trial), "ab"[game], "xyz"[person % 3], 20 + person**2 / 3)
        for person in range(people)
        for game in range(1 + (person + 1) % 2)
        for trial in range(rng.integers(max(2, longest // 2), longest + 1))
    ]
    table = pd.DataFrame(rows, columns=["participant", "game", "trial", "task", "arm", "age"])
    shape = (len(table), options)
    choice = rng.integers(options, size=len(table))
    available = rng.random(shape) < (0.6 if ragged else 2)
    available[np.arange(len(table)), choice] = True
    choice[1:][rng.random(len(table) - 1) < missed] = MISSED
    gaze = rng.dirichlet(np.ones(options), len(table)) * (rng.random(shape) < 0.7)
    gaze[0] = np.arange(options) ** 3 + 0.01
    feedback_gaze = rng.uniform(0, 5, len(table))
    feedback_gaze[1:][rng.random(len(table) - 1) < 0.2] = np.nan
    return Trials(
        ids=table[["participant", "game", "trial"]],
        covariates=table,
        options=tuple("ABCDEFGHIJ"[:options]),
        choice=choice,
        rewards=rng.normal(12, 4, shape),
        complete_feedback=complete,
        available=available,
        reward_variance=rng.uniform(2, 12, shape),
        initial_value=10.0,
        reward_scale=3.0,
        gaze=gaze / np.maximum(gaze.sum(1, keepdims=True), 1e-300),
        feedback_gaze=feedback_gaze,
        ideal={"initial_variance": 20.0, "innovation_variance": 1.5, "decay": 0.1},
    )


def model_of(entry):
    """From a catalogue name, or a mapping as under `define`."""
    if isinstance(entry, str):
        return resolve_model(entry)
    return resolve_model("Test", {"Test": ModelEntry(**entry)})


def bound_to(entry, trials, beliefs=None, **settings):
    return bind(model_of(entry), trials, ModelSettings(**settings), beliefs)


def random_point(hierarchy, rng, spread=0.7):
    """Group parameters and z."""
    group = rng.normal(0, spread, len(hierarchy.priors))
    group[hierarchy.scales] = rng.uniform(0.1, 1, len(group[hierarchy.scales]))
    return group, rng.normal(size=hierarchy.z_shape)
