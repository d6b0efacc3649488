"""A study's validated trials, as every later step sees them."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazefit.data.looks import Looks
from gazefit.data.timing import Timing

MISSED = -1
TOP_RATING = 10  # ratings are held on a scale from 0
CONFIDENCE_SCALE = (1, 5)
USUAL_CONFIDENCE = 4.178  # where it was not rated: the mean of Study 2 of Frömer et al. (2022)


@dataclass(frozen=True)
class Trials:
    """One row per trial, by participant, game and trial. Matrices are trial × option."""

    ids: pd.DataFrame
    """`participant`, `game` and `trial`: the user's own labels, as text."""
    covariates: pd.DataFrame
    """The user's columns under their own names: floats where all are numbers, else text."""
    options: tuple[str, ...]
    choice: NDArray[np.int64]
    """Position in `options`, or MISSED."""
    rewards: NDArray[np.float64]
    """What each option paid or would have paid, in reward units; NaN where unknown."""
    available: NDArray[np.bool_]
    reward_variance: NDArray[np.float64]
    """NaN if it is neither stated nor can be estimated."""
    complete_feedback: bool = False
    """Whether every known reward was shown, or only the chosen option's."""
    initial_value: float = np.nan
    reward_scale: float = np.nan
    gaze: NDArray[np.float64] | None = None
    """Shares of gaze before the choice. A row sums to 1, or is all 0 if there was no gaze."""
    feedback_gaze: NDArray[np.float64] | None = None
    """Seconds spent on the outcome; NaN where missing."""
    measures: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Those known of `gaze_seconds`, `fixation_count` and `chosen_rank` (1 is the best)."""
    simulated: bool = False
    checksum: str = ""
    """SHA-256 of the files read."""
    notes: tuple[str, ...] = ()
    """Sentences for the report: what was excluded, and which settings came from the data."""
    ideal: dict[str, float] = field(default_factory=dict)
    """An ideal observer's `initial_variance`, `innovation_variance` and `decay`."""
    safe: dict[str, float] = field(default_factory=dict)
    """By label, what each option pays that never varies and is taken to be known."""
    unscored: NDArray[np.bool_] | None = None
    """Trials whose choice teaches, but is no observation."""
    ratings: NDArray[np.float64] | None = None
    """Of the items on offer, from 0 to TOP_RATING."""
    confidence: NDArray[np.float64] | None = None
    """In those ratings, on CONFIDENCE_SCALE."""
    response_time: NDArray[np.float64] | None = None
    """In seconds; NaN where it cannot be used."""
    guess_range: NDArray[np.float64] | None = None
    """Trial × 2: the earliest and the latest time of a guess."""
    looks: Looks | None = None
    timing: Timing | None = None
    deadline: float | None = None
    """Seconds by which a response had to be made, if there was a limit."""
    shown: NDArray[np.float64] | None = None
    """Shares of the time on the screen, where items are presented in turn."""
    long_first: NDArray[np.bool_] | None = None
    """Whether the item shown first had the long presentations."""

    def __len__(self) -> int:
        return len(self.choice)

    @cached_property
    def game(self) -> NDArray[np.int64]:
        """Each trial's game, numbered from 0 across all participants."""
        return self.ids.groupby(["participant", "game"], sort=False).ngroup().to_numpy()

    @cached_property
    def person(self) -> NDArray[np.int64]:
        """Each trial's participant, numbered from 0."""
        return pd.factorize(self.ids["participant"])[0]

    @cached_property
    def game_start(self) -> NDArray[np.int64]:
        """Each game's first row."""
        return np.flatnonzero(np.diff(self.game, prepend=-1))

    @cached_property
    def step(self) -> NDArray[np.int64]:
        """Each trial's position in its game, from 0."""
        return np.arange(len(self)) - self.game_start[self.game]

    @cached_property
    def rows_by_step(self) -> list[NDArray[np.int64]]:
        """The rows of every game's first trial, then those of every second one, and so on."""
        return np.split(np.argsort(self.step, kind="stable"), np.bincount(self.step).cumsum()[:-1])

    @cached_property
    def responded(self) -> NDArray[np.bool_]:
        return self.choice != MISSED

    @cached_property
    def scored(self) -> NDArray[np.bool_]:
        return self.responded if self.unscored is None else self.responded & ~self.unscored

    @property
    def known_rewards(self) -> NDArray[np.float64]:
        """By option; NaN for all but the safe ones."""
        return np.array([self.safe.get(option, np.nan) for option in self.options])

    def place(self, row: int) -> str:
        """A trial in words."""
        who = self.ids.iloc[row]
        return f"trial {who['trial']} of game {who['game']} of participant {who['participant']}"

    @cached_property
    def earned(self) -> NDArray[np.float64]:
        """The chosen option's reward; NaN if it is unknown or the trial was missed."""
        return np.where(self.responded, self.rewards[np.arange(len(self)), self.choice], np.nan)

    @cached_property
    def chosen(self) -> NDArray[np.bool_]:
        return self.choice[:, None] == np.arange(len(self.options))

    @cached_property
    def gaze_on_offer(self) -> NDArray[np.float64]:
        """Shares of the gaze that fell on options on offer; all 0 if it had no two to divide."""
        assert self.gaze is not None
        if self.available.all():
            return self.gaze
        gaze = self.gaze * (self.available & (self.available.sum(1, keepdims=True) > 1))
        return np.divide(gaze, gaze.sum(1, keepdims=True), out=gaze, where=gaze > 0)

    @cached_property
    def observed(self) -> NDArray[np.bool_]:
        """Whose reward the participant saw."""
        return ~np.isnan(self.rewards) & (self.complete_feedback | self.chosen)
