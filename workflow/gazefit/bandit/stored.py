"""A model on what earlier jobs left in a results folder: the trials, and any beliefs it names."""

import xarray as xr

from gazefit.bandit.fitting import fit_model
from gazefit.bandit.models.beliefs import Beliefs
from gazefit.bandit.models.bound import Bound, bind
from gazefit.bandit.models.catalogue import Model
from gazefit.bandit.models.settings import ModelSettings
from gazefit.bandit.paths import beliefs_file, trials_file
from gazefit.files import read_pickle
from gazefit.layout import Layout


def bind_stored(layout: Layout, model: Model, settings: ModelSettings) -> Bound:
    return bind(model, read_pickle(trials_file(layout)), settings, _beliefs(layout, model))


def fit_stored(layout: Layout, spec: dict, threads: int) -> xr.DataTree:
    """`spec` holds the `model` and its `settings`."""
    model, settings = Model(**spec["model"]), ModelSettings(**spec["settings"])
    trials = read_pickle(trials_file(layout))
    return fit_model(model, trials, settings, _beliefs(layout, model), threads)


def _beliefs(layout: Layout, model: Model) -> Beliefs | None:
    return read_pickle(beliefs_file(layout, model.beliefs)) if model.beliefs else None
