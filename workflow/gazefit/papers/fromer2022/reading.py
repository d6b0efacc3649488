"""Reading a user's table of value-based choices."""

import numpy as np
import pandas as pd

from gazefit.errors import GazefitError, suggest
from gazefit.papers.fromer2022.behaviour import (
    CONFIDENCE_SCALE,
    TOP_VALUE,
    USUAL_CONFIDENCE,
    Behaviour,
    Design,
    Trials,
)
from gazefit.papers.fromer2022.data_config import (
    FEWEST_PARTICIPANTS,
    MOST_TRIALS,
    Columns,
    ValueChoiceData,
)
from gazefit.papers.fromer2022.timing import Timing
from gazefit.reading.table import Table, read_table
from gazefit.wording import counted, listing

LIMIT_SLACK = 1.05  # a response at the limit may be logged a little after it
MOST_LATE = 0.01  # the share of trials that may be later still, as faults of the recording


def read_trials(
    data: ValueChoiceData, excluded: list[str], timing: Timing, *, modelled: bool
) -> tuple[Trials, list[str]]:
    """The trials, and sentences on what was left out. `modelled`: any model is to be fitted."""
    assert data.columns is not None
    columns, table = data.columns, read_table(data)
    if len(table) > MOST_TRIALS:
        raise GazefitError(f"{table.name} has {len(table):,} rows; the limit is {MOST_TRIALS:,}.")
    table, notes = _without_excluded(table, data, columns, excluded)
    order = np.argsort(pd.factorize(table.labels(columns.participant))[0], kind="stable")
    table = table.take(order)

    confidence = np.full((len(table), 2), USUAL_CONFIDENCE)
    if columns.confidence:
        confidence = _ratings(table, columns.confidence, data, "confidence_scale", CONFIDENCE_SCALE)
    long_first = np.full(len(table), 0.5)
    if columns.order:
        long_first = _is_first(table, columns.order, data, "orders").astype(float)
    design = Design(
        table.labels(columns.participant).to_numpy(str),
        _ratings(table, columns.values, data, "value_scale", (0, TOP_VALUE)),
        confidence,
        long_first,
    )
    behaviour = Behaviour(
        _is_first(table, columns.choice, data, "choices")[:, None],
        _response_times(table, columns.response_time, data, timing)[:, None],
        _first_share(table, columns.shown)[:, None],
    )
    if modelled:
        notes += _check_limit(table, columns.response_time, behaviour.response_time[:, 0], timing)
    _check_design(table.name, design, behaviour, timing)
    return Trials(design, behaviour), notes


def _without_excluded(
    table: Table, data: ValueChoiceData, columns: Columns, excluded: list[str]
) -> tuple[Table, list[str]]:
    participant = table.labels(columns.participant)
    known = participant.unique()
    for name in excluded:
        if name not in known:
            raise GazefitError(
                f"`exclude.participants` names '{name}', who is not in {table.name}. "
                f"{suggest(name, known[:200])} To exclude nobody, set it to []."
            )
    named = participant.isin(excluded).to_numpy()
    missed = table.text(columns.choice).isna().to_numpy()
    missed = ~named & (missed | (table.positions(columns.choice, data.missed) >= 0))
    notes = list(table.notes)
    if excluded:
        notes.append(
            f"Excluded {counted(len(set(excluded)), 'participant')} by name "
            f"({counted(named.sum(), 'trial')}): {listing(dict.fromkeys(excluded), 20)}."
        )
    if missed.any():
        notes.append(f"Excluded {counted(missed.sum(), 'trial')} without a response.")
    if (remaining := participant[~named & ~missed].nunique()) < FEWEST_PARTICIPANTS:
        raise GazefitError(
            f"{table.name} leaves {counted(remaining, 'participant')} with responses. Intervals "
            f"come from resampling participants, which takes at least {FEWEST_PARTICIPANTS}."
        )
    return table.take(~named & ~missed), notes


def _ratings(
    table: Table, pair: tuple[str, str], data: ValueChoiceData, key: str, onto: tuple[int, int]
) -> np.ndarray:
    low, high = getattr(data, key)
    ratings = np.column_stack([table.numbers(column, required=True) for column in pair])
    for column, values in zip(pair, ratings.T, strict=True):
        problem = f"the scale runs from {low:g} to {high:g}. Give your own as `data.{key}`."
        table.refuse((values < low) | (values > high), column, problem)
    return np.interp(ratings, (low, high), onto)


def _is_first(table: Table, column: str, data: ValueChoiceData, key: str) -> np.ndarray:
    codes = getattr(data, key)
    position = table.positions(column, codes)
    problem = f"the codes are {listing(codes, quote=True)}. Give your own as `data.{key}`."
    table.refuse(position < 0, column, problem)
    return position == 0


def _response_times(table: Table, column: str, data: ValueChoiceData, timing: Timing) -> np.ndarray:
    seconds = table.numbers(column, required=True) / (1 if data.time_unit == "seconds" else 1000)
    table.refuse(seconds <= 0, column, "response times must be above 0.")
    if not 2 * timing.step < (median := np.median(seconds)) < timing.limit:
        raise GazefitError(
            f"{table.name}, column '{column}': the median response time is {median:g} s, but the "
            f"model takes steps of {timing.step:g} s up to a limit of {timing.limit:g} s. Set "
            "`data.time_unit` or `timing.limit`. The model does not apply to free viewing."
        )
    return seconds


def _check_limit(table: Table, column: str, seconds: np.ndarray, timing: Timing) -> list[str]:
    """Refuse a task that did not end at the limit, and note stray trials in one that did."""
    late = seconds > LIMIT_SLACK * timing.limit
    found = (
        f"{counted(len(seconds[late]), 'trial')} ({100 * late.mean():.2g}%) lasted well past "
        f"the limit of {timing.limit:g} s at which the model must choose, up to "
        f"{seconds.max():.3g} s."
    )
    if late.sum() > max(1, MOST_LATE * len(late)):
        problem = (
            f"{found} If your task had a later limit, give it as `timing.limit`. If people looked "
            "freely between the items, the model does not apply, as it takes presentations as "
            "imposed: set `models: []` to fit the regressions alone."
        )
        table.refuse(late, column, problem)
    return [f"{found} Such trials are kept."] if late.any() else []


def _first_share(table: Table, pair: tuple[str, str]) -> np.ndarray:
    first, second = (table.numbers(column, required=True) for column in pair)
    table.refuse(first <= 0, pair[0], "the item shown first must have a time above 0.")
    table.refuse(second < 0, pair[1], "a time cannot be negative.")
    return first / (first + second)


def _check_design(name: str, design: Design, behaviour: Behaviour, timing: Timing) -> None:
    if (design.value[:, 0] == design.value[:, 1]).all():
        raise GazefitError(f"{name}: the two ratings never differ. Check `data.columns.values`.")
    share, order = behaviour.first_share[:, 0], design.long_first
    if timing.long.mean > timing.short.mean and np.cov(order, share)[0, 1] < -1e-9:
        raise GazefitError(
            f"{name}: the first item is shown for less of the time when it is marked as having "
            "the long presentations. Swap the codes in `data.orders`, or the columns in "
            "`data.columns.shown`."
        )
