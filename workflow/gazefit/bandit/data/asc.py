"""EyeLink `.asc` files, read by pymovements and laid out like a Data Viewer fixation report."""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gazefit.bandit.data.fixation_config import Fixations
from gazefit.errors import GazefitError
from gazefit.reading.labels import label_key
from gazefit.reading.table import Table, stack


def read_asc(source: Fixations) -> Table:
    """One row per fixation, in milliseconds from the start of its trial's recording.

    A trial runs from one `TRIALID` message to the next. Its `TRIAL_VAR`s become columns, and so
    do the times of the messages that the stages name.
    """
    parts = {}
    for file, labels in source.labelled_files().items():
        report = _fixation_report(file, source)
        if "participant" not in labels:
            report["RECORDING_SESSION_LABEL"] = file.stem
        parts[file] = report.astype("str").fillna("")
    return replace(stack(parts, source), decimal=".", row_noun="fixation")


def _parse(file: Path) -> Any:
    try:
        import pymovements
    except ImportError as error:
        raise GazefitError(
            f"Reading {file} needs pymovements, which the extra gazefit[asc] installs. A fixation "
            "report exported from Data Viewer needs nothing extra."
        ) from error
    try:
        with warnings.catch_warnings(action="ignore"):  # of screen geometry, which is not used
            # Trackers write stray bytes into calibration messages, and any byte is Latin-1.
            return pymovements.gaze.from_asc(file, events=True, messages=True, encoding="latin-1")
    except Exception as error:
        raise GazefitError(f"{file} cannot be read as an EyeLink .asc file: {error}") from error


def _fixation_report(file: Path, source: Fixations) -> pd.DataFrame:
    recording = _parse(file)
    events = recording.events.frame.to_pandas().query("name == 'fixation_eyelink'")
    if recording.samples.height < 2 or events.empty:
        raise GazefitError(f"{file} needs both samples and fixations. Convert it again with both.")
    eyes = sorted(events["eye"].unique())
    eye = source.eye or eyes[0]
    if eye not in eyes or (len(eyes) > 1 and not source.eye):
        raise GazefitError(
            f"{file} has fixations of the {' and '.join(eyes)} eye. Say which to use with "
            "`data.fixations.eye`."
        )
    events = events[events["eye"] == eye].sort_values("onset")
    onset, offset = events["onset"].to_numpy(float), events["offset"].to_numpy(float)
    time = recording.samples["time"].to_numpy().astype(float)
    pixels = recording.samples["pixel"].explode().to_numpy().reshape(len(time), -1)
    pixels = pixels[:, -2:] if eye == "right" else pixels[:, :2]
    fixation = np.searchsorted(onset, time, side="right") - 1
    during = (fixation >= 0) & (time <= offset[fixation])
    position = pd.DataFrame(pixels[during]).groupby(fixation[during]).mean()
    position = position.reindex(range(len(onset)))

    trials = _trials(file, recording.messages.to_pandas(), time, source)
    trial = np.searchsorted(trials.pop("_announced"), onset, side="right") - 1
    report = trials.iloc[trial].set_axis(np.arange(len(onset)) + 1)
    report["CURRENT_FIX_START"] = onset - report.pop("_recorded")
    report["CURRENT_FIX_DURATION"] = offset - onset + np.median(np.diff(time))
    report[["CURRENT_FIX_X", "CURRENT_FIX_Y"]] = position.to_numpy()
    return report[trial >= 0].copy()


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
