"""A study file with `task: value_choice`."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from gazefit.config.base import Name, Study
from gazefit.errors import suggest
from gazefit.papers.fromer2022.data_config import Exclusions, ValueChoiceData
from gazefit.papers.fromer2022.timing import Timing
from gazefit.papers.fromer2022.variants import Variant, with_donors
from gazefit.regression.config import Regression

PEOPLE = "People"
FAMILIES = {"choice": "bernoulli", "log_rt": "gaussian"}
CONFIDENCE_PREDICTORS = ("relative_confidence", "set_confidence", "confidence_bias")
PREDICTORS = (
    "relative_value",
    "value_difference",
    "overall_value",
    "relative_duration",
    "response_time",
    *CONFIDENCE_PREDICTORS,
)


class ValueChoiceStudy(Study):
    """Choices between two rated items that alternate on the screen."""

    task: Literal["value_choice"]
    """The kind of study."""
    data: ValueChoiceData
    """The trials."""
    exclude: Exclusions = Exclusions()
    """Participants and trials to leave out."""
    timing: Timing = Timing()
    """Presentations, the time limit, and the model's step and look-ahead."""
    models: list[Name] = Field(["Bayesian"], max_length=100)
    """From `config/value_choice_models.yaml` or `define`."""
    define: dict[Name, Variant] = Field(default_factory=dict)
    """Further models, in the form of the catalogue's entries."""
    repeats: int | None = Field(None, ge=1, le=1000)
    """Simulations of each trial. By default 30, or fewer if that would exceed 300,000 in all."""
    resamples: int = Field(1000, ge=100, le=10_000)
    """Resamples of participants behind the intervals of models and of pooled statistics."""
    regressions: dict[Name, Regression | None] = Field(default_factory=dict)
    """By name. `null` drops one that comes from an extended study."""
    published: dict[Name, dict[str, float]] = Field(default_factory=dict)
    """A paper's coefficients, by regression and term, for `claims.csv`."""

    @property
    def variants(self) -> dict[str, Variant]:
        """The listed models, and those from which they take values."""
        return with_donors(self.models, self.define)

    @property
    def formulas(self) -> dict[str, Regression]:
        return {name: entry for name, entry in self.regressions.items() if entry}

    def anchored(self, folder: Path) -> Self:
        return self.model_copy(update={"data": self.data.anchored(folder)})

    def trial_settings(self) -> dict:
        """The slice of the study that decides its trials, as plain values."""
        return self.model_dump(mode="json", include={"data", "timing"}) | {
            "excluded": self.exclude.participants,
            "modelled": bool(self.models),
            "seed": self.seed if self.data.simulate else None,
        }

    def setup(self, regressions: Iterable[str]) -> dict:
        """The slice that simulations depend on, if they compute these regressions."""
        return self.model_dump(mode="json", include={"seed", "timing", "repeats", "resamples"}) | {
            "drop_unseen": self.exclude.second_item_unseen,
            "regressions": {name: self.formulas[name].model_dump() for name in regressions},
        }

    @model_validator(mode="after")
    def _can_be_run(self) -> Self:
        names = [name.casefold() for name in (PEOPLE, *self.variants, *self.formulas)]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(
                f"'{twice[0]}' is taken twice: models and regressions need names that differ from "
                f"each other and from '{PEOPLE}' by more than letter case"
            )
        for name, regression in self.formulas.items():
            self._check_regression(f"regression '{name}'", regression)
        for name, variant in self.variants.items():
            self._check_variant(f"model '{name}'", variant)
        for name in self.published.keys() - self.regressions.keys():
            raise ValueError(f"`published` names '{name}'. {suggest(name, self.regressions)}")
        return self

    def _check_regression(self, label: str, regression: Regression) -> None:
        if FAMILIES.get(regression.outcome) != regression.family:
            raise ValueError(
                f"{label} must predict `choice` with `family: bernoulli`, or `log_rt` with "
                "`family: gaussian`"
            )
        right_side = regression.formula.partition("~")[2]
        predictors = re.sub(r"\|\s*participant\s*\)", "", right_side)
        if "|" in predictors or "participant" in predictors:
            raise ValueError(f"{label} can use `participant` only as in (1 | participant)")
        for name in regression.columns[1:]:
            if name not in (*PREDICTORS, "participant"):
                raise ValueError(f"{label} uses '{name}'. {suggest(name, PREDICTORS)}")
            if name in CONFIDENCE_PREDICTORS and not self.data.has_confidence:
                raise ValueError(f"{label} uses {name}, which needs `data.columns.confidence`")

    def _check_variant(self, label: str, variant: Variant) -> None:
        for name in variant.match:
            if name not in self.formulas:
                raise ValueError(
                    f"{label} matches the regression '{name}', which `regressions` does not hold. "
                    f"{suggest(name, self.formulas)}"
                )
        free = variant.free.keys()
        if len(free) > 2 and not variant.match:
            raise ValueError(
                f"{label} has {len(free)} free parameters, but accuracy and median response time "
                "can determine only two. Fix some, or add regressions under `match`"
            )
        if {"base_precision", "confidence_slope"} <= free and not self.data.has_confidence:
            raise ValueError(
                f"{label} frees base_precision and confidence_slope, which only confidence "
                "ratings can tell apart. Fix one"
            )
        if variant.prior == "flat" and "prior_bias" in free:
            raise ValueError(f"{label} frees prior_bias, which has no effect with a flat prior")
