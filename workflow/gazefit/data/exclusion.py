"""Leaving out participants and games by the study's rules, and counting what each removed."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazefit.data.config import Exclusions
from gazefit.errors import GazefitError, suggest
from gazefit.reading.columns import Table
from gazefit.reading.copies import without_copies
from gazefit.wording import counted, listing


def without_named_or_copied(
    table: Table, column: str, names: list[str]
) -> tuple[Table, list[str], list[str]]:
    """The other participants' rows, who was left out, and notes.

    Named participants go first, so that faults in their rows stop nothing.
    """
    who = table.labels(column)
    known = who.unique()
    for name in names:
        if name not in known:
            raise GazefitError(
                f"`exclude.participants` names '{name}', who is not in {table.name}. "
                f"{suggest(name, known[:200])} To exclude nobody, set it to []."
            )
    named = who.isin(names).to_numpy()
    notes = [_account(who[named], "participant", "by name")] if names else []
    table = table.take(_remaining(~named, notes)[0])
    keep, copy_notes = without_copies(table, column)
    return table.take(keep), [*names, *who[~named][~keep].unique()], notes + copy_notes


def keep_by_quality(
    ids: pd.DataFrame, missed: NDArray[np.bool_], looked: NDArray[np.bool_], rules: Exclusions
) -> tuple[NDArray[np.bool_], list[str]]:
    """Which trials pass the limits on missed trials and gaze coverage, and notes.

    A participant or game without a single choice goes too: its estimates would be the group's.
    """
    who = ids["participant"]
    units = {"participant": who, "game": who + " game " + ids["game"]}

    def share(flags: NDArray[np.bool_], per: str = rules.per) -> NDArray[np.float64]:
        groups = [who, ids["game"]] if per == "game" else [who]
        return pd.Series(flags).groupby(groups).transform("mean").to_numpy()

    failing = {}
    if (most := rules.max_missed) is not None:
        failing[f"for missing more than {100 * most:g}% of trials"] = share(missed) > most
    if (least := rules.min_gaze_coverage) is not None:
        failing[f"for gaze in less than {100 * least:g}% of trials"] = share(looked) < least
    keep, notes = np.ones(len(ids), dtype=bool), []
    for reason, fails in failing.items():
        notes.append(_account(units[rules.per][keep & fails], rules.per, reason))
        keep &= ~fails
    for per, unit in units.items():
        if (silent := keep & (share(missed, per) == 1)).any():
            notes.append(_account(unit[silent], per, "without any choice"))
            keep &= ~silent
    return _remaining(keep, notes)


def _account(dropped: pd.Series, noun: str, reason: str) -> str:
    names = dropped.unique()
    which = f" ({counted(len(dropped), 'trial')}): {listing(names, 20)}" if len(names) else ""
    return f"Excluded {counted(len(names), noun)} {reason}{which}."


def _remaining(keep: NDArray[np.bool_], notes: list[str]) -> tuple[NDArray[np.bool_], list[str]]:
    if not keep.any():
        raise GazefitError(" ".join(["The rules under `exclude` leave no trials.", *notes]))
    return keep, notes
