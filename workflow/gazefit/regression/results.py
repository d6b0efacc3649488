"""The tables of fitted regressions, whether fresh or opened from `fits/`."""

from collections.abc import Iterable

import pandas as pd
import xarray as xr

from gazefit.inference.diagnostics import ROW, diagnostics_row
from gazefit.inference.intervals import hdi
from gazefit.inference.store import stored_diagnostics

COLUMNS = ["regression", "term", "mean", "sd", "hdi_low", "hdi_high", "converged"]


def coefficient_table(fits: Iterable[xr.DataTree]) -> pd.DataFrame:
    """The rows of `tables/regressions.csv`."""
    rows = []
    for fit in fits:
        name, converged = fit.attrs["model"], bool(fit.attrs["converged"])
        for coefficient in fit["posterior"]["coefficient"].transpose("term", ...):
            term, draws = coefficient["term"].item(), coefficient.to_numpy().ravel()
            low, high = hdi(draws)
            rows.append((name, term, draws.mean(), draws.std(ddof=1), low, high, converged))
    return pd.DataFrame(rows, columns=COLUMNS)


def diagnostics_table(fits: Iterable[xr.DataTree]) -> pd.DataFrame:
    """These fits' rows of `tables/diagnostics.csv`."""
    rows = [
        diagnostics_row(fit.attrs["model"], stored_diagnostics(fit))
        | {"converged": bool(fit.attrs["converged"])}
        for fit in fits
    ]
    return pd.DataFrame(rows, columns=ROW)
