"""The equations in docs/hbayesdm.md, against loops in hBayesDM's own parameters."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import yaml
from scipy.special import softmax

from gazefit.model.catalogue import resolve_model
from gazefit.model.cells import build_hierarchy
from gazefit.model.choosing import Chooser
from gazefit.model.entries import ModelEntry
from made_up import random_trials

PAGE = (Path(__file__).parents[2] / "docs/hbayesdm.md").read_text("utf-8")
DEFINED = {
    name: ModelEntry(**entry)
    for study in re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL)
    for name, entry in yaml.safe_load(study)["define"].items()
}
UP, DOWN, FADE, LAPSE = 0.35, 0.6, 0.2, 0.1
THETA = 3**1.2 - 1
RATES = {"gain_rate": UP, "loss_rate": DOWN}
WEIGHTS = {"gain_weight": 2, "loss_weight": 3}
PROSPECT = {"curvature": 0.7, "loss_aversion": 1.5}


def seymour(game, rates=(UP, DOWN), weights=(2, 3), fade=None):
    values = np.zeros((4, 2))
    for choice, outcome in game:
        yield values.sum(1)
        error = np.multiply(weights, [max(outcome, 0), min(outcome, 0)]) - values[choice]
        learnt = values[choice] + rates * error
        values *= 1 - np.array(fade or rates)
        values[choice] = learnt


def reward_punishment(game):
    values = np.zeros(2)
    for choice, outcome in game:
        yield 2 * values
        values[choice] += (UP if outcome > 0 else DOWN) * (outcome - values[choice])


def fictitious(game, down):
    values = np.zeros(2)
    for choice, outcome in game:
        yield np.array([0, 2 * (0.3 - (values[0] - values[1]))])
        rate = UP if outcome >= values[choice] else down
        values[choice] += rate * (outcome - values[choice])
        values[1 - choice] += rate * (-outcome - values[1 - choice])


def experience_weighted(game):
    values, counts = np.zeros((2, 2))
    for choice, outcome in game:
        yield 2 * values
        count = DOWN * counts[choice] + 1
        values[choice] = (UP * counts[choice] * values[choice] + outcome) / count
        counts[choice] = count


def prospect(outcome):
    return outcome**0.7 if outcome >= 0 else -1.5 * (-outcome) ** 0.7


def valence_decay(game):
    values = np.zeros(4)
    for choice, outcome in game:
        yield THETA * values
        values *= DOWN
        values[choice] += prospect(outcome)


def valence_perseverance(game, w=0.8):
    values, habits = np.zeros((2, 4))
    for choice, outcome in game:
        yield THETA * (w * values + (1 - w) * habits)
        habits *= DOWN
        habits[choice] += 1 if outcome >= 0 else -2
        values[choice] += UP * (prospect(outcome) - values[choice])


def outcome_representation(game):
    values, frequencies, habits = np.zeros((3, 4))
    for choice, outcome in game:
        yield values + 1.5 * frequencies - 0.5 * habits
        own, other = (UP, DOWN) if outcome >= 0 else (DOWN, UP)
        learnt = frequencies[choice] + own * (np.sign(outcome) - frequencies[choice])
        frequencies += other * (-np.sign(outcome) / 3 - frequencies)
        frequencies[choice] = learnt
        values[choice] += own * (outcome - values[choice])
        habits[choice] = 1
        habits /= 3**0.4


LAPSING, BETA = RATES | WEIGHTS | {"lapse": LAPSE}, {"inverse_temperature": 2}
CASES = {
    "GainsLosses": (4, seymour, RATES | WEIGHTS),
    "GainsLosses-lapse": (4, seymour, LAPSING),
    "GainsLosses-2par": (4, lambda game: seymour(game, weights=(1, 1)), RATES | {"lapse": LAPSE}),
    "GainsLosses-single": (4, lambda g: seymour(g, (UP, UP)), LAPSING | {"learning_rate": UP}),
    "GainsLosses-decay": (4, lambda g: seymour(g, fade=FADE), LAPSING | {"forgetting": FADE}),
    "RewardPunishment": (2, reward_punishment, RATES | BETA),
    "Fictitious": (2, lambda g: fictitious(g, UP), BETA | {"learning_rate": UP, "indecision": 0.3}),
    "Fictitious-rp": (2, lambda g: fictitious(g, DOWN), RATES | BETA | {"indecision": 0.3}),
    "Experience": (2, experience_weighted, BETA | {"value_memory": UP, "count_memory": DOWN}),
    "Prospect-decay": (4, valence_decay, PROSPECT | {"memory": DOWN, "sensitivity": THETA}),
    "Prospect-perseverance": (
        4,
        valence_perseverance,
        PROSPECT
        | {"learning_rate": UP, "memory": DOWN, "sensitivity": 0.8 * THETA}
        | {"after_gain": 0.2 * THETA, "after_loss": -0.4 * THETA},
    ),
    "Outcome-frequency": (
        4,
        outcome_representation,
        RATES | {"memory": 3**-0.4, "frequency_weight": 1.5, "habit_weight": -0.5},
    ),
}


@pytest.mark.parametrize("name", DEFINED)
def test_choice_probabilities(name):
    options, loop, parameters = CASES[name]
    trials = random_trials(options=options, people=2, missed=0, longest=40)
    rewards = np.round((trials.rewards - 12) / 2) / 2  # gains, losses and some zeros
    trials = replace(trials, rewards=rewards, initial_value=0.0, reward_scale=1.0)
    model = resolve_model(name, DEFINED)
    chooser = Chooser(model, trials, *build_hierarchy(model, trials, "participant"))
    found = chooser.totals(chooser.fixed | parameters)["probability"]

    played = list(zip(trials.choice, rewards[np.arange(len(trials)), trials.choice], strict=True))
    games = np.split(np.arange(len(trials)), trials.game_start[1:])
    expected = softmax([u for rows in games for u in loop([played[row] for row in rows])], axis=1)
    lapse = parameters.get("lapse", 0)
    np.testing.assert_allclose(found, (1 - lapse) * expected + lapse / options, atol=1e-6)
