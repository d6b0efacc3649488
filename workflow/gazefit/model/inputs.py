"""The data that equations may read, from a study's trials."""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazefit.data.trials import USUAL_CONFIDENCE, Trials
from gazefit.engine.program import Array
from gazefit.errors import GazefitError, suggest
from gazefit.reading.evaluation import as_name
from gazefit.reading.labels import column_key

LEAST_VARIANCE = 1e-8  # on the models' scale, so that no gain is 0 / 0


def standard_rewards(trials: Trials) -> Array:
    """Rewards as the models see them."""
    return (trials.rewards - trials.initial_value) / trials.reward_scale


def standard_noise(trials: Trials) -> Array:
    """The variance of those rewards."""
    if np.isnan(trials.reward_variance).any():
        raise GazefitError(
            "It needs the variance of rewards, which cannot be estimated, since no option is seen "
            "twice in a game. Check `data.columns.game`, or state the `reward_variance` that "
            "learners assume."
        )
    noise = trials.reward_variance / trials.reward_scale**2
    return np.where(noise > 0, noise, LEAST_VARIANCE)


def _known_value(trials: Trials) -> Array:
    return np.nan_to_num((trials.known_rewards - trials.initial_value) / trials.reward_scale)


def _filled_feedback_gaze(trials: Trials, unit: NDArray[np.int64]) -> Array:
    """With the unit's mean (failing that, everyone's) where it is missing."""
    seconds = pd.Series(trials.feedback_gaze)
    return seconds.fillna(seconds.groupby(unit).transform("mean")).fillna(seconds.mean()).to_numpy()


DATA: dict[str, Callable[[Trials, NDArray[np.int64]], object]] = {
    "reward": lambda t, _: np.where(t.observed, standard_rewards(t), 0),
    "reward_variance": lambda t, _: standard_noise(t),
    "zero_reward": lambda t, _: -t.initial_value / t.reward_scale,
    "chosen": lambda t, _: t.chosen,
    "observed": lambda t, _: t.observed,
    "available": lambda t, _: t.available,
    "gaze": lambda t, _: t.gaze,
    "feedback_gaze": lambda t, unit: _filled_feedback_gaze(t, unit)[:, None],
    "trial": lambda t, _: t.step[:, None] + 1,
    "option": lambda t, _: np.arange(len(t.options)) + 1,
    "known_value": lambda t, _: _known_value(t),
    "unknown": lambda t, _: np.where(np.isnan(t.known_rewards), 1, LEAST_VARIANCE),
}
"""Each of the equations' `BUILT_IN` names, from the trials and each trial's unit."""


_RATED: dict[str, Callable[[Array, Array], object]] = {
    "rating": lambda rating, _: rating,
    "mean_rating": lambda rating, _: rating.mean(),
    "rating_variance": lambda rating, _: rating.var(ddof=1),
    "confidence": lambda _, confidence: confidence,
    "mean_confidence": lambda _, confidence: confidence.mean(),
}
"""Further names for choices between rated items."""


def is_built_in(trials: Trials, name: str) -> bool:
    return name in DATA or (name in _RATED and trials.ratings is not None)


def named_data(trials: Trials, unit: NDArray[np.int64], name: str) -> NDArray:
    """Trial × option."""
    if name in _RATED and trials.ratings is not None:
        confidence = np.array(USUAL_CONFIDENCE) if trials.confidence is None else trials.confidence
        values = _RATED[name](trials.ratings, confidence)
    else:
        values = DATA[name](trials, unit) if name in DATA else _column(trials, name)
    return np.broadcast_to(np.asarray(values), trials.available.shape)


def columns_behind(trials: Trials, name: str, others: Iterable[str] = ()) -> list[str]:
    """The column of that name, or one for each option, as in `stake_A` and `stake_B`. `others`
    are further names to suggest."""
    known = {column_key(as_name(column)): column for column in trials.covariates}
    for wanted in ([name], [f"{name}_{option}" for option in trials.options]):
        if all(column_key(as_name(column)) in known for column in wanted):
            return [known[column_key(as_name(column))] for column in wanted]
    hint = suggest(name, [*others, *DATA, *map(as_name, trials.covariates.columns[:200])])
    raise GazefitError(f"'{name}' is not a state, a parameter or a column of the data. {hint}")


def _column(trials: Trials, name: str) -> Array:
    table = trials.covariates[columns_behind(trials, name)]
    for column, values in table.items():
        if not pd.api.types.is_numeric_dtype(values):
            raise GazefitError(
                f"The column '{column}' holds text. Make numbers of it under `data.compute`."
            )
        if len(empty := np.flatnonzero(values.isna() & trials.responded)):
            raise GazefitError(
                f"The column '{column}' is empty in {trials.place(empty[0])}. Fill it in, for "
                "example with if_else under `data.compute`."
            )
    return table.fillna(0).to_numpy(float)
