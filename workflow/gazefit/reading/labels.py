"""Comparing the labels that people give to columns, IDs and options."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from gazefit.errors import GazefitError, suggest
from gazefit.wording import listing


def text_key(label: str) -> str:
    """The same for labels that differ only in case or spacing, and for 7 and 7.0."""
    text = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    return re.sub(r"^(-?\d+)[.,]0{1,2}$", r"\1", text)


def label_key(label: str) -> str:
    """The same for labels that differ only in case, spacing or a number's spelling (0.5, 0.50)."""
    text = text_key(label)
    if re.fullmatch(r"[+-]?\d{1,15}([.,]\d+)?", text):
        return repr(float(text.replace(",", ".")) + 0.0)
    return text


@lru_cache(maxsize=20_000)
def column_key(name: str) -> str:
    """The same for `Gaze Left` and `gaze_left`."""
    return label_key(name.replace("_", " "))


def find_column(name: str, columns: Iterable[str], owner: object = "The table") -> str:
    """The column called `name`, whatever its case and spacing."""
    columns = list(columns)
    if name in columns:
        return name
    matches = [column for column in columns if column_key(column) == column_key(name)]
    if len(matches) == 1:
        return matches[0]
    matches += [column for column in columns if column.startswith(f"{name} (column ")]
    if matches:
        raise GazefitError(
            f"{owner} has several columns like '{name}': {listing(matches, quote=True)}. Name one "
            "of them exactly."
        )
    raise GazefitError(f"{owner} has no column '{name}'. {suggest(name, columns)}")
