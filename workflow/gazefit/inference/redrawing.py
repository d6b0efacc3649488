"""Fresh values for the units in each posterior draw, by Metropolis jumps.

One person's posterior may have two peaks, between which a chain seldom crosses. Given the group,
units are independent, so each can jump on its own. The jumps leave the posterior as it is.
"""

import numpy as np

from gazefit.engine.program import Array
from gazefit.inference.proposal import Terms, by_fold, pooled

JUMPS = 4


def redraw_units(group: Array, units: Array, terms: Terms, seed: int) -> tuple[Array, Array]:
    """From chain × draw × group and chain × draw × unit × parameter: the new units, and by how
    much each draw's log density changed."""
    rng = np.random.default_rng(seed)
    redrawn, change = units.copy(), np.zeros(group.shape[:2])
    for fold, proposal in by_fold(group, units):
        given, own = pooled(group[:, fold]), pooled(units[:, fold])
        means = proposal.unit_means(given)
        density = at_first = terms(given, own)[1]
        for _ in range(JUMPS):
            fresh = proposal.draw_units(means, rng)
            there = terms(given, fresh)[1]
            back = proposal.unit_log_density(own, means) - proposal.unit_log_density(fresh, means)
            jumps = -rng.exponential(size=there.shape) < there - density + back
            own, density = np.where(jumps[..., None], fresh, own), np.where(jumps, there, density)
        redrawn[:, fold] = own.reshape(len(group), len(fold), *own.shape[1:])
        change[:, fold] = (density - at_first).sum(1).reshape(len(group), -1)
    return redrawn, change
