"""Group priors as SciPy distributions, for simulating from them and for power-scaling."""

from typing import Any

import numpy as np
from scipy import stats

from gazefit.config.priors import Prior
from gazefit.inference.correlations import correlation_matrix
from gazefit.inference.hierarchy import Array, Hierarchy


def _unfolded(prior: Prior) -> Any:
    family, (*others, last) = prior.general_form()
    match family:
        case "normal":
            return stats.norm(*others, last)
        case "student_t":
            return stats.t(*others, last)
        case "gamma":
            return stats.gamma(*others, scale=1 / last)
        case _:
            return stats.lognorm(last, scale=np.exp(others[0]))


def quantile(prior: Prior, probability: Any) -> Any:
    return _unfolded(prior).ppf((1 + probability) / 2 if prior.is_half else probability)


def log_prior(prior: Prior, x: Array) -> Array:
    return _unfolded(prior).logpdf(x) + np.log(2) * prior.is_half


def spread(prior: Prior) -> float:
    """Half the width of the central 68%: the standard deviation, for a normal prior."""
    return float(np.diff(quantile(prior, stats.norm.cdf([-1, 1])))[0] / 2)


def draw_prior(hierarchy: Hierarchy, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Group parameters (draw × parameter) and z (draw × unit × deviation)."""
    group = np.column_stack([quantile(prior, rng.random(count)) for prior in hierarchy.priors])
    return group, draw_units(hierarchy, group, rng)


def draw_units(hierarchy: Hierarchy, group: Array, rng: np.random.Generator) -> Array:
    """New units' z, for each draw of the group parameters."""
    z = rng.standard_normal((len(group), *hierarchy.z_shape))
    if hierarchy.correlated:
        matrix = correlation_matrix(group[:, hierarchy.partials])
        joint = (
            rng.standard_normal((*z.shape[:2], matrix.shape[-1])) @ np.linalg.cholesky(matrix).mT
        )
        if hierarchy.score is not None:  # moved to what that score implies
            surprise = np.nan_to_num(hierarchy.score.to_numpy() - joint[..., -1])
            joint += surprise[..., None] * matrix[:, None, -1]
        columns = [hierarchy.slot(name) - 1 for name in hierarchy.correlated]
        z[..., columns] = joint[..., : len(columns)]
    return z
