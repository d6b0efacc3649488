"""Means over blocks of trials: what the mixed-effects regressions are fitted to."""

import numpy as np
import pandas as pd

from gazefit.data.trials import Trials
from gazefit.errors import GazefitError
from gazefit.reading.labels import column_key
from gazefit.regression.config import Regression

MEASURES = (
    "chosen_rank",
    "reward",
    "switching",
    "gaze_seconds",
    "fixation_count",
    "options_fixated",
    "feedback_gaze",
)


def trial_measures(trials: Trials) -> pd.DataFrame:
    """Those of MEASURES that the data give, by trial."""
    made = trials.responded
    choice = pd.Series(trials.choice).where(made)
    previous = choice.groupby(trials.game).ffill().groupby(trials.game).shift()
    measures = trials.measures.reset_index(drop=True).reindex(range(len(trials)))
    measures["reward"] = trials.earned
    measures["switching"] = (choice != previous).astype(float).where(made & previous.notna())
    if trials.gaze is not None:
        # Only a time tells looking elsewhere from a trial that was not recorded.
        timed = "gaze_seconds" in measures
        recorded = measures["gaze_seconds"].notna() if timed else trials.gaze.any(1)
        measures["options_fixated"] = np.where(recorded, (trials.gaze > 0).sum(1), np.nan)
    if trials.feedback_gaze is not None:
        measures["feedback_gaze"] = trials.feedback_gaze
    return measures[[name for name in MEASURES if name in measures]]


def group_labels(trials: Trials) -> pd.DataFrame:
    """Each trial's `participant` and `game`. No two participants share a game."""
    ids = trials.ids[["participant", "game"]].reset_index(drop=True)
    return ids.assign(game=ids["participant"] + " / " + ids["game"])


def block_of(trials: Trials, blocks: int) -> np.ndarray:
    """Each trial's block, from 1. Every game is cut into equal parts."""
    return trials.step * blocks // np.bincount(trials.game)[trials.game] + 1


def block_table(trials: Trials, blocks: int, columns: list[str]) -> pd.DataFrame:
    """One row for each game and block, with `block` centred.

    Those of the user's `columns` that exist are added: a number as its block mean, and a label
    of two levels as -1 and 1 in alphabetical order.
    """
    keys = [pd.Series(trials.game, name="game"), pd.Series(block_of(trials, blocks), name="block")]
    grouped = trial_measures(trials).groupby(keys)
    table = grouped.mean()
    if trials.feedback_gaze is not None:
        table["feedback_gaze_sd"] = grouped["feedback_gaze"].std()
    labels = group_labels(trials).groupby(keys).first()
    table["participant"] = labels["participant"]
    theirs = {column_key(name): name for name in trials.covariates}
    for name in columns:
        if name not in (*table, "game", "block") and column_key(name) in theirs:
            values = trials.covariates[theirs[column_key(name)]]
            table[name] = _by_block(name, values.groupby(keys), values)
    table = table.reset_index()
    return table.assign(game=labels["game"].to_numpy(), block=table["block"] - (blocks + 1) / 2)


def _by_block(name: str, grouped: pd.api.typing.SeriesGroupBy, values: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(values):
        return grouped.mean()
    if grouped.nunique().max() > 1:
        raise GazefitError(f"A regression uses the label '{name}', which changes within a block.")
    return signed(grouped.first(), values)


def signed(labels: pd.Series, among: pd.Series) -> pd.Series:
    """As -1 and 1 in alphabetical order if `among` has two levels, and else as they are."""
    levels = sorted(among.dropna().unique())
    return labels.map(dict(zip(levels, (-1.0, 1.0), strict=True))) if len(levels) == 2 else labels


def reason_to_skip(regression: Regression, table: pd.DataFrame) -> str | None:
    for column in regression.columns:
        if column not in table:
            return f"the data have no {column}"
        if table[column].nunique() < 2:
            return f"{column} never varies"
    return None
