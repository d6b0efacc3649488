"""Whether a table records by side of the screen, with a column naming the option on each."""

from typing import Any

import pandas as pd

from gazefit.data.drafting.names import GAZE, REWARD, families
from gazefit.reading.columns import Table
from gazefit.reading.labels import label_key

_SIDES = {"left", "right", "l", "r", "up", "down", "top", "bottom", "middle", "centre", "center"}
_OPTION = r"^((option|opt|stim|stimulus|image|img|item|arm|deck|symbol|shape|cue|index|id) ?)*$"


def _by_side(columns: pd.Index, pattern: str) -> list[dict[str, str]]:
    found = [
        {word.casefold(): column for word, column in family.items() if word.casefold() in _SIDES}
        for family in families(columns, pattern)
    ]
    return [family for family in found if len(family) > 1]


def side_columns(table: Table) -> dict[str, str]:
    """For each side, the column that names its option, if options change sides."""
    for family in _by_side(table.cells.columns, _OPTION):
        if any(table.text(column).nunique() > 1 for column in family.values()):
            return family
    return {}


def side_entries(
    shown: dict[str, str], values: pd.DataFrame, choices: list[str], options: list[str]
) -> dict[str, dict[str, Any]]:
    """Entries for `data.sides`, or none if the choices name neither options nor sides."""
    sides: dict[str, dict[str, Any]] = {side: {"option": column} for side, column in shown.items()}
    if not set(map(label_key, choices)) <= set(map(label_key, options)):
        for side, entry in sides.items():
            spellings = (side, side[0], f"arrow{side}")
            entry["choice"] = next((c for c in choices if c.casefold() in spellings), side)
        if not set(choices) <= {entry["choice"] for entry in sides.values()}:
            return {}
    for role, pattern in {"gaze": GAZE, "reward": REWARD}.items():
        found = _by_side(values.select_dtypes("number").columns, pattern)
        for side, column in next((f for f in found if f.keys() == sides.keys()), {}).items():
            sides[side][role] = column
    return sides
