"""Writing results so that a killed run leaves no partial file."""

import json
import pickle
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

# Text that a spreadsheet would run as a formula; signed numbers are harmless.
_FORMULA = r"^(?![+-]?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?$)(?='*[=+\-@\t\r])"

Watcher = Callable[[Path, Path, dict[str, Any]], None]
_watchers: list[Watcher] = []


def watch_publishing(watcher: Watcher) -> None:
    """Show `watcher` each scratch file, its path and its notes before the rename. It may raise."""
    _watchers.append(watcher)


@contextmanager
def published(path: Path, **notes: Any) -> Iterator[Path]:
    """Yield a scratch path, and rename it to `path` only if the block finishes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=path.parent) as folder:
        scratch = Path(folder) / "unfinished"
        yield scratch
        for watcher in _watchers:
            watcher(scratch, path, notes)
        scratch.replace(path)


def write_text(text: str, path: Path) -> None:
    with published(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def write_json(content: Any, path: Path) -> None:
    write_text(json.dumps(content, indent=1), path)


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Write a CSV file in which users' text cannot become a spreadsheet formula."""
    from pandas.api.types import infer_dtype

    safe, text_columns = table.copy(deep=False), []
    for column in safe.select_dtypes(include=["object", "string", "category"]):
        if infer_dtype(safe[column].dropna().drop_duplicates().astype(object)) == "string":
            text_columns.append(column)
        labels = safe[column].astype("string").astype("category")
        escaped = labels.cat.categories.astype(object).str.replace(_FORMULA, "'", regex=True)
        safe[column] = labels.map(dict(zip(labels.cat.categories, escaped, strict=True)))
    with published(path, text_columns=text_columns) as scratch:
        safe.to_csv(scratch, index=False, float_format="%.10g", lineterminator="\n")


def read_written_table(path: Path, text_columns: Sequence[str]) -> pd.DataFrame:
    """The inverse of `write_table`. Only an empty cell is missing, so NA and null stay text, and
    in `text_columns` so do labels such as 007."""
    import pandas as pd

    types = dict.fromkeys(text_columns, str)
    table = pd.read_csv(path, dtype=types, keep_default_na=False, na_values=[""], low_memory=False)
    for column in table.select_dtypes("string"):
        table[column] = table[column].str.replace(r"^'(?='*[=+\-@\t\r])", "", regex=True)
    return table


def write_pickle(content: Any, path: Path) -> None:
    """Save Python objects for the later jobs of a run. Not for stored results."""
    with published(path) as scratch:
        scratch.write_bytes(pickle.dumps(content))


def read_pickle(path: Path) -> Any:
    return pickle.loads(path.read_bytes())
