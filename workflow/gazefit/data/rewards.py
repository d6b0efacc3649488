"""Rewards, and values that a study states for each option."""

import numpy as np
from numpy.typing import NDArray

from gazefit.data.config import TrialSettings
from gazefit.data.reward_config import ByColumn
from gazefit.data.trials import MISSED
from gazefit.errors import GazefitError
from gazefit.reading.columns import Table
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
