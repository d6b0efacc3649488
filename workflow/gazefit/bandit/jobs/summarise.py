"""Job: one model's rows of the tables."""

from gazefit.bandit.paths import summary_file, trials_file
from gazefit.bandit.summarising import summarise_fit
from gazefit.files import keep, kept
from gazefit.inference.store import open_tree
from gazefit.layout import Layout


def summarise(layout: Layout, spec: dict, threads: int) -> None:
    fit = open_tree(layout.fit(spec["model"]))
    keep(summarise_fit(fit, kept(trials_file(layout))), summary_file(layout, spec["model"]))
