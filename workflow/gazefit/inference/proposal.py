"""An approximation to a hierarchical posterior that is easy to draw from: a dense normal over the
group parameters and, given them, a small Student t for each unit."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import stats
from scipy.special import gammaln

from gazefit.engine.program import Array

FOLDS = 3  # fitted on one third, used on the next: no two thirds vouch for each other
TAIL_DF = 12

Terms = Callable[[Array, Array], tuple[Array, Array]]
"""From draw × group and draw × unit × parameter, the log density's group and unit terms."""


@dataclass(frozen=True)
class Proposal:
    group: stats.rv_continuous
    group_mean: Array
    weights: Array  # (1 + group) × unit × parameter
    factor: Array  # unit × parameter × parameter

    @staticmethod
    def fitted(group: Array, units: Array) -> Proposal:
        count, size = group.shape
        mean = group.mean(0)
        predictors = np.column_stack([np.ones(count), group - mean])
        solve = np.linalg.pinv(predictors)
        weights = np.tensordot(solve, units, 1)
        residual = (units - np.tensordot(predictors, weights, 1)).transpose(1, 2, 0)
        covariance = residual @ residual.mT / max(count - size - 1, 1)
        factor = np.linalg.cholesky(covariance * (TAIL_DF - 1) / TAIL_DF)
        normal = stats.multivariate_normal(
            mean, stats.Covariance.from_cholesky(np.linalg.cholesky(np.atleast_2d(np.cov(group.T))))
        )
        return Proposal(normal, mean, weights, factor)

    def unit_means(self, group: Array) -> Array:
        return self.weights[0] + np.tensordot(group - self.group_mean, self.weights[1:], 1)

    def draw_units(self, means: Array, rng: np.random.Generator) -> Array:
        spread = np.sqrt(TAIL_DF / rng.chisquare(TAIL_DF, (*means.shape[:2], 1)))
        return means + _per_unit(self.factor, spread * rng.standard_normal(means.shape))

    def unit_log_density(self, units: Array, means: Array) -> Array:
        size = units.shape[-1]
        distance = np.square(_per_unit(np.linalg.inv(self.factor), units - means)).sum(-1)
        constant = gammaln((TAIL_DF + size) / 2) - gammaln(TAIL_DF / 2)
        constant -= size / 2 * np.log(TAIL_DF * np.pi) + np.linalg.slogdet(self.factor)[1]
        return constant - (TAIL_DF + size) / 2 * np.log1p(distance / TAIL_DF)


def _per_unit(matrices: Array, vectors: Array) -> Array:
    return (vectors.transpose(1, 0, 2) @ matrices.mT).transpose(1, 0, 2)


def by_fold(group: Array, units: Array) -> list[tuple[NDArray[np.intp], Proposal]]:
    """Each stretch of the chains, with a proposal that was fitted to the one before. There are none
    if the draws are too few or too alike."""
    folds = np.array_split(np.arange(group.shape[1]), FOLDS)
    try:
        fitted = [Proposal.fitted(pooled(group[:, f]), pooled(units[:, f])) for f in folds]
    except np.linalg.LinAlgError:
        return []
    return [(fold, fitted[index - 1]) for index, fold in enumerate(folds)]


def pooled(draws: Array) -> Array:
    """Chain after chain."""
    return draws.reshape(draws.shape[0] * draws.shape[1], *draws.shape[2:])
