"""The keys under `checks:`. Each asks for one check that refits models."""

from typing import Annotated, Literal

from pydantic import Field, PositiveInt

from gazefit.config.base import Section

MOST_SIMULATIONS = 5000
Simulations = Annotated[int, Field(ge=2, le=MOST_SIMULATIONS)]
Truth = Literal["posterior", "prior"]


class ParameterRecovery(Section):
    """Simulate from a model on the study's own design, refit it, and compare with the truth."""

    models: list[str] = Field(min_length=1)
    """Which of the study's models."""
    simulations: Simulations = 20
    """Data sets for each model."""
    truth: Truth = "posterior"
    """Where the true group parameters are drawn from. Units are always drawn anew."""


class ModelRecovery(Section):
    """Simulate from each model of a comparison, fit them all, and count which wins."""

    comparison: str = "choice"
    """A family, or an entry of `comparisons`."""
    simulations: Simulations = 20
    """Data sets for each model."""
    truth: Truth = "posterior"
    """Where the true group parameters are drawn from. Units are always drawn anew."""


class Calibration(Section):
    """Simulation-based calibration: do true values rank uniformly among posterior draws?"""

    models: list[str] = Field(min_length=1)
    """Which of the study's models."""
    simulations: int = Field(100, ge=20, le=MOST_SIMULATIONS)
    """Data sets for each model, from its priors."""


class DesignAnalysis(Section):
    """Simulate `data.simulate` at several sizes, and count wins and detected effects."""

    participants: list[PositiveInt] = Field([], max_length=10)
    """Numbers of participants; by default the design's own."""
    trials: list[PositiveInt] = Field([], max_length=10)
    """Numbers of trials per game, crossed with `participants`; by default the design's own."""
    comparison: str = "choice"
    """A family, or an entry of `comparisons`."""
    simulations: Simulations = 20
    """Data sets at each size."""


class PriorWidth(Section):
    """Rank a comparison again, under priors half and twice as wide."""

    comparison: str = "choice"
    """A family, or an entry of `comparisons`."""


class LaterTrials(Section):
    """Refit each model without each participant's last trials, and predict those."""

    comparison: str = "choice"
    """`choice`, or an entry of `comparisons` among choice models."""
    share: float = Field(0.25, gt=0, le=0.9)
    """How much of each participant's trials to hold out."""


class Checks(Section):
    """Checks on request. Predictive checks, cross-validation and power-scaling need no entry."""

    parameter_recovery: ParameterRecovery | None = None
    """Correlation, bias and interval coverage."""
    model_recovery: ModelRecovery | None = None
    """The confusion matrix of a comparison."""
    calibration: Calibration | None = None
    """Rank plots, and a test."""
    design_analysis: DesignAnalysis | None = None
    """How often the true model wins, or an effect is detected, at given sizes."""
    prior_width: PriorWidth | None = None
    """Whether the ranking depends on the priors' width."""
    later_trials: LaterTrials | None = None
    """Which model best predicts the same people's later choices."""
    batch: int = Field(default=10, ge=1, le=MOST_SIMULATIONS)
    """Refits in each job. It has no effect on the results."""


ON_REQUEST = [name for name in Checks.model_fields if name != "batch"]
EVERY_RUN = "every_run"
PRIOR_WIDTHS = {"half": 0.5, "twice": 2.0}
