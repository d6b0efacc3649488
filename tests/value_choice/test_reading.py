"""Users' own tables: what is read, and what is refused."""

import numpy as np
import pandas as pd
import pytest

from gazefit.errors import GazefitError
from gazefit.papers.fromer2022.behaviour import Behaviour, Design
from gazefit.papers.fromer2022.check import check
from gazefit.papers.fromer2022.config import ValueChoiceStudy
from gazefit.papers.fromer2022.presentation import timing_warnings
from gazefit.papers.fromer2022.study_trials import study_trials

COLUMNS = {
    "participant": "id",
    "values": ["like_a", "like_b"],
    "confidence": ["sure_a", "sure_b"],
    "shown": ["on_a", "on_b"],
    "choice": "picked",
    "response_time": "rt",
    "order": "long",
}
CODES = {
    "choices": ["A", "B"],
    "orders": ["A", "B"],
    "missed": ["timeout"],
    "value_scale": [-50, 50],
    "confidence_scale": [0, 100],
    "time_unit": "milliseconds",
}


@pytest.fixture
def table():
    """Five participants, interleaved, in units and codes unlike the paper's."""
    rows = [
        (f"00{person}", like, 0, 100, 25, on, 1000 - on, picked, 1500, long)
        for like, on, picked, long in [(50, 700, "A", "A"), (-25, 300, "B", "B")]
        for person in range(5)
    ]
    names = ["id", "like_a", "like_b", "sure_a", "sure_b", "on_a", "on_b", "picked", "rt", "long"]
    return pd.DataFrame(rows, columns=names).astype(object)


@pytest.fixture
def read(tmp_path):
    def trials(table, exclude=(), settings=(), **changes):
        table.to_csv(tmp_path / "mine.csv", index=False)
        data = {"path": str(tmp_path / "mine.csv"), "columns": COLUMNS} | CODES | changes
        keys = {"data": data, "exclude": {"participants": exclude}, **dict(settings)}
        study = ValueChoiceStudy(task="value_choice", **keys)
        return study_trials(study.trial_settings())

    return trials


def test_scales_and_codes_become_the_papers(read, table):
    trials = read(table)
    design, behaviour = Design.of(trials), Behaviour.of(trials)
    assert list(design.participant[:3]) == ["000", "000", "001"]
    np.testing.assert_allclose(design.value[:2], [[10, 5], [2.5, 5]])
    np.testing.assert_allclose(design.confidence[0], [5, 2])
    assert list(design.long_first[:2]) == [1, 0]
    assert list(behaviour.chose_first[:2, 0]) == [True, False]
    np.testing.assert_allclose(behaviour.first_share[:2, 0], [0.7, 0.3])
    np.testing.assert_allclose(behaviour.response_time, 1.5)


def test_exclusions_are_counted(read, table):
    table.loc[1, ["picked", "rt"]] = ["timeout", None]
    table.loc[2, "picked"] = None
    trials = read(table, exclude=["004"])
    assert len(trials) == 6
    assert "Excluded 1 participant by name (2 trials): 004." in trials.notes
    assert "Excluded 2 trials without a response." in trials.notes


def test_the_trials_answer_as_a_bandits_do(read, table):
    table.loc[0, "picked"] = None
    trials = read(table)
    assert list(trials.ids["participant"].iloc[trials.game_start]) == [f"00{n}" for n in "12340"]
    assert trials.place(8) == "trial 2 of game 1 of participant 000"
    assert trials.chosen[:2].tolist() == [[True, False], [False, True]]
    assert trials.scored.all() and trials.available.all() and not trials.observed.any()
    assert list(trials.covariates["like_a"][:2]) == [50, -25]


def test_a_copied_file_is_left_out_and_a_participant_may_span_files(read, table, tmp_path):
    table["rt"] += np.arange(len(table))
    table[table["id"] == "001"].assign(id="009").to_csv(tmp_path / "copy.csv", index=False)
    table.tail(1).assign(rt=900).to_csv(tmp_path / "more.csv", index=False)
    trials = read(table, path=str(tmp_path / "*.csv"))
    assert list(np.bincount(trials.game)) == [2, 2, 2, 2, 3]
    assert any("'009', whose rows are a copy of those of '001'" in note for note in trials.notes)


def test_ids_that_differ_only_in_case_are_refused(read, table):
    table.loc[[0, 5], "id"] = ["p1", "P1"]
    with pytest.raises(GazefitError, match="differ only in letter case"):
        read(table)


def test_a_table_without_any_choice_is_refused(read, table):
    with pytest.raises(GazefitError, match="no choice in its column 'picked'"):
        read(table.assign(picked="timeout"))


def test_confidence_and_order_are_optional(read, table):
    trials = read(table, columns=COLUMNS | {"confidence": None, "order": None})
    assert trials.confidence is None and trials.long_first is None
    assert (Design.of(trials).confidence == 4.178).all()
    assert (Design.of(trials).long_first == 0.5).all()


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        ("like_a", 51, "data.value_scale"),
        ("sure_b", -1, "data.confidence_scale"),
        ("picked", "left", "data.choices"),
        ("long", None, "data.orders"),
        ("rt", 0, "above 0"),
        ("rt", "slow", "a number is needed"),
        ("on_a", 0, "above 0"),
        ("on_b", -5, "negative"),
    ],
)
def test_a_bad_cell_is_named(read, table, column, cell, message):
    table.loc[6, column] = cell
    with pytest.raises(GazefitError, match=f"mine.csv, row 8, column '{column}'.*{message}"):
        read(table)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"time_unit": "seconds"}, "median response time is 1500 s"),
        ({"orders": ["B", "A"]}, "Swap the codes"),
        ({"exclude": ["4"]}, "not in .*mine.csv"),
        ({"exclude": ["000", "001"]}, "leaves 3 participants"),
        ({"columns": COLUMNS | {"values": ["like_a", "like_a"]}}, "never differ"),
    ],
)
def test_a_wrong_setting_is_refused(read, table, changes, message):
    with pytest.raises(GazefitError, match=message):
        read(table, **changes)


def test_swapped_choice_codes_are_pointed_out(read, table):
    assert any("below chance" in note for note in read(table, choices=["B", "A"]).notes)


def test_times_past_the_limit_are_refused_unless_no_model_has_that_limit(read, table):
    table.loc[[3, 6], "rt"] = [7200, 23600]
    message = r"mine.csv, row.* 5.*column 'rt'.*limit of 5 s.*timing.limit.*freely.*models: \[\]"
    with pytest.raises(GazefitError, match=message):
        read(table)
    for settings in ({"models": []}, {"timing": {"limit": 25}}):
        assert read(table, settings=settings).response_time.max() == 23.6


def test_a_stray_late_trial_is_kept_and_noted(read, table):
    table.loc[[1, 2, 3], "rt"] = [5100, 5190, 37600]
    trials = read(table)
    assert len(trials) == len(table)
    assert any(note.startswith("1 trial (10%) lasted well past") for note in trials.notes)


def test_ratings_on_a_shorter_scale_than_stated_are_pointed_out(read, table):
    def noted(**changes):
        return any("data.value_scale" in note for note in read(table, **changes).notes)

    assert noted(value_scale=[-100, 100])
    assert not noted()


@pytest.mark.parametrize(("number", "excluded"), [(1, [1019]), (2, [])])
def test_the_authors_trials_are_all_read(number, excluded, public_data, study_of):
    study = study_of(f"fromer2022_study{number}")
    trials = study_trials(study.trial_settings())
    rows = pd.read_csv(public_data / "fromer2022" / f"study{number}.csv")
    times = rows.loc[~rows["subject"].isin(excluded), "rt"]
    np.testing.assert_allclose(np.sort(trials.response_time), np.sort(times))
    assert len(trials.notes) == 3 + len(excluded)
    assert not timing_warnings(study, trials)


def test_real_free_viewing_is_refused_and_a_longer_limit_does_not_hide_it(public_data, tmp_path):
    fixations = pd.read_csv(public_data / "krajbich2011" / "data.csv")
    by_trial = fixations.groupby(["subject", "trial"])
    on_first = fixations["leftroi"] == by_trial["leftroi"].transform("first")
    fixations["first"] = fixations["eventduration"] * on_first
    fixations["other"] = fixations["eventduration"] * ~on_first
    kept = dict.fromkeys(["rating1", "rating2", "choice1", "rt"], "first")
    table = fixations.groupby(["subject", "trial"]).agg(kept | {"first": "sum", "other": "sum"})
    table.to_csv(tmp_path / "free.csv")
    columns = {"participant": "subject", "choice": "choice1", "response_time": "rt"}
    columns |= {"values": ["rating1", "rating2"], "shown": ["first", "other"]}
    data = {"path": str(tmp_path / "free.csv"), "columns": columns, "choices": [1, 0]}
    data |= {"time_unit": "milliseconds", "value_scale": [-10, 10]}
    with pytest.raises(GazefitError, match="looked freely"):
        check(ValueChoiceStudy(task="value_choice", data=data))
    longer = ValueChoiceStudy(task="value_choice", data=data, timing={"limit": 60})
    assert "the models do not apply" in check(longer)


def test_presentations_unlike_the_stated_timing_are_pointed_out(study_of):
    slower = study_of(timing={"long": {"mean": 1.0, "sd": 0.1}})
    trials = study_trials(slower.trial_settings())
    assert not timing_warnings(slower, trials)
    assert not timing_warnings(study_of(models=[]), trials)
    assert "`timing.long`" in timing_warnings(study_of(), trials)[0]
