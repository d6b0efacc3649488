"""Job: a choice model's beliefs, once for all the fixation regressions that use them."""

from gazefit.bandit.fitting import fitted_beliefs
from gazefit.bandit.paths import beliefs_file, trials_file
from gazefit.files import keep, kept
from gazefit.inference.store import open_tree
from gazefit.layout import Layout


def infer(layout: Layout, spec: dict, threads: int) -> None:
    beliefs = fitted_beliefs(open_tree(layout.fit(spec["model"])), kept(trials_file(layout)))
    keep(beliefs, beliefs_file(layout, spec["model"]))
