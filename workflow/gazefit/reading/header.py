"""Which of a file's first rows names its columns."""

import re
from collections import Counter
from pathlib import Path

from gazefit.errors import GazefitError
from gazefit.reading.config import TableSource

SEARCH_ROWS = 100
_VALUE = re.compile(r"(?i)|na|nan|n/a|null|none|true|false|[-+−]?[\d.,]+(e[-+]?\d+)?")


class NoHeaderError(GazefitError):
    """The first row is data."""


def usual_width(rows: list[list[str]]) -> int:
    widths = Counter(len(row) for row in rows if any(row))
    return widths.most_common(1)[0][0] if widths else 0


def numbered_names(width: int) -> list[str]:
    return [f"column_{position}" for position in range(1, width + 1)]


def find_header(rows: list[list[str]], stated: int | None) -> tuple[tuple[int, bool], int]:
    """How header-like the best row is, and its position: the first with the most names."""
    width = usual_width(rows[stated or 1 :]) or usual_width(rows)

    def merit(position: int) -> tuple[int, bool]:
        row = [cell.strip() for cell in rows[position]] if position < len(rows) else []
        names = {cell for cell in row if re.search(r"[^\W\d]", cell) and not _VALUE.fullmatch(cell)}
        # R and pandas leave the column of row names without a name, or without a cell.
        row_names = len(names) == width - 1 > 1 and (len(row) < width or not row[0])
        return min(len(names) + row_names, width), len(row) == width

    best = stated - 1 if stated else max(range(len(rows)), key=merit, default=0)
    return merit(best), best


def refuse_data_as_header(
    file: Path, rows: list[list[str]], header: int, source: TableSource
) -> None:
    """A row is data if each of its cells is a number, or comes again in its column."""
    names = rows[header]
    others = [row for row in rows if row != names and len(row) == len(names)]
    if not source.header_row and all(
        _VALUE.fullmatch(name.strip()) or any(row[position] == name for row in others)
        for position, name in enumerate(names)
    ):
        raise NoHeaderError(
            f"{file} has no header: its rows all look like data. Write `header: false` beside "
            "`path`, and call the columns column_1, column_2 and so on. If a row does name them, "
            "give its number as `header_row`."
        )
