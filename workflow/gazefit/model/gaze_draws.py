"""Random gaze from the two fixation regressions."""

import numpy as np
from scipy import stats
from scipy.special import softmax

from gazefit.engine.program import Array

REJECTION_ROUNDS = 40
GRID_POINTS = 2000


def draw_shares(logit: Array, precision: Array, smallest: float, rng: np.random.Generator) -> Array:
    """Trial × option shares (Eq. 5-7). Those below `smallest` go undetected."""
    concentration = np.maximum(softmax(logit, axis=1) * precision[:, None], 1e-300)
    # On the log scale: gamma variates of a tiny shape underflow.
    log_gamma = (
        np.log(rng.gamma(concentration + 1)) - rng.exponential(size=logit.shape) / concentration
    )
    shares = softmax(log_gamma, axis=1)
    shares[shares < smallest] = 0
    return shares / shares.sum(1, keepdims=True)


def draw_durations(
    location: Array, scale: Array, shape: Array, bound: float, rng: np.random.Generator
) -> Array:
    """From skew normals truncated to [0, bound] (Eq. 8)."""
    duration, waiting = np.empty(len(location)), np.arange(len(location))
    for _ in range(REJECTION_ROUNDS):
        drawn = stats.skewnorm.rvs(
            shape[waiting], location[waiting], scale[waiting], size=len(waiting), random_state=rng
        )
        duration[waiting] = drawn
        waiting = waiting[(drawn < 0) | (drawn > bound)]
        if not len(waiting):
            break
    # What is left lies in a tail, with its mass against one end: invert its distribution on a
    # grid that is finest at both ends.
    edges = bound * (1 - np.cos(np.linspace(0, np.pi, GRID_POINTS))) / 2
    for i in waiting:
        log_density = stats.skewnorm.logpdf(
            (edges[1:] + edges[:-1]) / 2, shape[i], location[i], scale[i]
        )
        cumulative = np.cumsum(softmax(log_density + np.log(np.diff(edges))))
        duration[i] = np.interp(rng.random(), np.append(0, cumulative), edges)
    return duration
