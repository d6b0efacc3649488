"""The one kind of interval that is reported. ArviZ's default is another."""

import numpy as np
from arviz_stats.base import array_stats
from numpy.typing import ArrayLike, NDArray


def hdi(draws: ArrayLike) -> NDArray[np.float64]:
    """The 95% highest-density interval along the first axis: its low and its high ends."""
    values = np.asarray(draws, float)
    if not values.size:
        return np.full((2, *values.shape[1:]), np.nan)
    return np.moveaxis(array_stats.hdi(values, 0.95, axis=0), -1, 0)
