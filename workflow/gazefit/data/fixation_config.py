"""The keys under `data.fixations`: a table of fixations, areas of interest and stages."""

from typing import Literal, Self

from pydantic import Field, model_validator

from gazefit.config.base import Section
from gazefit.reading.config import TableSource

PER_SECOND = {"seconds": 1.0, "milliseconds": 1e3, "microseconds": 1e6, "nanoseconds": 1e9}
Quantity = float | str
"""A number, or the name of a column of the trials or the fixations that holds it."""


class FixationColumns(Section):
    """Which column holds what. One left out is sought under its key, then by Data Viewer's name."""

    participant: str | None = None
    """Matches the trials' participant. In Data Viewer, `RECORDING_SESSION_LABEL`."""
    game: str | list[str] | None = None
    """Matches the trials' game. Needed only if trial numbers restart in each game."""
    trial: str | None = None
    """Matches the trials' trial. In Data Viewer, `TRIAL_INDEX`. Without one, fixations are
    matched by time."""
    start: str | None = None
    """When the fixation began. In Data Viewer, `CURRENT_FIX_START`."""
    end: str | None = None
    """When it ended. In Data Viewer, `CURRENT_FIX_END`."""
    duration: str | None = None
    """How long it lasted; used before `end`. In Data Viewer, `CURRENT_FIX_DURATION`."""
    x: str | None = None
    """Horizontal position. In Data Viewer, `CURRENT_FIX_X`."""
    y: str | None = None
    """Vertical position. In Data Viewer, `CURRENT_FIX_Y`."""
    area: str | None = None
    """A ready-made label of the area. In Data Viewer, `CURRENT_FIX_INTEREST_AREA_LABEL`."""


class Area(Section):
    """A circle, a rectangle or a label. Each coordinate is a number, or a column that holds it."""

    x: Quantity | None = None
    """Horizontal position of the centre."""
    y: Quantity | None = None
    """Vertical position of the centre."""
    radius: Quantity | None = None
    """Of a circle."""
    width: Quantity | None = None
    """Of a rectangle."""
    height: Quantity | None = None
    """Of a rectangle."""
    label: str | None = None
    """The area's name in the `area` column, instead of a shape."""

    @model_validator(mode="after")
    def _is_one_shape(self) -> Self:
        given = set(self.model_dump(exclude_none=True))
        if given not in ({"x", "y", "radius"}, {"x", "y", "width", "height"}, {"label"}):
            raise ValueError("an area is {x, y, radius}, {x, y, width, height} or {label}")
        sizes = (self.radius, self.width, self.height)
        if any(isinstance(size, float) and size <= 0 for size in sizes):
            raise ValueError("an area's size must be above 0")
        return self


class Stage(Section):
    """A time window on the fixations' clock. Each time is a number, or a column that holds it."""

    start: Quantity
    """When the stage begins."""
    end: Quantity | None = None
    """When it ends."""
    duration: Quantity | None = None
    """How long it lasts, instead of `end`."""

    @model_validator(mode="after")
    def _has_one_end(self) -> Self:
        if (self.end is None) == (self.duration is None):
            raise ValueError("a stage needs either `end` or `duration`")
        return self


class Fixations(TableSource):
    """A table with one row per fixation, or EyeLink `.asc` files."""

    columns: FixationColumns = FixationColumns()
    """Which column holds what."""
    match_on: list[str] = Field(default=[])
    """Columns of both tables that identify a participant's trial, instead of game and trial."""
    unmatched: Literal["refuse", "skip"] = "refuse"
    """What becomes of fixations whose trial is not in the trials table, such as practice."""
    time_unit: Literal["milliseconds", "seconds", "microseconds", "nanoseconds"] = "milliseconds"
    """Of the fixations' times and of the stages."""
    areas: dict[str, Area] = Field(default={})
    """The area of interest of each option, or of each of `data.sides`. By default, the `area`
    column names them."""
    feedback_area: Area | None = None
    """Where the outcome is shown. By default, the chosen option's area."""
    choice_stage: Stage | None = None
    """When participants consider the options. Gives each option's gaze and the fixation count."""
    feedback_stage: Stage | None = None
    """When the outcome is shown. Gives feedback gaze."""
    overrun_seconds: float = Field(default=2, ge=0)
    """A fixation that outlasts the feedback stage counts in full if it ends this soon after."""
    eye: Literal["left", "right"] | None = None
    """Whose fixations to use, in those trials of `.asc` files that record both eyes."""
