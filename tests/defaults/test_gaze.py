"""Faults in the recording of gaze must not move the estimates. All data here are simulated."""

from dataclasses import replace

import numpy as np
import pytest

import gazefit
from gazefit.model.catalogue import resolve_model
from gazefit.model.fitting import fit_model, fitted_beliefs
from gazefit.model.fixation_design import smallest_share
from gazefit.model.settings import ModelSettings
from gazefit.study.design import Design
from gazefit.study.simulating import simulate_experiment
from made_up import random_trials
from small_study import small_table, write_study

SETTINGS = ModelSettings(engine="stanli", needs_gaze_to_score=True, sampling={"draws": 400})
CHOOSER, LOOKER = resolve_model("Delta-aSM-sticky"), resolve_model("RF-Val")
TRUTH = {
    CHOOSER.name: {
        "learning_rate": {"group": 0.4, "scale": 0.2},
        "inverse_temperature": {"group": 0.5, "scale": 0.2},
        "perseveration": {"group": 0.3, "scale": 0.2},
        "gaze_weight": {"group": 4, "scale": 0.5},
    },
    LOOKER.name: {"value_slope": {"group": 0.4, "scale": 0.1}, "gaze_precision": {"group": 2}},
}


@pytest.fixture(scope="module")
def clean():
    """960 trials, from a tracker that detects no share below 5%."""
    design = Design(participants=16, trials=60, option_means=[6, 5, 3], truth=TRUTH)
    study = {"options": "ABC", "reward_variance": 2, "initial_value": None, "reward_scale": None}
    models = {"choice": CHOOSER, "relative_fixation": LOOKER}
    trials = simulate_experiment(design, models, study, ModelSettings(smallest_gaze_share=0.05), 1)
    return trials, fit_model(CHOOSER, trials, SETTINGS)


def shifts(fit, reference):
    """Of each location and scale, in posterior standard deviations."""
    assert fit.attrs["converged"] and reference.attrs["converged"]
    new, old = (f["posterior"].to_dataset()[["location", "scale"]] for f in (fit, reference))
    moved = abs(new.mean(["chain", "draw"]) - old.mean(["chain", "draw"])) / new.std(
        ["chain", "draw"]
    )
    print(found := np.concatenate([*moved.values()]).round(2))
    return found


def test_one_sliver_of_gaze_moves_no_estimate(clean):
    trials, fit = clean
    gaze = trials.gaze.copy()
    gaze[tuple(np.argwhere(gaze == 0)[0])] = 1e-3 / 2  # 1 ms in 2 s
    beliefs = fitted_beliefs(fit, trials)
    before, after = (
        fit_model(LOOKER, t, SETTINGS, beliefs) for t in (trials, replace(trials, gaze=gaze))
    )
    assert shifts(after, before).max() < 0.3
    precision = np.exp(after["posterior"]["location"].sel(parameter="gaze_precision"))
    assert precision.quantile(0.005) < 2 < precision.quantile(0.995)


def test_missing_gaze_moves_no_estimate_by_more_than_its_sd(clean):
    trials, fit = clean
    kept = np.random.default_rng(0).random((len(trials), 1)) > 0.3
    assert (
        shifts(fit_model(CHOOSER, replace(trials, gaze=trials.gaze * kept), SETTINGS), fit).max()
        < 1
    )


def test_the_smallest_share_is_a_short_fixations_in_a_typical_trial():
    trials = random_trials(longest=40)
    gaze = np.tile([0.7, 0.2999, 0.0001], (len(trials), 1))
    timed = replace(trials, gaze=gaze, measures=trials.ids[[]].assign(gaze_seconds=2.5))
    assert smallest_share(timed, None) == 0.02
    assert smallest_share(timed, 0.1) == 0.1


def test_gaze_that_is_always_shared_evenly_is_no_sign_of_a_coarse_tracker():
    trials = random_trials(longest=40)
    even = replace(trials, gaze=np.tile([0.3, 0.3, 0.4], (len(trials), 1)))
    assert smallest_share(replace(even, measures=trials.ids[[]]), None) == 0.1


def test_every_model_of_the_comparison_scores_the_same_choices(tmp_path):
    table = small_table().query("participant <= 'p02'").reset_index(drop=True)
    gaze = [f"gaze_{k}" for k in range(1, 7)]
    table[gaze] = np.random.default_rng(0).dirichlet(np.ones(6), len(table))
    table.loc[::3, gaze] = np.nan
    columns = {key: key for key in ("participant", "trial", "choice", "reward")} | {"gaze": gaze}
    data = {"path": "trials.csv", "columns": columns, "decimal": "."}
    still = {
        "choice": ["perseveration"],
        "parameters": {"perseveration": {"location": "normal(0, 1e-4)", "scale": "none"}},
    }
    for models, scored in [(["Still"], 60), (["Still", "Gaze"], 40)]:
        study = gazefit.load(
            write_study(tmp_path, table, data=data, models=models, define={"Still": still})
        )
        assert gazefit.fit(study, "Still").attrs["log_evidence"] == pytest.approx(
            -scored * np.log(6), abs=0.02
        )
    assert "Choices without gaze (20)" in study.description
    assert len(gazefit.compare(gazefit.fit(study, name) for name in models)) == 2
