"""One file's cells as text, whatever its format."""

import re
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import webencodings

from gazefit.errors import GazefitError, suggest
from gazefit.reading.config import TableSource
from gazefit.reading.delimited import read_delimited
from gazefit.reading.limits import check_size
from gazefit.reading.matlab import MATLAB_START, read_struct_array
from gazefit.reading.other_formats import refuse_other_format
from gazefit.reading.records import JSON_START, read_records
from gazefit.reading.statistics_files import R_START, SPSS_START, STATA_START, read_labelled, read_r
from gazefit.reading.unpacking import file_content
from gazefit.reading.workbooks import WORKBOOK_START, read_workbook

_FORMATS = "CSV or other text, Excel, OpenDocument, JSON, Parquet, SPSS, Stata, MATLAB or R"


def read_cells(file: Path, source: TableSource) -> pd.DataFrame:
    """Trimmed text, indexed by row number as a spreadsheet shows it, without empty rows.

    `attrs` may hold the `header_row`, the `separator`, a `row_noun` and a `note`.
    """
    content = file_content(file)
    is_matlab = content.startswith(MATLAB_START)
    if is_matlab and (structs := read_struct_array(file, content, source.decimal)) is not None:
        return _tidy(file, structs)
    refuse_other_format(file, content)
    # Content decides, since Data Viewer and others give text files the ending .xls.
    if content.startswith(b"PAR1"):
        cells = _read_parquet(file, content, source)
    elif content.startswith(WORKBOOK_START):
        cells = read_workbook(file, content, source)
    elif re.match(SPSS_START, content):
        cells = read_labelled(file, content, source, "SPSS")
    elif re.match(STATA_START, content):
        cells = read_labelled(file, content, source, "Stata")
    elif re.match(R_START, content):
        cells = read_r(file, content, source)
    elif JSON_START.match(text := _decode(file, content, source.encoding)):
        cells = read_records(file, text, source.decimal)
    else:
        cells = read_delimited(file, text, source)
    return _tidy(file, cells)


def _tidy(file: Path, cells: pd.DataFrame) -> pd.DataFrame:
    """Drop empty rows and unnamed empty columns, and give every column a name of its own."""
    about, cells.attrs = cells.attrs, {}  # pandas would copy them for every column
    columns = {}
    filled = np.zeros(len(cells), dtype=bool)
    names = [" ".join(name.split()) for name in cells.columns]
    uses = Counter(names)
    for position, (name, (_, column)) in enumerate(zip(names, cells.items(), strict=True), 1):
        text = _trim(pa.array(column))
        has_text = np.array(pc.binary_length(text)) > 0
        filled |= has_text
        if name and uses[name] == 1:
            columns[name] = text
        elif name or has_text.any():
            columns[f"{name} (column {position})".strip()] = text
    if not filled.any():
        raise GazefitError(f"{file} has no rows of data.")
    tidy = pa.table(columns).filter(filled).to_pandas(use_threads=False)
    tidy.index, tidy.attrs = cells.index[filled], about
    return tidy


def _trim(text: pa.Array) -> pa.Array:
    """Cells that look alike become alike, although macOS stores accents as separate marks."""
    if not pc.all(pc.string_is_ascii(text)).as_py():
        text = pa.array(text.to_pandas().str.normalize("NFC").str.strip("\u200b\ufeff"))
    return pc.utf8_trim_whitespace(text)


def _decode(file: Path, content: bytes, encoding: str) -> str:
    no_table = GazefitError(
        f"{file} is not a table in a form that gazefit reads: {_FORMATS}. Export it as CSV from "
        "the program that made it. If it is UTF-16 text, set `encoding: utf-16` beside `path`."
    )
    try:
        text = webencodings.decode(content, encoding, errors="strict")[0]
    except LookupError as error:
        raise GazefitError(
            f"`encoding: {encoding}` is not known. {suggest(encoding, webencodings.LABELS)}"
        ) from error
    except UnicodeDecodeError as error:
        if b"\0" in content:
            raise no_table from error
        row = len(content[: error.start + 1].splitlines())
        raise GazefitError(
            f"{file}, row {row}: this is not {encoding} text. Save the table as 'CSV UTF-8', or "
            "name its encoding beside `path`; older Excel files need `encoding: windows-1252`."
        ) from error
    if "\0" in text:
        raise no_table
    return text


def _read_parquet(file: Path, content: bytes, source: TableSource) -> pd.DataFrame:
    from pyarrow.parquet import ParquetFile

    try:
        with ParquetFile(pa.BufferReader(content)) as parquet:
            check_size(file, parquet.metadata.num_rows, parquet.metadata.num_columns)
            stored = parquet.read()
    except (pa.ArrowException, OSError) as error:
        raise GazefitError(f"{file} cannot be read as Parquet: {error}") from error
    columns = []
    for column in stored.columns:
        if pa.types.is_nested(column.type) or pa.types.is_binary(column.type):
            text = pd.Series(column.to_pylist(), dtype=object).map(str, na_action="ignore")
        else:
            text = column.cast(pa.string()).to_pandas()
        if pa.types.is_floating(column.type) and source.decimal:
            text = text.str.replace(".", source.decimal)
        columns.append(text.astype("str").fillna(""))
    cells = pd.concat(columns, axis=1).set_axis(stored.column_names, axis=1)
    cells.index += 1
    return cells
