"""The checks on request, through the command line."""

import pandas as pd
import pytest

from small_study import gazefit, write_study


def test_a_small_calibration_runs_from_the_command_line(small, tmp_path):
    narrow = {
        "learning_rate": {"location": "normal(-0.5, 0.4)", "scale": "none"},
        "inverse_temperature": {"location": "normal(0.5, 0.4)", "scale": "half_normal(0.2)"},
    }
    study = small(
        {"participants": 3, "trials": 15},
        models=["Delta"],
        define={"Delta": {"extends": "Delta-SM", "parameters": narrow}},
        sampling={"chains": 2, "draws": 600, "target_accept": 0.9},
        checks={"calibration": {"models": ["Delta"], "simulations": 20}, "batch": 20},
    )
    gazefit("run", study.path, "--cores", 1, "--", "calibration", cwd=tmp_path)
    folder = tmp_path / "results/small/checks/calibration"
    ranks = pd.read_csv(folder / "tables/calibration_ranks.csv").groupby(["parameter", "level"])
    assert (ranks.size() == 20).all()
    assert ranks["position"].mean().between(0.3, 0.7).all()  # 3 standard errors of a uniform's
    page = (folder / "report.html").read_text(encoding="utf-8")
    assert "Calibration of Delta passed in 20 simulations" in page


@pytest.mark.slow
def test_checks_of_recorded_data_reach_the_report(tmp_path):
    checks = {
        "parameter_recovery": {"models": ["Stay"], "simulations": 2},
        "model_recovery": {"simulations": 2},
        "prior_width": {},
        "later_trials": {},
    }
    define = {"Stay": {"choice": ["perseveration"]}}
    sampling = {"chains": 2, "target_accept": 0.95}
    study = write_study(
        tmp_path,
        models=["Stay", "WSLS"],
        define=define,
        sampling=sampling,
        checks=checks,
        engine="stanli",
    )
    gazefit("run", study, "--cores", 1, cwd=tmp_path)
    folder = tmp_path / "results/small"
    page = (folder / "report.html").read_text(encoding="utf-8")
    for check, simulated in zip(checks, [True, True, False, False], strict=True):
        assert set(pd.read_csv(folder / f"tables/{check}.csv")["simulated"]) == {simulated}
        caption = (folder / f"figures/checks-{check}.txt").read_text(encoding="utf-8")
        assert caption.endswith("Simulated data.\n") == simulated
    for words in (
        "Parameter recovery of Stay",
        "Model recovery, in wins",
        "half and twice",
        "earlier ones puts",
    ):
        assert words in page
    evidence = pd.read_csv(folder / "tables/prior_width.csv").query("model == 'Stay'")
    assert evidence["log_evidence"].nunique() == 3

    refused = gazefit("run", study, "--", "calibration", cwd=tmp_path, succeeds=False)
    assert "no study of this run has `calibration`" in refused


@pytest.mark.slow
def test_design_analysis_runs_alone_and_finds_a_large_effect(small, tmp_path):
    by = {"choice": ["perseveration"], "parameters": {"perseveration": {"by": ["condition"]}}}
    truth = {"By": {"perseveration": {"group": 0, "scale": 0.2, "shift": {"drug": 2}}}}
    study = small(
        {"conditions": ["control", "drug"], "truth": truth},
        define={"By": by},
        models=["By"],
        checks={"design_analysis": {"participants": [2, 16], "simulations": 3}},
    )
    gazefit("run", study.path, "--cores", 1, "--", "design_analysis", cwd=tmp_path)
    folder = tmp_path / "results/small"
    assert not (folder / "fits").exists()
    table = pd.read_csv(folder / "checks/design_analysis/tables/design_analysis.csv")
    large = table.query("participants == 16 and model == 'By'")
    assert dict(zip(large["outcome"], large["count"], strict=True)) == {"wins": 3, "detects": 3}
    page = (folder / "checks/design_analysis/report.html").read_text(encoding="utf-8")
    assert "the true model, By, wins" in page
