"""A catalogue model on a study's trials: ready to fit, to score and to simulate from."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import xarray as xr

from gazefit.data.looks import Index
from gazefit.data.trials import Trials
from gazefit.engine.program import Program
from gazefit.inference.hierarchical_fit import HierarchicalModel
from gazefit.inference.posterior import stored_draws
from gazefit.model.beliefs import Beliefs, mean_beliefs
from gazefit.model.catalogue import Model
from gazefit.model.cells import build_hierarchy
from gazefit.model.choosing import Chooser
from gazefit.model.fixation_design import absolute_design, relative_design, smallest_share
from gazefit.model.settings import ModelSettings

BELIEF_DRAWS = 400
NARROWEST_GUESSES = 0.5  # seconds


@dataclass(frozen=True)
class Bound:
    model: Model
    trials: Trials
    settings: ModelSettings
    """With `smallest_gaze_share` filled in, if the model needs it."""
    beliefs: Beliefs | None
    """What a fixation regression takes its predictors from."""
    stan: HierarchicalModel
    cell: Index
    """Each trial's cell."""
    scored: Index
    """The trial behind each element of Stan's `log_lik`."""

    @property
    def chooser(self) -> Chooser:
        return Chooser(self.model, self.trials, self.stan.hierarchy, self.cell)


def as_scored(trials: Trials, settings: ModelSettings, model: Model) -> Trials:
    """Where gaze predicts choices, those without gaze still teach but are not scored. So do those
    without a usable time, if the model predicts it; `response_time` is then the time predicted."""
    if settings.needs_gaze_to_score and trials.gaze is not None:
        trials = replace(trials, unscored=~trials.scored | ~trials.gaze.any(1))
    if not model.is_timed:
        return trials
    assert trials.response_time is not None
    seconds = trials.response_time
    if model.family == "choice_and_viewing" and trials.looks:
        seconds = trials.looks.total
    scored, span = trials.scored & (trials.response_time > 0), trials.guess_range
    if span is None:  # simulated trials keep that of the trials which they stand for
        own = pd.Series(seconds).where(scored).groupby(trials.person)
        low, high = (own.transform(end).fillna(1).to_numpy() for end in ("min", "max"))
        span = np.column_stack([low, np.maximum(high, low + NARROWEST_GUESSES)])
    return replace(trials, response_time=seconds, unscored=~scored, guess_range=span)


def bind(
    model: Model, trials: Trials, settings: ModelSettings, beliefs: Beliefs | None = None
) -> Bound:
    hierarchy, cell = build_hierarchy(model, trials, settings.unit)
    if model.program is None:
        trials = as_scored(trials, settings, model)
        stan = Chooser(model, trials, hierarchy, cell).stan(settings.engine, settings.finer)
        return Bound(model, trials, settings, None, stan, cell, np.flatnonzero(trials.scored))
    assert beliefs is not None
    if model.family == "relative_fixation":
        smallest = smallest_share(trials, settings.smallest_gaze_share)
        settings = settings.model_copy(update={"smallest_gaze_share": smallest})
        data, scored = relative_design(model, trials, hierarchy, cell, beliefs, smallest)
    else:
        bound = settings.feedback_gaze_bound
        data, scored = absolute_design(model, trials, hierarchy, cell, beliefs, bound)
    stan = HierarchicalModel(Program(model.program, settings.engine), hierarchy, data)
    return Bound(model, trials, settings, beliefs, stan, cell, scored)


def posterior_beliefs(
    model: Model, trials: Trials, settings: ModelSettings, posterior: xr.Dataset
) -> Beliefs:
    hierarchy, cell = build_hierarchy(model, trials, settings.unit)
    group, z = stored_draws(hierarchy, posterior, BELIEF_DRAWS)
    return mean_beliefs(Chooser(model, trials, hierarchy, cell), group, z)
