import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

from gazefit.config.base import Inference, Sampling
from gazefit.inference.store import open_tree
from gazefit.layout import Layout
from gazefit.regression.config import Regression
from gazefit.regression.fit import fit_regression
from gazefit.regression.results import coefficient_table, diagnostics_table


@pytest.fixture
def fit(tmp_path):
    def stored(family, terms, table, **sampling):
        regression = Regression(formula=f"{family} ~ {terms}", family=family)
        settings = Inference(engine="stanli", sampling=Sampling(retries=0, **sampling))
        fit_regression("effects", regression, table, settings, Layout(tmp_path), simulated=True)
        with open_tree(Layout(tmp_path).fit("effects")) as tree:
            return tree.load()

    return stored


def test_without_groups_the_posterior_is_that_of_least_squares(fit, simulate):
    table = simulate([200, 200], 0).assign(a=lambda table: 2000 + table.a / 1000)
    ours = coefficient_table([fit("gaussian", "a", table)])
    line = stats.linregress(table.a, table.gaussian)
    estimate, error = np.array([[line.intercept, line.slope], [line.intercept_stderr, line.stderr]])
    assert ours.term.tolist() == ["intercept", "a"]
    assert ours.converged.all()
    np.testing.assert_allclose((ours["mean"] - estimate) / error, 0, atol=0.07)
    np.testing.assert_allclose(ours.sd, error, rtol=0.06)
    np.testing.assert_allclose(ours.hdi_high - ours.hdi_low, 3.92 * error, rtol=0.07)


def test_a_skewed_logistic_posterior_matches_quadrature(fit):
    table = pd.DataFrame({"bernoulli": [1] * 11 + [0]})
    ours = coefficient_table([fit("bernoulli", "1", table, draws=4000)]).iloc[0]
    grid = np.linspace(-10, 15, 5001)
    weight = stats.norm.pdf(grid, 0, 2.5) * special.expit(grid) ** 11 * special.expit(-grid)
    mean = np.average(grid, weights=weight)
    assert ours["mean"] == pytest.approx(mean, abs=0.05)
    assert ours.sd**2 == pytest.approx(np.average((grid - mean) ** 2, weights=weight), rel=0.1)


@pytest.mark.parametrize(
    ("family", "size", "group_sd"),
    [("gaussian", 4, 0), ("gaussian", 4, 100), ("bernoulli", 40, 0), ("bernoulli", 40, 1.5)],
)
def test_small_and_large_group_effects_are_recovered_first_time(
    fit, simulate, family, size, group_sd
):
    tree = fit(family, "a + b + (1 + a | g)", simulate([size] * 36, group_sd))
    centre, unit = (100, 20) if family == "gaussian" else (0, 1)
    ours = coefficient_table([tree])
    truth = np.array([centre, 0, 0]) + unit * np.array([0.5, 0.8, -0.3])
    assert diagnostics_table([tree]).converged.all()
    assert (abs(ours["mean"] - truth) < 3 * ours.sd).all()
    sds = tree["posterior"]["group_sd"].mean(["chain", "draw"]) / unit
    np.testing.assert_allclose(sds, group_sd, rtol=0.35, atol=0.35)
    assert tree["posterior"]["group"].values.tolist() == [f"p{i:02}" for i in range(36)]


def test_a_fit_that_fails_its_checks_is_marked_in_both_tables(fit, simulate):
    tree = fit("gaussian", "a + (1 | g)", simulate([5] * 6, 1), draws=20)
    assert not coefficient_table([tree]).converged.any()
    assert not diagnostics_table([tree]).converged.any()
