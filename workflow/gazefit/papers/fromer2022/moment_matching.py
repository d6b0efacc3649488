"""Fitting a variant by simulation, with intervals from resampling participants."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from gazefit.papers.fromer2022.behaviour import Behaviour
from gazefit.papers.fromer2022.emulator import emulate
from gazefit.papers.fromer2022.intervals import confidence_interval, standard_error
from gazefit.papers.fromer2022.search import Residuals, Space, refine, rough_minimum
from gazefit.papers.fromer2022.simulation_setup import SimulationSetup
from gazefit.papers.fromer2022.simulator import Simulator
from gazefit.papers.fromer2022.statistics import Statistics, statistic_name
from gazefit.papers.fromer2022.variants import Variant
from gazefit.regression.config import INTERCEPT

MOST_EMULATOR_ERROR = 0.5  # standard errors of people's statistic
MOST_DISTANCE = 0.5  # from the estimate to the emulator's minimum, in the resamples' SDs
MOST_SPREAD = 1.0  # standard error of a coordinate: a factor of e, or the whole range of attention


@dataclass(frozen=True)
class Fit:
    parameters: dict[str, float]
    loss: float | None = None
    """None if nothing was fitted."""
    resampled: dict[str, list[float]] = field(default_factory=dict)
    """The estimates of the free parameters in each resample."""
    errors: dict[str, float] = field(default_factory=dict)
    """Their standard errors."""
    intervals: dict[str, list[float]] = field(default_factory=dict)
    """The ends of their 95% confidence intervals, within the fitted ranges."""
    emulator_error: float | None = None
    """The emulator's largest error over the targets, in their standard errors."""
    problems: list[str] = field(default_factory=list)
    """Reasons not to trust the fit."""


@dataclass(frozen=True)
class Problem:
    """A model to bring close to `people`. `statistics` holds the regressions that it matches."""

    simulator: Simulator
    statistics: Statistics
    people: Behaviour
    counts: np.ndarray
    """(resample, participant), from `draw_resamples`."""
    given: Mapping[str, float]
    """The parameters that are not free."""
    repeats: int

    @cached_property
    def space(self) -> Space:
        return Space(self.simulator.variant.free)

    @cached_property
    def targets(self) -> list[str]:
        regressions = self.statistics.regressions.items()
        slopes = [
            statistic_name(name, term)
            for name, model in regressions
            for term in model.terms
            if term != INTERCEPT
        ]
        return ["accuracy", "rt_median", *slopes]

    def measure(self, behaviour: Behaviour, counts: np.ndarray | None = None) -> np.ndarray:
        """The targets' values, in the whole sample or in each resample."""
        columns = [self.statistics.names.index(name) for name in self.targets]
        if counts is None:
            return self.statistics.measure(behaviour)[columns]
        return self.statistics.resample(behaviour, counts)[:, columns]

    @cached_property
    def standard_errors(self) -> np.ndarray:
        return np.maximum(self.measure(self.people, self.counts).std(axis=0, ddof=1), 1e-6)

    @cached_property
    def units(self) -> np.ndarray:
        """What each error is divided by: the authors' units, or with slopes standard errors."""
        if self.statistics.regressions:
            return self.standard_errors
        return np.array([1, self.simulator.timing.limit])

    def simulate(self, point: np.ndarray, repeats: int) -> Behaviour:
        return self.simulator({**self.given, **self.space.values(point)}, repeats)

    def residuals(self, repeats: int, counts: np.ndarray | None = None) -> Residuals:
        """The model's targets less people's, as a function of the free parameters."""
        observed = self.measure(self.people, counts)
        return lambda point: (
            (self.measure(self.simulate(point, repeats), counts) - observed) / self.units
        )


def best_point(problem: Problem) -> tuple[np.ndarray, np.ndarray]:
    """The minimum of the loss and the Jacobian there, from ever larger simulations."""
    bounds = problem.space.bounds
    enough = -(-10_000 // len(problem.simulator.design))
    rough = problem.residuals(min(enough, problem.repeats))
    start = rough_minimum(problem.residuals(1), rough, bounds)
    return refine(problem.residuals(problem.repeats), start, bounds)


def problem_for(
    setup: SimulationSetup, name: str, variant: Variant, donors: dict[str, Fit]
) -> Problem:
    given = {}
    for parameter, entry in variant.parameters.items():
        if entry.same_as:
            given[parameter] = donors[entry.same_as].parameters[parameter]
        elif entry.fixed is not None:
            given[parameter] = entry.fixed
    matched = {name: setup.statistics.regressions[name] for name in variant.match}
    return Problem(
        setup.simulator(name, variant),
        replace(setup.statistics, regressions=matched),
        setup.behaviour,
        setup.counts,
        given,
        setup.repeats,
    )


def fit(problem: Problem) -> Fit:
    if not problem.space.free:
        return Fit(dict(problem.given))
    return assess(problem, *best_point(problem))


def assess(problem: Problem, point: np.ndarray, slopes: np.ndarray) -> Fit:
    """The intervals and checks of the minimum at `point`, where the Jacobian is `slopes`."""
    errors = problem.residuals(problem.repeats)(point)
    # A resample changes the model's statistics too, as each participant has their own trials.
    counts = np.vstack([np.ones_like(problem.counts[0]), problem.counts])
    emulator = emulate(problem.residuals(problem.repeats, counts), point, problem.space.bounds)
    minima = np.array([emulator.minimum(row) for row in range(len(counts))])
    whole_sample, points = minima[0], minima[1:]

    # Resamples that stop at a bound vary less than the estimate would, were the truth inside.
    unbounded = np.array([emulator.unbounded_minimum(row) for row in range(1, len(counts))])
    space, participants = problem.space, counts.shape[1]
    spread = np.maximum(*(standard_error(fits, participants) for fits in (points, unbounded)))
    ends = np.clip(confidence_interval(point, spread, participants), *space.bounds)

    in_standard_errors = problem.units / problem.standard_errors
    emulator_error = float(np.max(emulator.error * in_standard_errors))
    weakest = np.linalg.svd(slopes * in_standard_errors[:, None], compute_uv=False).min()
    distance = np.abs(whole_sample - point) / np.maximum(points.std(axis=0), 0.01)
    checks = {
        "the targets do not determine all of its free parameters": weakest < 1 / MOST_SPREAD,
        "the search stopped short of the minimum": distance.max() > MOST_DISTANCE,
        "its resampled fits are imprecise": emulator_error > MOST_EMULATOR_ERROR,
    }
    estimates = {name: float(value) for name, value in space.values(point).items()}
    return Fit(
        {**problem.given, **estimates},
        float(errors @ errors),
        {name: values.tolist() for name, values in space.values(points).items()},
        space.errors(point, spread),
        {name: values.tolist() for name, values in space.values(ends).items()},
        emulator_error,
        [reason for reason, failed in checks.items() if failed],
    )
