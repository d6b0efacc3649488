"""A pattern for a set of files that turns the parts of their names into columns."""

import re
from os.path import commonpath
from pathlib import Path

from gazefit.data.drafting.names import named
from gazefit.reading.columns import Table
from gazefit.reading.config import TableSource

_BIDS = {"sub": "participant", "ses": "session", "run": "run"}


def labelling_pattern(table: Table) -> str | None:
    """None if the names add nothing to the table, or no pattern picks just these files."""
    if len(table.files) < 2 or table.added:
        return None
    root = Path(commonpath(table.files))
    names = [re.split(r"([\W_]+)", file.relative_to(root).as_posix()) for file in table.files]
    if len(set(map(len, names))) > 1:
        return None
    varying = [len(set(words)) > 1 for words in zip(*names, strict=True)]
    parts, unused = list(names[0]), [c for c in _BIDS.values() if not table.has(c)]
    if named(table.columns, "participant") and "participant" in unused:
        unused.remove("participant")
    for position, varies in enumerate(varying):
        entity = _BIDS.get(parts[position - 2]) if position > 1 else None
        column = entity or ("participant" if "sub" not in names[0] else None)
        if column in unused and (varies or entity == "participant"):
            parts[position] = f"{{{column}}}"
            unused.remove(column)
        elif varies:
            parts[position] = "*"
    pattern = str(root / "".join(parts))
    found = TableSource(path=pattern).labelled_files()
    return pattern if any(found.values()) and set(found) == set(table.files) else None
