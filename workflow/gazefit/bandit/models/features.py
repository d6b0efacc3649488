"""The choice terms that need no learning: each is a weight times a feature of the trial."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazefit.bandit.models.catalogue import Model
from gazefit.bandit.models.cells import bias_name
from gazefit.bandit.trials import MISSED, Trials
from gazefit.engine.program import Array

TIE = 1e-9  # so that rounding cannot turn a tie into a loss


def standard_rewards(trials: Trials) -> Array:
    """Rewards as the models see them."""
    return (trials.rewards - trials.initial_value) / trials.reward_scale


def standard_noise(trials: Trials) -> Array:
    """The variance of those rewards."""
    return trials.reward_variance / trials.reward_scale**2


def win_or_loss(reward: Array, earlier_sum: Array, earlier_count: Array) -> Array:
    """1 for a win, -1 for a loss, and 0 where the reward is unknown.

    A win is no lower than the mean of the game's earlier rewards, or at first the initial value.
    """
    win = reward >= earlier_sum / np.maximum(earlier_count, 1) - TIE
    return np.where(np.isnan(reward), 0.0, np.where(win, 1.0, -1.0))


def choice_features(
    model: Model,
    options: tuple[str, ...],
    previous: NDArray[np.int64],
    won: Array,
    gaze: Array | None,
) -> dict[str, Array]:
    """Row × option features by their weight's name. `won` is 1, -1, or 0 if unknown."""
    repeat = (previous[:, None] == np.arange(len(options))).astype(float)
    features = {}
    if "perseveration" in model.choice:
        features["perseveration"] = repeat
    if "win_stay" in model.choice:
        features["win_stay"] = repeat * (won > 0)[:, None]
    if "lose_shift" in model.choice:
        features["lose_shift"] = 0 - repeat * (won < 0)[:, None]
    if "gaze" in model.choice:
        assert gaze is not None
        features["gaze_weight"] = gaze  # no gaze is as good as equal shares: both cancel
    if "option_bias" in model.choice:
        for option, indicator in zip(options, np.eye(len(options)), strict=True):
            features[bias_name(option)] = np.broadcast_to(indicator, repeat.shape)
    return features


def history(trials: Trials) -> tuple[NDArray[np.int64], Array]:
    """Before each trial, the game's last choice that was made, and whether it won."""
    reward = pd.Series((trials.earned - trials.initial_value) / trials.reward_scale)
    counted = pd.DataFrame({"sum": reward.fillna(0), "count": reward.notna().astype(float)})
    earlier = counted.groupby(trials.game).cumsum() - counted
    outcome = win_or_loss(reward.to_numpy(), earlier["sum"].to_numpy(), earlier["count"].to_numpy())
    latest = pd.DataFrame({"choice": trials.choice, "won": outcome})[trials.responded]
    latest = latest.reindex(reward.index)
    before = latest.groupby(trials.game).ffill().groupby(trials.game).shift()
    return before["choice"].fillna(MISSED).to_numpy(int), before["won"].fillna(0).to_numpy()


def filled_feedback_gaze(trials: Trials, unit: NDArray[np.int64]) -> Array:
    """Gaze on the outcome, with the unit's mean (failing that, everyone's) where it is missing."""
    seconds = pd.Series(trials.feedback_gaze)
    return seconds.fillna(seconds.groupby(unit).transform("mean")).fillna(seconds.mean()).to_numpy()
