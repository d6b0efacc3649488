"""Timed models in the checks on request, and beside the analysis of Frömer et al."""

import pandas as pd
import pytest

import gazefit

QUICK = {"chains": 2, "draws": 400}
DDM = {
    "drift_rate": {"group": 0.3, "scale": 0.2},
    "noise": {"group": 0.8, "scale": 0.1},
    "lapse": {"group": 0.02},
}
LOGIT = {
    "utility": "weight * rating",
    "parameters": {"weight": {"link": "log", "location": "normal(0, 1)"}},
}


@pytest.mark.slow
def test_recovery_and_design_analysis_of_rated_choices(tmp_path):
    study = {
        "task": "value_choice",
        "data": {"simulate": {"participants": 3, "trials": 40, "truth": {"DDM": DDM}}},
        "models": ["DDM", "Blind", "Logit"],
        "define": {
            "Blind": {"extends": "DDM", "parameters": {"drift_rate": {"fixed": 1e-6}}},
            "Logit": LOGIT,
        },
        "sampling": QUICK,
        "checks": {
            "parameter_recovery": {"models": ["DDM"], "simulations": 2},
            "design_analysis": {
                "participants": [2],
                "simulations": 2,
                "comparison": "choice_and_viewing",
            },
        },
    }
    tables = gazefit.run(study, tmp_path, cores=1).tables
    assert set(tables["evidence"]["comparison"]) == {"choice", "choice_and_viewing"}
    assert tables["design_analysis"].query("true_model")["count"].item() == 2
    assert (tables["parameter_recovery"]["failed_fits"] == 0).all()


@pytest.mark.slow
def test_a_learning_diffusion_is_recovered(tmp_path):
    truth = DDM | {
        "drift_rate": {"group": 1},
        "learning_rate": {"group": 0.3},
        "non_decision_time": {"group": 0.3},
    }
    design = {
        "participants": 4,
        "games": 3,
        "trials": 20,
        "option_means": [1, 2],
        "truth": {"Delta-DDM": truth},
    }
    study = {
        "data": {"simulate": design},
        "options": ["a", "b"],
        "reward_variance": 1,
        "models": ["Delta-DDM", "Delta-Race"],
    }
    tables = gazefit.run(study, tmp_path, cores=1).tables
    assert tables["evidence"]["model"][0] == "Delta-DDM" and tables["evidence"]["reliable"].all()
    found = tables["parameters"].query("model == 'Delta-DDM' and level == 'group'")
    assert (abs(found["mean"] - found["generating"]) < 3 * found["sd"]).all()
    assert tables["beliefs"]["value"].notna().all()


@pytest.mark.slow
def test_both_analyses_share_one_folder(public_data, tmp_path):
    people = pd.read_csv(public_data / "fromer2022/study1.csv")["subject"].unique()
    study = gazefit.load(
        "fromer2022_study1",
        exclude={"participants": people[4:].tolist()},
        models=["Bayesian", "DDM"],
        regressions={"choice": None, "log_rt": None},
        sampling=QUICK,
    )
    results = gazefit.run(study, tmp_path, cores=1)
    assert set(results.tables["parameters"]["model"]) == {"Bayesian", "DDM"}
    assert results.tables["evidence"]["reliable"].tolist() == [True]
    assert "From the paper" in results.report.read_text("utf-8")
    assert {"posterior-DDM", "checks-predictive"} < results.figures.keys()
