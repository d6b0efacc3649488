"""Job: the mixed-effects regressions on block means. Each takes a second or two."""

import pandas as pd

from gazefit.config.base import Inference
from gazefit.data.blocks import block_table, reason_to_skip
from gazefit.files import read_pickle, write_pickle
from gazefit.jobs.paths import regressions_file, trials_file
from gazefit.layout import Layout
from gazefit.regression.config import Regression
from gazefit.regression.fit import fit_regression
from gazefit.regression.results import coefficient_table, diagnostics_table


def regress(layout: Layout, spec: dict, threads: int) -> None:
    trials, settings = read_pickle(trials_file(layout)), Inference(**spec["settings"])
    fits, skipped = [], []
    for name, entry in spec["regressions"].items():
        regression = Regression(**entry)
        table = block_table(trials, spec["blocks"], regression.columns)
        if reason := reason_to_skip(regression, table):
            skipped.append((name, reason))
        else:
            fits.append(
                fit_regression(
                    name,
                    regression,
                    table,
                    settings,
                    layout,
                    simulated=trials.simulated,
                    threads=threads,
                )
            )
    tables = {
        "regressions": coefficient_table(fits),
        "diagnostics": diagnostics_table(fits),
        "skipped": pd.DataFrame(skipped, columns=["regression", "reason"]),
    }
    write_pickle(tables, regressions_file(layout))
