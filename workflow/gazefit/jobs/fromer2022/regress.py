"""Job: fit one hierarchical regression to people's trials."""

from gazefit.config.base import Inference
from gazefit.files import read_pickle
from gazefit.jobs.paths import trials_file
from gazefit.layout import Layout
from gazefit.papers.fromer2022.predictors import regression_frame
from gazefit.regression.config import Regression
from gazefit.regression.fit import fit_regression


def regress(layout: Layout, spec: dict, threads: int) -> None:
    """Job: `spec` holds `name`, `regression`, `drop_unseen` and `inference`."""
    trials = read_pickle(trials_file(layout))
    fit_regression(
        spec["name"],
        Regression(**spec["regression"]),
        regression_frame(trials, drop_unseen=spec["drop_unseen"]),
        Inference(**spec["inference"]),
        layout,
        simulated=trials.simulated,
        threads=threads,
    )
