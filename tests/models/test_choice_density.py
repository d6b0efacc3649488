"""Each learning and choice rule against a plain loop."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import plain_loop
from gazefit.inference.coordinates import plain_points
from gazefit.inference.hierarchical_fit import BY_OBSERVATION
from gazefit.model.beliefs import mean_beliefs
from made_up import NAMED_RULES, bound_to, needs_cmdstan, random_point, random_trials

FREE = {"fixed": None}
EVERYTHING = {
    "extends": "aKFL-aUCB",
    "choice": ["value", "uncertainty", "gaze", "perseveration", "win_stay", "option_bias"],
    "parameters": {"innovation_variance": FREE, "decay": FREE, "decay_centre": FREE},
}
CUSTOM = {
    "everything": EVERYTHING,
    "fixed-and-pooled": {
        "extends": "KF-UCB-decay",
        "parameters": {
            "initial_variance": {"fixed": 30},
            "decay_centre": {"fixed": 14},
            "inverse_temperature": {"scale": "none"},
        },
    },
    "all-pooled": {
        "extends": "WSLS",
        "parameters": {"win_stay": {"scale": "none"}, "lose_shift": {"scale": "none"}},
    },
    "optimistic-delta": {"extends": "Delta-SM", "parameters": {"optimism": FREE}},
    "forgetful-delta": {"extends": "Delta-UCB", "parameters": {"decay": FREE}},
    "restless-surprise": {
        "extends": "KFL-UPE",
        "parameters": {"innovation_variance": FREE, "decay": FREE},
    },
}
MODELS = {name: name for name in NAMED_RULES} | CUSTOM


def assert_matches_loop(bound, group, z, unit="participant"):
    hierarchy, size = bound.stan.hierarchy, len(group)

    def loop(point):
        deviations = point[size:].reshape(z.shape[::-1]).T
        return plain_loop.log_density(
            bound.model, hierarchy, bound.trials, point[:size], deviations, unit
        )

    point = plain_points(group[None], z[None])[0]
    expected, slope = plain_loop.with_gradient(loop, point)
    density = bound.stan.plain_density()
    value, gradient = density.gradient(point)
    assert value == pytest.approx(expected, rel=1e-11, abs=1e-8)
    assert density.log_density(point) == pytest.approx(expected, rel=1e-11, abs=1e-8)
    np.testing.assert_allclose(gradient, slope, rtol=1e-8, atol=1e-8)


@pytest.mark.parametrize("name", MODELS)
def test_density_and_gradient(name):
    bound = bound_to(MODELS[name], random_trials())
    assert_matches_loop(bound, *random_point(bound.stan.hierarchy, np.random.default_rng(1)))


@needs_cmdstan
def test_the_compiled_program_too():
    """test_equations.py compiles one with a loop over trials; this has one over observations."""
    bound = bound_to("aKFL-aUCB", random_trials(ragged=True), engine="compiled")
    group, z = random_point(bound.stan.hierarchy, np.random.default_rng(1))
    for location in (0.3, 9):
        group[3] = location  # of the inverse temperature
        assert_matches_loop(bound, group, z)


@pytest.mark.parametrize(
    "name", ["KFL-UCB", "KF-UCB-decay", "K2-UPE", "Delta-UCB", "WSLS", "KFL-aUCB"]
)
@pytest.mark.parametrize("extreme", [-9, 9])
def test_extreme_parameters(name, extreme):
    """Logits reach many thousands here, where exp() overflows."""
    bound = bound_to(name, random_trials(ragged=True))
    group, z = random_point(bound.stan.hierarchy, np.random.default_rng(2))
    for index, parameter in enumerate(bound.stan.hierarchy.free):
        pushed = group.copy()
        pushed[index] = extreme * (100 if parameter.link == "identity" else 1)
        assert_matches_loop(bound, pushed, z)


@settings(max_examples=12)
@given(
    seed=st.integers(0, 10_000),
    options=st.integers(2, 5),
    people=st.integers(1, 3),
    missed=st.sampled_from([0, 0.3, 0.9]),
    complete=st.booleans(),
    ragged=st.booleans(),
    unit=st.sampled_from(["participant", "game"]),
    name=st.sampled_from(["everything", "KF-SM-drift", "KFL-UPE", "Decay-SM"]),
)
def test_any_design(seed, options, people, missed, complete, ragged, unit, name):
    trials = random_trials(seed, options, people, missed, complete, ragged, longest=6)
    bound = bound_to(MODELS[name], trials, unit=unit)
    assert_matches_loop(
        bound, *random_point(bound.stan.hierarchy, np.random.default_rng(seed)), unit
    )


@pytest.mark.parametrize("name", ["everything", "KF-SM-drift", "KFL-UCB"])
def test_beliefs_and_pointwise_likelihood(name):
    trials = random_trials(ragged=True)
    bound = bound_to(MODELS[name], trials)
    group, z = random_point(bound.stan.hierarchy, np.random.default_rng(3))
    states = [state for _, state in plain_loop.replay(bound.model, trials, group, z)]
    log_probability, value, variance = np.real(states).swapaxes(0, 1)

    beliefs = mean_beliefs(bound.chooser, group[None], z[None])
    np.testing.assert_allclose(beliefs.value, value)
    np.testing.assert_allclose(beliefs.uncertainty, np.sqrt(variance))
    np.testing.assert_allclose(beliefs.probability, np.exp(log_probability) * trials.available)
    (log_lik,) = bound.stan.generate("log_lik", BY_OBSERVATION, group[None], z[None])
    np.testing.assert_allclose(log_lik[0], log_probability[trials.chosen], atol=1e-10)


@pytest.mark.parametrize("changes", ["rewards", "choice", "feedback_gaze"])
@pytest.mark.parametrize("complete", [False, True])
def test_beliefs_and_scores_ignore_their_own_trial(complete, changes):
    trials, row = random_trials(missed=0, complete=complete), 2
    trials = replace(trials, feedback_gaze=np.nan_to_num(trials.feedback_gaze))
    bound = bound_to(EVERYTHING, trials)
    group, z = random_point(bound.stan.hierarchy, np.random.default_rng(4))
    rewards, choice, gaze = trials.rewards.copy(), trials.choice.copy(), trials.feedback_gaze.copy()
    rewards[row] += 50
    choice[row] = (choice[row] + 1) % 3
    gaze[row] += 3
    changed = replace(
        trials, **{changes: {"rewards": rewards, "choice": choice}.get(changes, gaze)}
    )
    before, after = (
        mean_beliefs(replace(bound.chooser, trials=t), group[None], z[None])
        for t in (trials, changed)
    )
    for name in ("value", "uncertainty", "probability"):
        np.testing.assert_allclose(
            getattr(before, name)[: row + 1], getattr(after, name)[: row + 1], rtol=1e-12
        )
    assert not np.allclose(before.probability[row + 1], after.probability[row + 1])
    (log_lik,) = bound_to(EVERYTHING, changed).stan.generate(
        "log_lik", BY_OBSERVATION, group[None], z[None]
    )
    assert log_lik[0, row] == pytest.approx(np.log(before.probability[row, changed.choice[row]]))


def test_rounding_cannot_make_a_likelihood_exceed_one():
    """A false peak far out would trap a chain in its warm-up."""
    trials = random_trials(missed=0, longest=40)
    trials = replace(
        trials, choice=np.full(len(trials), 2), rewards=np.add(trials.rewards, [-40, -30, 40])
    )
    stan = bound_to("KF-SM", trials).stan
    group, z = random_point(stan.hierarchy, np.random.default_rng(0))
    density = stan.plain_density(BY_OBSERVATION)
    for log_temperature in np.linspace(30, 70, 9):
        group[1] = log_temperature
        point = plain_points(group[None], z[None])
        found = density.evaluate(point, ["group_log_prior", "unit_log_prior", "log_lik"])
        guessing_at_first = -np.log(3) * len(trials.game_start)
        assert found.pop("log_lik").sum() == pytest.approx(guessing_at_first)
        expected = sum(part.sum() for part in found.values()) + guessing_at_first
        assert density.log_density(point[0]) == pytest.approx(expected)


def test_long_data_on_stanli(monkeypatch):
    monkeypatch.setattr("gazefit.model.choosing.STANLI_MOST_BRANCHED", 0)
    bound = bound_to(EVERYTHING, random_trials(ragged=True), engine="stanli")
    assert bound.stan.design["careful"]
    assert_matches_loop(bound, *random_point(bound.stan.hierarchy, np.random.default_rng(1)))
