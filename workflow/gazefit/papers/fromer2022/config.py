"""A study file with `task: value_choice`."""

import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    ConfigDict,
    Discriminator,
    Field,
    Tag,
    ValidationError,
    field_validator,
    model_validator,
)

from gazefit.config.base import Name, Study
from gazefit.config.yaml_files import read_yaml
from gazefit.data.timing import Timing
from gazefit.data.value_config import ValueTable
from gazefit.errors import suggest
from gazefit.model.catalogue import WRITTEN
from gazefit.model.entries import TIMED_CATALOGUE, ModelEntry, catalogue
from gazefit.papers.fromer2022.data_config import Exclusions, Replica, ValueChoiceData
from gazefit.papers.fromer2022.variants import Variant, with_donors
from gazefit.papers.fromer2022.variants import catalogue as matched_catalogue
from gazefit.regression.config import Regression
from gazefit.study.check_config import Checks
from gazefit.study.design import RatedDesign
from gazefit.study.modelled import Published
from gazefit.study.rated import RatedStudy
from gazefit.wording import listing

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


class _Written(dict):
    """An entry of `define` that has a likelihood."""


def _has_likelihood(name: str, defined: dict[str, Any]) -> bool:
    for _ in range(len(defined) + 1):
        entry = defined.get(name)
        if isinstance(entry, ModelEntry | Variant):
            return isinstance(entry, ModelEntry)
        if not isinstance(entry, dict):
            break
        if entry.keys() & {*WRITTEN, "choice", "learning", "stan"}:
            return True
        if not entry.get("extends"):
            return False
        name = str(entry["extends"])
    return name in catalogue()


Entry = Annotated[
    Annotated[Variant, Tag("<moments>")] | Annotated[ModelEntry, Tag("<likelihood>")],
    Discriminator(
        lambda x: "<likelihood>" if isinstance(x, _Written | ModelEntry) else "<moments>"
    ),
]


class PublishedChoices(Published):
    """A paper's results. Any other key names a regression, and holds its coefficients by term."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, dict[str, float]] = Field(init=False)

    @property
    def coefficients(self) -> dict[str, dict[str, float]]:
        return self.__pydantic_extra__


class ValueChoiceStudy(Study):
    """Choices between rated items, which are looked at freely or alternate on the screen."""

    task: Literal["value_choice"]
    """The kind of study."""
    data: ValueChoiceData
    """The trials."""
    exclude: Exclusions = Exclusions()
    """Participants and trials to leave out."""
    timing: Timing = Timing()
    """Presentations, the time limit, and the model's step and look-ahead."""
    models: list[Name] = Field(["Bayesian"], max_length=100)
    """From `define`, or the catalogues: `config/timed_models.yaml` has those with a likelihood, and
    `config/value_choice_models.yaml` those that match moments."""
    define: dict[Name, Entry] = Field(default_factory=dict)
    """Further models, in the form of the catalogue's entries."""
    repeats: int | None = Field(None, ge=1, le=1000)
    """Simulations of each trial. By default 30, or fewer if that would exceed 300,000 in all."""
    resamples: int = Field(1000, ge=100, le=10_000)
    """Resamples of participants behind the intervals of models and of pooled statistics."""
    regressions: dict[Name, Regression | None] = Field(default_factory=dict)
    """By name. `null` drops one that comes from an extended study."""
    published: PublishedChoices = PublishedChoices()
    """A paper's results, for `claims.csv`."""
    comparisons: dict[Name, list[str] | None] = {}
    """Further sets of models with a likelihood to rank among themselves."""
    checks: Checks = Checks()
    """Recovery, calibration and other checks that refit the models with a likelihood."""

    @field_validator("define", mode="before")
    @classmethod
    def _tell_entries_apart(cls, defined: Any) -> Any:
        if not isinstance(defined, dict):
            return defined
        return {
            name: _Written(entry)
            if isinstance(entry, dict) and _has_likelihood(name, defined)
            else entry
            for name, entry in defined.items()
        }

    @property
    def _with_likelihood(self) -> list[str]:
        return [name for name in self.models if _has_likelihood(name, self.define)]

    @property
    def deadline(self) -> float | None:
        """Free viewing has none, unless the study states one."""
        looks = getattr(self.data.simulate, "looks", self.data.watching)
        limited = looks == "presentations" or "limit" in self.timing.model_fields_set
        return self.timing.limit if limited else None

    @cached_property
    def rated(self) -> RatedStudy | None:
        """The listed models that have a likelihood, whether or not the data allow them."""
        if not (models := self._with_likelihood) or isinstance(self.data.simulate, Replica):
            return None
        data: Any = {"simulate": self.data.simulate}
        if not self.data.simulate:
            data = ValueTable(**self.data.model_dump(exclude={"simulate"}))
        shared = {
            key: getattr(self, key)
            for key in (*Study.model_fields, "comparisons", "checks", "timing")
        }
        define = {
            name: entry for name, entry in self.define.items() if isinstance(entry, ModelEntry)
        }
        stated = self.published.model_dump(include=set(Published.model_fields))
        stated["estimates"] = {
            name: values
            for name, values in stated["estimates"].items()
            if name not in self.formulas
        }
        try:
            return RatedStudy(
                **shared,
                data=data,
                models=models,
                define=define,
                published=Published(**stated),
                deadline=self.deadline,
            )
        except ValidationError as error:
            raise ValueError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None

    @property
    def modelled(self) -> RatedStudy | None:
        return self.rated if self.rated and self.rated.fitted else None

    @property
    def follows_paper(self) -> bool:
        """Whether it has the paper's own analysis: moment matching, regressions and figures."""
        return bool(self.variants or self.formulas) or not self.rated

    @property
    def not_fitted(self) -> list[str]:
        """Sentences, if the data allow none of the models with a likelihood."""
        if self.modelled or not self._with_likelihood:
            return []
        if not self.rated:
            return [
                f"{listing(self._with_likelihood, 10)} cannot be fitted to data that are simulated "
                "from `parameters`. Simulate them from a `truth`."
            ]
        need = next(iter(self.rated.skipped.values()))
        totals = " The data have only total times." * self.data.suits_the_paper
        return [f"{listing(self.rated.skipped, 10)} cannot be fitted without {need}.{totals}"]

    @property
    def variants(self) -> dict[str, Variant]:
        """The listed models, and those from which they take values."""
        define = {name: entry for name, entry in self.define.items() if isinstance(entry, Variant)}
        matched = [name for name in self.models if name not in self._with_likelihood]
        for name in set(matched) - {*define, *matched_catalogue()}:
            known = [*self.define, *matched_catalogue(), *read_yaml(TIMED_CATALOGUE)]
            raise ValueError(f"there is no model '{name}'. {suggest(name, known)}")
        return with_donors(matched, define)

    @property
    def formulas(self) -> dict[str, Regression]:
        return {name: entry for name, entry in self.regressions.items() if entry}

    @property
    def published_coefficients(self) -> dict[str, dict[str, float]]:
        """By regression and term."""
        estimates = self.published.estimates
        named = {name: estimates[name] for name in self.formulas if name in estimates}
        return self.published.coefficients | named

    def anchored(self, folder: Path) -> Self:
        return self.model_copy(update={"data": self.data.anchored(folder)})

    def trial_settings(self) -> dict:
        """The slice of the study that decides its trials, as plain values."""
        if isinstance(self.data.simulate, RatedDesign) and self.rated:
            return self.rated.trial_spec()
        return self.model_dump(mode="json", include={"data", "timing"}) | {
            "deadline": self.deadline,
            "paper": self.follows_paper,
            "excluded": self.exclude.participants,
            "modelled": bool(self.variants),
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
        if self.not_fitted and not self.rated and not self.variants:
            raise ValueError(self.not_fitted[0])
        if self.not_fitted and not self.follows_paper:
            raise ValueError(
                f"{self.not_fitted[0]} Give `data.fixations` or `data.columns.presentations`. "
                "Total times are enough for GLAM, and to match moments with `models: [Bayesian]`"
            )
        if self.follows_paper and not self.data.suits_the_paper:
            raise ValueError(
                "moment matching and `regressions` need two items that were shown in turn, with "
                "`data.columns.shown` or the presentations. For other data, list only models with "
                "a likelihood, as in `models: [DDM, aDDM, GLAM]`"
            )
        if self.checks != Checks() and not self.modelled:
            raise ValueError("`checks` need a model that is fitted by likelihood")
        fitted = self.rated.fitted if self.rated else {}
        names = [name.casefold() for name in (PEOPLE, *self.variants, *self.formulas, *fitted)]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(
                f"'{twice[0]}' is taken twice: models and regressions need names that differ from "
                f"each other and from '{PEOPLE}' by more than letter case"
            )
        for name, regression in self.formulas.items():
            self._check_regression(f"regression '{name}'", regression)
        for name, variant in self.variants.items():
            self._check_variant(f"model '{name}'", variant)
        for name in self.published.coefficients.keys() - self.regressions.keys():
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
