"""Writing the tables of a study's results."""

import pandas as pd

from gazefit.files import write_table
from gazefit.layout import Layout


def write_results(table: pd.DataFrame, layout: Layout, name: str, *, simulated: bool) -> None:
    """Write `tables/<name>.csv`, whose last column says whether the data were simulated.

    A table may say so itself, as a recovery does in a study of real data.
    """
    stated = table.get("simulated", False) | simulated
    marked = table.drop(columns="simulated", errors="ignore").assign(simulated=stated)
    write_table(marked, layout.table(name))
