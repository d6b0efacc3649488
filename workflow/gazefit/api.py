"""The Python API, for notebooks. It calls the same functions as the workflow's jobs."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from gazefit.data.trials import Trials
from gazefit.errors import GazefitError
from gazefit.files import read_written_table
from gazefit.inference.comparison import evidence_table
from gazefit.inference.posterior import stored_draws
from gazefit.inference.priors import draw_prior
from gazefit.inference.store import open_tree
from gazefit.layout import Layout
from gazefit.model import simulation
from gazefit.model.beliefs import Beliefs
from gazefit.model.bound import bind
from gazefit.model.catalogue import Model, resolve_model
from gazefit.model.fitting import (
    assumptions,
    fit_model,
    fitted_beliefs,
    observations,
    stored_model,
)
from gazefit.model.settings import ModelSettings
from gazefit.model.summarising import summarise_fit
from gazefit.pipeline.launch import run_workflow
from gazefit.pipeline.receipts import read_receipts
from gazefit.study.check import check_model, study_trials
from gazefit.tasks import StudyFile, load_study

LABEL_COLUMNS = ["model", "regression", "comparison", "term", "participant", "game", "option"]


@dataclass(frozen=True, repr=False)
class Study:
    """A validated study. It keeps the fits made from it, so that none is made twice."""

    file: StudyFile
    description: str
    fits: dict[str, xr.DataTree] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"{self.file.name}\n{self.description}"

    @property
    def trials(self) -> pd.DataFrame:
        """The trials as they were read, sorted and after exclusions."""
        return _trial_table(self._trials)

    @cached_property
    def _trials(self) -> Trials:
        if self.file.task != "bandit":
            raise GazefitError("Only bandit studies are fitted model by model. Use gazefit.run().")
        return study_trials(self.file.config)

    def _model(self, name: str) -> tuple[Model, ModelSettings]:
        config, trials = self.file.config, self._trials
        try:
            model = config.fitted.get(name) or resolve_model(name, config.define)
        except ValueError as error:
            raise GazefitError(f"{self.file.path}: {error}") from None
        for need in model.needs:
            if getattr(trials, need) is None:
                raise GazefitError(f"{name} needs `{need}`, which {self.file.name} lacks.")
        if name not in config.fitted:
            check_model(model, trials, config)
        return model, ModelSettings(**config.settings_for(model))


@dataclass(frozen=True)
class Results:
    """A study's results folder."""

    tables: dict[str, pd.DataFrame] = field(repr=False)
    fits: dict[str, xr.DataTree] = field(repr=False)
    report: Path


def load(study: str | Path) -> Study:
    """Read and validate a study file, or a bundled study by name."""
    file = load_study(study)
    return Study(file, file.check())


def fit(study: Study, model: str, cores: int | None = None) -> xr.DataTree:
    """Fit a model of the study or the catalogue, and estimate its evidence.

    Returns an ArviZ DataTree. Its attributes hold `converged`, `log_evidence` and `mcse`.
    """
    if model not in study.fits:
        resolved, settings = study._model(model)
        beliefs = _beliefs_for(study, resolved, cores)
        threads = cores or os.cpu_count() or 1
        study.fits[model] = fit_model(resolved, study._trials, settings, beliefs, threads)
    return study.fits[model]


def compare(fits: Iterable[xr.DataTree]) -> pd.DataFrame:
    """Rank fits of the very same observations, as in `evidence.csv`."""
    attributes = [one.attrs for one in fits]
    observations = {one.get("observations") for one in attributes}
    if len(observations) != 1 or None in observations:
        raise GazefitError("Only bandit models of the very same observations can be compared.")
    table = evidence_table(str(observations.pop()).partition(":")[0], attributes)
    return table.assign(simulated=any(one["simulated"] for one in attributes))


def summarise(study: Study, fitted: xr.DataTree) -> dict[str, pd.DataFrame]:
    """The fit's `parameters` and `diagnostics`, and for a choice model its `beliefs`."""
    trials = _trials_of(study, fitted)
    tables = summarise_fit(fitted, trials)
    return {name: table.assign(simulated=trials.simulated) for name, table in tables.items()}


def simulate(study: Study, model: str | xr.DataTree, draws: int = 1, seed: int = 1) -> pd.DataFrame:
    """Whole new games on the study's design: from a fit's posterior, or a named model's prior."""
    rng = np.random.default_rng(seed)
    trials = study._trials if isinstance(model, str) else _trials_of(study, model)
    resolved, settings = study._model(model) if isinstance(model, str) else stored_model(model)
    if resolved.stan or draws < 1:
        raise GazefitError("Simulating needs a model of the catalogue's kind, and a draw or more.")
    bound = bind(resolved, trials, settings, _beliefs_for(study, resolved))
    if isinstance(model, str):
        group, z = draw_prior(bound.stan.hierarchy, draws, rng)
    elif not model.attrs["converged"]:
        raise GazefitError(f"{resolved.name} has not converged: {model.attrs['problems']}.")
    else:
        group, z = stored_draws(bound.stan.hierarchy, model["posterior"].to_dataset(), 4000)
        picked = rng.choice(len(group), draws, replace=draws > len(group))
        group, z = group[picked], z[picked]
    tables = map(_trial_table, simulation.simulate(bound, group, z, rng))
    return (
        pd.concat(tables, keys=range(draws), names=["draw"]).reset_index(0).reset_index(drop=True)
    )


def run(
    study: Study | str | Path, out: str | Path = "results", cores: int | None = None
) -> Results:
    """The whole workflow, as `gazefit run` does it."""
    file = (study if isinstance(study, Study) else load(study)).file
    run_workflow([file], Path(out), str(cores or "all"))
    return open_results(Path(out) / file.name)


def open_results(folder: str | Path) -> Results:
    """The tables and fits in a study's results folder."""
    layout = Layout(Path(folder))
    tables, fits = (sorted(p.parent.glob(p.name)) for p in (layout.table("*"), layout.fit("*")))
    notes = {
        layout.folder / name: entry
        for receipt in read_receipts(layout).values()
        for name, entry in receipt.files.items()
    }
    if notes:  # any other file is the user's own
        tables, fits = ([path for path in paths if path in notes] for paths in (tables, fits))
    if not tables and not fits:
        raise GazefitError(f"{folder} holds no results. Name one study's folder.")
    return Results(
        {p.stem: _read_table(p, notes.get(p, {}).get("text_columns", [])) for p in tables},
        {path.stem: open_tree(path) for path in fits},
        layout.report,
    )


def _read_table(path: Path, text_columns: list[str]) -> pd.DataFrame:
    table = read_written_table(path, [*LABEL_COLUMNS, *text_columns])
    return table.fillna(dict.fromkeys(LABEL_COLUMNS, ""))


def _beliefs_for(study: Study, model: Model, cores: int | None = None) -> Beliefs | None:
    if not model.beliefs:
        return None
    return fitted_beliefs(fit(study, model.beliefs, cores), study._trials)


def _trials_of(study: Study, fitted: xr.DataTree) -> Trials:
    model, settings = stored_model(fitted)
    if fitted.attrs["observations"] != observations(model, study._trials, settings):
        raise GazefitError(
            f"This fit of {model.name} was not made from {study.file.name}'s trials."
        )
    config = study.file.config
    stated = None not in (config.initial_value, config.reward_variance)
    if fitted.attrs.get("assumptions", stated) not in (assumptions(study._trials), True):
        raise GazefitError(
            f"This fit of {model.name} assumed other things of the rewards than {study.file.name} "
            "does. State the `initial_value` and `reward_variance` that its report gives, or refit."
        )
    return study._trials


def _trial_table(trials: Trials) -> pd.DataFrame:
    table = trials.ids.assign(
        choice=pd.Series(np.array(trials.options)[trials.choice]).where(trials.responded),
        reward=trials.earned,
    )
    if trials.gaze is not None:
        table[[f"gaze_{option}" for option in trials.options]] = trials.gaze
    if trials.feedback_gaze is not None:
        table["feedback_gaze"] = trials.feedback_gaze
    return table.assign(simulated=trials.simulated)
