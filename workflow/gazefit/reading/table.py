"""From a source's settings to one table: its files stacked, filtered and extended."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from gazefit.errors import GazefitError
from gazefit.reading.columns import Table
from gazefit.reading.config import DataSource, TableSource
from gazefit.reading.copies import identical_files
from gazefit.reading.download import fetch
from gazefit.reading.formats import read_cells
from gazefit.reading.labels import column_key
from gazefit.reading.limits import check_size
from gazefit.reading.participants import joined
from gazefit.reading.preparation import prepared
from gazefit.wording import listing


def read_table(source: TableSource) -> Table:
    """Read and stack a source's files, fetching a download if it is not there yet."""
    if source.download:
        fetch(source.download)
    table = stack({f: read_cells(f, source) for f in source.labelled_files()}, source)
    if not isinstance(source, DataSource):
        return prepared(table, source.compute, source.keep)
    # Expressions may use joined columns and further names, unless these wait for a computed one.
    computed = set(map(column_key, source.compute))
    late = {new: old for new, old in source.covariates.items() if column_key(old) in computed}
    join_late = source.participants and column_key(source.participant_column) in computed
    if not join_late:
        table = _with_participants(table, source)
    table = _with_names(table, {n: old for n, old in source.covariates.items() if n not in late})
    table = _with_names(prepared(table, source.compute, source.keep), late)
    return _with_participants(table, source) if join_late else table


def _with_participants(table: Table, source: DataSource) -> Table:
    if not (people := source.participants):
        return table
    return joined(table, source.participant_column, read_table(people), people.participant)


def _with_names(table: Table, names: dict[str, str]) -> Table:
    if not names:
        return table
    found = {new: table.find(old) for new, old in names.items()}
    named = {new: table.cells[old] for new, old in found.items()}
    marks = {new: table.marks[old] for new, old in found.items() if old in table.marks}
    cells = pd.DataFrame(dict(table.cells.items()) | named)
    return replace(table, cells=cells, marks=table.marks | marks, added=(*table.added, *named))


def stack(parts: dict[Path, pd.DataFrame], source: TableSource) -> Table:
    """One table from each file's cells. A column that a file lacks is an error once it is used."""
    spelling: dict[str, str] = {}
    frames, added = [], set()
    for file, labels in source.labelled_files().items():
        part = parts[file]
        for name, text in labels.items():
            if column_key(name) in map(column_key, part.columns):
                raise GazefitError(
                    f"{file} already has a column '{name}'. In `path`, write * instead of "
                    f"{{{name}}}, or choose another name."
                )
            part = part.assign(**{name: text})
            added.add(column_key(name))
        keys = [column_key(column) for column in part.columns]
        uses = Counter(keys)
        names = [
            spelling.setdefault(key, column) if uses[key] == 1 else column
            for key, column in zip(keys, part.columns, strict=True)
        ]
        frames.append(part.set_axis(names, axis=1))
        frames[-1].attrs = {}  # pandas would copy them at every step
    cells = pd.concat(frames)
    files = tuple(parts)
    check_size(files[0], *cells.shape)
    titled = [file.name for file, part in parts.items() if part.attrs.get("header_row", 1) > 1]
    notes = [f"Rows above the header of {listing(titled)} were skipped."] if titled else []
    notes += dict.fromkeys(part.attrs["note"] for part in parts.values() if "note" in part.attrs)
    return Table(
        cells=cells.reset_index(drop=True),
        files=files,
        file_index=np.repeat(np.arange(len(frames)), [len(frame) for frame in frames]),
        row_number=cells.index.to_numpy(),
        decimal=source.decimal,
        semicolons=any(part.attrs.get("separator") == ";" for part in parts.values()),
        row_noun=parts[files[0]].attrs.get("row_noun", "row"),
        added=tuple(column for column in cells if column_key(column) in added),
        notes=(*notes, *identical_files(parts)),
    )
