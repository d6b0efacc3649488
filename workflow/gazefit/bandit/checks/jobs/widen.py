"""Job: one model's evidence under priors of another width."""

from gazefit.bandit.checks.paths import widened_file
from gazefit.bandit.fitting import fit_model
from gazefit.bandit.models.catalogue import Model
from gazefit.bandit.models.settings import ModelSettings
from gazefit.bandit.paths import trials_file
from gazefit.files import keep, kept
from gazefit.inference.store import open_tree
from gazefit.layout import Layout


def widen(layout: Layout, spec: dict, threads: int) -> None:
    model = Model(**spec["model"])
    source = open_tree(layout.fit(model.beliefs)) if model.beliefs else None
    fit = fit_model(model, kept(trials_file(layout)), ModelSettings(**spec["settings"]), source)
    keep(dict(fit.attrs), widened_file(layout, spec["width"], model.name))
