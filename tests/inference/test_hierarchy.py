"""Priors, effects and coordinates."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import plain_loop
from gazefit.config.priors import parse_prior
from gazefit.engine.draws import Draws
from gazefit.errors import GazefitError
from gazefit.inference.coordinates import Tuner, plain_coordinates, plain_points
from gazefit.inference.curvature import standardised
from gazefit.inference.effects import code_effect
from gazefit.inference.hierarchical_fit import BY_UNIT
from gazefit.inference.posterior import label_posterior
from gazefit.inference.priors import log_prior, quantile
from made_up import bound_to, model_of, random_point, random_trials

LOCATIONS = {
    "normal(1, 2)": stats.norm(1, 2),
    "student_t(4, -1, 0.5)": stats.t(4, -1, 0.5),
    "cauchy(0.5, 2)": stats.cauchy(0.5, 2),
}
SCALES = {
    "half_normal(2)": stats.halfnorm(0, 2),
    "half_cauchy(0.5)": stats.halfcauchy(0, 0.5),
    "half_student_t(1, 3)": stats.halfcauchy(0, 3),
    "exponential(3)": stats.expon(0, 1 / 3),
    "gamma(2, 4)": stats.gamma(2, 0, 1 / 4),
    "lognormal(-1, 0.5)": stats.lognorm(0.5, 0, np.exp(-1)),
}


@pytest.mark.parametrize(("location", "scale"), list(zip(2 * [*LOCATIONS], SCALES, strict=True)))
def test_every_prior_is_normalised(location, scale):
    priors = {"perseveration": {"location": location, "scale": scale}}
    stan = bound_to({"choice": ["perseveration"], "parameters": priors}, random_trials()).stan
    found = stan.plain_density().evaluate(np.array([[0.3, 0.8, 0, 0, 0]]), ["group_log_prior"])
    assert found["group_log_prior"][0] == pytest.approx(
        LOCATIONS[location].logpdf(0.3) + SCALES[scale].logpdf(0.8)
    )


@pytest.mark.parametrize(("text", "law"), (LOCATIONS | SCALES).items())
def test_priors_in_python(text, law):
    prior = parse_prior(text)
    assert log_prior(prior, 0.7) == pytest.approx(law.logpdf(0.7))
    assert quantile(prior, 0.3) == pytest.approx(law.ppf(0.3))
    quartiles = np.array([0.25, 0.75])
    assert np.ptp(quantile(prior.widened(2), quartiles)) == pytest.approx(
        2 * np.ptp(law.ppf(quartiles))
    )


WITH_EFFECTS = {
    "extends": "KF-UCB",
    "parameters": {
        "uncertainty_bonus": {"by": ["task", "arm"]},
        "inverse_temperature": {"by": ["age"]},
    },
}


CORRELATED = {"extends": "Delta-SM", "correlate": ["learning_rate", "inverse_temperature", "age"]}
BENDING = ("unit_shift", "unit_width", "unit_skew")
POOLED_DRIFT = {
    "extends": "KF-UCB-drift",
    "parameters": {"initial_variance": {"fixed": 1e-6}, "innovation_variance": {"scale": "none"}},
}


def refined(stan):
    """The tuner, points around the mode, and the coordinates that it fitted to them."""
    tuner = Tuner(stan.program, stan.hierarchy, stan.design)
    data = tuner.at_mode(seed=0)
    points = np.random.default_rng(1).normal(size=(1, 200, tuner.plain.size))
    flat = np.zeros((1, 200))
    return tuner, points[0], tuner.refine(data, Draws(points, flat, flat, flat, flat))


def test_the_tuner_finds_that_the_bonus_grows_with_the_root_of_the_innovation_variance():
    """After a noiseless reward, an option's standard deviation is proportional to that root."""
    trials = random_trials(people=6, longest=30)
    trials = replace(trials, reward_variance=1e-9 * trials.reward_variance)
    stan = bound_to(POOLED_DRIFT, trials, engine="stanli").stan
    bonus, drift = (
        stan.hierarchy.slot(p) - 1 for p in ("uncertainty_bonus", "innovation_variance")
    )
    felt_slope = refined(stan)[-1]["felt_slope"]
    assert felt_slope[bonus, drift] == pytest.approx(0.5, abs=0.01)
    assert np.count_nonzero(felt_slope) == 2  # the bonus's location and scale


@pytest.mark.parametrize("model", [WITH_EFFECTS, POOLED_DRIFT, CORRELATED])
def test_python_inverts_stans_map(model):
    stan = bound_to(model, random_trials(longest=30), engine="stanli").stan
    _, points, data = refined(stan)
    unbent = {k: v for k, v in plain_coordinates(stan.hierarchy).items() if k in BENDING}
    group, z = stan.program.bind(data | unbent).evaluate(points, ["group", "z"]).values()
    found = plain_points(group, standardised(stan.hierarchy, data, group, z))
    np.testing.assert_allclose(found[:, group.shape[1] :], points[:, group.shape[1] :], atol=1e-7)


@pytest.mark.parametrize("model", [WITH_EFFECTS, POOLED_DRIFT, CORRELATED])
def test_tuned_coordinates_keep_the_posterior(model):
    """The tuned density is the plain one times the Jacobian, here found by differences."""
    stan = bound_to(model, random_trials(longest=30)).stan
    tuner, _, data = refined(stan)
    assert np.abs(data["unit_curvature"]).max() > 1 and data["unit_skew"].any()
    tuned = stan.program.bind({**data, "detail": BY_UNIT})

    def to_plain(points):
        return plain_points(**tuned.evaluate(points, ["group", "z"]))

    point = np.random.default_rng(0).normal(size=tuned.size)
    steps = 1e-5 * np.eye(tuned.size)
    jacobian = np.linalg.slogdet((to_plain(point + steps) - to_plain(point - steps)) / 2e-5)[1]
    expected = tuner.plain.log_density(to_plain(point[None])[0]) + jacobian
    assert tuned.log_density(point) == pytest.approx(expected, abs=1e-6)
    parts = tuned.evaluate(point[None], ["group_log_prior", "unit_log_prior", "unit_log_lik"])
    assert sum(part.sum() for part in parts.values()) == pytest.approx(expected, abs=1e-6)


def test_reported_effects_are_the_differences_that_the_likelihood_uses():
    trials = random_trials(people=4)
    stan = bound_to(WITH_EFFECTS, trials).stan
    group, z = random_point(stan.hierarchy, np.random.default_rng(0))
    posterior = label_posterior(stan.hierarchy, group[None, None], 0 * z[None, None]).squeeze()
    bonus, effect = np.log(posterior["uncertainty_bonus"]), posterior["effect"]
    within = bonus.sel(cell="p0 / task=b") - bonus.sel(cell="p0 / task=a")
    between = bonus.sel(cell="p2 / task=a") - bonus.sel(cell="p1 / task=a")
    per_year = (
        np.diff(np.log(posterior["inverse_temperature"].sel(cell=["p0 / task=a", "p3 / task=a"])))
        / 3
    )
    assert effect.sel(contrast="uncertainty_bonus / task: b - a") == pytest.approx(within.item())
    assert effect.sel(contrast="uncertainty_bonus / arm: z - y") == pytest.approx(between.item())
    assert effect.sel(contrast="inverse_temperature / age") == pytest.approx(per_year.item())

    # Here each game is a cell, so a loop with one unit for each game must give the likelihood.
    cells = label_posterior(stan.hierarchy, group[None, None], z[None, None]).squeeze()
    on_link = np.log(
        [
            cells["initial_variance"] / 9,
            cells["inverse_temperature"] * 3,
            cells["uncertainty_bonus"],
        ]
    )
    expected = plain_loop.log_likelihood(
        model_of("KF-UCB"), trials, np.repeat([0.0, 1.0], 3), on_link.T, "game"
    )
    (by_unit,) = stan.generate("unit_log_lik", BY_UNIT, group[None], z[None])
    assert by_unit.sum() == pytest.approx(expected.real, abs=1e-8)


def test_every_pair_of_levels_has_the_same_prior():
    effect = code_effect("arm", None, pd.Series(list("abcdab")))
    np.testing.assert_allclose((effect.contrasts**2).sum(1), np.ones(6))
    assert effect.covariates[:4].sum(0) == pytest.approx(0)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([1, 2, 3, 1], r"factor\(arm\) or numeric\(arm\)"),
        (["a"] * 4, "always a"),
        ([np.nan] * 4, "empty in trial 0 of game 0 of participant p0"),
    ],
)
def test_doubtful_columns_are_refused(values, message):
    trials = random_trials(people=4)
    arm = trials.ids["participant"].map(dict(zip(["p0", "p1", "p2", "p3"], values, strict=True)))
    with pytest.raises(GazefitError, match=message):
        bound_to(WITH_EFFECTS, replace(trials, covariates=trials.covariates.assign(arm=arm)))
