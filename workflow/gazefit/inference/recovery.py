"""A posterior beside the values that generated its data."""

import numpy as np
import pandas as pd

from gazefit.inference.correlations import correlation_matrix
from gazefit.inference.fit import Fit
from gazefit.inference.hierarchical_fit import BY_UNIT, HierarchicalModel
from gazefit.inference.hierarchy import Array, Hierarchy
from gazefit.inference.intervals import hdi
from gazefit.inference.posterior import (
    LABELS,
    correlation_labels,
    location_and_scale_labels,
    stored_draws,
)

SUMMARY_DRAWS = 4000
MOST_RANK_DRAWS = 200


def quantities(hierarchy: Hierarchy, group: Array, z: Array) -> tuple[pd.DataFrame, Array]:
    """The labels of every location, scale, effect and unit, and draw × quantity on link scales."""
    labels = location_and_scale_labels(hierarchy)
    values, start = [group[:, : hierarchy.scales.stop]], hierarchy.scales.stop
    for name, effect in hierarchy.effects:
        labels += [(name, "effect", term) for term in effect.terms]
        stop = start + effect.contrasts.shape[1]
        values.append(group[:, start:stop] @ effect.contrasts.T)
        start = stop
    if hierarchy.pairs:
        labels += correlation_labels(hierarchy)
        matrix = correlation_matrix(group[:, hierarchy.partials])
        values.append(matrix[:, *np.tril_indices(matrix.shape[-1], -1)])
    own = hierarchy.own_values(group, z)
    for index, parameter in enumerate(hierarchy.varying):
        labels += [(parameter.name, "unit", "")] * len(hierarchy.units)
        values.append(own[..., index])
    return pd.DataFrame(labels, columns=LABELS), np.hstack(values)


def estimates(hierarchy: Hierarchy, fit: Fit, truth: tuple[Array, Array] | None) -> pd.DataFrame:
    """Means and HDIs. Without `truth`, one draw of group and z, those of the effects alone."""
    table, draws = quantities(hierarchy, *stored_draws(hierarchy, fit.posterior, SUMMARY_DRAWS))
    if truth is None:
        is_effect = (table["level"] == "effect").to_numpy()
        table, draws = table[is_effect], draws[:, is_effect]
    else:
        table["true"] = quantities(hierarchy, *truth)[1][0]
    low, high = hdi(draws)
    return table.assign(mean=draws.mean(0), hdi_low=low, hdi_high=high)


def ranks(
    model: HierarchicalModel, fit: Fit, truth: tuple[Array, Array], rng: np.random.Generator
) -> pd.DataFrame:
    """The truth's rank among draws that are thinned to no more than their effective number.

    One unit stands for all, since their ranks are not independent. The log likelihood is ranked
    too: without it, a posterior that ignored the data would pass.
    """
    ess = np.nan_to_num(np.min([fit.diagnostics.min_ess_bulk, fit.diagnostics.min_ess_tail]))
    drawn = stored_draws(model.hierarchy, fit.posterior, int(np.clip(ess, 1, MOST_RANK_DRAWS)))
    group, z = (np.concatenate(parts) for parts in zip(truth, drawn, strict=True))
    table, values = quantities(model.hierarchy, group, z)
    values = values[:, ~table.duplicated()]
    table = table.drop_duplicates(ignore_index=True)
    table.loc[len(table)] = ["log_likelihood", "data", ""]
    by_unit = np.concatenate([*model.generate("unit_log_lik", BY_UNIT, group, z)])
    values = np.column_stack([values, by_unit.sum(1)])
    below, tied = (values[1:] < values[0]).sum(0), (values[1:] == values[0]).sum(0)
    # Jitter makes the position exactly uniform on (0, 1), whatever the number of draws.
    position = (below + (tied + 1) * rng.random(len(table))) / len(values)
    return table.assign(rank=below, draws=len(values) - 1, position=position)


def recovery_table(values: pd.DataFrame, groups_vary: bool) -> pd.DataFrame:
    """One row for each quantity, from the `estimates` of many simulations of one model.

    Units are correlated within each simulation, and those correlations averaged. Group-level
    truths are correlated only if `groups_vary` widely, as they do when drawn from the prior.
    """

    def correlation(rows: pd.DataFrame) -> float:
        varies = min(rows["true"].nunique(), rows["mean"].nunique()) > 2
        return rows["true"].corr(rows["mean"]) if varies else np.nan

    def summary(level: str, rows: pd.DataFrame) -> dict[str, float]:
        by_simulation = rows.groupby("simulation")
        error = rows["mean"] - rows["true"]
        mean_error = error.groupby(rows["simulation"]).mean()
        if level == "unit":
            r = pd.Series([correlation(part) for _, part in by_simulation]).mean()
        else:
            r = correlation(rows) if groups_vary else np.nan
        return {
            "correlation": r,
            "bias": mean_error.mean(),
            "bias_se": mean_error.sem(),
            "rmse": np.sqrt((error**2).mean()),
            "coverage": rows["true"].between(rows["hdi_low"], rows["hdi_high"]).mean(),
        }

    return pd.DataFrame(
        dict(zip(LABELS, labels, strict=True)) | summary(labels[1], rows)
        for labels, rows in values.groupby(LABELS, sort=False)
    )
