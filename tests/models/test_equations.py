"""Programs, beliefs and players written from equations, against a plain interpreter."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import plain_interpreter
import plain_loop
from gazefit.inference.coordinates import plain_points
from gazefit.model.beliefs import mean_beliefs
from gazefit.model.catalogue import resolve_model
from gazefit.model.entries import catalogue
from gazefit.model.simulation import simulate
from made_up import SLOW_ENGINES, bound_to, random_point, random_trials

PRIORS = {"location": "normal(0, 1)", "scale": "half_normal(1)"}
PARAMETERS = {"rate": {"link": "probit", **PRIORS}, "weight": {"link": "identity", **PRIORS}}
CONSTANT = {"half": {"fixed": 0.5}}
BEFORE = ["a", "b", "rate", "weight", "half", "gaze", "available", "option", "0.3", "2", "age / 20"]
AFTER = [*BEFORE, "reward", "reward", "chosen", "observed"]
# Thresholds are odd numbers, so that no comparison or kink sits exactly on a tie.
FORMS = [
    *["({} + {})", "({} - {})", "({} * {})", "(-{})", "({} / (1 + {} ** 2))", "Phi({})"],
    *["logistic({})", "exp(-abs({} + 0.137))", "log(1 + {} ** 2)", "(logistic({}) ** rate)"],
    *["min({}, {} + 0.173)", "max({} + 0.191, {})", "if_else({} > 0.113, {}, {})"],
    *["({} <= 0.217 and not {} < -0.311)", "({} >= 0.411 or available == 0)"],
    *[
        "option_lead(a + option / 83)",
        "option_sum({})",
        "option_mean({})",
        "option_max({} + option / 97)",
    ],
    *["option_min({} - option / 89)", "if_else(a > 0.119, log(a) + sqrt(a), {})"],
]


def expressions(names):
    def compound(inner):
        return st.sampled_from(FORMS).flatmap(
            lambda form: st.tuples(*[inner] * form.count("{}")).map(lambda x: form.format(*x))
        )

    return st.recursive(st.sampled_from(names), compound, max_leaves=4)


@st.composite
def entries(draw):
    def bounded(names):
        return f"(2 * Phi({draw(expressions(names))}) - 0.93)"

    learn = [
        f"error = {bounded(AFTER)}",
        f"a = a + rate * (reward - a) * {bounded([*AFTER, 'error'])}",
    ]
    every_trial = [f"{name} = {name} * half + {bounded([*AFTER, 'error'])}" for name in "ba"]
    lapse = draw(st.sampled_from([{}, {"lapse": {}}, {"lapse": {"fixed": 0.1}}]))
    return {
        "state": {"a": draw(st.sampled_from(["0", "weight"])), "b": "half * option"},
        "learn": learn,
        "every_trial": every_trial[: draw(st.integers(0, 2))],
        "utility": f"weight * a + half * b + {bounded(BEFORE)}",
        "parameters": PARAMETERS | CONSTANT | lapse,
    }


def replayed(entry, bound, group, z):
    hierarchy = bound.stan.hierarchy
    unit = bound.trials.ids["participant"].factorize()[0]

    def parameters_at(row):
        values = {p.name: p.fixed for p in hierarchy.parameters}
        for i, p in enumerate(hierarchy.free):
            on_link = group[i] + group[len(hierarchy.free) + i] * z[unit[row], i]
            values[p.name] = plain_loop.INVERSE_LINK[p.link](on_link)
        return values

    return list(plain_interpreter.replay(entry, bound.trials, parameters_at))


def assert_matches_interpreter(entry, bound, seed=0):
    trials, hierarchy = bound.trials, bound.stan.hierarchy
    group, z = random_point(hierarchy, np.random.default_rng(seed))

    def log_density(point):
        group, deviations = point[: 2 * z.shape[1]], point[2 * z.shape[1] :]
        steps = replayed(entry, bound, group, deviations.reshape(z.shape[::-1]).T)
        likelihood = np.log(np.array([step[0] for step in steps])[trials.chosen]).sum()
        return likelihood + plain_loop.log_prior(hierarchy, group, deviations)

    point = plain_points(group[None], z[None])[0]
    expected, slope = plain_loop.with_gradient(log_density, point)
    value, gradient = bound.stan.plain_density().gradient(point)
    assert value == pytest.approx(expected, rel=1e-10)
    np.testing.assert_allclose(gradient, slope, rtol=1e-7, atol=1e-8)

    steps, beliefs = (
        replayed(entry, bound, group, z),
        mean_beliefs(bound.chooser, group[None], z[None]),
    )
    np.testing.assert_allclose(beliefs.probability, np.real([s[0] for s in steps]), atol=1e-10)
    for name, found in beliefs.others.items():
        side = 1 if name in entry["state"] else 2
        held = np.real([[names[name] for names in step[side]] for step in steps])
        known = np.where(trials.observed | (side == 1), held, np.nan)
        np.testing.assert_allclose(found, known, atol=1e-10)


@settings(max_examples=60)
@given(entries(), st.integers(0, 1000), st.integers(2, 4), st.booleans(), st.booleans())
def test_random_equations(entry, seed, options, complete, ragged):
    trials = random_trials(seed, options, 2, complete=complete, ragged=ragged, longest=5)
    assert_matches_interpreter(entry, bound_to(entry, trials, engine="stanli"), seed)


EVERY_FORM = {
    "state": {"a": "weight", "b": "0"},
    "learn": ["a = a + rate * (reward - a)"],
    "every_trial": ["b = rate * b + chosen"],
    "utility": " + ".join(f"0.2 * {form.format('a', 'b', 'weight')}" for form in FORMS),
    "parameters": PARAMETERS | {"lapse": {}},
}


@pytest.mark.parametrize("engine", SLOW_ENGINES)
def test_every_form(engine):
    trials = random_trials(ragged=True, longest=6)
    assert_matches_interpreter(EVERY_FORM, bound_to(EVERY_FORM, trials, engine=engine))


WRITTEN = {
    name: entry.model_dump(exclude_none=True)
    for name, entry in catalogue().items()
    if entry.state and not entry.extends and not entry.learning
}


@pytest.mark.parametrize("complete", [False, True])
@pytest.mark.parametrize("name", WRITTEN)
def test_the_catalogues_own_equations(name, complete):
    trials = random_trials(complete=complete, ragged=True)
    trials = replace(trials, rewards=np.where(trials.rewards < 9, 0, trials.rewards - 13))
    assert_matches_interpreter(WRITTEN[name], bound_to(name, trials))


def test_probit_is_phi_of_the_difference():
    entry = EVERY_FORM | {"utility": "weight * a + b", "response": "probit"}
    assert_matches_interpreter(entry, bound_to(entry, random_trials(options=2)))


@pytest.mark.parametrize(
    "entry",
    [
        EVERY_FORM,
        {"extends": "Ideal-Thompson", "parameters": {"lapse": {"fixed": 0.2}}},
        {"extends": "Probit-Hybrid"},
    ],
    ids=["softmax", "thompson", "probit"],
)
def test_players_choose_with_the_likelihoods_probabilities(entry):
    trials = random_trials(people=1, missed=0, ragged=True, longest=2, seed=3)
    bound, count = bound_to(entry, trials), 4000
    group, z = random_point(bound.stan.hierarchy, np.random.default_rng(1))
    draws = np.tile(group, (count, 1)), np.tile(z, (count, 1, 1))
    played = [new.choice for new in simulate(bound, *draws, np.random.default_rng(2))]
    sequences, times = np.unique(played, axis=0, return_counts=True)
    assert len(sequences) > 2
    for choice, share in zip(sequences, times / count, strict=True):
        again = bound_to(entry, replace(trials, choice=choice))
        (log_lik,) = again.stan.generate("log_lik", 2, group[None], z[None])
        assert share == pytest.approx(np.exp(log_lik.sum()), abs=4 * 0.5 / np.sqrt(count))
        beliefs = mean_beliefs(again.chooser, group[None], z[None])
        np.testing.assert_allclose(
            beliefs.probability[again.trials.chosen], np.exp(log_lik[0]), 1e-3
        )


def test_gershmans_hybrid_is_his_formula():
    trials = random_trials(options=2, missed=0)
    bound = bound_to("Probit-Hybrid", trials)
    group, z = np.array([0.4, -0.7, 1, 1]), np.zeros(bound.stan.hierarchy.z_shape)
    ideal = resolve_model("Ideal-SM")
    _, value, variance = np.real(
        [s for _, s in plain_loop.replay(ideal, trials, group, z)]
    ).swapaxes(0, 1)
    lead, relative = -np.diff(value)[:, 0], -np.diff(np.sqrt(variance))[:, 0] / trials.reward_scale
    first = plain_loop.INVERSE_LINK["probit"](
        np.exp(0.4) * lead / np.sqrt(variance.sum(1)) - 0.7 * relative
    )
    (log_lik,) = bound.stan.generate("log_lik", 2, group[None], z[None])
    np.testing.assert_allclose(np.exp(log_lik[0]), np.where(trials.choice, 1 - first, first))


def test_priors_links_and_fixed_values_do_not_change_the_program():
    changed = {"rate": {"link": "logit", "location": "cauchy(1, 2)"}, "half": {"fixed": 0.7}}
    entry = {"state": {"a": 0}, "learn": ["a = half * a + rate * reward"], "utility": "a"}
    programs = {
        bound_to(entry | {"parameters": parameters}, random_trials()).stan.program.code
        for parameters in ({"rate": PARAMETERS["rate"]} | CONSTANT, changed)
    }
    assert len(programs) == 1


def test_any_name_stays_a_name_in_stan():
    entry = {
        "state": {"vector": "target", "n": 0},
        "learn": ["first = reward - vector", "vector = vector + α * first", "n = n + _"],
        "utility": "vector + n",
        "parameters": {
            "α": PARAMETERS["rate"],
            "target": PARAMETERS["weight"],
            "_": PARAMETERS["rate"],
        },
    }
    assert_matches_interpreter(entry, bound_to(entry, random_trials()))
