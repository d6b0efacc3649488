"""Job: gather every model's rows into the study's tables."""

from collections import defaultdict
from pathlib import Path

import pandas as pd

from gazefit.bandit.paths import tables_file, trials_file
from gazefit.files import keep, kept
from gazefit.inference.comparison import evidence_table
from gazefit.inference.store import open_tree
from gazefit.layout import Layout
from gazefit.output.tables import write_results

UNPUBLISHED = ("posterior_curves", "skipped")  # read by the figures and the report alone


def gather(layout: Layout, spec: dict, threads: int) -> None:
    """`spec` holds `comparisons`, and `parts`: files in the study's folder, each a dict of tables."""
    parts = defaultdict(list)
    for path in spec["parts"]:
        for name, rows in kept(layout.folder / Path(path)).items():
            if len(rows):
                parts[name].append(rows)
    models = dict.fromkeys(name for members in spec["comparisons"].values() for name in members)
    fits = {name: dict(open_tree(layout.fit(name)).attrs) for name in models}
    parts["evidence"] = [
        evidence_table(comparison, [fits[name] for name in members])
        for comparison, members in spec["comparisons"].items()
    ]
    tables = {name: pd.concat(rows, ignore_index=True) for name, rows in parts.items()}

    simulated = kept(trials_file(layout)).simulated
    for outdated in layout.table("*").parent.glob("*.csv"):
        if outdated.stem not in tables and outdated.stem in spec["optional"]:
            outdated.unlink()
    for name, table in tables.items():
        if name not in UNPUBLISHED:
            write_results(table, layout, name, simulated=simulated)
    tables.pop("beliefs", None)
    keep(tables | {"fits": pd.DataFrame(fits.values())}, tables_file(layout))
