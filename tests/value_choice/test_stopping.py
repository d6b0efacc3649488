"""The value of information and the stopping rule, against the paper's equations written out."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import ndtr
from scipy.stats import norm

from gazefit.papers.fromer2022 import kernel


def direct_value(mean, precision, growth, samples):
    """Eq. 16 to 19, with the factor that Eq. 18 lacks."""
    new = np.multiply.outer(samples, growth)
    zeta = new / (precision + new) * np.sqrt(1 / precision + 1 / new)
    spread = np.sqrt((zeta**2).sum(axis=-1))
    beta = (mean[0] - mean[1]) / spread
    density = np.exp(-(beta**2) / 2) / np.sqrt(2 * np.pi)
    return mean[0] * ndtr(beta) + mean[1] * ndtr(-beta) + spread * density - max(mean)


def direct_trial(value, true, believed, long_first, agent, clock, stream):
    """Eq. 2 to 6 and 14, with every look-ahead tried at every step."""
    kinds = [(clock.long_mean, clock.long_sd), (clock.short_mean, clock.short_sd)]
    kinds = kinds if long_first else kinds[::-1]
    shown = []
    for turn in range(clock.limit):
        mean, sd = kinds[turn % 2]
        shown += [turn % 2] * max(1, round(mean + sd * kernel.normal_pair(stream, -1 - turn)[0]))
    means = np.array([kind[0] for kind in kinds])
    growth = believed * (means + agent.attention * means[::-1]) / means.sum()
    amount, total = np.zeros(2), np.zeros(2)
    for step in range(1, clock.limit + 1):
        for item, draw in enumerate(kernel.normal_pair(stream, step - 1)):
            attention = 1 if item == shown[step - 1] else agent.attention * (item in shown[:step])
            if attention:
                amount[item] += attention
                total[item] += attention * (value[item] + draw / np.sqrt(attention * true[item]))
        precision = agent.prior_precision + amount * believed
        mean = agent.prior_mean + believed * (total - amount * agent.prior_mean) / precision
        ahead = np.arange(1, min(clock.look_ahead, clock.limit - step) + 1)
        if not (direct_value(mean, precision, growth, ahead) > ahead * agent.cost).any():
            return mean[0] > mean[1], step, shown[:step].count(0)
    raise AssertionError("no look-ahead is left at the limit")


@pytest.mark.parametrize("samples", [1, 20, 100])
@pytest.mark.parametrize("mean", [(5, 5), (4.2, 5.1)])
def test_value_of_information_agrees_with_monte_carlo(mean, samples):
    mean, precision, growth = np.array(mean), np.array([0.12, 0.3]), np.array([0.02, 0.005])
    random = np.random.default_rng(samples)
    truth = random.normal(mean, precision**-0.5, (400_000, 2))
    average = random.normal(truth, (samples * growth) ** -0.5)
    updated = (precision * mean + samples * growth * average) / (precision + samples * growth)
    rows = np.arange(len(truth))
    gains = truth[rows, updated.argmax(axis=1)] - truth[:, mean.argmax()]  # Eq. 12
    change = kernel.spread(tuple(precision), tuple(growth), samples)
    ours = kernel.value_of_information(abs(mean[0] - mean[1]), change)
    assert ours == pytest.approx(gains.mean(), abs=3.5 * gains.std() / len(gains) ** 0.5)


def logarithmic(low, high):
    return st.floats(np.log(low), np.log(high)).map(lambda x: float(np.exp(x)))


@settings(derandomize=True, max_examples=500, deadline=None)
@given(
    gap=logarithmic(1e-3, 30),
    precision=st.tuples(*[logarithmic(1e-3, 10)] * 2),
    growth=st.tuples(*[logarithmic(1e-5, 0.1)] * 2),
    cost=logarithmic(1e-5, 1e-2),
    most=st.integers(1, 300),
)
def test_tabulated_rule_is_the_direct_rule(gap, precision, growth, cost, most):
    ahead = np.arange(1, most + 1)
    worth = direct_value((gap, 0), np.array(precision), np.array(growth), ahead) / (ahead * cost)
    found = kernel.worthwhile_samples(gap, precision, growth, cost, most)
    assert (worth[found:] < 1.0001).all()
    assert found == 0 or worth[found - 1] > 0.9999
    safe = kernel.safe_gap(precision, growth, cost, most)
    if safe > 0:
        assert direct_value((safe, 0), np.array(precision), np.array(growth), most) >= most * cost


def test_bound_on_the_elasticity_of_value_holds():
    z = np.linspace(0, 20, 20_001)
    assert (norm.pdf(z) / (norm.pdf(z) - z * norm.sf(z)) >= 1 + 1.25 * z + z * z / 2).all()


@pytest.mark.parametrize(
    ("agent", "believed"),
    [
        (kernel.Agent(5.0, 0.11, 0.0, 2e-4), 1),
        (kernel.Agent(5.0, 1e-6, 0.0, 3e-4), 1),
        (kernel.Agent(0.0, 0.11, 0.0, 1e-4), 2),
        (kernel.Agent(3.0, 0.11, 0.6, 3e-4), 0.5),
        (kernel.Agent(5.0, 0.11, 1.0, 5e-3), 30),
    ],
)
def test_trials_are_those_of_the_direct_rule(agent, believed):
    random, clock = np.random.default_rng(1), kernel.Clock(500, 100, 50.0, 10.0, 20.0, 5.0)
    for stream in range(40):
        value, true = random.uniform(0, 10, 2), random.uniform(1.5e-4, 7.5e-4, 2)
        items, rest = (value, true, believed * true), (stream % 2 == 0, agent, clock, stream)
        assert kernel.run_trial(*map(tuple, items), *rest) == direct_trial(*items, *rest)


def test_noise_is_standard_normal_and_independent():
    draws = np.array([[kernel.normal_pair(7, step) for step in range(50_000)]])[0]
    assert draws.mean(axis=0) == pytest.approx(0, abs=0.015)
    lagged = np.hstack([draws[1:], draws[:-1]])
    assert np.cov(lagged.T) == pytest.approx(np.eye(4), abs=0.02)
    assert np.quantile(draws, [0.01, 0.25, 0.9]) == pytest.approx(norm.ppf([0.01, 0.25, 0.9]), 0.03)
