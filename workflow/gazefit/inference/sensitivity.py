"""How far group-level posteriors rest on their priors: power-scaling (Kallioinen et al. 2024)."""

import numpy as np
import pandas as pd
from arviz_stats.base import array_stats
from scipy.special import ndtr, softmax

from gazefit.config.priors import Prior
from gazefit.inference.hierarchy import Array, Hierarchy
from gazefit.inference.posterior import LABELS, correlation_labels, location_and_scale_labels
from gazefit.inference.priors import log_prior, quantile

POWERS = (0.99, 1.01)  # ArviZ's defaults, as is the threshold
SENSITIVE = 0.05
LEAST_INFORMATION = 0.05  # nats
NOT_INFORMED, PRIOR_MATTERS, INFORMED = "not informed", "prior matters", "informed"


def power_sensitivity(group: Array, log_density: Array) -> Array:
    """Of each column of draw × quantity, to raising that part of the posterior to a power."""
    low, high = (softmax(array_stats.power_scale_lw(log_density, power))[None] for power in POWERS)
    return np.array([array_stats.power_scale_sense(x[None], low, high, *POWERS) for x in group.T])


def information(prior: Prior, draws: Array) -> float:
    """The posterior's divergence from the prior, in nats, by a normal approximation on the scale
    that makes the prior standard normal. It is 0 only if the data neither move nor narrow it."""
    grid = np.linspace(-7, 7, 561)
    scores = np.interp(draws, quantile(prior, ndtr(grid)), grid)
    variance = max(scores.var(), 1e-12)
    return float(scores.mean() ** 2 + variance - 1 - np.log(variance)) / 2


def sensitivity_table(
    hierarchy: Hierarchy, group: Array, some: Array, log_lik: Array
) -> pd.DataFrame:
    """`group` is all draws, and `log_lik` the total log likelihood at `some` of them.

    Only the group-level priors are scaled: the units' distribution is part of the model. Whether
    the data inform a parameter is judged by `information`, since the sensitivity to a likelihood
    of many units has a Monte Carlo error of the size of its threshold.
    """
    labels = location_and_scale_labels(hierarchy)
    for name, effect in hierarchy.effects:
        count = effect.covariates.shape[1]
        terms = [f"{effect.column}, contrast {i + 1}" for i in range(count)]
        labels += [(name, "effect", term) for term in (effect.terms if count == 1 else terms)]
    labels += correlation_labels(hierarchy)
    columns = list(zip(hierarchy.priors, group.T, strict=True))
    table = pd.DataFrame(labels, columns=LABELS).assign(
        prior_sensitivity=power_sensitivity(group, np.sum([log_prior(*c) for c in columns], 0)),
        likelihood_sensitivity=power_sensitivity(some, log_lik),
        information=[information(*column) for column in columns],
    )
    faults = [table["information"] < LEAST_INFORMATION, table["prior_sensitivity"] >= SENSITIVE]
    return table.assign(diagnosis=np.select(faults, [NOT_INFORMED, PRIOR_MATTERS], INFORMED))
