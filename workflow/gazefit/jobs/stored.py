"""A model on what earlier jobs left in a results folder: the trials, and any beliefs it names."""

import xarray as xr

from gazefit.files import read_pickle
from gazefit.jobs.paths import beliefs_file, trials_file
from gazefit.layout import Layout
from gazefit.model.beliefs import Beliefs
from gazefit.model.bound import Bound, bind
from gazefit.model.catalogue import Model
from gazefit.model.fitting import fit_model
from gazefit.model.settings import ModelSettings


def bind_stored(layout: Layout, model: Model, settings: ModelSettings) -> Bound:
    return bind(model, read_pickle(trials_file(layout)), settings, _beliefs(layout, model))


def fit_stored(layout: Layout, spec: dict, threads: int) -> xr.DataTree:
    """`spec` holds the `model` and its `settings`."""
    model, settings = Model(**spec["model"]), ModelSettings(**spec["settings"])
    trials = read_pickle(trials_file(layout))
    return fit_model(model, trials, settings, _beliefs(layout, model), threads)


def _beliefs(layout: Layout, model: Model) -> Beliefs | None:
    return read_pickle(beliefs_file(layout, model.beliefs)) if model.beliefs else None
