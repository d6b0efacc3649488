"""Bridge sampling against evidences known in closed form."""

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

from gazefit.config.base import Inference
from gazefit.inference.bridge import bridge
from gazefit.inference.comparison import evidence_table
from gazefit.inference.evidence import estimate_evidence
from gazefit.inference.loo import held_out
from made_up import SLOW_ENGINES, bound_to, random_trials
from plain_loop import log_likelihood


class NormalHierarchy:
    """mu ~ N(0, 1), theta_u ~ N(mu, 1), y_u ~ N(theta_u, 0.5), in two dimensions a unit."""

    def __init__(self, units):
        self.y = np.random.default_rng(0).normal(0.5, 1.1, (units, 2))
        marginal = stats.multivariate_normal(np.zeros(units), 1.25 * np.eye(units) + 1)
        self.log_evidence = marginal.logpdf(self.y.T).sum()

    def draws(self, rng, length=600):
        precision = 1 + len(self.y) / 1.25
        mu = rng.normal(self.y.sum(0) / 1.25 / precision, precision**-0.5, (4, length, 2))
        theta = rng.normal((mu[:, :, None] + 4 * self.y) / 5, 5**-0.5)
        return mu, np.arcsinh(theta)  # skewed, so that the proposal does not fit exactly

    def terms(self, mu, raw):
        theta = np.sinh(raw)
        by_unit = -((theta - mu[:, None]) ** 2) / 2 - 2 * (self.y - theta) ** 2
        by_unit += np.log(np.cosh(raw)) - np.log(np.pi)
        return stats.norm.logpdf(mu).sum(1), by_unit.sum(2)


def test_hierarchy_of_122_dimensions_with_an_honest_error():
    case = NormalHierarchy(60)
    found = [
        estimate_evidence(*case.draws(np.random.default_rng(s)), case.terms, s + 100)
        for s in range(24)
    ]
    errors = np.array([evidence.log_evidence for evidence in found]) - case.log_evidence
    reported = np.mean([evidence.mcse for evidence in found])
    assert all(evidence.reliable for evidence in found)
    assert abs(errors.mean()) < 3 * reported / np.sqrt(24)
    assert 1 / 1.5 < np.sqrt(np.mean(errors**2)) / reported < 1.5


def test_hierarchy_of_1002_dimensions():
    case = NormalHierarchy(500)
    evidence = estimate_evidence(*case.draws(np.random.default_rng(1)), case.terms, 2)
    assert evidence.reliable and evidence.mcse < 0.3
    assert evidence.log_evidence == pytest.approx(case.log_evidence, abs=3.5 * evidence.mcse)


def test_held_out_units_against_the_closed_form():
    case = NormalHierarchy(20)
    evidence = estimate_evidence(*case.draws(np.random.default_rng(1)), case.terms, 2)
    found = held_out(evidence.by_unit, pd.DataFrame({"participant": range(20), "game": ""}))

    def predicted(given, count):
        precision = 1 + count / 1.25
        return stats.norm.logpdf(case.y, given / 1.25 / precision, (1.25 + 1 / precision) ** 0.5)

    exact = predicted(case.y.sum(0) - case.y, 19).sum(1)
    np.testing.assert_allclose(found["elpd"], exact, atol=0.06)
    in_sample = predicted(case.y.sum(0), 20).sum()
    assert found["p_loo"].sum() == pytest.approx(in_sample - exact.sum(), abs=0.2)


def test_a_bounded_density_gives_rejected_draws_no_weight():
    def terms(x, _):
        with np.errstate(invalid="ignore"):
            log_kernel = np.nan_to_num(np.log(x) + 4 * np.log1p(-x), nan=-np.inf)
        return log_kernel[:, 0], np.zeros((len(x), 0))

    draws = np.random.default_rng(0).beta(2, 5, (4, 1000, 1))
    evidence = estimate_evidence(draws, np.zeros((4, 1000, 0, 1)), terms, 1)
    assert evidence.log_evidence == pytest.approx(special.betaln(2, 5), abs=0.02)


def test_the_error_counts_autocorrelation():
    rng = np.random.default_rng(0)
    proposal = rng.normal(-2, 2, 40_000)
    independent = rng.normal(2, 2, (4, 1000))
    sticky = np.repeat(independent[:, :50], 20, axis=1)
    assert bridge(sticky, proposal).mcse > 3 * bridge(independent, proposal).mcse


def test_no_overlap_is_unreliable():
    rng = np.random.default_rng(0)
    assert not bridge(rng.normal(60, 11, (4, 500)), rng.normal(-60, 11, 2000)).reliable
    assert not bridge(np.zeros((4, 500)), np.full(2000, -np.inf)).reliable


@pytest.mark.parametrize("engine", SLOW_ENGINES)
def test_a_stan_hierarchy_against_quadrature(engine):
    """Every constant and Jacobian of the tuned coordinates has to be right for this."""
    trials = random_trials(people=4, longest=25)
    bound = bound_to({"choice": ["perseveration"]}, trials, engine=engine)
    fit = bound.stan.fit(Inference(engine=engine), "test")
    evidence = bound.stan.evidence(fit, seed=1)

    grid = np.linspace(-12, 12, 241)
    likelihood = np.empty((4, len(grid)))
    nobody = log_likelihood(bound.model, trials, np.array([0, 1.0]), np.zeros((4, 1))).real
    for unit in range(4):
        for i, value in enumerate(grid):
            z = value * np.eye(4)[:, [unit]]
            likelihood[unit, i] = np.exp(
                log_likelihood(bound.model, trials, np.array([0, 1.0]), z).real - nobody
            )
    location, scale = np.linspace(-6, 6, 241), np.linspace(0.0125, 4.9875, 200)
    nodes, weights = np.polynomial.hermite_e.hermegauss(61)
    values = location[:, None, None] + scale[:, None] * nodes
    by_unit = [np.interp(values, grid, curve) @ weights / weights.sum() for curve in likelihood]
    prior = np.outer(stats.norm.pdf(location, 0, 1.5), stats.halfnorm.pdf(scale)) * 0.05 * 0.025
    assert fit.diagnostics.converged and evidence.mcse < 0.03
    assert evidence.log_evidence == pytest.approx(
        nobody + np.log((prior * np.prod(by_unit, 0)).sum()), abs=0.05
    )


def test_only_reliable_evidences_are_ranked():
    def fit(name, log_evidence, mcse=0.1, shared_draws=500):
        return {
            "model": name,
            "log_evidence": log_evidence,
            "mcse": mcse,
            "overlap": 0.5,
            "shared_draws": shared_draws,
        }

    fits = [
        fit("low", -11),
        fit("noisy", 0, mcse=2),
        fit("apart", 0, shared_draws=3),
        fit("high", -10),
    ]
    table = evidence_table("choice", [*fits, {"model": "stuck", "no_evidence": "Not converged."}])
    assert table["model"].tolist()[:2] == ["high", "low"]
    assert table["reliable"].tolist() == [True, True, False, False, False]
    np.testing.assert_allclose(
        table["probability"], [*special.expit([1, -1]), np.nan, np.nan, np.nan]
    )
