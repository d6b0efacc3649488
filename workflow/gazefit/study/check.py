"""Validating a study's data against its models, before anything is compiled."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazefit.data.config import BanditData, TrialSettings
from gazefit.data.describe import describe
from gazefit.data.read import read_trials
from gazefit.data.trials import Trials
from gazefit.errors import GazefitError
from gazefit.model.bound import as_scored
from gazefit.model.catalogue import Model
from gazefit.model.cells import build_hierarchy
from gazefit.model.choosing import Chooser
from gazefit.model.fixation_design import feedback_trials, smallest_share
from gazefit.model.own_program import OwnProgram
from gazefit.model.settings import ModelSettings
from gazefit.model.trial_run import try_equations
from gazefit.study.bandit import BanditStudy
from gazefit.study.modelled import ModelledStudy
from gazefit.study.outcomes import outcome_columns
from gazefit.study.regressions import check_regressions
from gazefit.study.requests import describe_requests


def study_trials(study: BanditStudy) -> Trials:
    if isinstance(study.data, BanditData):
        return read_trials(TrialSettings(**study.slice(TrialSettings)))

    from gazefit.study.simulating import simulated_trials  # a slow import

    with tempfile.TemporaryDirectory() as folder:
        return simulated_trials(study.trial_spec(), Path(folder))


def check(study: BanditStudy) -> str:
    return check_on(study_trials(study), study)


def check_on(trials: Trials, study: ModelledStudy) -> str:
    lines = [describe(trials), f"{'Models':<16}{', '.join(study.fitted)}"]
    lines += [f"- {name} is skipped: it needs {need}." for name, need in study.skipped.items()]
    for model in study.fitted.values():
        lines += [f"- {remark}" for remark in check_model(model, trials, study)]
    lines += check_regressions(study, trials)
    if study.checks.later_trials:
        last_share(trials, study.checks.later_trials.share)
    return "\n".join([*dict.fromkeys(lines), *describe_requests(study)])


def check_model(model: Model, trials: Trials, study: ModelledStudy) -> list[str]:
    """Remarks on it, if it is not refused."""
    try:
        return list(_check_model(model, trials, study))
    except GazefitError as error:
        raise GazefitError(f"Model '{model.name}': {error}") from None


def _check_model(model: Model, trials: Trials, study: ModelledStudy) -> Iterator[str]:
    settings = ModelSettings(**study.settings_for(model))
    gazeless = trials.scored & ~trials.gaze.any(1) if trials.gaze is not None else False
    trials = as_scored(trials, settings, model)
    if settings.needs_gaze_to_score and (unscored := np.count_nonzero(gazeless)):
        yield f"Choices without gaze ({unscored:,}) teach, but are not scored if gaze is used."
    if model.stan:
        yield from OwnProgram(Path(model.stan), trials, settings).check(model.name)
        return
    hierarchy, cell = build_hierarchy(model, trials, settings.unit)
    if settings.unit != study.unit:
        yield "Models that compare people or conditions take participants as their units."
    if model.equations:
        chooser = Chooser(model, trials, hierarchy, cell)
        yield from try_equations(chooser, outcome_columns(study, trials))
    if model.family == "absolute_fixation":
        feedback_trials(trials, study.feedback_gaze_bound)
    if model.family == "relative_fixation":
        smallest_share(trials, study.smallest_gaze_share)


def last_share(trials: Trials, share: float) -> NDArray[np.bool_]:
    """Which trials are the last of their participant's scored ones. The count is rounded down."""
    by_person = pd.Series(trials.scored).groupby(trials.ids["participant"].to_numpy())
    total = by_person.transform("sum")
    later = trials.scored & (total - by_person.cumsum() + 1 <= share * total + 1e-9).to_numpy()
    if not later.any():
        raise GazefitError(f"`checks.later_trials`: a `share` of {share:g} holds out no trial.")
    return later
