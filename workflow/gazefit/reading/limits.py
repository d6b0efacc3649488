"""How large a table may be."""

from gazefit.errors import GazefitError

MAX_BYTES = 2_000_000_000
MAX_ROWS = 20_000_000
MAX_COLUMNS = 5_000


def check_bytes(name: object, size: int) -> None:
    if size > MAX_BYTES:
        raise GazefitError(
            f"{name} is too large: gazefit reads up to {MAX_BYTES:,} bytes, once unpacked. Leave "
            "out columns that the study does not use."
        )


def check_size(name: object, rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS:
        raise GazefitError(
            f"{name} has {rows:,} rows and {columns:,} columns, and gazefit reads up to "
            f"{MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns."
        )
