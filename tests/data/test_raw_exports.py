"""Files as experiment software wrote them, through an unedited draft."""

import time

import numpy as np
import pandas as pd
import pytest

from gazefit.cli import main
from gazefit.data.init import doubts, draft_study
from gazefit.errors import GazefitError


def test_jspsych_rows(case, drafted):
    trials, remarks = drafted(case("raw-jspsych-rows") / "t.csv")
    assert trials.earned.tolist() == [0, 1, 1, 0] and trials.responded.all()
    assert "raw jsPsych export. This keeps 4 of 11 rows" in remarks


def test_jspsych_json_with_a_practice_flag_and_a_missed_trial(drafted, tmp_path):
    rows = [{"task": "welcome", "response": " "}, {"response": {"age": 31}}]
    trials = [
        ("f", 9, True),
        ("f", 1, False),
        (None, None, False),
        ("j", 3, False),
        ("f", 2, False),
    ]
    for key, reward, practice in trials:
        rows.append({"task": "fixation", "stimulus": '<p class="a">+,\n</p>'})
        rows.append({"task": "bandit", "response": key, "reward": reward, "practice": practice})
    frame = pd.DataFrame(rows).assign(subject="s1", trial_type="html-keyboard-response")
    frame.reset_index(names="trial_index").to_json(tmp_path / "t.json", orient="records")
    trials, _ = drafted(tmp_path / "t.json")
    assert trials.options == ("f", "j") and trials.choice.tolist() == [0, -1, 1, 0]


def test_psychopy_loops(drafted, tmp_path):
    for who, last in {"01": 4, "02": 5}.items():
        rows = ["space,,,,", ",0,,left,9", "space,,,,", ",,0,left,1", ",,1,None,", ",,2,right,2"]
        rows += [f",,3,left,{last}", "space,,,,"]
        header = "intro.keys,practice.thisN,trials.thisN,key_resp.keys,reward,participant,expName,"
        text = "\n".join([header, *(f"{row},{who},bandit," for row in rows)])
        (tmp_path / f"{who}_bandit_10h{last}.csv").write_text(text, encoding="utf-8-sig")
    trials, remarks = drafted(tmp_path / "*.csv")
    np.testing.assert_array_equal(trials.earned, [1, np.nan, 2, 4, 1, np.nan, 2, 5])
    assert trials.options == ("left", "right") and "raw PsychoPy export" in remarks


def test_bids_events(drafted, tmp_path):
    for who in (1, 2):
        (folder := tmp_path / f"sub-0{who}/func").mkdir(parents=True)
        for run in (1, 2):
            rows = ["onset duration trial_type choice reward", "0 1 cue n/a n/a"]
            rows += [f"1 1 decision A {who}", "2 1 cue n/a n/a", "3 1 decision n/a n/a"]
            rows += [f"5 1 decision B {run}", "7 1 decision B 7"]
            file = folder / f"sub-0{who}_task-bandit_run-{run}_events.tsv"
            file.write_text("\n".join(rows).replace(" ", "\t"))
    trials, remarks = drafted(tmp_path / "sub-*/func/*_events.tsv")
    games = trials.ids.iloc[trials.game_start, :2].to_numpy().tolist()
    assert games == [["01", "1"], ["01", "2"], ["02", "1"], ["02", "2"]]
    assert trials.choice.tolist() == [0, -1, 1, 1] * 4
    assert "raw BIDS export" in remarks and "afresh with each 'run'" in remarks


def test_a_raw_export_is_never_drafted_without_a_doubt(drafted, frame, tmp_path):
    frame.assign(trial_type="keyboard", trial_index=frame.index).to_csv(tmp_path / "t.csv")
    assert "Every row is read as a trial" in drafted(tmp_path / "t.csv")[1]


def test_files_that_the_shell_listed(frame, tmp_path, monkeypatch, study_trials):
    monkeypatch.chdir(tmp_path)
    for who, rows in frame.groupby("participant"):
        rows.drop(columns="participant").to_csv(f"bandit_{who}.csv", index=False)
    assert main(["init", "bandit_007.csv", "bandit_p2.csv", "bandit_p10.csv"]) == 0
    assert "bandit_{participant}.csv" in (tmp_path / "study.yaml").read_text()
    trials = study_trials(tmp_path / "study.yaml")
    assert trials.ids["participant"].tolist() == frame["participant"].tolist()


@pytest.mark.parametrize(
    ("gaze", "reward"),
    [("dwell{}", "r{}"), ("arm{}_gaze_ms", "arm{}_reward"), ("Option {} fixation", "payoff.{}")],
)
def test_numbered_groups(drafted, frame, tmp_path, gaze, reward):
    looks = frame[["gaze_1", "gaze_2", "gaze_3"]].to_numpy()
    frame = frame.rename(columns={f"gaze_{k}": gaze.format(k) for k in (1, 2, 3)})
    for k in (3, 1, 2):
        frame[reward.format(k)] = frame["reward"].where(frame["choice"] == k, 10 * k)
    frame.to_csv(tmp_path / "t.csv")
    trials, _ = drafted(tmp_path / "t.csv")
    np.testing.assert_allclose(trials.gaze, looks / looks.sum(axis=1, keepdims=True))
    np.testing.assert_array_equal(trials.rewards, frame[[reward.format(k) for k in (1, 2, 3)]])


def test_a_table_of_fixations_is_called_one(case, tmp_path):
    with pytest.raises(GazefitError, match=r"hold fixations.*`data\.fixations`"):
        draft_study(case("fixations-without-trial") / "f.csv", tmp_path / "s.yaml")


def test_no_header(case, tmp_path, study_trials):
    draft = draft_study(case("no-header") / "t.csv", tmp_path / "s.yaml")
    assert "has no header" in " ".join(doubts(draft))
    draft = draft.replace("header: false", "header: false\n  compute: {id: 1}")
    for role, column in {"participant": "id", "choice": "column_3", "reward": "column_4"}.items():
        draft = draft.replace(f"{role}: FILL_IN", f"{role}: {column}")
    (tmp_path / "s.yaml").write_text(draft.replace("FILL_IN, FILL_IN_TOO", "1, 2"))
    assert study_trials(tmp_path / "s.yaml").earned.tolist() == [12, 40, 37, 15]


def test_spaces_row_names_and_true_or_false(case, drafted, study_trials):
    assert drafted(case("space-separated") / "t.txt")[0].earned.tolist() == [3, 5, 4, 1]
    trials = study_trials(case("header-mistaken") / "s.yaml")
    np.testing.assert_array_equal(trials.earned, [3, np.nan, 4, 1])
    folder = case("true-false-rewards")
    assert study_trials(folder / "s.yaml").earned.tolist() == [1, 0, 0, 1]
    assert drafted(folder / "t.csv")[0].earned.tolist() == [1, 0, 0, 1]


def test_five_thousand_columns_take_seconds(read, frame):
    kinds = [frame["trial"], frame["reward"], frame["kind"]]
    more = pd.DataFrame({f"x{k}": kinds[k % 3] for k in range(5000 - frame.shape[1])})
    started = time.process_time()
    trials = read(pd.concat([frame, more], axis=1))
    assert time.process_time() - started < 20
    assert trials.covariates.shape[1] == 5000
    assert trials.covariates["x4000"].tolist() == frame["reward"].tolist()
