"""Trying a bandit study's regressions and `belief_columns` on its data, before any fit."""

from collections.abc import Iterator

import numpy as np

from gazefit.data.blocks import block_table, reason_to_skip
from gazefit.data.carried import carried_columns
from gazefit.data.trials import Trials
from gazefit.errors import GazefitError
from gazefit.model.beliefs import Beliefs, as_beliefs
from gazefit.model.by_trial import hidden_columns, trial_table
from gazefit.model.cells import build_hierarchy
from gazefit.model.choosing import Chooser
from gazefit.regression.config import DATA_PREFIX, BanditRegression
from gazefit.regression.design import build_design
from gazefit.study.modelled import ModelledStudy
from gazefit.wording import counted


def check_regressions(study: ModelledStudy, trials: Trials) -> Iterator[str]:
    carried_columns(trials, study.belief_columns)
    for name, regression in study.formulas.items():
        try:
            yield from (f"- The regression {name} {r}." for r in _tried(regression, study, trials))
        except GazefitError as error:
            raise GazefitError(f"Regression '{name}': {error}") from None


def _tried(regression: BanditRegression, study: ModelledStudy, trials: Trials) -> Iterator[str]:
    if reason := study.reason_without_beliefs(regression):
        yield f"is skipped: {reason}"
        return
    if regression.by_trial:
        beliefs = _any_beliefs(regression.beliefs, study, trials) if regression.beliefs else None
        table = trial_table(trials, regression, beliefs)
    else:
        table = block_table(trials, study.blocks, regression.columns)
    if reason := reason_to_skip(regression, table):
        yield f"is skipped: {reason}"
    elif regression.by_trial:
        design = build_design(regression, table)
        used = left_out(len(trials) - len(table), design.rows_dropped)
        yield f"has {counted(len(design.outcome), 'trial')}{used}"
        for name in hidden_columns(trials, regression):
            yield f"takes {name} to be gazefit's measure; write {DATA_PREFIX}{name} for your column"


def left_out(missed: int, incomplete: int) -> str:
    """A clause to follow a number of trials; empty if none is left out."""
    counts = {"without a choice": missed, "with an empty cell": incomplete}
    parts = [f"{count:,} {why}" for why, count in counts.items() if count]
    return f", leaving out {' and '.join(parts)}" if parts else ""


def _any_beliefs(source: str, study: ModelledStudy, trials: Trials) -> Beliefs:
    """Arbitrary numbers, under the names that the fitted model will give."""
    model, rng = study.fitted[source], np.random.default_rng(0)
    chooser = Chooser(model, trials, *build_hierarchy(model, trials, "participant"))
    system = chooser.system
    reported = [line.name for line in system.outputs if line.name == "uncertainty"]
    names = ["probability", *reported, *system.states, *system.learnt]
    return as_beliefs(chooser, {name: rng.random(trials.available.shape) for name in names})
