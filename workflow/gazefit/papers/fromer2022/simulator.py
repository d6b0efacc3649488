"""Simulating a variant of the model on a study's trials."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from gazefit.data.timing import Timing
from gazefit.errors import GazefitError
from gazefit.papers.fromer2022.behaviour import Behaviour, Design
from gazefit.papers.fromer2022.kernel import Agent, Clock, run_trials
from gazefit.papers.fromer2022.variants import Variant

FLAT_PRECISION = 1e-6


@dataclass(frozen=True)
class Simulator:
    """Calls with one seed share their random numbers, whatever the parameters and threads."""

    design: Design
    variant: Variant
    timing: Timing
    seed: int
    threads: int = 1

    def __call__(self, parameters: Mapping[str, float], repeats: int) -> Behaviour:
        """Run every trial `repeats` times. More repeats add to those of fewer."""
        outcome = np.empty((3, len(self.design), repeats), np.int32)
        arguments = (
            np.ascontiguousarray(self.design.value, float),
            *self.precisions(parameters),
            np.ascontiguousarray(self.design.long_first, float),
            self.agent(parameters),
            self.clock(),
            self.seed,
        )
        shares = np.array_split(np.arange(len(self.design)), self.threads)
        with ThreadPoolExecutor(self.threads) as pool:
            list(pool.map(lambda rows: run_trials(*arguments, rows, outcome), shares))
        chose_first, steps, on_first = outcome
        return Behaviour(chose_first.astype(bool), steps * self.timing.step, on_first / steps)

    def precisions(self, parameters: Mapping[str, float]) -> tuple[np.ndarray, np.ndarray]:
        """Each item's true (Eq. 7) and believed (Eq. 8 and 9) precision per step."""
        base, slope = parameters["base_precision"], parameters["confidence_slope"]
        if base == slope == 0:
            raise GazefitError(
                "A model has base_precision and confidence_slope both at 0, so its samples carry "
                "no information. Fix one of them above 0, or start its fitted range above 0."
            )
        rated = felt = np.ascontiguousarray(self.design.confidence, float)
        if self.variant.confidence == "average":
            felt = np.full_like(rated, rated.mean())
        believed = base + parameters["overconfidence"] * slope * felt
        return (base + slope * rated) * self.timing.step, believed * self.timing.step

    def agent(self, parameters: Mapping[str, float]) -> Agent:
        ratings, flat = self.design.value, self.variant.prior == "flat"
        return Agent(  # Eq. 10
            prior_mean=float(parameters["prior_bias"] * ratings.mean()),
            prior_precision=FLAT_PRECISION if flat else float(1 / ratings.var(ddof=1)),
            attention=float(parameters["attention"]),
            cost=float(parameters["sample_cost"] * self.timing.step),
        )

    def clock(self) -> Clock:
        timing = self.timing
        durations = (timing.long.mean, timing.long.sd, timing.short.mean, timing.short.sd)
        return Clock(
            round(timing.limit / timing.step),
            round(min(timing.look_ahead, timing.limit) / timing.step),
            *(seconds / timing.step for seconds in durations),
        )
