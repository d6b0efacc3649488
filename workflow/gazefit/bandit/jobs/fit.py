"""Job: fit one model and estimate its evidence."""

from gazefit.bandit.fitting import fit_model
from gazefit.bandit.models.catalogue import Model
from gazefit.bandit.models.settings import ModelSettings
from gazefit.bandit.paths import trials_file
from gazefit.files import kept
from gazefit.inference.store import open_tree, save_tree
from gazefit.layout import Layout


def fit(layout: Layout, spec: dict, threads: int) -> None:
    model, settings = Model(**spec["model"]), ModelSettings(**spec["settings"])
    source = open_tree(layout.fit(model.beliefs)) if model.beliefs else None
    tree = fit_model(model, kept(trials_file(layout)), settings, source, threads)
    save_tree(tree, layout.fit(model.name))
