"""The keys of a bandit study that shape all its models."""

from typing import Literal

from pydantic import Field, PositiveFloat

from gazefit.config.base import Inference


class ModelSettings(Inference):
    unit: Literal["participant", "game"] = "participant"
    """What gets its own parameters."""
    smallest_gaze_share: float | None = Field(None, gt=0, lt=0.2)
    """A share of gaze below this could not have been detected, and counts as censored. By
    default, the smallest share above zero in the data."""
    feedback_gaze_bound: PositiveFloat = 5.0
    """The longest possible gaze on the outcome, in seconds."""
