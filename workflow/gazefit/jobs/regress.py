"""Job: the mixed-effects regressions, on block means or by trial."""

from collections import defaultdict

import pandas as pd

from gazefit.config.base import Inference
from gazefit.data.blocks import block_table, reason_to_skip
from gazefit.files import read_pickle, write_pickle
from gazefit.jobs.paths import beliefs_file, regressions_file, trials_file
from gazefit.layout import Layout
from gazefit.model.by_trial import trial_table
from gazefit.regression.config import BanditRegression
from gazefit.regression.design import common_slopes
from gazefit.regression.fit import fit_regression
from gazefit.regression.results import coefficient_table, diagnostics_table


def regress(layout: Layout, spec: dict, threads: int) -> None:
    """`spec["skipped"]` holds the reason for each regression whose model is not fitted."""
    trials, settings = read_pickle(trials_file(layout)), Inference(**spec["settings"])
    fits, rows = [], defaultdict(list)
    for name, entry in spec["regressions"].items():
        regression = BanditRegression(**entry)
        source, beliefs, reason = regression.beliefs, None, spec["skipped"].get(name)
        if not regression.by_trial:
            table = block_table(trials, spec["blocks"], regression.columns)
        elif not reason:
            beliefs = read_pickle(beliefs_file(layout, source)) if source else None
            table = trial_table(trials, regression, beliefs)
        if reason := reason or reason_to_skip(regression, table):
            rows["skipped"].append({"regression": name, "reason": reason})
            continue
        unsound = beliefs is not None and not beliefs.converged
        fit = fit_regression(
            name,
            regression,
            table,
            settings,
            layout,
            simulated=trials.simulated,
            threads=threads,
            problems=[f"its beliefs come from {source}, which did not converge"] * unsound,
        )
        fits.append(fit)
        if regression.by_trial:
            people = trials.ids["participant"].to_numpy()[trials.responded]
            rows["regression_trials"].append(
                {
                    "regression": name,
                    "trials": fit.attrs["rows"],
                    "missed": len(trials) - len(table),
                    "incomplete": fit.attrs["rows_dropped"],
                    "common_slopes": common_slopes(regression, table, people),
                }
            )
    tables = {
        "regressions": coefficient_table(fits),
        "diagnostics": diagnostics_table(fits),
        "fits": pd.DataFrame(fit.attrs for fit in fits),
    }
    tables |= {name: pd.DataFrame(found) for name, found in rows.items()}
    write_pickle(tables, regressions_file(layout))
