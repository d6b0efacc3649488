"""A stored fit in the form that ArviZ's functions take, and back."""

import numpy as np
import xarray as xr

from gazefit.inference.posterior import BY_DRAW
from gazefit.inference.proposal import FOLDS


def for_arviz(stored: xr.DataTree) -> xr.DataTree:
    """Adds `log_likelihood`, and gives each of the posterior's further labels an axis of its own:
    `az.summary` fails on a coordinate that only some variables have. Copies no draws."""
    fit = stored.copy()
    fit.set_close(stored.close)
    apart = {name: labels.to_numpy() for name, labels in _labels(stored).items()}
    fit["posterior"] = _unlabelled(stored).assign_coords(apart)
    if "unit_likelihood" in stored and "has_data" in stored["unit_likelihood"].coords:
        by_unit = stored["unit_likelihood"].to_dataset()
        if by_unit["has_data"].sum() > 1:
            fit["log_likelihood"] = _held_out(by_unit, stored["posterior"].sizes["chain"])
    return fit


def as_stored(fit: xr.DataTree) -> xr.DataTree:
    """With the posterior's labels, as gazefit's own summaries need them."""
    stored = fit.copy()
    stored["posterior"] = _unlabelled(fit).assign_coords(_labels(fit))
    return stored


def _unlabelled(fit: xr.DataTree) -> xr.Dataset:
    return fit["posterior"].to_dataset().drop_vars(_labels(fit), errors="ignore")


def _labels(fit: xr.DataTree) -> dict[str, xr.DataArray]:
    figures = fit["convergence"].to_dataset()
    return {str(name): figures[name] for name in figures.coords if name not in figures.dims}


def _held_out(by_unit: xr.Dataset, chains: int) -> xr.Dataset:
    """Each participant's log likelihood given the group parameters, as loo.csv weighs it."""
    values = by_unit["log_likelihood"].sel(estimate="for_weights").to_numpy()
    units = by_unit[["participant", "game", "has_data"]].to_dataframe()
    units = units[units["has_data"]]
    what = "participant" if units["participant"].nunique() > 1 else "game"
    rows = {label: own.index for label, own in units.groupby(what, sort=False)}
    summed = np.column_stack([values[:, own].sum(1, dtype=float) for own in rows.values()])
    # The samples are stored fold by fold, and chain by chain within a fold.
    lengths = [len(fold) for fold in np.array_split(range(len(summed) // chains), FOLDS)]
    folds = np.split(summed, chains * np.cumsum(lengths)[:-1])
    draws = np.concatenate([fold.reshape(chains, -1, len(rows)) for fold in folds], axis=1)
    coords = {"chain": range(chains), "draw": range(draws.shape[1]), what: list(rows)}
    return xr.Dataset({f"held_out_{what}": ((*BY_DRAW, what), draws)}, coords, {"held_out": what})
