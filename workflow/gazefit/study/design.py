"""The keys under `data.simulate`: a design, and the true values that generate its data."""

from pathlib import Path
from typing import ClassVar, Self

from pydantic import Field, NonNegativeFloat, PositiveInt, model_validator

from gazefit.config.base import Section

MOST_TRIALS = 10_000_000


class TrueValue(Section):
    """One parameter's true distribution."""

    group: float
    """The typical unit's value, on the natural scale and in reward units."""
    scale: NonNegativeFloat = 0
    """Standard deviation between units, on the link scale."""
    shift: dict[str, float] = {}
    """What each level of `condition` or `game_type` adds, on the link scale."""
    slope: NonNegativeFloat | None = None
    """Standard deviation between participants of the difference between two game types. If `shift`
    names a game type, it is `scale` by default."""


class Design(Section):
    """An experiment with normally distributed rewards around fixed means."""

    participants: PositiveInt
    """Number of participants."""
    games: PositiveInt | dict[str, PositiveInt] = 1
    """Games per participant; or the total count of each `game_type`, dealt out in turn."""
    trials: PositiveInt
    """Trials per game."""
    conditions: list[str] = []
    """Levels of a between-participant column called `condition`, assigned in turn."""
    option_means: list[float] = Field(min_length=2)
    """Mean reward of each option. Their variances are the study's `reward_variance`."""
    truth: dict[str, dict[str, TrueValue]] = Field(min_length=1)
    """By model, its free parameters' true values: one choice model, and at most one
    regression of each kind of gaze."""

    @property
    def game_count(self) -> int:
        games = self.games
        return self.participants * games if isinstance(games, int) else sum(games.values())

    def slope_of(self, true: TrueValue) -> float:
        kinds = self.games if isinstance(self.games, dict) else {}
        return true.scale * bool(true.shift.keys() & kinds) if true.slope is None else true.slope

    @model_validator(mode="after")
    def _is_feasible(self) -> Self:
        sloped = any(true.slope for model in self.truth.values() for true in model.values())
        if sloped and isinstance(self.games, int):
            raise ValueError("a `slope` needs `games` to count each of several game types")
        if self.game_count < self.participants:
            raise ValueError("there are fewer games than participants")
        if self.game_count * self.trials > MOST_TRIALS:
            raise ValueError(f"a simulated design may have up to {MOST_TRIALS:,} trials")
        return self


class SimulatedData(Section):
    """Data that gazefit simulates. Every output is labelled as simulated."""

    simulate: Design
    """What to simulate."""
    simulated: ClassVar[bool] = True
    download: ClassVar[None] = None

    def anchored(self, folder: Path) -> Self:
        return self
