"""Holding out one participant at a time, by Pareto-smoothed importance sampling (Vehtari et al.
2017) over the group parameters. The participant's own parameters are integrated out.
A user's own program is held out by the elements of its `log_lik`."""

import numpy as np
import pandas as pd
import xarray as xr
from arviz_stats.base import array_stats
from numpy.typing import NDArray
from scipy.special import logsumexp

TAIL, CONSTANT = 0.02, 1e-9  # the largest weights count as equal if this share is this close


def held_out(by_unit: NDArray[np.float64] | None, units: pd.DataFrame) -> pd.DataFrame:
    """Each participant's log evidence given the others', as `elpd`, from `Evidence.by_unit`.

    `units` has the `participant` and `game` of those with data, indexed by their position. A lone
    participant's games are held out instead, if they are the units. A lone unit has no estimate.
    """
    if units["participant"].nunique() > 1:
        units = units.assign(game="")
    rows = []
    for labels, own in units.groupby(["participant", "game"], sort=False):
        if by_unit is None or len(units) == 1:
            rows.append((*labels, np.nan, np.nan, np.nan, False))
            continue
        for_weights, for_means = by_unit[..., own.index].sum(-1, dtype=float)
        elpd, k = _smoothed(for_weights)
        p_loo = logsumexp(for_means, b=1 / len(for_means)) - elpd
        rows.append((*labels, elpd, k, p_loo, k <= largest_k(len(for_weights))))
    columns = ["participant", "game", "elpd", "pareto_k", "p_loo", "reliable"]
    table = pd.DataFrame(rows, columns=columns)
    return table.assign(
        held_out="game" if table["game"].nunique() > 1 else "participant",
        observations=1,
        high_pareto_k=(~table["reliable"]).astype(int),
    )


def held_out_elements(log_lik: xr.DataArray) -> pd.DataFrame:
    """As `held_out`, from chain × draw × trial, game or participant. Each element is held out by
    itself, and a row sums one participant's, or one game's if there is a lone participant."""
    named = {c.attrs["column"]: c.to_numpy() for c in log_lik.coords.values() if c.attrs}
    ids = pd.DataFrame(named).reindex(columns=["participant", "game"], fill_value="")
    what = next(name for name in ("trial", "game", "participant") if name in named)
    if what == "game" and ids["participant"].is_unique:
        what = "participant"
    if ids["participant"].nunique() > 1 or what == "participant":
        ids["game"] = ""
    draws = log_lik.to_numpy().reshape(-1, len(ids))
    found = np.full((len(ids), 3), np.nan)
    for index, values in enumerate(draws.T if len(ids) > 1 else ()):
        elpd, k = _smoothed(values := values.astype(float))
        found[index] = elpd, k, logsumexp(values, b=1 / len(values)) - elpd
    ids[["elpd", "pareto_k", "p_loo"]] = found
    groups = ids.assign(high=~(found[:, 1] <= largest_k(len(draws)))).groupby(
        ["participant", "game"], sort=False
    )
    rows = groups[["elpd", "p_loo"]].sum(skipna=False)
    rows.insert(1, "pareto_k", groups["pareto_k"].max())
    high = groups["high"].sum()
    return rows.assign(
        reliable=high == 0, held_out=what, observations=groups.size(), high_pareto_k=high
    ).reset_index()


def _smoothed(log_lik: NDArray[np.float64]) -> tuple[float, float]:
    """The estimate and its Pareto k. ArviZ refuses a tail of equal weights, which needs none."""
    if not np.isfinite(log_lik).all():
        return np.nan, np.nan
    if np.quantile(log_lik, TAIL) - log_lik.min() < CONSTANT:
        return -logsumexp(-log_lik, b=1 / len(log_lik)), 0.0
    elpd, k, _ = array_stats.loo(log_lik[None])
    return float(elpd), float(k)


def largest_k(draws: int) -> float:
    """Above this Pareto k, an estimate is not to be trusted."""
    return min(1 - 1 / np.log10(draws), 0.7)


def paired_totals(scores: pd.DataFrame) -> pd.DataFrame:
    """From participant × model: each model's `elpd` and its paired difference from the best, with
    standard errors over participants. The best is first, and any with a missing score are last."""
    totals = scores.sum(skipna=False).sort_values(ascending=False, kind="stable")
    gaps = scores.sub(scores[totals.index[0]], axis=0)
    root = np.sqrt(len(scores))
    columns = {
        "elpd": totals,
        "se": scores.std(skipna=False) * root,
        "difference": gaps.sum(skipna=False),
        "difference_se": gaps.std(skipna=False) * root,
    }
    return pd.DataFrame(columns).loc[totals.index].rename_axis("model")


def loo_table(pointwise: pd.DataFrame, models: list[str]) -> pd.DataFrame:
    """From `held_out`'s rows for each `model` of the very same observations, held out alike.
    One of `models` without rows has no numbers. A model is reliable if each of its estimates is."""
    scores = pointwise.pivot(index=["participant", "game"], columns="model", values="elpd")
    table = paired_totals(scores.reindex(columns=models)).rename(columns={"elpd": "elpd_loo"})
    table.insert(0, "held_out", pointwise["held_out"].iloc[0])
    table.insert(1, "observations", pointwise.groupby("model")["observations"].sum().max())
    table.insert(2, "sample_size", len(scores))
    by_model = pointwise.dropna(subset="elpd").groupby("model")
    table["p_loo"] = by_model["p_loo"].sum()
    table["max_pareto_k"] = by_model["pareto_k"].max()
    table["high_pareto_k"] = by_model["high_pareto_k"].sum().reindex(table.index, fill_value=0)
    table["reliable"] = table["elpd_loo"].notna() & (table["high_pareto_k"] == 0)
    return table.reset_index()
