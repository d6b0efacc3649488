"""One fitted model's predictive checks, cross-validation and sensitivity to its priors."""

import numpy as np
import pandas as pd
import xarray as xr

from gazefit.checks.behaviour import curves
from gazefit.inference.hierarchical_fit import BY_UNIT
from gazefit.inference.loo import held_out, held_out_elements
from gazefit.inference.posterior import group_draws, stored_draws
from gazefit.inference.predictive import MISFIT_BELOW, compare_curve
from gazefit.inference.sensitivity import sensitivity_table
from gazefit.model.bound import Bound
from gazefit.model.simulation import simulate
from gazefit.seeds import derive_seed

REPLICATES = 200
LIKELIHOOD_DRAWS = 1000


def check_fit(bound: Bound, fit: xr.DataTree) -> dict[str, pd.DataFrame]:
    """This model's rows of each table, by the table's name. The fit must have converged."""
    hierarchy, posterior = bound.stan.hierarchy, fit["posterior"].to_dataset()
    tables = _predictive(bound, posterior)
    with_data = np.unique(hierarchy.cell_unit[bound.cell[bound.scored]])
    by_unit = np.array(fit["unit_likelihood/log_likelihood"]) if "unit_likelihood" in fit else None
    tables["loo_pointwise"] = held_out(by_unit, hierarchy.units.iloc[with_data])
    group, z = stored_draws(hierarchy, posterior, LIKELIHOOD_DRAWS)
    log_lik = np.vstack([*bound.stan.generate("unit_log_lik", BY_UNIT, group, z)]).sum(1)
    every = np.vstack([*group_draws(posterior)])
    sensitivity = sensitivity_table(hierarchy, every, group, log_lik)
    symbols = {p.name: p.symbol for p in hierarchy.parameters}
    sensitivity.insert(1, "symbol", sensitivity["parameter"].map(symbols))
    tables["prior_sensitivity"] = sensitivity
    for table in tables.values():
        table.insert(0, "family", bound.model.family)
        table.insert(1, "model", bound.model.name)
    return tables


def check_own_fit(fit: xr.DataTree) -> dict[str, pd.DataFrame]:
    """A user's own program has only cross-validation, and only if it has a usable `log_lik`."""
    if "log_likelihood" not in fit or "log_lik" not in fit["log_likelihood"]:
        return {}
    rows = held_out_elements(fit["log_likelihood"].to_dataset()["log_lik"])
    rows.insert(0, "family", "choice")
    rows.insert(1, "model", fit.attrs["model"])
    return {"loo_pointwise": rows}


def _predictive(bound: Bound, posterior: xr.Dataset) -> dict[str, pd.DataFrame]:
    rng = np.random.default_rng(derive_seed(bound.settings.seed, bound.model.name, "predictive"))
    group, z = stored_draws(bound.stan.hierarchy, posterior, REPLICATES)
    replicated = [curves(bound, trials) for trials in simulate(bound, group, z, rng)]
    points, tests = [], []
    for name, observed in curves(bound, bound.trials).items():
        curve, p_value = compare_curve(observed, np.array([found[name] for found in replicated]))
        if len(curve):
            curve.insert(0, "statistic", name)
            points.append(curve)
            tests.append((name, p_value, p_value >= MISFIT_BELOW))
    return {
        "predictive": pd.DataFrame(tests, columns=["statistic", "p_value", "agrees"]),
        "predictive_curves": pd.concat(points or [pd.DataFrame()], ignore_index=True),
    }
