import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from gazefit.config.yaml_files import read_yaml, validated
from gazefit.data.config import TrialSettings
from gazefit.data.init import doubts, draft_study
from gazefit.data.read import read_trials


@pytest.fixture
def frame():
    """Three participants, each with two games of twelve trials and three options."""
    rng = np.random.default_rng(1)
    design = [["007", "p2", "p10"], [1, 2], range(1, 13)]
    frame = pd.MultiIndex.from_product(design, names=["participant", "game", "trial"])
    frame = frame.to_frame(index=False)
    frame["choice"] = rng.integers(1, 4, len(frame))
    frame["reward"] = (frame["choice"] + rng.normal(size=len(frame))).round(2)
    frame["kind"] = np.where(frame["game"] == 1, "calm", "wild")
    frame[["gaze_1", "gaze_2", "gaze_3"]] = rng.integers(0, 2000, (len(frame), 3)) / 1000
    return frame


@pytest.fixture
def read(tmp_path):
    """Save a table and read it as trials. Columns named after their role are mapped."""

    def read(frame, columns=None, data=None, saving=None, **settings):
        frame.to_csv(tmp_path / "t.csv", index=False, **(saving or {}))
        roles = ("participant", "game", "trial", "choice", "reward")
        columns = {role: role for role in roles if role in frame} | (columns or {})
        data = {"path": "t.csv", "columns": columns} | (data or {})
        study = TrialSettings(**{"data": data, "options": [1, 2, 3]} | settings)
        return read_trials(study.model_copy(update={"data": study.data.anchored(tmp_path)}))

    return read


@pytest.fixture
def case(tmp_path):
    """Copy a folder of tests/cases, and give the copy."""
    return lambda name: shutil.copytree(Path(__file__).parents[1] / "cases" / name, tmp_path / name)


@pytest.fixture
def study_trials():
    """The trials of a study file, whatever its models."""

    def study_trials(path):
        content = read_yaml(path)
        keys = {key: content[key] for key in content.keys() & TrialSettings.model_fields}
        study = validated(TrialSettings, keys, path)
        return read_trials(study.model_copy(update={"data": study.data.anchored(path.parent)}))

    return study_trials


@pytest.fixture
def drafted(tmp_path, study_trials):
    """The trials that an unedited draft reads, and its doubts."""

    def drafted(table, **reading):
        text = draft_study(table, tmp_path / "draft.yaml", **reading)
        (tmp_path / "draft.yaml").write_text(text, encoding="utf-8")
        return study_trials(tmp_path / "draft.yaml"), " ".join(doubts(text))

    return drafted
