"""Job: one model's rows of the tables."""

from gazefit.files import read_pickle, write_pickle
from gazefit.inference.store import open_tree
from gazefit.jobs.paths import summary_file, trials_file
from gazefit.layout import Layout
from gazefit.model.summarising import summarise_fit


def summarise(layout: Layout, spec: dict, threads: int) -> None:
    # With many units and long chains, only one parameter's draws fit in memory at a time.
    fit = open_tree(layout.fit(spec["model"]), cache=False)
    tables = summarise_fit(fit, read_pickle(trials_file(layout)))
    write_pickle(tables, summary_file(layout, spec["model"]))
