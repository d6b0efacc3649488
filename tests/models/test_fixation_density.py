"""The two fixation regressions against SciPy and mpmath."""

from dataclasses import replace

import mpmath
import numpy as np
import pytest
from scipy import integrate, stats
from scipy.special import softmax

from gazefit.errors import GazefitError
from gazefit.inference.coordinates import plain_points
from gazefit.inference.hierarchical_fit import BY_OBSERVATION
from gazefit.model.beliefs import Beliefs
from gazefit.model.simulation import cell_parameters
from made_up import SLOW_ENGINES, bound_to, random_point, random_trials

pytestmark = pytest.mark.parametrize("engine", SLOW_ENGINES)


def random_beliefs(trials):
    rng, shape = np.random.default_rng(5), trials.rewards.shape
    return Beliefs(np.empty(0), rng.normal(11, 3, shape), np.empty(0), rng.normal(0, 1, shape))


def scores(bound, group, z):
    (log_lik,) = bound.stan.generate("log_lik", BY_OBSERVATION, group[None], z[None])
    return log_lik[0]


def by_trial(bound, group, z):
    cells = cell_parameters(bound.stan.hierarchy, group[None], z[None])
    return [{name: values[0, cell] for name, values in cells.items()} for cell in bound.cell]


def assert_gradient_matches_differences(bound, group, z, tolerance=1e-6):
    density, point = bound.stan.plain_density(), plain_points(group[None], z[None])[0]
    value, gradient = density.gradient(point)
    differences = [
        (density.log_density(point + step) - density.log_density(point - step)) / 2e-5
        for step in 1e-5 * np.eye(len(point))
    ]
    assert value == pytest.approx(density.log_density(point), rel=1e-10)
    np.testing.assert_allclose(gradient, differences, atol=tolerance * np.abs(gradient).max())


@pytest.mark.parametrize(("spread", "ragged"), [(0.7, False), (4, False), (12, False), (2, True)])
def test_censored_dirichlet(engine, spread, ragged):
    """Options that are not on offer take no part."""
    trials, smallest = random_trials(options=4, ragged=ragged), 0.02
    beliefs = random_beliefs(trials)
    bound = bound_to("RF-Val-Unc", trials, beliefs, engine=engine, smallest_gaze_share=smallest)
    group, z = random_point(bound.stan.hierarchy, np.random.default_rng(6), spread)
    expected = []
    for row, p in enumerate(by_trial(bound, group, z)):
        offered = trials.available[row]
        if offered.sum() < 2 or not trials.gaze[row, offered].any():
            continue
        shares = trials.gaze[row, offered] / trials.gaze[row, offered].sum()
        value = (beliefs.value[row] - 10) / 3
        logit = p["value_slope"] * value + p["uncertainty_slope"] * beliefs.log_variance[row]
        with mpmath.workdps(40):
            weights = [mpmath.exp(x) for x in logit[offered]]
            density = mpmath.gamma(p["gaze_precision"])
            for weight, share in zip(weights, shares, strict=True):
                a = p["gaze_precision"] * weight / sum(weights)
                factor = (
                    mpmath.power(share, a - 1)
                    if share >= smallest
                    else mpmath.power(smallest, a) / a
                )
                density *= factor / mpmath.gamma(a)
            expected.append(float(mpmath.log(density)))
    np.testing.assert_allclose(scores(bound, group, z), expected, rtol=1e-10, atol=1e-9)
    assert_gradient_matches_differences(bound, group, z)


def test_dirichlet_without_zeros_is_scipys(engine):
    trials = random_trials()
    trials = replace(trials, gaze=np.random.default_rng(0).dirichlet([2, 2, 2], len(trials)))
    beliefs = random_beliefs(trials)
    bound = bound_to("RF-Val", trials, beliefs, engine=engine, smallest_gaze_share=1e-4)
    group, z = random_point(bound.stan.hierarchy, np.random.default_rng(7))
    expected = [
        stats.dirichlet.logpdf(share, p["gaze_precision"] * softmax(p["value_slope"] * value / 3))
        for share, value, p in zip(
            trials.gaze, beliefs.value, by_trial(bound, group, z), strict=True
        )
    ]
    np.testing.assert_allclose(scores(bound, group, z), expected, atol=1e-10)


def test_skew_normal_regression(engine):
    trials = random_trials()
    beliefs = random_beliefs(trials)
    bound = bound_to("AF-Full", trials, beliefs, engine=engine)
    group, z = random_point(bound.stan.hierarchy, np.random.default_rng(8), 0.3)
    group[0] += 2.5
    z *= 0.5
    expected = []
    for row, p in enumerate(by_trial(bound, group, z)):
        k, seconds = trials.choice[row], trials.feedback_gaze[row]
        if k < 0 or np.isnan(seconds):
            continue
        error = (trials.rewards[row, k] - beliefs.value[row, k]) / 3
        location = p["duration_location"] + p["value_slope"] * (beliefs.value[row, k] - 10) / 3
        location += p["uncertainty_slope"] * beliefs.log_variance[row, k]
        location += p["prediction_error_slope"] * error + p["unsigned_error_slope"] * abs(error)
        law = stats.skewnorm(p["duration_shape"], location, p["duration_scale"])
        expected.append(law.logpdf(seconds) - np.log(law.cdf(5) - law.cdf(0)))
    np.testing.assert_allclose(scores(bound, group, z), expected, atol=1e-8)
    assert_gradient_matches_differences(bound, group, z)


def one_law(seconds, location, scale, shape, engine):
    """An intercept-only regression of one person, and the point with these parameters."""
    trials = random_trials(people=1, missed=0, longest=2 * len(seconds))
    padded = np.append(seconds, np.full(len(trials) - len(seconds), np.nan))
    entry = {"extends": "AF-Full", "predictors": []}
    bound = bound_to(
        entry, replace(trials, feedback_gaze=padded), random_beliefs(trials), engine=engine
    )
    return bound, np.array([location, np.log(scale), shape, 1, 1, 1]), np.zeros((1, 3))


def precise_log_density(seconds, location, scale, shape):
    def log_kernel(t):
        x = (mpmath.mpf(t) - location) / scale
        return -x * x / 2 + mpmath.log(mpmath.erfc(-shape * x / mpmath.sqrt(2)))

    with mpmath.workdps(25):
        near_ends = [5 * 4.0**-power for power in range(1, 11)]
        cuts = sorted(
            {0, 2.5, 5, *near_ends, *(5 - c for c in near_ends), min(max(location, 0), 5)}
        )
        top = max(map(log_kernel, cuts))
        mass = mpmath.quad(lambda t: mpmath.exp(log_kernel(t) - top), cuts, method="gauss-legendre")
        return [float(log_kernel(t) - top - mpmath.log(mass)) for t in seconds]


LAWS = [
    (3.3, 1.4, -3),
    (2, 1, 0),
    (1, 2, 1),
    (1, 2, -1.0001),
    (4.9, 0.3, 25),  # the density underflows at 0
    (-3, 1, -4),  # the interval lies in the light tail
    (9, 1, 4),
    (-12, 1, 3),  # and in the heavy tail
    (40, 0.5, -0.5),
    (-30, 1, -20),
    (5.2, 1, 12),  # about where the two methods meet
    (8.5, 1, -2),
    (2, 1e5, 5),  # the interval is a sliver
]


@pytest.mark.parametrize("law", LAWS, ids=str)
def test_truncated_skew_normal_in_the_tails(engine, law):
    seconds = [0, 0.4, 2.5, 4.99, 5]
    bound, group, z = one_law(seconds, *law, engine)
    np.testing.assert_allclose(
        scores(bound, group, z), precise_log_density(seconds, *law), rtol=1e-9, atol=1e-8
    )
    assert_gradient_matches_differences(bound, group, z, tolerance=1e-5)


@pytest.mark.parametrize("law", [LAWS[0], LAWS[2], LAWS[5], LAWS[7]], ids=str)
def test_truncated_skew_normal_integrates_to_one(engine, law):
    def density(seconds):
        return np.exp(scores(*one_law(seconds, *law, engine)))

    assert integrate.fixed_quad(density, 0, 5, n=120)[0] == pytest.approx(1, abs=1e-8)


def test_gaze_beyond_the_bound_is_refused(engine):
    trials = random_trials()
    with pytest.raises(GazefitError, match="feedback_gaze_bound"):
        bound_to("AF-uPE", trials, random_beliefs(trials), engine=engine, feedback_gaze_bound=2)
