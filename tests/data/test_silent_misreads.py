"""Files and settings that could give a plausible wrong result give the right one."""

import numpy as np
import pandas as pd
import pytest
from pydantic import ValidationError

from gazefit.data.option_order import in_option_order
from gazefit.errors import GazefitError


def test_losses_are_subtracted(case, drafted):
    trials, doubts = drafted(case("init-ignores-losses") / "t.csv")
    assert trials.earned.tolist() == [1, -1, -1, 1]
    assert "'gain' less the size of 'loss'" in doubts


@pytest.mark.parametrize(
    ("columns", "remark"),
    [
        ({"Win": [5, 0, 2, 7], "Loss amount": [0, 3, 4, 0]}, "less the size"),
        ({"reward": [5, None, 2, 7], "punishment": [None, -3, -4, None]}, "less the size"),
        ({"outcome": [5, -3, -2, 7], "gain": [5, 0, 2, 7], "loss": [0, 3, 4, 0]}, "to include"),
    ],
)
def test_losses_however_they_are_written(drafted, tmp_path, columns, remark):
    pd.DataFrame({"id": "a", "choice": [1, 2, 1, 2]} | columns).to_csv(tmp_path / "t.csv")
    trials, doubts = drafted(tmp_path / "t.csv")
    assert trials.earned.tolist() == [5, -3, -2, 7] and remark in doubts


@pytest.mark.parametrize("task", ["bandit2arm", "bandit4arm", "igt", "prl"])
def test_hbayesdm_tables(public_data, drafted, task):
    file = public_data / f"hbayesdm/{task}_exampleData.txt"
    table = pd.read_csv(file, sep="\t").sort_values("subjID", kind="stable")
    trials, _ = drafted(file)
    paid = table["outcome"] if "outcome" in table else table["gain"] + table["loss"]
    assert trials.earned.tolist() == paid.tolist()
    assert (trials.choice + 1).tolist() == table["choice"].tolist()
    assert len(trials.game_start) == table["subjID"].nunique()


def test_a_full_stop_that_was_rewarded_is_a_key(case, drafted):
    trials, doubts = drafted(case("full-stop-key") / "t.csv")
    assert [trials.options[choice] for choice in trials.choice] == list("z.,z.,")
    assert trials.responded.all() and "'.' is read as an option" in doubts


def test_a_full_stop_without_a_reward_is_a_miss(frame, drafted, tmp_path):
    frame.loc[[3, 9], ["choice", "reward"]] = np.nan
    frame.to_csv(tmp_path / "t.csv", na_rep=".")
    assert np.flatnonzero(~drafted(tmp_path / "t.csv")[0].responded).tolist() == [3, 9]


def test_an_id_that_looks_like_a_decimal(case, study_trials):
    assert set(study_trials(case("exclude-id-1.10") / "s.yaml").ids["participant"]) == {"1.1"}


def test_conditions_that_are_the_same_number(read, frame):
    frame["kind"] = np.where(frame["game"] == 1, "1.1", "1.10")
    trials = read(frame, option_means={"by": "kind", "values": {"1.1": [3, 2, 1], "1.10": 0}})
    expected = np.where(frame["game"] == 1, frame["choice"], 1)
    assert trials.measures["chosen_rank"].tolist() == expected.tolist()


def test_columns_in_another_order_than_the_options(case, study_trials, read, frame):
    with pytest.raises(GazefitError, match=r"Write \[gaze_right, gaze_left\]"):
        study_trials(case("gaze-columns-swapped") / "s.yaml")
    with pytest.raises(ValidationError, match=r"columns\.rewards.*Write \[r1, r2, r3\]"):
        read(frame, columns={"rewards": ["r2", "r1", "r3"]})


@pytest.mark.parametrize(
    ("columns", "options", "ordered"),
    [
        ("gazeLeft gazeRight", "R L", "gazeRight gazeLeft"),
        ("L_dwell_ms R_dwell_ms", "right left", "R_dwell_ms L_dwell_ms"),
        ("gazeleft gazeright", "right left", "gazeright gazeleft"),
        ("fix10 fix20", "20 10", "fix20 fix10"),
        ("pay_A pay_B", "deck_B deck_A", "pay_B pay_A"),
        ("fix_1 fix_2", "0 1", ""),
        ("first second", "left right", ""),
    ],
)
def test_how_names_point_to_options(columns, options, ordered):
    assert in_option_order(columns.split(), options.split()) == (ordered.split() or None)


def test_a_copied_file_counts_once(case, study_trials):
    study = case("copied-participant-file") / "s.yaml"
    trials = study_trials(study)
    assert trials.ids["participant"].tolist() == ["01"] * 4
    assert "'sub-01 copy.csv' and 'sub-01.csv' are identical" in " ".join(trials.notes)
    study.write_text(study.read_text() + "exclude: {participants: [01]}")
    assert set(study_trials(study).ids["participant"]) == {"01 copy"}


def test_rows_pasted_under_another_id_are_noted(read, frame):
    trials = read(pd.concat([frame, frame[:24].assign(participant="p11")]))
    assert "'007' and 'p11' have 24 rows that are all identical" in " ".join(trials.notes)


def test_someone_who_never_chose(case, study_trials):
    trials = study_trials(case("participant-without-choices") / "s.yaml")
    assert "s1" not in set(trials.ids["participant"])
    assert any("without any choice" in note and note.endswith(": s1.") for note in trials.notes)


def test_a_game_without_a_choice(read, frame):
    frame.loc[:11, "choice"] = np.nan
    trials = read(frame)
    assert len(trials) == 60
    assert "Excluded 1 game without any choice (12 trials): 007 game 1." in trials.notes
