"""A study's results folder as Python objects."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd
import xarray as xr

from gazefit.errors import GazefitError
from gazefit.files import read_written_table
from gazefit.inference.store import open_tree
from gazefit.layout import Layout
from gazefit.notebook.arviz_form import for_arviz
from gazefit.pipeline.receipts import read_receipts

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LABEL_COLUMNS = ["model", "regression", "comparison", "term", "participant", "game", "option"]


@dataclass(frozen=True)
class Results:
    """A study's `tables`, `fits` and `figures` by name, and the path of its `report`."""

    tables: dict[str, pd.DataFrame] = field(repr=False)
    fits: dict[str, xr.DataTree] = field(repr=False)
    report: Path

    @cached_property
    def figures(self) -> dict[str, Figure]:
        """The report's figures as Matplotlib figures, drawn when first asked for.

        This may read a pickle file, so use it only on results that you trust.

        >>> name, figure = next(iter(results.figures.items()))
        >>> figure.axes[0].set_title("Experiment 1")
        >>> figure.savefig(f"{name}.svg")
        """
        from gazefit.notebook.figures import draw_figures  # a slow import

        return draw_figures(Layout(self.report.parent), self.tables)


def read_results(layout: Layout) -> Results:
    tables, fits = (sorted(p.parent.glob(p.name)) for p in (layout.table("*"), layout.fit("*")))
    notes = {
        layout.folder / name: entry
        for receipt in read_receipts(layout).values()
        for name, entry in receipt.files.items()
    }
    if notes:  # any other file is the user's own
        tables, fits = ([path for path in paths if path in notes] for paths in (tables, fits))
    if not tables and not fits:
        raise GazefitError(f"{layout.folder} holds no results. Name one study's folder.")
    return Results(
        {p.stem: _read_table(p, notes.get(p, {}).get("text_columns", [])) for p in tables},
        {path.stem: for_arviz(open_tree(path)) for path in fits},
        layout.report.absolute(),
    )


def _read_table(path: Path, text_columns: list[str]) -> pd.DataFrame:
    table = read_written_table(path, [*LABEL_COLUMNS, *text_columns])
    return table.fillna(dict.fromkeys(LABEL_COLUMNS, ""))
