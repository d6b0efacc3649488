"""EyeLink `.asc` files, read by pymovements and laid out like a Data Viewer fixation report."""

import io
import re
import warnings
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gazefit.data.fixation_config import Fixations
from gazefit.errors import GazefitError
from gazefit.reading.columns import Table
from gazefit.reading.labels import label_key
from gazefit.reading.preparation import prepared
from gazefit.reading.table import stack
from gazefit.reading.unpacking import file_content
from gazefit.wording import listing


def read_asc(source: Fixations) -> Table:
    """One row per fixation, in milliseconds from the start of its trial's recording.

    A trial runs from one `TRIALID` message to the next. Its `TRIAL_VAR`s become columns, and so
    do the times of the messages that the stages name. A fixation that spans two trials has a row in
    each.
    """
    parts, changed = {}, []
    for file, labels in source.labelled_files().items():
        report = _fixation_report(file, source)
        if (eyes := set(report.pop("_eye"))) != {source.eye or min(eyes)}:
            changed.append(file.name)
        if "participant" not in labels:
            report["RECORDING_SESSION_LABEL"] = Path(file.name.removesuffix(".gz")).stem
        parts[file] = report.astype("str").fillna("")
    table = replace(stack(parts, source), decimal=".", row_noun="fixation")
    if changed:
        note = f"In {listing(changed)}, trials that recorded one eye use that eye, whichever it is."
        table = replace(table, notes=(*table.notes, note))
    return prepared(table, source.compute, source.keep)


def _stretches(file: Path) -> list[str]:
    """The text, cut wherever one eye gives way to two or back: pymovements reads only one kind."""
    # Trackers write stray bytes into calibration messages, and any byte is Latin-1.
    head, *blocks = re.split(r"(?m)^(?=START\s)", file_content(file).decode("latin-1"))
    runs = groupby(blocks, key=lambda block: bool(re.match(r".*LEFT\s+RIGHT", block)))
    first, *others = ["".join(run) for _, run in runs] or [""]
    return [head + first, *others]


def _parse(file: Path, text: str) -> Any:
    try:
        import pymovements
    except ImportError as error:
        raise GazefitError(
            f"Reading {file} needs pymovements, which the extra gazefit[asc] installs. A fixation "
            "report exported from Data Viewer needs nothing extra."
        ) from error
    try:
        with warnings.catch_warnings(action="ignore"):  # of screen geometry, which is not used
            # pymovements stumbles over these flags, which head-free recordings have.
            text = re.sub(
                r"(?m)^(SAMPLES\s+GAZE(?:\s+(?:LEFT|RIGHT))+)(?:\s+(?:HTARGET|VEL|RES))+",
                r"\1",
                text,
            )
            stream = io.StringIO(text, newline=None)
            return pymovements.gaze.from_asc(stream, events=True, messages=True)
    except Exception as error:
        raise GazefitError(f"{file} cannot be read as an EyeLink .asc file: {error}") from error


def _fixations(file: Path, recording: Any) -> pd.DataFrame:
    """Each eye's fixations, with the mean position of their samples."""
    events = recording.events.frame.to_pandas().query("name == 'fixation_eyelink'")
    if recording.samples.height < 2 or events.empty:
        raise GazefitError(f"{file} needs both samples and fixations. Convert it again with both.")
    time = recording.samples["time"].to_numpy().astype(float)
    pixels = recording.samples["pixel"].explode().to_numpy().reshape(len(time), -1)
    found = []
    for eye, own in events.sort_values("onset").groupby("eye"):
        onset, offset = own["onset"].to_numpy(float), own["offset"].to_numpy(float)
        fixation = np.searchsorted(onset, time, side="right") - 1
        during = (fixation >= 0) & (time <= offset[fixation])
        points = pixels[during, -2:] if eye == "right" else pixels[during, :2]
        position = pd.DataFrame(points, columns=["x", "y"]).groupby(fixation[during]).mean()
        end = offset + np.median(np.diff(time))
        found.append(position.reindex(range(len(own))).assign(eye=eye, onset=onset, end=end))
    return pd.concat(found)


def _fixation_report(file: Path, source: Fixations) -> pd.DataFrame:
    recordings = [_parse(file, text) for text in _stretches(file)]
    fixations = pd.concat([_fixations(file, recording) for recording in recordings])
    time = np.concatenate([r.samples["time"].to_numpy().astype(float) for r in recordings])
    messages = pd.concat([r.messages.to_pandas() for r in recordings], ignore_index=True)
    trials = _trials(file, messages, time, source)

    announced = trials.pop("_announced").to_numpy()
    first = np.searchsorted(announced, fixations["onset"], side="right") - 1
    last = np.searchsorted(announced, fixations["end"] - np.median(np.diff(time))) - 1
    fixations["trial"] = [range(a, max(a, b) + 1) for a, b in zip(first, last, strict=True)]
    fixations = fixations.explode("trial").astype({"trial": int}).query("trial >= 0")
    if fixations.empty:
        raise GazefitError(f"{file} has no fixation after its first TRIALID message.")
    fixations = _of_one_eye(file, fixations.sort_values(["trial", "onset"]), source.eye)

    report = trials.iloc[fixations["trial"]].set_axis(np.arange(len(fixations)) + 1)
    report["CURRENT_FIX_START"] = fixations["onset"].to_numpy() - report.pop("_recorded")
    report["CURRENT_FIX_DURATION"] = (fixations["end"] - fixations["onset"]).to_numpy()
    report[["CURRENT_FIX_X", "CURRENT_FIX_Y"]] = fixations[["x", "y"]].to_numpy()
    return report.assign(_eye=fixations["eye"].to_numpy())


def _of_one_eye(file: Path, fixations: pd.DataFrame, eye: str | None) -> pd.DataFrame:
    """`eye` in trials that recorded both at once, and elsewhere whichever was recorded."""
    fixations = fixations.reset_index(drop=True)
    earlier = fixations.groupby("trial").shift()
    at_once = (fixations["onset"] < earlier["end"]) & (fixations["eye"] != earlier["eye"])
    both = at_once.groupby(fixations["trial"]).transform("any")
    if both.any() and not eye:
        raise GazefitError(
            f"{file} has fixations of the left and right eye at once. Say which to use with "
            "`data.fixations.eye`."
        )
    return fixations[~both | (fixations["eye"] == eye)]


def _trials(
    file: Path, messages: pd.DataFrame, time: np.ndarray, source: Fixations
) -> pd.DataFrame:
    stages = [stage for stage in (source.choice_stage, source.feedback_stage) if stage]
    named = [value for stage in stages for value in (stage.start, stage.end)]
    wanted = {label_key(name): name for name in named if isinstance(name, str)}
    # A number before a message says how many milliseconds earlier the event took place.
    parts = messages["content"].str.extract(r"^\s*(?:(-?\d+)\s+)?(.*?)\s*$")
    happened = messages["time"] - parts[0].astype(float).fillna(0)
    trials: list[dict[str, object]] = []
    for moment, text in zip(happened, parts[1], strict=True):
        words = text.split()
        if words[:1] == ["TRIALID"]:
            recorded = time[min(int(np.searchsorted(time, moment)), len(time) - 1)]
            trials.append({"_announced": moment, "_recorded": recorded})
            trials[-1] |= {"TRIAL_INDEX": len(trials), "TRIALID": " ".join(words[1:])}
        elif trials and words[:2] == ["!V", "TRIAL_VAR"] and len(words) > 2:
            trials[-1][words[2]] = " ".join(words[3:])
        elif trials and (name := wanted.get(label_key(text))):
            if name in trials[-1]:
                raise GazefitError(
                    f"{file} has the message '{text}' twice in trial {len(trials)}, so it cannot "
                    "mark a stage."
                )
            trials[-1][name] = moment - recorded
    if not trials:
        raise GazefitError(f"{file} has no TRIALID message, so its trials cannot be told apart.")
    return pd.DataFrame(trials)
