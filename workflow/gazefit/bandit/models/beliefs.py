"""The beliefs that a choice model implies on each trial."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from gazefit.bandit.models.catalogue import Model
from gazefit.bandit.models.choice_design import Index, choice_design
from gazefit.bandit.trials import Trials
from gazefit.engine.program import Array, Program
from gazefit.inference.hierarchical_fit import PREDICTIONS, HierarchicalModel
from gazefit.inference.hierarchy import Hierarchy


@dataclass(frozen=True)
class Beliefs:
    """Posterior means by trial and option, in reward units, before that trial's outcome."""

    probability: Array
    value: Array
    uncertainty: Array
    """What earns the bonus: a standard deviation, a surprise, or 1 / sqrt(1 + count)."""
    log_variance: Array
    """The log of the mean variance, on the models' scale."""
    converged: bool = True
    """Whether the fit behind them did."""


def mean_beliefs(
    model: Model,
    trials: Trials,
    hierarchy: Hierarchy,
    cell: Index,
    group: Array,
    z: Array,
    engine: str = "auto",
) -> Beliefs:
    """Beliefs averaged over these draws of the group parameters and z."""
    design = choice_design(model, trials, hierarchy, cell, engine, every_option=True)
    bound = HierarchicalModel(Program(model.program, engine), hierarchy, design.data)
    probability, states = np.zeros(design.view.shape), np.zeros((design.data["n_states"], 3))
    for chunk in bound.generate_all(["view_logit", "state"], PREDICTIONS, group, z):
        logit = np.where(trials.available, chunk["view_logit"][:, design.view], -np.inf)
        probability += softmax(logit, axis=-1).sum(0)
        states += chunk["state"].sum(0)
    value, variance, uncertainty = np.moveaxis(states[design.state] / len(group), -1, 0)
    scale = trials.reward_scale
    spread = scale if model.has("initial_variance") else 1.0  # a count has no units
    return Beliefs(
        probability / len(group),
        trials.initial_value + scale * value,
        spread * uncertainty,
        np.log(variance),
    )
