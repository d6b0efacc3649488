"""The mistakes in equations that show only with the data."""

from collections.abc import Collection

import numpy as np

from gazefit.errors import GazefitError
from gazefit.model.choosing import Chooser
from gazefit.model.equations.algebra import names_in
from gazefit.model.equations.learner import moments
from gazefit.model.equations.stan_program import ON_LINK
from gazefit.model.inputs import DATA, columns_behind, named_data
from gazefit.reading.labels import column_key

TRIED = {"identity": 0.3, "log": 0.0, "probit": -0.3, "logit": -0.5, "tanh": 0.3}
"""By link, an unremarkable value on its scale."""


def try_equations(chooser: Chooser, outcome_columns: Collection[str]) -> None:
    """Refuses unknown names, and utilities that are not numbers on the recorded trials."""
    system, trials, hierarchy = chooser.system, chooser.trials, chooser.hierarchy
    parameters = [p.name for p in hierarchy.parameters]
    outcomes = set(map(column_key, outcome_columns))
    for name in system.inputs:
        if name.removesuffix(ON_LINK) in parameters or (name in DATA and name != "reward_variance"):
            continue
        try:
            behind = (
                []
                if name in DATA
                else columns_behind(trials, name, [*system.states, *system.learnt, *parameters])
            )
            if not outcomes.isdisjoint(map(column_key, behind)):
                raise GazefitError(
                    f"the column '{name}' holds a trial's choice or outcome. Write `chosen` or "
                    "`reward`, which also follow the model's own choices in simulations."
                )
            named_data(trials, chooser.cell, name)
        except GazefitError as error:
            line = next(line for line in system.lines if name in names_in(line.value))
            raise GazefitError(line.fault(str(error))) from None
    if not chooser.model.written:
        return

    shape = (1, len(hierarchy.cells))
    values = chooser.from_link({p.name: np.full(shape, TRIED[p.link]) for p in hierarchy.free})
    outputs = [line for line in system.outputs if line.name != "uncertainty"]
    for now, learn in moments(system, chooser.games, values):
        found = [(line, now[line.name]) for line in system.state]
        found += [(line, now.of(line.value)) for line in outputs]
        learn()
        found += [(line, now[line.name]) for line in [*system.learn, *system.every_trial]]
        for line, numbers in found:
            wrong = ~np.isfinite(numbers) | ((numbers <= 0) & (line.name == "spread"))
            if len(rows := now.rows[wrong.any((0, 1))]):
                fault = "a number above 0" if line.name == "spread" else "a finite number"
                raise GazefitError(
                    line.fault(f"this is not {fault} in {trials.place(rows[0])}. Rewards are ")
                    + "centred, so they may be negative; guard the equation with if_else or max."
                )
