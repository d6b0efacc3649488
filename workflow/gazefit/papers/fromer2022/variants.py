"""Variants of the model: the catalogue's entries, and a study's own."""

from collections.abc import Mapping
from functools import cache
from typing import Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from gazefit.bundle import CONFIG
from gazefit.config.base import Name, Section
from gazefit.config.yaml_files import read_yaml, validated
from gazefit.errors import suggest

CATALOGUE = CONFIG / "value_choice_models.yaml"


class Scale(NamedTuple):
    """The values that a parameter can take, and the scale on which it is searched."""

    low: float
    high: float
    unit: float | None
    """The change that counts as 1 in the search, or None to search the logarithm."""


SCALES = {
    "base_precision": Scale(0, 1000, 0.05),
    "confidence_slope": Scale(0, 1000, None),
    "attention": Scale(0, 1, 1),
    "prior_bias": Scale(-100, 100, 1),
    "overconfidence": Scale(1e-3, 1000, None),
    "sample_cost": Scale(1e-9, 1000, None),
}


class Parameter(Section):
    """Where a parameter's value comes from. Give exactly one key."""

    fixed: float | None = None
    """This value."""
    fitted: tuple[float, float] | None = None
    """The best value between these two."""
    same_as: Name | None = None
    """The value that it has in this other model."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if [self.fixed, self.fitted, self.same_as].count(None) != 2:
            raise ValueError("give exactly one of `fixed`, `fitted` and `same_as`")
        if self.fitted and self.fitted[0] >= self.fitted[1]:
            raise ValueError("`fitted` takes the lowest value and then a higher one")
        return self


def check_value(name: str, value: float | None) -> None:
    if name not in SCALES:
        raise ValueError(f"there is no parameter '{name}'. {suggest(name, SCALES)}")
    low, high, _ = SCALES[name]
    if value is not None and not low <= value <= high:
        raise ValueError(f"{name} must lie between {low:g} and {high:g}, not at {value:g}")


class Variant(Section):
    """A model. What it leaves out comes from the model that it extends."""

    extends: Name | None = None
    """The model to start from: by default the catalogue's model of this name, else `Bayesian`."""
    description: str = ""
    """A sentence for the report."""
    prior: Literal["empirical", "flat"] = "empirical"
    """The prior's precision: that of the ratings (Eq. 10), or 1e-6."""
    confidence: Literal["item", "average"] = "item"
    """The confidence by which samples are weighted: each item's own, or the mean (Eq. 8)."""
    match: tuple[Name, ...] = ()
    """Regressions whose slopes are fitted, besides accuracy and median response time."""
    parameters: dict[str, Parameter] = Field(default_factory=dict)
    """By name. An entry replaces the whole entry of the extended model."""

    @model_validator(mode="after")
    def _values_are_possible(self) -> Self:
        for name, parameter in self.parameters.items():
            for value in parameter.fitted or [parameter.fixed]:
                check_value(name, value)
            if parameter.fitted and SCALES[name].unit is None and parameter.fitted[0] == 0:
                raise ValueError(f"{name} is searched on a log scale, so start its range above 0")
        return self

    @property
    def free(self) -> dict[str, tuple[float, float]]:
        return {name: entry.fitted for name, entry in self.parameters.items() if entry.fitted}

    @property
    def donors(self) -> list[str]:
        """The models from which this one takes values."""
        return sorted({entry.same_as for entry in self.parameters.values() if entry.same_as})


@cache
def catalogue() -> dict[str, Variant]:
    entries = read_yaml(CATALOGUE)
    return {name: validated(Variant, entry, CATALOGUE, name) for name, entry in entries.items()}


def resolve(name: str, defined: Mapping[str, Variant], trail: tuple[str, ...] = ()) -> Variant:
    """The complete model of this name. A study's definitions come before the catalogue's."""
    if name in trail:
        raise ValueError(f"models extend each other in a circle: {' → '.join((*trail, name))}")
    known = catalogue() | dict(defined)
    if name not in known:
        raise ValueError(f"there is no model '{name}'. {suggest(name, known)}")
    variant = known[name]
    if name in defined and name in catalogue() and variant.extends in (None, name):
        parent = resolve(name, {key: defined[key] for key in defined if key != name})
    elif name in defined or variant.extends:
        parent = resolve(variant.extends or "Bayesian", defined, (*trail, name))
    else:
        return variant
    changes: dict[str, Any] = {key: getattr(variant, key) for key in variant.model_fields_set}
    changes |= {"extends": None, "parameters": parent.parameters | variant.parameters}
    return parent.model_copy(update={"description": ""} | changes)


def with_donors(names: list[str], defined: Mapping[str, Variant]) -> dict[str, Variant]:
    """The named models and those from which they take values, each after its donors."""
    models: dict[str, Variant] = {}

    def add(name: str, trail: tuple[str, ...]) -> None:
        if name in trail:
            raise ValueError(f"`same_as` goes in a circle: {' → '.join((*trail, name))}")
        variant = resolve(name, defined)
        for donor in variant.donors:
            add(donor, (*trail, name))
        models[name] = variant

    for name in names:
        add(name, ())
    return models
