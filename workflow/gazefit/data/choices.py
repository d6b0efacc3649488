"""What was on offer and what was chosen."""

import numpy as np
from numpy.typing import NDArray

from gazefit.data.config import TrialSettings
from gazefit.data.trials import MISSED
from gazefit.reading.columns import Table
from gazefit.wording import listing


def read_choice(table: Table, settings: TrialSettings) -> NDArray[np.int64]:
    column, options = settings.data.columns.choice, settings.options
    position = table.positions(column, [*options, *settings.data.missed])
    table.refuse(
        (position < 0) & table.text(column).notna(),
        column,
        f"the choice is not among the options {listing(options, 12)}. Correct `options`, or list "
        "a code for no response under `data.missed`.",
    )
    return np.where((position < 0) | (position >= len(options)), MISSED, position)


def read_available(
    table: Table, settings: TrialSettings, choice: NDArray[np.int64]
) -> NDArray[np.bool_]:
    columns, options = settings.data.columns, settings.options
    available = np.full((len(table), len(options)), not columns.available)
    for column in columns.available or []:
        position = table.positions(column, options)
        table.refuse(
            (position < 0) & table.text(column).notna(),
            column,
            f"an `available` column must name one of the options {listing(options, 12)}, or be "
            "empty.",
        )
        named = position[:, None] == np.arange(len(options))
        table.refuse(
            (available & named).any(axis=1),
            column,
            "this option is on offer twice. `available` columns hold options' labels, not flags.",
        )
        available |= named
    table.refuse(
        (choice != MISSED) & ~available[np.arange(len(table)), choice],
        columns.choice,
        f"the chosen option is not among those on offer in {listing(columns.available or [])}.",
    )
    table.refuse(~available.any(axis=1), None, "no option is on offer in this trial.")
    return available
