"""Numbers as people write them: with decimal commas, grouped thousands or a typographic minus."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

_PLAIN = r"[+-]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?|(?i:inf|infinity))"


def _thousands(mark: str) -> str:
    return rf"[+-]?[1-9]\d{{0,2}}(?:{mark}\d{{3}})+"


def uses_mark(text: pd.Series, mark: str) -> bool:
    """Whether some number here has `mark` where it can only be the decimal mark."""
    escaped = re.escape(mark)
    marked = text[text.str.contains(mark, regex=False)]
    decimals = marked.str.fullmatch(rf"[+-]?(?:\d[\d.,]*)?{escaped}\d+(?:[eE][+-]?\d+)?")
    return bool((decimals & ~marked.str.fullmatch(_thousands(escaped))).any())


def could_be_thousands(text: pd.Series, mark: str) -> NDArray[np.bool_]:
    return text.str.fullmatch(_thousands(re.escape(mark))).to_numpy(dtype=bool)


def parse_numbers(text: pd.Series, decimal: str) -> NDArray[np.float64]:
    """Correctly rounded floats, and NaN for whatever is not a number."""
    if decimal == "," or not (text.str.fullmatch(_PLAIN) | text.isna()).all():
        text = text.str.replace("−", "-")
        group = "[, '’\u00a0\u202f]" if decimal == "." else "[. '’\u00a0\u202f]"
        grouped = text.str.fullmatch(rf"{_thousands(group)}(?:{re.escape(decimal)}\d*)?")
        text = text.mask(grouped, text.str.replace(group, "", regex=True))
        if decimal == ",":
            text = text.mask(text.str.contains(".", regex=False)).str.replace(",", ".")
        text = text.where(text.str.fullmatch(_PLAIN))
    return np.array(pa.array(text, from_pandas=True).cast(pa.float64()), dtype=np.float64)
