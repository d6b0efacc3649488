"""A user's own Stan program of the choices: checking it, and fitting it."""

import logging
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import xarray as xr

from gazefit.data.trials import Trials
from gazefit.engine.declarations import declarations, without_comments
from gazefit.engine.program import Array, Density, Program, StanData
from gazefit.engine.syntax import check_syntax
from gazefit.errors import GazefitError
from gazefit.inference.diagnostics import convergence
from gazefit.inference.fit import Fit, fit_program
from gazefit.model.own_axes import RESERVED, Axes, axis_ids, refuse_axes
from gazefit.model.own_data import own_data, owners
from gazefit.model.own_quantities import quantities, variable_names
from gazefit.model.settings import ModelSettings
from gazefit.wording import listing

log = logging.getLogger(__name__)

WITH_CONSTANTS = ("corr_matrix", "cholesky_factor_corr", "cholesky_factor_cov")
MOST_LABELS = 20  # that `check` lists for a column


class _ParametersOnly(Density):
    def evaluate(
        self, points: Array, names: list[str] | None = None, threads: int = 1
    ) -> dict[str, Array]:
        return super().evaluate(points, names or list(variable_names(self)), threads)


class _Sampled(Program):
    """While it is being sampled, nothing but its parameters is kept at each draw."""

    def bind(self, data: StanData) -> Density:
        return _ParametersOnly(super().bind(data).model)


class OwnProgram:
    """With its data. `trials` say which choices are scored."""

    def __init__(self, path: Path, trials: Trials, settings: ModelSettings) -> None:
        self.program, self.trials, self.settings = _Sampled(path, settings.engine), trials, settings
        check_syntax(path, settings.engine)
        self.declared = declarations(self.program.code)
        parameters = [name for name, found in self.declared.items() if found.block == "parameters"]
        if not parameters:
            raise GazefitError("The Stan program has no parameters.")
        refuse_axes(parameters, RESERVED)
        self.data, self.labels = own_data(self.declared, trials, settings.unit)

    @cached_property
    def density(self) -> Density:
        return self.program.bind(self.data)

    def check(self, name: str) -> Iterator[str]:
        """What `check` says of the model called `name`. Nothing is compiled."""
        if self.program.engine == "stanli":
            _ = self.density
        for column, labels in self.labels.items():
            codes = [f"{code} = {label}" for code, label in enumerate(labels, 1)]
            yield f"In {name}, `{column}` is {listing(codes, MOST_LABELS)}."
        if refusal := self.without_evidence():
            yield f"{name} will get no evidence. {refusal}"
        if "log_lik" in self.declared and (refusal := self._without_cross_validation()):
            yield f"{name} will get no cross-validation. {refusal}"

    def fit(self, name: str, threads: int) -> tuple[Fit, dict[str, xr.Dataset]]:
        """The fit, and further groups to store. Only the parameters have to converge."""
        fit = fit_program(self.program, self.data, self.settings, name, self._gated, threads)
        axes = Axes(self.declared, axis_ids(self.trials, self.settings.unit))
        groups = quantities(self.density, fit.draws.points, axes)
        posterior = groups.pop("posterior")
        if "log_likelihood" in groups:
            groups |= self._observations(groups.pop("log_likelihood"))
        figures = convergence(posterior.where(np.isfinite(posterior)))
        return replace(fit, posterior=posterior, convergence=figures), groups

    def _gated(self, parameters: dict[str, Array]) -> xr.Dataset:
        """Without the zeros and ones that a matrix's type fixes, which have no R-hat."""
        columns = []
        for name, draws in parameters.items():
            flat = draws.reshape(*draws.shape[:2], -1)
            fixed = (np.ptp(flat, axis=(0, 1)) < 1e-12) & np.isin(flat[0, 0].round(9), (0, 1))
            columns.append(flat[..., ~(fixed & (self.declared[name].type in WITH_CONSTANTS))])
        return xr.Dataset({"all": (("chain", "draw", "element"), np.concatenate(columns, -1))})

    def _observations(self, stored: xr.Dataset) -> dict[str, xr.Dataset]:
        """The elements of `log_lik` that hold a scored choice, if they can be cross-validated."""
        trials, refusal = self.trials, self._without_cross_validation()
        if not refusal:
            what, owner = owners(trials, self.settings.unit)[self.declared["log_lik"].sizes[0]]
            dim, values = stored["log_lik"].dims[-1], stored["log_lik"].to_numpy()
            scored = np.unique(owner[trials.scored])
            uncertain = np.unique(owner[trials.scored & (trials.available.sum(1) > 1)])
            highest = values.max((0, 1))
            if (highest[scored] <= 1e-6).all() and values.any((0, 1))[uncertain].all():
                return {"log_likelihood": stored.isel({dim: scored})}
            refusal = f"`log_lik` is unset, positive or always 0 for a {what} with a scored choice."
        log.warning("No cross-validation. %s", refusal)
        return {}

    def _without_cross_validation(self) -> str | None:
        sizes = self.declared["log_lik"].sizes
        if sizes not in [("n_trials",), ("n_games",), ("n_units",)]:
            return "Declare `log_lik` with the size n_trials, n_games or n_units."
        return None if sizes == ("n_trials",) else self._scores_too_much()

    def _scores_too_much(self) -> str | None:
        if "scored" in self.data or (self.trials.scored == self.trials.responded).all():
            return None
        return (
            f"The other models leave choices without gaze unscored, and {self.program.path.name} "
            "does not. Declare `array[n_trials] int scored;`, and score choices only where it is 1."
        )

    def without_evidence(self) -> str | None:
        """Why the program's density cannot give an evidence, and the remedy; None if it can."""
        bare = without_comments(self.program.code)
        if not (found := re.search(r"~|_lup[dm]f\b", bare)):
            return self._scores_too_much()
        line = bare.count("\n", 0, found.start()) + 1
        return (
            f"{self.program.path.name} uses `{found[0]}` on line {line}, which drops constants "
            "that the evidence needs. Write `y ~ normal(a, b);` as "
            "`target += normal_lpdf(y | a, b);`, and use only `_lpdf` and `_lpmf` functions."
        )
