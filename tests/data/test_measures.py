"""The measures of behaviour behind the block means and their regressions."""

from dataclasses import replace

import numpy as np
import pandas as pd

from gazefit.data.blocks import trial_measures
from gazefit.model.catalogue import resolve_model
from gazefit.model.settings import ModelSettings
from gazefit.study.design import Design
from gazefit.study.simulating import simulate_experiment
from made_up import random_trials


def test_unrecorded_gaze_is_not_a_count_of_no_options():
    trials = random_trials()
    gaze = np.tile([0.5, 0.5, 0], (len(trials), 1))
    gaze[1:3] = 0
    shares = replace(trials, gaze=gaze)
    np.testing.assert_array_equal(
        trial_measures(shares)["options_fixated"][:3], [2, np.nan, np.nan]
    )
    seconds = np.r_[1, 0, np.nan, np.ones(len(trials) - 3)]
    timed = replace(shares, measures=pd.DataFrame({"gaze_seconds": seconds}))
    np.testing.assert_array_equal(trial_measures(timed)["options_fixated"][:3], [2, 0, np.nan])


def test_simulated_options_of_equal_mean_share_the_better_rank():
    truth = {"WSLS": {"win_stay": {"group": 0}, "lose_shift": {"group": 0}}}
    design = Design(participants=2, trials=30, option_means=[1, 1, 0], truth=truth)
    study = {"options": "ABC", "reward_variance": 1, "initial_value": 0, "reward_scale": 1}
    models = {"choice": resolve_model("WSLS")}
    trials = simulate_experiment(design, models, study, ModelSettings(), 1)
    assert trials.measures["chosen_rank"].tolist() == np.array([1, 1, 3])[trials.choice].tolist()
