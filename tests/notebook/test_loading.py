"""Studies from DataFrames and dicts are those that the same files give."""

import warnings

import numpy as np
import pandas as pd
import pytest
import yaml

import gazefit
from small_study import small_table, write_study

TABLE = small_table().drop(columns="game_type")


@pytest.fixture(scope="module")
def from_file(tmp_path_factory):
    return gazefit.load(write_study(tmp_path_factory.mktemp("study")))


@pytest.mark.parametrize(
    "table",
    [
        TABLE,
        TABLE.set_index(["participant", "trial"]),
        TABLE.astype({"participant": "category", "choice": float, "trial": "Int64"}),
        TABLE.astype({"choice": "category"}).assign(note=[1, "a", None] * 60),
    ],
    ids=["plain", "index", "types", "mixed"],
)
def test_a_dataframe_gives_the_trials_of_its_file(from_file, table):
    pd.testing.assert_frame_equal(gazefit.load(table, models=["WSLS"]).trials, from_file.trials)


def test_a_dict_is_a_study_file(from_file, monkeypatch):
    content = yaml.safe_load(from_file.file.path.read_text("utf-8"))
    monkeypatch.chdir(from_file.file.path.parent)
    with_frame = content | {"data": content["data"] | {"path": TABLE}, "options": np.arange(1, 7)}
    for study in (content, with_frame):
        pd.testing.assert_frame_equal(gazefit.load(study).trials, from_file.trials)
    assert content["data"]["path"] == "trials.csv"


def test_keywords_change_a_study_file(from_file):
    study = gazefit.load(from_file.file.path, exclude={"participants": ["p01"]})
    assert len(study.trials) == 150


def test_a_doubt_is_shown_until_its_key_is_stated():
    table = TABLE.assign(points=TABLE["reward"] * 2)
    with pytest.warns(UserWarning, match="reward could also be in"):
        assert "could also be in" in repr(gazefit.load(table, models=["WSLS"]))
    with warnings.catch_warnings(action="error", category=UserWarning):
        study = gazefit.load(table, columns={"reward": "points"}, models=["WSLS"])
    np.testing.assert_array_equal(study.trials["reward"], table["points"])


def test_participants_may_be_a_dataframe_too():
    people = pd.DataFrame({"participant": TABLE["participant"].unique(), "age": range(20, 26)})
    study = gazefit.load(TABLE, data={"participants": people, "keep": "age > 21"}, models=["WSLS"])
    assert study.trials["participant"].unique().tolist() == ["p03", "p04", "p05", "p06"]


@pytest.mark.parametrize(
    ("table", "keys", "message"),
    [
        (TABLE.rename(columns={"participant": "x"}), {}, "columns={'participant'"),
        (TABLE, {"modles": []}, "Unknown key `modles`"),
        (TABLE, {"options": [1, 2]}, "the DataFrame of trials"),
        (TABLE.assign(x=1), {"columns": {"choice": "x"}}, "list its codes"),
        (TABLE, {"name": "../up"}, "cannot name a file"),
        (TABLE, {"seed": object()}, "cannot hold this object"),
        (TABLE[:0], {}, "needs rows"),
        ([1], {}, "not a list"),
    ],
    ids=range(8),
)
def test_mistakes_name_their_remedy(table, keys, message):
    with pytest.raises(gazefit.GazefitError, match=message) as caught:
        gazefit.load(table, **keys)
    assert "gazefit-" not in str(caught.value)


@pytest.mark.parametrize("name", gazefit.__all__[1:])
def test_public_functions_have_an_example(name):
    assert ">>> " in getattr(gazefit, name).__doc__
