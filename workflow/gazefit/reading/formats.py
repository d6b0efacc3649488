"""One file's cells as text, whether it is delimited text, a workbook or Parquet."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import webencodings

from gazefit.errors import GazefitError, suggest
from gazefit.reading.config import TableSource

MAX_ROWS = 20_000_000
MAX_COLUMNS = 5_000
_SEPARATORS = "\t;,|"
_HEADER_SEARCH_ROWS = 100
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_cells(file: Path, source: TableSource) -> pd.DataFrame:
    """Trimmed text, indexed by row number as a spreadsheet shows it, without empty rows.

    `attrs` holds the `header_row` and, for text files, the `separator`.
    """
    try:
        content = file.read_bytes()
    except OSError as error:
        raise GazefitError(f"{file} cannot be opened: {error.strerror}.") from error
    # Content decides, since Data Viewer and others give text files the ending .xls.
    if content.startswith(b"PAR1"):
        cells = _read_parquet(file, source)
    elif content.startswith(_WORKBOOK_SIGNATURES):
        cells = _read_workbook(file, source)
    else:
        cells = _read_text(file, _decode(file, content, source.encoding), source)
    return _tidy(file, cells)


def check_size(name: object, rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS:
        raise GazefitError(
            f"{name} has {rows:,} rows and {columns:,} columns, and gazefit reads up to "
            f"{MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns."
        )


def _tidy(file: Path, cells: pd.DataFrame) -> pd.DataFrame:
    """Drop empty rows and unnamed empty columns, and give every column a name of its own."""
    columns = {}
    filled = np.zeros(len(cells), dtype=bool)
    names = [" ".join(name.split()) for name in cells.columns]
    for position, (name, (_, column)) in enumerate(zip(names, cells.items(), strict=True), 1):
        text = _trim(pa.array(column))
        has_text = np.array(pc.binary_length(text)) > 0
        filled |= has_text
        if name and names.count(name) == 1:
            columns[name] = text
        elif name or has_text.any():
            columns[f"{name} (column {position})".strip()] = text
    if not filled.any():
        raise GazefitError(f"{file} has no rows of data.")
    tidy = pa.table(columns).filter(filled).to_pandas(use_threads=False)
    tidy.index, tidy.attrs = cells.index[filled], cells.attrs
    return tidy


def _trim(text: pa.Array) -> pa.Array:
    """Cells that look alike become alike, although macOS stores accents as separate marks."""
    if not pc.all(pc.string_is_ascii(text)).as_py():
        text = pa.array(text.to_pandas().str.normalize("NFC").str.strip("\u200b\ufeff"))
    return pc.utf8_trim_whitespace(text)


def _find_header(rows: list[list[str]], stated: int | None) -> tuple[tuple[int, bool], int]:
    """How header-like the best row is, and its position: the first with the most names."""
    widths = Counter(len(row) for row in rows[(stated or 1) - 1 :] if any(row))
    width = widths.most_common(1)[0][0] if widths else 0

    def merit(position: int) -> tuple[int, bool]:
        row = rows[position] if position < len(rows) else []
        names = {cell.strip() for cell in row if re.search(r"[^\W\d]", cell)}
        return min(len(names), width), len(row) == width

    best = stated - 1 if stated else max(range(len(rows)), key=merit, default=0)
    return merit(best), best


def _decode(file: Path, content: bytes, encoding: str) -> str:
    try:
        return webencodings.decode(content, encoding, errors="strict")[0]
    except LookupError as error:
        raise GazefitError(
            f"`encoding: {encoding}` is not known. {suggest(encoding, webencodings.LABELS)}"
        ) from error
    except UnicodeDecodeError as error:
        row = len(content[: error.start + 1].splitlines())
        raise GazefitError(
            f"{file}, row {row}: this is not {encoding} text. Save the table as 'CSV UTF-8', or "
            "name its encoding beside `path`; older Excel files need `encoding: windows-1252`."
        ) from error


def _read_text(file: Path, text: str, source: TableSource) -> pd.DataFrame:
    if "\0" in text:
        raise GazefitError(
            f"{file} is not a table in CSV, TSV, Excel or Parquet form. If it is UTF-16 text, "
            "set `encoding: utf-16` beside `path`."
        )
    top = text[:1_000_000]
    limit = _HEADER_SEARCH_ROWS + (source.header_row or 0)
    candidates = []
    for separator in source.separator or _SEPARATORS:
        reader = csv.reader(
            io.StringIO(top, newline=""), delimiter=separator, skipinitialspace=True
        )
        rows, line_ends = [], []
        try:
            for row in islice(reader, limit):
                rows.append(row)
                line_ends.append(reader.line_num)
        except csv.Error:
            pass  # an endless cell: the full reading below names its row
        merit, header = _find_header(rows, source.header_row)
        if header < len(rows):
            candidates.append((merit, -header, separator, rows[header], line_ends[header]))
    if not candidates:
        raise GazefitError(f"{file} has no rows of data.")
    _, above, separator, names, lines = max(candidates, key=lambda candidate: candidate[:2])
    check_size(file, text.count("\n"), len(names))
    start = sum(map(len, islice(io.StringIO(top, newline=""), lines)))
    cells = _parse_body(file, text[start:], separator, names, header_row=1 - above)
    cells.attrs = {"header_row": 1 - above, "separator": separator}
    return cells


def _parse_body(
    file: Path, body: str, separator: str, names: list[str], header_row: int
) -> pd.DataFrame:
    if not body.strip():
        raise GazefitError(f"{file} has no rows of data below its header in row {header_row}.")
    blank: list[int] = []
    uneven: list[pyarrow.csv.InvalidRow] = []

    def on_uneven_row(row: pyarrow.csv.InvalidRow) -> str:
        if row.text.replace(separator, "").strip():
            uneven.append(row)
            return "error"
        blank.append(row.number)
        return "skip"

    positions = [str(position) for position in range(len(names))]
    try:
        cells = pyarrow.csv.read_csv(
            pa.py_buffer(body.encode()),
            pyarrow.csv.ReadOptions(column_names=positions, use_threads=False),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=on_uneven_row,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(positions, pa.string())),
        ).to_pandas(use_threads=False)
    except pa.ArrowInvalid as error:
        if not uneven:
            raise GazefitError(f"{file} cannot be read: is a quotation mark unclosed?") from error
        row = uneven[0]
        raise GazefitError(
            f"{file}, row {row.number + header_row}: {row.text[:60]!r} has {row.actual_columns} "
            f"cells, but the header in row {header_row} has {len(names)}. Look for a note among "
            f"the data, a stray {separator!r} or quotation mark, or a row that was cut short."
        ) from error
    cells.index = np.setdiff1d(np.arange(1, len(cells) + len(blank) + 1), blank) + header_row
    if '"' in body:
        _mend_quotes(file, cells, separator)
    return cells.set_axis(names, axis=1)


def _mend_quotes(file: Path, cells: pd.DataFrame, separator: str) -> None:
    """Unquote cells that follow a space, and refuse a quoted cell that has swallowed rows."""
    whole_row = rf"[\r\n](?:[^\r\n]*{re.escape(separator)}){{{min(cells.shape[1] - 1, 100)}}}"
    for position, column in cells.items():
        swallowed = column.str.contains(whole_row)
        if swallowed.any():
            raise GazefitError(
                f"{file}, row {swallowed.idxmax()}: a quotation mark is not closed, so the rows "
                "after it would be lost."
            )
        if column.str.startswith(' "').any():
            cells[position] = column.str.replace(r'^ +"(.*)" *$', r"\1", regex=True)


def _cell_text(value: object, decimal: str | None) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace(".", decimal or ".")
    return str(value)


def _read_workbook(file: Path, source: TableSource) -> pd.DataFrame:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with file.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as workbook:
            sheets = {
                name: workbook.get_sheet_by_name(name, load_merged_cells=False)
                for name in workbook.sheet_names
            }
    except CalamineError as error:
        raise GazefitError(f"{file} cannot be read as a workbook: {error}.") from error
    filled = [name for name, sheet in sheets.items() if sheet.height]
    if source.sheet is not None and source.sheet not in filled:
        raise GazefitError(
            f"{file} has no sheet '{source.sheet}' with data. {suggest(source.sheet, filled)}"
        )
    if not filled:
        raise GazefitError(f"{file} has no rows of data.")
    if source.sheet is None and len(filled) > 1:
        raise GazefitError(
            f"{file} has data in the sheets {', '.join(filled)}. Name one with `sheet`, beside "
            "`path`."
        )
    sheet = sheets[source.sheet or filled[0]]
    check_size(file, sheet.height, sheet.width)
    rows = [
        [_cell_text(value, source.decimal) for value in row]
        for row in sheet.to_python(skip_empty_area=False)
    ]
    _, header = _find_header(
        rows[: _HEADER_SEARCH_ROWS + (source.header_row or 0)], source.header_row
    )
    if header + 1 >= len(rows):
        raise GazefitError(f"{file} has no rows of data below its header in row {header + 1}.")
    cells = pd.DataFrame(rows[header + 1 :], columns=rows[header], dtype="str")
    cells.index += header + 2
    cells.attrs = {"header_row": header + 1}
    return cells


def _read_parquet(file: Path, source: TableSource) -> pd.DataFrame:
    from pyarrow.parquet import ParquetFile

    try:
        with ParquetFile(file) as parquet:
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
