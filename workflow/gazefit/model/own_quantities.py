"""What a user's Stan program computes at each draw, in a form that is small enough to store."""

import numpy as np
import xarray as xr

from gazefit.engine.program import Array, Density
from gazefit.inference.posterior import BY_DRAW
from gazefit.model.own_axes import Axes

CHUNK = 50  # draws that are evaluated at once
MOST_ELEMENTS = 1000  # in a variable that keeps its draws, unless games × options are more
MOST_LOG_LIK, FEWEST_DRAWS = 25_000_000, 1000  # beyond so many numbers, `log_lik` is thinned


def quantities(density: Density, points: Array, axes: Axes) -> dict[str, xr.Dataset]:
    """By group of the stored fit: the `posterior` of every parameter and small variable, the
    `moments` of the others, and any `log_likelihood`. `points` are chain × draw × coordinate."""
    chains, length, size = points.shape
    flat = points.reshape(-1, size)
    first = density.evaluate(flat[:1], list(variable_names(density, everything=True)))
    parameters = variable_names(density)
    most = max(MOST_ELEMENTS, len(axes.ids["n_games"]) * len(axes.ids["n_options"]))
    large = {
        name: np.zeros((2, *value.shape[1:]))
        for name, value in first.items()
        if name not in parameters and (value.size > most or "n_trials" in axes.declared[name].sizes)
    }
    draws = {n: np.empty((len(flat), *v.shape[1:])) for n, v in first.items() if n not in large}
    excess = -(-len(flat) * np.size(first.get("log_lik", 0)) // MOST_LOG_LIK)
    step = max(1, min(excess, len(flat) // FEWEST_DRAWS))
    log_lik = []
    with np.errstate(invalid="ignore", over="ignore"):
        for start in range(0, len(flat), CHUNK):
            rows = np.arange(start, min(start + CHUNK, len(flat)))
            found = density.evaluate(flat[rows], list(first))
            for name, values in draws.items():
                values[rows] = found[name]
            for name, sums in large.items():
                shifted = found[name] - first[name]  # so that the variance loses no digits
                sums += [shifted.sum(0), (shifted**2).sum(0)]
            if "log_lik" in found:
                log_lik.append(found["log_lik"][rows % length % step == 0].astype("f4"))
        moments = {name: _moments(first[name][0], sums, len(flat)) for name, sums in large.items()}

    def by_chain(values: Array) -> Array:
        return values.reshape(chains, -1, *values.shape[1:])

    groups = {"posterior": axes.label({n: by_chain(v) for n, v in draws.items()}, BY_DRAW)}
    if moments:
        labelled = axes.label(moments, ("statistic",))
        groups["moments"] = labelled.assign_coords(statistic=["mean", "sd"])
    if log_lik:
        labelled = axes.label({"log_lik": by_chain(np.concatenate(log_lik))}, BY_DRAW)
        groups["log_likelihood"] = labelled.assign_coords(
            chain=range(chains), draw=range(0, length, step)
        )
    return groups


def variable_names(density: Density, everything: bool = False) -> dict[str, None]:
    """The parameters, or the variables of every block but for tuples, in the program's order."""
    names = density.model.param_names(include_tp=everything, include_gq=everything)
    return dict.fromkeys(name.partition(".")[0] for name in names if ":" not in name)


def _moments(origin: Array, sums: Array, count: int) -> Array:
    variance = (sums[1] - sums[0] ** 2 / count) / (count - 1)
    return np.stack([origin + sums[0] / count, np.sqrt(np.maximum(variance, 0))])
