"""The keys that say what a table of value-based choices holds."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from gazefit.config.base import Section
from gazefit.data.config import TimeRange
from gazefit.data.fixation_config import Fixations
from gazefit.reading.config import DataSource, TableSource
from gazefit.reading.labels import label_key

MOST_ITEMS = 100


class ValueColumns(Section):
    """Which of your columns holds what. A list has one column for each item, in the order of
    `choices`. Where two items alternate on the screen, the one shown first comes first."""

    participant: str
    """The participant's ID."""
    trial: str | None = None
    """Orders a participant's trials, and matches their fixations. By default the rows do."""
    values: list[str] = Field(min_length=2, max_length=MOST_ITEMS)
    """The ratings of the items."""
    confidence: list[str] | None = None
    """Confidence in those ratings. Without it every item gets 4.178, the mean of Study 2."""
    shown: list[str] | None = None
    """Total time for which each item was on the screen, or was looked at, in any one unit."""
    presentations: str | None = None
    """Each cell lists the durations for which two items were shown in turn, in `time_unit`."""
    fixations: tuple[str, str] | None = None
    """Two columns whose cells are lists: what was fixated, and for how long in `time_unit`."""
    choice: str
    """The chosen item, as one of `choices`."""
    response_time: str
    """In `time_unit`."""
    order: str | None = None
    """Which item had the long presentations, as one of `orders`. Without it, either may have."""


class Presentations(TableSource):
    """A table with the same rows as the trials, in the same order."""

    column: str
    """Takes the place of `columns.presentations`."""


class ValueTable(DataSource):
    """A table with one row per choice between rated items."""

    columns: ValueColumns | None = None
    """Which of your columns holds what."""
    choices: list[str] = ["1", "2"]
    """The code for choosing each item. By default they are numbered from 1."""
    missed: list[str] = Field(default_factory=list)
    """Codes in the choice column for no response. An empty cell is always one."""
    orders: tuple[str, str] = ("longfirst", "shortfirst")
    """The codes for the first item having the long presentations, and the short ones."""
    value_scale: tuple[float, float] = (0, 10)
    """The ends of the rating scale. Ratings are mapped to 0 to 10."""
    confidence_scale: tuple[float, float] = (1, 5)
    """The ends of the confidence scale. Confidence is mapped to the paper's 1 to 5."""
    time_unit: Literal["seconds", "milliseconds"] = "seconds"
    """Of response times, and of durations in this table."""
    response_time_range: TimeRange = None
    """Models with a likelihood score only the trials between these times, in seconds. By default
    they leave out those over 20 times as slow as the participant's median."""
    fixations: Fixations | None = None
    """A table of fixations, in order. An area that is not one of `choices` is gaze on no item."""
    presentations: Presentations | None = None
    """Where the presentations are, if in another file."""

    @property
    def watching(self) -> Literal["fixations", "presentations"] | None:
        """What kind of looks it holds, in their order."""
        if self.fixations or (self.columns and self.columns.fixations):
            return "fixations"
        in_turn = self.presentations or (self.columns and self.columns.presentations)
        return "presentations" if in_turn else None

    def anchored(self, folder: Path) -> Self:
        others = {key: getattr(self, key) for key in ("fixations", "presentations")}
        moved = {key: source.anchored(folder) for key, source in others.items() if source}
        return super().anchored(folder).model_copy(update=moved)

    def sources(self) -> list[TableSource]:
        return super().sources() + [one for one in (self.fixations, self.presentations) if one]

    @model_validator(mode="before")
    @classmethod
    def _numbered_choices(cls, data: Any) -> Any:
        match data:
            case {"columns": {"values": [_, _, *more]}} if more and "choices" not in data:
                return data | {"choices": list(range(1, len(more) + 3))}
        return data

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

    @model_validator(mode="after")
    def _agrees_with_items(self) -> Self:
        if not (columns := self.columns):
            return self
        for key in ("values", "confidence", "shown"):
            if (named := getattr(columns, key)) is not None and len(named) != len(self.choices):
                raise ValueError(
                    f"`columns.{key}` needs a column for each of the {len(self.choices)} `choices`"
                )
        looks = (self.fixations, self.presentations, columns.fixations, columns.presentations)
        if sum(map(bool, looks)) > 1:
            raise ValueError("give the fixations or the presentations once, in one way")
        if self.watching == "presentations" and len(self.choices) > 2:
            raise ValueError("`presentations` are of two items in turn")
        if self.fixations and self.fixations.feedback_stage:
            raise ValueError("value choices have no `fixations.feedback_stage`")
        return self
