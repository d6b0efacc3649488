"""Simulated trials on a design like that of Frömer et al. (2022)."""

import numpy as np

from gazefit.papers.fromer2022.behaviour import (
    CONFIDENCE_SCALE,
    TOP_VALUE,
    USUAL_CONFIDENCE,
    Design,
    Trials,
)
from gazefit.papers.fromer2022.data_config import Replica
from gazefit.papers.fromer2022.simulator import Simulator
from gazefit.papers.fromer2022.timing import Timing
from gazefit.papers.fromer2022.variants import Variant
from gazefit.seeds import derive_seed

_EQUAL_PAIRS = 0.45  # the share in the authors' data


def draw_design(replica: Replica, seed: int) -> Design:
    """Ratings in quarter points and confidence in whole ones, around each participant's level."""
    random = np.random.default_rng(seed)
    participant = np.repeat(np.arange(replica.participants), replica.trials)
    shape = (len(participant), 2)

    def ratings(mean: float, between: float, within: float) -> np.ndarray:
        level = random.normal(mean, between, replica.participants)
        return random.normal(level[participant, None], within, shape)

    value = np.clip(np.round(4 * ratings(5, 1, 3.2)) / 4, 0, TOP_VALUE)
    equal = random.random(len(participant)) < _EQUAL_PAIRS
    value[equal, 1] = value[equal, 0]
    confidence = np.clip(np.round(ratings(4.3, 0.55, 1)), *CONFIDENCE_SCALE)
    return Design(
        (participant + 1).astype(str),
        value,
        confidence if replica.confidence else np.full(shape, USUAL_CONFIDENCE),
        random.integers(2, size=len(participant)).astype(float),
    )


def simulate_trials(replica: Replica, timing: Timing, seed: int) -> Trials:
    design = draw_design(replica, derive_seed(seed, "replica", "design"))
    simulator = Simulator(design, Variant(), timing, derive_seed(seed, "replica", "behaviour"))
    return Trials(design, simulator(replica.parameters, 1))
