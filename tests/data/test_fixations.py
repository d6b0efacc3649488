"""Dwell times against values worked out on paper and against plain loops over real samples."""

import csv
import math
import sys
from collections import defaultdict

import numpy as np
import pandas as pd
import pytest

from gazefit.errors import GazefitError

NAN = np.nan
TRIALS = pd.DataFrame(
    {
        "participant": "007",
        "trial": [1, 2, 3, 4],
        "choice": [1, 2, NAN, 1],
        "reward": [1, 2, NAN, 4],
    }
).assign(shown=[6000, 7000, 6000, 6000])
FIXATIONS = pd.DataFrame(
    [
        (1, 800, 1400, 100, 100),  # 400 ms after the choice stage opens
        (1, 1500, 1700, 130, 140),  # on the rim of the first circle
        (1, 1800, 2000, 200, 100),  # between the options
        (1, 4900, 5500, 300, 100),  # 100 ms before it closes
        (1, 5800, 6500, 100, 100),  # 500 ms of feedback
        (1, 6600, 7000, 300, 100),  # on an option that was not chosen
        (1, 8000, 11000, 100, 100),  # ends 2 s after feedback: counts in full
        (2, 2000, 2300, 500, 100),
        (2, 9000, 12001, 300, 100),  # ends later than that: counts until feedback ends
        (3, 2000, 2250, NAN, NAN),
        (3, 6000, 7000, 500, 100),
    ],
    columns=["trial", "start", "end", "x", "y"],
).assign(participant="007")
CIRCLES = {k: {"x": 200 * k - 100, "y": 100, "radius": 50} for k in (1, 2, 3)}
STAGES = {
    "choice_stage": {"start": 1000, "end": 5000},
    "feedback_stage": {"start": "shown", "duration": 3000},
}


@pytest.fixture
def gaze(read, tmp_path):
    def gaze(fixations=FIXATIONS, trials=TRIALS, **settings):
        fixations.to_csv(tmp_path / "f.csv", index=False, na_rep=".")
        source = {"path": "f.csv", "areas": CIRCLES} | STAGES | settings
        return read(trials, data={"fixations": source})

    return gaze


def assert_worked_example(trials):
    np.testing.assert_allclose(trials.gaze, [[6 / 7, 1 / 7, 0], [0, 0, 1], [0, 0, 0], [0, 0, 0]])
    np.testing.assert_allclose(trials.measures["gaze_seconds"], [0.7, 0.3, 0, NAN])
    np.testing.assert_array_equal(trials.measures["fixation_count"], [3, 1, 0, NAN])
    np.testing.assert_allclose(trials.feedback_gaze, [3.5, 1, NAN, NAN])


def test_circles_stages_and_the_two_second_rule(gaze):
    trials = gaze()
    assert_worked_example(trials)
    notes = " ".join(trials.notes)
    assert "No fixation was recorded in 1 trial" in notes
    assert "Of 2 fixations on the outcome that outlasted the feedback stage, 1 ended" in notes
    np.testing.assert_allclose(gaze(overrun_seconds=0).feedback_gaze[:2], [1.5, 1])


def test_a_fixation_that_starts_after_feedback_does_not_count(gaze):
    late = FIXATIONS.replace({"start": {8000: 9000}})
    assert gaze(late).feedback_gaze[0] == 0.5


def test_rectangles_in_any_order_placed_by_a_column(gaze):
    boxes = {k: {"x": f"x{k}", "y": 100, "width": 100, "height": 90} for k in (3, 1, 2)}
    assert_worked_example(gaze(trials=TRIALS.assign(x1=100, x2=300, x3=500), areas=boxes))


def test_ready_made_labels(gaze):
    area = FIXATIONS["x"].map({100: 1, 130: 1, 300: 2, 500: 3})
    labelled = FIXATIONS.drop(columns=["x", "y"]).assign(area=area)
    assert_worked_example(gaze(labelled, areas={}))
    labelled["area"] = area.map({1: "A", 2: "B", 3: "C"})
    assert_worked_example(gaze(labelled, areas={k: {"label": "abc"[k - 1]} for k in (1, 2, 3)}))


def test_mapped_columns_in_seconds_and_unsorted(gaze):
    other = FIXATIONS.assign(t=FIXATIONS["start"] / 1000)
    other["d"] = (other.pop("end") - other.pop("start")) / 1000
    trials = gaze(
        other.iloc[::-1],
        TRIALS.assign(shown=TRIALS["shown"] / 1000),
        columns={"start": "t", "duration": "d"},
        time_unit="seconds",
        choice_stage={"start": 1, "duration": 4},
        feedback_stage={"start": "shown", "duration": 3},
    )
    assert_worked_example(trials)


def test_a_label_that_is_no_options_is_named(gaze):
    area = FIXATIONS["x"].map({100: "1", 130: "1.x", 300: "2", 500: "3"})
    notes = gaze(FIXATIONS.drop(columns=["x", "y"]).assign(area=area), areas={}).notes
    assert "Fixations labelled '1.x' (1) count as on no option." in notes


def test_an_area_of_its_own_for_the_outcome(gaze):
    np.testing.assert_allclose(gaze(feedback_area=CIRCLES[2]).feedback_gaze, [0.4, 1, NAN, NAN])


def test_trial_numbers_that_restart_need_the_game(gaze):
    twice = pd.concat([TRIALS.assign(game=1), TRIALS.assign(game=2)])
    with pytest.raises(GazefitError, match="do not tell these trials apart"):
        gaze(trials=twice)
    counts = gaze(FIXATIONS.assign(game=2), twice).measures["fixation_count"]
    np.testing.assert_array_equal(counts, [NAN] * 4 + [3, 1, 0, NAN])


def test_practice_and_rows_without_a_fixation(gaze):
    more = pd.concat([FIXATIONS, FIXATIONS[:1].assign(trial=0)])
    more = pd.concat([more, pd.DataFrame({"participant": ["007"], "trial": 4})])
    trials = gaze(more, unmatched="skip")
    assert_worked_example(trials)
    assert any(note.startswith("Left out 1 fixation ") for note in trials.notes)


@pytest.mark.parametrize(
    ("fixations", "settings", "message"),
    [
        (FIXATIONS.replace({"end": {1700: 1400}}), {}, "row 3, column 'end' .*negative duration"),
        (pd.concat([FIXATIONS, FIXATIONS[:1]]), {}, "rows 2 and 13, .*overlap"),
        (FIXATIONS.eval("trial = trial - 1"), {}, "number trials alike"),
        (FIXATIONS.assign(participant=7), {}, "label these alike"),
        (FIXATIONS.assign(TRIAL_INDEX=1), {}, "both 'trial' and 'TRIAL_INDEX'"),
        (FIXATIONS.drop(columns="x"), {}, r"`data\.fixations\.columns\.x`"),
        (FIXATIONS.assign(duration=5000), {}, "not the time from the fixation's start to 'end'"),
        (FIXATIONS.assign(y=900), {}, "falls on an area of interest"),
        (FIXATIONS, {"time_unit": "seconds"}, "time_unit"),
        (FIXATIONS, {"choice_stage": {"start": 1, "end": 5}}, "under 20 ms"),
        (FIXATIONS, {"choice_stage": {"start": 5e6, "end": 6e6}}, "fixations' clock"),
        (FIXATIONS, {"choice_stage": {"start": "onset", "end": 5000}}, "column 'onset'"),
        (FIXATIONS, {"areas": CIRCLES | {2: CIRCLES[1]}}, "areas of two options"),
        (FIXATIONS, {"areas": {1: CIRCLES[1]}}, "one for each"),
        (FIXATIONS.assign(r=NAN), {"feedback_area": CIRCLES[1] | {"radius": "r"}}, "column 'r'"),
    ],
)
def test_refusals(gaze, fixations, settings, message):
    with pytest.raises(GazefitError, match=message):
        gaze(fixations, **settings)


def test_the_checksum_covers_the_fixations(gaze):
    assert gaze().checksum != gaze(FIXATIONS[1:]).checksum


def test_data_viewer_sample_against_a_plain_loop(read, public_data):
    report = public_data / "eyelink/FixData_v1_N15.xls"
    corners = {1: (200, 150), 2: (824, 150), 3: (200, 618), 4: (824, 618)}
    dwell = defaultdict(lambda: [0, 0, 0, 0])
    with report.open(newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            trial = dwell[row["RECORDING_SESSION_LABEL"], row["Target"]]
            start = int(row["CURRENT_FIX_START"])
            milliseconds = range(start, start + int(row["CURRENT_FIX_DURATION"]))
            point = float(row["CURRENT_FIX_X"]), float(row["CURRENT_FIX_Y"])
            for option, centre in corners.items():
                if math.dist(point, centre) <= 150:
                    trial[option - 1] += sum(500 <= ms < 3000 for ms in milliseconds)
    table = pd.DataFrame(list(dwell), columns=["participant", "Target"]).assign(choice=1)
    source = {
        "path": str(report),
        "match_on": ["Target"],
        "areas": {k: {"x": x, "y": y, "radius": 150} for k, (x, y) in corners.items()},
        "choice_stage": {"start": 500, "end": 3000},
    }
    trials = read(table.assign(reward=table.index), data={"fixations": source}, options=[*corners])
    expected = [
        dwell[key] for key in trials.covariates[["participant", "Target"]].itertuples(False)
    ]
    assert np.count_nonzero(expected) > 500
    ours = 1000 * trials.gaze * trials.measures[["gaze_seconds"]].to_numpy()
    np.testing.assert_allclose(ours, expected, atol=1e-6)


ASC_TRIALS = pd.DataFrame({"participant": "mono500", "trial": [1, 2, 3, 4], "choice": 1}).assign(
    reward=[1, 2, 4, 8]
)
ASC = {
    "columns": {"trial": "TRIAL_INDEX"},
    "areas": {k: {"x": 300 * k - 88, "y": 384, "radius": 100} for k in (1, 2, 3)},
    "choice_stage": {"start": "Target_display", "end": "End_trial_display"},
}


def test_asc_sample_against_its_own_efix_lines(read, public_data):
    pytest.importorskip("pymovements")
    file = public_data / "eyelink/mono500.asc"
    expected = np.zeros((4, 3))
    for trial, text in enumerate(file.read_text().split("TRIALID")[1:]):
        lines = [line.split() for line in text.splitlines() if line.strip()]
        opens, closes = (
            next(int(words[1]) - int(words[2]) for words in lines if words[-1] == message)
            for message in ASC["choice_stage"].values()
        )
        for _, _, start, _, duration, x, y, _ in (w for w in lines if w[0] == "EFIX"):
            span = range(int(start), int(start) + int(duration))
            for option, area in ASC["areas"].items():
                if math.dist((float(x), float(y)), (area["x"], area["y"])) <= 100:
                    expected[trial, option - 1] += sum(opens <= ms < closes for ms in span)
    assert np.count_nonzero(expected) == 8
    trials = read(ASC_TRIALS, data={"fixations": ASC | {"path": str(file)}})
    ours = 1000 * trials.gaze * trials.measures[["gaze_seconds"]].to_numpy()
    np.testing.assert_allclose(ours, expected, atol=1e-6)


def binocular_recording():
    """One trial at 500 Hz, in which the left eye rests on option 1 and the right on option 3."""
    samples = "".join(
        f"{time}\t212.0\t384.0\t900.0\t812.0\t384.0\t900.0\t.....\n"
        for time in range(1000, 1400, 2)
    )
    return (
        "MSG\t990 TRIALID 0\nMSG\t999 RECCFG CR 500 2 1 LR\nMSG\t999 GAZE_COORDS 0 0 1023 767\n"
        "START\t1000 \tLEFT\tRIGHT\tSAMPLES\tEVENTS\n"
        "SAMPLES\tGAZE\tLEFT\tRIGHT\tRATE\t 500.00\tTRACKING\tCR\tFILTER\t2\n"
        f"SFIX L   1000\nSFIX R   1000\n{samples}"
        "EFIX L   1000\t1398\t400\t212.0\t384.0\t900\nEFIX R   1000\t1398\t400\t812.0\t384.0\t900\n"
        "END\t1399 \tSAMPLES\tEVENTS\tRES\t35.00\t35.00\n"
    )


def test_asc_with_both_eyes(read, tmp_path):
    pytest.importorskip("pymovements")
    (tmp_path / "s_mono500.asc").write_text(binocular_recording())
    source = ASC | {"path": "s_{participant}.asc", "choice_stage": {"start": 100, "end": 900}}
    with pytest.raises(GazefitError, match="left and right eye"):
        read(ASC_TRIALS, data={"fixations": source})
    for eye, shares in {"left": [1, 0, 0], "right": [0, 0, 1]}.items():
        trials = read(ASC_TRIALS, data={"fixations": source | {"eye": eye}})
        assert trials.gaze[0].tolist() == shares
        assert trials.measures["gaze_seconds"][0] == pytest.approx(0.3)


def test_asc_that_cannot_be_read(read, tmp_path, monkeypatch):
    (tmp_path / "a.asc").write_text("nothing of the kind\n")
    with pytest.raises(GazefitError, match=r"a\.asc"):
        read(ASC_TRIALS, data={"fixations": ASC | {"path": "a.asc"}})
    monkeypatch.setitem(sys.modules, "pymovements", None)
    with pytest.raises(GazefitError, match=r"gazefit\[asc\]"):
        read(ASC_TRIALS, data={"fixations": ASC | {"path": "a.asc"}})
