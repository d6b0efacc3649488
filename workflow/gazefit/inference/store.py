"""Fits on disk: ArviZ DataTrees in netCDF files."""

import json
from dataclasses import asdict, fields
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import xarray as xr

from gazefit.errors import GazefitError
from gazefit.files import published
from gazefit.inference.diagnostics import Diagnostics

if TYPE_CHECKING:
    from gazefit.inference.fit import Fit

FORMAT_VERSION = 1
PACKAGES = ["gazefit", "nutpie", "bridgestan", "stanli", "cmdstanpy", "arviz-stats", "numpy"]


def fit_tree(
    fit: Fit, model: str, config: dict[str, Any], data_checksum: str, simulated: bool
) -> xr.DataTree:
    """A fit with its provenance. `config` holds at least the study's `seed`."""
    by_draw = ("chain", "draw")
    draws = fit.draws
    statistics = {
        "lp": draws.log_density,
        "diverging": draws.diverging,
        "n_steps": draws.steps,
        "energy": draws.energy,
    }
    coords = {"chain": range(fit.run.chains), "draw": range(fit.run.draws)}
    tree = xr.DataTree.from_dict(
        {
            "posterior": fit.posterior.assign_coords(coords),
            "sample_stats": xr.Dataset({k: (by_draw, v) for k, v in statistics.items()}, coords),
            "convergence": fit.convergence,
        }
    )
    tree.attrs = {
        "format_version": FORMAT_VERSION,
        "model": model,
        "config": json.dumps(config),
        "data_checksum": data_checksum,
        "simulated": int(simulated),
        "seed": config["seed"],
        "engine": fit.engine,
        "warmup": fit.run.warmup,
        "target_accept": fit.run.target_accept,
        "package_versions": json.dumps({name: version(name) for name in PACKAGES}),
        "converged": int(fit.diagnostics.converged),
        **asdict(fit.diagnostics),
    }
    return tree


def save_tree(tree: xr.DataTree, path: Path) -> None:
    with published(path) as scratch:
        # Through memory, so that a full disk is an ordinary OSError and not HDF5's.
        scratch.write_bytes(tree.to_netcdf(engine="h5netcdf"))


def open_tree(path: Path, cache: bool = True) -> xr.DataTree:
    """A stored fit. Arrays are read when used, and without `cache` they do not stay in memory."""
    try:
        tree = xr.open_datatree(path, engine="h5netcdf", cache=cache)
    except (OSError, ValueError) as error:
        raise GazefitError(f"{path} is not a readable fit ({error}). Delete it to refit.") from None
    stored = tree.attrs.get("format_version")
    if stored != FORMAT_VERSION:
        raise GazefitError(
            f"{path} has format version {stored}, and this gazefit reads version "
            f"{FORMAT_VERSION}. Upgrade gazefit."
        )
    return tree


def stored_diagnostics(tree: xr.DataTree) -> Diagnostics:
    kinds: dict[str, Any] = {field.name: field.type for field in fields(Diagnostics)}
    return Diagnostics(**{name: kind(tree.attrs.get(name, "nan")) for name, kind in kinds.items()})


def stored_config(tree: xr.DataTree) -> dict[str, Any]:
    return json.loads(tree.attrs["config"])
