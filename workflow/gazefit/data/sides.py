"""Gaze, rewards and choices that were recorded by place on the screen, rearranged by option."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazefit.data.config import TrialSettings
from gazefit.data.gaze import amounts
from gazefit.reading.columns import Table
from gazefit.reading.evaluation import number_text
from gazefit.wording import listing


def shown_on_sides(table: Table, settings: TrialSettings) -> NDArray[np.bool_]:
    """By trial, side and option, whether the option is there."""
    options = settings.options
    shown = np.zeros((len(table), len(settings.data.sides), len(options)), dtype=bool)
    for place, side in enumerate(settings.data.sides.values()):
        position = table.positions(side.option, options)
        table.refuse(
            (position < 0) & table.text(side.option).notna(),
            side.option,
            f"a side must show one of the options {listing(options, 12)}, or be empty.",
        )
        shown[:, place] = position[:, None] == np.arange(len(options))
        twice = (shown.sum(axis=1) > 1).any(axis=1)
        table.refuse(twice, side.option, "this option is on another side too.")
    return shown


def by_option(table: Table, settings: TrialSettings) -> tuple[Table, TrialSettings]:
    """The table with a column for each option's gaze and reward, and settings that name those."""
    data, shown = settings.data, shown_on_sides(table, settings)
    sides = list(data.sides.values())
    cells: dict[str, NDArray] = {}
    roles: dict[str, object] = {"available": data.columns.available or [s.option for s in sides]}
    by_side = {
        "gaze": [amounts(table, side.gaze) for side in sides if side.gaze],
        "rewards": [table.numbers(side.reward) for side in sides if side.reward],
    }
    for role, columns in by_side.items():
        if not columns:
            continue
        values = np.column_stack(columns)
        # An option that is not shown has no reward, and gets none of a recorded trial's gaze.
        unshown = np.where(np.isnan(values).all(axis=1) | (role == "rewards"), np.nan, 0)
        roles[role] = names = [f"{role} ({option})" for option in settings.options]
        for name, there in zip(names, shown.transpose(2, 0, 1), strict=True):
            own = values[np.arange(len(table)), there.argmax(axis=1)]
            cells[name] = number_text(np.where(there.any(axis=1), own, unshown))
    marks = dict.fromkeys(cells, ".")
    if sides[0].choice is not None:
        roles["choice"] = name = f"{data.columns.choice} (as option)"
        cells[name] = _chosen_options(table, settings, shown)
    table = replace(
        table,
        cells=pd.concat([table.cells, pd.DataFrame(cells, dtype="str")], axis=1),
        marks=table.marks | marks,
        added=(*table.added, *cells),
    )
    missed = [] if "choice" in roles else data.missed
    data = data.model_copy(
        update={"columns": data.columns.model_copy(update=roles), "missed": missed}
    )
    return table, settings.model_copy(update={"data": data})


def _chosen_options(table: Table, settings: TrialSettings, shown: NDArray[np.bool_]) -> NDArray:
    data = settings.data
    codes, column = [side.choice or "" for side in data.sides.values()], data.columns.choice
    side = table.positions(column, [*codes, *data.missed])
    table.refuse(
        (side < 0) & table.text(column).notna(),
        column,
        f"the choice is not among the sides' codes {listing(codes, 12)}. Correct `data.sides`, or "
        "list a code for no response under `data.missed`.",
    )
    answered = (side >= 0) & (side < len(codes))
    there = shown[np.arange(len(table)), np.where(answered, side, 0)]
    table.refuse(answered & ~there.any(axis=1), column, "no option is on the chosen side.")
    return np.where(answered, np.array(settings.options)[there.argmax(axis=1)], "")
