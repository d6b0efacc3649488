"""Validating a bandit study's data against its models, before anything is compiled."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

from gazefit.bandit.checks.requests import describe_requests
from gazefit.bandit.data.describe import describe
from gazefit.bandit.models.catalogue import Model
from gazefit.bandit.models.cells import build_hierarchy
from gazefit.bandit.models.fixation_design import feedback_trials, smallest_share
from gazefit.bandit.models.own_program import check_own, dropped_constants
from gazefit.bandit.preparing import prepare_trials
from gazefit.bandit.study import BanditStudy
from gazefit.bandit.trials import Trials
from gazefit.engine.source import program_text
from gazefit.errors import GazefitError


def study_trials(study: BanditStudy) -> Trials:
    with tempfile.TemporaryDirectory() as folder:
        return prepare_trials(study.trial_spec(), Path(folder))


def check(study: BanditStudy) -> str:
    trials = study_trials(study)
    lines = [describe(trials), f"{'Models':<16}{', '.join(study.fitted)}"]
    lines += [f"- {name} is skipped: it needs {need}." for name, need in study.skipped.items()]
    lines += [f"- {warning}" for warning in _check_models(study.fitted.values(), trials, study)]
    return "\n".join(lines + describe_requests(study))


def _check_models(models: Iterable[Model], trials: Trials, study: BanditStudy) -> list[str]:
    warnings = []
    for model in models:
        try:
            if model.stan:
                check_own(model.program, study.engine)
                if refusal := dropped_constants(program_text(model.program), model.program.name):
                    warnings.append(f"{model.name} will get no evidence. {refusal}")
            elif model.controls or model.has_effects:
                build_hierarchy(model, trials, study.unit)
            if model.family == "absolute_fixation":
                feedback_trials(trials, study.feedback_gaze_bound)
            if model.family == "relative_fixation":
                smallest_share(trials, study.smallest_gaze_share)
        except GazefitError as error:
            raise GazefitError(f"Model '{model.name}': {error}") from None
    return warnings
