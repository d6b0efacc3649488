"""What the paper's simulator takes and gives, and people's trials in that form."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gazefit.data.trials import USUAL_CONFIDENCE, Trials


@dataclass(frozen=True)
class Design:
    """What was on offer. Each participant's trials are adjacent."""

    participant: np.ndarray
    """(trial,): the participant's label."""
    value: np.ndarray
    """(trial, 2): ratings of the item shown first and the item shown second."""
    confidence: np.ndarray
    """(trial, 2): confidence in those ratings."""
    long_first: np.ndarray
    """(trial,): the chance that the first item has the long presentations; 0.5 if unrecorded."""

    @classmethod
    def of(cls, trials: Trials) -> Self:
        value, confidence, order = trials.ratings, trials.confidence, trials.long_first
        assert value is not None
        return cls(
            trials.ids["participant"].to_numpy(str),
            value,
            np.full(value.shape, USUAL_CONFIDENCE) if confidence is None else confidence,
            np.full(len(value), 0.5) if order is None else order.astype(float),
        )

    def __len__(self) -> int:
        return len(self.participant)

    @property
    def starts(self) -> np.ndarray:
        """The row at which each participant begins."""
        return np.flatnonzero(np.r_[True, self.participant[1:] != self.participant[:-1]])


@dataclass(frozen=True)
class Behaviour:
    """Arrays of shape (trial, repeat). People have one repeat."""

    chose_first: np.ndarray
    response_time: np.ndarray
    """In seconds."""
    first_share: np.ndarray
    """The first item's share of presentation time: 1 if the second was never shown."""

    @classmethod
    def of(cls, trials: Trials) -> Self:
        assert trials.response_time is not None and trials.shown is not None
        return cls(trials.chosen[:, :1], trials.response_time[:, None], trials.shown[:, :1])
