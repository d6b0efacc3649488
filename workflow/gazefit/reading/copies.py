"""Noticing the same data under two names, as a copied file leaves them."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazefit.reading.columns import Table
from gazefit.wording import counted, listing

_TOO_MANY_FOR_CHANCE = 20  # rows


def _fingerprints(cells: pd.DataFrame) -> NDArray[np.uint64]:
    return pd.util.hash_pandas_object(cells, index=False).to_numpy()


def identical_files(parts: dict[Path, pd.DataFrame]) -> list[str]:
    """A note for each set of files with the same cells."""
    if len(parts) < 2:
        return []
    alike = defaultdict(list)
    for file, cells in parts.items():
        alike[_fingerprints(cells).tobytes()].append(file.name)
    sets = [names for names in alike.values() if len(names) > 1]
    return [f"The files {listing(names, quote=True)} are identical." for names in sets]


def without_copies(table: Table, participant: str) -> tuple[NDArray[np.bool_], list[str]]:
    """Which rows remain without participants whose files repeat another's, and notes.

    Twins within one file stay, with a note: few columns or trials can make them by chance.
    """
    who, keep, notes = table.labels(participant), np.ones(len(table), dtype=bool), []
    own = table.cells.drop(columns=[table.find(participant), *table.added])
    rows = _fingerprints(own) if own.shape[1] else np.arange(len(table))
    first: dict[bytes, tuple[str, NDArray]] = {}
    people = who.groupby(who).indices
    for name in sorted(people, key=lambda name: (len(name), name)):
        theirs = people[name]
        original, originals = first.setdefault(rows[theirs].tobytes(), (name, theirs))
        if original == name:
            continue
        if not np.isin(table.file_index[theirs], table.file_index[originals]).any():
            keep[theirs] = False
            notes.append(
                f"Left out participant '{name}', whose rows are a copy of those of '{original}'. "
                "If it is the other way round, name the copy under `exclude.participants`."
            )
        elif len(theirs) >= _TOO_MANY_FOR_CHANCE:
            notes.append(
                f"Participants '{original}' and '{name}' have {counted(len(theirs), 'row')} that "
                "are all identical. If one is a copy, name it under `exclude.participants`."
            )
    return keep, notes if len(notes) <= 20 else [*notes[:20], "There are more such pairs."]
