"""A table of fixations, joined to the trials that they belong to."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazefit.bandit.data.config import TrialSettings
from gazefit.bandit.data.fixation_config import Fixations, Quantity
from gazefit.errors import GazefitError
from gazefit.reading.labels import counted, label_key, listing
from gazefit.reading.table import Table, read_table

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
    usual = (name for name in (role, _DATA_VIEWER.get(role, role)) if table.has(name))
    return getattr(source.columns, role) or next(usual, None)


def needed_column(table: Table, source: Fixations, role: str) -> str:
    if column := known_column(table, source, role):
        return column
    alternative = ", or list columns of both tables under `match_on`" if role == "trial" else ""
    raise GazefitError(
        f"{table.name} has no column '{role}' or '{_DATA_VIEWER[role]}'. Name one as "
        f"`data.fixations.columns.{role}`{alternative}. It has {listing(table.columns, 20)}."
    )


@dataclass(frozen=True)
class Matched:
    """Fixations that belong to a trial."""

    source: Fixations
    table: Table
    trials: Table
    trial: NDArray[np.intp]
    """Each fixation's row in `trials`."""

    def column(self, role: str) -> str:
        return needed_column(self.table, self.source, role)

    def quantity(self, value: Quantity) -> NDArray[np.float64]:
        """For each fixation: a constant, or a column of the fixations or else of the trials."""
        if not isinstance(value, str):
            return np.full(len(self.table), value, dtype=np.float64)
        if self.table.has(value):
            return self.table.numbers(value)
        if self.trials.has(value):
            return self.trials.numbers(value)[self.trial]
        raise GazefitError(
            f"`data.fixations` uses a column '{value}' that is in neither {self.trials.name} nor "
            f"{self.table.name}. The fixations have {listing(self.table.columns, 30)}."
        )

    def per_trial(self, values: NDArray) -> NDArray[np.float64]:
        """Sums over each trial's fixations; NaN for a trial that has none."""
        total = np.bincount(self.trial, values, len(self.trials))
        return np.where(np.bincount(self.trial, minlength=len(self.trials)) > 0, total, np.nan)


def match_fixations(
    source: Fixations, trials: Table, ids: pd.DataFrame, settings: TrialSettings
) -> tuple[Matched, list[str]]:
    table = _read_fixations(source)
    who = needed_column(table, source, "participant")
    table = table.take(~table.labels(who).isin(settings.exclude.participants))
    pairs = [(ids["participant"], who)]
    if source.match_on:
        pairs += [(trials.labels(column), column) for column in source.match_on]
    else:
        if settings.data.columns.game and (game := known_column(table, source, "game")):
            pairs.append((ids["game"], game))
        pairs.append((ids["trial"], needed_column(table, source, "trial")))
    ours = pd.MultiIndex.from_arrays([ids["participant"], *(_keys(o) for o, _ in pairs[1:])])
    theirs = pd.MultiIndex.from_arrays(
        [table.labels(who), *(_keys(table.text(column).fillna("")) for _, column in pairs[1:])]
    )
    names = listing(column for _, column in pairs)
    trials.refuse(
        ours.duplicated(keep=False),
        None,
        f"the fixations' columns {names} do not tell these trials apart. Name "
        "`data.fixations.columns.game`, or list columns of both tables under `match_on`.",
    )
    trial = ours.get_indexer(theirs)
    stray = trial < 0
    bare = ~np.isin(np.arange(len(ours)), trial)
    if stray.all():
        raise GazefitError(
            f"No fixation in {table.name} belongs to a trial: by {names}, the first trial is "
            f"{listing(labels[0] for labels, _ in pairs)}. Label them alike in both tables."
        )
    _refuse_shifted_numbers(table, pairs[-1][1], ours, theirs, stray, bare)
    notes = [*table.notes, f"Gaze comes from {counted(int((~stray).sum()), 'fixation')}."]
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
    return Matched(source, table.take(~stray), trials, trial[~stray]), notes


def _read_fixations(source: Fixations) -> Table:
    return read_table(source)


def _keys(labels: pd.Series) -> pd.Index:
    codes, distinct = pd.factorize(labels)
    return distinct.map(label_key).take(codes)


def _refuse_shifted_numbers(
    table: Table,
    column: str,
    ours: pd.MultiIndex,
    theirs: pd.MultiIndex,
    stray: NDArray[np.bool_],
    bare: NDArray[np.bool_],
) -> None:
    """Trials counted from 0 in one table and from 1 in the other would match, wrongly."""
    unmatched = set(theirs[stray].get_level_values(-1))
    unrecorded = set(ours.get_level_values(-1)) - set(theirs.get_level_values(-1))
    foreign = unmatched - set(ours.get_level_values(-1))
    if foreign and unrecorded:
        table.refuse(
            theirs.get_level_values(-1).isin(foreign),
            column,
            "no participant has this trial in the trials table, while other trials have no "
            "fixation from anyone. The two tables seem to number trials differently.",
        )
