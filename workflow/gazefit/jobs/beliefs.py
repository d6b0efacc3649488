"""Job: a choice model's beliefs, once for all the fixation regressions that use them."""

from gazefit.files import read_pickle, write_pickle
from gazefit.inference.store import open_tree
from gazefit.jobs.paths import beliefs_file, trials_file
from gazefit.layout import Layout
from gazefit.model.fitting import fitted_beliefs


def infer(layout: Layout, spec: dict, threads: int) -> None:
    beliefs = fitted_beliefs(open_tree(layout.fit(spec["model"])), read_pickle(trials_file(layout)))
    write_pickle(beliefs, beliefs_file(layout, spec["model"]))
