"""The best reading of a table's columns, with a remark on everything that is in doubt."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from natsort import natsorted, ns

from gazefit.bandit.data.config import MAX_OPTIONS
from gazefit.reading.evaluation import as_name
from gazefit.reading.labels import label_key
from gazefit.reading.table import Table
from gazefit.wording import listing

UNKNOWN = "FILL_IN"
# Likeliest first. Each is matched against a whole name, in lower case and without punctuation.
_NAMES = {
    "participant": r"participant subject subj sub ppt pp pid sid worker prolific person user id",
    "game": r"game context block run episode problem round session task",
    "trial": r"trial trials(this)? t step round",
    "choice": r"choice chosen(option|arm|deck)? selected(option|arm)? deck arm action option "
    r"bandit response resp (keyresp)?keys?",
    "reward": r"reward payoff outcome points? pay(out)? feedback "
    r"(money|points?|amount)?(gains?|gained|wins?|won)(amount|amt|points?|value)? r",
    "loss": r"(money|points?|amount)?(loss(es)?|lost|lose|punish(ment)?|penalty|cost)"
    r"(amount|amt|points?|value)?",
    "feedback_gaze": r"(feedback|outcome)(gaze|dwell|fix(ation)?)(time|duration)?(ms|s)?",
    "fixation_count": r"fix(ation)?count (n|num|numberof)fix(ations)?",
    "chosen_rank": r"(chosen|choice)rank",
}
_COUNTER = r"(id|nr|no|num|number|n|index|idx|code|label)?\d?"
_NO_RESPONSE = r"none|miss(ed|ing)?|time ?out|no ?resp(onse)?|too slow|-1|-?9{2,}"


@dataclass
class Guess:
    columns: dict[str, Any] = field(default_factory=dict)
    options: list[str] = field(default_factory=list)
    missed: list[str] = field(default_factory=list)
    feedback: str | None = None
    compute: dict[str, str] = field(default_factory=dict)
    doubts: dict[str, str] = field(default_factory=dict)
    """By key of the study file."""


def guess_columns(table: Table) -> Guess:
    guess, values = Guess(), table.typed()
    _guess_design(guess, values)
    _guess_choice(guess, table, values)
    _guess_rewards(guess, table, values)
    _guess_missed(guess, table, values)
    _guess_keys_like_gaps(guess, table, values)
    _guess_losses(guess, table, values)
    numeric = values.select_dtypes("number")
    families = _families(numeric, r"^(?!.*(post|feedback|outcome|count)).*(gaze|fix|dwell|look)")
    if gaze := [found for family in families if (found := _by_option(family, guess.options))]:
        _take_first(guess, "gaze", gaze)
        guess.doubts.setdefault("gaze", "These must be gaze before the choice, in option order.")
    for role in ("feedback_gaze", "fixation_count", "chosen_rank"):
        _take_first(guess, role, _named(numeric, role))
    return guess


def _named(values: pd.DataFrame, role: str) -> list[str]:
    found = [
        column
        for pattern in _NAMES[role].split()
        for column in values
        if re.fullmatch(f"({pattern}){_COUNTER}", re.sub(r"[\W_]", "", column.casefold()))
    ]
    return list(dict.fromkeys(found))


def _take_first(guess: Guess, role: str, candidates: list, needed: bool = False) -> None:
    if candidates or needed:
        guess.columns[role] = candidates[0] if candidates else UNKNOWN
    if len(candidates) > 1:
        others = (f"[{', '.join(c)}]" if isinstance(c, list) else c for c in candidates[1:])
        guess.doubts[role] = f"The {role} could also be in {listing(others)}."
    elif needed and not candidates:
        guess.doubts[role] = f"No column's name suggests the {role}. Fill it in."


def _guess_design(guess: Guess, values: pd.DataFrame) -> None:
    """Find the participant and game within which no trial number repeats."""
    people = [c for c in _named(values, "participant") if values[c].duplicated().any()]
    trials = _named(values, "trial")
    games = [c for c in _named(values, "game") if c not in trials[:1]]
    pairs = [[a, b] for a in games for b in games if values[a].nunique() <= values[b].nunique()]
    readings = (
        (person, game)
        for game in [[], *([column] for column in games), *(p for p in pairs if p[0] != p[1])]
        for person in people
        if trials and not values.duplicated([person, *game, trials[0]]).any()
    )
    person, game = next(readings, (people[0] if people else None, []))
    _take_first(guess, "participant", sorted(people, key=lambda c: c != person), needed=True)
    if person and not game:
        game = _unforced_game(guess, values, person, games)
    if game:
        guess.columns["game"] = game[0] if len(game) == 1 else game
    _take_first(guess, "trial", trials)
    if not trials:
        guess.doubts["trial"] = "No trial column was found, so the rows must be in trial order."


def _unforced_game(guess: Guess, values: pd.DataFrame, person: str, games: list[str]) -> list[str]:
    """Where trial numbers run on, only its name or interleaving suggests that a block is a game."""
    for column in games:
        within = values.groupby(person)[column]
        levels = within.nunique().sum()
        if levels == within.ngroups:
            continue
        interleaved = (values[column] != within.shift()).sum() > levels
        is_game = interleaved or "game" in column.casefold()
        guess.doubts["game"] = (
            f"'{column}' is read as the game. Remove it if learning carries over between them."
            if is_game
            else f"'{column}' is not read as a new game. Name it as `game` if learning starts "
            "afresh in each."
        )
        return [column] if is_game else []
    return []


def _families(values: pd.DataFrame, pattern: str) -> list[dict[str, str]]:
    """Columns whose names differ only in their ending, by that ending."""
    families: dict[str, dict[str, str]] = defaultdict(dict)
    for column in values:
        parts = re.fullmatch(r"(.*?)(\d+)|(.*)[ _.](\w+)", column)
        if parts and re.search(pattern, stem := (parts[1] or parts[3] or "").casefold()):
            families[stem][parts[2] or parts[4]] = column
    return [family for family in families.values() if len(family) > 1]


def _by_option(family: dict[str, str], options: list[str]) -> list[str]:
    """The columns in the order of the options, or none if they are not one for each."""
    by_key = {label_key(ending): column for ending, column in family.items()}
    if set(by_key) == set(map(label_key, options)):
        return [by_key[label_key(option)] for option in options]
    if len(family) == len(options) and all(ending.isdecimal() for ending in family):
        return [family[ending] for ending in natsorted(family)]
    return []


def _labels(table: Table, column: str) -> list[str]:
    answered = table.take(table.text(column).notna())
    distinct = natsorted(answered.labels(column).unique(), alg=ns.SIGNED)
    return list({label_key(label): label for label in distinct}.values())


def _reward_families(values: pd.DataFrame) -> list[dict[str, str]]:
    return _families(values.select_dtypes("number"), r"^(reward|payoff|outcome|points)")


def _guess_choice(guess: Guess, table: Table, values: pd.DataFrame) -> None:
    offers = [list(family.values()) for family in _families(values, r"avail|offer")]
    sizes = [len(family) for family in _reward_families(values)]

    def on_offer(column: str) -> list[list[str]]:
        answered = values[values[column].notna()]
        return [o for o in offers if answered[o].isin(answered[column]).any(axis=1).all()]

    candidates = [c for c in _named(values, "choice") if 2 <= values[c].nunique() <= MAX_OPTIONS]
    candidates.sort(key=lambda c: (values[c].nunique() not in sizes, not on_offer(c)))
    _take_first(guess, "choice", candidates, needed=True)
    if candidates:
        guess.options = _labels(table, candidates[0])
        _take_first(guess, "available", on_offer(candidates[0]))
    if offers and "available" not in guess.columns:
        guess.doubts["available"] = (
            f"{listing(offers[0])} are not used, so every option counts as on offer. `available` "
            "takes columns that hold the labels of the options on offer."
        )


def _guess_rewards(guess: Guess, table: Table, values: pd.DataFrame) -> None:
    families = _reward_families(values)
    in_family = {column for family in families for column in family.values()}
    singles = [c for c in _named(values, "reward") if c not in in_family]
    listed = [found for family in families if (found := _by_option(family, guess.options))]
    if listed:
        choice = table.positions(guess.columns["choice"], guess.options)
        paid = values[listed[0]].to_numpy()[np.arange(len(choice)), choice]
        singles = [c for c in singles if (values[c] == paid)[choice >= 0].all()]
        guess.feedback = "chosen" if singles else "all"
        guess.doubts["feedback"] = (
            "The table lists every option's reward. Write `all` if participants saw them all, "
            "and `chosen` if they saw only their own."
        )
    _take_first(guess, "reward", singles, needed=not listed)
    _take_first(guess, "rewards", listed)
    if singles and values[singles[0]].dtype == float:
        steps = values[singles[0]].diff().dropna()
        if (steps >= 0).mean() > 0.9 and (steps > 0).mean() > 0.3:
            guess.doubts["reward"] = "This looks like a running total. Name each trial's reward."


def _guess_missed(guess: Guess, table: Table, values: pd.DataFrame) -> None:
    if not guess.options:
        return
    choice = table.positions(guess.columns["choice"], guess.options)
    reward = values.get(guess.columns.get("reward", UNKNOWN))
    for position, label in enumerate(guess.options):
        paid = None if reward is None else reward[choice == position].dropna()
        unpaid = paid is not None and (paid.empty or (label == "0" and paid.nunique() == 1))
        if unpaid or re.fullmatch(_NO_RESPONSE, label.casefold()):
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


def _guess_keys_like_gaps(guess: Guess, table: Table, values: pd.DataFrame) -> None:
    """A cell such as `.` usually means missing, but it is a response key if it was rewarded."""
    if not guess.options:
        return
    column, reward = guess.columns["choice"], values.get(guess.columns.get("reward", UNKNOWN))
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


def _guess_losses(guess: Guess, table: Table, values: pd.DataFrame) -> None:
    """Where losses have a column of their own, the reward is the gain less the loss."""
    numeric, gain = values.select_dtypes("number"), guess.columns.get("reward")
    losses = [c for c in _named(numeric, "loss") if (numeric[c].fillna(0) != 0).any()]
    if not losses or gain not in numeric:
        return
    loss = losses[0]
    if (numeric[gain] < 0).any():
        guess.doubts["reward"] = (
            f"'{gain}' is taken to include the losses in '{loss}'. If it does not, combine the "
            "two under `compute`."
        )
        return

    def amount(column: str, other: str, term: str) -> str:
        blank = (numeric[column].isna() & numeric[other].notna()).any()
        return f"if_else({as_name(column)} == '', 0, {term})" if blank else term

    name = "gain_less_loss" if table.has("net") else "net"
    terms = amount(gain, loss, as_name(gain)), amount(loss, gain, f"abs({as_name(loss)})")
    guess.compute[name], guess.columns["reward"] = " - ".join(terms), name
    guess.doubts["reward"] = (
        f"The reward is '{gain}' less the size of '{loss}': see `compute`. Change it if "
        f"'{loss}' is not a loss that participants saw."
    )
