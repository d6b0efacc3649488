"""From a table to trials: the same result for every form, and a refusal for every fault."""

import statistics
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from gazefit.data.describe import describe
from gazefit.data.trials import MISSED
from gazefit.errors import GazefitError

GAZE = ["gaze_1", "gaze_2", "gaze_3"]
quick = settings(
    derandomize=True,
    deadline=None,
    max_examples=12,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


def assert_same(ours, clean):
    pd.testing.assert_frame_equal(ours.ids, clean.ids)
    for name in ("choice", "rewards", "available", "reward_variance", "gaze", "reward_scale"):
        np.testing.assert_array_equal(getattr(ours, name), getattr(clean, name))


def changed(frame, row, **cells):
    frame = frame.astype(object)
    frame.loc[row, list(cells)] = list(cells.values())
    return frame


def test_the_clean_table(read, frame):
    trials = read(frame)
    assert trials.ids.to_numpy().tolist() == frame.iloc[:, :3].astype(str).to_numpy().tolist()
    assert (trials.choice == frame["choice"] - 1).all()
    assert (trials.rewards[trials.observed] == frame["reward"]).all()
    assert trials.covariates["kind"].tolist() == frame["kind"].tolist()
    assert trials.step.tolist() == [*range(12)] * 6


@quick
@given(st.integers(0, 10**6))
def test_the_order_of_rows_does_not_matter(read, frame, seed):
    clean, ours = (
        read(f, {"gaze": GAZE}) for f in (frame, frame.sample(frac=1, random_state=seed))
    )
    assert_same(ours, clean)
    assert ours.covariates.equals(clean.covariates) and ours.notes == clean.notes


@pytest.mark.parametrize("labels", [[0, 1, 2], ["left", "Middle", "right"], [1.0, 2.0, 3.0]])
def test_options_may_have_any_labels(read, frame, labels):
    relabelled = frame.assign(choice=[labels[choice - 1] for choice in frame["choice"]])
    options = [str(label).upper().removesuffix(".0") for label in labels]
    assert_same(read(relabelled, options=options), read(frame))


def test_a_european_spreadsheet(read, frame):
    saving = {"sep": ";", "decimal": ",", "encoding": "utf-8-sig"}
    assert_same(read(frame, {"gaze": GAZE}, saving=saving), read(frame, {"gaze": GAZE}))


def test_interleaved_games_in_file_order(read, frame):
    interleaved = frame.sort_values(["trial", "game"], kind="stable")
    assert_same(read(interleaved.drop(columns="trial")), read(frame))
    counted_on = read(interleaved.assign(trial=2 * frame["trial"] + frame["game"]))
    assert (counted_on.choice == read(frame).choice).all()
    assert not any("skips" in note for note in counted_on.notes)


def test_a_game_named_by_two_columns(read, frame):
    trials = read(frame.assign(half=(frame["trial"] - 1) // 6), {"game": ["game", "half"]})
    assert np.bincount(trials.game).tolist() == [6] * 12


@pytest.mark.parametrize("code", ["", "NA", ".", 0, "0.0", "timeout"])
def test_missed_trials(read, frame, code):
    trials = read(changed(frame, 5, choice=code, reward=0), data={"missed": [0, "Timeout"]})
    assert np.flatnonzero(trials.choice == MISSED).tolist() == [5]
    assert np.isnan(trials.rewards[5]).all()
    assert "The reward given for 1 missed trial is not used." in trials.notes


def test_what_is_absent_is_noted(read, frame):
    notes = " ".join(read(changed(frame, 3, reward="").drop([6, 7]), options=[1, 2, 3, 4]).notes)
    assert "missing in 1 trial" in notes and "skips 2 numbers" in notes
    assert "Nobody chose option 4" in notes


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"trial": 2}, r"rows 3 and 7, column 'trial' .*more than once"),
        ({"trial": "practice"}, r"row 7, column 'trial' \('practice'\)"),
        ({"choice": 0}, r"row 7, column 'choice' \('0'\): .*not among the options 1, 2 and 3"),
        ({"reward": "inf"}, "row 7, column 'reward' .*finite"),
        ({"reward": 1e200}, "row 7, column 'reward' .*within"),
        ({"gaze_2": -0.1}, "row 7, column 'gaze_2' .*negative"),
        ({"participant": ""}, "row 7, column 'participant' .*needed"),
        ({"participant": "P2"}, "'P2' and 'p2'.*letter case"),
        ({"participant": "Total", "choice": ""}, "row 7, .*row of totals"),
    ],
)
def test_faults_name_their_rows(read, frame, cells, message):
    with pytest.raises(GazefitError, match=message):
        read(changed(frame, 5, **cells), {"gaze": GAZE})


def test_options_on_offer(read, frame):
    frame = frame.assign(a=frame["choice"], b=frame["choice"] % 3 + 1)
    offers = {"available": ["a", "b"]}
    expected = [[k in (a, b) for k in (1, 2, 3)] for a, b in frame[["a", "b"]].to_numpy()]
    assert read(frame, offers).available.tolist() == expected
    with pytest.raises(GazefitError, match=r"row 7, column 'choice' .*not among those on offer"):
        read(changed(frame, 5, a=""), offers)


def test_every_options_reward(read, frame):
    for option in (1, 2, 3):
        frame[f"r{option}"] = frame["reward"].where(frame["choice"] == option, -frame["trial"])
    listed = {"rewards": ["r1", "r2", "r3"]}
    assert read(frame, listed).reward_scale == read(frame).reward_scale
    complete = read(frame, listed, {"feedback": "all"})
    assert complete.initial_value == pytest.approx(frame[listed["rewards"]].to_numpy().mean())
    with pytest.raises(GazefitError, match="in the order of `options`"):
        read(frame.eval("r1 = r2"), {"rewards": ["r1", "r2", "r3"]})


@pytest.mark.parametrize("unit", ["seconds", "milliseconds", "shares", "percent"])
def test_gaze_in_any_unit(read, frame, unit):
    frame.loc[4, GAZE] = 0
    total = frame[GAZE].sum(axis=1)
    shares = frame[GAZE].div(total, axis=0)
    forms = {"seconds": frame[GAZE], "milliseconds": (1000 * frame[GAZE]).round()}
    frame[GAZE] = (forms | {"shares": shares, "percent": 100 * shares})[unit]
    trials = read(frame, {"gaze": GAZE})
    np.testing.assert_allclose(trials.gaze, shares.fillna(0), rtol=1e-12)
    if unit in forms:
        np.testing.assert_allclose(trials.measures["gaze_seconds"], total, rtol=1e-12)
    else:
        assert "gaze_seconds" not in trials.measures


def test_an_unclear_unit_of_gaze_is_not_guessed(read, frame):
    frame[GAZE] /= 10
    with pytest.raises(GazefitError, match=r"Set `data\.gaze_unit`"):
        read(frame, {"gaze": GAZE})
    assert "gaze_seconds" in read(frame, {"gaze": GAZE}, {"gaze_unit": "seconds"}).measures


def test_feedback_gaze_has_its_own_unit(read, frame):
    frame["looked"] = 1000 + 100 * frame["trial"]
    columns = {"gaze": GAZE, "feedback_gaze": "looked"}
    np.testing.assert_allclose(read(frame, columns).feedback_gaze, 1 + frame["trial"] / 10)
    with pytest.raises(GazefitError, match="cannot be seconds"):
        read(frame, columns, {"gaze_unit": "seconds"})


def test_the_scale_is_the_rewards_standard_deviation(read, frame):
    assert read(frame).reward_scale == pytest.approx(statistics.stdev(frame["reward"]), rel=1e-14)


@quick
@given(st.floats(1e-6, 1e6), st.floats(-1e3, 1e3), st.permutations([1, 2, 3]))
def test_defaults_follow_scale_shift_and_relabelling(read, frame, scale, shift, options):
    clean = read(frame)
    moved = read(frame.assign(reward=scale * (frame["reward"] + shift)))
    assert moved.reward_scale / scale == pytest.approx(clean.reward_scale, rel=1e-11)
    assert moved.initial_value / scale - shift == pytest.approx(clean.initial_value, rel=1e-11)
    np.testing.assert_allclose(moved.reward_variance / scale**2, clean.reward_variance, rtol=1e-11)
    relabelled = read(frame, options=options)
    for name in ("reward_scale", "initial_value", "reward_variance"):
        np.testing.assert_array_equal(getattr(relabelled, name), getattr(clean, name))


def test_variances_and_ranks_by_a_column_under_another_name(read, frame):
    by_type = {"by": "game_type", "values": {"calm": [1, 2, 3], "wild": [9, 7, 7]}}
    with pytest.raises(GazefitError, match=r"data\.covariates: \{game_type: YOUR_COLUMN\}"):
        read(frame, reward_variance=by_type)
    data = {"covariates": {"game_type": "kind"}}
    trials = read(frame, data=data, reward_variance=by_type, option_means=by_type)
    assert trials.reward_variance.tolist() == [by_type["values"][kind] for kind in frame["kind"]]
    ranks = {"calm": [3, 2, 1], "wild": [1, 2, 2]}
    expected = [ranks[row.kind][row.choice - 1] for row in frame.itertuples()]
    assert trials.measures["chosen_rank"].tolist() == expected
    with pytest.raises(GazefitError, match=r"row 7, .*values only for calm and wild"):
        read(changed(frame, 5, kind="odd"), data=data, reward_variance=by_type)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"reward": 0.1}, "Every reward"),
        ({"reward": np.nan}, "no reward"),
        ({"choice": np.nan}, "no choice"),
        (dict.fromkeys(GAZE, 0), "no gaze at all"),
    ],
)
def test_degenerate_data_is_refused(read, frame, change, message):
    with pytest.raises(GazefitError, match=message):
        read(frame.assign(**change), {"gaze": GAZE})


def test_exclusions_are_counted_and_leave_no_trace(read, frame):
    frame = changed(frame, 0, choice="broken")
    frame.loc[24:30, "choice"] = np.nan  # 7 of p2's first 12
    frame.loc[60:66, GAZE] = 0  # 7 of p10's last 12
    rules = {"participants": ["007"], "max_missed": 0.5, "min_gaze_coverage": 0.5}
    trials = read(frame, {"gaze": GAZE}, exclude=rules | {"per": "game"})
    assert_same(trials, read(frame[36:60], {"gaze": GAZE}))
    assert trials.notes[:3] == (
        "Excluded 1 participant by name (24 trials): 007.",
        "Excluded 1 game for missing more than 50% of trials (12 trials): p2 game 1.",
        "Excluded 1 game for gaze in less than 50% of trials (12 trials): p10 game 2.",
    )
    assert len(read(frame, {"gaze": GAZE}, exclude=rules)) == 48


@pytest.mark.parametrize(
    ("names", "message"), [([7], "Did you mean '007'"), (["007", "p2", "p10"], "leave no trials")]
)
def test_exclusions_that_cannot_be_meant(read, frame, names, message):
    with pytest.raises(GazefitError, match=message):
        read(frame, exclude={"participants": names})


@pytest.mark.parametrize(
    ("study", "message"),
    [
        ({"options": [1, 2, "2.0"]}, "appears twice"),
        ({"data": {"missed": [1]}}, "appears twice"),
        ({"reward_variance": [1, 2]}, "one entry for each"),
        ({"columns": {"gaze": GAZE[:2]}}, "one entry for each"),
        ({"columns": {"gaze": ["gaze_1", "gaze_1", "gaze_3"]}}, "names a column twice"),
        ({"data": {"feedback": "all"}}, "one column per option"),
        ({"exclude": {"min_gaze_coverage": 0.5}}, "needs gaze"),
    ],
)
def test_settings_that_contradict_each_other(read, frame, study, message):
    with pytest.raises(ValidationError, match=message):
        read(frame, **study)


def test_the_description(read, frame):
    frame = changed(frame, 5, choice="", **dict.fromkeys(GAZE, 0))[:-2]
    text = " ".join(describe(read(frame, {"gaze": GAZE}, {"simulated": True})).split())
    assert text.startswith(
        "Data simulated Participants 3 Games 6 (2 per participant) Trials 70 (10 to 12 per game) "
        "Missed trials 1 (1.4%)"
    )
    assert "Gaze coverage 69 (98.6%)" in text
    assert f"Rewards {frame['reward'].min()} to {frame['reward'].max()}" in text


def test_the_config_imports_nothing_heavy():
    code = "import sys, gazefit.data.config; print({'numpy', 'pooch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
