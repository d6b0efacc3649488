"""Recording by side of the screen gives the same trials as recording by option."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from gazefit.errors import GazefitError

NAN = np.nan
TRIALS = pd.DataFrame(
    [
        (1, 1, 2, "left", 600, 200, 5, 7),
        (2, 3, 1, "left", 100, 300, 2, 4),
        (3, 2, 3, "right", 500, 0, 8, 1),
        (4, 1, 2, "none", NAN, NAN, 6, 9),
    ],
    columns=["trial", "left_stim", "right_stim", "choice"]
    + [f"{side}_{what}" for what in ("dwell", "rew") for side in ("left", "right")],
).assign(participant="a")
SIDES = {
    side: {"option": f"{side}_stim", "gaze": f"{side}_dwell", "reward": f"{side}_rew"}
    | {"choice": side}
    for side in ("left", "right")
}
DATA = {"sides": SIDES, "missed": ["none"]}


def assert_by_option(trials):
    assert trials.choice.tolist() == [0, 2, 2, -1]
    assert trials.gaze.round(9).tolist() == [[0.75, 0.25, 0], [0.75, 0, 0.25], [0, 1, 0], [0, 0, 0]]
    rewards = [[5, 7, NAN], [4, NAN, 2], [NAN, 8, 1], [6, 9, NAN]]
    np.testing.assert_array_equal(trials.rewards, rewards)
    np.testing.assert_array_equal(trials.available, ~np.isnan(rewards))


def test_worked_example(read):
    assert_by_option(read(TRIALS, data=DATA))


def test_init_finds_the_sides(drafted, tmp_path):
    TRIALS.to_csv(tmp_path / "t.csv", index=False)
    trials, doubts = drafted(tmp_path / "t.csv")
    assert_by_option(trials)
    assert "Options change sides" in doubts


def test_fixations_on_sides(read, tmp_path):
    rows = [(1, 0, 600, "left"), (1, 600, 800, "right"), (2, 0, 100, "left")]
    rows += [(2, 200, 500, "right"), (3, 0, 500, "left")]
    fixations = pd.DataFrame(rows, columns=["trial", "start", "end", "area"])
    fixations.assign(participant="a").to_csv(tmp_path / "f.csv")
    source = {"path": "f.csv", "choice_stage": {"start": 0, "end": 1000}}
    sides = {name: side | {"gaze": None} for name, side in SIDES.items()}
    assert_by_option(read(TRIALS, data=DATA | {"sides": sides, "fixations": source}))


@settings(max_examples=10)
@given(st.integers(0, 1000))
def test_shuffling_the_sides_changes_nothing(read, frame, seed):
    columns = ["gaze_1", "gaze_2", "gaze_3"]
    order = np.random.default_rng(seed).random((len(frame), 3)).argsort(axis=1)
    shuffled = frame.copy()
    shuffled[["a", "b", "c"]] = order + 1
    shuffled[["ga", "gb", "gc"]] = np.take_along_axis(frame[columns].to_numpy(), order, axis=1)
    sides = {side: {"option": side, "gaze": f"g{side}"} for side in "abc"}
    expected = read(frame, {"gaze": columns}).gaze
    np.testing.assert_array_equal(read(shuffled, data={"sides": sides}).gaze, expected)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"right_stim": [2, 3, 3, 2]}, "row 3, column 'right_stim' .*another side"),
        ({"right_stim": [2, 1, 4, 2]}, "row 4, .*one of the options"),
        ({"right_stim": [2, 1, NAN, 2]}, "row 4, .*no option is on the chosen side"),
        ({"choice": "up"}, "sides' codes"),
        ({"left_dwell": -1}, "column 'left_dwell' .*negative"),
    ],
)
def test_refusals(read, change, message):
    with pytest.raises(GazefitError, match=message):
        read(TRIALS.assign(**change), data=DATA)


def test_every_side_needs_the_same_keys(read):
    with pytest.raises(ValidationError, match="every side needs a `gaze`"):
        read(TRIALS, data={"sides": SIDES | {"left": SIDES["left"] | {"gaze": None}}})


def test_hayes_outcomes_by_side_equal_those_by_option(read, public_data):
    frame = pd.read_csv(next((public_data / "hayes2025").glob("*.csv")))
    columns = {"participant": "subject", "trial": "trial_number", "choice": "chosen_option"}
    sides = {
        side: {"option": f"{side}_index", "reward": f"{side}_outcome", "choice": side}
        for side in ("left", "up", "right", "down")
    }
    ours = read(frame, columns | {"choice": "CHOICE_KEY"}, {"sides": sides}, options=[0, 1, 2, 3])
    outcomes = {"rewards": [f"outcome_{option}" for option in (1, 2, 3, 4)]}
    theirs = read(frame, columns | outcomes, options=[0, 1, 2, 3])
    np.testing.assert_array_equal(ours.rewards, theirs.rewards)
    np.testing.assert_array_equal(ours.choice, theirs.choice)
