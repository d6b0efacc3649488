"""An observed curve against the same curve in data sets that a fitted model has simulated."""

import numpy as np
import pandas as pd

from gazefit.inference.hierarchy import Array
from gazefit.inference.intervals import hdi

MISFIT_BELOW = 0.01


def compare_curve(observed: pd.Series, replicated: Array) -> tuple[pd.DataFrame, float]:
    """The curve with its predictive HDIs, and a p-value. `replicated` is data set × point.

    The p-value is the share of data sets that stray from the mean curve at least as far as the
    observed one, by the sum of squared standardised differences.
    """
    defined = observed.notna().to_numpy() & np.isfinite(replicated).all(0)
    observed, replicated = observed[defined], replicated[:, defined]
    low, high = hdi(replicated)
    curves = np.vstack([observed, replicated])  # standardised together, so they are exchangeable
    distance = (((curves - curves.mean(0)) / np.maximum(curves.std(0), 1e-9)) ** 2).sum(1)
    table = pd.DataFrame({"x": observed.index.get_level_values(-1).astype(float)})
    if observed.index.nlevels > 1:  # a curve of several lines
        table.insert(0, "series", observed.index.get_level_values(0))
    table["observed"] = observed.to_numpy()
    table = table.assign(mean=replicated.mean(0), hdi_low=low, hdi_high=high)
    return table, float(np.mean(distance >= distance[0] - 1e-9))
