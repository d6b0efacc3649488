"""Gaze from columns of the trials table, in whatever unit it was saved."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from gazefit.data.config import BanditData
from gazefit.data.fixation_config import PER_SECOND
from gazefit.errors import GazefitError
from gazefit.reading.columns import Table
from gazefit.wording import counted, listing

_ROUNDING = 0.03  # how far rounded shares may sum from 1


@dataclass
class Gaze:
    """What is known of each trial's gaze. NaN marks a trial that was not recorded."""

    dwell: NDArray[np.float64] | None = None
    """By trial and option, in any unit."""
    feedback_seconds: NDArray[np.float64] | None = None
    measures: dict[str, NDArray[np.float64]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def shares(self) -> NDArray[np.float64] | None:
        if self.dwell is None:
            return None
        dwell = np.nan_to_num(self.dwell)
        total = dwell.sum(axis=1, keepdims=True)
        return dwell / np.where(total > 0, total, 1)


def amounts(table: Table, column: str) -> NDArray[np.float64]:
    values = table.numbers(column)
    table.refuse(values < 0, column, "gaze cannot be negative. Leave missing values empty.")
    return values


def read_gaze_columns(table: Table, data: BanditData) -> Gaze:
    columns, gaze = data.columns, Gaze()
    if columns.gaze:
        gaze.dwell = np.column_stack([amounts(table, column) for column in columns.gaze])
        empty = np.isnan(gaze.dwell)
        total = np.where(empty.all(axis=1), np.nan, np.nansum(gaze.dwell, axis=1))
        unit = _unit(table, total, columns.gaze, "gaze_unit", data.gaze_unit, gaze.notes)
        if unit != "shares":
            gaze.measures["gaze_seconds"] = total / PER_SECOND[unit]
        if partial := int((empty.any(axis=1) & ~empty.all(axis=1)).sum()):
            gaze.notes.append(
                f"In {counted(partial, 'trial')} gaze is empty for only some options, which are "
                "taken as not looked at."
            )
    if columns.feedback_gaze:
        time = amounts(table, columns.feedback_gaze)
        stated = data.feedback_gaze_unit or (None if data.gaze_unit == "shares" else data.gaze_unit)
        unit = _unit(table, time, [columns.feedback_gaze], "feedback_gaze_unit", stated, gaze.notes)
        gaze.feedback_seconds = time / PER_SECOND[unit]
    if columns.fixation_count:
        gaze.measures["fixation_count"] = amounts(table, columns.fixation_count)
    return gaze


def _evident_unit(total: NDArray[np.float64], may_be_shares: bool) -> str | None:
    """The one unit in which these totals per trial are believable, if there is just one."""
    total = total[total > 0]
    if may_be_shares and any((abs(total / whole - 1) <= _ROUNDING).all() for whole in (1, 100)):
        return "shares"
    typical = np.median(total)
    if 1 + _ROUNDING < total.max() <= 60 and typical <= 15 and (total % 1).any():
        return "seconds"
    if 150 <= typical <= 30_000:
        return "milliseconds"
    return None


def _unit(
    table: Table,
    total: NDArray[np.float64],
    columns: list[str],
    key: str,
    stated: str | None,
    notes: list[str],
) -> str:
    if not (total > 0).any():
        raise GazefitError(
            f"{table.name} has no gaze at all in {listing(columns)}. To study the choices alone, "
            "remove that from `data.columns`."
        )
    unit = _evident_unit(total, may_be_shares=len(columns) > 1)
    typical = (
        f"In {table.name}, a typical trial totals {np.median(total[total > 0]):.4g} in "
        f"{listing(columns)}"
    )
    if {stated, unit} == {"seconds", "milliseconds"}:
        raise GazefitError(f"{typical}, which cannot be {stated}. Set `data.{key}: {unit}`.")
    if stated:
        return stated
    if unit is None:
        known = "seconds, milliseconds or shares" if len(columns) > 1 else "seconds or milliseconds"
        raise GazefitError(
            f"{typical}, which leaves the unit unclear. Set `data.{key}` to {known}."
        )
    notes.append(f"Gaze in {listing(columns)} was read as {unit}, judging by its size.")
    return unit
