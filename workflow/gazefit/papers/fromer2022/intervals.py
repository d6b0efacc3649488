"""95% confidence intervals from resampled participants, which hold for few participants too.

Resamples of n participants have (n - 1)/n of the estimate's variance, and that variance is itself
uncertain. So their own middle 95% is too narrow, and the interval is Student's instead.
"""

import numpy as np
from scipy import stats


def standard_error(resampled: np.ndarray, participants: int) -> np.ndarray:
    """Of an estimate whose values in resamples lie along the first axis."""
    return resampled.std(axis=0, ddof=1) * np.sqrt(participants / (participants - 1))


def confidence_interval(estimate: np.ndarray, error: np.ndarray, participants: int) -> np.ndarray:
    """The low ends and the high ends."""
    margin = stats.t.ppf(0.975, participants - 1) * error
    return np.array([estimate - margin, estimate + margin])
