import re

import numpy as np
import pandas as pd
import pytest

from browser import check_page
from gazefit.config.load import bundled_studies
from gazefit.config.yaml_files import read_yaml
from gazefit.papers.stojic2020.figures import paper_plates
from gazefit.report.conclusions import conclusions
from gazefit.report.figures.plates import data_plates, plates
from report.made_up import COLUMNS, MadeUp, lab_table

ODD = ["<script>alert(1)</script>", "=1+1", "$(x) $\\frac"]


def test_the_replica_gets_every_panel_of_the_paper(tmp_path):
    design = read_yaml(bundled_studies()["stojic2020"])["data"]["simulate"]
    design |= {"participants": 3, "games": {"decreasing": 2, "v_shaped": 2}, "trials": 12}
    made = MadeUp(tmp_path, {"extends": "stojic2020", "data": {"simulate": design}})
    drawn = {plate.name: plate for plate in [*paper_plates(made.results), *plates(made.results)]}
    for number, letters in {2: "ABCD", 3: "ABCDEFGH", 4: "ABCD"}.items():
        titles = [axes.get_title("left") for axes in drawn[f"figure-{number}"].figure.axes]
        assert "".join(title[0] for title in titles) == letters
    assert len(drawn["figure-1C"].figure.axes) == 2
    assert {f"posterior-{name}" for name in made.study.fitted} <= drawn.keys()
    assert {f"evidence-{name}" for name in made.study.ranked} <= drawn.keys()
    assert all(axes.get_xlabel() for plate in drawn.values() for axes in plate.figure.axes)

    true = made.results.estimate("KFL-aUCB", "effective_gaze_weight")["generating"]
    assert true == 4 * (1 - 0.18)
    marks = [
        [line.get_xdata()[0] for line in axes.lines if line.get_label() == "generating value"]
        for axes in (drawn["figure-3"].figure.axes[-1], drawn["figure-2"].figure.axes[-1])
    ]
    assert marks == [[0.29], []]
    assert len(made.results.tables["claims"]) == 34

    said = conclusions(made.results)
    assert len(said) == 5 and len(" ".join(said).split()) < 220
    assert said[3].startswith("The data were simulated from KFL-aUCB")


def test_binary_rewards_are_bars_of_their_shares(tmp_path):
    table = lab_table()
    table["reward"] = np.where(table["reward"] > 4 + 2 * (table["choice"] == "B"), 1, -1)
    (plate,) = data_plates(MadeUp(tmp_path, {"models": ["WSLS"]}, table).results)
    (axes,) = plate.figure.axes
    shares = pd.crosstab(table["choice"], table["reward"], normalize="index").to_numpy()
    assert [bar.get_height() for bar in axes.patches] == pytest.approx(shares.ravel())
    assert [label.get_text() for label in axes.get_xticklabels()] == ["−1", "1"]
    assert not axes.lines


def test_the_papers_analysis_of_data_without_gaze_says_what_it_skips(tmp_path):
    study = {"extends": "stojic2020", "data": {"path": "trials.csv", "columns": COLUMNS}}
    study |= {"options": ["A", "B"], "reward_variance": 2, "credit": "The Example Lab"}
    study["models"] = ["KF-SM", "KF-UCB", "KFL-UCB", "KFL-aUCB", "AF-uPE"]
    made = MadeUp(tmp_path, study, unconverged=["KFL-UCB"])
    captions = made.publish()
    assert not {"figure-3", "figure-4"} & captions.keys()
    assert "Left out for want of their data or models: A." in captions["figure-2"]
    assert "has not converged" in captions["figure-2"]
    assert "has not converged" in captions["posterior-KFL-UCB"]

    text = check_page(made.layout.report)
    assert "simulated" not in text.lower()
    assert text.index("Conclusions") < text.index("Warnings") < text.index("Figure 2.")
    assert "KFL-UCB has not converged: R-hat 1.200 is above 1.01" in text
    assert "KFL-aUCB: not fitted without gaze before the choice" in text
    assert "figures without data or models here: 3 and 4" in text
    assert re.search(r"KF-UCB\s+uncertainty_bonus\s+log link, location normal\(-0.5, 1\)", text)
    assert re.search(r"Credit\s+The Example Lab.*Engine\s+stanli\s+Sampler\s+nutpie", text, re.S)


def test_users_names_stay_text(tmp_path):
    table = lab_table(ODD, ODD).rename(columns={"group": "=<b>$x"})
    table["=<b>$x"] = table["game_type"] = table["participant"]
    (tmp_path / "own.stan").write_text("parameters { real rate; }")
    effect = {"extends": "Fixed", "parameters": {"option_bias": {"by": ["=<b>$x"]}}}
    define = {"_By": effect | {"description": ODD[0]}, "Own": {"stan": "own.stan"}}
    study = {"title": ODD[0], "options": ODD, "models": list(define), "define": define}
    made = MadeUp(tmp_path, study, table)
    captions = made.publish()
    assert "Only the first are shown" in captions["posterior-Own"]

    text = check_page(made.layout.report)
    assert f"=<b>$x: {ODD[0]} - {ODD[2]} on option_bias[=1+1]" in text
    assert "the program own.stan" in text
    assert str(tmp_path) not in text
    for path in made.layout.table("*").parent.glob("*.csv"):
        cells = pd.read_csv(path, dtype=str).stack()
        assert not cells.str.startswith("=").any(), path.name
