"""Simulated behaviour follows the same models that are fitted."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import plain_loop
from gazefit.inference.priors import draw_prior
from gazefit.model.catalogue import resolve_model
from gazefit.model.entries import catalogue
from gazefit.model.gaze_draws import draw_durations, draw_shares
from gazefit.model.simulation import simulate
from gazefit.study.design import Design
from gazefit.study.simulating import blank_trials
from made_up import NAMED_RULES, bound_to, random_point, random_trials

CHOICE_MODELS = [name for name in catalogue() if resolve_model(name).family == "choice"]


@pytest.mark.parametrize("complete", [False, True])
@pytest.mark.parametrize("name", NAMED_RULES)
def test_players_take_the_plain_loops_best_option_but_for_their_noise(name, complete):
    """The same seed gives the same noise, in the order in which the games are played."""
    trials = random_trials(complete=complete)
    bound = bound_to(name, trials)
    group, z = random_point(bound.stan.hierarchy, np.random.default_rng(0), spread=1.5)
    (new,) = simulate(bound, group[None], z[None], np.random.default_rng(1))
    replayed = plain_loop.replay(bound.model, new, group, z)
    logit, order = np.real([state[0] for _, state in replayed]), bound.chooser.games.by_step
    logit[order] += np.random.default_rng(1).gumbel(size=logit.shape)
    np.testing.assert_array_equal(new.choice, np.where(trials.responded, logit.argmax(1), -1))


def test_simulated_choices_have_the_models_frequencies():
    trials = random_trials(people=1, missed=0, ragged=True, longest=2, seed=3)
    bound = bound_to("aKFL-aUCB", trials, engine="stanli")
    group, z = random_point(bound.stan.hierarchy, np.random.default_rng(1))
    count = 4000
    simulated = simulate(
        bound, np.tile(group, (count, 1)), np.tile(z, (count, 1, 1)), np.random.default_rng(2)
    )
    sequences, times = np.unique([new.choice for new in simulated], axis=0, return_counts=True)
    chances = [
        np.exp(
            plain_loop.log_likelihood(bound.model, replace(trials, choice=choice), group, z).real
        )
        for choice in sequences
    ]
    assert len(sequences) > 2
    np.testing.assert_allclose(times / count, chances, atol=4 * 0.5 / np.sqrt(count))


@pytest.mark.parametrize("name", ["Delta-SM", "WSLS"])
def test_rewards_that_complete_feedback_left_out_have_no_effect(name):
    """Only the first option's reward is shown, and it is high. Keen players must end up there."""
    trials = random_trials(people=1, missed=0, complete=True, longest=60)
    trials = replace(trials, rewards=np.tile([25.0, np.nan, np.nan], (len(trials), 1)))
    bound = bound_to(name, trials, engine="stanli")
    hierarchy = bound.stan.hierarchy
    group = np.full((20, len(hierarchy.priors)), 20.0)
    z = np.zeros((20, 1, len(hierarchy.varying)))
    for new in simulate(bound, group, z, np.random.default_rng(0)):
        np.testing.assert_array_equal(new.rewards, trials.rewards)
        assert not new.choice[new.step >= 25].any()


@pytest.mark.parametrize("law", [(3.3, 1.4, -3), (-4, 1, 2), (7, 1, 1)], ids=str)
def test_durations_follow_the_truncated_law(law):
    location, scale, shape = law
    drawn = draw_durations(*(np.full(400, float(x)) for x in law), 5, np.random.default_rng(0))
    grid = np.linspace(0, 5, 20_001)
    cumulative = np.cumsum(stats.skewnorm.pdf(grid, shape, location, scale))
    assert (
        stats.kstest(drawn, lambda x: np.interp(x, grid, cumulative / cumulative[-1])).pvalue > 0.01
    )


def test_shares_are_dirichlet_with_small_ones_undetected():
    logit = np.tile(np.log([0.5, 0.3, 0.2]), (20_000, 1))
    shares = draw_shares(logit, np.full(20_000, 0.6), 1e-3, np.random.default_rng(0))
    np.testing.assert_allclose(shares.mean(0), [0.5, 0.3, 0.2], atol=0.01)
    undetected = stats.beta.cdf(1e-3, [0.3, 0.18, 0.12], [0.3, 0.42, 0.48])
    np.testing.assert_allclose((shares == 0).mean(0), undetected, atol=0.01)


@pytest.mark.parametrize("name", [name for name in CHOICE_MODELS if not resolve_model(name).needs])
def test_default_priors_allow_what_people_do(name):
    """Prior predictive check on the paper's design: docs/methods.md states these bounds."""
    rng = np.random.default_rng(0)
    design = Design(
        participants=8, trials=60, option_means=np.linspace(6, 2.5, 6), truth={name: {}}
    )
    study = {
        "options": list("ABCDEF"),
        "reward_variance": 2,
        "initial_value": None,
        "reward_scale": None,
    }
    bound = bound_to(name, blank_trials(design, study, rng), engine="stanli")
    choices = np.array(
        [new.choice for new in simulate(bound, *draw_prior(bound.stan.hierarchy, 200, rng), rng)]
    )
    late = choices.reshape(200, 8, 60)[..., 30:]
    switching = np.quantile((np.diff(late) != 0).mean((1, 2)), [0.025, 0.975])
    assert switching[1] > 0.7  # some groups are close to guessing, which switches in 5 of 6 trials
    assert switching[0] < (0.6 if name == "Fixed" else 0.4)
    if bound.model.equations.state.keys() & {"value", "adapted_value", "expectancy"}:
        best = np.quantile((late == 0).mean((1, 2)), [0.025, 0.975])
        assert best[0] < 0.25 and best[1] > 0.45  # chance is 0.17
