"""The keys of a value-choice study that say what its trials are."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Discriminator, Field, Tag, field_validator, model_validator

from gazefit.config.base import Section
from gazefit.data.value_config import ValueTable
from gazefit.papers.fromer2022.variants import SCALES, check_value
from gazefit.study.design import RatedDesign

FEWEST_PARTICIPANTS = 4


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


def _kind_of_design(design: Any) -> str:
    by_likelihood = isinstance(design, RatedDesign) or (
        isinstance(design, dict) and "truth" in design
    )
    return "<truth>" if by_likelihood else "<parameters>"


Simulated = Annotated[
    Annotated[Replica, Tag("<parameters>")] | Annotated[RatedDesign, Tag("<truth>")],
    Discriminator(_kind_of_design),
]


class ValueChoiceData(ValueTable):
    """A table with one row per trial, or a recipe for simulating one."""

    simulate: Simulated | None = None
    """Simulate the trials, instead of `path` or `download`."""

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if sum(map(bool, (self.path, self.download, self.simulate))) != 1:
            raise ValueError("give one of `path`, `download` and `simulate`")
        if not (self.simulate or self.columns):
            raise ValueError("`columns` must say which of the table's columns holds what")
        return self

    @property
    def is_simulated(self) -> bool:
        return self.simulated or self.simulate is not None

    @property
    def origin(self) -> str:
        if self.simulate:
            return "simulated from the model"
        return self.download.url if self.download else ", ".join(f.name for f in self.files())

    @property
    def has_confidence(self) -> bool:
        return bool(getattr(self.simulate or self.columns, "confidence", False))

    @property
    def suits_the_paper(self) -> bool:
        """Whether two items were on the screen in turn, for known times."""
        if self.columns and not self.simulate:
            in_turn = self.watching == "presentations" or (self.columns.shown and not self.watching)
            return len(self.choices) == 2 and bool(in_turn)
        return isinstance(self.simulate, Replica)

    def anchored(self, folder: Path) -> Self:
        return self if self.simulate else super().anchored(folder)


class Exclusions(Section):
    """What is left out. The report counts what each rule removed."""

    participants: list[str] = Field(default_factory=list)
    """IDs to leave out of everything. Put quotes around those that start with 0."""
    second_item_unseen: bool = True
    """Leave out of the regressions those choices made before the second item was shown."""
