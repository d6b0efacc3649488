"""The Python API, for notebooks. It calls the same functions as the workflow's jobs."""

import os
import re
import shutil
import tempfile
import warnings
import weakref
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from gazefit.config.base import check_name
from gazefit.config.load import find_study, merged
from gazefit.config.yaml_files import read_yaml
from gazefit.data.carried import with_carried_columns
from gazefit.data.trials import Trials
from gazefit.errors import GazefitError
from gazefit.inference.comparison import evidence_table
from gazefit.inference.posterior import stored_draws
from gazefit.inference.priors import draw_prior
from gazefit.layout import Layout
from gazefit.model import simulation
from gazefit.model.beliefs import Beliefs
from gazefit.model.bound import bind
from gazefit.model.catalogue import Model
from gazefit.model.fitting import (
    assumptions,
    fit_model,
    fitted_beliefs,
    observations,
    stored_model,
)
from gazefit.model.settings import ModelSettings
from gazefit.model.summarising import summarise_fit
from gazefit.notebook.arviz_form import as_stored, for_arviz
from gazefit.notebook.results import Results, read_results
from gazefit.notebook.sources import FURTHER_TABLES, kept_in, write_study
from gazefit.papers.fromer2022.study_trials import study_trials as value_trials
from gazefit.pipeline.launch import run_workflow
from gazefit.study.check import check_model, study_trials
from gazefit.tasks import StudyFile, load_study

type Source = str | Path | pd.DataFrame | Mapping[str, Any]


@dataclass(frozen=True, repr=False)
class Study:
    """A validated study. It keeps the fits made from it, so that none is made twice."""

    file: StudyFile
    description: str
    doubts: tuple[str, ...] = ()
    """What was only guessed of a DataFrame, and is yours to check."""
    fits: dict[str, xr.DataTree] = field(default_factory=dict)
    _is_temporary: bool = False

    def __repr__(self) -> str:
        return "\n".join([self.file.name, self.description, *(f"Check {d}" for d in self.doubts)])

    @property
    def settings(self) -> dict[str, Any]:
        """The content of the study's file, with all that was drafted."""
        return read_yaml(self.file.path)

    @property
    def trials(self) -> pd.DataFrame:
        """The trials as they were read, sorted and after exclusions."""
        return _trial_table(self._trials)

    @cached_property
    def _trials(self) -> Trials:
        if self.file.task != "bandit":
            return value_trials(self.file.config.trial_settings())
        return study_trials(self.file.config)

    def _has_likelihood(self, name: str) -> bool:
        modelled = self.file.config.modelled
        return self.file.task == "bandit" or bool(modelled and name in modelled.fitted)

    def _model(self, name: str) -> tuple[Model, ModelSettings]:
        config, trials = self.file.config.modelled, self._trials
        if config is None:
            raise GazefitError(f"{self.file.name} lists no model with a likelihood under `models`.")
        try:
            model = config.fitted.get(name) or config.resolved(name)
        except ValueError as error:
            raise GazefitError(f"{self.file.path}: {error}") from None
        for need in model.needs:
            if getattr(trials, need) is None:
                raise GazefitError(f"{name} needs `{need}`, which {self.file.name} lacks.")
        if name not in config.fitted:
            check_model(model, trials, config)
        return model, ModelSettings(**config.settings_for(model))


def load(study: Source, *, name: str | None = None, **settings: Any) -> Study:
    """Read and validate a study: a file, a bundled study's name, a dict or a DataFrame.

    A dict holds what a study file would. For a DataFrame of bandit trials, the study is drafted as
    by `gazefit init`, with a warning for each doubt. Keywords set the study's keys over either,
    and `columns` is short for `data.columns`. `name` names the study's results folder.

    >>> study = gazefit.load("quickstart", seed=2)
    >>> study = gazefit.load(table, columns={"reward": "points"}, models=["Delta-SM"])
    """
    if "columns" in settings:
        columns, data = {"columns": settings.pop("columns")}, settings.get("data", {})
        if not isinstance(data, Mapping):
            raise GazefitError("With `columns`, give the DataFrame as the first argument.")
        settings["data"] = merged(dict(data), columns)
    if isinstance(study, pd.DataFrame):
        study = {"data": study}
    if isinstance(study, Mapping):
        return _load_content(study, settings, name or "study", Path.cwd())
    if not isinstance(study, str | Path):
        raise GazefitError(
            f"A study is a path, a dict or a pandas DataFrame, not a {type(study).__name__}."
        )
    if settings or name:
        path = find_study(study)
        return _load_content(read_yaml(path), settings, name or path.stem, path.parent)
    file = load_study(study)
    return Study(file, file.check())


def _load_content(
    content: Mapping[str, Any], changes: dict[str, Any], name: str, origin: Path
) -> Study:
    try:
        check_name(name)
    except ValueError as error:
        raise GazefitError(f"`name`: {error}.") from None
    folder = Path(tempfile.mkdtemp(prefix="gazefit-")).resolve()
    path, doubts = folder / f"{name}.yaml", []

    def in_own_words(text: str) -> str:
        text = text.replace(str(path), "The study's settings").replace(f"{folder}{os.sep}", "")
        tables = "|".join(["trials", *FURTHER_TABLES])
        return re.sub(rf"\b({tables})\.parquet", r"the DataFrame of \1", text)

    try:
        doubts = [in_own_words(doubt) for doubt in write_study(content, changes, path, origin)]
        file = load_study(path)
        study = Study(file, in_own_words(file.check()), tuple(doubts), _is_temporary=True)
    except GazefitError as error:
        shutil.rmtree(folder)
        lines = [in_own_words(str(error)), *(f"Check {doubt}" for doubt in doubts)]
        raise GazefitError("\n".join(lines)) from None
    weakref.finalize(study, shutil.rmtree, folder, ignore_errors=True)
    for doubt in doubts:
        warnings.warn(f"Check {doubt} To settle this, state that key.", stacklevel=3)
    return study


def fit(study: Study, model: str, cores: int | None = None) -> xr.DataTree:
    """Fit a model of the study or the catalogue, and estimate its evidence.

    Returns an ArviZ DataTree. Its attributes hold `converged`, `log_evidence` and `mcse`, and
    `az.loo` holds out whole participants. In a value-choice study, name one of its regressions or
    models. One that matches moments has `estimates` and `resamples`, but no posterior or evidence.

    >>> fitted = gazefit.fit(gazefit.load("quickstart"), "KF-UCB")
    >>> az.summary(fitted, var_names=["location", "scale"])
    """
    if model not in study.fits:
        threads = cores or os.cpu_count() or 1
        if study._has_likelihood(model):
            resolved, settings = study._model(model)
            beliefs = _beliefs_for(study, resolved, cores)
            stored = fit_model(resolved, study._trials, settings, beliefs, threads)
            study.fits[model] = for_arviz(stored)
        else:
            from gazefit.notebook.value_fits import add_fit  # a slow import

            add_fit(study.file, study._trials, model, study.fits, threads)
    return study.fits[model]


def compare(fits: Iterable[xr.DataTree] | Mapping[str, xr.DataTree]) -> pd.DataFrame:
    """Rank fits of the very same observations, as in `evidence.csv`.

    >>> gazefit.compare(gazefit.fit(study, model) for model in ["KF-SM", "KF-UCB"])
    """
    attributes = [one.attrs for one in (fits.values() if isinstance(fits, Mapping) else fits)]
    if any("moment_matching" in one for one in attributes):
        raise GazefitError(
            "Models that match moments have no evidence. See how each matches people in "
            "gazefit.summarise(study, fit)['statistics']."
        )
    observations = {one.get("observations") for one in attributes}
    if len(observations) != 1 or None in observations:
        raise GazefitError("Only models of the very same observations can be compared.")
    table = evidence_table(str(observations.pop()).partition(":")[0], attributes)
    return table.assign(simulated=any(one["simulated"] for one in attributes))


def summarise(study: Study, fitted: xr.DataTree) -> dict[str, pd.DataFrame]:
    """The fit's rows of the result tables, by name: `parameters`, `diagnostics` and others.

    >>> tables = gazefit.summarise(study, gazefit.fit(study, "KF-UCB"))
    >>> tables["parameters"].query("level == 'group'")
    """
    if study._has_likelihood(fitted.attrs.get("model", "")):
        trials = _trials_of(study, fitted)
        tables = summarise_fit(as_stored(fitted), trials)
        if "beliefs" in tables:
            carried = study.file.config.belief_columns
            tables["beliefs"] = with_carried_columns(tables["beliefs"], trials, carried)
    else:
        from gazefit.notebook.value_fits import summaries  # a slow import

        trials = study._trials
        tables = summaries(study.file, trials, fitted, study.fits)
    return {name: table.assign(simulated=trials.simulated) for name, table in tables.items()}


def simulate(study: Study, model: str | xr.DataTree, draws: int = 1, seed: int = 1) -> pd.DataFrame:
    """Whole new games on the study's design: from a fit's posterior, or a named model's prior.

    >>> games = gazefit.simulate(study, gazefit.fit(study, "KF-UCB"), draws=20)
    >>> games.groupby("draw")["reward"].mean()
    """
    if not study._has_likelihood(model if isinstance(model, str) else model.attrs["model"]):
        raise GazefitError(
            "Only models with a likelihood are simulated here. For the others, load a study with "
            "the parameters under `data.simulate`, and take its `trials`."
        )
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


def run(study: Study | Source, out: str | Path = "results", cores: int | None = None) -> Results:
    """The whole workflow, as `gazefit run` does it. Results go to a folder in `out`.

    >>> results = gazefit.run("quickstart")
    >>> results.tables["evidence"]
    """
    study = study if isinstance(study, Study) else load(study)
    file = kept_in(Path(out), study.file) if study._is_temporary else study.file
    run_workflow([file], Path(out), str(cores or "all"))
    return open_results(Path(out) / file.name)


def open_results(folder: str | Path) -> Results:
    """The tables, fits and figures in a study's results folder.

    >>> results = gazefit.open_results("results/quickstart")
    >>> az.compare(results.fits)
    """
    return read_results(Layout(Path(folder)))


def _beliefs_for(study: Study, model: Model, cores: int | None = None) -> Beliefs | None:
    if not model.beliefs:
        return None
    return fitted_beliefs(fit(study, model.beliefs, cores), study._trials)


def _trials_of(study: Study, fitted: xr.DataTree) -> Trials:
    if "observations" not in fitted.attrs:
        raise GazefitError(
            "This is no fit of a model with a likelihood. For a regression, use az.summary."
        )
    model, settings = stored_model(fitted)
    if fitted.attrs["observations"] != observations(model, study._trials, settings):
        raise GazefitError(
            f"This fit of {model.name} was not made from {study.file.name}'s trials."
        )
    config = study.file.config
    stated = study.file.task != "bandit" or None not in (
        config.initial_value,
        config.reward_variance,
    )
    if fitted.attrs.get("assumptions", stated) not in (assumptions(study._trials), True):
        raise GazefitError(
            f"This fit of {model.name} assumed other things of the rewards than {study.file.name} "
            "does. State the `initial_value` and `reward_variance` that its report gives, or refit."
        )
    return study._trials


def _trial_table(trials: Trials) -> pd.DataFrame:
    if trials.ratings is not None:
        return _value_table(trials)
    table = trials.ids.assign(
        choice=pd.Series(np.array(trials.options)[trials.choice]).where(trials.responded),
        reward=trials.earned,
    )
    if trials.gaze is not None:
        table[[f"gaze_{option}" for option in trials.options]] = trials.gaze
    if trials.feedback_gaze is not None:
        table["feedback_gaze"] = trials.feedback_gaze
    if trials.response_time is not None:
        table["response_time"] = trials.response_time
    return table.assign(simulated=trials.simulated)


def _value_table(trials: Trials) -> pd.DataFrame:
    table = trials.ids.drop(columns="game").assign(
        choice=np.array(trials.options)[trials.choice], response_time=trials.response_time
    )
    pairs = {"value": trials.ratings, "confidence": trials.confidence, "shown": trials.shown}
    pairs["gaze"] = trials.gaze if trials.shown is None else None
    for name, values in pairs.items():
        if values is not None:
            table[[f"{name}_{option}" for option in trials.options]] = values
    if trials.long_first is not None:
        table["long_first"] = trials.long_first
    return table.assign(simulated=trials.simulated)
