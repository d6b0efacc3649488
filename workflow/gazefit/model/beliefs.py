"""The beliefs that a choice model implies on each trial."""

from dataclasses import dataclass, field

import numpy as np

from gazefit.engine.program import Array
from gazefit.model.choosing import Chooser

CHUNK_VALUES = 100_000  # draws × games × options at a step: these stay in the processor's cache


@dataclass(frozen=True)
class Beliefs:
    """Posterior means by trial and option, before that trial's outcome; NaN where it has none."""

    probability: Array
    value: Array
    """In reward units."""
    uncertainty: Array
    """What earns the bonus: a standard deviation or surprise in reward units, or a count's."""
    log_variance: Array
    """The log of the mean variance, on the models' scale."""
    others: dict[str, Array] = field(default_factory=dict)
    """Every other state, and all that `learn` assigns, on the models' scale."""
    converged: bool = True
    """Whether the fit behind them did."""


def mean_beliefs(chooser: Chooser, group: Array, z: Array) -> Beliefs:
    """Beliefs averaged over these draws of the group parameters and z."""
    trials = chooser.trials
    means: dict[str, Array] = {}
    chunk = max(1, CHUNK_VALUES // (len(trials.game_start) * len(trials.options)))
    for start in range(0, len(group), chunk):
        draws = group[start : start + chunk], z[start : start + chunk]
        for name, total in chooser.totals(chooser.parameters(*draws)).items():
            means[name] = total / len(group) + means.get(name, 0)
    return as_beliefs(chooser, means)


def as_beliefs(chooser: Chooser, means: dict[str, Array]) -> Beliefs:
    """From the mean over draws of `Chooser.totals`."""
    trials = chooser.trials
    means = dict(means)
    absent, scale = np.full(trials.available.shape, np.nan), trials.reward_scale
    with np.errstate(divide="ignore", invalid="ignore"):
        log_variance = np.log(means.get("variance", absent))
    return Beliefs(
        means.pop("probability"),
        trials.initial_value + scale * means.pop("value", absent),
        means.pop("uncertainty", absent) * (1 if chooser.model.counts else scale),
        log_variance,
        means,
    )
