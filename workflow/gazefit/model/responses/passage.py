"""Random first passages of a Brownian motion through stages, compiled by Numba."""

import math

import numpy as np
from numba import njit

STEP = 0.01  # of variance, between bounds of ±1
MOST_STEPS = 100_000  # of a trial


@njit(cache=True, error_model="numpy")
def first_passages(
    start: np.ndarray, first: np.ndarray, lines: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """By trial: whether the upper bound is reached, in which stage, and after what share of it.

    A trial's stages run from its element of `first` to the next. `lines` are those of Stan's
    `staged_scores`. The last stage goes on for as long as it takes.
    """
    upper, stages, shares = np.zeros(len(start), np.bool_), first[:-1].copy(), np.zeros(len(start))
    for trial, position in enumerate(start):
        stage, passed, bound = first[trial], 0.0, 1.0
        for _ in range(MOST_STEPS * (first[trial + 1] > stage)):
            variance, drift, closing = lines[0, stage], lines[1, stage], 1 - lines[2, stage]
            share = STEP * bound * bound / (variance * max(1.0, abs(drift * bound) / 3))
            share = min(share, 0.1 * bound / max(abs(closing), 1e-12))
            ends = stage + 1 < first[trial + 1] and passed + share >= 1
            share = 1 - passed if ends else share
            gained, moved = share * variance, bound - share * closing
            after = position + drift * gained + math.sqrt(gained) * rng.standard_normal()
            # The chance of having crossed on the way is that of a Brownian bridge.
            side = 1.0 if position + after > 0 else -1.0
            margin = 2 * (bound - side * position) * (moved - side * after) / gained
            if margin < 12 and (margin <= 0 or rng.random() < math.exp(-margin)):
                upper[trial], passed = side > 0, passed + share * rng.random()
                break
            position, passed, bound = after, passed + share, moved
            if ends:
                stage, position, passed, bound = stage + 1, position / bound, 0.0, 1.0
        stages[trial], shares[trial] = stage, passed
    return upper, stages, shares
