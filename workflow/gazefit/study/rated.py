"""The part of a value-choice study that is fitted by likelihood."""

from functools import cached_property
from typing import Any, ClassVar, Literal, Self

from pydantic import model_validator

from gazefit.data.timing import Timing
from gazefit.data.value_config import ValueTable
from gazefit.model.catalogue import Watching
from gazefit.study.design import SimulatedRatings
from gazefit.study.modelled import ModelledStudy


class RatedStudy(ModelledStudy):
    task: Literal["value_choice"] = "value_choice"
    must_fit: ClassVar[bool] = False
    data: SimulatedRatings | ValueTable
    timing: Timing = Timing()
    deadline: float | None = None

    @property
    def watching(self) -> Watching:
        data = self.data
        return data.watching if isinstance(data, ValueTable) else data.simulate.looks

    @cached_property
    def has(self) -> set[str]:
        totals = isinstance(self.data, ValueTable) and self.data.columns and self.data.columns.shown
        return {
            "response_time",
            *["looks"] * bool(self.watching),
            *["gaze"] * bool(self.watching or totals),
        }

    def trial_spec(self) -> dict[str, Any]:
        """Of simulated trials."""
        assert self.design is not None
        return self.model_dump(mode="json", include={"timing", "deadline"}) | {
            "design": self.design.model_dump(mode="json"),
            "generating": {family: m.essence() for family, m in self.generating_models.items()},
            "settings": {"seed": self.seed},
        }

    @model_validator(mode="after")
    def _nothing_is_learnt(self) -> Self:
        for name in [*self.models, *(self.design.truth if self.design else [])]:
            equations = self.resolved(name).equations
            if equations is None or equations.learn:
                raise ValueError(f"{name} is a model of learning from rewards, for `task: bandit`")
        if self.design and not self.generating_models["choice"].is_timed:
            raise ValueError("`truth` needs a model of the choices and their times")
        return self
