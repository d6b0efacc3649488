"""Fits to simulated data find what was put in, and degenerate data get a sound fit or refusal."""

from dataclasses import replace

import numpy as np
import pytest
import yaml

import gazefit
from gazefit.config.base import Inference
from gazefit.inference.coordinates import plain_points
from gazefit.inference.posterior import stored_draws
from gazefit.model.beliefs import Beliefs
from gazefit.model.bound import bind
from gazefit.model.fitting import stored_model
from gazefit.model.simulation import simulate
from gazefit.study.check import study_trials
from made_up import bound_to, random_trials
from small_study import small_table, write_study

TRUTH = {
    "RF-Val-Unc": {"gaze_precision": np.log(0.6), "value_slope": 0.35, "uncertainty_slope": 0.12},
    "AF-uPE-Val": {
        "duration_location": 3.3,
        "duration_scale": np.log(1.4),
        "duration_shape": -3,
        "unsigned_error_slope": 0.2,
        "value_slope": -0.1,
    },
}


@pytest.mark.parametrize("name", TRUTH)
def test_a_fixation_regression_recovers_its_coefficients(name):
    rng = np.random.default_rng(0)
    trials = random_trials(options=6, people=6, missed=0, longest=160)
    shape = trials.rewards.shape
    beliefs = Beliefs(np.empty(0), rng.normal(11, 3, shape), np.empty(0), rng.normal(0, 1.2, shape))
    pooled = {"extends": name, "parameters": {key: {"scale": "none"} for key in TRUTH[name]}}
    settings = {"smallest_gaze_share": 0.005, "engine": "stanli" if "AF" in name else "auto"}
    bound = bound_to(pooled, trials, beliefs, **settings)
    truth = np.array([TRUTH[name][p.name] for p in bound.stan.hierarchy.free])
    (new,) = simulate(bound, truth[None], np.zeros((1, 6, 0)), rng)
    if name.startswith("RF"):
        assert (new.gaze[bound.scored] == 0).mean() > 0.5

    fit = bound_to(pooled, replace(new), beliefs, **settings).stan.fit(Inference(), name)
    location = fit.posterior["location"]
    mean, sd = location.mean(["chain", "draw"]), location.std(["chain", "draw"])
    assert fit.diagnostics.converged
    assert (abs(mean - truth) < 3 * sd).all() and (sd < 0.35 * abs(truth)).all()


@pytest.mark.parametrize("difference", [0.8, 0])
def test_a_group_difference_is_found_only_where_there_is_one(difference, tmp_path):
    truth = {
        "inverse_temperature": {"group": 1.2, "scale": 0.2},
        "uncertainty_bonus": {"group": 0.6, "scale": 0.2, "shift": {"treated": difference}},
    }
    design = {"participants": 24, "games": 4, "trials": 15, "option_means": [6, 5, 4]}
    study = {
        "data": {
            "simulate": design | {"conditions": ["control", "treated"], "truth": {"Plain": truth}}
        },
        "options": ["A", "B", "C"],
        "reward_variance": 2,
        "models": ["Groups"],
        "define": {
            "Plain": {"extends": "KF-UCB", "parameters": {"initial_variance": {"fixed": 9}}},
            "Groups": {
                "extends": "Plain",
                "parameters": {"uncertainty_bonus": {"by": ["condition"]}},
            },
        },
    }
    (tmp_path / "groups.yaml").write_text(yaml.safe_dump(study))
    loaded = gazefit.load(tmp_path / "groups.yaml")
    fits = [gazefit.fit(loaded, name) for name in ("Groups", "Groups-no-effects")]
    (effect,) = (
        gazefit.summarise(loaded, fits[0])["parameters"].query("level == 'effect'").itertuples()
    )
    assert effect.term == "condition: treated - control"
    assert effect.hdi_low < difference < effect.hdi_high
    assert (effect.hdi_low > 0) == bool(difference)
    assert gazefit.compare(fits)["model"][0] == ("Groups" if difference else "Groups-no-effects")


TABLE = small_table()
FIRST = TABLE["participant"] == "p01"
DEGENERATE = {
    "one participant": TABLE[FIRST],
    "an option never chosen": TABLE.assign(choice=TABLE["choice"].replace(6, 5)),
    "a participant who never switches": TABLE.assign(choice=TABLE["choice"].mask(FIRST, 1)),
    "a participant who never responds": TABLE.assign(
        **{c: TABLE[c].mask(FIRST) for c in ("choice", "reward")}
    ),
}


def evidence_ceiling(study, fit):
    """The log evidence is the mean log density plus the posterior's entropy, and no posterior has
    more entropy than a normal of its covariance. A nearly normal one has nearly as much."""
    model, settings = stored_model(fit)
    stan = bind(model, study_trials(study.file.config), settings).stan
    points = plain_points(*stored_draws(stan.hierarchy, fit["posterior"].to_dataset(), 4000))
    density = stan.plain_density()
    entropy = np.linalg.slogdet(2 * np.pi * np.e * np.cov(points.T))[1] / 2
    return np.mean([density.log_density(point) for point in points]) + entropy


@pytest.mark.parametrize("case", DEGENERATE)
def test_degenerate_data_give_a_sound_fit(case, tmp_path):
    study = gazefit.load(write_study(tmp_path, DEGENERATE[case], engine="stanli"))
    fit = gazefit.fit(study, "KF-SM")
    (row,) = gazefit.compare([fit]).itertuples()
    assert row.reliable and 0 < evidence_ceiling(study, fit) - row.log_evidence < 3
    assert np.isfinite(gazefit.summarise(study, fit)["beliefs"]["choice_probability"]).all()


def test_constant_rewards_and_absent_gaze_are_refused(tmp_path):
    with pytest.raises(gazefit.GazefitError, match="reward"):
        gazefit.load(write_study(tmp_path, TABLE.assign(reward=1)))
    with pytest.raises(gazefit.GazefitError, match="needs `gaze`"):
        gazefit.fit(gazefit.load(write_study(tmp_path, TABLE)), "KFL-aUCB")
    gaze = [f"gaze{option}" for option in range(6)]
    columns = {"participant": "participant", "choice": "choice", "reward": "reward", "gaze": gaze}
    data = {"path": "trials.csv", "columns": columns, "gaze_unit": "seconds"}
    with pytest.raises(gazefit.GazefitError, match="no gaze at all"):
        gazefit.load(write_study(tmp_path, TABLE.assign(**dict.fromkeys(gaze, 0)), data=data))


def test_fits_of_different_observations_are_not_compared(tmp_path):
    fits = [
        gazefit.fit(gazefit.load(write_study(tmp_path, table)), "WSLS")
        for table in (TABLE, TABLE[FIRST])
    ]
    with pytest.raises(gazefit.GazefitError, match="very same observations"):
        gazefit.compare(fits)
