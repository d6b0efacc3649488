"""The trials of a value-choice study, and what people or a model did in them."""

from dataclasses import dataclass

import numpy as np

TOP_VALUE = 10  # values are held on the paper's scale, from 0
CONFIDENCE_SCALE = (1, 5)
USUAL_CONFIDENCE = 4.178  # the mean of Study 2, which stands in where confidence was not rated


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


@dataclass(frozen=True)
class Trials:
    design: Design
    behaviour: Behaviour
