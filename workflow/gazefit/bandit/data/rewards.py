"""Rewards, and the settings in reward units that come from them unless the study states them."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from gazefit.bandit.data.config import TrialSettings
from gazefit.bandit.data.reward_config import ByColumn
from gazefit.bandit.trials import MISSED, Trials
from gazefit.errors import GazefitError
from gazefit.reading.table import Table
from gazefit.wording import counted, listing

MAX_REWARD = 1e100  # squares and their sums must stay finite


def read_rewards(
    table: Table, settings: TrialSettings, choice: NDArray[np.int64]
) -> tuple[NDArray[np.float64], list[str]]:
    """Rewards by trial and option, NaN where unknown, and notes."""

    def read(column: str) -> NDArray[np.float64]:
        values = table.numbers(column)
        table.refuse(abs(values) > MAX_REWARD, column, f"rewards must be within ±{MAX_REWARD}.")
        return values

    columns, notes = settings.data.columns, []
    rewards = np.full((len(table), len(settings.options)), np.nan)
    rows, answered = np.arange(len(table)), choice != MISSED
    for option, column in enumerate(columns.rewards or []):
        rewards[:, option] = read(column)
    if columns.reward:
        paid, listed = read(columns.reward), rewards[rows, choice]
        known = answered & ~np.isnan(paid)
        table.refuse(
            known & ~np.isnan(listed) & ~np.isclose(paid, listed, rtol=1e-6, atol=0),
            columns.reward,
            f"this is not the chosen option's reward in {listing(columns.rewards or [])}. Check "
            "that those columns are in the order of `options`.",
        )
        rewards[rows[known], choice[known]] = paid[known]
        if unearned := int((~answered & ~np.isnan(paid)).sum()):
            notes.append(f"The reward given for {counted(unearned, 'missed trial')} is not used.")
    if unpaid := int((answered & np.isnan(rewards[rows, choice])).sum()):
        notes.append(
            f"The chosen option's reward is missing in {counted(unpaid, 'trial')}: the choice "
            "counts, and nothing is learned about that option."
        )
    return rewards, notes


def by_trial_and_option(
    table: Table, key: str, setting: float | list[float] | ByColumn, options: int
) -> NDArray[np.float64]:
    if not isinstance(setting, ByColumn):
        return np.full((len(table), options), setting, dtype=np.float64)
    if not table.has(setting.by):
        raise GazefitError(
            f"`{key}` goes by the column '{setting.by}', which {table.name} does not have. Give "
            f"one of yours that name with `data.covariates: {{{setting.by}: YOUR_COLUMN}}`, or "
            f"set `{key}` yourself."
        )
    position = table.positions(setting.by, list(setting.values))
    table.refuse(
        position < 0, setting.by, f"`{key}` has values only for {listing(setting.values)}."
    )
    return np.array([np.full(options, values) for values in setting.values.values()])[position]


def chosen_rank(means: NDArray[np.float64], choice: NDArray[np.int64]) -> NDArray[np.float64]:
    """One more than the number of options with a higher mean."""
    higher = (means > means[np.arange(len(choice)), choice, None]).sum(axis=1)
    return np.where(choice == MISSED, np.nan, higher + 1)


def with_reward_settings(trials: Trials, table: Table, settings: TrialSettings) -> Trials:
    """Fill in `reward_variance`, `initial_value` and `reward_scale`."""
    seen, notes = trials.rewards[trials.observed], list(trials.notes)
    if not len(seen):
        raise GazefitError(f"{table.name} has no reward that a participant saw.")
    if np.ptp(seen) == 0 and None in (settings.reward_scale, settings.reward_variance):
        raise GazefitError(
            f"Every reward in {table.name} is {seen[0]:g}, so nothing tells the options apart. "
            "Check the reward column. If it is right, state `reward_scale` and `reward_variance`."
        )
    # Exact sums do not depend on the order of options or rows.
    mean = math.fsum(seen) / len(seen)
    if (scale := settings.reward_scale) is None:
        scale = math.sqrt(math.fsum((seen - mean) ** 2) / (len(seen) - 1))
        notes.append(f"reward_scale is {scale:.4g}, the standard deviation of observed rewards.")
    if settings.initial_value is None:
        notes.append(f"initial_value is {mean:.4g}, the mean of observed rewards.")
    if (variance := settings.reward_variance) is None:
        variance = _successive_variance(trials, table.name)
        notes.append(
            f"reward_variance is {variance:.4g}, half the mean squared difference between "
            "successive rewards of the same option in the same game."
        )
    variances = by_trial_and_option(table, "reward_variance", variance, len(trials.options))
    if (variances <= 0).any():
        raise GazefitError("Every value of `reward_variance` must be above 0.")
    return replace(
        trials,
        reward_variance=variances,
        initial_value=mean if settings.initial_value is None else settings.initial_value,
        reward_scale=scale,
        notes=tuple(notes),
    )


def _successive_variance(trials: Trials, name: str) -> float:
    """Von Neumann's estimate of the noise, which slow drift of the means hardly inflates."""
    option, row = np.nonzero(trials.observed.T)
    same_series = (np.diff(option) == 0) & (np.diff(trials.game[row]) == 0)
    steps = np.diff(trials.rewards[row, option])[same_series]
    if not steps.any():
        cause = "pays the same throughout a game" if len(steps) else "is seen at most once a game"
        raise GazefitError(
            f"In {name} each option {cause}, so the variance of rewards cannot be estimated. "
            "Check `data.columns.game`, or state the `reward_variance` that learners assume."
        )
    return math.fsum(steps**2) / (2 * len(steps))
