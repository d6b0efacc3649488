"""Job: one model's evidence under priors of another width."""

from gazefit.files import write_pickle
from gazefit.jobs.checks.paths import widened_file
from gazefit.jobs.stored import fit_stored
from gazefit.layout import Layout


def widen(layout: Layout, spec: dict, threads: int) -> None:
    fit = fit_stored(layout, spec, threads)
    write_pickle(dict(fit.attrs), widened_file(layout, spec["width"], spec["model"]["name"]))
