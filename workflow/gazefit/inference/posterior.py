"""A hierarchical posterior under the names and labels that users know, and back."""

from typing import Any

import numpy as np
import xarray as xr

from gazefit.inference.hierarchy import Array, Hierarchy

BY_DRAW = ("chain", "draw")
LABELS = ["parameter", "level", "term"]  # the columns that name a quantity in a table


def label_posterior(hierarchy: Hierarchy, group: Array, z: Array) -> xr.Dataset:
    """From chain × draw × group parameter, and chain × draw × unit × varying parameter."""
    free, cells = hierarchy.free, hierarchy.cells
    units = hierarchy.units.iloc[hierarchy.cell_unit]
    coefficients = group[..., hierarchy.scales.stop :]
    variables: dict[str, Any] = {"location": ((*BY_DRAW, "parameter"), group[..., : len(free)])}
    coords: dict[str, Any] = {"parameter": [p.name for p in free]}
    if hierarchy.varying:
        variables["scale"] = ((*BY_DRAW, "varying"), group[..., hierarchy.scales])
        variables["z"] = ((*BY_DRAW, "unit", "varying"), z.astype(np.float32))
        coords["varying"] = [p.name for p in hierarchy.varying]
        coords["unit"] = _labels(hierarchy.units["participant"], hierarchy.units["game"])
        coords["cell"] = _labels(units["participant"], units["game"], cells["condition"])
        coords["participant"] = ("cell", units["participant"].tolist())
        coords["game"] = ("cell", units["game"].tolist())
        coords["condition"] = ("cell", cells["condition"].tolist())
    for index, parameter in enumerate(hierarchy.varying):
        natural = hierarchy.reported(parameter, hierarchy.on_link(group, z, index))
        variables[parameter.name] = ((*BY_DRAW, "cell"), natural)
    if hierarchy.effects:
        from scipy.linalg import block_diag

        contrasts = block_diag(*(effect.contrasts for _, effect in hierarchy.effects))
        pairs = [(name, term) for name, effect in hierarchy.effects for term in effect.terms]
        variables["coefficient"] = ((*BY_DRAW, "coding"), coefficients)
        variables["effect"] = ((*BY_DRAW, "contrast"), coefficients @ contrasts.T)
        coords["contrast"] = _labels(*zip(*pairs, strict=True))
        coords["effect_on"] = ("contrast", [name for name, _ in pairs])
        coords["term"] = ("contrast", [term for _, term in pairs])
    return xr.Dataset(variables, coords)


def _labels(*columns: Any) -> list[str]:
    return [" / ".join(filter(None, parts)) for parts in zip(*columns, strict=True)]


def location_and_scale_labels(hierarchy: Hierarchy) -> list[tuple[str, str, str]]:
    """LABELS of the group parameters that come before the effects."""
    locations = [(p.name, "location", "") for p in hierarchy.free]
    return locations + [(p.name, "scale", "") for p in hierarchy.varying]


def group_draws(posterior: xr.Dataset) -> Array:
    """Chain × draw × group parameter."""
    parts = [name for name in ("location", "scale", "coefficient") if name in posterior]
    return np.concatenate([posterior[name].to_numpy() for name in parts], axis=-1)


def stored_draws(hierarchy: Hierarchy, posterior: xr.Dataset, most: int) -> tuple[Array, Array]:
    """Up to `most` evenly spaced draws of the group parameters and z, chain after chain."""
    every = -(-posterior.sizes["chain"] * posterior.sizes["draw"] // most)
    thinned = posterior.isel(draw=slice(None, None, every))
    group = group_draws(thinned).reshape(-1, len(hierarchy.priors))
    shape = (len(group), len(hierarchy.units), len(hierarchy.varying))
    z = thinned["z"].to_numpy().astype(float).reshape(shape) if "z" in thinned else np.zeros(shape)
    return group, z
