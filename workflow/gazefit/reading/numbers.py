"""Numbers as people write them: with decimal commas, grouped thousands or a typographic minus."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

_PLAIN = r"[+-]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?|(?i:inf|infinity))"
_SPACERS = " '’\u00a0\u202f"
_NO_TEXT = pa.scalar(None, pa.string())


def matches(text: pa.Array, pattern: str) -> NDArray[np.bool_]:
    """Whole cells only. A missing cell never matches."""
    found = pc.match_substring_regex(text, f"^(?:{pattern})$")
    return found.fill_null(False).to_numpy(zero_copy_only=False)


def _has(text: pa.Array, mark: str) -> bool:
    return bool(pc.any(pc.match_substring(text, mark)).as_py())


def _thousands(mark: str) -> str:
    return rf"[-+−]?[1-9]\d{{0,2}}(?:{mark}\d{{3}})+"


def uses_mark(text: pa.Array, mark: str) -> bool:
    """Whether some number here has `mark` where it can only be the decimal mark."""
    if not _has(text, mark):
        return False
    decimals = matches(
        text, rf"[-+−]?(?:\d[\d.,{_SPACERS}]*)?{re.escape(mark)}\d+(?:[eE][+-]?\d+)?"
    )
    return bool((decimals & ~could_be_thousands(text, mark)).any())


def could_be_thousands(text: pa.Array, mark: str) -> NDArray[np.bool_]:
    if not _has(text, mark):
        return np.zeros(len(text), dtype=bool)
    return matches(text, _thousands(re.escape(mark)))


def parse_numbers(text: pa.Array, decimal: str) -> NDArray[np.float64]:
    """Correctly rounded floats, and NaN for whatever is not a number. TRUE is 1 and FALSE is 0."""
    if decimal == "," or matches(text, _PLAIN).sum() + text.null_count < len(text):
        text = pc.replace_substring(text, "−", "-")
        for word, number in {"false": "0", "true": "1"}.items():
            text = pc.replace_substring_regex(text, f"^(?i:{word})$", number)
        group = f"[{',' if decimal == '.' else '.'}{_SPACERS}]"
        grouped = matches(text, rf"{_thousands(group)}(?:{re.escape(decimal)}\d*)?")
        text = pc.if_else(grouped, pc.replace_substring_regex(text, group, ""), text)
        if decimal == ",":
            text = pc.if_else(pc.match_substring(text, "."), _NO_TEXT, text)
            text = pc.replace_substring(text, ",", ".")
        text = pc.if_else(matches(text, _PLAIN), text, _NO_TEXT)
    return np.array(text.cast(pa.float64()), dtype=np.float64)
