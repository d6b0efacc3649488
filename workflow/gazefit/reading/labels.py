"""Comparing, ordering and listing the labels that people give to columns, IDs and options."""

import re
import unicodedata
from collections.abc import Iterable

from gazefit.errors import GazefitError, suggest


def label_key(label: str) -> str:
    """The same for labels that differ only in case, spacing or a number's spelling (1, 1.0)."""
    text = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    if re.fullmatch(r"[+-]?\d{1,15}([.,]\d+)?", text):
        return repr(float(text.replace(",", ".")) + 0.0)
    return text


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


def listing(items: Iterable[object], limit: int = 8, quote: bool = False) -> str:
    """As in "a, b, c and 4 more"."""
    texts = [repr(str(item)[:60]) if quote else str(item) for item in items]
    if len(texts) > limit:
        texts[limit:] = [f"{len(texts) - limit:,} more"]
    return " and ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))


def counted(number: int, noun: str) -> str:
    """As in "1 trial" and "1,200 trials"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
