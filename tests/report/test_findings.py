import numpy as np
import pandas as pd
import pytest

from gazefit.jobs import plan
from gazefit.report.statements import recovery
from gazefit.study.bandit import BanditStudy
from report.made_up import COLUMNS, MadeUp, lab_table

SIMULATED = {
    "data": {
        "simulate": {
            "participants": 4,
            "trials": 10,
            "conditions": ["drug", "control"],
            "option_means": [1, 2],
            "truth": {
                "KF-UCB": {
                    "initial_variance": {"group": 4},
                    "inverse_temperature": {"group": 1.2},
                    "uncertainty_bonus": {"group": 1, "shift": {"drug": 0.7}},
                }
            },
        }
    },
    "options": ["A", "B"],
    "reward_variance": 2,
    "models": ["KF-SM", "KF-UCB", "KFL-UCB", "By"],
    "define": {
        "By": {"extends": "KF-UCB", "parameters": {"uncertainty_bonus": {"by": ["condition"]}}}
    },
}


def claims_of(made):
    table = pd.read_csv(made.layout.table("claims"), dtype=str, keep_default_na=False)
    return table.set_index("claim")


def test_generating_values_belong_to_models_of_the_same_equations(tmp_path):
    rows = MadeUp(tmp_path, SIMULATED).results.tables["parameters"].dropna(subset="generating")
    assert set(rows["model"]) == {"KF-UCB", "By", "By-no-effects"}
    own = rows[rows["model"] == "By"]
    assert own[["parameter", "term", "generating"]].to_numpy().tolist() == [
        ["initial_variance", "", 4],
        ["inverse_temperature", "", 1.2],
        ["uncertainty_bonus", "condition: drug - control", 0.7],
    ]


def test_every_published_result_gets_a_row(tmp_path):
    estimates = {
        "KF-UCB": {"inverse_temperature": 0.6, "initial_variance": 9},
        "KF-SM": {"inverse_temperature": 0.6},
        "KFL-UCB": {"laziness": 0.5},
        "Gaze": {"gaze_floor": 0.2},
    }
    comparisons = {name: ["KF-SM", "KF-UCB"] for name in ("right", "wrong")}
    comparisons["tied"] = ["By", "KF-UCB"]
    best = {"right": "KF-SM", "wrong": "KF-UCB", "tied": "By", "choice": "KF-SM", "other": "Gaze"}
    study = SIMULATED | {"comparisons": comparisons}
    study["published"] = {"estimates": estimates, "best": best}
    made = MadeUp(tmp_path, study, unconverged=["KFL-UCB"], evidence={"By": (-1020.1, 0.1)})
    rows = claims_of(made)[["ours", "agrees", "generating"]]
    assert {claim: list(row) for claim, row in rows.iterrows()} == {
        "Best model: right": ["KF-SM", "True", "KF-UCB"],
        "Best model: wrong": ["KF-SM", "False", "KF-UCB"],
        "Best model: tied": ["tie of KF-UCB and By", "", "KF-UCB"],
        "Best model: choice": ["not established", "", "KF-UCB"],
        "Best model: other": ["not fitted", "", ""],
        "KF-UCB: inverse_temperature": ["0.5", "True", "1.2"],
        "KF-UCB: initial_variance": ["0.5", "False", "4.0"],
        "KF-SM: inverse_temperature": ["0.5", "True", ""],
        "KFL-UCB: laziness": ["not established", "", ""],
        "Gaze: gaze_floor": ["not fitted", "", ""],
    }


def test_claims_about_real_data_have_no_generating_value(tmp_path):
    study = {"models": ["WSLS"]}
    made = MadeUp(tmp_path, study | {"published": {"estimates": {"WSLS": {"win_stay": 1}}}})
    assert "generating" not in claims_of(made)


@pytest.mark.parametrize(
    ("settings", "columns"),
    [
        ({"option_means": {"by": "game", "values": {1: [1, 2], 2: [2, 1]}}}, {}),
        ({}, {"chosen_rank": "rank"}),
    ],
)
def test_descriptive_statistics_match_a_plain_loop(tmp_path, settings, columns):
    table = lab_table()
    best = table["game"].map({1: "B", 2: "A"})
    table["rank"] = np.where(table["choice"] == best, 1, 2)
    table["on_best"] = table["gaze_0"].where(best == "A", table["gaze_1"])
    data = {"path": "trials.csv", "columns": COLUMNS | columns | {"gaze": ["gaze_0", "gaze_1"]}}
    study = {"data": data, "options": ["A", "B"], "models": ["WSLS"], "blocks": 3} | settings
    results = MadeUp(tmp_path, study, table).results

    last = {}
    for (participant, _), game in table.groupby(["participant", "game"]):
        last.setdefault(participant, []).append(game.tail(len(game) // 3))
    expected = {
        "choices": [(pd.concat(games)["rank"] == 1).mean() for games in last.values()],
        "gaze": [pd.concat(games)["on_best"].mean() for games in last.values()],
        "reward": [np.mean([game["reward"].mean() for game in games]) for games in last.values()],
    }
    for measure, each in expected.items():
        name, rank = ("block_means", {}) if measure == "reward" else ("rank_shares", {"rank": 1})
        (row,) = results.rows(name, measure=measure, block=3, **rank).itertuples()
        assert (row.mean, row.sem) == pytest.approx((np.mean(each), np.std(each, ddof=1) / 2))

    curve = results.rows("reward_densities", rank=1)
    assert np.trapezoid(curve["density"], curve["x"]) == pytest.approx(1, abs=0.03)


def test_rewards_of_few_values_are_counted(tmp_path):
    table = lab_table()
    table["reward"] = (table["reward"] > 6).astype(int)
    rows = MadeUp(tmp_path, {"models": ["WSLS"]}, table).results.rows(
        "reward_densities", option="A"
    )
    wins = table.loc[table["choice"] == "A", "reward"].mean()
    assert rows[["x", "density"]].to_numpy() == pytest.approx(np.array([[0, 1 - wins], [1, wins]]))


def test_the_jobs_see_the_models_that_were_fitted(tmp_path):
    """A parameter that is only given a link stays fixed on its way through a job's arguments."""
    entry = {"extends": "KF-SM", "parameters": {"laziness": {"link": "logit"}}}
    made = MadeUp(tmp_path, {"models": ["Linked"], "define": {"Linked": entry}})
    assert (
        BanditStudy(**plan.report(made.file, made.layout).spec["study"]).fitted == made.study.fitted
    )


def test_a_missed_generating_value_is_named(tmp_path):
    estimates = {"initial_variance": (4.1, 0.2), "condition: drug - control": (0.6, 0.2)}
    made = MadeUp(tmp_path, SIMULATED | {"models": ["By"]}, estimates=estimates)
    assert next(recovery(made.results)) == (
        "The data were simulated from KF-UCB. The 95% HDI holds the generating value for 2 of 3 "
        "group-level estimates, and misses it for inverse_temperature in By."
    )
