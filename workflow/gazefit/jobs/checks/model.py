"""Job: one model's part of the checks of every run. A fit that has not converged has none."""

from gazefit.checks.every_run import check_fit, check_own_fit
from gazefit.files import write_pickle
from gazefit.inference.comparison import evidence_table
from gazefit.inference.store import open_tree
from gazefit.jobs.checks.paths import model_file
from gazefit.jobs.stored import bind_stored
from gazefit.layout import Layout
from gazefit.model.fitting import stored_model


def check(layout: Layout, spec: dict, threads: int) -> None:
    fit, tables = open_tree(layout.fit(spec["model"])), {}
    if fit.attrs["converged"]:
        model, settings = stored_model(fit)
        if model.stan:
            tables = check_own_fit(fit)
        else:
            tables = check_fit(bind_stored(layout, model, settings), fit)
        tables["evidence"] = evidence_table(model.family, [fit.attrs])
    write_pickle(tables, model_file(layout, spec["model"]))
