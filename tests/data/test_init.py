"""The drafted study file reads a table rightly, or says what is in doubt."""

import pytest
import yaml

from gazefit.data.config import TrialSettings
from gazefit.data.init import doubts, draft_study
from gazefit.data.read import read_trials


@pytest.fixture
def draft(tmp_path):
    def draft(frame, name="t.csv"):
        frame.to_csv(tmp_path / name, index=False)
        text = draft_study(tmp_path / name, tmp_path / "study.yaml")
        return yaml.safe_load(text), " ".join(doubts(text))

    return draft


def trials_of(study, folder):
    settings = TrialSettings(data=study["data"], options=study["options"])
    return read_trials(settings.model_copy(update={"data": settings.data.anchored(folder)}))


def test_usual_names(draft, frame):
    names = {"participant": "Subject ID", "game": "Block", "trial": "trial_nr", "reward": "Payoff"}
    study, _ = draft(frame.rename(columns=names))
    columns = names | {"choice": "choice", "gaze": ["gaze_1", "gaze_2", "gaze_3"]}
    assert study["data"] == {"path": "t.csv", "columns": columns}
    assert study["options"] == [1, 2, 3]


@pytest.mark.parametrize(
    "labels",
    [
        ["yes", "no", "007"],
        ["<script>", "=1+1", "$(x)"],
        ["a: b", "../x #y", "line\nmodels: []"],
        ["1e3", "010", "1_0"],
    ],
)
def test_users_text_stays_text(draft, frame, tmp_path, labels):
    frame["choice"] = [labels[choice - 1] for choice in frame["choice"]]
    frame["odd\u2028seed: 2\x07"] = 1
    study, _ = draft(frame, "my é: [1] {x}.csv")
    assert sorted(study["options"]) == sorted(labels) and study["seed"] == 1
    trials = trials_of(study, tmp_path)
    assert [trials.options[choice] for choice in trials.choice] == frame["choice"].tolist()


def test_a_code_for_no_response(draft, frame):
    frame.loc[[3, 9], ["choice", "reward"]] = 0
    study, remarks = draft(frame)
    assert (study["options"], study["data"]["missed"]) == ([1, 2, 3], [0])
    assert "no response" in remarks


def test_options_counted_from_zero_are_not_missed(draft, frame):
    assert draft(frame.eval("choice = choice - 1"))[0]["options"] == [0, 1, 2]


@pytest.mark.parametrize(
    ("change", "remark"),
    [
        (lambda f: f.rename(columns={"choice": "wahl"}), "suggests the choice"),
        (lambda f: f.rename(columns={"game": "spiel"}), "same trial more than once"),
        (lambda f: f.assign(reward=f["reward"].abs().cumsum()), "running total"),
        (lambda f: f.drop(columns="trial"), "must be in trial order"),
        (lambda f: f.assign(trial=f.index).rename(columns={"game": "block"}), "not read as a new"),
    ],
)
def test_doubts_are_marked(draft, frame, change, remark):
    assert remark in draft(change(frame))[1]


@pytest.mark.parametrize(
    ("folder", "columns", "games", "trials", "remark"),
    [
        ("gershman2018", {"participant": "subject", "game": "block"}, 880, 8800, ""),
        ("gershman2018_experiment1", {"game": "block", "reward": "reward"}, 900, 9000, ""),
        ("speekenbrink2015", {"participant": "id2", "choice": "deck"}, 80, 16000, "'block' is not"),
        ("hayes2025", {"game": "context", "choice": "chosen_option"}, 166, 4980, "saw them all"),
        ("bahrami2020", {"participant": "id", "reward": "reward"}, 965, 139816, "trial order"),
    ],
)
def test_real_tables(public_data, tmp_path, folder, columns, games, trials, remark):
    text = draft_study(next((public_data / folder).glob("*.csv")), tmp_path / "study.yaml")
    study = yaml.safe_load(text)
    assert columns.items() <= study["data"]["columns"].items()
    assert remark in " ".join(doubts(text))
    found = trials_of(study, tmp_path)
    assert (len(found.game_start), len(found)) == (games, trials)
    assert "sides" not in study["data"] and "keep" not in study["data"]
    assert found.complete_feedback == (folder == "hayes2025")
