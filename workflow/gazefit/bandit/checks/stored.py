"""A model on the trials of a results folder, with beliefs from the stored fit that it names."""

from gazefit.bandit.fitting import bind_to_source
from gazefit.bandit.models.bound import Bound
from gazefit.bandit.models.catalogue import Model
from gazefit.bandit.models.settings import ModelSettings
from gazefit.bandit.paths import trials_file
from gazefit.files import kept
from gazefit.inference.store import open_tree
from gazefit.layout import Layout


def bind_stored(layout: Layout, model: Model, settings: ModelSettings) -> Bound:
    source = open_tree(layout.fit(model.beliefs)) if model.beliefs else None
    return bind_to_source(model, kept(trials_file(layout)), settings, source)
