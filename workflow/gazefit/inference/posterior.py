"""A hierarchical posterior under the names and labels that users know, and back."""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from gazefit.inference.correlations import correlation_matrix
from gazefit.inference.effects import MOST_LEVELS
from gazefit.inference.hierarchy import Array, Hierarchy

BY_DRAW = ("chain", "draw")
BLOCKS = ("location", "scale", "slope_scale", "coefficient", "partial")
LABELS = ["parameter", "level", "term"]  # the columns that name a quantity in a table


def label_posterior(hierarchy: Hierarchy, group: Array, z: Array) -> xr.Dataset:
    """From chain × draw × group parameter, and chain × draw × unit × deviation."""
    variables: dict[str, Any] = {}
    coords: dict[str, Any] = {}

    def add(name: str, draws: Array, dimension: str, **labels: Any) -> None:
        """The dimension is labelled by all of `labels` together, and by each apart."""
        variables[name] = ((*BY_DRAW, dimension), draws)
        if labels:
            coords.update({key: (dimension, list(values)) for key, values in labels.items()})
            coords[dimension] = _labels(*labels.values())

    varying = [p.name for p in hierarchy.varying]
    scales = group[..., hierarchy.scales]
    add(
        "location",
        group[..., hierarchy.locations],
        "parameter",
        parameter=[p.name for p in hierarchy.free],
    )
    if varying:
        add("scale", scales[..., : len(varying)], "varying", varying=varying)
    if slopes := hierarchy.slopes:
        sloped, of = [name for name, _ in slopes], [effect.column for _, effect in slopes]
        add("slope_scale", scales[..., len(varying) :], "slope", slope_on=sloped, slope_of=of)
    if z.shape[-1]:
        variables["z"] = (
            (*BY_DRAW, "unit", "deviation" if slopes else "varying"),
            z.astype(np.float32),
        )
        coords["unit"] = _labels(hierarchy.units["participant"], hierarchy.units["game"])
        cells, values = _by_cell(hierarchy, group, z)
        units = hierarchy.units.iloc[cells["unit"]]
        who = {"participant": units["participant"], "game": units["game"]}
        for name, natural in values.items():
            add(name, natural, "cell", **who, condition=cells["condition"])
    if hierarchy.effects:
        from scipy.linalg import block_diag

        coefficients = group[..., hierarchy.coefficients]
        contrasts = block_diag(*(effect.contrasts for _, effect in hierarchy.effects))
        on, terms = zip(
            *((n, t) for n, effect in hierarchy.effects for t in effect.terms), strict=True
        )
        add("coefficient", coefficients, "coding")
        add("effect", coefficients @ contrasts.T, "contrast", effect_on=on, term=terms)
    if hierarchy.pairs:
        matrix = correlation_matrix(group[..., hierarchy.partials])
        first, second = zip(*hierarchy.pairs, strict=True)
        add("partial", group[..., hierarchy.partials], "pairing")
        below = matrix[..., *np.tril_indices(matrix.shape[-1], -1)]
        add("correlation", below, "pair", correlation_of=first, correlation_with=second)
    return xr.Dataset(variables, coords)


def _by_cell(hierarchy: Hierarchy, group: Array, z: Array) -> tuple[pd.DataFrame, dict[str, Array]]:
    """Each parameter in which units differ, on its natural scale. Where a column takes many values
    within a unit, it is given at that column's mean."""
    cells, differing = hierarchy.cells, np.unique(hierarchy.deviation_columns[0])
    if len(cells) > MOST_LEVELS * len(hierarchy.units):
        cells = pd.DataFrame({"unit": hierarchy.units.index, "condition": ""})
        own = hierarchy.own_values(group, z)
        on_link = {index: own[..., index] for index in range(len(hierarchy.varying))}
    else:
        on_link = {index: hierarchy.on_link(group, z, index) for index in differing}
    free = hierarchy.free
    return cells, {free[i].name: hierarchy.reported(free[i], x) for i, x in on_link.items()}


def _labels(*columns: Any) -> list[str]:
    return [" / ".join(filter(None, parts)) for parts in zip(*columns, strict=True)]


def location_and_scale_labels(hierarchy: Hierarchy) -> list[tuple[str, str, str]]:
    """LABELS of the group parameters that come before the effects."""
    locations = [(p.name, "location", "") for p in hierarchy.free]
    scales = [(p.name, "scale", "") for p in hierarchy.varying]
    return locations + scales + [(name, "scale", e.column) for name, e in hierarchy.slopes]


def correlation_labels(hierarchy: Hierarchy) -> list[tuple[str, str, str]]:
    return [(first, "correlation", second) for first, second in hierarchy.pairs]


def group_draws(posterior: xr.Dataset) -> Array:
    """Chain × draw × group parameter."""
    parts = [name for name in BLOCKS if name in posterior]
    return np.concatenate([posterior[name].to_numpy() for name in parts], axis=-1)


def stored_draws(hierarchy: Hierarchy, posterior: xr.Dataset, most: int) -> tuple[Array, Array]:
    """Up to `most` evenly spaced draws of the group parameters and z, chain after chain."""
    every = -(-posterior.sizes["chain"] * posterior.sizes["draw"] // most)
    thinned = posterior.isel(draw=slice(None, None, every))
    group = group_draws(thinned).reshape(-1, len(hierarchy.priors))
    shape = (len(group), *hierarchy.z_shape)
    z = thinned["z"].to_numpy().astype(float).reshape(shape) if "z" in thinned else np.zeros(shape)
    return group, z
