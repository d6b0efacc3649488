"""Tables as people save them give the clean file's result, or a message that names the cause."""

import csv
import gzip
import hashlib
import io
import unicodedata

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gazefit.errors import GazefitError
from gazefit.reading import limits
from gazefit.reading.columns import doubtful_columns
from gazefit.reading.config import DataSource
from gazefit.reading.numbers import parse_numbers
from gazefit.reading.table import read_table

CLEAN = "id,trial,reward,group\n007,1,2.5,été\n007,2,,été\n010,1,-1250.125,b\n010,2,4,b\n"
FRAME = pd.read_csv(io.StringIO(CLEAN), dtype={"id": str})
HEADER, *ROWS = CLEAN.splitlines()
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(content, name="t.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(DataSource(path=name, **options).anchored(tmp_path))

    return read


def assert_clean(table):
    assert table.labels("id").tolist() == ["007", "007", "010", "010"]
    assert table.labels("trial").tolist() == ["1", "2", "1", "2"]
    assert table.text("group").tolist() == ["été", "été", "b", "b"]
    np.testing.assert_array_equal(table.numbers("reward"), [2.5, np.nan, -1250.125, 4])


def workbook(**sheets):
    content = io.BytesIO()
    with pd.ExcelWriter(content) as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False, startrow=2, startcol=1)
            writer.sheets[name]["A1"] = "Pilot study"
    return content.getvalue()


FORMS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": EUROPEAN,
    "grouped thousands": EUROPEAN.replace("1250", "1.250"),
    "thousands set off by spaces": EUROPEAN.replace("-1250", "−1\u00a0250"),
    "quoted decimal commas": FRAME.to_csv(index=False, decimal=","),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "header case and spaces": CLEAN.replace(HEADER, " ID , Trial,REWARD ,Group"),
    "spaces before quotes": CLEAN.replace(",b", ', "b"'),
    "empty rows": "\n" + CLEAN.replace("\n010", "\n\n,,,\n  \n010") + "\n\n",
    "title": "Study 2, pilot, May 3, 2020, by the lab\n\n" + CLEAN,
    "padded title": "Study 2;;;\n;;;\n" + EUROPEAN,
    "separator line": "sep=;\n" + EUROPEAN,
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "row index": FRAME.to_csv(),
    "float IDs": FRAME.astype({"trial": float}).to_csv(index=False),
    "typographic minus": CLEAN.replace("-", "−"),
    **{f"missing as {code}": CLEAN.replace(",,", f",{code},") for code in ("NA", "NaN", ".")},
    "Excel": workbook(Data=FRAME),
    "Parquet": FRAME.to_parquet(),
    "spaces": FRAME.to_csv(index=False, sep=" ", na_rep="NA"),
    "spaces around an empty cell": FRAME.to_csv(index=False, sep=" "),
    "spaces and decimal commas": FRAME.to_csv(index=False, sep=" ", na_rep="NA", decimal=","),
    "aligned with spaces": FRAME.to_string(index=False, float_format=str),
    **{
        f"R's row names with {separator!r}": FRAME.to_csv(
            sep=separator, na_rep="NA", index_label=False, quoting=csv.QUOTE_ALL
        )
        for separator in " \t,"
    },
    "R's row names without quotes": FRAME.to_csv(sep="\t", index_label=False),
    "JSON": FRAME.to_json(orient="records", indent=1),
    "JSON lines": FRAME.to_json(orient="records", lines=True),
    "JSON inside an object": f'{{"version": 7, "trials": {FRAME.to_json(orient="records")}}}',
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_result(read, form):
    assert_clean(read(FORMS[form], name="any.xls"))


def test_a_skipped_title_is_noted(read):
    assert read(CLEAN).notes == ()
    assert "above the header of t.csv" in read(FORMS["title"]).notes[0]


@pytest.mark.parametrize(
    ("content", "option", "message"),
    [
        (CLEAN.encode("cp1252"), {"encoding": "windows-1252"}, "row 2: .*`encoding: windows-1252`"),
        (workbook(Notes=FRAME[:1], Data=FRAME), {"sheet": "Data"}, "sheets Notes, Data"),
        (CLEAN.encode("utf-16-le"), {"encoding": "utf-16"}, "utf"),
        ("a,b,c,d\n" + CLEAN, {"header_row": 2}, "no column 'id'"),
    ],
    ids=["encoding", "sheet", "unmarked UTF-16", "header row"],
)
def test_a_setting_resolves_what_is_refused(read, content, option, message):
    with pytest.raises(GazefitError, match=message):
        assert_clean(read(content))
    assert_clean(read(content, **option))


@pytest.mark.parametrize("mark", ".,")
def test_decimals_or_thousands_are_not_guessed(read, mark):
    content = f"id;x\na;1{mark}234\nb;5\n"
    with pytest.raises(GazefitError, match=r"row 2, column 'x' .*`decimal"):
        read(content).numbers("x")
    assert read(content, decimal=mark).numbers("x").tolist() == [1.234, 5]
    assert read(content, decimal=".,".replace(mark, "")).numbers("x").tolist() == [1234, 5]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Title\n\n" + CLEAN.replace("\n010,2,4", "\n\n \n010,2,x"), r"row 9, .*'reward' \('x'\)"),
        (CLEAN.replace("1,2.5,été", '1,2.5,"a\nb"').replace(",4,", ",x,"), "row 5, column"),
        (workbook(Data=FRAME.astype(object).replace(4, "x")), "row 7, column 'reward'"),
        (CLEAN.replace(",4,", ",-Inf,"), "row 5, column 'reward' .*finite"),
        (CLEAN.replace(",4,", ",1e999,"), "row 5, column 'reward' .*finite"),
        (CLEAN.replace(",4,", ',"4,5",'), "row 5, column 'reward' .*decimal mark"),
        (CLEAN.replace("2.5", "2,5"), "row 2: .* has 5 cells"),
        (CLEAN[:-5], "row 5: .* cut short"),
        (CLEAN.replace("2.5,été", '2.5,"été'), "row 2: a quotation mark is not closed"),
        (CLEAN.replace("group", "reward"), "several columns like 'reward'"),
        (CLEAN.replace("reward", "rewrd"), "no column 'reward'. Did you mean 'rewrd'"),
        (HEADER, "no rows of data"),
        ("", "no rows of data"),
        (b"\x1f\x8b\x08\x00", "cannot be unpacked"),
        (FORMS["Excel"][:200], "cannot be read as a workbook"),
        (FORMS["Parquet"][:200], "cannot be read as Parquet"),
    ],
    ids=lambda value: value[:25] if isinstance(value, str) else "bytes",
)
def test_errors_name_the_place_and_cause(read, content, message):
    with pytest.raises(GazefitError, match=rf"t\.csv.*{message}"):
        read(content).numbers("reward")


def test_one_file_per_participant(tmp_path):
    folder = tmp_path / "my [data] {x} é"
    folder.mkdir()
    rest = FRAME.drop(columns="id")
    rest[:2].to_csv(folder / "sub-007_may.csv", index=False)
    rest[2:].iloc[:, ::-1].rename(columns=str.upper).to_csv(folder / "sub-010_june.csv", sep=";")
    source = DataSource(path="sub-{id}_*.csv").anchored(folder)
    assert [file.name for file in source.files()] == ["sub-007_may.csv", "sub-010_june.csv"]
    assert_clean(read_table(source))

    before = source.checksum()
    (folder / "sub-007_may.csv").rename(folder / "sub-008_may.csv")
    assert source.checksum() != before

    (folder / "sub-011_july.csv").write_text("trial,group\n1,b\n")
    with pytest.raises(GazefitError, match=r"'reward' is in the other files, but not in .*sub-011"):
        read_table(source).numbers("reward")


def test_a_list_of_files_and_rows_of_the_second(tmp_path):
    (tmp_path / "a.csv").write_text("\n".join([HEADER, *ROWS[:2]]), encoding="utf-8")
    (tmp_path / "b.csv").write_text("\n".join([HEADER, *ROWS[2:]]), encoding="utf-8")
    table = read_table(DataSource(path=["a.csv", "b.csv"]).anchored(tmp_path))
    assert_clean(table)
    assert table.take([3, 0]).place([True, False]).endswith("b.csv, row 3")


def test_checksum_is_the_files_own_and_the_file_is_untouched(read, tmp_path):
    read(CLEAN)
    source = DataSource(path="t.csv").anchored(tmp_path)
    assert source.checksum() == hashlib.sha256(CLEAN.encode()).hexdigest()
    assert [file.name for file in tmp_path.iterdir()] == ["t.csv"]


@pytest.mark.parametrize(
    ("path", "message"), [("no.csv", "There is no file"), (".", "is a folder")]
)
def test_paths_that_name_no_file(tmp_path, path, message):
    with pytest.raises(GazefitError, match=message):
        DataSource(path=path).anchored(tmp_path).files()


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ROWS", "MAX_COLUMNS"])
def test_size_limits(read, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(GazefitError, match="gazefit reads up to"):
        read(CLEAN)


def test_typed_columns_and_further_names(read):
    typed = read(CLEAN, covariates={"game_type": "Group"}).typed()
    assert list(typed.select_dtypes("number")) == ["trial", "reward"]
    assert typed["id"][0] == "007"
    assert typed["game_type"].equals(typed["group"])


def test_slips_in_other_columns_are_noted(read):
    notes = doubtful_columns(read("age,group\n21,low\n34,Low\n2O,none\n").typed())
    assert "'age' is read as text, because it holds '2O'" in notes[0]
    assert "'Low' and 'low'" in notes[1]
    assert "holds '(2.5)' and '40%'" in doubtful_columns(read("a,b\n(2.5),x\n40%,y\n").typed())[0]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.floats(allow_nan=False), min_size=1), st.sampled_from(".,"))
def test_numbers_come_back_exactly(values, mark):
    text = pa.array([repr(value).replace(".", mark) for value in values])
    assert parse_numbers(text, mark).tolist() == values
