"""The keys that say what a table of value-based choices holds."""

from typing import Literal, Self

from pydantic import Field, model_validator

from gazefit.config.base import Section
from gazefit.reading.config import DataSource
from gazefit.reading.labels import label_key


class ValueColumns(Section):
    """Which of your columns holds what. A pair is for the item shown first and the second."""

    participant: str
    """The participant's ID."""
    values: tuple[str, str]
    """The ratings of the two items."""
    confidence: tuple[str, str] | None = None
    """Confidence in those ratings. Without it every item gets 4.178, the mean of Study 2."""
    shown: tuple[str, str]
    """Total time for which each item was on the screen, in any one unit."""
    choice: str
    """The chosen item, as one of `choices`."""
    response_time: str
    """In `time_unit`."""
    order: str | None = None
    """Which item had the long presentations, as one of `orders`. Without it, either may have."""


class ValueTable(DataSource):
    """A table with one row per choice between two rated items."""

    columns: ValueColumns | None = None
    """Which of your columns holds what."""
    choices: tuple[str, str] = ("1", "2")
    """The codes for choosing the item shown first, and the item shown second."""
    missed: list[str] = Field(default_factory=list)
    """Codes in the choice column for no response. An empty cell is always one."""
    orders: tuple[str, str] = ("longfirst", "shortfirst")
    """The codes for the first item having the long presentations, and the short ones."""
    value_scale: tuple[float, float] = (0, 10)
    """The ends of the rating scale. Ratings are mapped to the paper's 0 to 10."""
    confidence_scale: tuple[float, float] = (1, 5)
    """The ends of the confidence scale. Confidence is mapped to the paper's 1 to 5."""
    time_unit: Literal["seconds", "milliseconds"] = "seconds"
    """Of response times."""

    @model_validator(mode="after")
    def _codes_and_scales_make_sense(self) -> Self:
        if self.covariates:
            raise ValueError("value-choice studies have no `covariates`; use `columns`")
        for key in ("value_scale", "confidence_scale"):
            if getattr(self, key)[0] >= getattr(self, key)[1]:
                raise ValueError(f"`{key}` takes the lowest value and then the highest")
        for codes in ([*self.choices, *set(self.missed)], self.orders):
            if len(set(map(label_key, codes))) < len(codes):
                raise ValueError(f"a code appears twice among {', '.join(codes)}")
        return self
