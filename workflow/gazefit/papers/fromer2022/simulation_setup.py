"""What the simulations of one study share, rebuilt from a job's slice of the study."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from gazefit.data.timing import Timing
from gazefit.data.trials import Trials
from gazefit.errors import GazefitError
from gazefit.papers.fromer2022.behaviour import Behaviour, Design
from gazefit.papers.fromer2022.predictors import regression_frame
from gazefit.papers.fromer2022.simulator import Simulator
from gazefit.papers.fromer2022.statistics import Pooled, Statistics, draw_resamples
from gazefit.papers.fromer2022.variants import Variant
from gazefit.regression.config import Regression
from gazefit.regression.design import build_design
from gazefit.seeds import derive_seed

USUAL_REPEATS = 30  # as the authors did
USUAL_SIMULATIONS = 300_000
MOST_SIMULATIONS = 4_000_000  # keeps a job within 2 GB


@dataclass(frozen=True)
class SimulationSetup:
    """`spec` holds `seed`, `timing`, `repeats`, `resamples`, `drop_unseen` and `regressions`."""

    trials: Trials
    spec: dict
    threads: int = 1

    @cached_property
    def design(self) -> Design:
        return Design.of(self.trials)

    @property
    def behaviour(self) -> Behaviour:
        return Behaviour.of(self.trials)

    @cached_property
    def repeats(self) -> int:
        size = len(self.design)
        repeats = self.spec["repeats"] or min(USUAL_REPEATS, -(-USUAL_SIMULATIONS // size))
        if repeats * size > MOST_SIMULATIONS:
            raise GazefitError(
                f"{repeats} `repeats` of {size:,} trials exceed the limit of {MOST_SIMULATIONS:,} "
                f"simulated trials. Use at most {MOST_SIMULATIONS // size}."
            )
        return repeats

    @property
    def participants(self) -> int:
        return len(self.design.starts)

    @cached_property
    def counts(self) -> np.ndarray:
        seed = derive_seed(self.spec["seed"], "resamples")
        return draw_resamples(self.participants, self.spec["resamples"], seed)

    @cached_property
    def frame(self) -> pd.DataFrame:
        return regression_frame(self.trials, drop_unseen=self.spec["drop_unseen"])

    @cached_property
    def statistics(self) -> Statistics:
        pooled = {}
        for name, entry in self.spec["regressions"].items():
            regression = Regression(**entry)
            terms = build_design(regression, self.frame).fixed.columns
            pooled[name] = Pooled(regression.outcome, list(terms))
        step = self.spec["timing"]["step"]
        return Statistics(self.design, pooled, step, self.spec["drop_unseen"])

    def simulator(self, name: str, variant: Variant) -> Simulator:
        timing, seed = Timing(**self.spec["timing"]), derive_seed(self.spec["seed"], name)
        return Simulator(self.design, variant, timing, seed, self.threads)
