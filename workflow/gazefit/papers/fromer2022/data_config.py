"""The keys of a value-choice study that say what its trials are."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from gazefit.config.base import Section
from gazefit.papers.fromer2022.variants import SCALES, check_value
from gazefit.reading.config import DataSource
from gazefit.reading.labels import label_key

MOST_TRIALS = 1_000_000
FEWEST_PARTICIPANTS = 4


class Columns(Section):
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


class Replica(Section):
    """Trials drawn from the model, on a design like the paper's."""

    participants: int = Field(ge=FEWEST_PARTICIPANTS, le=1000)
    """Number of participants. They differ in their ratings and share their parameters."""
    trials: int = Field(ge=20, le=1000)
    """Trials of each participant."""
    confidence: bool = True
    """Whether confidence is rated."""
    parameters: dict[str, float]
    """The generating value of each of the six parameters."""

    @field_validator("parameters")
    @classmethod
    def _all_are_given(cls, parameters: dict[str, float]) -> dict[str, float]:
        for name, value in parameters.items():
            check_value(name, value)
        if missing := [name for name in SCALES if name not in parameters]:
            raise ValueError(f"give values for {', '.join(missing)} too")
        return parameters


class ValueChoiceData(DataSource):
    """A table with one row per trial, or a recipe for simulating one."""

    simulate: Replica | None = None
    """Simulate the trials, instead of `path` or `download`."""
    columns: Columns | None = None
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
    def _has_one_origin(self) -> Self:
        if sum(map(bool, (self.path, self.download, self.simulate))) != 1:
            raise ValueError("give one of `path`, `download` and `simulate`")
        if not (self.simulate or self.columns):
            raise ValueError("`columns` must say which of the table's columns holds what")
        if self.covariates:
            raise ValueError("value-choice studies have no `covariates`; use `columns`")
        for key in ("value_scale", "confidence_scale"):
            if getattr(self, key)[0] >= getattr(self, key)[1]:
                raise ValueError(f"`{key}` takes the lowest value and then the highest")
        for codes in ([*self.choices, *set(self.missed)], self.orders):
            if len(set(map(label_key, codes))) < len(codes):
                raise ValueError(f"a code appears twice among {', '.join(codes)}")
        return self

    @property
    def is_simulated(self) -> bool:
        return self.simulated or self.simulate is not None

    @property
    def has_confidence(self) -> bool:
        source = self.simulate or self.columns
        return bool(source and source.confidence)

    def anchored(self, folder: Path) -> Self:
        return self if self.simulate else super().anchored(folder)


class Exclusions(Section):
    """What is left out. The report counts what each rule removed."""

    participants: list[str] = Field(default_factory=list)
    """IDs to leave out of everything. Put quotes around those that start with 0."""
    second_item_unseen: bool = True
    """Leave out of the regressions those choices made before the second item was shown."""
