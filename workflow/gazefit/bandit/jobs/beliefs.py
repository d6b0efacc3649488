"""Job: a choice model's beliefs, once for all the fixation regressions that use them."""

from gazefit.bandit.fitting import fitted_beliefs
from gazefit.bandit.paths import beliefs_file, trials_file
from gazefit.files import read_pickle, write_pickle
from gazefit.inference.store import open_tree
from gazefit.layout import Layout


def infer(layout: Layout, spec: dict, threads: int) -> None:
    beliefs = fitted_beliefs(open_tree(layout.fit(spec["model"])), read_pickle(trials_file(layout)))
    write_pickle(beliefs, beliefs_file(layout, spec["model"]))
