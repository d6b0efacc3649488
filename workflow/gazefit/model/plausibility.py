"""Estimates that no one should believe, however well the chains converged."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from gazefit.inference.hierarchy import Hierarchy
from gazefit.inference.posterior import group_draws, location_and_scale_labels
from gazefit.inference.priors import quantile
from gazefit.output.cells import number
from gazefit.wording import counted

PRIOR_TAIL = 1e-4  # on each side: 3.7 standard deviations of a normal prior
# By a parameter's units, the largest believable size, for rewards with a standard deviation of 1.
LARGEST = {"value": 10, "reward": 100, "variance": 1e4, "per reward": 1e3, "per variance": 1e6}


def doubts(posterior: xr.Dataset, hierarchy: Hierarchy) -> pd.DataFrame:
    """One row for each doubtful parameter, judged by posterior medians."""
    found = dict(reversed([*_absurd(posterior, hierarchy), *_beyond_prior(posterior, hierarchy)]))
    return pd.DataFrame(list(found.items())[::-1], columns=["parameter", "doubt"])


def _absurd(posterior: xr.Dataset, hierarchy: Hierarchy) -> Iterator[tuple[str, str]]:
    for index, parameter in enumerate(hierarchy.free):
        if (largest := LARGEST.get(parameter.units)) is None:
            continue
        name, (offset, factor) = parameter.name, hierarchy.rescale[parameter.name]
        typical = hierarchy.reported(parameter, np.median(posterior["location"][..., index]))
        each: Any = (
            posterior[name].median(["chain", "draw"]).to_numpy() if name in posterior else []
        )
        if abs(typical - offset) > largest * factor:
            yield name, f"{name} is {number(float(typical))}, which is absurd for these rewards"
        elif len(beyond := [value for value in each if abs(value - offset) > largest * factor]):
            size, count = number(max(beyond, key=abs)), counted(len(beyond), "estimate")
            yield (
                name,
                f"{name} is absurd for these rewards in {count} of individuals, up to {size}",
            )


def _beyond_prior(posterior: xr.Dataset, hierarchy: Hierarchy) -> Iterator[tuple[str, str]]:
    medians = np.median(group_draws(posterior), axis=(0, 1))
    labels = [label[:2] for label in location_and_scale_labels(hierarchy)]
    labels += [(hierarchy.free[index].name, "effect") for index in hierarchy.effect_columns[0]]
    for (name, level), prior, median in zip(labels, hierarchy.priors, medians, strict=False):
        low, high = quantile(prior, np.array([PRIOR_TAIL, 1 - PRIOR_TAIL]))
        if median > high or (median < low and level != "scale"):
            yield (
                name,
                f"the {level} of {name}, {number(median)}, lies far outside its prior, {prior}",
            )
