"""A model's parameters: as written in YAML, and resolved."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, model_validator

from gazefit.config.base import Section
from gazefit.config.priors import POSITIVE, REAL_LINE, parse_prior

Link = Literal["identity", "log", "probit", "logit"]
POOLED = "none"
RealPrior = Annotated[str, AfterValidator(lambda text: str(parse_prior(text, REAL_LINE)))]
ScalePrior = Annotated[
    str, AfterValidator(lambda text: text if text == POOLED else str(parse_prior(text, POSITIVE)))
]


class ParameterEntry(Section):
    """One parameter of a model. A unit's value is inverse_link(location + effects + scale * z)."""

    link: Link | None = None
    """The scale on which units are normally distributed."""
    location: RealPrior | None = None
    """Prior of the group's location: `normal`, `student_t` or `cauchy`."""
    scale: ScalePrior | None = None
    """Prior of the spread between units: `half_normal`, `half_student_t`, `half_cauchy`,
    `exponential`, `gamma` or `lognormal`. With `none`, all units share one value."""
    by: list[str] | None = None
    """Columns with an effect on the parameter. `factor(x)` or `numeric(x)` says how to read
    a column of numbers."""
    effect: RealPrior | None = None
    """Prior of each effect: a difference between two levels, or a slope per standard deviation."""
    fixed: float | None = None
    """A value for all units, in reward units. Naming a prior, or `fixed: null`, frees it."""

    @model_validator(mode="after")
    def _fixed_or_fitted(self) -> "ParameterEntry":
        if self.fixed is not None and (self.location or self.scale or self.by):
            raise ValueError("a parameter is either `fixed` or has priors and effects, not both")
        return self

    def changes(self) -> dict[str, Any]:
        """What this entry alters in the parameter that it inherits."""
        written = self.model_dump(exclude_none=True)
        if self.location or self.scale or "fixed" in self.model_fields_set:
            written["fixed"] = self.fixed
        if self.fixed is not None:
            written["by"] = []
        return written


class Parameter(Section):
    """A parameter with every setting filled in."""

    name: str
    symbol: str
    meaning: str
    range: Literal["real", "positive", "share"]
    units: Literal["none", "value", "reward", "variance", "per reward", "per variance"] = "none"
    """How it changes with the rewards' origin and scale."""
    link: Link
    location: RealPrior
    scale: ScalePrior
    by: list[str] = []
    effect: RealPrior = "normal(0, 1)"
    fixed: float | None = None

    @property
    def varies(self) -> bool:
        return self.fixed is None and self.scale != POOLED

    def describe(self) -> str:
        if self.fixed is not None:
            return f"fixed at {self.fixed:g}"
        spread = f"scale {self.scale}" if self.varies else "one value for all"
        effects = f", effects of {' and '.join(self.by)} {self.effect}" if self.by else ""
        return f"{self.link} link, location {self.location}, {spread}{effects}"

    def widened(self, factor: float) -> "Parameter":
        keys = ["location", "effect", *(["scale"] if self.scale != POOLED else [])]
        wider = {key: str(parse_prior(getattr(self, key)).widened(factor)) for key in keys}
        return self.model_copy(update=wider)
