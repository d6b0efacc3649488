"""Which columns name the participant, the game and the trial."""

import pandas as pd

from gazefit.data.drafting.guess import Guess, take_first
from gazefit.data.drafting.names import (
    named,
)
from gazefit.wording import listing


def guess_design(guess: Guess, values: pd.DataFrame, from_names: tuple[str, ...]) -> None:
    """Find the participant and game within which no trial number repeats."""
    people = [c for c in named(values, "participant") if values[c].duplicated().any()]
    trials = [c for c in named(values, "trial") if values[c].notna().any()]
    trials.sort(key=lambda column: column == "trial_index")  # jsPsych counts every screen in it
    games = [c for c in named(values, "game") if c not in trials[:1] and values[c].notna().any()]
    pairs = [[a, b] for a in games for b in games if values[a].nunique() <= values[b].nunique()]
    readings = (
        (person, game)
        for game in [[], *([column] for column in games), *(p for p in pairs if p[0] != p[1])]
        for person in people
        if trials and not values.duplicated([person, *game, trials[0]]).any()
    )
    person, game = next(readings, (people[0] if people else None, []))
    take_first(guess, "participant", sorted(people, key=lambda c: c != person), needed=True)
    if person and not game and not trials:
        # Each file starts a game, since nothing else would order the files' trials.
        by_person = values.groupby(person)
        game = [c for c in from_names if c in games and by_person[c].nunique().max() > 1]
    if any(column in from_names or column.endswith(".thisN") for column in game):
        guess.doubts["game"] = (
            f"Learning is taken to start afresh with each {listing(game, quote=True)}. If it "
            "carries over, remove this and `compute` a trial number that runs on."
        )
    if person and not game:
        game = _unforced_game(guess, values, person, games)
    if game:
        guess.columns["game"] = game[0] if len(game) == 1 else game
    take_first(guess, "trial", trials)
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
