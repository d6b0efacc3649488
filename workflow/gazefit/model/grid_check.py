"""Fitting, with a check that a diffusion which follows the looks was worked out finely enough."""

import logging
from dataclasses import dataclass, replace

import numpy as np

from gazefit.data.trials import Trials
from gazefit.inference.fit import Fit
from gazefit.inference.hierarchical_fit import BY_UNIT
from gazefit.inference.posterior import stored_draws
from gazefit.model.beliefs import Beliefs
from gazefit.model.bound import Bound, bind
from gazefit.model.catalogue import Model
from gazefit.model.settings import ModelSettings

log = logging.getLogger(__name__)

DRAWS = 12
FINER, FINEST = 2, 4
MOST_ERROR = 0.5  # in any unit's log likelihood


@dataclass(frozen=True)
class Resolved:
    bound: Bound
    """With the grid that was used in the end."""
    fit: Fit
    problems: list[str]
    """The sampler's and the grid's."""


def fit_resolved(
    model: Model,
    trials: Trials,
    settings: ModelSettings,
    beliefs: Beliefs | None = None,
    threads: int = 1,
) -> Resolved:
    bound = bind(model, trials, settings, beliefs)
    fit = bound.stan.fit(settings, model.name, threads)
    problems = fit.diagnostics.problems
    if (error := grid_error(bound, fit)) > MOST_ERROR and settings.finer < FINEST:
        log.info("Too few points put a log likelihood off by %.2g. Fitting with more.", error)
        finer = settings.model_copy(update={"finer": FINER * settings.finer})
        return fit_resolved(model, trials, finer, beliefs, threads)
    if not error <= MOST_ERROR:
        problems.append("its drifts are too strong against its noise for an accurate likelihood")
    return Resolved(bound, fit, problems)


def grid_error(bound: Bound, fit: Fit) -> float:
    """The most by which further points, and any stages that the fit left out, change a unit's
    log likelihood in a typical draw."""
    if "looks" not in bound.model.needs:
        return 0.0
    fitted = replace(bound.stan, likelihood_data=fit.data)
    finer = bound.chooser.stan(bound.stan.program.engine, FINER * bound.settings.finer)
    draws = stored_draws(bound.stan.hierarchy, fit.posterior, DRAWS)
    used, better = (
        np.vstack([*stan.generate("unit_log_lik", BY_UNIT, *draws)]) for stan in (fitted, finer)
    )
    return float(np.abs(used - better).mean(0).max())
