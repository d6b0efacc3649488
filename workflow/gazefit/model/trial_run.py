"""The mistakes in a model of choices that show only with the data."""

import ast
import re
from collections.abc import Collection, Iterator

import numpy as np

from gazefit.engine.program import Array
from gazefit.errors import GazefitError
from gazefit.inference.priors import quantile
from gazefit.model.choosing import Chooser
from gazefit.model.equations.algebra import children, names_in
from gazefit.model.equations.learner import moments
from gazefit.model.equations.stan_program import ON_LINK
from gazefit.model.equations.system import LAPSE, Line
from gazefit.model.inputs import columns_behind, is_built_in, named_data, standard_rewards
from gazefit.model.responses.timed import Timed
from gazefit.reading.labels import column_key

# Quantiles of each prior: two unremarkable ones, and from each a step that is large enough to
# cross most thresholds.
TRIED = ((0.7, 0.05), (0.3, 0.95))
NEGLIGIBLE = 1e-9
_OUTCOME = (
    "the column '{}' holds a trial's choice or outcome, or is part of one. Use `chosen` and "
    "`reward` in equations, which also follow the model's own choices in simulations. If people "
    "knew it before they chose, copy it to another name under `data.compute`."
)


def try_equations(chooser: Chooser, outcomes: Collection[str]) -> Iterator[str]:
    """Refuses what cannot be meant, and yields remarks on what may not be. `outcomes` are the
    columns that are known only after the choice."""
    hierarchy, trials = chooser.hierarchy, chooser.trials
    by = [part for _, effect in hierarchy.effects for part in effect.column.split(":")]
    for column in outcomes:
        if column_key(column) in map(column_key, by):
            raise GazefitError(f"In `by`, {_OUTCOME.format(column)}")
    chooser.check_offers()
    _check_names(chooser, outcomes)
    if chooser.model.written:
        for name in (p.name for p in hierarchy.parameters if p.name in trials.covariates):
            yield f"In {chooser.model.name}, '{name}' is a parameter, not your column of that name."
        yield from _check_rewards(chooser)
        _check_numbers(chooser)


def _check_names(chooser: Chooser, outcomes: Collection[str]) -> None:
    system, trials = chooser.system, chooser.trials
    parameters = [p.name for p in chooser.hierarchy.parameters]
    others = [*system.states, *system.learnt, *parameters]
    for name in system.inputs:
        if name.removesuffix(ON_LINK) in parameters:
            continue
        try:
            for column in [] if is_built_in(trials, name) else columns_behind(trials, name, others):
                if column in outcomes:
                    raise GazefitError(_OUTCOME.format(column))
            named_data(trials, chooser.hierarchy.cell_unit[chooser.cell], name)
        except GazefitError as error:
            line = next(line for line in system.lines if name in names_in(line.value))
            raise GazefitError(line.fault(str(error))) from None


def _check_rewards(chooser: Chooser) -> Iterator[str]:
    """Equations see standardised rewards, which is easily forgotten."""
    if "reward" not in chooser.system.inputs or not chooser.trials.observed.any():
        return
    seen = np.unique(standard_rewards(chooser.trials)[chooser.trials.observed])
    scale = f"standardised, and runs from {seen[0]:.3g} to {seen[-1]:.3g}"
    for line in chooser.system.lines:
        for node in ast.walk(line.value):
            if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq | ast.NotEq):
                sides = sorted(map(ast.unparse, children(node)), key=lambda text: text != "reward")
                if (
                    sides[0] == "reward"
                    and re.fullmatch(r"-?[\d.]+", sides[1])
                    and float(sides[1]) not in seen
                ):
                    raise GazefitError(
                        line.fault(
                            f"`reward` is never {sides[1]}: it is {scale}. For a win, "
                            "test `reward > zero_reward`."
                        )
                    )
    yield f"In equations, `reward` is {scale}."


def _check_numbers(chooser: Chooser) -> None:
    """Runs the equations at each of TRIED, and with one parameter after another moved."""
    system, trials, hierarchy = chooser.system, chooser.trials, chooser.hierarchy
    free, cells = hierarchy.free, np.ones(len(hierarchy.cells))
    is_moved = np.eye(len(free) + 1, len(free), -1, bool)
    levels = np.vstack([np.where(is_moved, moved, usual) for usual, moved in TRIED])
    on_link = {
        p.name: np.outer(quantile(hierarchy.priors[i], levels[:, i]), cells)
        for i, p in enumerate(free)
    }
    outputs = [line for line in system.outputs if line.name != "uncertainty"]
    positive = chooser.response.positive
    absolute = isinstance(chooser.response, Timed) and not chooser.response.relative
    matters = np.array([p.name == LAPSE for p in free])
    for now, learn in moments(system, chooser.games, chooser.from_link(on_link), len(levels)):
        found = [(line, now[line.name]) for line in system.state]
        chosen_by = [(line, now.of(line.value)) for line in outputs]
        learn()
        learnt = [(line, now[line.name]) for line in [*system.learn, *system.every_trial]]
        for line, values in [*found, *chosen_by, *learnt]:
            wrong = ~np.isfinite(values) | ((values <= 0) & (line.name in positive))
            if len(rows := now.rows[wrong.any((0, 1))]):
                raise GazefitError(_undefined(line, trials.place(rows[0]), positive))
        offered = (trials.available & trials.scored[:, None])[now.rows].T[:, None]
        for line, values in chosen_by:
            matters |= _moves(values, offered, is_relative=line.name == "utility" and not absolute)
    for parameter in (p for p, used in zip(free, matters, strict=True) if not used):
        raise GazefitError(
            f"no choice in these data depends on '{parameter.name}', so its estimate would be its "
            "prior. A term that is the same for all options cancels, and `reward` is standardised: "
            "test `reward > zero_reward`, not `reward == 1`. Mend the equations, or fix it."
        )


def _moves(values: Array, offered: np.ndarray, is_relative: bool) -> np.ndarray:
    """By parameter, whether moving it changes these option × draw × game values."""
    values = values * offered
    if is_relative:
        values = offered * (values - values.sum(0) / np.maximum(offered.sum(0), 1))
    tried = values.reshape(len(values), len(TRIED), -1, values.shape[-1])
    return (np.abs(tried[:, :, 1:] - tried[:, :, :1]) > NEGLIGIBLE).any((0, 1, 3))


def _undefined(line: Line, place: str, positive: Collection[str]) -> str:
    fault = "a number above 0" if line.name in positive else "a finite number"
    return line.fault(
        f"at plausible values of the parameters, this is not {fault} in {place}. Rewards are "
        "centred, so they may be negative; guard the equation with if_else or max."
    )
