"""The keys of a bandit study that say what learners assume of the rewards."""

from pydantic import Field, NonNegativeFloat, PositiveFloat

from gazefit.config.base import Section


class ByColumn(Section):
    """Values that differ between conditions."""

    by: str
    """The column that names each trial's condition."""
    values: dict[str, float | list[float]] = Field(min_length=1)
    """For each of its labels, one number or a list in the order of `options`."""


class RewardSettings(Section):
    reward_variance: NonNegativeFloat | list[NonNegativeFloat] | ByColumn | None = None
    """Variance of rewards around an option's mean: one number, a list by option, or by a column.
    0 is a safe option. By default, an ideal observer's."""
    initial_value: float | None = None
    """What options are worth at first, in reward units; by default an ideal observer's."""
    reward_scale: PositiveFloat | None = None
    """Priors speak of rewards divided by this. By default the rewards' standard deviation."""
