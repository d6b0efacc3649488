"""The coordinates that the sampler moves in: see stan/hierarchy/parameters.stan.

They are tuned on short pilot runs. They change how fast a chain mixes, never what it converges to.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gazefit.engine.draws import Draws, Run
from gazefit.engine.program import Density, Program, StanData
from gazefit.inference.hierarchy import Array, Hierarchy
from gazefit.inference.priors import quantile, spread

PILOTS = (
    Run(chains=4, warmup=60, draws=25, target_accept=0.8, seed=0, max_depth=5),
    Run(chains=4, warmup=60, draws=80, target_accept=0.8, seed=0, max_depth=5),
)
FIRST_SPREAD = 0.25  # of the prior's: wide enough to differ by chain, narrow enough to be safe
OVERDISPERSION = 1.5  # of starting points, against the posterior as last seen
MOST_GRADIENTS = 600


def plain_coordinates(hierarchy: Hierarchy) -> dict[str, Any]:
    """Coordinates in which a point is just the group parameters followed by z."""
    size, units, varying = len(hierarchy.priors), len(hierarchy.units), len(hierarchy.varying)
    return {
        "group_centre": np.zeros(size),
        "group_factor": np.eye(size),
        "scale_knee": np.zeros(varying),
        "unit_slope": np.zeros((varying, units)),
        "unit_curvature": np.zeros((varying, units, varying)),
    }


def plain_points(group: Array, z: Array) -> Array:
    """Points in the plain coordinates, from draw × group and draw × unit × varying."""
    return np.hstack([group, z.transpose(0, 2, 1).reshape(len(group), -1)])


def first_coordinates(hierarchy: Hierarchy) -> dict[str, Any]:
    """Coordinates in which any point near the origin is a plausible start under the prior."""
    centre = np.array([quantile(prior, 0.5) for prior in hierarchy.priors])
    width = np.array([spread(prior) for prior in hierarchy.priors])
    knee = centre[hierarchy.scales].copy()
    centre[hierarchy.scales], width[hierarchy.scales] = 0.0, 1.0
    return plain_coordinates(hierarchy) | {
        "group_centre": centre,
        "group_factor": np.diag(FIRST_SPREAD * np.minimum(width, 2.0)),
        "scale_knee": knee,
    }


@dataclass(frozen=True)
class Refiner:
    """Called with a run's data and draws, it returns data with better coordinates."""

    program: Program
    hierarchy: Hierarchy
    design: StanData

    @cached_property
    def plain(self) -> Density:
        return self.program.bind({**self.design, **plain_coordinates(self.hierarchy)})

    def __call__(self, data: StanData, draws: Draws) -> StanData:
        points = _typical_points(draws)
        refined = {**data, **_group_coordinates(data, points[:, : data["n_group"]])}
        if self.hierarchy.varying:
            points = points[:: -(-len(points) // MOST_GRADIENTS)]
            found = self.program.bind(data).evaluate(points, ["group", "z"])
            refined |= self._unit_coordinates(found["group"], found["z"])
        return refined

    def _unit_coordinates(self, group: Array, z: Array) -> dict[str, Array]:
        """Each unit's average curvature, by regressing its likelihood's gradient on its values."""
        hierarchy = self.hierarchy
        count, units, varying = z.shape
        gradient = np.array([self.plain.gradient(p)[1] for p in plain_points(group, z)])
        by_z = gradient[:, group.shape[1] :].reshape(count, varying, units).transpose(0, 2, 1)
        slope = (by_z + z) / np.maximum(group[:, None, hierarchy.scales], 1e-8)
        value = np.stack([hierarchy.on_link(group, z, i, by_unit=True) for i in range(varying)], -1)

        centred = (value - value.mean(0)).transpose(1, 2, 0)
        covariance = centred @ centred.mT + 1e-9 * np.eye(varying)
        hessian = np.linalg.solve(covariance, centred @ slope.transpose(1, 0, 2))
        # Clip to positive curvature, measured against the spread between units.
        scale = np.maximum(group[:, hierarchy.scales].mean(0), 1e-8)
        unit_free = -(hessian + hessian.mT) / 2 * np.outer(scale, scale)
        sizes, axes = np.linalg.eigh(np.nan_to_num(unit_free, posinf=0, neginf=0))
        curvature = (axes * sizes.clip(0)[:, None]) @ axes.mT / np.outer(scale, scale)
        intercept = slope.mean(0) + np.einsum("uij,uj->ui", curvature, value.mean(0))
        return {
            "unit_slope": np.nan_to_num(intercept.T, posinf=0, neginf=0),
            "unit_curvature": curvature.transpose(1, 0, 2),
        }


def _typical_points(draws: Draws) -> Array:
    """The draws of all chains but those stuck far below the best one."""
    level = np.median(draws.log_density, axis=1)
    size = draws.points.shape[-1]
    return draws.points[level >= level.max() - 20 - size].reshape(-1, size)


def _group_coordinates(data: StanData, raw: Array) -> dict[str, Array]:
    values = data["group_centre"] + raw @ data["group_factor"].T
    covariance = np.atleast_2d(np.cov(values.T))
    # A short run says little about correlations, so shrink them.
    doubt = min(1.0, 2 * len(covariance) / len(values))
    covariance += np.diag(doubt * np.diag(covariance) + 1e-12)
    return {
        "group_centre": values.mean(0),
        "group_factor": OVERDISPERSION * np.linalg.cholesky(covariance),
    }
