"""Which trials a fixation belongs to, where only one clock links the two tables."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazefit.data.fixation_config import PER_SECOND, Fixations, Quantity
from gazefit.errors import GazefitError
from gazefit.reading.columns import Table

_OVERLAP_SECONDS = 0.05  # a stage of a stated duration may run a few frames into the next trial
_NO_TRIAL = (
    "The fixations have no trial column, so they are matched by time. If they do have one, name "
    "it as `data.fixations.columns.trial`, or list columns of both tables under `match_on`."
)


def pairs_by_time(
    source: Fixations,
    trials: Table,
    clocks: tuple[NDArray[np.intp], NDArray[np.intp]],
    start: NDArray[np.float64],
    end: NDArray[np.float64],
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The rows of each fixation and trial that overlap. A fixation may reach into several.

    `clocks` numbers the recording of each trial, and of each fixation.
    """
    opens, closes = _windows(source, trials)
    fixations_of = pd.Series(clocks[1]).groupby(clocks[1]).indices
    pairs = [np.empty((2, 0), dtype=np.intp)]
    for clock, rows in pd.Series(clocks[0]).groupby(clocks[0]).indices.items():
        rows = rows[~np.isnan(opens[rows])]
        rows = rows[np.argsort(opens[rows], kind="stable")]
        overlap = (closes[rows[:-1]] - opens[rows[1:]]) / PER_SECOND[source.time_unit]
        if len(clash := np.flatnonzero(overlap > _OVERLAP_SECONDS)):
            trials.refuse(
                np.isin(np.arange(len(trials)), rows[clash[0] : clash[0] + 2]),
                None,
                f"the stages of these trials overlap, so they are not on one clock. {_NO_TRIAL} "
                "If the clock restarts in each game, name `data.fixations.columns.game`.",
            )
        own = fixations_of.get(clock, np.empty(0, dtype=np.intp))
        first = np.searchsorted(np.maximum.accumulate(closes[rows]), start[own], side="right")
        counts = np.maximum(np.searchsorted(opens[rows], end[own]) - first, 0)
        later = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
        pairs.append(np.array([np.repeat(own, counts), rows[np.repeat(first, counts) + later]]))
    fixation, trial = np.hstack(pairs)
    return fixation, trial


def _windows(source: Fixations, trials: Table) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """From the start of each trial's first stage to the end of its last; NaN without times."""

    def times(value: Quantity, may_be_constant: bool = False) -> NDArray[np.float64]:
        if isinstance(value, str) and trials.has(value):
            return trials.numbers(value)
        if isinstance(value, str) or not may_be_constant:
            raise GazefitError(
                f"A stage's time {value!r} is not a column of {trials.name}. {_NO_TRIAL}"
            )
        return np.full(len(trials), value)

    opens, closes = [], []
    for stage in filter(None, (source.choice_stage, source.feedback_stage)):
        start = times(stage.start)
        end = start + times(stage.duration or 0, True) if stage.end is None else times(stage.end)
        trials.refuse(
            end < start, None, f"the stage that starts at {stage.start!r} ends before it starts."
        )
        opens.append(np.where(np.isnan(end), np.nan, start))
        closes.append(np.where(np.isnan(start), np.nan, end))
    return np.fmin.reduce(opens), np.fmax.reduce(closes)
