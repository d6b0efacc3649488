"""Each trial's looks in order: from a table of fixations, or from cells that hold lists."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazefit.data.dwell import fixation_seconds, in_areas, other_labels, time_in_stage
from gazefit.data.fixation_config import PER_SECOND, Fixations
from gazefit.data.looks import Index, Looks, Seconds
from gazefit.data.matching import known_column, match_fixations
from gazefit.data.response_times import MOST_FAULTY, unscored_notes
from gazefit.data.timing import Timing
from gazefit.errors import GazefitError
from gazefit.reading.columns import Table
from gazefit.reading.labels import label_key
from gazefit.wording import counted, listing

NO_ITEM = -1
SLACK = 0.25  # seconds by which a recording may run on past the response
LEAST_COVERED = 0.05  # of a typical response time
MOST_LOOKS = 500  # in a trial


class Recorded(NamedTuple):
    """One element for each fixation or presentation, trial after trial."""

    trial: Index
    item: Index
    seconds: Seconds
    notes: list[str]


def from_fixations(
    source: Fixations, table: Table, ids: pd.DataFrame, items: list[str], excluded: list[str]
) -> Recorded:
    fixations, notes = match_fixations(source, table, ids, excluded, by_game=False)
    if source.choice_stage or known_column(fixations.table, source, "start"):
        start, end = fixation_seconds(fixations)
        seconds = end - start
        if source.choice_stage:
            seconds = np.nan_to_num(time_in_stage(fixations, source.choice_stage, start, end))
    else:
        column, start = fixations.column("duration"), np.arange(len(fixations.table), dtype=float)
        seconds = fixations.table.numbers(column, required=True) / PER_SECOND[source.time_unit]
        fixations.table.refuse(seconds < 0, column, "this fixation has a negative duration.")
    inside = in_areas(fixations, items, "choices")
    item = np.where(inside.any(1), inside.argmax(1), NO_ITEM)
    notes += other_labels(fixations, (item == NO_ITEM) & (seconds > 0))
    order = np.lexsort((start, fixations.trial))
    return Recorded(fixations.trial[order], item[order], seconds[order], notes)


def _entries(cell: str) -> list[str]:
    return re.findall(r"""[^\s\[\](),;'"]+""", cell)


def _durations(table: Table, column: str) -> list[NDArray[np.float64]]:
    """Each cell's numbers. A list of lists is added up, as in the files of Frömer et al."""
    found = []
    for row, cell in enumerate(table.text(column).fillna("")):
        try:
            numbers = np.array([*map(_entries, re.split(r"\]\s*,\s*\[", cell))], float)
        except ValueError:
            numbers = np.array([[np.nan]])
        if not (np.isfinite(numbers) & (numbers >= 0)).all():
            problem = "a list of durations is needed here, as in [0.2, 0.5]."
            table.refuse(np.arange(len(table)) == row, column, problem)
        found.append(numbers.sum(0))
    return found


def _recorded(lists: list[NDArray], item: list, per_second: float, notes: list[str]) -> Recorded:
    trial = np.arange(len(lists)).repeat([len(one) for one in lists])
    return Recorded(trial, np.array(item, int), np.concatenate(lists) / per_second, notes)


def from_presentations(table: Table, column: str, per_second: float) -> Recorded:
    """The first item and the second in turn."""
    lists = [seconds[seconds > 0] for seconds in _durations(table, column)]
    return _recorded(lists, [n % 2 for one in lists for n in range(len(one))], per_second, [])


def from_lists(
    table: Table, columns: tuple[str, str], items: list[str], per_second: float
) -> Recorded:
    """`columns` hold what was fixated, and for how long."""
    lists, labels = _durations(table, columns[1]), table.text(columns[0]).fillna("").map(_entries)
    table.refuse(
        labels.map(len) != [len(one) for one in lists],
        columns[0],
        f"this list needs one entry for each duration in '{columns[1]}'.",
    )
    codes, distinct = pd.factorize(labels.explode().dropna())
    position = {label_key(label): n for n, label in enumerate(items)}
    item = np.array([position.get(label_key(label), NO_ITEM) for label in distinct], int)
    if absent := [label for n, label in enumerate(items) if n not in item]:
        raise GazefitError(
            f"{table.name}, column '{columns[0]}': no fixation has the label '{absent[0]}', which "
            f"is one of `data.choices`. The labels are {listing(distinct, 12)}."
        )
    others = listing(distinct[item == NO_ITEM], 12, quote=True)
    notes = [f"Fixations labelled {others} count as on no item."] if others else []
    return _recorded(lists, list(item[codes]), per_second, notes)


def as_looks(
    recorded: Recorded, rows: Index, seconds: Seconds, who: pd.Series, table: Table, column: str
) -> tuple[Looks, NDArray[np.bool_], list[str]]:
    """The looks of these `rows` up to their responses, which trials have usable ones, and notes.
    The other arguments are by element of `rows`, and `column` holds the response times."""
    place = pd.Index(rows).get_indexer(recorded.trial)
    every = Looks(place, recorded.item, recorded.seconds, np.full(len(rows), 0.5))
    every = every.where((place >= 0) & (recorded.seconds > 0))
    every = every.where(np.argsort(every.trial, kind="stable"))
    both = (every.total > 0) & (seconds > 0)
    covered = every.total[both] / seconds[both]
    if not len(covered) or not LEAST_COVERED < np.median(covered) < 1 / LEAST_COVERED:
        raise GazefitError(
            f"In a typical trial of {table.name}, the looks last {np.median(every.total):.3g} s "
            f"and the response takes {np.nanmedian(seconds):.3g} s. Check `data.time_unit`, and "
            "for a table of fixations `data.fixations.time_unit`."
        )
    last_began = np.bincount(every.trial, every.opens * every.is_last, len(rows))
    at_odds = (seconds > 0) & (last_began > seconds + SLACK)
    table.refuse(
        at_odds & (at_odds.mean() > MOST_FAULTY),
        column,
        f"in {counted(int(at_odds.sum()), 'trial')}, looks go on well past the response. Check "
        "that they belong to these trials, and leave out later ones with `keep` or `choice_stage`.",
    )
    looks = every.until(np.minimum(every.total, np.nan_to_num(seconds)))
    looks = looks.where(looks.item != NO_ITEM).merged()
    table.refuse(
        np.bincount(looks.trial, minlength=len(rows)) > MOST_LOOKS,
        None,
        f"gaze changes item more than {MOST_LOOKS} times in this trial, which is the limit.",
    )
    unseen = (looks.total == 0) & (seconds > 0)
    reasons = {
        "whose looks go on well past the response": at_odds,
        "without a look at an item": unseen,
    }
    notes = [*recorded.notes, *unscored_notes(reasons, who)]
    if cut := int((~at_odds & (seconds > 0) & (every.total > seconds + 0.01)).sum()):
        notes.append(f"In {counted(cut, 'trial')}, the last look was cut off at the response.")
    return looks, ~at_odds & ~unseen, notes


def expected_share(looks: Looks, long_first: NDArray[np.bool_] | None, timing: Timing) -> Seconds:
    """Of the first item, where the items are presented in turn. Without `long_first`, the first
    presentation tells which item has the long ones, unless a response cut it short."""
    long, short = timing.long.mean, timing.short.mean
    first = np.bincount(looks.trial, looks.seconds * (looks.position == 0), len(looks.total))
    chance = np.where(first > (long + short) / 2, 1, np.where(first < looks.total, 0, 0.5))
    chance = chance if long_first is None else long_first
    return (short + chance * (long - short)) / (long + short)
