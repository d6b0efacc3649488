"""The checks of every run, on fits whose answers are known."""

import pytest

from gazefit.inference.store import open_tree
from gazefit.layout import Layout
from gazefit.output.style import save_figures
from gazefit.report.checks import presentation

GAZE = {
    "Delta-SM": {"learning_rate": {"group": 0.4}, "inverse_temperature": {"group": 1}},
    "RF-Val": {"value_slope": {"group": 0.8}, "gaze_precision": {"group": 3}},
}


def test_the_true_model_passes_and_one_that_ignores_history_does_not(small, checked, tmp_path):
    define = {"Flat": {"extends": "Fixed", "parameters": {"option_bias": {"scale": "none"}}}}
    truth = {"WSLS": {"win_stay": {"group": 3}, "lose_shift": {"group": -1}}}
    tables = checked(small({"games": 2, "truth": truth}, models=["Flat", "WSLS"], define=define))
    agrees = tables["predictive"].set_index(["model", "statistic"])["agrees"]
    assert agrees["WSLS"].all() and not agrees["Flat", "switching"]
    best, other = tables["loo"].itertuples()
    assert (best.model, best.held_out, best.observations) == ("WSLS", "participant", 6)
    assert -other.difference > 2 * other.difference_se
    assert "also puts WSLS first" in presentation.verdicts(tables)[1]

    drawn = save_figures(presentation.plates(tables), Layout(tmp_path), simulated=True)
    blocks = [block for section in presentation.sections(tables) for block in section.blocks]
    assert drawn == [block.name for block in blocks if hasattr(block, "name")]


def test_the_gaze_floor_is_found_to_be_uninformed(small, checked):
    tables = checked(small({"truth": GAZE, "games": 2}, models=["Gaze"]))
    rows = tables["prior_sensitivity"].query("level == 'location'").set_index("parameter")
    assert rows["diagnosis"]["gaze_floor"] == "not informed"
    assert rows["diagnosis"]["gaze_weight"] != "not informed"
    assert "Not informed by the data: gaze_floor (ε) in Gaze." in presentation.verdicts(tables)[-1]


def test_an_unconverged_fit_is_not_checked(small, checked):
    study = small(models=["WSLS"], sampling={"chains": 2, "draws": 20, "retries": 0})
    assert checked(study) == {}


def test_a_fixation_regression_inherits_the_failure_of_its_beliefs(small, checked, tmp_path):
    study = small(
        {"truth": GAZE},
        models=["Delta-SM", "Looks"],
        define={"Looks": {"extends": "RF-Val", "beliefs": "Delta-SM"}},
        sampling={"chains": 2, "draws": 20, "retries": 0},
    )
    checked(study)
    problems = open_tree(Layout(tmp_path).fit("Looks")).attrs["problems"]
    assert "its beliefs come from Delta-SM, which did not converge" in problems


@pytest.mark.parametrize(
    "show", [presentation.plates, presentation.sections, presentation.verdicts]
)
def test_absent_tables_show_nothing(show):
    assert not list(show({}))
