"""Which rows of a raw export are trials, and whether a table holds fixations instead."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from gazefit.data.drafting.names import NO_RESPONSE, named
from gazefit.reading.columns import MISSING, Table
from gazefit.reading.evaluation import as_name
from gazefit.wording import counted, listing

# "Training" is left alone: in many tasks it is the phase in which people learn.
_PRACTICE = r"(?i)prac|tutorial|(?<![a-z])demo(?![a-z])|example|warm.?up"
_MOST_KINDS = 50
_EXPORTS = {
    "jsPsych": ["trial_type", "trial_index"],
    "PsychoPy": ["expName"],
    "BIDS": ["onset", "duration"],
}
Condition = tuple[str, pd.Series]
"""A part of `keep`, and the rows that pass it."""


def holds_fixations(table: Table) -> bool:
    return all(named(table.columns, role) for role in ("fixation_time", "fixation_place"))


def guess_keep(table: Table) -> tuple[str | None, str]:
    """A value for `keep`, and a remark. A missed trial stays, being of the same kind as others."""
    cells = table.cells.fillna("")
    kinds = [c for c in named(cells, "kind_of_row") if _is_words(cells[c])]
    loops = [c for c in cells if c.endswith(".thisN")]
    practice = list(_not_practice(cells, kinds, loops))
    trial = _answered(table)
    for _, passes in practice:
        trial &= passes
    conditions = [*_like_trials(cells, kinds, loops, trial), *practice] if trial.any() else []

    parts, kept = [], pd.Series(True, cells.index)
    for text, passes in sorted(conditions, key=lambda condition: condition[1].sum()):
        if (kept & ~passes).any():
            parts.append(text)
            kept &= passes
    programs = [name for name, columns in _EXPORTS.items() if all(map(table.has, columns))]
    program = "PsychoPy" if loops else programs[0] if programs else None
    origin = f"This looks like a raw {program} export. " if program else ""
    if parts:
        alternatives = " or " in "".join(parts) and len(parts) > 1
        return " and ".join(f"({p})" if alternatives else p for p in parts), (
            f"{origin}This keeps {kept.sum():,} of {counted(len(kept), 'row')} as trials. It must "
            "leave out practice and other screens, and keep missed trials."
        )
    mixed = [c for c in kinds if cells[c].nunique() > 1]
    if program or mixed:
        hint = f", whatever is in {listing(mixed, quote=True)}" if mixed else ""
        return None, (
            f"{origin}Every row is read as a trial{hint}. Use `keep` to leave out practice and "
            "other screens."
        )
    return None, ""


def _is_words(cells: pd.Series) -> bool:
    return cells.nunique() <= _MOST_KINDS and bool(cells.str.contains("[A-Za-z]{3}").any())


def _answered(table: Table) -> pd.Series:
    """Rows with both a choice and a reward, as far as the names of columns tell."""
    answered = pd.Series(True, table.cells.index)
    for role in ("choice", "reward"):
        if columns := named(table.columns, role):
            answered &= np.any([table.filled(c).text(c).notna() for c in columns], axis=0)
    return answered


def _not_practice(cells: pd.DataFrame, kinds: list[str], loops: list[str]) -> Iterator[Condition]:
    for column in dict.fromkeys([*kinds, *named(cells, "game")]):
        for label in cells[column].unique()[:_MOST_KINDS]:
            if re.search(_PRACTICE, label):
                yield f"{as_name(column)} != {label!r}", cells[column] != label
    for column in filter(re.compile(_PRACTICE).search, cells):
        if column in loops:
            yield f"{as_name(column)} == ''", cells[column] == ""
        elif re.fullmatch(r"(?i)(is)?.?practi[cs]e(.?(trial|block))?", column):
            for label in {"true", "1", "yes"} & set(lower := cells[column].str.lower()):
                yield f"{as_name(column)} != {label!r}", lower != label


def _like_trials(
    cells: pd.DataFrame, kinds: list[str], loops: list[str], trial: pd.Series
) -> Iterator[Condition]:
    for column in kinds:
        missed = cells[column].str.fullmatch(NO_RESPONSE, case=False)
        labels = cells[column][trial | missed].unique()
        name, passes = as_name(column), cells[column].isin(labels)
        if len(labels) <= 3:
            yield " or ".join(f"{name} == {label!r}" for label in labels), passes
        else:
            yield " and ".join(f"{name} != {x!r}" for x in cells[column][~passes].unique()), passes
    for column in loops or named(cells, "trial")[:1]:
        if (counts := ~cells[column].str.lower().isin(MISSING))[trial].all():
            yield f"{as_name(column)} != ''", counts
