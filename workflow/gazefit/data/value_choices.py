"""From a table of choices between rated items to its validated trials."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from gazefit.data import sequences
from gazefit.data.config import Columns
from gazefit.data.exclusion import without_named_or_copied
from gazefit.data.fixation_config import PER_SECOND
from gazefit.data.order import identifiers, single_games, sort_trials
from gazefit.data.response_times import read_times
from gazefit.data.timing import Timing
from gazefit.data.trials import CONFIDENCE_SCALE, TOP_RATING, Trials
from gazefit.data.value_config import ValueTable
from gazefit.errors import GazefitError
from gazefit.reading.columns import Table
from gazefit.reading.table import read_table
from gazefit.wording import counted, listing

MOST_TRIALS = 1_000_000
IN_TURN = ("first", "second")
_PRESENTATIONS = "presentations of the trial"


def read_value_choices(
    data: ValueTable, excluded: list[str], timing: Timing, every_time: bool = True
) -> tuple[Trials, Table]:
    """The trials with a response, and their rows, by which a later check can name a cell. With
    `every_time`, each must have a response time."""
    assert data.columns is not None
    columns, table = data.columns, _with_presentations(read_table(data), data)
    if len(table) > MOST_TRIALS:
        raise GazefitError(f"{table.name} has {len(table):,} rows; the limit is {MOST_TRIALS:,}.")
    table, left_out, notes = without_named_or_copied(table, columns.participant, excluded)
    ids = single_games(identifiers(table, columns.participant))
    if columns.trial:
        keys = Columns(participant=columns.participant, trial=columns.trial, choice=columns.choice)
        table, ids, _ = sort_trials(table, keys)
    missed = table.text(columns.choice).isna() | (table.positions(columns.choice, data.missed) >= 0)
    if missed.all():
        raise GazefitError(f"{table.name} has no choice in its column '{columns.choice}'.")
    if missed.any():
        notes.append(f"Excluded {counted(missed.sum(), 'trial')} without a response.")
    recorded = _recorded(table, ids, data, left_out)
    # Participants stay in the table's order, which decides each trial's random numbers.
    rows = np.flatnonzero(~missed)
    rows = rows[np.argsort(pd.factorize(ids["participant"][rows])[0], kind="stable")]
    table, ids = table.take(rows), ids.take(rows).reset_index(drop=True)

    ratings = _ratings(table, columns.values, data, "value_scale", (0, TOP_RATING))
    if (ratings == ratings[:, :1]).all():
        raise GazefitError(f"{table.name}: the ratings never differ. Check `data.columns.values`.")
    column, who = columns.response_time, ids["participant"]
    if every_time:
        table.refuse(
            table.numbers(column, required=True) <= 0, column, "response times must be above 0."
        )
    limits, answered = data.response_time_range, np.ones(len(rows), bool)
    seconds, usable, time_notes = read_times(table, column, data.time_unit, limits, who, answered)
    long_first = _position(table, columns.order, data, "orders") == 0 if columns.order else None
    looks, shown = None, _shares(table, columns.shown, every_time) if columns.shown else None
    gaze = shown
    if recorded:
        looks, seen, look_notes = sequences.as_looks(recorded, rows, seconds, who, table, column)
        usable, time_notes, gaze = (
            usable & seen,
            time_notes + look_notes,
            looks.shares(len(data.choices)),
        )
        if data.watching == "presentations":
            share = sequences.expected_share(looks, long_first, timing)
            looks = replace(looks, first_share=share, imposed=True)
            table.refuse(
                ~seen & (shown is None) & every_time, column, "no presentations fit this time."
            )
            shown = gaze if shown is None else shown
    in_turn = len(data.choices) == 2 and data.watching != "fixations"
    trials = rated_trials(
        ids,
        table.typed(as_text=[columns.participant]).drop(columns=_PRESENTATIONS, errors="ignore"),
        _position(table, columns.choice, data, "choices"),
        IN_TURN if in_turn else tuple(data.choices),
        ratings=ratings,
        confidence=columns.confidence
        and _ratings(table, columns.confidence, data, "confidence_scale", CONFIDENCE_SCALE),
        response_time=seconds,
        unscored=~usable,
        shown=shown,
        gaze=gaze,
        looks=looks,
        timing=timing,
        long_first=long_first,
        simulated=data.simulated,
        checksum=data.checksum(),
        notes=(*table.notes, *notes, *time_notes),
    )
    return trials, table


def rated_trials(
    ids: pd.DataFrame,
    covariates: pd.DataFrame,
    choice: np.ndarray,
    options: tuple[str, ...] = IN_TURN,
    **fields: Any,
) -> Trials:
    """Trials in which every item is on offer, and none pays a reward."""
    unknown = np.full((len(ids), len(options)), np.nan)
    return Trials(
        ids=ids,
        covariates=covariates,
        options=options,
        choice=choice.astype(np.int64),
        available=np.ones(unknown.shape, bool),
        rewards=unknown,
        reward_variance=unknown,
        initial_value=0,
        reward_scale=1,
        **fields,
    )


def _with_presentations(table: Table, data: ValueTable) -> Table:
    if not (source := data.presentations):
        return table
    other = read_table(source)
    if len(other) != len(table):
        raise GazefitError(
            f"{other.name} has {len(other):,} rows of presentations, and needs one for each of the "
            f"{len(table):,} rows of {table.name}, in the same order."
        )
    cells = table.cells.assign(**{_PRESENTATIONS: other.cells[other.find(source.column)].array})
    return replace(table, cells=cells)


def _recorded(
    table: Table, ids: pd.DataFrame, data: ValueTable, left_out: list[str]
) -> sequences.Recorded | None:
    assert data.columns is not None
    columns, per_second = data.columns, PER_SECOND[data.time_unit]
    if data.fixations:
        return sequences.from_fixations(data.fixations, table, ids, data.choices, left_out)
    if columns.fixations:
        return sequences.from_lists(table, columns.fixations, data.choices, per_second)
    if data.watching:
        return sequences.from_presentations(
            table, columns.presentations or _PRESENTATIONS, per_second
        )
    return None


def _ratings(
    table: Table, columns: Sequence[str], data: ValueTable, key: str, onto: tuple[int, int]
) -> np.ndarray:
    low, high = getattr(data, key)
    ratings = np.column_stack([table.numbers(column, required=True) for column in columns])
    for column, values in zip(columns, ratings.T, strict=True):
        problem = f"the scale runs from {low:g} to {high:g}. Give your own as `data.{key}`."
        table.refuse((values < low) | (values > high), column, problem)
    return np.interp(ratings, (low, high), onto)


def _position(table: Table, column: str, data: ValueTable, key: str) -> np.ndarray:
    codes = getattr(data, key)
    position = table.positions(column, codes)
    problem = f"the codes are {listing(codes, quote=True)}. Give your own as `data.{key}`."
    table.refuse(position < 0, column, problem)
    return position


def _shares(table: Table, columns: Sequence[str], in_turn: bool) -> np.ndarray:
    times = np.column_stack([table.numbers(column, required=in_turn) for column in columns])
    first = "the item shown first must have a time above 0."
    table.refuse((times[:, 0] <= 0) & in_turn, columns[0], first)
    for column, values in zip(columns, times.T, strict=True):
        table.refuse(values < 0, column, "a time cannot be negative.")
    total = times.sum(axis=1, keepdims=True)
    return np.divide(times, total, out=np.zeros(times.shape), where=total > 0)
