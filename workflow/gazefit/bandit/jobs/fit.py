"""Job: fit one model and estimate its evidence."""

from gazefit.bandit.stored import fit_stored
from gazefit.inference.store import save_tree
from gazefit.layout import Layout


def fit(layout: Layout, spec: dict, threads: int) -> None:
    save_tree(fit_stored(layout, spec, threads), layout.fit(spec["model"]["name"]))
