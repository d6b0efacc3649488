"""Held-out participants and random-effects selection, against exact answers and ArviZ."""

from itertools import product

import arviz_stats
import numpy as np
import pandas as pd
import pytest
from arviz_base import from_dict
from scipy import special, stats

from gazefit.checks import assessing
from gazefit.inference.loo import held_out, loo_table
from gazefit.inference.prevalence import participants_table, prevalence_table
from gazefit.report.checks import presentation


def normal_mean(y):
    """Draw × unit log likelihoods of unit normals, under a flat prior on their mean."""
    return stats.norm.logpdf(
        y, np.random.default_rng(0).normal(y.mean(), len(y) ** -0.5, (2000, 1))
    )


def holding_out(log_lik, participants=None):
    count = log_lik.shape[1]
    units = pd.DataFrame({"participant": participants or range(count), "game": range(count)})
    return held_out(np.stack([log_lik] * 2), units.astype(str))


def test_loo_matches_exact_refits_and_arviz():
    y = np.random.default_rng(1).normal(size=25)
    found = holding_out(log_lik := normal_mean(y))
    exact = stats.norm.logpdf(y, (y.sum() - y) / 24, np.sqrt(1 + 1 / 24))
    np.testing.assert_allclose(found["elpd"], exact, atol=0.03)

    tree = from_dict({"posterior": {"m": log_lik[None]}, "log_likelihood": {"y": log_lik[None]}})
    theirs = arviz_stats.loo(tree, reff=1.0)
    row = loo_table(found.assign(model="only"), ["only"]).iloc[0]
    ours = row[["elpd_loo", "se", "p_loo"]].to_numpy(float)
    np.testing.assert_allclose(ours, [theirs.elpd, theirs.se, theirs.p], rtol=1e-4)
    assert row["reliable"]


def test_a_participants_games_are_held_out_together():
    y = np.random.default_rng(1).normal(size=24)
    found = holding_out(normal_mean(y), list(np.arange(24) // 2))
    pair = stats.multivariate_normal(cov=np.eye(2) + 1 / 22)
    exact = [pair.logpdf(own - (y.sum() - own.sum()) / 22) for own in y.reshape(12, 2)]
    np.testing.assert_allclose(found["elpd"], exact, atol=0.05)


def test_loo_flags_an_outlier_and_a_rejected_draw_but_not_equal_weights():
    log_lik = normal_mean(np.array([0, 0.1, -0.1, 25]))
    rejected = np.where(np.arange(2000) == 3, np.nan, log_lik[:, 0])
    on_a_floor = np.concatenate([np.full(1800, 0.5), np.linspace(0.51, 0.9, 200)])
    found = holding_out(np.column_stack([log_lik[:, 3], rejected, np.log(on_a_floor)]))
    assert found["reliable"].tolist() == [False, False, True]
    assert found["elpd"][2] == pytest.approx(-np.log(np.mean(1 / on_a_floor)))
    assert not loo_table(found.assign(model="m"), ["m"])["reliable"].item()


def assessed(scores, participants, absent=(), games=""):
    """The tables for these held-out scores by model, with an evidence that agrees."""
    common = {"family": "choice", "participant": participants, "game": games, "p_loo": 0.1}
    common |= {"held_out": "game" if len(games) else "participant", "observations": 1}
    common |= {"high_pareto_k": 0}
    rows = [
        pd.DataFrame(common | {"model": name, "elpd": elpd, "pareto_k": 0.1, "reliable": True})
        for name, elpd in scores.items()
    ]
    totals = [np.nansum(elpd) for elpd in scores.values()]
    evidence = pd.DataFrame({"model": list(scores), "log_evidence": totals, "reliable": True})
    parts = {"loo_pointwise": pd.concat(rows, ignore_index=True), "evidence": evidence}
    return assessing.every_run(parts, {"choice": [*absent, *scores]}, seed=1)


def test_errors_are_over_participants_and_a_model_left_out_is_named():
    tables = assessed({"B": [-14, -22, -30.5], "A": [-10, -20, -30]}, list("xyz"), ["Stuck"])
    best, other, absent = tables["loo"].itertuples()
    paired = stats.ttest_rel([-14, -22, -30.5], [-10, -20, -30])
    assert other.difference / other.difference_se == pytest.approx(paired.statistic)
    assert paired.statistic < -2 and paired.pvalue > 0.05
    assert (best.model, absent.model, absent.reliable) == ("A", "Stuck", False)
    held, people = presentation.verdicts(tables)
    assert "also puts A first, though not clearly ahead of B" in held
    assert "Left out of cross-validation: Stuck." in held
    assert "no model is clearly the commonest" in people and "leaving out Stuck" in people
    assert set(tables["prevalence"]["model"]) == {"A", "B"}


def test_one_ranked_model_has_no_prevalence():
    assert "prevalence" not in assessed({"A": [-1, -2]}, list("xy"), ["Stuck"])


def test_a_lone_participant():
    assert holding_out(normal_mean(np.zeros(1)))["elpd"].isna().all()
    tables = assessed({"A": [np.nan], "B": [np.nan]}, ["x"])
    assert "needs two or more participants" in presentation.verdicts(tables)[0]
    assert not list(presentation.plates(tables))

    games = holding_out(normal_mean(np.zeros(3)), ["x"] * 3)
    tables = assessed({"A": games["elpd"], "B": games["elpd"] - 1}, "x", games=games["game"])
    assert "holds out each game" in presentation.verdicts(tables)[0]
    assert "prevalence" not in tables


@pytest.mark.parametrize("lead", [0, 1, 4])
def test_prevalence_against_a_sum_over_every_assignment(lead):
    rng = np.random.default_rng(lead)
    log_evidence = rng.normal([lead - 300, -300, -300], 1.5, (8, 3))
    likelihood = np.exp(log_evidence + 300)
    uses = np.array(list(product(range(3), repeat=8)))
    counts = 1 + (uses[..., None] == np.arange(3)).sum(1)
    prior = 2 * special.gamma(counts).prod(1) / special.gamma(11)
    joint = prior * likelihood[np.arange(8), uses].prod(1)
    equal = 1 / (1 + joint.sum() / likelihood.mean(1).prod())
    weight = joint / joint.sum()
    grid = np.linspace(0, 40, 401)[:, None, None]
    distinct, which = np.unique(counts, axis=0, return_inverse=True)
    below = stats.gamma.cdf(grid, distinct)  # shares are gammas over their sum
    middle = (below[1:] + below[:-1]) / 2
    largest = (np.diff(below, axis=0) * middle.prod(2, keepdims=True) / middle).sum(0)[which]

    found = prevalence_table(pd.DataFrame(log_evidence), seed=1).sort_values("model")
    np.testing.assert_allclose(found["share"], weight @ counts / 11, atol=0.006)
    protected = weight @ largest * (1 - equal) + equal / 3
    np.testing.assert_allclose(found["protected_exceedance"], protected, atol=0.01)
    ends = found[["hdi_low", "hdi_high"]].to_numpy().T[:, None]
    inside = np.diff(stats.beta.cdf(ends, counts, 11 - counts), axis=0)[0]
    np.testing.assert_allclose(weight @ inside, 0.95, atol=0.007)


def test_models_that_nobody_tells_apart_leave_the_shares_unknown():
    found = prevalence_table(pd.DataFrame(np.zeros((60, 2))), seed=1)
    assert (found["hdi_high"] - found["hdi_low"] > 0.93).all()
    np.testing.assert_allclose(found["protected_exceedance"], 0.5, atol=0.02)


def test_each_participants_probabilities_stay_with_their_labels():
    table = pd.DataFrame(np.log([[1, 3], [4, 1], [1, 1]]), list("xyz"), list("AB"))
    found = participants_table(table.rename_axis(index="participant", columns="model"))
    of_b = found.query("model == 'B'").set_index("participant")["probability"]
    assert of_b.to_dict() == pytest.approx({"x": 0.75, "y": 0.2, "z": 0.5})


def test_a_fit_stored_without_unit_likelihoods_is_left_out():
    older = held_out(None, pd.DataFrame({"participant": list("xy"), "game": ""}))
    tables = assessed({"Older": older["elpd"], "A": [-1, -2]}, list("xy"))
    assert presentation.verdicts(tables) == ["Left out of cross-validation: Older."]
