"""Text with commas, semicolons, tabs, bars or spaces between its cells."""

import csv
import io
import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from gazefit.errors import GazefitError
from gazefit.reading.config import TableSource
from gazefit.reading.header import (
    SEARCH_ROWS,
    find_header,
    numbered_names,
    refuse_data_as_header,
    usual_width,
)
from gazefit.reading.limits import check_size
from gazefit.reading.numbers import matches

_SEPARATORS = "\t;,|"
_TOP_CHARACTERS = 1_000_000
_LONGEST_ROW_BYTES = 1 << 24


@dataclass(frozen=True)
class _Top:
    """A file's first rows, split at one separator."""

    separator: str
    rows: list[list[str]]
    line_ends: list[int]
    header: int
    merit: tuple[int, bool]

    @property
    def names(self) -> list[str]:
        return self.rows[self.header] if self.header < len(self.rows) else []

    @property
    def body(self) -> list[list[str]]:
        return [row for row in self.rows[self.header + 1 :] if any(row)]


def read_delimited(file: Path, text: str, source: TableSource) -> pd.DataFrame:
    check_size(file, text.count("\n"), 0)
    top = _best_split(text, source)
    separator, marked = top.separator, _marks_row_names(text, top)
    if separator == " " and _is_aligned(text, top):
        text = _with_tabs(file, text)
        top = _split(text, "\t", source)
    if not any(map(any, top.rows)) or top.header >= len(top.rows):
        raise GazefitError(f"{file} has no rows of data.")
    check_size(file, 0, max(len(top.names), usual_width(top.rows)))
    if not source.header:
        cells = _parse_body(file, text, top.separator, numbered_names(usual_width(top.rows)), 0)
        cells.attrs = {"separator": separator}
        return cells
    refuse_data_as_header(file, top.rows, top.header, source)
    lines = io.StringIO(text[:_TOP_CHARACTERS], newline="")
    body = text[sum(map(len, islice(lines, top.line_ends[top.header]))) :]
    row_names = [""] if _has_row_names(top, marked) else []
    cells = _parse_body(file, body, top.separator, [*row_names, *top.names], top.header + 1)
    cells.attrs = {"header_row": top.header + 1, "separator": separator}
    if row_names:
        cells.attrs["note"] = "The first column has no header, and is taken for R's row names."
    return cells


def _split(text: str, separator: str, source: TableSource) -> _Top:
    lines = io.StringIO(text[:_TOP_CHARACTERS], newline="")
    reader = csv.reader(
        map(str.strip, lines) if separator == " " else lines,
        delimiter=separator,
        skipinitialspace=True,
    )
    rows, line_ends = [], []
    with suppress(csv.Error):  # an endless cell: the full reading names its row
        for row in islice(reader, SEARCH_ROWS + (source.header_row or 0)):
            rows.append(row)
            line_ends.append(reader.line_num)
    merit, header = find_header(rows, source.header_row)
    return _Top(separator, rows, line_ends, header, merit)


def _best_split(text: str, source: TableSource) -> _Top:
    """The separator that gives the best header. Without one, the first that splits every row."""
    splits = [_split(text, separator, source) for separator in source.separator or _SEPARATORS]
    best = max(splits, key=lambda top: (top.merit, -top.header))
    if source.separator:
        return best
    spaced = _split(text, " ", source)
    if source.header:
        only_spaces = not re.search(f"[{_SEPARATORS}]", "".join(spaced.names))
        if only_spaces and spaced.merit[0] > max(best.merit[0], 1) and spaced.header <= best.header:
            return spaced
        if best.merit[0] > 1:
            return best
    for top in (*splits, spaced):
        if min((len(row) for row in top.rows if any(row)), default=0) > 1:
            return top
    return best


def _is_aligned(text: str, top: _Top) -> bool:
    """Whether a run of spaces is one separator. If not, two spaces enclose an empty cell."""
    lines = text[:_TOP_CHARACTERS].splitlines()[top.header : top.header + SEARCH_ROWS]
    with suppress(csv.Error):
        rows = [row for row in csv.reader(lines, delimiter=" ") if row]
        if all(len(row) == len(top.names) for row in rows):
            return len(top.names) == usual_width(top.body) and all(map(all, rows))
    return True


def _with_tabs(file: Path, text: str) -> str:
    lines = map(str.strip, io.StringIO(text, newline=""))
    reader = csv.reader(lines, delimiter=" ", skipinitialspace=True, strict=True)
    tabbed = io.StringIO()
    try:
        csv.writer(tabbed, delimiter="\t").writerows(reader)
    except csv.Error as error:
        raise GazefitError(
            f"{file}, row {reader.line_num}: a quotation mark here or above is out of place."
        ) from error
    return tabbed.getvalue()


def _marks_row_names(text: str, top: _Top) -> bool:
    """Whether the first row of data starts with a quote, or the header alone with a space."""
    lines = text[:_TOP_CHARACTERS].splitlines()[top.header : top.header + 2]
    header, first = (line[:1] for line in [*lines, "", ""][:2])
    return first == '"' or header == top.separator == " " != first


def _has_row_names(top: _Top, marked: bool) -> bool:
    """R's write.table starts each row with a name, and the header without one."""
    rows = top.body
    if not rows or any(len(row) != len(top.names) + 1 for row in rows):
        return False
    names = [row[0] for row in rows]
    # Unquoted and with commas, the extra cell could as well come from a decimal comma.
    like_r = marked or (top.separator != "," and all(map(str.isdecimal, names)))
    return like_r and len(set(names)) == len(names) and any(row[-1] for row in rows)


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
            pyarrow.csv.ReadOptions(
                column_names=positions, use_threads=False, block_size=_LONGEST_ROW_BYTES
            ),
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
        others = f"the header in row {header_row} has" if header_row else "other rows have"
        raise GazefitError(
            f"{file}, row {row.number + header_row}: {row.text[:60]!r} has {row.actual_columns} "
            f"cells, but {others} {len(names)}. Look for a note among "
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
        if not matches(pa.array(column), r'(?s) ".*|.*[\r\n].*').any():
            continue
        swallowed = column.str.contains(whole_row)
        if swallowed.any():
            raise GazefitError(
                f"{file}, row {swallowed.idxmax()}: a quotation mark is not closed, so the rows "
                "after it would be lost."
            )
        if column.str.startswith(' "').any():
            cells[position] = column.str.replace(r'^ +"(.*)" *$', r"\1", regex=True)
