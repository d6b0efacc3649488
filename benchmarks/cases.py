"""The models that are measured, each on its data."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

import gazefit
from gazefit.data.trials import Trials
from gazefit.model.beliefs import Beliefs, mean_beliefs
from gazefit.model.bound import bind
from gazefit.model.catalogue import Model, resolve_model
from gazefit.model.cells import build_hierarchy
from gazefit.model.choosing import Chooser
from gazefit.model.settings import ModelSettings
from gazefit.study.design import Design, TrueValue
from gazefit.study.simulating import blank_trials, simulate_experiment
from gazefit.study.true_values import LINK, true_parameters
from gazefit.tasks import load_study

CORES = 2
REFERENCE = Path(__file__).parents[1] / "tests/reference"
ON_REAL_DATA = ["Delta-SM", "Delta-Counterfactual", "Delta-DDM"]
MODELS = ["KFL-UCB", "KF-UCB-drift", "KFL-aUCB", "RF-Val-Unc", "AF-uPE", *ON_REAL_DATA]
SETTINGS = ModelSettings(smallest_gaze_share=0.001)
DATA_SEED = 1

INNOVATION_VARIANCE = 0.5
RETAINED = 0.9836  # of a drifting mean's distance from the centre, as in Daw et al. (2006)
TRUTH = dict(load_study("stojic2020").config.data.simulate.truth)
TRUTH["KFL-UCB"] = TRUTH["KFL-aUCB"]
TRUTH["KF-UCB-drift"] = {
    "initial_variance": TrueValue(group=10, scale=0.5),
    "innovation_variance": TrueValue(group=INNOVATION_VARIANCE, scale=0.5),
    "inverse_temperature": TrueValue(group=0.8, scale=0.3),
    "uncertainty_bonus": TrueValue(group=0.5, scale=0.3),
}


class Shape(NamedTuple):
    participants: int = 36
    games: int = 1
    trials: int = 60
    options: int = 6


@dataclass(frozen=True)
class Case:
    model: Model
    trials: Trials
    settings: ModelSettings
    beliefs: Beliefs | None = None

    def using(self, **settings):
        return replace(self, settings=self.settings.model_copy(update=settings))

    def bind(self):
        return bind(self.model, self.trials, self.settings, self.beliefs).stan


def standard_case(name):
    """The reference case for KFL-UCB, real data for some models, and simulated data otherwise."""
    if name in ON_REAL_DATA:
        return table_case(name, gershman_data())
    if name != "KFL-UCB":
        return simulated_case(name, Shape(options=4) if name == "KF-UCB-drift" else Shape())
    study = gazefit.load(REFERENCE / "kfl_ucb.yaml")
    model, settings = study._model("Reference")
    return Case(model, study._trials, settings)


def gershman_data():
    """Experiment 2 of Gershman (2018), with its response times."""
    data = load_study("gershman2018").config.data.model_dump(mode="json", exclude_unset=True)
    data["columns"]["response_time"], data["time_unit"] = "RT", "milliseconds"
    return data


def table_case(name, data):
    """A catalogue model with its defaults, on a table of a two-armed bandit."""
    study = gazefit.load({"data": data, "options": [1, 2], "models": [name]})
    model, settings = study._model(name)
    return Case(model, study._trials, settings)


def simulated_case(name, shape):
    """A catalogue model with its default priors, on data that it generated."""
    model = resolve_model(name, {})
    design = Design(
        participants=shape.participants,
        games=shape.games,
        trials=shape.trials,
        option_means=np.linspace(6, 2.5, shape.options),
        truth=TRUTH,
    )
    study = {
        "options": list(map(str, range(shape.options))),
        "reward_variance": np.linspace(2.75, 0.75, shape.options),
        "initial_value": 0,
        "reward_scale": None,
    }
    if name == "KF-UCB-drift":
        return Case(model, _restless_trials(model, design, study), SETTINGS)

    companions = [model.beliefs] if model.beliefs else ["RF-Val-Unc"] * ("gaze" in model.choice)
    generating = {m.family: m for m in [model, *(resolve_model(c, {}) for c in companions)]}
    trials = simulate_experiment(design, generating, study, SETTINGS, DATA_SEED)
    beliefs = _typical_beliefs(generating["choice"], trials) if model.beliefs else None
    return Case(model, trials, SETTINGS, beliefs)


def true_group(model, hierarchy):
    """The generating locations and scales, on the link scale."""
    truth, locations = TRUTH[model.name], []
    for parameter in hierarchy.free:
        offset, factor = hierarchy.rescale[parameter.name]
        locations.append(LINK[parameter.link]((truth[parameter.name].group - offset) / factor))
    return np.array(locations + [truth[parameter.name].scale for parameter in hierarchy.varying])


def _typical_beliefs(model, trials):
    """Each unit's beliefs at the true group values."""
    hierarchy, cell = build_hierarchy(model, trials, SETTINGS.unit)
    z = np.zeros((1, *hierarchy.z_shape))
    group = true_group(model, hierarchy)[None]
    return mean_beliefs(Chooser(model, trials, hierarchy, cell), group, z)


def _restless_trials(model, design, study):
    rng = np.random.default_rng(DATA_SEED)
    blank = blank_trials(design, study, rng)
    drift = rng.normal(0, np.sqrt(INNOVATION_VARIANCE), blank.rewards.shape)
    for row in np.flatnonzero(blank.step):
        drift[row] += RETAINED * drift[row - 1]
    rewards = blank.rewards + drift
    blank = replace(
        blank, rewards=rewards, initial_value=rewards.mean(), reward_scale=rewards.std()
    )
    hierarchy, on_link = true_parameters(model, design, blank, SETTINGS.unit, rng)
    chooser = Chooser(model, blank, hierarchy, blank.game)
    true = chooser.from_link({name: values[None] for name, values in on_link.items()})
    return replace(blank, choice=chooser.play(true, rng).choice[0])
