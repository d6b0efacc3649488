"""The tables of SPSS, Stata and R as cells."""

import io
import warnings
from pathlib import Path

import pandas as pd

from gazefit.errors import GazefitError, suggest
from gazefit.reading.config import TableSource
from gazefit.reading.limits import check_size
from gazefit.reading.workbooks import cell_text
from gazefit.wording import listing

SPSS_START = rb"\$FL[23]"
STATA_START = rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01"
R_START = rb"RD[XAB][23]\r?\n|[XB]\n(\0\0\0[\x02\x03]|[\x02\x03]\0\0\0)|A\r?\n[23]\r?\n\d{6}"


def read_labelled(file: Path, content: bytes, source: TableSource, program: str) -> pd.DataFrame:
    """Codes stay in their column, and their value labels go in one that ends in `_label`."""
    import pyreadstat

    read = pyreadstat.read_sav if program == "SPSS" else pyreadstat.read_dta
    try:
        _, about = read(io.BytesIO(content), metadataonly=True)
        check_size(file, about.number_rows or 0, about.number_columns or 0)
        stored, about = read(io.BytesIO(content))
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError) as error:
        raise GazefitError(f"{file} cannot be read as a table of {program}: {error}.") from error
    frame = pd.DataFrame(stored)
    for name in frame:
        names = about.variable_value_labels.get(name, {})
        if names and pd.to_numeric(pd.Series(names), errors="coerce").notna().all():
            # As pandas saves categories. The labels are what the user sees.
            frame[name] = frame[name].replace({code: float(x) for code, x in names.items()})
            del about.variable_value_labels[name]
        elif about.readstat_variable_types[name] == "float":  # 0.8 is not 0.8000000119
            frame[name] = frame[name].to_numpy("f4").astype(str).astype(float)
    labels = {
        f"{name}_label": frame[name].map(lambda code, names=names: names.get(code, code))
        for name, names in about.variable_value_labels.items()
        if f"{name}_label" not in frame
    }
    cells = _as_cells(pd.concat([frame, pd.DataFrame(labels)], axis=1), source)
    if labels:
        cells.attrs["note"] = (
            f"Columns with value labels are read as their codes. The labels are in "
            f"{listing(labels)}: use these to compare groups."
        )
    return cells


def read_r(file: Path, content: bytes, source: TableSource) -> pd.DataFrame:
    import rdata

    try:
        with warnings.catch_warnings(action="ignore"):  # of classes, such as a tibble's
            stored = rdata.conversion.convert(rdata.parser.parse_data(content))
    except Exception as error:  # rdata has no error of its own
        raise GazefitError(
            f"{file} cannot be read as a table of R ({error}). Save it with write.csv."
        ) from error
    objects = stored if isinstance(stored, dict) else {file.stem: stored}
    frames = {str(name): one for name, one in objects.items() if isinstance(one, pd.DataFrame)}
    if not frames:
        raise GazefitError(f"{file} holds no data frame. In R, save the trials with write.csv.")
    if source.sheet is not None and source.sheet not in frames:
        raise GazefitError(
            f"{file} has no data frame '{source.sheet}'. {suggest(source.sheet, frames)}"
        )
    if source.sheet is None and len(frames) > 1:
        raise GazefitError(
            f"{file} holds the data frames {listing(frames)}. Name one with `sheet`, beside `path`."
        )
    frame = frames[source.sheet or next(iter(frames))]
    check_size(file, *frame.shape)
    return _as_cells(frame, source)


def _as_cells(frame: pd.DataFrame, source: TableSource) -> pd.DataFrame:
    columns = {}
    for name, column in frame.items():
        codes, distinct = pd.factorize(column)
        texts = [cell_text(value, source.decimal) for value in distinct.tolist()]
        columns[str(name)] = pd.array([*texts, ""], dtype="str")[codes]  # -1 is missing
    return pd.DataFrame(columns, index=range(1, len(frame) + 1))
