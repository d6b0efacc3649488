"""The timing of the task and of the model's deliberation, in seconds."""

from typing import Self

from pydantic import Field, model_validator

from gazefit.config.base import Section

MOST_STEPS = 20_000


class Presentation(Section):
    """The normal distribution of the time for which an item stays on the screen."""

    mean: float = Field(gt=0, le=600)
    """In seconds."""
    sd: float = Field(ge=0, le=600)
    """In seconds."""


class Timing(Section):
    """The two items alternate on the screen, one in long presentations and one in short ones."""

    long: Presentation = Presentation(mean=0.5, sd=0.1)
    """The long presentations."""
    short: Presentation = Presentation(mean=0.2, sd=0.05)
    """The short presentations."""
    limit: float = Field(default=5, gt=0)
    """Seconds after which the model must choose."""
    step: float = Field(default=0.01, gt=0)
    """Seconds from one sample to the next."""
    look_ahead: float = Field(default=1, gt=0)
    """Most seconds of further sampling that the stopping rule considers."""

    @model_validator(mode="after")
    def _steps_are_countable(self) -> Self:
        if self.step > min(self.look_ahead, self.limit, self.short.mean, self.long.mean):
            raise ValueError("`step` must not exceed `look_ahead`, `limit` or a mean presentation")
        if self.limit / self.step > MOST_STEPS:
            raise ValueError(
                f"a trial may have at most {MOST_STEPS:,} steps: give `limit` in seconds, "
                "or lengthen `step`"
            )
        return self
