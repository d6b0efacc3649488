"""Columns with one value for each participant, joined to their trials."""

from dataclasses import replace

import numpy as np
import pandas as pd

from gazefit.errors import GazefitError
from gazefit.reading.columns import Table
from gazefit.reading.labels import label_key
from gazefit.wording import counted, listing

_BIDS_COLUMN, _BIDS_PREFIX = "participant_id", "sub-"


def joined(trials: Table, participant: str, people: Table, stated: str | None) -> Table:
    """Someone without a row, or with an empty cell, stays in the study with missing values."""
    key = stated or (
        _BIDS_COLUMN if people.has(_BIDS_COLUMN) and not people.has(participant) else participant
    )
    if not (stated or people.has(key)):
        raise GazefitError(
            f"{people.name} has no column '{key}'. Name the one with the IDs as "
            f"`data.participants.participant`. It has {listing(people.columns, 20)}."
        )
    ours, theirs = trials.labels(participant, required=False), people.labels(key, required=False)
    for table, column, ids in ((trials, participant, ours), (people, key, theirs)):
        table.refuse(ids.isna() & ids.isna().all(), column, "an ID is needed here.")
    if not ours.str.startswith(_BIDS_PREFIX).any():
        theirs = theirs.str.removeprefix(_BIDS_PREFIX)
    known = ours.dropna().unique()
    used = theirs.isin(known).to_numpy()
    absent = known[~pd.Index(known).isin(theirs)].tolist()
    _refuse_mismatches(trials, people, key, theirs, used, absent)

    people = people.take(used)
    row = pd.Index(theirs[used]).get_indexer(ours)
    columns, marks, notes = {}, {}, list(people.notes)
    for column in people.columns:
        if column == people.find(key):
            continue
        cells = pd.Series(people.cells[column].array.take(row, allow_fill=True)).fillna("")
        if trials.has(column):
            _refuse_conflict(trials, people, column, cells)
            continue
        columns[column], marks[column] = cells, people.filled(column).decimal_mark(column)
    if absent:
        notes.append(
            f"{people.name} has no row for {counted(len(absent), 'participant')}, whose values "
            f"are missing: {listing(absent, 20)}."
        )
    return replace(
        trials,
        cells=pd.concat([trials.cells, pd.DataFrame(columns)], axis=1),
        marks=trials.marks | marks,
        added=(*trials.added, *columns),
        notes=(*trials.notes, *notes),
    )


def _refuse_mismatches(
    trials: Table, people: Table, key: str, theirs: pd.Series, used: np.ndarray, absent: list[str]
) -> None:
    people.refuse(
        used & theirs.duplicated(keep=False), key, "each participant may have only one row here."
    )
    spelling = {label_key(name): name for name in absent}
    meant = theirs.map(label_key, na_action="ignore").map(spelling).mask(used)
    people.refuse(
        meant.notna(),
        key,
        f"{trials.name} has {listing(meant.dropna(), 3, quote=True)} instead. Spell IDs alike in "
        "both; spreadsheets drop the zeros in front of a number.",
    )
    if not used.any():
        raise GazefitError(
            f"No ID in {people.name} ({listing(theirs.dropna(), 3, quote=True)}) is among those "
            f"of {trials.name} ({listing(absent, 3, quote=True)})."
        )


def _refuse_conflict(trials: Table, people: Table, column: str, cells: pd.Series) -> None:
    pairs = pd.DataFrame({"ours": trials.cells[trials.find(column)], "theirs": cells})
    distinct = pairs.drop_duplicates().map(label_key)
    differ = (distinct["ours"] != distinct["theirs"]) & (distinct["theirs"] != "")
    trials.refuse(
        pairs.index.isin(distinct.index[differ]),
        column,
        f"{people.name} has a column of this name too, with another value. Rename one of them.",
    )
