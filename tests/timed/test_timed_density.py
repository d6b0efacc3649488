"""The densities of choices and times, against sources outside the package."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

from gazefit.inference.coordinates import plain_points
from gazefit.inference.priors import draw_prior
from gazefit.model.bound import bind
from gazefit.model.catalogue import resolve_model
from gazefit.model.responses.functions import stan_function
from gazefit.model.settings import ModelSettings
from gazefit.model.simulation import simulate
from gazefit.papers.fromer2022.study_trials import study_trials
from gazefit.tasks import load_study
from made_up_looks import (
    LIMIT,
    LONG,
    SHORT,
    at_values,
    authors_process,
    every_outcome,
    log_likelihood,
    on_schedule,
    shares_by_bin,
)

FIXATIONS = [0.3, 0.7, 0.05, 0.5, 1.2, 0.4, 0.6, 0.9, 0.5, 2.0, 0.7, 1.0]
DDM = {"drift_rate": 0.2, "noise": 0.8}
ADDM = DDM | {"gaze_discount": 0.3}
FULL = {"start_bias": 0.25, "collapse": 0.2, "non_decision_time": 0.35}
GLAM = {"drift_rate": 0.9, "noise": 0.35, "gaze_discount": 0.4, "lead_sensitivity": 0.6}
EXTENDED = {"confidence_slope": 0.0045, "sample_cost": 0.027, "attention": 0.85, "prior_bias": 0.5}
BLIND = {"confidence_slope": 0.02, "sample_cost": 0.06, "attention": 1e-9, "prior_bias": 1}


@pytest.fixture(autouse=True)
def without_the_slow_interpreter(monkeypatch):
    monkeypatch.setenv("STANLI_NO_INTERPRETER", "1")


def test_addm_gives_the_reference_likelihood(public_data):
    trials = study_trials(load_study("krajbich2010").config.trial_settings())
    found = log_likelihood("aDDM", trials, ADDM | {"noise": 0.4**0.5}, "fixations")
    assert len(found) == 3791
    assert found.sum() == pytest.approx(-7105.496, abs=0.1)
    assert found[:3] == pytest.approx([-2.332599, -1.366905, -0.303097], abs=1e-4)


def stans_wiener(*arguments):
    import stanli

    code = """functions { real f(real y, real a, real t, real b, real v) {
        return wiener_lpdf(y | a, t, b, v); } }"""
    function = stanli.Function("f", stan_code=code)
    return [function(dict(zip("yatbv", row, strict=True))) for row in np.broadcast(*arguments)]


@pytest.mark.parametrize(
    ("name", "more", "error"), [("DDM", {}, 1e-5), ("aDDM", {"gaze_discount": 1}, 3e-3)]
)
def test_without_gaze_it_is_stans_wiener_density(name, more, error):
    trials = every_outcome([7, 3], FIXATIONS, 6, step=0.05)
    side = 1 - 2 * trials.choice
    found = log_likelihood(name, trials, DDM | more | {"start_bias": 0.2}, "fixations")
    wanted = stans_wiener(
        trials.response_time + 1, 2 / 0.8, 1.0, 0.5 + 0.1 * side, side * 0.2 * 4 / 0.8
    )
    assert found == pytest.approx(wanted, abs=error)


def test_glam_is_a_race_of_inverse_gaussians():
    ratings, gaze = np.array([6.0, 4, 6, 1]), np.array([0.2, 0.5, 0.2, 0.1])
    trials = every_outcome(ratings, FIXATIONS, 8, step=0.2)
    trials = replace(trials, gaze=np.tile(gaze, (len(trials), 1)))
    signal = ratings * (gaze + 0.4 * (1 - gaze))
    drift = [0.9 * expit(0.6 * (signal[i] - np.delete(signal, i).max())) for i in range(4)]
    runners = [stats.invgauss(0.35**2 / v, scale=1 / 0.35**2) for v in drift]
    race = [
        runners[i].pdf(t) * np.prod([r.sf(t) for j, r in enumerate(runners) if j != i])
        for i, t in zip(trials.choice, trials.response_time, strict=True)
    ]
    wanted = 0.95 * np.array(race) + 0.05 / 4 / np.ptp(trials.response_time)
    assert log_likelihood("GLAM", trials, GLAM | {"lapse": 0.05}) == pytest.approx(np.log(wanted))


CASES = {
    "DDM": ("DDM", [7, 3], DDM | FULL),
    "aDDM": ("aDDM", [7, 6], ADDM),
    "aDDM with everything": ("aDDM", [7, 6], ADDM | FULL | {"lapse": 0.05}),
    "additive": ("aDDM-additive", [2, 4], DDM | {"gaze_bonus": 0.8}),
    "GLAM": ("GLAM", [6, 3, 5], GLAM | {"non_decision_time": 0.3}),
    "Sampling": ("Sampling", [7, 2], EXTENDED | {"non_decision_time": 0.6}),
}


@pytest.mark.parametrize("case", CASES)
def test_density_integrates_to_one_and_matches_its_draws(case):
    name, ratings, values = CASES[case]
    limited = name == "Sampling"
    fields = {"deadline": LIMIT} if limited else {}
    fields |= {"gaze": np.array([0.3, 0.5, 0.2])} if name == "GLAM" else {}
    until, schedule = (LIMIT + 0.5, [LONG, SHORT] * 10) if limited else (16, FIXATIONS * 2)

    def trials_of(trials):
        trials = replace(trials, guess_range=np.tile([0.2, 4], (len(trials), 1)))
        return replace(trials, gaze=np.broadcast_to(trials.gaze, trials.ratings.shape))

    watching = "presentations" if "non_decision_time" in values else "fixations"
    grid = trials_of(every_outcome(ratings, schedule, until, **fields))
    mass = 0.01 * np.exp(log_likelihood(name, grid, values, watching))
    assert mass.sum() == pytest.approx(1, abs=0.004)

    long = trials_of(on_schedule(ratings, np.zeros(4000), np.full(4000, until), schedule, **fields))
    bound, group, z = at_values(name, long, values, watching)
    drawn = list(simulate(bound, group.repeat(10, 0), z.repeat(10, 0), np.random.default_rng(1)))
    choice, seconds = (
        np.concatenate([getattr(t, key) for t in drawn]) for key in ("choice", "response_time")
    )
    wanted = shares_by_bin(grid.choice, grid.response_time, 4, mass, 0.2)
    assert abs(shares_by_bin(choice, seconds, 4, width=0.2) - wanted).sum() / 2 < 0.018


def distance_from_the_simulator(name, values, ratings, confidence, long_first):
    schedule = ([LONG, SHORT] if long_first else [SHORT, LONG]) * 10
    # Samples come at the ends of steps, so each stands for the 10 ms around it.
    trials = every_outcome(ratings, schedule, LIMIT + 0.5, step=0.005, deadline=LIMIT)
    trials = replace(trials, confidence=np.tile(np.array(confidence, float), (len(trials), 1)))
    flat, delay = name.endswith("FlatPrior"), values.get("non_decision_time", 0)
    entry = {"process": {} if flat else {"prior_precision": "0.1"}}
    entry["utility"] = "rating" if flat else "rating - prior_bias * 5"
    # A fitted delay softens each change of item, and a flat prior's decisions begin at one.
    fitted = values if flat else {"non_decision_time": 1e-6} | values
    entry["process"] |= {"non_decision_time": "0"} if flat else {}
    mass = 0.005 * np.exp(log_likelihood(name, trials, fitted, **entry))
    prior = (5.0, 1e-6 if flat else 0.1)
    choice, seconds = authors_process(
        [ratings], [confidence], [long_first], values, prior, 1, 200_000
    )
    wanted = shares_by_bin(choice[0], seconds[0] + delay, LIMIT)
    return (
        abs(shares_by_bin(trials.choice, trials.response_time - 0.005, LIMIT, mass) - wanted).sum()
        / 2
    )


@pytest.mark.parametrize(
    "values",
    [EXTENDED, BLIND, BLIND | {"attention": 0.5, "overconfidence": 2, "non_decision_time": 0.5}],
    ids=["Extended", "attention 0", "overconfident"],
)
@pytest.mark.parametrize(
    ("ratings", "confidence", "long_first"), [([8, 7], [5, 3], True), ([2, 6], [4, 4], False)]
)
def test_sampling_is_close_to_the_step_by_step_simulator(values, ratings, confidence, long_first):
    distance = distance_from_the_simulator("Sampling", values, ratings, confidence, long_first)
    print(f"total variation {distance:.3f}")
    assert distance < 0.035


@pytest.mark.parametrize("attention", [1e-9, 0.8])
def test_flat_prior_is_close_to_the_step_by_step_simulator(attention):
    values = {"confidence_slope": 0.02, "sample_cost": 0.3, "attention": attention}
    distance = distance_from_the_simulator("Sampling-FlatPrior", values, [8, 5], [5, 3], True)
    print(f"total variation {distance:.3f}")
    assert distance < 0.035


@pytest.mark.parametrize("seed", range(3))
def test_stopping_gap_is_the_widest_at_which_sampling_pays(seed):
    rng = np.random.default_rng(seed)
    precision, growth = rng.lognormal(-2, 0.5, (2, 30)), rng.lognormal(-3.5, 1, (2, 30))
    cost, most = rng.lognormal(-3, 1, 30), rng.uniform(0.05, 1, 30)
    ahead = most * np.geomspace(1e-5, 1, 400)[:, None]
    more = growth[:, None] * ahead
    spread = np.sqrt((more / (precision[:, None] * (precision[:, None] + more))).sum(0))
    z = np.linspace(8, 0, 4000)
    wanted = (
        spread * np.interp(cost * ahead / spread, stats.norm.pdf(z) - z * stats.norm.sf(z), z)
    ).max(0)
    found = stan_function("sampling", "stopping_gap")(
        precision=precision[0],
        other_precision=precision[1],
        growth=growth[0],
        other_growth=growth[1],
        cost=cost,
        most=most,
    )
    assert found == pytest.approx(wanted, rel=0.025)


@pytest.mark.parametrize(
    "name",
    ["DDM", "aDDM", "aDDM-collapsing", "GLAM", "Sampling-Overconfidence", "Sampling-FlatPrior"],
)
def test_density_and_gradient_are_finite_across_the_priors(name):
    rng = np.random.default_rng(2)
    seconds = np.append(rng.lognormal(0.5, 0.8, 117), [0.004, 0.05, 30])
    trials = on_schedule(
        rng.integers(11, size=(120, 2)),
        rng.integers(2, size=120),
        seconds,
        rng.lognormal(-1, 0.9, (120, 40)),
        np.arange(120) // 15,
        confidence=rng.integers(1, 6, (120, 2)).astype(float),
        deadline=LIMIT,
    )
    watching = "fixations" if name == "aDDM" else "presentations"
    stan = bind(resolve_model(name, watching=watching), trials, ModelSettings(engine="stanli")).stan
    density, points = stan.plain_density(), plain_points(*draw_prior(stan.hierarchy, 150, rng))
    for point in points:
        value, gradient = density.gradient(point)
        assert np.isfinite(gradient).all()
        assert -np.inf < value < 120  # no trial's density is spuriously high
    point = np.median(points, axis=0)
    step = 1e-6 * rng.standard_normal(len(point))
    change = (density.log_density(point + step) - density.log_density(point - step)) / 2
    assert density.gradient(point)[1] @ step == pytest.approx(change, rel=1e-4)
