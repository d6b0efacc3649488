"""The variables of the paper's regressions, for people and for simulations alike."""

import numpy as np
import pandas as pd

from gazefit.data.trials import TOP_RATING, Trials
from gazefit.papers.fromer2022.behaviour import Behaviour, Design


def variables(design: Design, behaviour: Behaviour) -> dict[str, np.ndarray]:
    """Arrays that broadcast to (trial, repeat), centred on all trials."""
    first, second = design.value.T / TOP_RATING
    pair_confidence = design.confidence.mean(axis=1)
    sizes = np.diff(design.starts, append=len(design))
    own_confidence = np.repeat(np.add.reduceat(pair_confidence, design.starts) / sizes, sizes)
    by_trial = {
        "relative_value": first - second,
        "value_difference": _centred(np.abs(first - second)),
        "overall_value": _centred((first + second) / 2),
        "relative_confidence": design.confidence[:, 0] - design.confidence[:, 1],
        "set_confidence": pair_confidence - own_confidence,
        "confidence_bias": _centred(own_confidence),
    }
    return {name: values[:, None] for name, values in by_trial.items()} | {
        "relative_duration": behaviour.first_share - 0.5,
        "response_time": _centred(behaviour.response_time),
        "choice": behaviour.chose_first.astype(float),
        "log_rt": np.log(1000 * behaviour.response_time),
    }


def analysed(behaviour: Behaviour, *, drop_unseen: bool) -> np.ndarray:
    """Which trials enter the regressions."""
    return (behaviour.first_share < 1) | (not drop_unseen)


def regression_frame(trials: Trials, *, drop_unseen: bool) -> pd.DataFrame:
    """People's variables, one row for each trial that enters the regressions."""
    design, behaviour = Design.of(trials), Behaviour.of(trials)
    columns = {name: values[:, 0] for name, values in variables(design, behaviour).items()}
    frame = pd.DataFrame({"participant": design.participant} | columns)
    return frame[analysed(behaviour, drop_unseen=drop_unseen)[:, 0]].reset_index(drop=True)


def _centred(values: np.ndarray) -> np.ndarray:
    return values - values.mean()
