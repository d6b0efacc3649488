"""Whole games played by a choice model. The rules are Stan's own functions, run by stanli."""

import atexit
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from gazefit.bandit.models.catalogue import Model
from gazefit.bandit.models.choice_design import Index
from gazefit.bandit.models.features import (
    choice_features,
    standard_noise,
    standard_rewards,
    win_or_loss,
)
from gazefit.bandit.models.rules import LEARNING_RULES, RULE_FILES
from gazefit.bandit.trials import MISSED, Trials
from gazefit.engine.program import Array, stanli_mir
from gazefit.engine.source import program_text

Gaze = Callable[[Index, Array, Array], Array]
"""Shares of gaze on these trials, given the options' standardised values and variances."""


@cache
def _stan_function(name: str) -> Callable[..., Any]:
    import stanli

    code = "functions {\n" + "\n".join(map(program_text, RULE_FILES)) + "\n}"
    return stanli.Function(name, mir=stanli_mir(code, "the learning rules"))


atexit.register(_stan_function.cache_clear)  # stanli cannot free them once it has been unloaded


@dataclass(frozen=True)
class Play:
    """Replicate × trial, and × option for what was believed before each choice."""

    choice: Index
    logit: Array
    value: Array
    variance: Array


def play(
    model: Model,
    trials: Trials,
    parameter: dict[str, Array],
    laziness: Array | None,
    rng: np.random.Generator,
    gaze: Gaze | None = None,
) -> Play:
    """Replay every game, once for each row of the replicate × trial arrays in `parameter`.

    `trials` gives the design: what each option pays, what is on offer, which trials are missed
    and, unless `gaze` simulates it, the gaze. `laziness` replaces that parameter (Eq. 13).
    """
    replicates, options = len(next(iter(parameter.values()))), len(trials.options)
    games = replicates * len(trials.game_start)
    rule = LEARNING_RULES.get(model.learning)
    parameter = parameter if laziness is None else parameter | {"laziness": laziness}
    rewards, noise = standard_rewards(trials), standard_noise(trials)

    belief = np.zeros((games, options, 3))  # value, variance, surprise
    initial = parameter.get("initial_variance", np.ones((replicates, len(trials))))
    belief[..., 1] = initial[:, trials.game_start].reshape(-1, 1)
    belief[..., 2] = np.sqrt(belief[..., 1])
    previous, won = np.full(games, MISSED), np.zeros(games)
    earned, count = np.zeros(games), np.zeros(games)
    played = Play(
        np.full((replicates, len(trials)), MISSED),
        *(np.zeros((replicates, len(trials), options)) for _ in range(3)),
    )
    for rows in trials.rows_by_step:
        replicate, row = np.repeat(np.arange(replicates), len(rows)), np.tile(rows, replicates)
        game = replicate * len(trials.game_start) + trials.game[row]
        now = {name: values[replicate, row] for name, values in parameter.items()}
        held = belief[game]
        shares = None if trials.gaze is None else trials.gaze[row]
        if gaze is not None:
            shares = gaze(row, held[..., 0], held[..., 1])
        features = choice_features(model, trials.options, previous[game], won[game], shares)
        logit = _logit(model, held, now, features)
        choice = np.where(
            trials.available[row], logit + rng.gumbel(size=logit.shape), -np.inf
        ).argmax(1)
        choice[~trials.responded[row]] = MISSED
        played.choice[replicate, row], played.logit[replicate, row] = choice, logit
        played.value[replicate, row], played.variance[replicate, row] = held[..., 0], held[..., 1]

        made = choice != MISSED
        reward, at = rewards[row[made], choice[made]], game[made]
        previous[at], won[at] = choice[made], win_or_loss(reward, earned[at], count[at])
        earned[at] += np.nan_to_num(reward)
        count[at] += ~np.isnan(reward)
        if rule:
            chosen = choice[:, None] == np.arange(options)
            seen = trials.observed[row] if trials.complete_feedback else chosen
            belief[game] = _next_belief(model, held, now, seen, rewards[row], noise[row])
    return played


def _logit(
    model: Model, belief: Array, parameter: dict[str, Array], features: dict[str, Array]
) -> Array:
    worth = belief[..., 0].copy()
    if "uncertainty_bonus" in parameter:
        surprised = LEARNING_RULES[model.learning].keeps_surprise
        uncertainty = belief[..., 2] if surprised else np.sqrt(belief[..., 1])
        worth += parameter["uncertainty_bonus"][:, None] * uncertainty
    logit = worth * parameter.get("inverse_temperature", np.zeros(1))[:, None]
    for name, feature in features.items():
        weight = parameter[name]
        if name == "gaze_weight":
            weight = _stan_function("gaze_coefficient")(
                gaze_weight=weight, gaze_floor=parameter["gaze_floor"]
            )
        logit += weight[:, None] * feature
    return logit


def _next_belief(
    model: Model, belief: Array, parameter: dict[str, Array], seen: Any, reward: Array, noise: Array
) -> Array:
    """One trial in the order of drift.stanfunctions: innovation, update, decay."""
    rule, belief = LEARNING_RULES[model.learning], belief.copy()
    if "innovation_variance" in parameter:
        belief[..., 1] += parameter["innovation_variance"][:, None]
    if seen.any():
        game = np.nonzero(seen)[0]
        rates = [parameter[name][game] for name in rule.rates] or [np.zeros(len(game))]
        belief[seen] = _stan_function("learn")(
            rule=rule.number,
            belief=belief[seen],
            reward=reward[seen],
            noise=noise[seen],
            rate=np.column_stack(rates),
        )
    if "decay" in parameter:
        retained = 1 - parameter["decay"][:, None]
        centre = parameter.get("decay_centre", np.zeros(1))[:, None]
        belief[..., 0] = centre + retained * (belief[..., 0] - centre)
        if "initial_variance" in parameter:
            belief[..., 1] *= retained**2
    return belief
