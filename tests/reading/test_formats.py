"""Statistics programs' files, files without a header, and files that cannot be read."""

import gzip
import io
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import rdata
from hypothesis import given, settings
from hypothesis import strategies as st

from gazefit.errors import GazefitError
from gazefit.reading import limits
from gazefit.reading.config import DataSource
from gazefit.reading.table import read_table

CASES = Path(__file__).parents[1] / "cases"
FRAME = pd.DataFrame(
    {"id": ["007", "é", "b"], "group": [1.0, 2.0, 2.0], "reward": [1.234, np.nan, -3]}
)


def read(file, content=None, **options):
    if content is not None:
        file.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_table(DataSource(path=str(file), **options))


WRITERS = {
    "t.sav": lambda file: pyreadstat.write_sav(FRAME, file),
    "t.zsav": lambda file: pyreadstat.write_sav(FRAME, file, compress=True),
    "old.dta": lambda file: FRAME.to_stata(file, version=114, write_index=False),
    "new.dta": lambda file: FRAME.to_stata(file, version=118, write_index=False),
    "t.rds": lambda file: rdata.write_rds(file, FRAME.astype({"id": "string[python]"})),
    "t.RData": lambda file: rdata.write_rda(
        file, {"n": 1, "trials": FRAME.astype({"id": "string[python]"})}, compression="xz"
    ),
}


@pytest.mark.parametrize("name", WRITERS)
def test_statistics_programs(tmp_path, name):
    WRITERS[name](file := tmp_path / name)
    pd.testing.assert_frame_equal(read(file).typed(), FRAME)
    with pytest.raises(GazefitError, match=name):
        read(file, file.read_bytes()[:150])


def test_value_labels_and_declared_missing_values(tmp_path):
    labels, missing = {"group": {1: "control", 2: "patient"}}, {"reward": [-3]}
    file = tmp_path / "t.sav"
    pyreadstat.write_sav(FRAME, file, variable_value_labels=labels, missing_ranges=missing)
    table = read(file)
    assert table.text("group_label").tolist() == ["control", "patient", "patient"]
    assert table.numbers("group").tolist() == [1, 2, 2] and "group_label" in table.notes[0]
    np.testing.assert_array_equal(table.numbers("reward"), [1.234, np.nan, np.nan])


def test_several_data_frames_need_a_name(tmp_path):
    rdata.write_rda(file := tmp_path / "t.rda", {"a": FRAME[["group"]], "b": FRAME[["reward"]]})
    with pytest.raises(GazefitError, match=r"a and b\. Name one with `sheet`"):
        read(file)
    assert read(file, sheet="b").columns == ["reward"]


def test_gzip_and_json_cases():
    assert read(CASES / "binary-formats/t.csv.gz").numbers("reward").tolist() == [3, 5, 4, 1]
    assert read(CASES / "binary-formats/t.json").numbers("reward").tolist() == [3, 5]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.mat", (CASES / "binary-formats/t.mat").read_bytes(), "MATLAB file.*writetable"),
        ("t.pkl", pickle.dumps(FRAME), "pickle.*to_csv"),
        ("t.edf", b"SR_RESEARCH_1000FILE\n\xff", "edf2asc"),
        ("t.edat3", b"\xd0\xcf\x11\xe0", "E-DataAid"),
        ("t.txt", "*** Header Start ***\n".encode("utf-16"), "E-Prime log"),
        ("t.csv", b"<!DOCTYPE html><html>", "web page"),
        ("t.bin", b"\xfe\x00\x01\x99", "Export it as CSV"),
        ("t.json", b'{"a": [1, 2]}', "not one list of records"),
        ("t.json", b'[{"a": 1},\n{"a": }]', "line 2, character 7"),
        ("t.json", b'[{"a": 1, "a": 2}]', "'a' twice"),
        ("t.json", b"[" * 200_000, "nested too deeply"),
        ("t.txt", b"a b c\n1 2 3\n1  2\n4 5 6 7\n1 2 3", "row 3"),
        ("t.txt", b"name choice reward\nAnn Lee 1 2\nBo Li 1 3\n", "row 2: .* 4 cells"),
        ("t.csv", b"trial,choice,reward\n1,1,2,5\n2,1,3,5\n", "row 2: .* 4 cells"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(tmp_path, name, content, message):
    with pytest.raises(GazefitError, match=f"{name}.*{message}"):
        read(tmp_path / name, content)


def test_the_size_limit_holds_once_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 10_000)
    with pytest.raises(GazefitError, match="up to 10,000 bytes"):
        read(tmp_path / "t.csv.gz", gzip.compress(b"a,b\n" + b"1,2\n" * 100_000))


@pytest.mark.parametrize("separator", [",", ";", "\t", " ", None])
def test_no_header(tmp_path, separator):
    frame = pd.DataFrame([["s1", "L", 2.5], ["s1", "R", 4], ["s1", "L", 1]])
    content = io.BytesIO()
    if separator:
        frame.to_csv(content, sep=separator, header=False, index=False)
    else:
        frame.to_excel(content, header=False, index=False)
    with pytest.raises(GazefitError, match=r"no header.*`header: false`"):
        read(tmp_path / "t", content.getvalue())
    table = read(tmp_path / "t", header=False)
    assert table.numbers("column_3").tolist() == [2.5, 4, 1]
    assert table.row_number.tolist() == [1, 2, 3]


@settings(max_examples=60)
@given(
    st.lists(st.tuples(*[st.sampled_from(["a b", "x,y", "NA", "1.5", "-2", "w"])] * 3), min_size=1),
    st.sampled_from(" \t,;|"),
    st.sampled_from([{"index": False}, {}]),
)
def test_any_separator_gives_the_cells_back(tmp_path, rows, separator, index):
    frame = pd.DataFrame(rows, columns=["one", "two", "three"])
    frame.index = [f"r{row}" for row in frame.index]
    table = read(tmp_path / "t.txt", frame.to_csv(sep=separator, **index))
    assert table.cells[frame.columns].to_numpy().tolist() == frame.to_numpy().tolist()
