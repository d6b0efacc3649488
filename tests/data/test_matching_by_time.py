"""Fixations without a trial column, on one clock with the trials."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gazefit.errors import GazefitError

TRIALS = pd.DataFrame(
    {"participant": "a", "trial": [1, 2, 3], "choice": 1, "reward": [1, 2, 4]}
    | {"start": [0, 1000, 3000], "end": [1000, 2000, 4000]}
)
FIXATIONS = pd.DataFrame(
    {"participant": "a", "start": [100, 900, 2200, 3000], "end": [400, 1500, 2500, 3250]}
    | {"area": [1, 2, 1, 1]}
)
DWELL = [[300, 100], [0, 500], [250, 0]]


@pytest.fixture
def dwell(read, tmp_path):
    def dwell(fixations=FIXATIONS, trials=TRIALS, **more):
        fixations.to_csv(tmp_path / "f.csv", index=False)
        source = {"path": "f.csv", "choice_stage": {"start": "start", "end": "end"}} | more
        found = read(trials, data={"fixations": source}, options=[1, 2])
        return (1000 * found.gaze * found.measures[["gaze_seconds"]].to_numpy()).round().tolist()

    return dwell


def test_one_clock(case, study_trials, dwell):
    trials = study_trials(case("fixations-without-trial") / "s.yaml")
    assert trials.gaze.tolist() == [[1, 0], [0, 1], [1, 0]]
    np.testing.assert_allclose(trials.measures["gaze_seconds"], [0.3, 0.4, 0.5])
    assert dwell() == DWELL


def test_nanoseconds_since_1970(dwell):
    def stamped(frame):
        return frame.assign(**{c: frame[c] * 10**6 + 17 * 10**17 + 123 for c in ("start", "end")})

    assert dwell(stamped(FIXATIONS), stamped(TRIALS), time_unit="nanoseconds") == DWELL


def test_a_clock_that_restarts_needs_the_game(dwell):
    twice = pd.concat([TRIALS.assign(game=1), TRIALS.assign(game=2)])
    with pytest.raises(GazefitError, match=r"rows 2 and 5: .*not on one clock"):
        dwell(trials=twice)
    assert dwell(FIXATIONS.assign(game=2), twice)[3:] == DWELL


def test_times_that_cannot_be_matched(dwell):
    with pytest.raises(GazefitError, match="fixations' clock"):
        dwell(FIXATIONS.eval("start = start + 9000\nend = end + 9000"))
    with pytest.raises(GazefitError, match=r"`data\.fixations\.columns\.trial`"):
        dwell(choice_stage={"start": 0, "end": 1000})


@settings(max_examples=15)
@given(st.lists(st.integers(50, 2500), min_size=2, max_size=12))
def test_against_counting_milliseconds(dwell, durations):
    ends = np.cumsum([100, 100, *durations])
    area = np.arange(len(ends)) % 2 + 1
    fixations = pd.DataFrame({"start": [0, *ends[:-1]], "end": ends, "area": area})
    looking = np.repeat(area, [100, 100, *durations])
    expected = [[(looking[t : t + 1000] == k).sum() for k in (1, 2)] for t in TRIALS["start"]]
    assert np.nan_to_num(dwell(fixations.assign(participant="a"))).tolist() == expected
