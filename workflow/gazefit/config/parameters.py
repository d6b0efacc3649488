"""A model's parameters: as written in YAML, and resolved."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, model_validator

from gazefit.config.base import Section
from gazefit.config.priors import POSITIVE, REAL_LINE, parse_prior

Link = Literal["identity", "log", "probit", "logit", "tanh"]
Units = Literal["none", "value", "reward", "variance", "per reward", "per variance"]
IDEAL = "ideal"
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
    a column of numbers, and `a:b` is an interaction."""
    effect: RealPrior | None = None
    """Prior of each effect: a difference between two levels, or a slope per standard deviation."""
    slope: ScalePrior | None = None
    """Prior of the spread between participants of an effect within them. With `none`, the effect
    has one size for everyone, which overstates its certainty if they differ."""
    fixed: float | Literal["ideal"] | None = None
    """A value for all units, in reward units; or `ideal`, for the value that suits the rewards.
    Naming a prior, or `fixed: null`, frees it."""
    symbol: str | None = None
    """What figures and equations call it."""
    meaning: str | None = None
    """A few words for the report."""
    units: Units | None = None
    """How it changes with the rewards' origin and scale, so that it is reported in their units."""

    @model_validator(mode="after")
    def _fixed_or_fitted(self) -> ParameterEntry:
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
    units: Units = "none"
    """How it changes with the rewards' origin and scale."""
    link: Link
    location: RealPrior
    scale: ScalePrior
    by: list[str] = []
    effect: RealPrior = "normal(0, 1)"
    slope: ScalePrior = "half_normal(1)"
    no_mean: list[str] = []
    """Entries of `by` whose mean effect is zero. Participants still have their own slopes."""
    fixed: float | Literal["ideal"] | None = None

    @property
    def effects(self) -> list[str]:
        return [entry for entry in self.by if entry not in self.no_mean]

    @property
    def varies(self) -> bool:
        return self.fixed is None and self.scale != POOLED

    def describe(self) -> str:
        if self.fixed == IDEAL:
            return "fixed at an ideal observer's value"
        if self.fixed is not None:
            return f"fixed at {self.fixed:g}"
        spread = f"scale {self.scale}" if self.varies else "one value for all"
        effects = f", effects of {' and '.join(self.effects)} {self.effect}" * bool(self.effects)
        effects += f", any slopes' scale {self.slope}" * bool(self.by)
        return f"{self.link} link, location {self.location}, {spread}{effects}"

    def widened(self, factor: float) -> Parameter:
        keys = [
            "location",
            "effect",
            *(k for k in ("scale", "slope") if getattr(self, k) != POOLED),
        ]
        wider = {key: str(parse_prior(getattr(self, key)).widened(factor)) for key in keys}
        return self.model_copy(update=wider)
