"""Rewards that nobody saw, against the ones that were hidden."""

from dataclasses import replace

import numpy as np
import pytest

from gazefit.model.unseen_rewards import UnseenRewards
from gazefit.study.design import Design
from gazefit.study.simulating import blank_trials

GAMES, TRIALS, OPTIONS = 300, 20, 3


def played_greedily(rewards):
    """Each option once, and then the one with the best last reward. Only those are recorded."""
    design = Design(participants=GAMES, trials=TRIALS, option_means=[0] * OPTIONS, truth={"": {}})
    study = {"options": "ABC", "reward_variance": 1, "initial_value": 0, "reward_scale": 1}
    last, seen = np.full((GAMES, OPTIONS), np.inf), np.full(rewards.shape, np.nan)
    for trial in range(TRIALS):
        at = np.arange(GAMES), last.argmax(1)
        last[at] = seen[:, trial][at] = rewards[:, trial][at]
    blank = blank_trials(design, study, np.random.default_rng(0))
    return replace(blank, rewards=seen.reshape(-1, OPTIONS))


@pytest.mark.parametrize(("between_games", "drift"), [(0, 0), (1, 0), (1, 0.4)])
def test_bad_luck_does_not_bias_what_an_abandoned_option_pays(between_games, drift):
    rng, shape = np.random.default_rng(1), (GAMES, TRIALS, OPTIONS)
    means = rng.normal([5, 4.5, 4], between_games, (GAMES, 1, OPTIONS))
    rewards = rng.normal(means + rng.normal(0, drift, shape).cumsum(1))
    trials = played_greedily(rewards)
    drawn, hidden = UnseenRewards(trials).draw(rng), np.isnan(trials.rewards)
    true = rewards.reshape(hidden.shape)
    np.testing.assert_array_equal(drawn[~hidden], true[~hidden])
    assert drawn[hidden].mean() == pytest.approx(true[hidden].mean(), abs=0.12)
    assert drawn[hidden].std() == pytest.approx(true[hidden].std(), rel=0.1)
    if between_games:
        assert np.corrcoef(drawn[hidden], true[hidden])[0, 1] > 0.2


@pytest.mark.parametrize("chance", [0.4, 1])
def test_wins_and_losses_stay_so(chance):
    rng = np.random.default_rng(2)
    trials = played_greedily(10.0 * (rng.random((GAMES, TRIALS, OPTIONS)) < chance))
    drawn = UnseenRewards(trials).draw(rng)
    assert set(np.unique(drawn)) <= {0, 10}
    assert drawn.mean() == pytest.approx(10 * chance, abs=0.3)
