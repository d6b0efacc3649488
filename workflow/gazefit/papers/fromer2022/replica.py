"""Simulated trials on a design like that of Frömer et al. (2022)."""

import hashlib
from dataclasses import replace

import numpy as np
import pandas as pd

from gazefit.data.order import single_games
from gazefit.data.timing import Timing
from gazefit.data.trials import CONFIDENCE_SCALE, TOP_RATING, USUAL_CONFIDENCE, Trials
from gazefit.data.value_choices import rated_trials
from gazefit.papers.fromer2022.behaviour import Behaviour, Design
from gazefit.papers.fromer2022.data_config import Replica
from gazefit.papers.fromer2022.simulator import Simulator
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

    value = np.clip(np.round(4 * ratings(5, 1, 3.2)) / 4, 0, TOP_RATING)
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
    trials = as_trials(design, simulator(replica.parameters, 1))
    return trials if replica.confidence else replace(trials, confidence=None)


def as_trials(design: Design, behaviour: Behaviour) -> Trials:
    """One simulation of each trial, as if people had made it."""
    content = b"".join(array.tobytes() for array in vars(behaviour).values())
    return rated_trials(
        single_games(pd.Series(design.participant)),
        pd.DataFrame(index=range(len(design))),
        ~behaviour.chose_first[:, 0],
        ratings=design.value,
        confidence=design.confidence,
        response_time=behaviour.response_time[:, 0],
        shown=np.hstack([behaviour.first_share, 1 - behaviour.first_share]),
        long_first=design.long_first == 1,
        simulated=True,
        checksum=hashlib.sha256(content).hexdigest(),
    )
