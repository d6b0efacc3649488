"""The choice column, its options and its codes for no response."""

import re

import pandas as pd
from natsort import natsorted, ns

from gazefit.data.config import MAX_OPTIONS
from gazefit.data.drafting.guess import UNKNOWN, Guess, take_first
from gazefit.data.drafting.measures import (
    single_rewards,
)
from gazefit.data.drafting.names import (
    NO_RESPONSE,
    REWARD,
    families,
    is_numbered,
    named,
)
from gazefit.data.drafting.sides import side_columns, side_entries
from gazefit.reading.columns import Table
from gazefit.reading.labels import label_key
from gazefit.wording import listing


def _labels(table: Table, column: str) -> list[str]:
    answered = table.take(table.text(column).notna())
    distinct = natsorted(answered.labels(column).unique(), alg=ns.SIGNED)
    return list({label_key(label): label for label in distinct}.values())


def guess_choice(guess: Guess, table: Table, values: pd.DataFrame) -> None:
    offers = [list(family.values()) for family in families(values, r"avail|offer")]
    sizes = [len(family) for family in families(values, REWARD) if is_numbered(family)]

    def on_offer(column: str) -> list[list[str]]:
        answered = values[values[column].notna()]
        return [o for o in offers if answered[o].isin(answered[column]).any(axis=1).all()]

    candidates = [c for c in named(values, "choice") if 2 <= values[c].nunique() <= MAX_OPTIONS]
    candidates.sort(key=lambda c: (values[c].nunique() not in sizes, not on_offer(c)))
    take_first(guess, "choice", candidates, needed=True)
    if candidates:
        guess.options = _labels(table, candidates[0])
        take_first(guess, "available", on_offer(candidates[0]))
    if offers and "available" not in guess.columns:
        guess.doubts["available"] = (
            f"{listing(offers[0])} are not used, so every option counts as on offer. `available` "
            "takes columns that hold the labels of the options on offer."
        )


def guess_missed(guess: Guess, table: Table, values: pd.DataFrame) -> None:
    if not guess.options:
        return
    choice = table.positions(guess.columns["choice"], guess.options)
    reward = values.get(next(iter(single_rewards(values)), UNKNOWN))
    for position, label in enumerate(guess.options):
        paid = None if reward is None else reward[choice == position].dropna()
        unpaid = paid is not None and (paid.empty or (label == "0" and paid.nunique() == 1))
        if unpaid or re.fullmatch(NO_RESPONSE, label.casefold()):
            guess.missed.append(label)
    if len(guess.options) - len(guess.missed) < 2:
        guess.missed = []
    if guess.missed:
        guess.doubts["missed"] = "These look like codes for no response, and not like options."
    typical = len(choice) / len(guess.options)
    rare = [o for i, o in enumerate(guess.options) if (choice == i).sum() < typical / 10]
    if rare := [label for label in rare if label not in guess.missed]:
        guess.doubts["options"] = f"Rarely chosen: {listing(rare)}. Are these really options?"
    guess.options = [label for label in guess.options if label not in guess.missed]
    if (unanswered := (table.positions(guess.columns["choice"], guess.options) < 0).mean()) > 0.2:
        guess.doubts["choice"] = (
            f"{unanswered:.0%} of rows have no choice, and count as missed trials. Use `keep` to "
            f"leave out rows that are not trials. {guess.doubts.get('choice', '')}"
        ).strip()


def guess_keys_like_gaps(guess: Guess, table: Table, values: pd.DataFrame) -> None:
    """A cell such as `.` usually means missing, but it is a response key if it was rewarded."""
    if not guess.options:
        return
    column, reward = (
        guess.columns["choice"],
        values.get(next(iter(single_rewards(values)), UNKNOWN)),
    )
    cells = table.cells[column]
    for label in cells[table.text(column).isna() & (cells != "")].unique():
        paid = [] if reward is None else reward[cells == label].dropna().unique()
        if len(paid) > 1 and label == ".":
            guess.options.append(label)
            guess.doubts["options"] = (
                f"'{label}' is read as an option, since it was rewarded. If it means no "
                f"response, remove it. {guess.doubts.get('options', '')}"
            ).strip()
        elif len(paid) > 1 or (label == "." and (len(paid) or reward is None)):
            guess.doubts["missed"] = (
                f"'{label}' is read as no response. If it is an option, add it to `options`. "
                f"{guess.doubts.get('missed', '')}"
            ).strip()


def guess_sides(guess: Guess, table: Table, values: pd.DataFrame) -> None:
    if not guess.options or not (shown := side_columns(table)):
        return
    options = natsorted({o for column in shown.values() for o in _labels(table, column)})
    guess.sides = side_entries(shown, values, guess.options, options)
    if guess.sides:
        guess.options = options
        guess.doubts["sides"] = (
            f"Options change sides. The choice column is read as the chosen "
            f"{'side' if any('choice' in side for side in guess.sides.values()) else 'option'}; "
            "give each side its `choice` code only if that column holds sides."
        )
    else:
        guess.doubts["sides"] = (
            f"{listing(shown.values())} suggest that options change sides. If so, the choices "
            "here are sides and not options: describe the sides under `sides`."
        )
