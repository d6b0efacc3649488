"""The keys under `data.simulate`: a design, and the true values that generate its data."""

from pathlib import Path
from typing import ClassVar, Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveInt, model_validator

from gazefit.config.base import Section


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


class Population(Section):
    """What both tasks' designs have."""

    participants: PositiveInt
    """Number of participants."""
    trials: PositiveInt
    """Trials per game; for rated items, per participant."""
    conditions: list[str] = []
    """Levels of a between-participant column called `condition`, assigned in turn."""
    truth: dict[str, dict[str, TrueValue]] = Field(min_length=1)
    """By model, its free parameters' true values: one model of the choices, and for a bandit at
    most one regression of each kind of gaze."""

    @property
    def game_types(self) -> dict[str, int]:
        return {}

    @property
    def game_count(self) -> int:
        return self.participants

    def slope_of(self, true: TrueValue) -> float:
        shifts = bool(true.shift.keys() & self.game_types)
        return true.scale * shifts if true.slope is None else true.slope

    def resized(self, participants: int, trials: int) -> Self:
        """Games per participant stay as they are."""
        games = {k: -(-n * participants // self.participants) for k, n in self.game_types.items()}
        sizes = {"participants": participants, "trials": trials}
        return self.model_copy(update=sizes | ({"games": games} if games else {}))

    @model_validator(mode="after")
    def _is_feasible(self) -> Self:
        sloped = any(true.slope for model in self.truth.values() for true in model.values())
        if sloped and not self.game_types:
            raise ValueError("a `slope` needs `games` to count each of several game types")
        if self.game_count < self.participants:
            raise ValueError("there are fewer games than participants")
        if self.game_count * self.trials > self.most_trials:
            raise ValueError(f"a simulated design may have up to {self.most_trials:,} trials")
        return self

    most_trials: ClassVar[int] = 10_000_000


class Design(Population):
    """An experiment with normally distributed rewards around fixed means."""

    games: PositiveInt | dict[str, PositiveInt] = 1
    """Games per participant; or the total count of each `game_type`, dealt out in turn."""
    option_means: list[float] = Field(min_length=2)
    """Mean reward of each option. Their variances are the study's `reward_variance`."""

    @property
    def game_types(self) -> dict[str, int]:
        return self.games if isinstance(self.games, dict) else {}

    @property
    def game_count(self) -> int:
        games = self.games
        return self.participants * games if isinstance(games, int) else sum(games.values())


class RatedDesign(Population):
    """Choices between items with random ratings, by a model that has a likelihood."""

    items: int = Field(default=2, ge=2, le=36)
    """On offer in each trial."""
    looks: Literal["fixations", "presentations"] = "fixations"
    """Whether gaze moves at random, or two items are shown in turn as `timing` says."""
    most_trials: ClassVar[int] = 200_000

    @model_validator(mode="after")
    def _presents_two(self) -> Self:
        if self.looks == "presentations" and self.items > 2:
            raise ValueError("`presentations` are of two items in turn")
        return self


class SimulatedRatings(Section):
    simulate: RatedDesign
    simulated: ClassVar[bool] = True
    download: ClassVar[None] = None


class SimulatedData(Section):
    """Data that gazefit simulates. Every output is labelled as simulated."""

    simulate: Design
    """What to simulate."""
    simulated: ClassVar[bool] = True
    download: ClassVar[None] = None

    def anchored(self, folder: Path) -> Self:
        return self
