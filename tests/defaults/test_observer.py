"""The filter's settings, as taken from the rewards."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import gazefit
from gazefit.cli import main
from gazefit.data.observer import _Series, ideal_observer
from gazefit.study.design import Design
from gazefit.study.simulating import blank_trials
from small_study import write_study


@pytest.mark.parametrize("settings", [(2, 0.5), (2, 0.5, 0.3), (2, 0.5, 0.3, 0.1)], ids=str)
def test_the_likelihood_is_a_plain_kalman_filters(settings):
    rng = np.random.default_rng(0)
    seen, rewards, pattern = rng.random((4, 15)) < 0.4, *rng.uniform(0.5, 3, (2, 4, 15))
    track, step = np.nonzero(seen)
    is_first = np.diff(track, prepend=-1) != 0
    waited = np.where(is_first, step + 1.0, np.diff(step, prepend=0))
    misfit, start = _Series(rewards[seen], is_first, waited, pattern[seen]).misfit(np.log(settings))

    def log_likelihood(start, initial, noise, innovation=0, decay=0):
        total = 0
        for k in range(4):
            value, variance = start, initial
            for t in range(15):
                variance += innovation
                if seen[k, t]:
                    spread = variance + noise * pattern[k, t]
                    total += stats.norm.logpdf(rewards[k, t], value, np.sqrt(spread))
                    value += variance / spread * (rewards[k, t] - value)
                    variance -= variance**2 / spread
                value, variance = start + (1 - decay) * (value - start), (1 - decay) ** 2 * variance
        return total

    best = log_likelihood(start, *settings)
    assert best == pytest.approx(-misfit - seen.sum() * np.log(2 * np.pi) / 2)
    assert best > max(log_likelihood(start + step, *settings) for step in (-0.01, 0.01))


@pytest.mark.parametrize(("innovation", "decay"), [(0, 0), (2, 0), (2, 0.1)])
def test_greedy_choices_do_not_bias_it(innovation, decay):
    rng, (games, length, options) = np.random.default_rng(1), (400, 30, 3)
    means, last = rng.normal(0, 6, (games, options)), np.full((games, options), np.inf)
    rewards, choice = np.zeros((games, length, options)), np.zeros((games, length), int)
    for t in range(length):
        means = means + rng.normal(0, np.sqrt(innovation), means.shape)
        rewards[:, t], choice[:, t] = 10 + rng.normal(means, 2), last.argmax(1)
        last[range(games), choice[:, t]] = rewards[range(games), t, choice[:, t]]
        means *= 1 - decay
    design = Design(participants=games, trials=length, option_means=[0] * options, truth={"": {}})
    study = {"options": "ABC", "reward_variance": 1, "initial_value": 0, "reward_scale": 1}
    trials = blank_trials(design, study, rng)
    trials = replace(trials, rewards=rewards.reshape(-1, options), choice=choice.ravel())
    found = ideal_observer(trials, trials.reward_variance)
    assert trials.earned.mean() > 11.5
    assert found.initial_value == pytest.approx(10, abs=0.4)
    assert (found.initial_variance, found.reward_variance) == pytest.approx((36, 4), rel=0.12)
    assert found.innovation_variance == pytest.approx(innovation, rel=0.12)
    assert found.decay == pytest.approx(decay, abs=0.012)


def drafted(table, folder):
    assert main(["init", str(table), "--output", str(folder / "study.yaml")]) == 0
    return gazefit.load(folder / "study.yaml")


def test_the_tutorials_data(public_data, tmp_path):
    """Apart from the project: first rewards average 0.43, and scatter with a variance of 1.1."""
    study = drafted(public_data / "gershman2018/data2.csv", tmp_path)
    assert study._trials.initial_value == pytest.approx(0.43, abs=0.1)
    assert study._trials.reward_variance == pytest.approx(1.1, abs=0.05)
    assert "stationary, with continuous rewards" in study.description


def test_a_restless_task(public_data, tmp_path):
    """Its authors drew rewards with a variance of 16, from means that lose 1.64% on each trial."""
    (table,) = public_data.glob("speekenbrink2015/*.csv")
    study = drafted(table, tmp_path)
    assert study._trials.reward_variance == pytest.approx(16, abs=3)
    assert study._trials.ideal["decay"] == pytest.approx(0.0164, abs=0.006)
    assert "restless" in study.description


def test_a_safe_option(public_data, tmp_path):
    study = drafted(public_data / "gershman2018_experiment1/data1.csv", tmp_path)
    assert study._trials.safe == {"2": 0}
    assert study._trials.reward_variance[0] == pytest.approx([1.08, 0], abs=0.05)


def test_no_bonus_is_drafted_where_every_reward_is_seen(public_data, tmp_path):
    (table,) = public_data.glob("hayes2025/*.csv")
    models = drafted(table, tmp_path).file.config.fitted.values()
    assert {term for model in models for term in model.choice} == {"value", "perseveration", "gaze"}


def table_of(choices, rewards, games=1):
    rows = {"choice": choices, "reward": rewards, "trial": range(len(choices))}
    return pd.DataFrame(rows).assign(participant=np.arange(len(choices)) * games // len(choices))


def test_a_stated_safe_option_is_known_from_the_start(tmp_path):
    table = table_of([1, 2, 1, 2, 1, 1], [3, 5, 9, 5, 4, 7])
    study = gazefit.load(
        write_study(
            tmp_path,
            table,
            options=[1, 2],
            reward_variance=[4, 0],
            sampling={"draws": 20, "retries": 0},
        )
    )
    beliefs = gazefit.summarise(study, gazefit.fit(study, "Ideal-UCB"))["beliefs"].query(
        "option == '2'"
    )
    assert beliefs["value"].to_numpy() == pytest.approx(5)
    assert beliefs["uncertainty"].max() < 1e-3


def test_rewards_that_never_vary_within_an_option_need_no_setting(tmp_path):
    table = table_of([1, 2, 1, 1], [1, 0, 1, 1])
    study = gazefit.load(write_study(tmp_path, table, options=[1, 2], models=["WSLS", "KF-SM"]))
    assert study._trials.reward_variance.max() < 1e-3
    assert "binary" in study.description


def test_a_variance_is_asked_for_only_by_a_model_that_uses_it(tmp_path):
    table = table_of([1, 2, 2, 1], [1, 0, 4, 2], games=2)
    assert "Delta-SM" in gazefit.load(write_study(tmp_path, table, options=[1, 2])).description
    with pytest.raises(gazefit.GazefitError, match=r"Model 'KF-SM'.*state the `reward_variance`"):
        gazefit.load(write_study(tmp_path, table, options=[1, 2], models=["KF-SM"]))
