"""The keys of a study that shape all its models."""

from typing import Literal

from pydantic import Field, PositiveFloat

from gazefit.config.base import Inference


class SharedSettings(Inference):
    unit: Literal["participant", "game"] = "participant"
    """What gets its own parameters. A model with `by` or `correlate` always takes participants."""
    smallest_gaze_share: float | None = Field(None, gt=0, lt=0.2)
    """A share of gaze below this could not have been detected, and counts as censored. By
    default, the share of a 50 ms fixation in a typical trial, or the 2nd percentile of the
    shares above zero, up to 0.1, if that is larger."""
    feedback_gaze_bound: PositiveFloat = 5.0
    """The longest possible gaze on the outcome, in seconds."""


class ModelSettings(SharedSettings):
    """Those of one fit."""

    needs_gaze_to_score: bool = False
    """True for every model of choices if any of them reads gaze."""
    finer: int = 1
    """Multiplies the points on which a diffusion that follows the looks is worked out."""
