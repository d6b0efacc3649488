"""JSON records as cells: a list of them, one on each line, or a list inside one object."""

import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

import pandas as pd

from gazefit.errors import GazefitError
from gazefit.reading.limits import check_size

MAX_CELLS = 100_000_000
JSON_START = re.compile(r'\s*(\[\s*[\[\]{]|\{\s*["}])')
_NEXT = re.compile(r"\S")


def read_records(file: Path, text: str, decimal: str | None) -> pd.DataFrame:
    records = [record for value in _values(file, text, decimal) for record in _records(file, value)]
    names = list(dict.fromkeys(name for record in records for name in record))
    check_size(file, len(records), len(names))
    if len(records) * len(names) > MAX_CELLS:
        raise GazefitError(f"{file} is too large: gazefit reads up to {MAX_CELLS:,} cells of JSON.")
    columns = {name: [_cell(record.get(name)) for record in records] for name in names}
    cells = pd.DataFrame(columns, index=range(1, len(records) + 1), dtype="str")
    cells.attrs = {"row_noun": "record"}
    return cells


def _values(file: Path, text: str, decimal: str | None) -> list[Any]:
    """Each JSON value in turn, with numbers as they are spelt."""

    def record(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(fields := dict(pairs)) < len(pairs):
            [(twice, _)] = Counter(name for name, _ in pairs).most_common(1)
            raise GazefitError(f"{file} has a record with the field '{twice}' twice.")
        return fields

    decoder = json.JSONDecoder(
        parse_float=lambda number: number.replace(".", decimal or "."),
        parse_int=str,
        parse_constant=str,
        object_pairs_hook=record,
    )
    values, position = [], 0
    try:
        while start := _NEXT.search(text, position):
            value, position = decoder.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        raise GazefitError(
            f"{file}, line {error.lineno}, character {error.colno}: this is not valid JSON "
            f"({error.msg})."
        ) from error
    except RecursionError:
        raise GazefitError(f"{file} is nested too deeply to be a table.") from None
    if len(values) == 1 and isinstance(values[0], dict):
        return [_inner_records(file, values[0])]
    return values


def _inner_records(file: Path, wrapper: dict[str, Any]) -> list[dict[str, Any]]:
    """Of `{"subject": 1, "trials": [...]}`: the trials, each with the subject."""
    lists = [value for value in wrapper.values() if value and _are_records(value)]
    shared = {name: value for name, value in wrapper.items() if not isinstance(value, list | dict)}
    return [shared | record for record in _records(file, lists[0] if len(lists) == 1 else None)]


def _are_records(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(record, dict) for record in value)


def _records(file: Path, value: Any) -> list[dict[str, Any]]:
    if isinstance(value, dict):
        return [value]
    if not _are_records(value):
        raise GazefitError(
            f"{file} is JSON, but not one list of records such as "
            '[{"trial": 1, "choice": "left"}, ...]. Save it in that form, or as CSV.'
        )
    return value


def _cell(value: Any) -> str:
    text = "" if value is None else value if isinstance(value, str) else json.dumps(value)
    return text.encode(errors="replace").decode()  # JSON can spell half of a character
