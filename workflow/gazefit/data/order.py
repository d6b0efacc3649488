"""Who played each trial, and the order of trials whatever the order of rows."""

import numpy as np
import pandas as pd
from natsort import natsorted, ns
from numpy.typing import NDArray

from gazefit.data.config import Columns
from gazefit.reading.columns import Table
from gazefit.wording import counted


def sort_trials(table: Table, columns: Columns) -> tuple[Table, pd.DataFrame, list[str]]:
    """The table sorted by participant, game and trial; those three labels; and notes."""
    participant = identifiers(table, columns.participant)
    game = game_labels(table, columns.game)
    keys = pd.DataFrame({"participant": _natural_rank(participant), "game": _natural_rank(game)})
    if columns.trial:
        trial = table.labels(columns.trial)
        keys["trial"] = _trial_order(table, columns.trial, trial)
        _refuse_duplicates(table, keys, columns)
        notes = _skipped_trials(keys)
    else:
        _refuse_split_games(table, keys)
        keys["trial"] = keys.groupby(["participant", "game"]).cumcount() + 1
        codes, numbers = pd.factorize(keys["trial"])
        trial = pd.Series(numbers.astype("str").take(codes))
        notes = ["No trial column is named, so trials are taken in the order of the rows."]
    order = np.lexsort((keys["trial"], keys["game"], keys["participant"]))
    ids = pd.DataFrame({"participant": participant, "game": game, "trial": trial})
    return table.take(order), ids.take(order).reset_index(drop=True), notes


def single_games(participant: pd.Series) -> pd.DataFrame:
    """The IDs of trials that come in the order of their rows, in one game for each participant."""
    trial = participant.groupby(participant).cumcount() + 1
    return pd.DataFrame({"participant": participant, "game": "1", "trial": trial.astype("str")})


def game_labels(table: Table, columns: str | list[str] | None) -> pd.Series:
    if not columns:
        return pd.Series("1", table.cells.index)
    first, *others = (identifiers(table, c) for c in np.atleast_1d(columns).tolist())
    return first.str.cat(others, sep=" / ") if others else first


def identifiers(table: Table, column: str) -> pd.Series:
    labels = table.labels(column)
    distinct = labels.drop_duplicates()
    alike = distinct.str.lower().duplicated(keep=False)
    table.refuse(
        table.cells.index.isin(distinct.index[alike]),
        column,
        "these labels differ only in letter case. Spell them alike if they are the same, and "
        "more differently if not.",
    )
    return labels


def _natural_rank(labels: pd.Series) -> NDArray[np.intp]:
    """Ranks in which p2 comes before p10."""
    codes, distinct = pd.factorize(labels)
    return pd.Index(natsorted(distinct, alg=ns.PRESORT)).get_indexer(distinct)[codes]


def _trial_order(table: Table, column: str, labels: pd.Series) -> NDArray[np.float64]:
    """Trial numbers, which may share a prefix, as in t1 and t2."""
    codes, distinct = pd.factorize(labels)
    parts = distinct.str.extract(r"^([^\W\d]\D*)(\d+)$")
    if parts[0].notna().all() and parts[0].nunique() == 1:
        return parts[1].to_numpy(dtype=np.float64)[codes]
    return table.numbers(column, required=True)


def _refuse_duplicates(table: Table, keys: pd.DataFrame, columns: Columns) -> None:
    repeats = keys.duplicated()
    if repeats.any():
        advice = "" if columns.game else " If trial numbers restart, name a `game` column."
        table.refuse(
            (keys == keys.loc[repeats.idxmax()]).all(axis=1),
            columns.trial,
            f"one participant has the same trial more than once in a game "
            f"({counted(repeats.sum(), 'repeated row')} in all). Check that "
            f"'{columns.participant}' tells all participants apart.{advice}",
        )


def _refuse_split_games(table: Table, keys: pd.DataFrame) -> None:
    files = keys.assign(file=table.file_index).drop_duplicates()
    split = files.duplicated(["participant", "game"])
    table.refuse(
        keys.index.isin(files.index[split]),
        None,
        "this participant's game began in another file, so the order of its trials is unknown. "
        "Name a `trial` or a `game` column in `data.columns`.",
    )


def _skipped_trials(keys: pd.DataFrame) -> list[str]:
    def gaps(within: list[str]) -> float:
        trials = keys.groupby(within)["trial"]
        return (trials.max() - trials.min() + 1 - trials.size()).sum()

    skipped = gaps(["participant", "game"])
    if skipped and not keys.duplicated(["participant", "trial"]).any():
        skipped = min(skipped, gaps(["participant"]))  # games may be interleaved
    if not skipped or (keys["trial"] % 1).any():
        return []
    return [
        f"The trial column skips {counted(int(skipped), 'number')}. Trials without a row are "
        "taken not to have happened; give them an empty choice if they were missed."
    ]
