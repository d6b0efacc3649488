"""From a model and trials to a stored fit. The workflow and the Python API both come here."""

import hashlib
import logging
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import xarray as xr

from gazefit.data.trials import MISSED, Trials
from gazefit.engine.program import Program
from gazefit.inference.bridge import ESTIMATES, FIGURES
from gazefit.inference.evidence import flat_evidence
from gazefit.inference.store import fit_tree, stored_config
from gazefit.model.beliefs import Beliefs
from gazefit.model.bound import Bound, as_scored, posterior_beliefs
from gazefit.model.catalogue import Model, from_storage
from gazefit.model.grid_check import fit_resolved
from gazefit.model.own_program import OwnProgram
from gazefit.model.remedy import remedy
from gazefit.model.replicates import predictive_groups
from gazefit.model.settings import ModelSettings
from gazefit.seeds import derive_seed

log = logging.getLogger(__name__)


def fit_model(
    model: Model,
    trials: Trials,
    settings: ModelSettings,
    beliefs: Beliefs | None = None,
    threads: int = 1,
) -> xr.DataTree:
    """Fit, check, and estimate the evidence. `beliefs` are those of `model.beliefs`."""
    seed = derive_seed(settings.seed, model.name, "evidence")
    refusal, bound = None, None
    groups: dict[str, xr.Dataset] = {}
    if model.stan:
        own = OwnProgram(Path(model.stan), as_scored(trials, settings, model), settings)
        program: Program = own.program
        fit, groups = own.fit(model.name, threads)
        estimate = partial(flat_evidence, own.density, fit.draws.points, seed)
        refusal, problems = own.without_evidence(), fit.diagnostics.problems
    else:
        found = fit_resolved(model, trials, settings, beliefs, threads)
        bound, fit, problems = found.bound, found.fit, found.problems
        settings = settings.model_copy(update={"finer": bound.settings.finer})
        program, estimate = bound.stan.program, partial(bound.stan.evidence, fit, seed)

    if beliefs is not None and not beliefs.converged:
        problems.append(f"its beliefs come from {model.beliefs}, which did not converge")
    config = {"model": model.essence(), **settings.model_dump(mode="json")}
    tree = fit_tree(fit, model.name, config, trials.checksum, trials.simulated)
    tree.attrs |= {"converged": int(not problems), "problems": "; ".join(problems)}
    tree.attrs["observations"] = observations(model, trials, settings)
    tree.attrs |= {"assumptions": assumptions(trials), "program": program.code}
    if problems or refusal:
        tree.attrs["no_evidence"] = refusal or f"Not converged: {'; '.join(problems)}."
        stuck = fit.diagnostics.problems and not model.stan
        tree.attrs["remedy"] = remedy(fit, model) if stuck else ""
        log.warning("No evidence. %s %s", tree.attrs["no_evidence"], tree.attrs["remedy"])
    else:
        evidence = estimate()
        tree.attrs |= {name: getattr(evidence, name) for name in FIGURES}
        if bound and evidence.by_unit is not None and evidence.by_unit.size:
            tree["unit_likelihood"] = _unit_likelihood(bound, evidence.by_unit)
        log.info("Log evidence %.2f ± %.2f.", evidence.log_evidence, evidence.mcse)
    if bound and not problems:
        groups = predictive_groups(bound, tree["posterior"].to_dataset())
    for name, group in groups.items():
        tree[name] = group
    return tree


def _unit_likelihood(bound: Bound, by_unit: np.ndarray) -> xr.Dataset:
    hierarchy = bound.stan.hierarchy
    labels = {key: hierarchy.units[key].to_numpy(str) for key in ("participant", "game")}
    labels["has_data"] = hierarchy.units.index.isin(hierarchy.cell_unit[bound.cell[bound.scored]])
    return xr.Dataset(
        {"log_likelihood": (("estimate", "sample", "unit"), by_unit.astype("f4"))},
        {"estimate": list(ESTIMATES)} | {key: ("unit", values) for key, values in labels.items()},
    )


def observations(model: Model, trials: Trials, settings: ModelSettings) -> str:
    """A fingerprint of what the model predicts. Only evidences that share it can be compared."""
    trials = as_scored(trials, settings, model) if model.chooses else trials
    choices: np.ndarray = np.where(trials.scored, trials.choice, MISSED)
    if model.is_timed and trials.response_time is not None:
        choices = np.append(choices, trials.response_time[trials.scored])
    predicted, limit = {
        "relative_fixation": (trials.gaze, settings.smallest_gaze_share),
        "absolute_fixation": (trials.feedback_gaze, settings.feedback_gaze_bound),
    }.get(model.family, (choices, None))
    content = np.asarray(predicted).tobytes() + repr(limit).encode()
    return f"{model.family}:{hashlib.sha256(content).hexdigest()[:16]}"


def assumptions(trials: Trials) -> str:
    """A fingerprint of the settings that give a fit's numbers their meaning."""
    numbers = [trials.initial_value, trials.reward_scale, *trials.ideal.values()]
    return " ".join(f"{value:.6g}" for value in [*numbers, trials.reward_variance.mean()])


def stored_model(fit: xr.DataTree) -> tuple[Model, ModelSettings]:
    """What a stored fit is a fit of."""
    config = stored_config(fit)
    return from_storage(config.pop("model")), ModelSettings(**config)


def fitted_beliefs(fit: xr.DataTree, trials: Trials) -> Beliefs:
    """The beliefs that a stored fit of a choice model implies on its trials."""
    model, settings = stored_model(fit)
    beliefs = posterior_beliefs(model, trials, settings, fit["posterior"].to_dataset())
    return replace(beliefs, converged=bool(fit.attrs["converged"]))
