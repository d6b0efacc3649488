"""EyeLink recordings whose fixations span trials, or whose eye changes."""

import gzip

import pandas as pd
import pytest

from gazefit.errors import GazefitError

pytest.importorskip("pymovements")
TRIALS = pd.DataFrame({"participant": "a", "trial": [1, 2], "choice": [1, 1], "reward": [1, 4]})
SOURCE = {
    "areas": {1: {"x": 212, "y": 384, "radius": 100}, 2: {"x": 812, "y": 384, "radius": 100}},
    "choice_stage": {"start": "ON", "end": "RESP"},
}


def block(eyes, fixations, trials):
    """One recording at 500 Hz. Fixations are (start, end, x); of two eyes, the left is astray."""
    start, end = min(trials[0], fixations[0][0]), trials[-1] + 1100
    lines = []
    for time in range(start, end, 2):
        x = next((x for first, last, x in fixations if first <= time <= last), 512)
        cells = "512.0\t384.0\t900.0\t" * (len(eyes) - 1) + f"{x}.0\t384.0\t900.0\t"
        lines.append((time, f"{time}\t{cells}{'.' * (1 + 2 * len(eyes))}"))
    for time in trials:
        for delay, text in {0: f"TRIALID {time}", 2: "ON", 1002: "RESP"}.items():
            lines.append((time + delay, f"MSG\t{time + delay} {text}"))
    for first, last, x in fixations:
        for eye in eyes:
            lines.append((first, f"SFIX {eye}   {first}"))
            lines.append((last, f"EFIX {eye}   {first}\t{last}\t{last - first + 2}\t{x}\t384\t900"))
    names = "\t".join({"L": "LEFT", "R": "RIGHT"}[eye] for eye in eyes)
    return (
        f"MSG\t{start} RECCFG CR 500 2 1 {eyes}\nMSG\t{start} GAZE_COORDS 0 0 1023 767\n"
        f"START\t{start} \t{names}\tSAMPLES\tEVENTS\n"
        f"SAMPLES\tGAZE\t{names}\tRATE\t 500.00\tTRACKING\tCR\tFILTER\t2\n"
        + "".join(f"{line}\n" for _, line in sorted(lines, key=lambda line: line[0]))
        + f"END\t{end} \tSAMPLES\tEVENTS\tRES\t35.00\t35.00\n"
    )


@pytest.fixture
def dwell(read, tmp_path):
    """Milliseconds by trial and option."""

    def dwell(content, name="a.asc", **settings):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        source = SOURCE | {"path": name} | settings
        trials = read(TRIALS, data={"fixations": source}, options=[1, 2])
        return (1000 * trials.gaze * trials.measures[["gaze_seconds"]].to_numpy()).round().tolist()

    return dwell


def test_fixations_that_begin_before_their_trial(dwell):
    fixations = [(900, 1500, 212), (1520, 2000, 812), (2900, 3700, 212), (3720, 4000, 812)]
    assert dwell(block("R", fixations, [1000, 3000])) == [[500, 482], [700, 282]]


def two_blocks(first, second):
    return block(first, [(1010, 1500, 212), (1520, 2000, 812)], [1000]) + block(
        second, [(3010, 3300, 212), (3520, 4000, 812)], [3000]
    )


@pytest.mark.parametrize(
    ("first", "second", "eye"),
    [("L", "R", None), ("R", "L", "left"), ("LR", "L", "right"), ("R", "LR", "right")],
)
def test_a_change_of_eye(dwell, first, second, eye):
    assert dwell(two_blocks(first, second), eye=eye) == [[492, 482], [292, 482]]


def test_two_eyes_in_one_trial_need_a_choice(dwell):
    with pytest.raises(GazefitError, match=r"`data\.fixations\.eye`"):
        dwell(two_blocks("R", "LR"))


def test_gzip_and_windows_line_ends(dwell):
    packed = gzip.compress(two_blocks("L", "L").replace("\n", "\r\n").encode())
    assert dwell(packed, name="a.asc.gz") == [[492, 482], [292, 482]]
