"""The curves of Figure 1, from Eq. 2 at illustrative values. No data enter them."""

import numpy as np
import pandas as pd
from scipy.stats import norm

PRIOR_MEAN, PRIOR_PRECISION = 5.0, 0.25
ITEMS = {"above": 8.0, "below": 2.0}
_LESS, _MORE = 0.15, 0.75  # total precision of the samples, N τ
# For each panel, its curves' labels and total precisions.
_EVIDENCE = {
    "sampling": {"prior": 0.0, "few samples": _LESS, "more": _MORE, "many": 3.0},
    "confidence": {"prior": 0.0, "low confidence": 0.3, "high confidence": 1.5},
}


def _weight(evidence: float) -> float:
    """The share of the way from the prior mean to the sample mean that the estimate moves."""
    return evidence / (PRIOR_PRECISION + evidence)


def _estimate(value: float | np.ndarray, evidence: float) -> float | np.ndarray:
    return PRIOR_MEAN + _weight(evidence) * (value - PRIOR_MEAN)


def illustration() -> pd.DataFrame:
    """Columns `panel`, `curve`, `true_value`, `x` and `y`."""
    x = np.linspace(0, 10, 101)
    lines = {}
    for cause, amounts in _EVIDENCE.items():
        for side, value in ITEMS.items():
            for label, evidence in amounts.items():
                sd = (PRIOR_PRECISION + evidence) ** -0.5
                lines[f"{cause} {side}", label] = norm.pdf(x, _estimate(value, evidence), sd)
    for label, evidence in _EVIDENCE["sampling"].items():
        lines["bias", label] = _estimate(x, evidence) - x
    for label, (first, second) in {
        "more on first": (_MORE, _LESS),
        "equal": (_MORE, _MORE),
        "more on second": (_LESS, _MORE),
    }.items():
        noise = np.sqrt(_weight(first) ** 2 / first + _weight(second) ** 2 / second)
        lines["choice", label] = norm.cdf((_estimate(x, first) - _estimate(x, second)) / noise)
    return pd.concat(
        pd.DataFrame({"panel": panel, "curve": curve, "true_value": value, "x": x, "y": y})
        for (panel, curve), y in lines.items()
        for value in [ITEMS.get(panel.split()[-1], np.nan)]
    )
