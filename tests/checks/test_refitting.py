"""The simulate-and-refit loop, and calibration with and without an error in the likelihood."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from gazefit.checks import assessing
from gazefit.checks.refitting import own_design, refit
from gazefit.model.bound import bind
from gazefit.model.fitting import fit_model, fitted_beliefs
from gazefit.model.settings import ModelSettings
from gazefit.report.checks import presentation
from gazefit.study.check import study_trials
from gazefit.tasks import load_study


def bound_to(config, name):
    model, trials = config.fitted[name], study_trials(config)
    settings = ModelSettings(**config.settings_for(model))
    if not model.beliefs:
        return bind(model, trials, settings)
    source = fit_model(config.fitted[model.beliefs], trials, settings)
    return bind(model, trials, settings, fitted_beliefs(source, trials))


def refits(bound, simulations, model=None, fit=None):
    experiment, name = own_design(bound, bound, fit), bound.model.name
    tables = refit(
        experiment, f"prior/{name}", simulations, model or bound.model, bound.settings, False
    )
    return {key: table.assign(model=name, generating=name) for key, table in tables.items()}


def test_a_simulation_does_not_depend_on_its_batch(small):
    bound = bound_to(small().config, "Stay")
    together, alone = refits(bound, [0, 1]), refits(bound, [1])
    for name, table in alone.items():
        second = together[name].query("simulation == 2").reset_index(drop=True)
        pd.testing.assert_frame_equal(second, table)
    units = together["estimates"].query("level == 'unit'")
    assert units["true"].nunique() == 12
    assert np.abs(units["mean"] - units["true"]).mean() < 0.6


def test_rivals_see_the_same_data(small):
    stay, rival = (bound_to(small().config, name) for name in ("Stay", "WSLS"))
    own, other = own_design(stay, stay)(7), own_design(stay, rival)(7)
    np.testing.assert_array_equal(own.trials.choice, other.trials.choice)
    assert (own.trials.choice != own_design(stay, stay)(8).trials.choice).any()
    assert own.truth is not None and other.truth is None


def test_an_unconverged_fit_gives_no_truth_and_no_verdict(small):
    posterior = xr.Dataset({"location": (("chain", "draw", "parameter"), np.zeros((2, 5, 1)))})
    fit = xr.DataTree.from_dict({"posterior": posterior})
    fit.attrs["converged"] = 0
    parts = refits(bound_to(small().config, "Stay"), range(3), fit=fit)
    assert parts["fits"]["converged"].tolist() == [False] * 3
    tables = assessing.parameter_recovery(parts, {"truth": "posterior"})
    tables |= assessing.calibration(parts, {})
    recovery, calibration = presentation.verdicts(tables)
    assert "no result" in recovery and "inconclusive" in calibration
    assert not list(presentation.plates(tables))
    assert len(presentation.sections(tables)) == 2


def test_unconverged_refits_are_counted_and_keep_their_ranks(small):
    config = small(sampling={"chains": 2, "draws": 20, "retries": 0}).config
    parts = refits(bound_to(config, "Stay"), range(2))
    table = assessing.calibration(parts, {})["calibration"]
    assert set(table["verdict"]) == {"inconclusive"} and set(table["failed_fits"]) == {2}
    assert parts["ranks"]["simulation"].nunique() == 2


@pytest.mark.slow
@pytest.mark.parametrize("name", load_study("calibration").config.checks.calibration.models)
def test_calibration_passes(name):
    parts = refits(bound_to(load_study("calibration").config, name), range(100))
    assert set(assessing.calibration(parts, {})["calibration"]["verdict"]) == {"passed"}


@pytest.mark.slow
def test_calibration_fails_with_an_error_in_the_likelihood():
    """The bonus goes to the variance, where Eq. 4 gives it to the standard deviation."""
    bound = bound_to(
        load_study("calibration").config.model_copy(update={"engine": "stanli"}), "Ideal-UCB-sticky"
    )
    outputs = bound.model.equations.outputs
    assert "sqrt(variance)" in outputs["utility"]
    wrong = outputs | {"utility": outputs["utility"].replace("sqrt(variance)", "variance")}
    equations = bound.model.equations.model_copy(update={"outputs": wrong})
    mistaken = bound.model.model_copy(update={"equations": equations})
    tables = assessing.calibration(refits(bound, range(100), mistaken), {})
    print(tables["calibration"].to_string())
    assert set(tables["calibration"]["verdict"]) == {"failed"}
    assert "FAILED" in presentation.verdicts(tables)[0]
