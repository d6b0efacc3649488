"""A fit's rows of parameters.csv, and the curves of its group-level posteriors."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
import xarray as xr
from arviz_stats.base import array_stats

from gazefit.inference.diagnostics import convergence
from gazefit.inference.hierarchy import Hierarchy
from gazefit.inference.intervals import hdi
from gazefit.inference.posterior import BY_DRAW

COLUMNS = ["model", "parameter", "level", "term", "participant", "game", "mean", "sd"]
COLUMNS += ["hdi_low", "hdi_high", "ess_bulk", "r_hat", "p_positive", "converged"]
CURVE_POINTS = 120
# A posterior's variable, its `level` in the table, and the coordinates that give its labels.
GROUP_LEVELS = [
    ("location", "location", ["parameter"]),
    ("scale", "scale", ["varying"]),
    ("slope_scale", "scale", ["slope_on", "slope_of"]),
    ("effect", "effect", ["effect_on", "term"]),
    ("correlation", "correlation", ["correlation_of", "correlation_with"]),
]


@dataclass(frozen=True)
class Block:
    """Quantities of one level: draws as chain × draw × quantity, and their labels."""

    level: str
    labels: Mapping[str, object]
    draws: xr.DataArray
    figures: xr.DataArray | None = None
    """Their R-hat and ESS, if the fit has stored them."""


def hierarchy_blocks(fit: xr.DataTree, hierarchy: Hierarchy) -> Iterator[Block]:
    posterior, figures = fit["posterior"].to_dataset(), fit["convergence"].to_dataset()
    for variable, level, columns in GROUP_LEVELS:
        if variable in posterior:
            labels = {
                key: posterior[name].to_numpy()
                for key, name in zip(("parameter", "term"), columns, strict=False)
            }
            yield Block(level, labels, posterior[variable], figures[variable])
    location = posterior["location"]
    natural = [
        hierarchy.reported(p, location[..., i].to_numpy()) for i, p in enumerate(hierarchy.free)
    ]
    names = {"parameter": location["parameter"].to_numpy()}
    yield Block("group", names, location.copy(data=np.stack(natural, -1)), figures["location"])
    yield from _means_by_level(posterior, hierarchy)
    for name in (p.name for p in hierarchy.free if p.name in posterior):
        yield unit_block(name, posterior[name], figures[name])


def _means_by_level(posterior: xr.Dataset, hierarchy: Hierarchy) -> Iterator[Block]:
    """The group value at each level of a label, with any other columns at their means."""
    start = 0
    for name, effect in hierarchy.effects:
        own = posterior["coefficient"][..., start : (start := start + effect.covariates.shape[1])]
        if effect.levels:
            index = hierarchy.slot(name) - 1
            shifts = own.to_numpy() @ np.array([*effect.levels.values()]).T
            on_link = posterior["location"][..., [index]].to_numpy() + shifts
            draws = xr.DataArray(
                hierarchy.reported(hierarchy.free[index], on_link), dims=(*BY_DRAW, "level")
            )
            yield Block("group mean", {"parameter": name, "term": list(effect.levels)}, draws)


def unit_block(name: str, draws: xr.DataArray, figures: xr.DataArray | None = None) -> Block:
    who = {"participant": "participant", "game": "game", "term": "condition"}
    labels = {column: draws[coordinate].to_numpy() for column, coordinate in who.items()}
    return Block("unit", {"parameter": name, **labels}, draws, figures)


def plain_blocks(fit: xr.DataTree) -> Iterator[Block]:
    """For a program of unknown structure: each element of each variable. Its `term` is its index,
    in the user's IDs along axes that have them."""
    for name, draws in fit["posterior"].to_dataset().items():
        dims, labels = draws.dims[2:], {}
        at = dict(zip(dims, np.indices(draws.shape[2:]).reshape(-1, draws[0, 0].size), strict=True))
        index = [draws[d].to_numpy()[i] if d in draws.coords else i + 1 for d, i in at.items()]
        for dim in reversed(dims):  # the first axis has the last word
            for ids in draws.coords.values():
                if ids.dims == (dim,) and ids.attrs.get("column") in ("participant", "game"):
                    labels[ids.attrs["column"]] = ids.to_numpy()[at[dim]]
        term = [",".join(map(str, element)) for element in zip(*index, strict=True)] or [""]
        yield Block(
            "stan",
            {"parameter": name, "term": term, **labels},
            draws.where((abs(draws) < np.inf).all(BY_DRAW)),
            fit["convergence"].to_dataset()[name],
        )


def parameter_table(fit: xr.DataTree, blocks: list[Block]) -> pd.DataFrame:
    table = pd.concat(map(_rows, blocks), ignore_index=True)
    table = table.assign(model=fit.attrs["model"], converged=bool(fit.attrs["converged"]))
    labels = ["term", "participant", "game"]
    return (
        table.reindex(columns=COLUMNS)
        .astype(dict.fromkeys(labels, object))
        .fillna(dict.fromkeys(labels, ""))
    )


def _by_quantity(block: Block) -> np.ndarray:
    draws = block.draws.to_numpy()
    return draws.reshape(draws.shape[0] * draws.shape[1], -1).T


def _rows(block: Block) -> pd.DataFrame:
    draws = _by_quantity(block)
    figures = block.figures
    if figures is None:
        figures = convergence(block.draws.to_dataset(name="derived"))["derived"]
    low, high = hdi(draws.T)
    summary = {"mean": draws.mean(1), "sd": draws.std(1, ddof=1), "hdi_low": low, "hdi_high": high}
    if block.level in ("effect", "correlation"):
        summary["p_positive"] = (draws > 0).mean(1)
    checks = {
        name: figures.sel(statistic=name).to_numpy().ravel() for name in ("ess_bulk", "r_hat")
    }
    return pd.DataFrame({**block.labels, "level": block.level, **summary, **checks})


def curve_table(fit: xr.DataTree, blocks: list[Block]) -> pd.DataFrame:
    """Smoothed posterior densities of the group-level quantities, over their central 99.6%."""
    curves = [pd.DataFrame(columns=["parameter", "level", "term", "x", "density"])]
    for block in blocks:
        if block.level not in ("group", "effect"):
            continue
        labels = pd.DataFrame({"term": "", **block.labels}).to_dict("records")
        for label, draws in zip(labels, _by_quantity(block), strict=True):
            low, high = np.quantile(draws, [0.002, 0.998])
            if low < high:
                grid, density, _ = array_stats.kde(
                    draws[(draws >= low) & (draws <= high)], grid_len=CURVE_POINTS
                )
                curves.append(
                    pd.DataFrame({**label, "level": block.level, "x": grid, "density": density})
                )
    return pd.concat(curves[1:] or curves, ignore_index=True).assign(model=fit.attrs["model"])
