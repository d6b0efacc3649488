"""Correlation matrices from partial correlations (Lewandowski, Kurowicka and Joe 2009)."""

import math

import numpy as np
from numpy.typing import NDArray

from gazefit.config.priors import Prior

SHAPE = 2  # of the LKJ distribution


def _size(pairs: int) -> int:
    return (1 + math.isqrt(1 + 8 * pairs)) // 2


def partial_priors(pairs: int) -> list[Prior]:
    """Normals with the variances that the LKJ distribution gives each inverse tanh."""
    from scipy.special import polygamma

    size = _size(pairs)
    shapes = SHAPE + (size - 2 - np.tril_indices(size, -1)[1]) / 2
    return [Prior("normal", (0.0, float(sd))) for sd in np.sqrt(polygamma(1, shapes) / 2)]


def correlation_matrix(partials: NDArray[np.float64]) -> NDArray[np.float64]:
    """From ... × pair, the inverse tanh of each partial correlation."""
    size = _size(partials.shape[-1])
    partial = np.broadcast_to(np.eye(size), (*partials.shape[:-1], size, size)).copy()
    partial[..., *np.tril_indices(size, -1)] = np.tanh(partials)
    unexplained = np.roll(np.sqrt(1 - partial**2), 1, -1)
    unexplained[..., 0] = 1
    factor = partial * unexplained.cumprod(-1)
    return factor @ factor.mT
