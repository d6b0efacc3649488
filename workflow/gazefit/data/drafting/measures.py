"""The columns of rewards and of gaze."""

import numpy as np
import pandas as pd

from gazefit.data.drafting.guess import Guess, take_first
from gazefit.data.drafting.names import (
    GAZE,
    REWARD,
    by_option,
    families,
    is_numbered,
    named,
)
from gazefit.reading.columns import Table
from gazefit.reading.evaluation import as_name
from gazefit.wording import listing


def single_rewards(values: pd.DataFrame) -> list[str]:
    grouped = {
        c for group in families(values, REWARD) if is_numbered(group) for c in group.values()
    }
    found = [c for c in named(values, "reward") if c not in grouped and values[c].notna().any()]
    # A column of words, such as the feedback shown, is the last resort.
    return sorted(
        found, key=lambda c: not (values[c].dtype == float or _is_true_or_false(values[c]))
    )


def _is_true_or_false(cells: pd.Series) -> bool:
    return bool(cells.dropna().str.lower().isin(["true", "false"]).all())


def _one_for_each_option(
    guess: Guess, numeric: pd.DataFrame, role: str, pattern: str
) -> list[list[str]]:
    """The groups of columns that could fill a role. A group that cannot is remarked on."""
    if any("choice" in side for side in guess.sides.values()):
        return []  # the choice column then holds no options to check a group against
    groups = families(numeric, pattern)
    fitting = [found for group in groups if (found := by_option(group, guess.options))]
    if groups and not fitting and not guess.sides:
        guess.doubts[role] = (
            f"{listing(groups[0].values())} are not used, as they are not one for each option. If "
            "they go by place on the screen, list them under `data.sides`."
        )
    return fitting


def _drop_or_use_sides(guess: Guess, key: str, replaced: bool) -> bool:
    """Whether the sides supply `key`. Columns by option go first."""
    if replaced:
        for side in guess.sides.values():
            side.pop(key, None)
    return any(key in side for side in guess.sides.values())


def guess_rewards(guess: Guess, table: Table, values: pd.DataFrame) -> None:
    singles = single_rewards(values)
    listed = _one_for_each_option(guess, values.select_dtypes("number"), "rewards", REWARD)
    if listed:
        choice = table.positions(guess.columns["choice"], guess.options)
        paid = values[listed[0]].to_numpy()[np.arange(len(choice)), choice]
        agreeing = [
            c for c in singles if ((values[c] == paid) | values[c].isna())[choice >= 0].all()
        ]
        if singles and not agreeing:
            guess.doubts["reward"] = (
                f"'{singles[0]}' is not used: it is not the chosen option's entry in `rewards`."
            )
        singles = agreeing
    by_side = _drop_or_use_sides(guess, "reward", replaced=bool(listed))
    if listed or by_side:
        guess.feedback = "chosen" if singles else "all"
        guess.doubts["feedback"] = (
            "The table lists every option's reward. Write `all` if participants saw them all, "
            "and `chosen` if they saw only their own."
        )
    take_first(guess, "reward", singles, needed=not (listed or by_side))
    take_first(guess, "rewards", listed)
    if singles and values[singles[0]].dtype == float:
        steps = values[singles[0]].diff().dropna()
        if (steps >= 0).mean() > 0.9 and (steps > 0).mean() > 0.3:
            guess.doubts["reward"] = "This looks like a running total. Name each trial's reward."


def guess_losses(guess: Guess, values: pd.DataFrame) -> None:
    """Where losses have a column of their own, the reward is the gain less the loss."""
    numeric, gain = values.select_dtypes("number"), guess.columns.get("reward", "")
    losses = [c for c in named(numeric, "loss") if (numeric[c].fillna(0) != 0).any()]
    if not losses or gain not in numeric:
        return
    loss = losses[0]
    if (numeric[gain] < 0).any():
        guess.doubts["reward"] = (
            f"'{gain}' is taken to include the losses in '{loss}'. If it does not, combine the "
            "two under `compute`."
        )
        return

    def amount(column: str, other: str, term: str) -> str:
        blank = (numeric[column].isna() & numeric[other].notna()).any()
        return f"if_else({as_name(column)} == '', 0, {term})" if blank else term

    name = "gain_less_loss" if "net" in map(str.casefold, values) else "net"
    terms = amount(gain, loss, as_name(gain)), amount(loss, gain, f"abs({as_name(loss)})")
    guess.compute[name], guess.columns["reward"] = " - ".join(terms), name
    guess.doubts["reward"] = (
        f"The reward is '{gain}' less the size of '{loss}': see `compute`. Change it if "
        f"'{loss}' is not a loss that participants saw."
    )


def guess_gaze(guess: Guess, numeric: pd.DataFrame) -> None:
    gaze = _one_for_each_option(guess, numeric, "gaze", GAZE)
    take_first(guess, "gaze", gaze)
    if _drop_or_use_sides(guess, "gaze", replaced=bool(gaze)):
        guess.doubts["sides"] += " Each `gaze` must be gaze before the choice."
    elif gaze:
        guess.doubts.setdefault("gaze", "These must be gaze before the choice, in option order.")
