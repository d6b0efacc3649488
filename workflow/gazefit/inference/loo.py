"""Leave-one-out cross-validation by Pareto-smoothed importance sampling (Vehtari et al. 2017)."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from arviz_stats.base import array_stats
from numpy.typing import NDArray

CONSTANT = 1e-3  # a log likelihood that varies less than this over draws needs no weights


def pointwise_loo(log_lik: NDArray[np.floating]) -> pd.DataFrame:
    """By observation, from observation × draw. The draws must be thinned to near independence."""
    found = np.zeros((len(log_lik), 3))
    for index, row in enumerate(log_lik):
        draws = row.astype(float)
        if not np.isfinite(draws).all():
            found[index] = np.nan
        elif np.ptp(draws) < CONSTANT:  # such as a first trial, or one option on offer
            found[index, 0] = draws.mean()
        else:
            log_weight, k = _smoothed_weights(draws)
            weight, top = np.exp(log_weight), draws.max()
            likelihood = np.exp(draws - top)
            elpd = np.logaddexp.reduce(log_weight + draws) - np.log(weight.sum())
            found[index] = elpd, k, top + np.log(likelihood.mean()) - elpd
    table = pd.DataFrame(found, columns=["elpd", "pareto_k", "p_loo"])
    return table.assign(trusted=table["pareto_k"] <= largest_k(log_lik.shape[1]))


def _smoothed_weights(log_lik: NDArray[np.float64]) -> tuple[NDArray[np.float64], float]:
    """Log weights and Pareto k. ArviZ refuses a tail of equal weights, which needs no smoothing."""
    try:
        return array_stats.psislw(log_lik)
    except ValueError as error:
        if "tail values are the same" not in str(error):
            raise
        return log_lik.min() - log_lik, 0.0


def largest_k(draws: int) -> float:
    """Above this Pareto k, an observation's estimate is not to be trusted."""
    return min(1 - 1 / np.log10(draws), 0.7)


def loo_table(pointwise: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Models of the very same observations, best first, with each one's paired difference from
    the best. A model is reliable if every one of its observations is trusted."""

    def total(values: pd.Series) -> tuple[float, float]:
        return values.sum(skipna=False), values.std() * np.sqrt(len(values))

    sums = pd.Series({name: total(rows["elpd"])[0] for name, rows in pointwise.items()})
    order = sums.sort_values(ascending=False, kind="stable").index
    rows = []
    for name in order:
        points = pointwise[name]
        elpd, se = total(points["elpd"])
        difference, difference_se = total(points["elpd"] - pointwise[order[0]]["elpd"])
        rows.append(
            {"model": name, "observations": len(points), "elpd_loo": elpd, "se": se}
            | {"difference": difference, "difference_se": difference_se}
            | {"p_loo": points["p_loo"].sum(), "max_pareto_k": points["pareto_k"].max()}
            | {"high_pareto_k": int((~points["trusted"]).sum())}
            | {"reliable": bool(points["trusted"].all())}
        )
    return pd.DataFrame(rows)
