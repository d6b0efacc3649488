"""All the guesses about a table's columns, in the order in which they need each other."""

from gazefit.data.drafting.choices import (
    guess_choice,
    guess_keys_like_gaps,
    guess_missed,
    guess_sides,
)
from gazefit.data.drafting.design import guess_design
from gazefit.data.drafting.guess import Guess, take_first
from gazefit.data.drafting.measures import guess_gaze, guess_losses, guess_rewards
from gazefit.data.drafting.names import (
    named,
)
from gazefit.reading.columns import Table


def guess_columns(table: Table) -> Guess:
    guess, values = Guess(), table.typed()
    guess_design(guess, values, table.added)
    guess_choice(guess, table, values)
    numeric = values.select_dtypes("number")
    guess_missed(guess, table, values)
    guess_keys_like_gaps(guess, table, values)
    guess_sides(guess, table, values)
    guess_rewards(guess, table, values)
    guess_losses(guess, values)
    guess_gaze(guess, numeric)
    if "available" in guess.columns and {len(side) for side in guess.sides.values()} == {1}:
        guess.sides = {}  # they would only say what is on offer
        del guess.doubts["sides"]
    for role in ("feedback_gaze", "fixation_count", "chosen_rank"):
        take_first(guess, role, named(numeric, role))
    return guess
