"""A sheet of an Excel or OpenDocument workbook as cells."""

import io
from pathlib import Path

import pandas as pd

from gazefit.errors import GazefitError, suggest
from gazefit.reading.config import TableSource
from gazefit.reading.header import SEARCH_ROWS, find_header, numbered_names, refuse_data_as_header
from gazefit.reading.limits import check_size

WORKBOOK_START = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def cell_text(value: object, decimal: str | None) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace(".", decimal or ".")
    return str(value)


def read_workbook(file: Path, content: bytes, source: TableSource) -> pd.DataFrame:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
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
        [cell_text(value, source.decimal) for value in row]
        for row in sheet.to_python(skip_empty_area=False)
    ]
    if not source.header:
        return pd.DataFrame(rows, range(1, len(rows) + 1), numbered_names(len(rows[0])), "str")
    top = rows[: SEARCH_ROWS + (source.header_row or 0)]
    _, header = find_header(top, source.header_row)
    if header + 1 >= len(rows):
        raise GazefitError(f"{file} has no rows of data below its header in row {header + 1}.")
    refuse_data_as_header(file, top, header, source)
    cells = pd.DataFrame(rows[header + 1 :], columns=rows[header], dtype="str")
    cells.index += header + 2
    cells.attrs = {"header_row": header + 1}
    return cells
