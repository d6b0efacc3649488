"""Simulate a data set, fit a model to it, and record how that went: the loop behind recovery,
calibration and design analysis."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import xarray as xr

from gazefit.data.trials import Trials
from gazefit.engine.program import Array
from gazefit.errors import GazefitError
from gazefit.inference.posterior import group_draws
from gazefit.inference.priors import draw_prior, draw_units
from gazefit.inference.recovery import estimates, ranks
from gazefit.model.beliefs import Beliefs
from gazefit.model.bound import Bound
from gazefit.model.catalogue import Model
from gazefit.model.grid_check import fit_resolved
from gazefit.model.settings import ModelSettings
from gazefit.model.simulation import simulate
from gazefit.seeds import derive_seed

log = logging.getLogger(__name__)

Tables = dict[str, pd.DataFrame]


@dataclass(frozen=True)
class Simulated:
    trials: Trials
    truth: tuple[Array, Array] | None = None
    """The group parameters and z, if they are those of the model to be fitted."""
    beliefs: Beliefs | None = None
    """What a fixation regression is to take its predictors from."""


Experiment = Callable[[int], Simulated]
"""Makes a data set from a seed. Raises GazefitError if it cannot, which counts as a failed fit."""


def own_design(generating: Bound, fitted: Bound, fit: xr.DataTree | None = None) -> Experiment:
    """New units on the study's design, from groups drawn from `fit`, or else from the prior."""
    groups = None if fit is None else np.vstack([*group_draws(fit["posterior"].to_dataset())])

    def experiment(seed: int) -> Simulated:
        if fit is not None and not fit.attrs["converged"]:
            raise GazefitError(f"The fit of {generating.model.name} gives no truth: not converged.")
        rng = np.random.default_rng(seed)
        group, z = draw_prior(hierarchy := generating.stan.hierarchy, 1, rng)
        if groups is not None:
            z = draw_units(hierarchy, group := rng.choice(groups, 1), rng)
        truth = (group, z) if generating.model.name == fitted.model.name else None
        return Simulated(next(simulate(generating, group, z, rng)), truth, fitted.beliefs)

    return experiment


def refit(
    experiment: Experiment,
    name: str,
    simulations: Iterable[int],
    model: Model,
    settings: ModelSettings,
    evidence: bool,
) -> Tables:
    """`fits` has a row for every simulation, however it ended; `estimates` and `ranks` have rows
    for those that gave draws. Models that are given one `name` see the same data sets."""
    found = defaultdict(list)
    for simulation in simulations:
        seed = derive_seed(settings.seed, "refit", name, simulation)
        row = {"converged": False, "log_evidence": np.nan, "mcse": np.nan, "reliable": False}
        try:
            outcome, tables = _fit(experiment(seed), model, settings, seed, evidence)
        except GazefitError as error:
            log.warning("Simulation %d failed. %s", simulation + 1, error)
            outcome, tables = {"note": str(error)}, {}
        tables["fits"] = pd.DataFrame([row | outcome])
        converged = tables["fits"]["converged"].item()
        for key, table in tables.items():
            found[key].append(table.assign(simulation=simulation + 1, converged=converged))
    return {key: pd.concat(parts, ignore_index=True) for key, parts in found.items()}


def _fit(
    data: Simulated, model: Model, settings: ModelSettings, seed: int, evidence: bool
) -> tuple[dict, Tables]:
    settings = settings.model_copy(update={"seed": seed})
    resolved = fit_resolved(model, data.trials, settings, data.beliefs)
    stan, fit, problems = resolved.bound.stan, resolved.fit, resolved.problems
    outcome = {"converged": not problems, "note": "; ".join(problems)}
    if evidence and not problems:
        found = stan.evidence(fit, derive_seed(seed, model.name, "evidence"))
        outcome |= {key: getattr(found, key) for key in ("log_evidence", "mcse", "reliable")}
    tables = {"estimates": estimates(stan.hierarchy, fit, data.truth)}
    if data.truth is not None:
        rng = np.random.default_rng(derive_seed(seed, "ranks"))
        tables["ranks"] = ranks(stan, fit, data.truth, rng)
    return outcome, tables
