"""The checks' statistics against closed forms, plain loops and ArviZ's own front end."""

import arviz_stats
import numpy as np
import pandas as pd
import pytest
from arviz_base import from_dict
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from gazefit.config.priors import parse_prior
from gazefit.inference.calibration import calibration_table, uniformity
from gazefit.inference.predictive import compare_curve
from gazefit.inference.priors import quantile
from gazefit.inference.recovery import recovery_table
from gazefit.inference.selection import UNDECIDED, detections, share, wins
from gazefit.inference.sensitivity import information, power_sensitivity


def test_power_scaling_matches_arviz():
    draws = np.random.default_rng(2).normal([1, 0], [0.5, 1], (2000, 2))
    log_prior = stats.norm.logpdf(draws)
    tree = from_dict({"posterior": {"x": draws[None]}, "log_prior": {"x": log_prior[None]}})
    expected = arviz_stats.psense(tree)["x"]
    np.testing.assert_allclose(power_sensitivity(draws, log_prior.sum(1)), expected, rtol=1e-6)


EVEN = (np.arange(4000) + 0.5) / 4000


@pytest.mark.parametrize(
    "text", ["normal(-1.5, 0.75)", "cauchy(0, 1)", "half_normal(1)", "gamma(2, 3)"]
)
def test_a_posterior_equal_to_its_prior_has_no_information(text):
    prior = parse_prior(text)
    assert information(prior, quantile(prior, EVEN)) < 1e-3


@given(st.floats(-2, 2), st.floats(0.05, 1))
def test_information_is_the_divergence_of_two_normals(mean, sd):
    draws = stats.norm.ppf(EVEN, 3 + 2 * mean, 2 * sd)
    exact = -np.log(sd) + (sd**2 + mean**2 - 1) / 2
    assert information(parse_prior("normal(3, 2)"), draws) == pytest.approx(exact, abs=2e-3)


def test_predictive_p_values_are_uniform_for_a_right_model_and_small_for_a_wrong_one():
    rng = np.random.default_rng(3)

    def p_value(shift):
        curves = rng.normal(size=(101, 4)).cumsum(1)
        return compare_curve(pd.Series(curves[0] + shift), curves[1:])[1]

    assert stats.kstest([p_value(0) for _ in range(150)], "uniform").pvalue > 0.01
    assert p_value(8) < 0.01


def test_a_curve_that_never_varies_agrees_and_undefined_points_are_dropped():
    curve, p_value = compare_curve(pd.Series([np.nan, 0.1, 0.1]), np.full((50, 3), 0.1))
    assert (curve["x"].tolist(), p_value) == ([1, 2], 1)


@pytest.mark.parametrize(
    ("bias", "width", "lowest", "highest"),
    [(0, 1, 0, 0.08), (0.5, 1, 0.9, 1), (0, 0.6, 0.9, 1), (0, 1.7, 0.9, 1)],
)
def test_the_rank_test_has_its_size_and_sees_bias_and_width(bias, width, lowest, highest):
    truths = np.random.default_rng(4).normal(size=(150, 100))
    rejected = [uniformity(pd.Series(stats.norm.cdf(x, bias, width))) < 0.05 for x in truths]
    assert lowest <= np.mean(rejected) <= highest


@pytest.mark.parametrize(
    ("power", "failed", "verdict"),
    [(1, 0, "passed"), (1, 10, "passed"), (1, 11, "inconclusive"), (3, 0, "failed")],
)
def test_calibration_verdicts(power, failed, verdict):
    labels = {"parameter": "x", "level": "location", "term": ""}
    ranks = pd.DataFrame(labels | {"position": EVEN[::40] ** power})
    row = calibration_table(ranks, pd.Series(np.arange(100) >= failed)).iloc[0]
    assert (row["verdict"], row["failed_fits"], row["simulations"]) == (verdict, failed, 100)


def test_the_interval_of_a_share_is_the_narrowest_with_95_percent():
    assert share(0, 9)["hdi_high"] == pytest.approx(1 - 0.05 ** (1 / 10))
    found, rate = share(7, 10), stats.beta(8, 4)
    low, high = found["hdi_low"], found["hdi_high"]
    assert rate.cdf(high) - rate.cdf(low) == pytest.approx(0.95)
    assert rate.pdf(low) == pytest.approx(rate.pdf(high), rel=0.01)


FIT = st.tuples(
    st.floats(-9, 0), st.sampled_from([True] * 5 + [False]), st.integers(0, 5).map(bool)
)


@given(st.lists(st.tuples(FIT, FIT, FIT), min_size=1, max_size=6))
def test_only_a_complete_comparison_has_a_winner(simulations):
    names, expected = ["b", "c", "a"], dict.fromkeys(["b", "c", "a", UNDECIDED], 0)
    for fits in simulations:
        usable = all(converged and reliable for _, converged, reliable in fits)
        expected[names[np.argmax([fit[0] for fit in fits])] if usable else UNDECIDED] += 1
    rows = [
        (i, n, *f) for i, fits in enumerate(simulations) for n, f in zip(names, fits, strict=True)
    ]
    columns = ["simulation", "model", "log_evidence", "converged", "reliable"]
    table = wins(pd.DataFrame(rows, columns=columns))
    assert dict(zip(table["selected"], table["count"], strict=True)) == expected
    assert table["share"].sum() == pytest.approx(1)


def test_an_unconverged_or_opposite_effect_is_no_detection():
    low = np.array([0.1, 0.2, 0.3, -0.5, -3])
    estimates = pd.DataFrame({"model": "m", "parameter": "p", "term": "t", "hdi_low": low})
    estimates = estimates.assign(hdi_high=low + 1, converged=[True, True, False, True, True])
    row = detections(estimates, simulations=8).iloc[0]
    assert (row["count"], row["opposite_sign"], row["share"]) == (2, 1, 0.25)


def test_differences_between_simulations_do_not_pass_for_recovered_units():
    rng = np.random.default_rng(5)
    simulation = np.repeat(np.arange(20), 50)
    true, mean = 10 * simulation + rng.normal(size=(2, 1000)) + [[0], [0.5]]
    values = pd.DataFrame({"parameter": "p", "level": "unit", "term": "", "simulation": simulation})
    values = values.assign(true=true, mean=mean, hdi_low=mean - 1, hdi_high=mean + 1)
    row = recovery_table(values, groups_vary=True).iloc[0]
    assert abs(row["correlation"]) < 0.1
    assert row["bias"] == pytest.approx(np.mean(mean - true))
    assert row["coverage"] == pytest.approx(np.mean(np.abs(mean - true) <= 1))
