"""A study file with `task: bandit`."""

from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Discriminator, Tag, model_validator

from gazefit.data.config import BanditData, TrialSettings
from gazefit.study.design import SimulatedData
from gazefit.study.modelled import ModelledStudy


def _kind_of_data(data: Any) -> str:
    simulated = isinstance(data, SimulatedData) or (isinstance(data, dict) and "simulate" in data)
    return "<simulated>" if simulated else "<table>"


Data = Annotated[
    Annotated[BanditData, Tag("<table>")] | Annotated[SimulatedData, Tag("<simulated>")],
    Discriminator(_kind_of_data),
]


class BanditStudy(ModelledStudy, TrialSettings):
    """Repeated choices among options whose rewards must be learnt."""

    task: Literal["bandit"] = "bandit"
    """The kind of study."""
    data: Data  # type: ignore[assignment]
    """The table of trials, or a design to simulate."""

    def anchored(self, folder: Path) -> Self:
        define = {
            name: entry.model_copy(update={"stan": str(folder / entry.stan)})
            if entry.stan
            else entry
            for name, entry in self.define.items()
        }
        written = {name: getattr(self, name) for name in type(self).model_fields}
        return self.model_validate(written | {"data": self.data.anchored(folder), "define": define})

    @cached_property
    def has(self) -> set[str]:
        if isinstance(self.data, SimulatedData):
            models = self.generating_models
            timed = any(model.is_timed for model in models.values())
            has = ("relative_fixation" in models, "absolute_fixation" in models, timed)
        else:
            has = (
                self.data.has_gaze,
                self.data.has_feedback_gaze,
                bool(self.data.columns.response_time),
            )
        names = ("gaze", "feedback_gaze", "response_time")
        return {name for name, present in zip(names, has, strict=True) if present}

    def trial_spec(self) -> dict[str, Any]:
        trials = self.slice(TrialSettings)
        if isinstance(self.data, BanditData):
            return {"trials": trials, "checksum": self.data.checksum()}
        shaping = {"seed", "unit", "smallest_gaze_share", "feedback_gaze_bound"}
        return {
            "design": trials.pop("data")["simulate"],
            "trials": trials,
            "generating": {family: m.essence() for family, m in self.generating_models.items()},
            "settings": self.model_dump(mode="json", include=shaping),
        }

    @model_validator(mode="after")
    def _agrees_with_options(self) -> Self:
        """A simulated study's settings are checked once its files exist."""
        if isinstance(self.data, BanditData):
            TrialSettings(**{name: getattr(self, name) for name in TrialSettings.model_fields})
        elif len(self.design.option_means) != len(self.options) or self.reward_variance is None:
            raise ValueError("simulating needs a `reward_variance`, and a mean for each option")
        return self
