"""MATLAB's usual layout as cells: a struct array, whose fields have a row for each trial."""

import io
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gazefit.reading.limits import check_size
from gazefit.reading.workbooks import cell_text

MATLAB_START = b"MATLAB 5"


def read_struct_array(file: Path, content: bytes, decimal: str | None) -> pd.DataFrame | None:
    """None for a file that holds anything else. The column `element` numbers the structs."""
    from scipy.io import loadmat

    try:
        with warnings.catch_warnings(action="ignore"):
            stored = loadmat(io.BytesIO(content), simplify_cells=True)
    except Exception:  # SciPy has no one error for a damaged file
        return None
    match [value for name, value in stored.items() if not name.startswith("__")]:
        case [list(structs)] if structs and all(isinstance(one, dict) for one in structs):
            parts = [_rows(one, decimal).assign(element=str(n)) for n, one in enumerate(structs, 1)]
        case _:
            return None
    cells = pd.concat(parts, ignore_index=True).fillna("").astype("str")
    check_size(file, *cells.shape)
    cells.index += 1
    return cells


def _rows(struct: dict[str, Any], decimal: str | None) -> pd.DataFrame:
    """A matrix gives numbered columns, and a cell's vector a list. A single value is repeated."""
    fields: dict[str, Any] = {
        name: x for name, x in struct.items() if isinstance(x, np.ndarray | str | float | int)
    }
    lengths = Counter(len(x) for x in fields.values() if np.ndim(x))
    count = lengths.most_common(1)[0][0] if lengths else 1

    def text(value: Any) -> str:
        value = np.asarray(value).tolist()
        return str(value) if isinstance(value, list) else cell_text(value, decimal)

    columns: dict[str, Any] = {}
    for name, x in fields.items():
        if not isinstance(x, np.ndarray):
            columns[name] = text(x)
        elif x.ndim == 1 and len(x) == count:
            columns[name] = [*map(text, x)]
        elif x.ndim == 2 and len(x) == count:
            columns |= {f"{name}_{n}": [*map(text, own)] for n, own in enumerate(x.T, 1)}
    return pd.DataFrame(columns, range(count))
