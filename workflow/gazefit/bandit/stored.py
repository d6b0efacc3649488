"""A model on what earlier jobs left in a results folder: the trials, and any beliefs it names."""

import xarray as xr

from gazefit.bandit.fitting import fit_model
from gazefit.bandit.models.beliefs import Beliefs
from gazefit.bandit.models.bound import Bound, bind
from gazefit.bandit.models.catalogue import Model
from gazefit.bandit.models.settings import ModelSettings
from gazefit.bandit.paths import beliefs_file, trials_file
from gazefit.files import kept
from gazefit.layout import Layout


def bind_stored(layout: Layout, model: Model, settings: ModelSettings) -> Bound:
    return bind(model, kept(trials_file(layout)), settings, _beliefs(layout, model))


def fit_stored(layout: Layout, spec: dict, threads: int) -> xr.DataTree:
    """`spec` holds the `model` and its `settings`."""
    model, settings = Model(**spec["model"]), ModelSettings(**spec["settings"])
    return fit_model(model, kept(trials_file(layout)), settings, _beliefs(layout, model), threads)


def _beliefs(layout: Layout, model: Model) -> Beliefs | None:
    return kept(beliefs_file(layout, model.beliefs)) if model.beliefs else None
