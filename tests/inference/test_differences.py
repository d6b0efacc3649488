"""Slopes, interactions and correlations, against loops and SciPy."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import plain_loop
from gazefit.errors import GazefitError
from gazefit.inference.coordinates import plain_points
from gazefit.inference.correlations import correlation_matrix, partial_priors
from gazefit.inference.hierarchical_fit import BY_OBSERVATION
from gazefit.inference.posterior import group_draws, label_posterior
from gazefit.inference.priors import draw_units
from made_up import bound_to, model_of, random_point, random_trials


def by(*entries, **keys):
    return {
        "extends": "Delta-SM",
        "parameters": {"inverse_temperature": {"by": list(entries), **keys}},
    }


def log_likelihood(trials, rate, temperature):
    """Of the delta rule, with these parameters on each trial."""
    total = []
    for row, choice in enumerate(trials.choice):
        value = np.zeros(3) if trials.step[row] == 0 else value  # noqa: F821
        if choice >= 0:
            logit = temperature[row] * value
            total.append(logit[choice] - np.log(np.exp(logit).sum()))
            value[choice] += rate[row] * ((trials.earned[row] - 10) / 3 - value[choice])
    return total


@pytest.mark.parametrize("column", ["task", "stake", "cue"], ids=["by game", "number", "label"])
@pytest.mark.parametrize("twin", [False, True])
def test_each_participant_has_their_own_slope(column, twin, monkeypatch):
    trials, rng = random_trials(people=4), np.random.default_rng(0)
    columns = {"stake": rng.normal(5, 2, len(trials)), "cue": rng.choice(["a", "b"], len(trials))}
    trials = replace(trials, covariates=trials.covariates.assign(**columns))
    model = model_of(by(column))
    monkeypatch.setattr("made_up.model_of", lambda _: model.twins()[None] if twin else model)
    stan = bound_to(None, trials).stan
    group, z = random_point(stan.hierarchy, rng)
    x, person = trials.covariates[column], trials.ids["participant"].factorize()[0]
    x = stats.zscore(x) if column == "stake" else (x == "b") - 0.5
    slope = (0 if twin else group[5]) + group[4] * z[person, 2]
    rate = plain_loop.INVERSE_LINK["probit"](group[0] + group[2] * z[person, 0])
    temperature = np.exp(group[1] + group[3] * z[person, 1] + slope * np.asarray(x))
    (found,) = stan.generate("log_lik", BY_OBSERVATION, group[None], z[None])
    np.testing.assert_allclose(found[0], log_likelihood(trials, rate, temperature))
    labelled = label_posterior(stan.hierarchy, group[None, None], z[None, None])
    np.testing.assert_array_equal(group_draws(labelled)[0, 0], group)


def test_without_a_slope_or_between_people_there_is_none():
    for entry in (by("task", slope="none"), by("arm")):
        assert not bound_to(entry, random_trials()).stan.hierarchy.slopes


def test_an_interaction_is_a_difference_of_differences():
    trials = random_trials(people=6)
    hierarchy = bound_to(by("task", "arm", "arm:task"), trials).stan.hierarchy
    assert [effect.column for _, effect in hierarchy.slopes] == ["task"]
    group, z = random_point(hierarchy, np.random.default_rng(0))
    posterior = label_posterior(hierarchy, group[None, None], 0 * z[None, None]).squeeze()
    cells = np.log(posterior["inverse_temperature"])
    x, z = (cells.sel(cell=f"{p} / task=b") - cells.sel(cell=f"{p} / task=a") for p in ("p0", "p2"))
    found = posterior["effect"].sel(contrast="inverse_temperature / (arm: z - x) × (task: b - a)")
    assert found == pytest.approx((z - x).item())


def test_someone_without_a_score_is_put_at_the_mean():
    trials = random_trials(people=4)
    age = trials.covariates["age"].where(trials.ids["participant"] != "p1")
    trials = replace(trials, covariates=trials.covariates.assign(age=age))
    (covariate,) = bound_to(by("age"), trials).stan.hierarchy.effect_columns[1]
    np.testing.assert_allclose(covariate, np.insert(stats.zscore([20, 20 + 4 / 3, 23]), 1, 0))


CORRELATED = {"extends": "Delta-SM-sticky", "correlate": ["perseveration", "learning_rate", "age"]}


def with_a_missing_score():
    trials = random_trials(people=5)
    age = trials.covariates["age"].where(trials.ids["participant"] != "p1")
    return replace(trials, covariates=trials.covariates.assign(age=age))


def test_correlated_deviations_are_normal_given_the_score():
    stan = bound_to(CORRELATED, with_a_missing_score()).stan
    group, z = random_point(stan.hierarchy, np.random.default_rng(0))
    matrix, score = correlation_matrix(group[stan.hierarchy.partials]), stan.hierarchy.score
    np.testing.assert_allclose(np.diag(matrix), 1)
    found = stan.plain_density().evaluate(plain_points(group[None], z[None]), ["unit_log_prior"])
    for (rate, temperature, habit), known, density in zip(
        z, score, found["unit_log_prior"][0], strict=True
    ):
        mean, covariance = matrix[2, :2] * known, matrix[:2, :2] - np.outer(*[matrix[2, :2]] * 2)
        law = (None, matrix[:2, :2]) if np.isnan(known) else (mean, covariance)
        expected = stats.multivariate_normal(*law).logpdf([habit, rate]) + stats.norm.logpdf(
            temperature
        )
        assert density == pytest.approx(expected)


def test_new_units_are_drawn_from_that_distribution():
    hierarchy = bound_to(CORRELATED, with_a_missing_score()).stan.hierarchy
    group, _ = random_point(hierarchy, np.random.default_rng(0))
    matrix = correlation_matrix(group[hierarchy.partials])
    z = draw_units(hierarchy, np.tile(group, (20_000, 1)), np.random.default_rng(1))[..., [2, 0]]
    np.testing.assert_allclose(np.cov(z[:, 1].T), matrix[:2, :2], atol=0.03)
    np.testing.assert_allclose(z[:, 4].mean(0), matrix[2, :2] * hierarchy.score[4], atol=0.03)
    np.testing.assert_allclose(z[:, 4].var(0), 1 - matrix[2, :2] ** 2, atol=0.03)


@pytest.mark.parametrize("size", [2, 4])
def test_every_correlation_has_about_the_lkj_prior(size):
    spreads = [prior.arguments[1] for prior in partial_priors(size * (size - 1) // 2)]
    drawn = correlation_matrix(np.random.default_rng(0).normal(0, spreads, (20_000, len(spreads))))
    np.testing.assert_allclose(drawn.var(0)[np.tril_indices(size, -1)], 1 / (size + 3), rtol=0.06)


@pytest.mark.parametrize(
    ("names", "message"),
    [(["learning_rate"], "two or more"), (["learning_rate", "trial"], "one number for each")],
)
def test_what_cannot_be_correlated(names, message):
    with pytest.raises(GazefitError, match=message):
        bound_to({"extends": "Delta-SM", "correlate": names}, random_trials())
