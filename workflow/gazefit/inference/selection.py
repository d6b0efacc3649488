"""How often each model wins, and each effect is found, over simulated data sets."""

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import softmax

UNDECIDED = "(undecided)"  # no model can have this name
STRONG = np.log(10)


def share(count: int, simulations: int) -> dict[str, float]:
    """With the 95% HDI of the rate behind it, under a uniform prior."""
    start = np.linspace(0, 0.05, 501)
    low, high = stats.beta.ppf([start, start + 0.95], 1 + count, 1 + simulations - count)
    narrowest = np.argmin(high - low)
    counts = {"count": count, "simulations": simulations, "share": count / simulations}
    return counts | {"hdi_low": low[narrowest], "hdi_high": high[narrowest]}


def wins(fits: pd.DataFrame) -> pd.DataFrame:
    """By model, from one row for each simulation and model.

    A simulation is undecided unless every model has a reliable evidence: the missing one might
    have won. `strong` counts wins by a Bayes factor of 10 or more over the runner-up.
    """
    usable = fits["log_evidence"].where(fits["converged"] & fits["reliable"])
    evidence = fits.assign(usable=usable).pivot(
        index="simulation", columns="model", values="usable"
    )
    models = list(fits["model"].unique())
    decided = evidence[models].dropna().to_numpy()
    ordered = np.sort(decided, axis=1)
    winner, strong = decided.argmax(1), ordered[:, -1] - ordered[:, -2] >= STRONG
    probability = softmax(decided, axis=1).mean(0) if len(decided) else [np.nan] * len(models)
    rows = [
        {"selected": name, **share(int((winner == index).sum()), len(evidence))}
        | {"strong": int(strong[winner == index].sum()), "mean_probability": probability[index]}
        for index, name in enumerate(models)
    ]
    undecided = share(len(evidence) - len(decided), len(evidence))
    return pd.DataFrame([*rows, {"selected": UNDECIDED, **undecided, "strong": 0}])


def detections(estimates: pd.DataFrame, simulations: int) -> pd.DataFrame:
    """By effect, how often a converged fit's HDI excludes zero, on its commoner side."""
    rows = []
    for (model, parameter, term), found in estimates.groupby(["model", "parameter", "term"]):
        good = found[found["converged"]]
        above, below = int((good["hdi_low"] > 0).sum()), int((good["hdi_high"] < 0).sum())
        rows.append(
            {"model": model, "parameter": parameter, "term": term}
            | share(max(above, below), simulations)
            | {"opposite_sign": min(above, below)}
        )
    return pd.DataFrame(rows)
