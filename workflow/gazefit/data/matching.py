"""A table of fixations, joined to the trials that they belong to."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazefit.data.asc import read_asc
from gazefit.data.fixation_config import PER_SECOND, Fixations, Quantity
from gazefit.data.matching_by_time import pairs_by_time
from gazefit.data.order import game_labels
from gazefit.errors import GazefitError
from gazefit.reading.columns import Table
from gazefit.reading.labels import label_key
from gazefit.reading.table import read_table
from gazefit.wording import counted, listing

SAMPLE_SECONDS = 0.021  # trackers' durations include the last sample, at 50 Hz or more
_DATA_VIEWER = {
    "participant": "RECORDING_SESSION_LABEL",
    "trial": "TRIAL_INDEX",
    "start": "CURRENT_FIX_START",
    "end": "CURRENT_FIX_END",
    "duration": "CURRENT_FIX_DURATION",
    "x": "CURRENT_FIX_X",
    "y": "CURRENT_FIX_Y",
    "area": "CURRENT_FIX_INTEREST_AREA_LABEL",
}


def known_column(table: Table, source: Fixations, role: str) -> str | None:
    """The column that the study names for a role, else the one with the usual name."""
    if stated := getattr(source.columns, role):
        return stated
    usual = [name for name in (role, _DATA_VIEWER.get(role, role)) if table.has(name)]
    if usual and not table.text(usual[0]).equals(table.text(usual[-1])):
        raise GazefitError(
            f"{table.name} has both '{usual[0]}' and '{usual[-1]}', and they differ. Name the "
            f"right one as `data.fixations.columns.{role}`."
        )
    return usual[0] if usual else None


def needed_column(table: Table, source: Fixations, role: str) -> str:
    if column := known_column(table, source, role):
        return column
    raise GazefitError(
        f"{table.name} has no column '{role}' or '{_DATA_VIEWER[role]}'. Name one as "
        f"`data.fixations.columns.{role}`. It has {listing(table.columns, 20)}."
    )


def fixation_times(table: Table, source: Fixations) -> tuple[NDArray, NDArray, str]:
    """Starts and ends in the source's unit, and the column that gave the ends."""
    start = table.numbers(needed_column(table, source, "start"), required=True)
    column = known_column(table, source, "duration")
    if column and (source.columns.duration or not source.columns.end):
        end = start + table.numbers(column, required=True)
        if not source.columns.duration and (ending := known_column(table, source, "end")):
            table.refuse(
                abs(table.numbers(ending) - end) > SAMPLE_SECONDS * PER_SECOND[source.time_unit],
                column,
                f"this is not the time from the fixation's start to '{ending}'. Name the right "
                "column as `end` or `duration` in `data.fixations.columns`.",
            )
    else:
        column = needed_column(table, source, "end")
        end = table.numbers(column, required=True)
    table.refuse(end < start, column, "this fixation has a negative duration.")
    return start, end, column


@dataclass(frozen=True)
class Matched:
    """Fixations that belong to a trial."""

    source: Fixations
    table: Table
    trials: Table
    trial: NDArray[np.intp]
    """Each fixation's row in `trials`."""
    by_time: bool = False
    """If so, the fixations know nothing of trials, whose own columns therefore come first."""

    def column(self, role: str) -> str:
        return needed_column(self.table, self.source, role)

    def quantity(self, value: Quantity, needed: NDArray[np.bool_] | None = None) -> NDArray:
        """For each fixation: a constant, or a column of the fixations or else of the trials."""
        if not isinstance(value, str):
            return np.full(len(self.table), value, dtype=np.float64)
        tables = [(self.table, np.arange(len(self.table))), (self.trials, self.trial)]
        for table, rows in reversed(tables) if self.by_time else tables:
            if table.has(value):
                numbers = table.numbers(value)[rows]
                if needed is not None:
                    lacking = np.isin(np.arange(len(table)), rows[needed & np.isnan(numbers)])
                    table.refuse(lacking, value, "an area of interest needs a number here.")
                return numbers
        raise GazefitError(
            f"`data.fixations` uses a column '{value}' that is in neither {self.trials.name} nor "
            f"{self.table.name}. The fixations have {listing(self.table.columns, 30)}."
        )

    def per_trial(self, values: NDArray) -> NDArray[np.float64]:
        """Sums over each trial's fixations; NaN for a trial that has none."""
        total = np.bincount(self.trial, values, len(self.trials))
        return np.where(np.bincount(self.trial, minlength=len(self.trials)) > 0, total, np.nan)


def match_fixations(
    source: Fixations, trials: Table, ids: pd.DataFrame, excluded: list[str], by_game: bool
) -> tuple[Matched, list[str]]:
    is_asc = all(file.name.lower().endswith((".asc", ".asc.gz")) for file in source.files())
    table = read_asc(source) if is_asc else read_table(source)
    who = needed_column(table, source, "participant")
    # Data Viewer writes a row without times for a trial that has no fixation.
    times = [known_column(table, source, role) for role in ("start", "end", "duration")]
    timed = np.any([table.text(c).notna() for c in times if c], axis=0) if any(times) else True
    table = table.take(timed & ~table.labels(who).isin(excluded))

    keys = {"participant": (ids["participant"], table.labels(who))}
    for column in source.match_on:
        keys[f"'{column}'"] = (_keys(trials.labels(column)), _keys(table.text(column).fillna("")))
    if not source.match_on:
        if by_game and (game := known_column(table, source, "game")):
            keys["game"] = (_keys(ids["game"]), _keys(game_labels(table, game)))
        if numbers := known_column(table, source, "trial"):
            keys["trial"] = (_keys(ids["trial"]), _keys(table.text(numbers).fillna("")))
    ours, theirs = (pd.MultiIndex.from_arrays(side) for side in zip(*keys.values(), strict=True))
    names, by_time = listing(keys), not source.match_on and "trial" not in keys
    trials.refuse(
        ours.duplicated(keep=False) & (not by_time),
        None,
        f"fixations are matched by {names}, which do not tell these trials apart. Name "
        "`data.fixations.columns.game`, or list columns of both tables under `match_on`.",
    )
    distinct = ours.unique()
    trial = distinct.get_indexer(theirs)
    stray = trial < 0
    if stray.all():
        raise GazefitError(
            f"No fixation in {table.name} belongs to a trial of {trials.name}. They are matched by "
            f"{names}: label these alike in both tables."
        )
    # Practice trials, or counting from 0, shift numbers so that the rest would match wrongly.
    table.refuse(
        stray & (source.unmatched == "refuse"),
        who,
        f"by {names}, these fixations belong to no trial of {trials.name}. Check that both tables "
        "number trials alike, practice included. If they do, set `data.fixations.unmatched: skip`.",
    )
    rows = np.flatnonzero(~stray)
    if by_time and not (source.choice_stage or source.feedback_stage):
        raise GazefitError(
            f"{table.name} has no trial column. Name one as `data.fixations.columns.trial`, or "
            "give the `choice_stage` by whose times fixations are matched."
        )
    if by_time:
        start, end, _ = fixation_times(table, source)
        rows, trial = pairs_by_time(source, trials, (distinct.get_indexer(ours), trial), start, end)
        if not len(rows):
            raise GazefitError(
                f"{table.name} has no trial column, and none of its fixations falls within a stage "
                f"of {trials.name}. The stages must be on the fixations' clock and in their unit."
            )
    else:
        trial = trial[rows]
    bare = ~np.isin(np.arange(len(ours)), trial)
    used = len(np.unique(rows))
    notes = [*table.notes, f"Gaze comes from {counted(used, 'fixation')}."]
    if by_time:
        notes.append(
            f"They were matched to trials by time; {(~stray).sum() - used:,} others fell in none."
        )
    if stray.any():
        notes.append(
            f"Left out {counted(int(stray.sum()), 'fixation')} of trials that are not in the "
            f"trials table (participant {listing(table.labels(who)[stray].unique())})."
        )
    if bare.any():
        notes.append(
            f"No fixation was recorded in {counted(int(bare.sum()), 'trial')} (participant "
            f"{listing(ids['participant'][bare].unique())})."
        )
    return Matched(source, table.take(rows), trials, trial, by_time), notes


def _keys(labels: pd.Series) -> pd.Index:
    codes, distinct = pd.factorize(labels)
    return distinct.map(label_key).take(codes)
