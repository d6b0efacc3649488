"""From a table of choices between two rated items to its validated trials."""

from typing import Any

import numpy as np
import pandas as pd

from gazefit.data.exclusion import without_named_or_copied
from gazefit.data.order import identifiers, single_games
from gazefit.data.trials import CONFIDENCE_SCALE, TOP_RATING, Trials
from gazefit.data.value_config import ValueTable
from gazefit.errors import GazefitError
from gazefit.reading.table import Table, read_table
from gazefit.wording import counted, listing

MOST_TRIALS = 1_000_000


def read_value_choices(data: ValueTable, excluded: list[str]) -> tuple[Trials, Table]:
    """The trials with a response, and their rows, by which a later check can name a cell."""
    assert data.columns is not None
    columns, table = data.columns, read_table(data)
    if len(table) > MOST_TRIALS:
        raise GazefitError(f"{table.name} has {len(table):,} rows; the limit is {MOST_TRIALS:,}.")
    table, _, notes = without_named_or_copied(table, columns.participant, excluded)
    ids = single_games(identifiers(table, columns.participant))
    missed = table.text(columns.choice).isna() | (table.positions(columns.choice, data.missed) >= 0)
    if missed.all():
        raise GazefitError(f"{table.name} has no choice in its column '{columns.choice}'.")
    if missed.any():
        notes.append(f"Excluded {counted(missed.sum(), 'trial')} without a response.")
    # Participants stay in the table's order, which decides each trial's random numbers.
    rows = np.flatnonzero(~missed)
    rows = rows[np.argsort(pd.factorize(ids["participant"][rows])[0], kind="stable")]
    table = table.take(rows)

    ratings = _ratings(table, columns.values, data, "value_scale", (0, TOP_RATING))
    if (ratings[:, 0] == ratings[:, 1]).all():
        raise GazefitError(
            f"{table.name}: the two ratings never differ. Check `data.columns.values`."
        )
    time = table.numbers(columns.response_time, required=True)
    table.refuse(time <= 0, columns.response_time, "response times must be above 0.")
    trials = rated_trials(
        ids.take(rows).reset_index(drop=True),
        table.typed(as_text=[columns.participant]),
        _is_first(table, columns.choice, data, "choices"),
        ratings=ratings,
        confidence=columns.confidence
        and _ratings(table, columns.confidence, data, "confidence_scale", CONFIDENCE_SCALE),
        response_time=time / (1 if data.time_unit == "seconds" else 1000),
        shown=_shares(table, columns.shown),
        long_first=_is_first(table, columns.order, data, "orders") if columns.order else None,
        simulated=data.simulated,
        checksum=data.checksum(),
        notes=(*table.notes, *notes),
    )
    return trials, table


def rated_trials(
    ids: pd.DataFrame, covariates: pd.DataFrame, chose_first: np.ndarray, **fields: Any
) -> Trials:
    """Trials in which two items are on offer, and neither pays a reward."""
    unknown = np.full((len(ids), 2), np.nan)
    return Trials(
        ids=ids,
        covariates=covariates,
        options=("first", "second"),
        choice=np.where(chose_first, 0, 1),
        available=np.ones(unknown.shape, bool),
        rewards=unknown,
        reward_variance=unknown,
        **fields,
    )


def _ratings(
    table: Table, pair: tuple[str, str], data: ValueTable, key: str, onto: tuple[int, int]
) -> np.ndarray:
    low, high = getattr(data, key)
    ratings = np.column_stack([table.numbers(column, required=True) for column in pair])
    for column, values in zip(pair, ratings.T, strict=True):
        problem = f"the scale runs from {low:g} to {high:g}. Give your own as `data.{key}`."
        table.refuse((values < low) | (values > high), column, problem)
    return np.interp(ratings, (low, high), onto)


def _is_first(table: Table, column: str, data: ValueTable, key: str) -> np.ndarray:
    codes = getattr(data, key)
    position = table.positions(column, codes)
    problem = f"the codes are {listing(codes, quote=True)}. Give your own as `data.{key}`."
    table.refuse(position < 0, column, problem)
    return position == 0


def _shares(table: Table, pair: tuple[str, str]) -> np.ndarray:
    times = np.column_stack([table.numbers(column, required=True) for column in pair])
    table.refuse(times[:, 0] <= 0, pair[0], "the item shown first must have a time above 0.")
    table.refuse(times[:, 1] < 0, pair[1], "a time cannot be negative.")
    return times / times.sum(axis=1, keepdims=True)
