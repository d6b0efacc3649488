"""Jumps of each unit, against a posterior that is known exactly."""

import numpy as np
import pytest
from arviz_stats.base import array_stats
from scipy.stats import norm

from gazefit.inference.redrawing import redraw_units

SHARE, GAP, SHAPE = 0.25, 4.0, (4, 1500, 3, 1)


def terms(group, units):
    """Around the group's value, each unit has two peaks."""
    own = units[..., 0] - group
    return norm.logpdf(group[:, 0]), np.log(
        (1 - SHARE) * norm.pdf(own) + SHARE * norm.pdf(own - GAP)
    )


def posterior_draws(stay):
    """Exact draws, whose units keep to one peak for `stay` draws at a time."""
    rng = np.random.default_rng(0)
    group = rng.normal(size=(*SHAPE[:2], 1))
    second = (rng.random(SHAPE) < SHARE)[:, : SHAPE[1] // stay].repeat(stay, axis=1)
    return group, group[..., None] + GAP * second + rng.normal(size=SHAPE)


def test_the_posterior_stays_as_it_is():
    group, units = posterior_draws(stay=1)
    redrawn, change = redraw_units(group, units, terms, seed=1)
    assert (redrawn != units).mean() > 0.9
    edges = np.array([-1.5, 0, 2, 4, 5.5])
    below = ((redrawn - group[..., None]) < edges).mean((0, 1, 2))
    exact = (1 - SHARE) * norm.cdf(edges) + SHARE * norm.cdf(edges - GAP)
    assert below == pytest.approx(exact, abs=0.01)
    after, before = (terms(group[0], x[0])[1].sum(1) for x in (redrawn, units))
    assert change[0] == pytest.approx(after - before)


def test_units_that_seldom_change_peak_are_freed():
    group, units = posterior_draws(stay=50)
    redrawn, _ = redraw_units(group, units, terms, seed=1)
    before, after = (array_stats.ess(x[..., 0, 0], method="bulk") for x in (units, redrawn))
    assert before < 400 < 2000 < after


def test_a_peak_that_the_jumps_cannot_leave_still_shows():
    group, units = posterior_draws(stay=1)
    units[0, :, 0] += 100

    def with_a_far_peak(group, units):
        with np.errstate(divide="ignore"):
            return None, np.logaddexp(terms(group, units)[1], terms(group, units - 100)[1])

    redrawn, _ = redraw_units(group, units, with_a_far_peak, seed=1)
    assert array_stats.rhat(redrawn[..., 0, 0]) > 1.1
