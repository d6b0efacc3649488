"""A simulated experiment, written as the files that a lab would have: trials and fixations."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gazefit.data.config import TrialSettings
from gazefit.data.observer import ideal_observer
from gazefit.data.read import read_trials
from gazefit.data.reward_config import ByColumn
from gazefit.data.reward_settings import safe_options
from gazefit.data.rewards import chosen_rank
from gazefit.data.trials import Trials
from gazefit.engine.program import Array
from gazefit.errors import GazefitError
from gazefit.files import published
from gazefit.inference.hierarchy import Hierarchy, inverse_link
from gazefit.model.beliefs import as_beliefs
from gazefit.model.catalogue import Model
from gazefit.model.choosing import Chooser
from gazefit.model.equations.learner import Moment
from gazefit.model.fixation_design import predictors
from gazefit.model.gaze_draws import draw_durations, draw_shares
from gazefit.model.settings import ModelSettings
from gazefit.model.simulation import as_played
from gazefit.seeds import derive_seed
from gazefit.study.design import Design
from gazefit.study.scanpaths import SHORTEST_SHARE, fixation_settings, fixation_table
from gazefit.study.simulating_rated import GUESSES, simulate_rated
from gazefit.study.true_values import true_parameters


def blank_trials(design: Design, study: dict[str, Any], rng: np.random.Generator) -> Trials:
    """The design with all its rewards drawn, before anyone has played. `study` holds the keys
    `options`, `reward_variance`, `initial_value` and `reward_scale`."""
    game = np.arange(design.game_count)
    person = game % design.participants
    width = len(str(design.participants))
    games = pd.DataFrame({"participant": [f"p{p + 1:0{width}}" for p in person]})
    games["game"] = (game // design.participants + 1).astype(str)
    if isinstance(design.games, dict):
        games["game_type"] = np.repeat(list(design.games), list(design.games.values()))
    if design.conditions:
        games["condition"] = np.array(design.conditions)[person % len(design.conditions)]
    table = games.loc[np.repeat(np.argsort(person, kind="stable"), design.trials)].reset_index(
        drop=True
    )
    table["trial"] = (table.index % design.trials + 1).astype(str)

    means = np.array(design.option_means)
    variance = _reward_variance(study["reward_variance"], table, len(means))
    initial_value, reward_scale = study["initial_value"], study["reward_scale"]
    initial_value = means.mean() if initial_value is None else initial_value
    doubt = max(np.mean((means - initial_value) ** 2), variance.mean() / 100)
    trials = Trials(
        ids=table[["participant", "game", "trial"]],
        covariates=table,
        options=tuple(study["options"]),
        choice=np.zeros(len(table), int),
        rewards=rng.normal(means, np.sqrt(variance)).round(3),
        complete_feedback=False,
        available=np.ones(variance.shape, bool),
        reward_variance=variance,
        initial_value=initial_value,
        reward_scale=reward_scale or float(np.sqrt(means.var() + variance.mean())),
        simulated=True,
        ideal={"initial_variance": doubt, "innovation_variance": 0, "decay": 0},
    )
    return replace(trials, safe=safe_options(replace(trials, complete_feedback=True)))


def _reward_variance(setting: Any, table: pd.DataFrame, options: int) -> Array:
    try:
        if isinstance(setting, dict):
            by = ByColumn(**setting)
            setting = [np.broadcast_to(by.values[label], options) for label in table[by.by]]
        return np.broadcast_to(setting, (len(table), options)).astype(float)
    except KeyError, ValueError:
        raise GazefitError(
            "`reward_variance` must give one variance for each option, in every kind of game "
            "that `data.simulate` has."
        ) from None


def _by_trial(hierarchy: Hierarchy, on_link: dict[str, Array], trials: Trials) -> dict[str, Array]:
    return {
        p.name: np.full(len(trials), p.fixed)
        if p.fixed is not None
        else inverse_link(on_link[p.name], p.link)[trials.game]
        for p in hierarchy.parameters
    }


def simulate_experiment(
    design: Design,
    models: dict[str, Model],
    study: dict[str, Any],
    settings: ModelSettings,
    seed: int,
) -> Trials:
    """Gaze from Eq. 5-7, then the choice, then gaze on the outcome from Eq. 8-9. `models` are
    the generating ones by family; gaze follows the beliefs of the model that chooses."""
    rng = np.random.default_rng(seed)
    trials = blank_trials(design, study, rng)
    drawn = {f: true_parameters(m, design, trials, settings.unit, rng) for f, m in models.items()}
    true = {family: _by_trial(*values, trials) for family, values in drawn.items()}
    gaze = np.zeros(trials.available.shape)

    def look(now: Moment) -> Array:
        slopes, rows = true["relative_fixation"], now.rows
        value, variance = (now[name][:, 0].T for name in ("value", "variance"))
        attraction = np.zeros(value.shape)
        for name, column in {"value_slope": value, "uncertainty_slope": np.log(variance)}.items():
            if name in slopes:
                attraction += slopes[name][rows, None] * column
        smallest = settings.smallest_gaze_share or SHORTEST_SHARE
        gaze[rows] = draw_shares(attraction, slopes["gaze_precision"][rows], smallest, rng)
        return gaze[rows]

    looks = "relative_fixation" in models
    guesses = np.tile(GUESSES, (len(trials), 1))
    trials = replace(trials, gaze=gaze if looks else None, guess_range=guesses)
    hierarchy, on_link = drawn["choice"]
    chooser = Chooser(models["choice"], trials, hierarchy, trials.game)
    choosing = chooser.from_link({name: values[None] for name, values in on_link.items()})
    choice, seconds = chooser.play(choosing, rng, look if looks else None)
    trials = replace(as_played(chooser.model, trials, choice[0], seconds[0]), guess_range=None)
    rank = chosen_rank(np.broadcast_to(design.option_means, gaze.shape), trials.choice)
    trials = replace(trials, measures=pd.DataFrame({"chosen_rank": rank}))
    if "absolute_fixation" not in models:
        return trials

    beliefs = as_beliefs(chooser, replace(chooser, trials=trials).totals(choosing))
    slopes = true["absolute_fixation"]
    location = slopes["duration_location"].copy()
    for name, column in predictors(models["absolute_fixation"], trials, beliefs).items():
        location += slopes[name] * column[trials.chosen]
    shape, bound = slopes["duration_shape"], settings.feedback_gaze_bound
    return replace(
        trials, feedback_gaze=draw_durations(location, slopes["duration_scale"], shape, bound, rng)
    )


def simulate_spec(spec: dict[str, Any], seed: int) -> Trials:
    """The experiment that a study's `trial_spec()` describes."""
    if "timing" in spec:
        return simulate_rated(spec, seed)
    models = {family: Model(**model) for family, model in spec["generating"].items()}
    settings = ModelSettings(**spec["settings"])
    trials = simulate_experiment(Design(**spec["design"]), models, spec["trials"], settings, seed)
    return replace(trials, ideal=ideal_observer(trials, trials.reward_variance).parameters)


def simulated_trials(spec: dict[str, Any], folder: Path) -> Trials:
    """The study's own experiment, written to `folder` and read back."""
    seed = derive_seed(spec["settings"]["seed"], "simulate")
    trials, bound = simulate_spec(spec, seed), spec["settings"]["feedback_gaze_bound"]
    return read_trials(write_experiment(trials, spec["trials"], bound, folder, seed + 1))


def write_experiment(
    trials: Trials, study: dict[str, Any], bound: float, folder: Path, seed: int
) -> TrialSettings:
    """Write the files, and return the settings under which they are read like any lab's."""
    table = trials.covariates.assign(
        choice=np.array(trials.options)[trials.choice], chosen_rank=trials.measures["chosen_rank"]
    )
    rewards = [f"reward_{position + 1}" for position in range(len(trials.options))]
    table[rewards] = trials.rewards
    files = {"simulated_trials.csv": table}
    same_name = ("participant", "game", "trial", "choice", "chosen_rank")
    data: dict[str, Any] = {
        "path": str(folder / "simulated_trials.csv"),
        "simulated": True,
        "decimal": ".",
        "columns": {name: name for name in same_name} | {"rewards": rewards},
    }
    if trials.response_time is not None:
        table["response_time"], data["columns"]["response_time"] = (
            trials.response_time,
            "response_time",
        )
    if trials.gaze is not None or trials.feedback_gaze is not None:
        files["simulated_fixations.csv"] = fixation_table(trials, np.random.default_rng(seed))
        path = str(folder / "simulated_fixations.csv")
        data["fixations"] = {"path": path, **fixation_settings(trials, bound)}
    for name, content in files.items():
        with published(folder / name) as scratch:
            content.to_csv(scratch, index=False)
    scale = {"initial_value": trials.initial_value, "reward_scale": trials.reward_scale}
    return TrialSettings.model_validate(study | scale | {"data": data})
