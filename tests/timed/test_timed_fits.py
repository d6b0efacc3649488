"""Timed models from a study file to their results."""

from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import gazefit
from gazefit.checks import assessing
from gazefit.checks.refitting import Simulated, refit
from gazefit.inference.priors import draw_prior
from gazefit.model import fitting
from gazefit.model.bound import bind
from gazefit.model.catalogue import resolve_model
from gazefit.model.entries import ModelEntry
from gazefit.model.grid_check import MOST_ERROR, grid_error
from gazefit.model.settings import ModelSettings
from gazefit.model.simulation import cell_parameters
from made_up import random_trials
from made_up_looks import (
    LIMIT,
    LONG,
    SHORT,
    at_values,
    authors_process,
    log_likelihood,
    on_schedule,
)

REFERENCE = Path(__file__).with_name("glam_krajbich2010.csv")


def test_a_study_runs_to_its_report(tmp_path):
    truth = {"drift_rate": 0.25, "gaze_discount": 0.2, "noise": 0.7, "lapse": 0.01}
    design = {
        "participants": 3,
        "trials": 40,
        "truth": {"aDDM": {k: {"group": v} for k, v in truth.items()}},
    }
    study = gazefit.load(
        {"task": "value_choice", "data": {"simulate": design}, "models": ["DDM", "aDDM"]}
    )
    results = gazefit.run(study, tmp_path, cores=1)
    evidence = results.tables["evidence"]
    assert evidence["model"].tolist() == ["aDDM", "DDM"] and evidence["reliable"].all()
    found = results.tables["parameters"].query("model == 'aDDM' and level == 'group'")
    assert found["generating"].between(found["hdi_low"], found["hdi_high"]).all()
    agrees = results.tables["predictive"].set_index(["model", "statistic"])["agrees"]
    assert agrees["aDDM"].all()
    assert "Does gaze bias the choice? Yes." in results.report.read_text("utf-8")
    assert "checks-predictive" in results.figures
    assert set(results.fits["aDDM"]["posterior_predictive"]) == {"choice", "response_time"}
    assert len(gazefit.simulate(study, results.fits["aDDM"], draws=2)) == 240


@pytest.mark.parametrize("name", ["Delta-DDM", "Delta-Race"])
def test_learnt_values_drive_the_response(name):
    """Each trial's density is that of rated items whose utilities come from a plain loop."""
    rng = np.random.default_rng(0)
    trials = random_trials(options=2)
    trials = replace(trials, response_time=rng.uniform(0.5, 3, len(trials)))
    utility = np.zeros((len(trials), 2))
    for row in range(len(trials)):
        if trials.step[row] == 0:
            value = np.zeros(2)
        share = np.exp(2 * value) / np.exp(2 * value).sum()
        utility[row] = value if name == "Delta-DDM" else share
        for seen in np.flatnonzero(trials.observed[row]):
            reward = (trials.rewards[row, seen] - trials.initial_value) / trials.reward_scale
            value[seen] += 0.3 * (reward - value[seen])
    shared = {"drift_rate": 1.5, "noise": 0.8, "non_decision_time": 0.3}
    own = {"learning_rate": 0.3} | ({"inverse_temperature": 2} if name == "Delta-Race" else {})
    rows = trials.scored
    rated = on_schedule(utility[rows], trials.choice[rows], trials.response_time[rows], [1, 1])
    response = "race" if name == "Delta-Race" else "diffusion"
    wanted = log_likelihood("DDM", rated, shared, None, response=response)
    assert log_likelihood(name, trials, shared | own, None) == pytest.approx(wanted)


def test_stages_after_the_decision_are_left_out_and_missed_if_needed(monkeypatch):
    rng = np.random.default_rng(0)
    seconds, schedule = rng.uniform(1.5, 3, 60), rng.uniform(0.2, 0.4, (60, 16))
    trials = on_schedule([7, 5], np.zeros(60), seconds, schedule)
    values = {"drift_rate": 0.3, "noise": 0.8, "gaze_discount": 0.3}
    bound, *late = at_values("aDDM", trials, values | {"non_decision_time": 0.9}, "fixations")
    _, *early = at_values("aDDM", trials, values | {"non_decision_time": 0.2}, "fixations")
    whole = bound.stan
    trimmed = replace(whole, likelihood_data=whole.design | whole.trim(*late))
    assert trimmed.design["n_stages"] < 0.75 * whole.design["n_stages"]
    found, wanted = (next(stan.generate("log_lik", 2, *late)) for stan in (trimmed, whole))
    assert found == pytest.approx(wanted, abs=1e-9)

    monkeypatch.setattr("gazefit.model.grid_check.stored_draws", lambda *_: early)
    assert grid_error(bound, SimpleNamespace(data=trimmed.design, posterior=None)) > MOST_ERROR


def test_too_few_points_are_noticed(monkeypatch):
    rng = np.random.default_rng(0)
    trials = on_schedule(
        [9, 8], np.zeros(60), rng.uniform(0.7, 1.3, 60), rng.uniform(0.2, 0.4, (60, 8))
    )

    def error(noise):
        bound, *draws = at_values(
            "aDDM", trials, {"drift_rate": 0.3, "noise": noise, "gaze_discount": 0}, "fixations"
        )
        monkeypatch.setattr("gazefit.model.grid_check.stored_draws", lambda *_: draws)
        return grid_error(bound, SimpleNamespace(data=bound.stan.design, posterior=None))

    assert error(0.8) < MOST_ERROR < error(0.35)

    monkeypatch.setattr("gazefit.model.grid_check.grid_error", lambda *_: 1.0)
    settings = ModelSettings(sampling={"draws": 20, "warmup": 20, "chains": 2, "retries": 0})
    fit = fitting.fit_model(resolve_model("DDM"), trials, settings)
    assert "accurate likelihood" in fit.attrs["no_evidence"]
    assert fitting.stored_model(fit)[1].finer == 4


@pytest.mark.slow
def test_glam_agrees_with_the_published_estimates(public_data):
    study = gazefit.load("krajbich2010")
    table = gazefit.summarise(study, gazefit.fit(study, "GLAM"))["parameters"].query(
        "level == 'unit'"
    )
    published = pd.read_csv(REFERENCE)
    for ours, (theirs, least) in {
        "drift_rate": ("v", 0.9),
        "noise": ("s", 0.9),
        "gaze_discount": ("gamma", 0.75),
    }.items():
        assert (
            np.corrcoef(table["mean"][table["parameter"] == ours], published[theirs])[0, 1] > least
        )


# Narrower than the defaults, around values that give response times like people's.
NARROW = {
    "confidence_slope": {"location": "normal(-4.5, 0.3)", "scale": "half_normal(0.2)"},
    "sample_cost": {"location": "normal(-2.9, 0.3)", "scale": "half_normal(0.2)"},
    "attention": {"location": "normal(-0.4, 0.3)", "scale": "half_normal(0.2)"},
    "prior_bias": {"location": "normal(0.7, 0.3)", "scale": "half_normal(0.2)"},
    "non_decision_time": {"location": "normal(-0.7, 0.2)", "scale": "half_normal(0.1)"},
    "lapse": {"fixed": 0.02},
}


def from_the_step_by_step_simulator(model, people, each):
    rng = np.random.default_rng(0)
    count, who = people * each, np.arange(people).repeat(each)
    ratings, confidence = rng.integers(11, size=(count, 2)), rng.integers(2, 6, (count, 2)) * 1.0
    long_first = rng.random(count) < 0.5
    schedule = np.where(long_first[:, None], [LONG, SHORT] * 10, [SHORT, LONG] * 10)
    fields = {
        "confidence": confidence,
        "deadline": LIMIT,
        "guess_range": np.tile([0.3, LIMIT], (count, 1)),
    }
    blank = on_schedule(ratings, np.zeros(count), np.ones(count), schedule, who, **fields)
    hierarchy, prior = (
        bind(model, blank, ModelSettings()).stan.hierarchy,
        (ratings.mean(), 1 / ratings.var(ddof=1)),
    )

    def experiment(seed):
        rng = np.random.default_rng(seed)
        truth, parts = draw_prior(hierarchy, 1, rng), []
        for person in range(people):
            own, values = (
                who == person,
                {k: v[0, person] for k, v in cell_parameters(hierarchy, *truth).items()},
            )
            choice, seconds = authors_process(
                ratings[own], confidence[own], long_first[own], values, prior, rng.integers(2**31)
            )
            parts.append([choice[:, 0], seconds[:, 0] + values["non_decision_time"]])
        choice, seconds = np.hstack(parts)
        guessed = rng.random(count) < 0.02
        choice = np.where(guessed, rng.integers(2, size=count), choice)
        seconds = np.where(guessed, rng.uniform(0.3, LIMIT, count), seconds)
        return Simulated(on_schedule(ratings, choice, seconds, schedule, who, **fields), truth)

    return experiment


def refits(people, each, simulations, **sampling):
    entry = ModelEntry(extends="Sampling", parameters=NARROW)
    model = resolve_model("Sampling", {"Sampling": entry}, watching="presentations")
    experiment = from_the_step_by_step_simulator(model, people, each)
    tables = refit(
        experiment, "simulator", range(simulations), model, ModelSettings(sampling=sampling), False
    )
    return {key: table.assign(model="Sampling") for key, table in tables.items()}


@pytest.mark.slow
def test_sampling_recovers_the_simulators_group_parameters():
    found = refits(6, 120, 1)["estimates"].query("level == 'location'")
    print(found.to_string())
    assert found["converged"].all()
    assert (
        abs(found["mean"] - found["true"]) < 0.75 * (found["hdi_high"] - found["hdi_low"])
    ).all()


@pytest.mark.slow
def test_sampling_passes_calibration_on_the_simulators_trials():
    table = assessing.calibration(refits(2, 30, 60, chains=2), {})["calibration"]
    print(table.to_string())
    assert set(table["verdict"]) == {"passed"}
